package rule

import (
	"cmp"
	"path"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var duplicateName = &Rule{
	ID:      "duplicate-name",
	Summary: "Two servers, inputs or tools have names that are the same to the host.",
	File: func(p *Pass) {
		reportRepeats(p, p.InputList.Items(), "id")
		switch {
		case p.Host.Layout.Shape == host.List:
			reportRepeats(p, p.Container.Items(), p.Host.Layout.NameKey)
		case strings.Contains(p.File.Path, "*") && len(p.Servers) == 1 && p.Host.Layout.Shape == host.Single:
			reportOtherDefinitions(p, p.Servers[0])
		case p.Host.Names.Fold != nil:
			reportCollisions(p)
		}
	},
	Server: func(p *Pass, s *model.Server) {
		if !p.Host.ListsOffers {
			return
		}
		reportRepeats(p, s.Node.Get("resources").Items(), "uri")
		for _, list := range []string{"tools", "prompts", "resourceTemplates"} {
			reportRepeats(p, s.Node.Get(list).Items(), "name")
			for _, item := range s.Node.Get(list).Items() {
				reportRepeats(p, cmp.Or(item.Get("parameters"), item.Get("arguments")).Items(), "name")
			}
		}
	},
}

func reportRepeats(p *Pass, items []*syntax.Node, key string) {
	first := map[string]*syntax.Node{}
	for _, item := range items {
		name := item.Get(key)
		if earlier := first[name.Str()]; earlier != nil {
			p.Warn(name, "%s is already the %s of another item of %s", diag.Quote(name.Text), key, diag.Label(item.Parent)).See(earlier.Span, "the other")
		} else if name.Str() != "" {
			first[name.Text] = name
		}
	}
}

func reportCollisions(p *Pass) {
	type foldedName struct {
		parent *syntax.Node
		name   string
	}
	first := make(map[foldedName]*model.Server, len(p.Servers))
	for _, s := range p.Servers {
		key := foldedName{s.Node.Parent, p.Host.Names.Fold(s.Name)}
		// Names in another script all fold to underscores, and collide only if their tools do too.
		if earlier := first[key]; earlier != nil && strings.Trim(key.name, "_") != "" {
			p.Warn(s.Node, "%s cannot tell %s from %s, so one of the two, or its tools, is lost", p.Host.Name, diag.Quote(s.Name), diag.Quote(earlier.Name)).
				At(s.NameSpan).See(earlier.NameSpan, "the other")
		}
		first[key] = s
	}
}

func reportOtherDefinitions(p *Pass, s *model.Server) {
	for _, name := range p.Files.Glob(path.Join(p.Root, p.File.Path)) {
		other, err := p.Files.Load(name, nil)
		if name == p.Path || err != nil || len(other.Servers) != 1 || other.Servers[0].Name != s.Name {
			continue
		}
		r := p.Warn(cmp.Or(s.Node.Get(p.Host.Layout.NameKey), s.Node), "%s also defines %s, and %s keeps only the one whose file name comes last",
			diag.Quote(path.Base(name)), diag.Quote(s.Name), p.Host.Name)
		r.SeeIn(name, other.Servers[0].NameSpan, "the other")
		return
	}
}
