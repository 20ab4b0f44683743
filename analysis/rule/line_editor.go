package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// A lineEditor changes the words of a launch line, whether they are items of a list or parts of a script.
type lineEditor struct {
	*syntax.Editor
	tree *syntax.Document
	// failed is set when a word cannot be changed in its place.
	failed bool
}

// FixLine offers a change to the words of the launch line.
func (r *Report) FixLine(safety Safety, title string, edit func(e *lineEditor)) *Report {
	if r.isDropped() {
		return r
	}
	e := &lineEditor{Editor: r.pass.Tree.Edit(), tree: r.pass.Tree}
	edit(e)
	if e.failed {
		return r
	}
	return r.offer(safety, title, e.Editor)
}

// SetWord offers other text for a word.
func (r *Report) SetWord(safety Safety, word *model.Value, text string) *Report {
	return r.FixLine(safety, "Change to "+diag.Quote(text), func(e *lineEditor) { e.set(word, text) })
}

// RemoveWord offers to take a word out.
func (r *Report) RemoveWord(safety Safety, word *model.Value) *Report {
	name, _, _ := strings.Cut(word.Text, "=")
	return r.FixLine(safety, "Remove "+diag.Quote(name), func(e *lineEditor) { e.remove(word) })
}

// RemoveOption offers to take an option out, with its value.
func (r *Report) RemoveOption(safety Safety, option model.Option) *Report {
	return r.FixLine(safety, "Remove "+diag.Quote(option.Name), func(e *lineEditor) { e.remove(option.Word, option.ValueWord) })
}

func (e *lineEditor) splice(word *model.Value, start, end int, text string) {
	escaped, ok := e.tree.Escape(word.Node, text)
	script := " " + word.Node.Text + " "
	standsAlone := word.Span != syntax.Span{} && script[word.Span.Start] == ' ' && script[word.Span.End+1] == ' '
	if !ok || !standsAlone {
		e.failed = true
		return
	}
	e.Splice(e.tree.Inner(word.Node, start, end), escaped)
}

func (e *lineEditor) set(word *model.Value, text string) {
	if word.InScript {
		e.splice(word, word.Span.Start, word.Span.End, text)
	} else {
		e.Set(word.Node, text)
	}
}

func (e *lineEditor) remove(words ...*model.Value) {
	for _, word := range slices.Compact(words) {
		switch {
		case word == nil:
		case word.InScript:
			e.splice(word, max(word.Span.Start-1, 0), word.Span.End, "")
		default:
			e.Remove(word.Node)
		}
	}
}

func (e *lineEditor) insertBefore(word *model.Value, texts ...string) {
	switch {
	case word.InScript:
		e.splice(word, word.Span.Start, word.Span.Start, e.join(texts)+" ")
	case word.Node.IsMember():
		e.failed = true
	default:
		insertAt(e.Editor, word.Node.Parent, word.Node.Index(), texts)
	}
}

func (e *lineEditor) insertAfter(word *model.Value, texts ...string) {
	switch n := word.Node; {
	case word.InScript:
		e.splice(word, word.Span.End, word.Span.End, " "+e.join(texts))
	case !n.IsMember():
		insertAt(e.Editor, n.Parent, n.Index()+1, texts)
	case n.Parent.Get("args") == nil:
		e.Insert(n.Parent, n.Index()+1, "args", texts)
	default:
		insertAt(e.Editor, n.Parent.Get("args"), 0, texts)
	}
}

func (e *lineEditor) join(texts []string) string {
	e.failed = e.failed || strings.ContainsAny(strings.Join(texts, ""), " \"'&|;<>")
	return strings.Join(texts, " ")
}

// textsOf returns an option as the one or two words that it is written in.
func textsOf(option model.Option) []string {
	if option.ValueWord == nil || option.ValueWord == option.Word {
		return []string{option.Word.Text}
	}
	return []string{option.Word.Text, option.ValueWord.Text}
}
