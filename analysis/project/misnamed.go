package project

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
)

// ownFolders lists, for each host, the hidden folders of a project that hold its files: ".kiro" and ".kiro/settings".
var ownFolders = sync.OnceValue(func() map[*host.Host][]string {
	// Many tools keep files in the first three, and a plugin or an agent may have a file of any name.
	open := regexp.MustCompile(`^\.(github|agents|devcontainer)/|plugin|/agents/`)
	folders := map[*host.Host][]string{}
	for _, h := range host.All {
		for _, pattern := range h.Patterns() {
			pattern = strings.TrimPrefix(pattern, "**/")
			top, _, isNested := strings.Cut(pattern, "/")
			isOwn := isNested && top[0] == '.' && !open.MatchString(pattern)
			if isOwn && isInProject(h, pattern) {
				folders[h] = append(folders[h], top, path.Dir(pattern))
			}
		}
		folders[h] = slices.Compact(slices.Sorted(slices.Values(folders[h])))
	}
	return folders
})

// isInProject tells a pattern for a project's file from one for a user's, such as ".config/kilo/kilo.json".
func isInProject(h *host.Host, pattern string) bool {
	isUsers := func(file host.File) bool { return file.User() && file.Known == pattern }
	return !strings.Contains(pattern, "*") && !slices.ContainsFunc(host.FilesOf(h), isUsers)
}

// foldersOf returns a host's folders in a project, or in the home folder.
func (p *Project) foldersOf(h *host.Host, root string) []string {
	var folders []string
	for _, folder := range ownFolders()[h] {
		folders = append(folders, path.Join(root, folder))
	}
	if root != p.Home() {
		return folders
	}
	return slices.Compact(slices.Sorted(slices.Values(append(folders, p.userFolders(h)...))))
}

func (p *Project) userFolders(h *host.Host) (folders []string) {
	for _, place := range p.Places(h, "", true) {
		// A variable that names the file itself may put it in any folder.
		if place.File.Path != "" && path.Dir(place.Path) != p.Home() && !strings.Contains(place.Path, "*") {
			folders = append(folders, path.Dir(place.Path))
		}
	}
	return folders
}

// Misnamed returns the host in whose folder a config lies under a name that no host reads there, or nil.
// It also says whether that folder is among the user's.
func (p *Project) Misnamed(d *Document) (_ *host.Host, user bool) {
	if len(d.Servers) == 0 || d.IsSyncSource() || d.Settings.hostOf(d.Path) != nil {
		return nil, false
	}
	type key string
	found := Remember(p.lasting(), key(d.Path), func() misnamed {
		if !mayBeMisnamed(path.Base(d.Path)) {
			return misnamed{}
		}
		return p.meantFor(d.Path)
	})
	return found.host, found.user
}

type misnamed struct {
	host *host.Host
	user bool
}

func (p *Project) meantFor(name string) misnamed {
	folder := path.Dir(name)
	owner := p.ownership(name)
	// A project's file is read in a project, and so in the home folder only by someone who works there.
	isProjectFile := owner.host != nil && !owner.file.User() && owner.root != folder
	isOnlyAtHome := owner.root == p.Home() && p.WorkingFolder != p.Home()
	isReadInProject := isProjectFile && !isOnlyAtHome
	if isReadInProject || p.isUsersPlace(name) {
		return misnamed{}
	}
	for _, h := range host.All {
		if p.Home() != "" && slices.Contains(p.userFolders(h), folder) {
			return misnamed{h, true}
		}
		if !strings.Contains("/"+folder, "/.") {
			continue // most files lie in no hidden folder, and listing the hosts' would delay the first findings
		}
		for _, own := range ownFolders()[h] {
			root, ok := cutSuffix(folder, own)
			isAtHome := root == p.Home()
			isCopy := owner.file.User() && !isAtHome // a project may keep one of a user's file, to hand out
			if ok && !isCopy && !p.IsHandedOver(name, root) {
				return misnamed{h, isAtHome}
			}
		}
	}
	return misnamed{}
}

// isUsersPlace also holds for an editor's general settings, out of which it moves the servers itself.
func (p *Project) isUsersPlace(name string) bool {
	isGeneral := func(source *host.Source) bool {
		return source.General && source.In == host.UserFolder && slices.Contains(p.PathsOf(source, ""), name)
	}
	return slices.ContainsFunc(host.Owners, func(h *host.Host) bool {
		return p.IsUserFile(name, h) || slices.ContainsFunc(host.LayersOf(h).Sources, isGeneral)
	})
}

var keptWords = strings.Fields("default sample template copy orig tmp dist schema cache corrupt credential auth token .jsonl .config.toml")

// mayBeMisnamed leaves out the copies that people keep on purpose, and a host's stores of credentials.
func mayBeMisnamed(base string) bool {
	base = strings.ToLower(base)
	isKept := slices.ContainsFunc(keptWords, func(word string) bool { return strings.Contains(base, word) })
	isDated := strings.ContainsAny(strings.TrimSuffix(base, ".json5"), "0123456789")
	isData := strings.Contains(base, ".json") || path.Ext(base) == ".toml"
	return isData && !isKept && !isDated && !codec.IsParked(strings.TrimPrefix(base, ".")) && !strings.HasSuffix(base, "~")
}

// UnreadFiles returns the files with servers that are meant for a host and that it does not read, in a project or the home folder.
func (p *Project) UnreadFiles(h *host.Host, root string) []*Document {
	var names []string
	for _, stray := range h.Strays {
		names = append(names, p.Glob(path.Join(root, stray.Path))...)
	}
	for _, folder := range p.foldersOf(h, root) {
		if !p.Exists(folder) {
			continue
		}
		for _, base := range p.list(folder) {
			if mayBeMisnamed(base) {
				names = append(names, path.Join(folder, base))
			}
		}
	}
	var unread []*Document
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		d, err := p.Load(name, nil)
		if err != nil || d.Silent() {
			continue
		}
		meant, _ := p.Misnamed(d)
		isStray := d.Stray != nil && d.Host.ID == h.ID
		if meant == h || isStray {
			unread = append(unread, d)
		}
	}
	return unread
}

// UnreadUserFiles is UnreadFiles for all hosts in the home folder, with those files of their settings that have servers.
func (p *Project) UnreadUserFiles() []string {
	var names []string
	for _, h := range host.All {
		for _, d := range p.UnreadFiles(h, p.Home()) {
			names = append(names, d.Path)
		}
		if h.SettingsFile == nil {
			continue
		}
		for _, name := range slices.Concat(p.Existing(h.SettingsFile, "", true), p.Existing(h.SettingsFile, p.Home(), false)) {
			if d, err := p.Load(name, nil); err == nil && len(d.Unloaded) > 0 {
				names = append(names, name)
			}
		}
	}
	return names
}

// LooseFiles returns the files of a folder whose names speak of MCP or of a host, as those do that people guess.
func (p *Project) LooseFiles(folder string) []string {
	var names []string
	for _, base := range p.list(folder) {
		isHosts := func(h *host.Host) bool { return strings.Contains(strings.ToLower(base), strings.Split(h.ID, "-")[0]) }
		isTelling := strings.Contains(strings.ToLower(base), "mcp") || slices.ContainsFunc(host.All, isHosts)
		if isTelling && mayBeMisnamed(base) {
			names = append(names, path.Join(folder, base))
		}
	}
	return names
}

// LooseUserFiles returns the files that lie where people guess a host's to be: in the home folder, in a folder that is named
// after the host, or where it would be if no variable moved it, whatever the case of the folder.
func (p *Project) LooseUserFiles() []string {
	names := p.LooseFiles(p.Home())
	var folders []string
	for _, h := range host.All {
		word, _, _ := strings.Cut(h.ID, "-")
		folders = append(folders, "."+word, ".config/"+word, ".config/"+h.ID)
		for _, file := range host.FilesOf(h) {
			if file.Folder.Base == "HOME" && !file.Optional {
				names = slices.Concat(names, p.Glob(path.Join(p.Home(), file.Path)), p.Glob(path.Join(p.Home(), strings.ToLower(file.Path))))
				top, _, _ := strings.Cut(file.Path, "/")
				folders = append(folders, top)
			}
		}
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		for _, base := range p.list(path.Join(p.Home(), folder)) {
			if mayBeMisnamed(base) {
				names = append(names, path.Join(p.Home(), folder, base))
			}
		}
	}
	return names
}

// IsHandedOver reports whether one of a project's scripts gives a file to a host by name, as in "--mcp-config .claude/ci.json".
func (p *Project) IsHandedOver(name, root string) bool {
	for _, pattern := range strings.Fields("package.json Makefile justfile *.sh scripts/*.sh .github/workflows/*.yml .github/workflows/*.yaml") {
		for _, script := range p.Glob(path.Join(root, pattern)) {
			text, _ := p.Read(script)
			for line := range strings.Lines(text) {
				_, value, _ := strings.Cut(line, "mcp-config")
				if strings.Contains(value, Relative(root, name)) {
					return true
				}
			}
		}
	}
	return false
}
