package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// SettingsName is the name of mcpconf's own settings file.
const SettingsName = ".mcpconf.json"

// Settings are those of the nearest settings file. A value of the wrong type counts as absent; checking the file reports it.
type Settings struct {
	// Path is the file, and Folder the one that its globs and paths start from. Both are empty when there is none.
	Path, Folder string
	Tree         *syntax.Document
	root         *syntax.Node
}

// Sync says which configs are generated from which.
type Sync struct {
	// From is the path of the source, or "" when nothing is kept in step.
	From string
	To   []string
	// Except lists, by host, the servers that are left out.
	Except map[string][]string
	// Unfiltered lists, by host, the servers that are written even without their tool filters.
	Unfiltered map[string][]string
	Prune      bool
}

// Settings returns the settings that hold in a folder. Those of the home folder reach into no repository.
func (p *Project) Settings(folder string) *Settings {
	return p.settings.get(folder, func() *Settings {
		name := path.Join(folder, SettingsName)
		if text, err := p.Read(name); err == nil {
			tree := p.tree(name, text, false)
			return &Settings{Path: name, Folder: folder, Tree: tree, root: tree.Root}
		}
		if path.Dir(folder) == folder {
			return &Settings{}
		}
		above := p.Settings(path.Dir(folder))
		if p.AreUsers(above) && p.Exists(path.Join(folder, ".git")) {
			return &Settings{}
		}
		return above
	})
}

// AreUsers reports whether some settings are those of the home folder.
func (p *Project) AreUsers(s *Settings) bool { return s.Path != "" && s.Folder == p.Home() }

// settingsOf returns those for a file. A user's own may lie in a repository, or outside the home folder.
func (p *Project) settingsOf(name string) *Settings {
	settings := p.Settings(path.Dir(name))
	if settings.Path != "" || p.Home() == "" {
		return settings
	}
	if p.IsUsers(name) {
		return p.Settings(p.Home())
	}
	return settings
}

func (s *Settings) matches(glob, name string) bool {
	return doublestar.MatchUnvalidated(path.Clean(glob), Relative(s.Folder, name))
}

func (s *Settings) hostOf(name string) *host.Host {
	for member := range s.root.Get("hosts").Members() {
		if s.matches(member.Key, name) {
			return host.ByID(member.Str())
		}
	}
	return nil
}

// excludes reports whether a search of a folder passes over a file or folder.
func (s *Settings) excludes(name string) bool {
	return slices.ContainsFunc(s.root.Get("exclude").Items(), func(glob *syntax.Node) bool { return s.matches(glob.Str(), name) })
}

// Severity returns the severity that the settings give a rule, or "".
func (s *Settings) Severity(rule string) diag.Severity {
	switch severity := diag.Severity(s.root.Get("rules", rule).Str()); severity {
	case diag.Error, diag.Warning, diag.Info, diag.Hint, diag.Off:
		return severity
	}
	return ""
}

// ChangesFindings reports whether the settings silence any finding, or give it another severity.
func (s *Settings) ChangesFindings() bool {
	return s.root.Get("rules") != nil || s.root.Get("ignore") != nil
}

// Ignores reports whether the settings silence a rule for one server of one file.
func (s *Settings) Ignores(rule, name, server string) bool {
	return slices.ContainsFunc(s.root.Get("ignore").Items(), func(entry *syntax.Node) bool {
		byRule, byPath, byServer := entry.Get("rule"), entry.Get("path"), entry.Get("server")
		isEmpty := byRule == nil && byPath == nil && byServer == nil
		ruleFits := byRule == nil || byRule.Str() == rule
		pathFits := byPath == nil || s.matches(byPath.Str(), name)
		serverFits := byServer == nil || byServer.Str() == server
		return !isEmpty && ruleFits && pathFits && serverFits
	})
}

// Version returns the major version of a host that the project uses, or 0 when the settings do not say.
func (s *Settings) Version(hostID string) int {
	if n := s.root.Get("versions", hostID); n.Is(syntax.Number) {
		return int(n.Float())
	}
	return 0
}

// Registry returns the address of the MCP registry that a folder's settings name, or else the user's, or "".
func (p *Project) Registry(folder string) string {
	address := p.Settings(folder).root.Get("registry").Str()
	if address == "" && p.Home() != "" {
		return p.Settings(p.Home()).root.Get("registry").Str()
	}
	return address
}

// Sync returns the "sync" setting.
func (s *Settings) Sync() Sync {
	node := s.root.Get("sync")
	if node == nil {
		return Sync{}
	}
	sync := Sync{To: texts(node.Get("to")), Except: byHost(node.Get("except")), Unfiltered: byHost(node.Get("unfiltered"))}
	sync.Prune = node.Get("prune").IsTrue()
	if from := node.Get("from").Str(); from != "" {
		sync.From = path.Join(s.Folder, model.Slashed(from))
	}
	return sync
}

func byHost(lists *syntax.Node) map[string][]string {
	names := map[string][]string{}
	for member := range lists.Members() {
		names[member.Key] = texts(member)
	}
	return names
}

// IsSyncSource reports whether a document is the file that "sync.from" names, or is in that folder.
func (d *Document) IsSyncSource() bool {
	if d.Settings == nil { // a stand-in for a project with no config
		return false
	}
	from := d.Settings.Sync().From
	return from != "" && Contains(from, d.Path)
}

// TargetRoot returns the project whose configs are generated from a document. A package whose source lies outside it gets its own.
func (d *Document) TargetRoot() string {
	if d.IsSyncSource() && !d.User && !Contains(d.Settings.Folder, d.Path) {
		return d.Settings.Folder
	}
	return d.Root
}

// Source returns the path that stands for all of the servers beside a document's: its own, or that of its folder of definitions.
func (d *Document) Source() string {
	if d.Host != nil && d.Host.Layout.Shape == host.Single && d.File.Path != "" {
		return path.Dir(d.Path)
	}
	return d.Path
}

func texts(list *syntax.Node) []string {
	var all []string
	for _, item := range list.Items() {
		if item.Kind == syntax.String {
			all = append(all, item.Text)
		}
	}
	return all
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// EscapeGlob returns the glob that matches just that path.
func EscapeGlob(name string) string { return globEscaper.Replace(name) }
