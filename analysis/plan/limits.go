package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// limit is a switch, an allow-list or a deny-list that holds a server back.
type limit struct {
	codec.Setting
	in *project.Document
	// spell returns the text that would say the same of some tools of another server. It is nil for a key of the entry.
	spell func(server, tools string) string
}

// limitFile is a file of a host, with what it says about tools beside the entries.
type limitFile struct {
	*project.Document
	patterns *patternIndex
	denials  []mention.Denial
}

// limits finds what holds servers back in one host's files.
type limits struct {
	setup *layer.Setup
	files []limitFile
}

// limitsIn reads the files of a resolved setup, and those that the host reads only for the tools that they deny.
func limitsIn(setup *layer.Setup, more []*project.Document) limits {
	var names []string
	for _, server := range setup.Servers {
		names = append(names, server.Name)
	}
	for _, f := range setup.Files {
		if f.Document != nil && f.Host != nil {
			more = append(more, f.Document)
		}
	}
	all := limits{setup: setup}
	for _, d := range more {
		if !slices.ContainsFunc(all.files, func(f limitFile) bool { return f.Path == d.Path }) {
			all.files = append(all.files, limitFile{d, indexPatterns(d, names), mention.Denials(d)})
		}
	}
	return all
}

// unlistedSettings returns a host's settings files that have no say in which servers it loads, as Cursor's permissions.
func (p Planner) unlistedSettings(setup *layer.Setup, folder string, of audience) (found []*project.Document) {
	h := host.ByID(setup.Host.ID).SettingsFile
	if h == nil || !slices.ContainsFunc(host.FilesOf(h), func(f host.File) bool { return f.Source.Unlisted }) {
		return nil
	}
	for _, name := range slices.Concat(p.Files.Existing(h, folder, false), p.Files.Existing(h, "", true)) {
		d, err := p.Files.Load(name, nil)
		isLeftOut := of == team && p.Files.IsPrivate(name)
		if err == nil && d.Host != nil && !isLeftOut {
			found = append(found, d)
		}
	}
	return found
}

func (all limits) of(server *layer.LoadedServer) (found []limit) {
	if cause := server.Cause; isSwitchedOff(server) && cause.File != nil && cause.File.Document != nil {
		off := limit{Setting: codec.Setting{Role: model.Enabled, Node: cause.Node}, in: cause.File.Document}
		if !slices.ContainsFunc(cause.File.Servers, func(entry *model.Server) bool { return cause.Node.Within(entry.Node) }) {
			off.spell = func(server, _ string) string { return server }
		}
		found = append(found, off)
	}
	if server.Merged.Field(model.AllowTools) != nil || server.Merged.Field(model.DenyTools) != nil {
		for _, setting := range mergedSpec(server).Settings {
			if f := all.setup.FileOf(setting.Node); f != nil && setting.Role.Has(model.AllowTools|model.DenyTools) {
				found = append(found, limit{Setting: setting, in: f.Document})
			}
		}
	}
	for _, f := range all.files {
		for _, setting := range f.patterns.filterOf(server.Name).settings() {
			found = append(found, limit{setting, f.Document, func(server, tools string) string { return f.patterns.prefix(server) + tools }})
		}
		for _, denial := range f.denials {
			if tools := denial.Tools(server.Name); tools != "" {
				items := []codec.Item{codec.FilterItem(host.Glob(tools), denial.Node)}
				found = append(found, limit{codec.Setting{Role: model.DenyTools, Node: denial.Node, Items: items}, f.Document, denial.For})
			}
		}
	}
	return found
}

// isSwitchedOff also holds for an entry in whose place a weaker one runs for that reason.
func isSwitchedOff(server *layer.LoadedServer) bool {
	isPassedOver := server.State == layer.Shadowed && server.Cause.Node != nil && server.Cause != server.Winner.Spot()
	return server.State == layer.Off || isPassedOver
}

// covers reports whether a filter's items match all that another item does.
func covers(items []codec.Item, item codec.Item) bool {
	return slices.ContainsFunc(items, func(other codec.Item) bool { return other.Covers(item) })
}

// tighten makes a server's own settings hold it back at least as far as another setting does.
func tighten(spec *codec.Spec, by codec.Setting) {
	own := spec.Setting(by.Role)
	switch {
	case by.Role == model.Enabled && spec.Disabled():
		return
	case own == nil || by.Role == model.Enabled:
	case by.Role == model.DenyTools:
		by.Node = own.Node
		by.Items = slices.Concat(own.Items, slices.DeleteFunc(slices.Clone(by.Items), func(item codec.Item) bool { return covers(own.Items, item) }))
	default:
		theirs := slices.DeleteFunc(slices.Clone(by.Items), func(item codec.Item) bool { return !covers(own.Items, item) })
		ours := slices.DeleteFunc(slices.Clone(own.Items), func(item codec.Item) bool { return !covers(by.Items, item) || covers(theirs, item) })
		by.Node = own.Node
		by.Items = slices.Concat(theirs, ours)
	}
	spec.Set(by)
}

// keysOf returns the keys on the way to a node.
func keysOf(n *syntax.Node) (keys []string) {
	for ; n.Parent != nil; n = n.Parent {
		if n.IsMember() {
			keys = slices.Insert(keys, 0, n.Key)
		}
	}
	return keys
}

func (l limit) key() string { return strings.Join(keysOf(l.Node), ".") }
