package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// A launchLine gathers the changes to the command and arguments of one entry.
type launchLine struct {
	// name is the server's in the source, if there is one.
	name       string
	file       *project.Document
	server     *model.Server
	isExcepted bool
	// edits are to the text of each string, and followers are new strings after some.
	edits     map[*syntax.Node][]syntax.Edit
	followers map[*syntax.Node]string
}

func newLaunchLine(name string, file *project.Document, s *model.Server) *launchLine {
	return &launchLine{name: name, file: file, server: s, edits: map[*syntax.Node][]syntax.Edit{}, followers: map[*syntax.Node]string{}}
}

func isEditable(word *model.Value) bool {
	if word == nil {
		return false
	}
	return !word.InScript || word.Span != syntax.Span{}
}

// replace changes the last occurrence of a text in a word.
func (l *launchLine) replace(word *model.Value, old, text string) {
	start := word.Span.Start + strings.LastIndex(word.Text, old)
	l.edit(word.Node, syntax.Edit{Span: syntax.Span{Start: start, End: start + len(old)}, Text: text})
}

// edit makes an edit once, though each package of a call asks for the same date.
func (l *launchLine) edit(n *syntax.Node, edit syntax.Edit) {
	if !slices.ContainsFunc(l.edits[n], func(other syntax.Edit) bool { return other.Span == edit.Span }) {
		l.edits[n] = append(l.edits[n], edit)
		slices.SortFunc(l.edits[n], func(a, b syntax.Edit) int { return a.Span.Start - b.Span.Start })
	}
}

// insert puts a word after another, and reports whether it could. A later date takes the place of an earlier one.
func (l *launchLine) insert(after *model.Value, text string) bool {
	if !after.InScript {
		l.followers[after.Node] = max(l.followers[after.Node], text)
		return true
	}
	end := syntax.Span{Start: after.Span.End, End: after.Span.End}
	if !isEditable(after) || !strings.HasPrefix(after.Node.Text[end.End:], " ") {
		return false
	}
	text = " " + text
	if i := slices.IndexFunc(l.edits[after.Node], func(edit syntax.Edit) bool { return edit.Span == end }); i >= 0 {
		l.edits[after.Node][i].Text = max(l.edits[after.Node][i].Text, text)
	}
	l.edit(after.Node, syntax.Edit{Span: end, Text: text})
	return true
}

func wordNodes(s *model.Server) (nodes []*syntax.Node) {
	for _, value := range slices.Concat(s.Values(model.Command), s.Values(model.Args)) {
		nodes = append(nodes, value.Node)
	}
	return nodes
}

// words returns the line as it will be.
func (l *launchLine) words() (words []string) {
	for _, n := range wordNodes(l.server) {
		words = append(words, syntax.Apply(n.Text, l.edits[n]))
		if text := l.followers[n]; text != "" {
			words = append(words, text)
		}
	}
	return words
}

// changes returns the texts that the line gains, for a message. Its other words may be secret.
func (l *launchLine) changes() string {
	var texts []string
	for _, n := range wordNodes(l.server) {
		for _, edit := range l.edits[n] {
			texts = append(texts, strings.TrimSpace(edit.Text))
		}
		if text := l.followers[n]; text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " and ")
}

func (l *launchLine) rewrite(p *patch) { l.rewriteIn(p, wordNodes(l.server)) }

// rewriteIn changes the entry's own strings, or others that spell out the same line.
func (l *launchLine) rewriteIn(p *patch, strings []*syntax.Node) {
	for i, n := range wordNodes(l.server) {
		if edits := l.edits[n]; edits != nil {
			p.Set(strings[i], syntax.Apply(n.Text, edits))
		}
		if text := l.followers[n]; text != "" {
			next := strings[i+1] // the package, at least
			p.Insert(next.Parent, next.Index(), "", text)
		}
	}
}
