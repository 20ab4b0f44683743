package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// recognise parses a file and fills in who reads it. The first answer wins: the
// caller, the settings, the path, "$schema", the content.
func (p *Project) recognise(d *Document, as *host.Host, parse func(toml bool) *syntax.Document) {
	owner, file, root := p.owner(d.Path)
	configured := d.Settings.hostOf(d.Path)
	switch {
	case owner == host.Settings:
		d.Host, d.Why = owner, "its name"
	case owner != nil && as != nil && as.ID == owner.ID && slices.Contains(host.ByID(owner.ID).OtherFiles(), owner):
		d.Host, d.Why = owner, "its path"
	case as != nil:
		d.Host, d.Why = as, "your choice"
	case configured != nil:
		d.Host, d.Why = configured, "the settings"
	case owner != nil:
		d.Host, d.Why = owner, "its path"
	}
	// A stray may end in the name of a real file, in the wrong folder.
	reader, stray, strayRoot := strayAt(d.Path)
	isStray := stray != nil && configured == nil && (as == nil || as.ID == reader.ID)
	if isStray && (owner == nil || len(strayRoot) < len(root)) {
		d.Host, d.Why, d.Stray, d.Root = reader, "its path", stray, strayRoot
	} else if owner != nil {
		d.Root, d.User = root, file.User() || root == p.folder("HOME")
		if owner.ID == d.Host.ID {
			d.File = file
		}
	}
	inManifest := false
	if owner == nil && d.Stray == nil {
		if h, root := p.pluginOf(d.Path); h != nil && (d.Host == nil || d.Host == h) {
			d.Host, d.Why, d.Root, inManifest = h, "the manifest of its plugin", root, true
		}
	}

	if d.Host == nil || d.Host == host.Generic || d.Stray != nil {
		d.Tree = parse(path.Ext(d.Path) == ".toml")
	} else {
		d.Tree = parse(d.Host.Syntax.TOML)
	}
	d.Tree = d.Tree.LimitVariables(model.CountVariables)

	place := host.Place{Path: d.Path, User: d.User, Root: d.Tree.Root, Beside: func(glob string) bool { return p.beside(d.Path, glob) }}
	place.InManifest = inManifest
	if as == nil && configured == nil && d.Stray == nil {
		if h, why := byContent(d, place); h != nil {
			d.Host, d.Why = h, why
		}
	}
	if d.Host != nil && d.Host.Dialect != nil && d.Stray == nil {
		if dialect := d.Host.Dialect(place); dialect != nil {
			d.Host = dialect
		}
	}
	if d.Host != nil && d.Stray == nil {
		chooseVersion(d)
	}
	// A copy of a user's file may be kept in a hidden folder of the project, such as another host's.
	isCopy := d.File.User() && d.Root != p.folder("HOME") && strings.HasPrefix(path.Base(d.Root), ".")
	if (owner == nil || isCopy) && d.Stray == nil && d.Host != nil && !inManifest {
		d.Root = p.ProjectRoot(d.Root)
	}
}

// chooseVersion narrows a host to the version that the settings name, or else to the newest that the file's spelling shows.
func chooseVersion(d *Document) {
	if version := d.Host.InVersion(d.Settings.Version(d.Host.ID)); version != d.Host {
		d.Host, d.Why = version, d.Why+` and the "versions" setting`
		return
	}
	for _, version := range slices.Backward(d.Host.Versions) {
		if version.Marks(d.Tree.Root) {
			d.Host, d.Why = version, d.Why+" and keys that only this version has"
			return
		}
	}
}

// byContent returns the host that a file's content points to, where the path leaves room for that.
func byContent(d *Document, place host.Place) (*host.Host, string) {
	for _, h := range host.All {
		if h.Reclaims != nil && h.Reclaims(place) {
			return h, "its root key and the files beside it"
		}
	}
	if host.Generic.Reclaims(place) {
		return host.Generic, "the folder that it is in"
	}
	if d.Host != nil {
		return nil, ""
	}
	if h := bySchema(place.Root.Get("$schema").Str()); h != nil {
		return h, `its "$schema"`
	}
	for _, h := range host.All {
		if h.Claims != nil && !d.Tree.TOML && h.Claims(place.Root) {
			return h, "its content"
		}
	}
	name := path.Base(d.Path)
	if name == "mcp.json" || strings.HasSuffix(name, ".mcp.json") || holdsServers(place.Root, strings.Contains(name, "mcp")) ||
		strings.Contains(name, "mcp") && mentionsServers(d.Tree) {
		return host.Generic, "its content, as no one host owns the path"
	}
	return nil, ""
}

// bySchema knows a host's own schema, and ours by the name of its file.
func bySchema(url string) *host.Host {
	if url == "" {
		return nil
	}
	for _, h := range host.All {
		ours := strings.HasSuffix(url, "schemas/"+h.ID+".json") || strings.Contains(url, "schemas/"+h.ID+".json#")
		namesHost := h.ListsOffers && strings.Contains(url, h.ID) && strings.Contains(url, "MCP")
		if url == h.Layout.SchemaURL || ours || namesHost {
			return h
		}
	}
	return nil
}

// holdsServers is stricter with a file whose name does not speak of MCP, since much JSON has a "servers" or a "url".
func holdsServers(root *syntax.Node, named bool) bool {
	container := codec.Decode(root, host.Generic, "").Container
	if container == nil || named || strings.Contains(strings.ToLower(container.Pointer()), "mcp") {
		return container != nil
	}
	return slices.ContainsFunc(container.Children, func(entry *syntax.Node) bool {
		kind := entry.Get("type").Str()
		return kind == "stdio" || kind == "sse" || endsInMCP(entry.Get("url").Str()) ||
			entry.Get("command") != nil && slices.ContainsFunc(entry.Get("args").Items(), func(arg *syntax.Node) bool {
				return container != root || strings.Contains(arg.Text, "mcp") || strings.Contains(arg.Text, "modelcontextprotocol")
			})
	})
}

func endsInMCP(url string) bool { return strings.HasSuffix(strings.TrimSuffix(url, "/"), "/mcp") }

// mentionsServers reports whether a file that does not parse was evidently meant to hold servers.
func mentionsServers(tree *syntax.Document) bool {
	if len(tree.Problems) == 0 {
		return false
	}
	if tree.Root == nil && tree.Problems[0].Kind != syntax.Malformed {
		return true // it could not be looked into
	}
	return strings.Contains(tree.Text, "mcpServers") || strings.Contains(tree.Text, `"servers"`) || strings.Contains(tree.Text, `"command"`)
}

// owner returns the host that a path belongs to, its declaration of the place, and the path less that.
func (p *Project) owner(name string) (owner *host.Host, file host.File, root string) {
	base, longest := path.Base(name), 0
	for _, h := range host.Owners {
		for i := range h.Files {
			if pattern := h.Files[i].Path; !strings.HasSuffix(pattern, base) && !strings.Contains(pattern, "*") || !matchElement(path.Base(pattern), base) {
				continue
			}
			f := h.Files[i]
			if rest, ok := cutSuffix(name, f.Known); ok && len(f.Known) > longest {
				owner, file, root, longest = h, f, rest, len(f.Known)
			}
			inOwnFolder := f.Beside != "" && path.Base(path.Dir(name)) == path.Base(path.Dir(f.Path))
			if inOwnFolder && owner == nil && p.beside(name, f.Beside) {
				owner, file, root = h, f, path.Dir(name)
			}
			if rest, ok := cutSuffix(name, f.Path); ok && f.User() && rest == p.folder(f.Base) && len(f.Path) > longest {
				owner, file, root, longest = h, f, rest, len(f.Path)
			}
		}
	}
	if owner != nil && file.User() && p.IsUserFile(name, owner) && p.folder("HOME") != "" {
		root = p.folder("HOME")
	}
	return owner, file, root
}

// Owner returns the host that a path belongs to, or nil.
func (p *Project) Owner(name string) *host.Host {
	owner, _, _ := p.owner(name)
	return owner
}

func strayAt(name string) (*host.Host, *host.Stray, string) {
	for _, h := range host.All {
		for i := range h.Strays {
			if root, ok := cutSuffix(name, h.Strays[i].Path); ok {
				return h, &h.Strays[i], root
			}
		}
	}
	return nil, nil, ""
}

// cutSuffix removes the elements at the end of a path that match those of pattern.
func cutSuffix(name, pattern string) (string, bool) {
	if pattern == "" {
		return "", false
	}
	for ; pattern != "."; name, pattern = path.Dir(name), path.Dir(pattern) {
		if name == "." || !matchElement(path.Base(pattern), path.Base(name)) {
			return "", false
		}
	}
	return name, true
}

// matchElement matches a name against a pattern with at most one "*".
func matchElement(pattern, name string) bool {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	if !wild {
		return name == pattern
	}
	return strings.HasPrefix(name, prefix) && strings.HasSuffix(name[len(prefix):], suffix)
}

func (p *Project) beside(name, glob string) bool {
	if !strings.Contains(glob, "*") {
		return p.Exists(path.Join(path.Dir(name), glob))
	}
	return len(p.Glob(path.Join(path.Dir(name), glob))) > 0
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
		if match := path.Join(folder, name, rest); matchElement(element, name) && (rest == "" || p.Exists(match)) {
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

func (p *Project) folder(variable string) string {
	if p.Machine.Folder == nil {
		return ""
	}
	return p.Machine.Folder(variable)
}
