package project

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/model"
)

// repository locates the folders of a checkout. The last two differ in a linked worktree.
type repository struct {
	top string
	// own holds the index, and common the configuration and info/exclude.
	own, common string
}

// repositoryOf returns the checkout that a folder is in.
func (p *Project) repositoryOf(folder string) (repository, bool) {
	for ; !p.Exists(path.Join(folder, ".git")); folder = path.Dir(folder) {
		if folder == "." {
			return repository{}, false
		}
	}
	r := repository{top: folder, own: path.Join(folder, ".git")}
	if link, err := p.Read(r.own); err == nil { // a worktree or a submodule
		r.own = p.gitPath(folder, strings.TrimPrefix(link, "gitdir:"))
	}
	common, _ := p.Read(path.Join(r.own, "commondir"))
	r.common = p.gitPath(r.own, common)
	return r, true
}

// MainCheckout returns the root of the checkout that a worktree belongs to. Any other folder stands for itself.
func (p *Project) MainCheckout(folder string) string {
	r, _ := p.repositoryOf(folder)
	if main, _, isWorktree := strings.Cut(r.own, "/.git/worktrees/"); isWorktree && r.top == folder {
		return main
	}
	return folder
}

// gitPath resolves a path as git writes it: with slashes, and on Windows with a drive.
func (p *Project) gitPath(folder, written string) string {
	written = strings.TrimSpace(written)
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		return path.Join(p.Home(), rest)
	}
	if model.HasDrive(written) {
		written = model.Slashed(written)
	}
	return path.Join(".", path.Join("/", cmp.Or(p.Locate(written, folder), path.Join(folder, written))))
}

// excludes returns the rules that hold in a whole checkout, and are weaker than any .gitignore.
func (p *Project) excludes(r repository) *ignoreFile {
	var global *ignoreFile
	name, isSet := p.gitConfig(r)["core.excludesfile"]
	switch {
	case !p.Local || p.Home() == "":
	case !isSet:
		global = p.readIgnoreFile(r.top, path.Join(p.gitFolder(), "ignore"), nil)
	case name != "":
		global = p.readIgnoreFile(r.top, p.gitPath(r.top, name), nil)
	}
	return p.readIgnoreFile(r.top, path.Join(r.common, "info/exclude"), global)
}

// Tracked reports whether a file, or the one that it links to, is in git's index. No ignore rule applies to such a file.
func (p *Project) Tracked(name string) bool {
	return slices.ContainsFunc([]string{name, p.RealPath(name)}, p.isInIndex)
}

func (p *Project) isInIndex(name string) bool {
	r, ok := p.repositoryOf(path.Dir(name))
	if !ok {
		return false
	}
	names := p.indexes.get(r.top, func() []string { return p.readIndex(r) })
	name = Relative(r.top, name)
	// A sparse index has one entry for a whole folder outside its cone. All in that folder counts, which errs on the safe side.
	for _, folder := range Upwards(path.Dir(name), ".") {
		if _, found := slices.BinarySearch(names, folder+"/"); found {
			return true
		}
	}
	if p.ignoresCase(r.top) {
		return slices.ContainsFunc(names, func(tracked string) bool { return strings.EqualFold(tracked, name) })
	}
	_, found := slices.BinarySearch(names, name)
	return found
}

// trackedFrom returns the tracked files whose paths start with a prefix.
func (p *Project) trackedFrom(prefix string) []string {
	r, ok := p.repositoryOf(path.Dir(strings.TrimSuffix(prefix, "/")))
	if !ok {
		return nil
	}
	names := p.indexes.get(r.top, func() []string { return p.readIndex(r) })
	prefix = Relative(r.top, prefix)
	var found []string
	for i, _ := slices.BinarySearch(names, prefix); i < len(names) && strings.HasPrefix(names[i], prefix); i++ {
		found = append(found, path.Join(r.top, names[i]))
	}
	return found
}

// largestIndex bounds the file, and the names in it, which version 4 compresses. It is that of some two million files.
const largestIndex = 256 << 20

// readIndex returns the sorted names in the index. Of a damaged one it returns those that come before the damage.
func (p *Project) readIndex(r repository) []string {
	hashSize := 20
	if p.gitConfig(r)["extensions.objectformat"] == "sha256" {
		hashSize = 32
	}
	read := func(name string) ([]string, string) {
		name = path.Join(r.own, name)
		if info, err := fs.Stat(p.FS, name); err != nil || info.Size() > largestIndex {
			return nil, ""
		}
		data, _ := fs.ReadFile(p.FS, name)
		return parseIndex(string(data), hashSize)
	}
	names, extensions := read("index")
	// A split index leaves most names to a shared one. Those that it deletes there count as tracked, which errs on the safe side.
	if _, link, ok := strings.Cut(extensions, "link"); ok && len(link) >= 4+hashSize {
		shared, _ := read("sharedindex." + hex.EncodeToString([]byte(link[4:4+hashSize])))
		names = append(names, shared...)
		slices.Sort(names)
	}
	return names
}

// parseIndex reads versions 2 to 4 of the format that gitformat-index(5) describes.
func parseIndex(data string, hashSize int) (names []string, extensions string) {
	const headerSize, statSize, extendedFlag = 12, 40, 0x40
	if len(data) < headerSize || data[:4] != "DIRC" {
		return nil, ""
	}
	version := binary.BigEndian.Uint32([]byte(data[4:8]))
	count := binary.BigEndian.Uint32([]byte(data[8:12]))
	rest := data[headerSize:]
	previous := ""
	total := 0
	for range count {
		start := statSize + hashSize + 2
		if len(rest) <= start+2 || total > largestIndex {
			return names, ""
		}
		if rest[start-2]&extendedFlag != 0 {
			start += 2
		}
		kept := 0
		if version >= 4 { // a name starts with how much of the previous one to drop
			dropped, size := gitVarint(rest[start:])
			kept = len(previous) - min(dropped, len(previous))
			start += size
		}
		suffix, _, ok := strings.Cut(rest[start:], "\x00")
		if !ok {
			return names, ""
		}
		end := start + len(suffix) + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		previous = previous[:kept] + suffix
		names = append(names, previous)
		rest = rest[min(end, len(rest)):]
		total += len(previous)
	}
	return names, rest
}

func gitVarint(data string) (value, size int) {
	for ; size < min(len(data), 4); size++ {
		value += int(data[size] & 0x7f)
		if data[size] < 0x80 {
			return value, size + 1
		}
		value = (value + 1) << 7
	}
	return value, size
}
