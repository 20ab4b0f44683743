package rule

import (
	"cmp"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
	"path"
	"slices"
	"strings"
)

// On moves the finding to a word, which may be a part of a script.
func (r *Report) On(word *model.Value) *Report {
	if word.Span != (syntax.Span{}) {
		r.Within(word.Span.Start, word.Span.End)
	}
	return r
}

// launchLine returns the programs that the server in hand starts. It is empty once a finding accounts for the line.
func (p *Pass) launchLine() model.Line { return p.entry.line }

// claimLine keeps later rules away from the whole launch line, after a mistake that changes what all of it means.
func (p *Pass) claimLine() { p.entry.line = nil }

func (p *Pass) isLineClaimed() bool { return p.entry.line == nil }

// ReportWord is [Pass.Report] for a word of the launch line, which later rules then pass over.
func (p *Pass) ReportWord(word *model.Value, effect diag.Effect, format string, args ...any) *Report {
	p.claimedWords[word] = true
	return p.Report(word.Node, effect, format, args...).On(word)
}

// WarnWord is [Pass.Warn] in the same way.
func (p *Pass) WarnWord(word *model.Value, format string, args ...any) *Report {
	p.claimedWords[word] = true
	return p.Warn(word.Node, format, args...).On(word)
}

// ReportLine is for a mistake after which nothing more can be said about the launch line.
func (p *Pass) ReportLine(word *model.Value, format string, args ...any) *Report {
	p.claimLine()
	return p.ReportWord(word, p.failure(), format, args...)
}

// isWordClaimed reports whether a finding accounts for a word, or for the string that holds it.
func (p *Pass) isWordClaimed(word *model.Value) bool {
	return p.claimedWords[word] || p.Claimed(word.Node)
}

// isOpen reports whether a word is written out, and has no finding yet.
func (p *Pass) isOpen(word *model.Value) bool {
	return word != nil && !word.Dynamic() && !p.isWordClaimed(word)
}

// A lineEditor changes the words of a launch line, whether they are items of a list or parts of a script.
type lineEditor struct {
	*syntax.Editor
	tree *syntax.Document
	// failed is set when a word cannot be changed in its place.
	failed bool
}

// FixLine is [Report.Fix] for a change to the words of the launch line.
func (r *Report) FixLine(safety Safety, title string, edit func(e *lineEditor)) *Report {
	if r.isDropped() {
		return r
	}
	e := &lineEditor{Editor: r.pass.Tree.Edit(), tree: r.pass.Tree}
	edit(e)
	if edits, err := e.Edits(); err == nil && !e.failed && !LosesComment(e.tree, edits) {
		r.Edits(safety, title, edits...)
	}
	return r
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

// knownLaunch is a well-known server with the arguments that an entry gives it.
type knownLaunch struct {
	*known.Server
	known.Arguments
	// word names the server, and args follow it.
	word *model.Value
	args []model.Value
}

// onLaunch makes a rule about the arguments of a well-known server, in the version that the catalogue describes.
func onLaunch(id, summary string, check func(p *Pass, l *knownLaunch)) *Rule {
	return &Rule{ID: id, Summary: summary, Server: func(p *Pass, _ *model.Server) {
		if p.entry.launch == nil {
			p.entry.launch = findLaunch(p)
		}
		if l := p.entry.launch; l.Server != nil && !p.isLineClaimed() {
			check(p, l)
		}
	}}
}

// claimServerArguments keeps later rules away from the arguments of a well-known server, as they were not meant for it.
func (p *Pass) claimServerArguments() { p.entry.launch = &knownLaunch{} }

func findLaunch(p *Pass) *knownLaunch {
	c := p.launchLine().Last()
	pkg := p.launchLine().Package()
	if own := known.Named(c.Program); own != nil && own.Requires.IsDefault { // an image's program, run by itself
		return &knownLaunch{own, own.Read(c.Args), c.Word, c.Args}
	}
	server := known.Checked(pkg)
	if server == nil || !p.isOpen(pkg.Word) || c.Option("--entrypoint") != nil {
		return &knownLaunch{}
	}
	if program := pkg.Program; program != nil && !runsServer(server, program.Text) {
		return &knownLaunch{}
	}
	return &knownLaunch{server, server.Read(pkg.Args), cmp.Or(pkg.Program, pkg.Word), pkg.Args}
}

// runsServer reports whether one of a package's programs is the server itself.
func runsServer(server *known.Server, program string) bool {
	return slices.Index(server.Programs, program) == 0 || program == path.Base(server.Package)
}

// variable returns the word that gives the launched server a variable, and its value.
func (p *Pass) variable(name string) (*model.Value, string) {
	own := p.entry.server.Named(model.Env, name)
	for _, c := range p.launchLine() {
		if option := c.Option(name); option != nil {
			return option.Word, option.Value
		}
	}
	if c := p.launchLine().Container(); c != nil {
		i := slices.IndexFunc(c.Passed(), func(o model.Option) bool { return o.Value == name || strings.HasPrefix(o.Value, name+"=") })
		if i < 0 {
			return nil, ""
		}
		if _, value, ok := strings.Cut(c.Passed()[i].Value, "="); ok {
			return c.Passed()[i].ValueWord, value
		}
	}
	if own == nil {
		return nil, ""
	}
	return own, own.Text
}
