package rule

import (
	"maps"
	"regexp"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var undeclaredPlaceholder = &Rule{
	ID:      "undeclared-placeholder",
	Summary: "A prompt's {{argument}} or a template's {variable} is not declared, or a declared one is never used.",
	For:     listsOffers,
	Server: func(p *Pass, s *model.Server) {
		for _, prompt := range s.Node.Get("prompts").Items() {
			var texts []*syntax.Node
			for _, message := range prompt.Get("messages").Items() {
				texts = append(texts, message.Get("content"))
			}
			checkPlaceholders(p, texts, promptPlaceholder(), prompt.Get("arguments"), "arguments")
		}
		for _, template := range s.Node.Get("resourceTemplates").Items() {
			checkPlaceholders(p, []*syntax.Node{template.Get("uriPattern")}, templatePlaceholder(), template.Get("parameters"), "parameters")
		}
	},
}

var (
	promptPlaceholder   = lazy.Regexp(`\{\{\s*([\w-]+)\s*\}\}`)
	templatePlaceholder = lazy.Regexp(`\{([\w-]+)\}`)
)

func checkPlaceholders(p *Pass, texts []*syntax.Node, pattern *regexp.Regexp, list *syntax.Node, listKey string) {
	used := map[string]bool{}
	for _, item := range list.Items() {
		used[item.Get("name").Str()] = false
	}
	for _, text := range texts {
		for _, at := range pattern.FindAllStringSubmatchIndex(text.Str(), -1) {
			name := text.Text[at[2]:at[3]]
			if _, ok := used[name]; ok {
				used[name] = true
				continue
			}
			r := p.Warn(text, "%s is not among the %q, so nothing fills it in", diag.Quote(name), listKey).Within(at[2], at[3])
			if meant := p.nearest(name, maps.Keys(used)); meant != "" {
				used[meant] = true
				r.Advise("did you mean %s?", diag.Quote(meant)).Replace(Unsafe, "Change to "+diag.Quote(meant), meant)
			}
		}
	}
	for _, item := range list.Items() {
		if name := item.Get("name"); name.Is(syntax.String) && !used[name.Text] {
			p.Note(name, "%s is never used", diag.Quote(name.Text))
		}
	}
}
