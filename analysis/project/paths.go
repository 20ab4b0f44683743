package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
