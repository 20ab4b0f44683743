package project

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// volumeOf returns the drive or share that a path starts with, in a file system that holds several. Otherwise it is "".
func (p *Project) volumeOf(name string) string {
	first, _, _ := strings.Cut(name, "/")
	isVolume := model.HasDrive(first+"/") || strings.HasPrefix(first, `\\`)
	if p.Machine.OS == "windows" && isVolume {
		return first
	}
	return ""
}

// Locate returns the path in the file system of an absolute one that is written with slashes, or "" for any other.
// Near is a path on the drive that is meant when none is written. Nothing is cleaned, as some hosts compare paths exactly.
func (p *Project) Locate(written, near string) string {
	volume := p.volumeOf(near)
	share := strings.SplitN(written, "/", 5)
	switch {
	case p.Machine.OS == "windows" && model.HasDrive(written):
		if volume != "" {
			volume = strings.ToUpper(written[:2])
		}
		written = written[2:]
	case volume != "" && strings.HasPrefix(written, "//") && len(share) > 3:
		volume = strings.Join(share[:4], `\`)
		written = "/" + strings.Join(share[4:], "")
	}
	switch {
	case !path.IsAbs(written):
		return ""
	case written == "/":
		return cmp.Or(volume, ".")
	}
	return strings.TrimPrefix(volume+written, "/")
}

// Absolute is the reverse of Locate.
func (p *Project) Absolute(name string) string {
	if p.volumeOf(name) != "" {
		return model.Slashed(name)
	}
	return path.Join("/", name)
}

// MayRun is MayExist for a program.
func (p *Project) MayRun(folder, name string) bool {
	extensions := []string{""}
	if p.Machine.OS == "windows" {
		extensions = programExtensions
		if p.Machine.Variable != nil {
			extensions = slices.Concat(extensions, strings.Split(p.Machine.Variable("PATHEXT"), ";"))
		}
	}
	return slices.ContainsFunc(extensions, func(extension string) bool { return p.MayExist(folder, name+extension) })
}

// programExtensions are those that every Windows tries after a program's name.
var programExtensions = []string{"", ".com", ".exe", ".bat", ".cmd"}

// Relative returns name as seen from a folder that holds it, and otherwise name itself.
func Relative(folder, name string) string { return strings.TrimPrefix(name, folder+"/") }

// PathFrom returns the path that leads from a folder to name, upwards if need be.
func PathFrom(folder, name string) string {
	up := ""
	for ; !Contains(folder, name); folder = path.Dir(folder) {
		up += "../"
	}
	return path.Clean(up + Relative(folder, name+"/"))
}

// Contains reports whether a path is a folder or lies under it.
func Contains(folder, name string) bool {
	return folder == "." || strings.HasPrefix(name+"/", folder+"/")
}

// Upwards lists the folders from one up to another, or else to the top.
func Upwards(folder, last string) []string {
	folders := []string{folder}
	for folder != last && folder != path.Dir(folder) {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// cutSuffix removes the elements at the end of a path that match those of pattern.
func cutSuffix(name, pattern string) (string, bool) {
	if pattern == "" {
		return "", false
	}
	for ; pattern != "."; name, pattern = path.Dir(name), path.Dir(pattern) {
		if name == "." || !host.Matches(path.Base(pattern), path.Base(name)) {
			return "", false
		}
	}
	return name, true
}

func (p *Project) beside(name, glob string) bool {
	type key struct{ name, glob string }
	return Remember(p.lasting(), key{name, glob}, func() bool { return len(p.Glob(path.Join(path.Dir(name), glob))) > 0 })
}

// Glob returns the files and buffers that match a path with a "*" in one element, in order.
func (p *Project) Glob(pattern string) []string {
	star := strings.LastIndex(pattern, "*")
	if star < 0 {
		if p.Exists(pattern) {
			return []string{pattern}
		}
		return nil
	}
	folder := path.Dir(pattern[:star+1])
	element, rest, _ := strings.Cut(strings.TrimPrefix(pattern, folder+"/"), "/")
	var found []string
	for _, name := range p.list(folder) {
		if !host.Matches(element, name) {
			continue
		}
		match := path.Join(folder, name, rest)
		if rest == "" || p.Exists(match) {
			found = append(found, match)
		}
	}
	return found
}

func (p *Project) list(folder string) []string {
	p.lookups.Add(1)
	return p.folders.get(folder, func() []string {
		entries, _ := fs.ReadDir(p.FS, folder) // a folder that cannot be read holds nothing for us
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		for name := range p.Buffers {
			if path.Dir(name) == folder {
				names = append(names, path.Base(name))
			}
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
}
