package project

import (
	"cmp"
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
	owner := p.ownership(d.Path)
	configured := d.Settings.hostOf(d.Path)
	if configured == nil && p.markStray(d, owner, as) {
		d.Tree = parse(path.Ext(d.Path) == ".toml").LimitVariables(model.CountVariables)
		return
	}
	d.Host, d.Why = chooseHost(owner.host, as, configured)
	inManifest := false
	if owner.host != nil {
		p.placeAt(d, owner)
	} else {
		inManifest = p.placeInPlugin(d)
	}
	d.Tree = parse(d.isTOML()).LimitVariables(model.CountVariables)

	clues := host.Clues{Path: d.Path, User: d.User, InManifest: inManifest, Root: d.Tree.Root}
	clues.Beside = func(glob string) bool { return p.beside(d.Path, glob) }
	clues.Sibling = func(name string) *syntax.Node { return p.rootOf(path.Join(path.Dir(d.Path), name)) }
	if as == nil && configured == nil {
		if h, why := byContent(d, clues); h != nil {
			d.Host, d.Why = h, why
		}
	}
	if d.Host == nil {
		return
	}
	if d.Host.Dialect != nil {
		d.Host = cmp.Or(d.Host.Dialect(clues), d.Host)
	}
	chooseVersion(d)

	// A copy of a user's file may be kept in a hidden folder of the project, such as another host's.
	isCopy := d.File.User() && d.Root != p.Home() && strings.HasPrefix(path.Base(d.Root), ".")
	isPlaced := owner.host != nil || inManifest
	if isCopy || !isPlaced {
		d.Root = p.ProjectRoot(d.Root)
	}
}

// markStray reports whether the file is one in which people put a host's servers in vain, and fills that in.
func (p *Project) markStray(d *Document, owner ownership, as *host.Host) bool {
	type key string
	at := Remember(p.lasting(), key(d.Path), func() strayPlace { return strayAt(d.Path) })
	if at.stray == nil || cmp.Or(as, at.host).ID != at.host.ID {
		return false
	}
	// A stray may end in the name of a real file, as .claude/.mcp.json does. The longer match wins.
	if owner.host != nil && len(at.root) >= len(owner.root) {
		return false
	}
	d.Host, d.Why = at.host, "its path"
	d.Stray = at.stray
	d.Root = at.root
	return true
}

// chooseHost picks among the owner of the path, the caller's choice and that of the settings. Each may be nil.
func chooseHost(owner, as, configured *host.Host) (h *host.Host, why string) {
	// Such as Claude Code's settings.json, which is no .mcp.json even with --host claude-code.
	isOtherKind := owner != nil && as != nil && as.ID == owner.ID && owner != host.ByID(owner.ID)
	switch {
	case owner == host.Settings:
		return owner, "its name"
	case isOtherKind:
		return owner, "its path"
	case as != nil:
		return as, "your choice"
	case configured != nil:
		return configured, "the settings"
	case owner != nil:
		return owner, "its path"
	}
	return nil, ""
}

func (p *Project) placeAt(d *Document, owner ownership) {
	d.Root = owner.root
	d.User = owner.file.User() || owner.root == p.Home()
	if owner.host.ID == d.Host.ID {
		d.File = owner.file
	}
}

// placeInPlugin reports whether a plugin's manifest names the file, and fills that in.
func (p *Project) placeInPlugin(d *Document) bool {
	h, root := p.pluginOf(d.Path)
	if h == nil || cmp.Or(d.Host, h).ID != h.ID {
		return false
	}
	d.Host = cmp.Or(d.Host, h)
	d.Why = "the manifest of its plugin"
	d.Root = root
	return true
}

func (d *Document) isTOML() bool {
	if d.Host == nil || d.Host == host.Generic {
		return path.Ext(d.Path) == ".toml"
	}
	return d.Host.Syntax.TOML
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
func byContent(d *Document, clues host.Clues) (*host.Host, string) {
	for _, h := range host.All {
		if h.TakesOver != nil && h.TakesOver(clues) {
			return h, "its root key and the files beside it"
		}
	}
	if host.Generic.TakesOver(clues) {
		return host.Generic, "the folder that it is in"
	}
	if d.Host != nil {
		return nil, ""
	}
	if h := bySchema(clues.Root.Get("$schema").Str()); h != nil {
		return h, `its "$schema"`
	}
	for _, h := range host.All {
		if h.Claims != nil && !d.Tree.TOML && h.Claims(clues.Root) {
			return h, "its content"
		}
	}
	name := path.Base(d.Path)
	speaksOfMCP := strings.Contains(name, "mcp")
	hasUsualName := name == "mcp.json" || strings.HasSuffix(name, ".mcp.json")
	isBroken := speaksOfMCP && mentionsServers(d.Tree)
	if hasUsualName || isBroken || holdsServers(clues.Root, speaksOfMCP) {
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
	return slices.ContainsFunc(container.Children, func(entry *syntax.Node) bool { return isEvidentServer(entry, container == root) })
}

// isEvidentServer asks more of a command in the root, where a file of tasks or hooks has them too.
func isEvidentServer(entry *syntax.Node, inRoot bool) bool {
	kind := entry.Get("type").Str()
	url := strings.TrimSuffix(entry.Get("url").Str(), "/")
	if kind == "stdio" || kind == "sse" || strings.HasSuffix(url, "/mcp") {
		return true
	}
	showsServer := func(arg *syntax.Node) bool {
		return !inRoot || strings.Contains(arg.Text, "mcp") || strings.Contains(arg.Text, "modelcontextprotocol")
	}
	return entry.Get("command") != nil && slices.ContainsFunc(entry.Get("args").Items(), showsServer)
}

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

// pluginDepth is how many folders below its plugin a file of servers is looked for.
const pluginDepth = 2

// pluginOf returns the host whose plugin names a file in its manifest, and the plugin's folder.
func (p *Project) pluginOf(name string) (*host.Host, string) {
	folders := Upwards(path.Dir(name), ".")
	for _, folder := range folders[:min(len(folders), pluginDepth+1)] {
		for _, h := range host.All {
			if h.Manifest != nil && p.manifestNames(h.Manifest, folder, name) {
				return h, folder
			}
		}
		if p.Exists(path.Join(folder, ".git")) {
			break
		}
	}
	return nil, ""
}

func (p *Project) manifestNames(manifest *host.Host, folder, name string) bool {
	for _, file := range host.FilesOf(manifest) {
		parts := host.ManifestParts(p.rootOf(path.Join(folder, file.Path)).Get(manifest.Layout.Key))
		if slices.ContainsFunc(parts, func(part *syntax.Node) bool { return path.Join(folder, part.Str()) == name }) {
			return true
		}
	}
	return false
}

// rootOf returns the value in a JSON file, or nil.
func (p *Project) rootOf(name string) *syntax.Node {
	text, err := p.Read(name)
	if err != nil {
		return nil
	}
	return p.tree(name, text, false).Root
}
