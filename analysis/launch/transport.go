package launch

import (
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Switch returns the edits that make a remote server use another transport, and a title for them.
// There are none where the file has no say in it.
func Switch(d *project.Document, name string, to model.Transport) (edits []syntax.Edit, title string) {
	index := slices.IndexFunc(d.Servers, func(s *model.Server) bool { return s.Name == name })
	if index < 0 {
		return nil, ""
	}
	pick, ok := d.Host.Writer(to)
	if !ok || pick.Is != to || !to.Remote() || !pick.Typed() {
		return nil, ""
	}
	s := d.Servers[index]
	url := s.Field(model.URL)
	if url == nil || s.Transport == to || s.Node.Broken || d.Host.Process.HTTPFirst {
		return nil, ""
	}
	e := d.Tree.Edit()
	if typed := s.Field(model.Type); typed != nil {
		e.Set(typed.Node, pick.Type)
	} else if key, ok := d.Host.Key(model.Type); ok {
		e.Insert(url.Node.Parent, 0, key.Path, pick.Type)
	}
	if pick.Has != "" && codec.At(s.Node, pick.Has) == nil {
		e.Rename(url.Node, pick.Has)
	}
	edits, err := e.Edits()
	if err != nil || d.Tree.TOML {
		return nil, ""
	}
	// Another key of the entry may still decide.
	after := codec.Decode(syntax.ParseJSON(syntax.Apply(d.Tree.Text, edits)).Root, d.Host, "").Servers
	if len(after) != len(d.Servers) || after[index].Transport != to {
		return nil, ""
	}
	return edits, fmt.Sprintf("Switch to the %q transport", pick.Type)
}
