package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var missingArgument = onLaunch("missing-argument", "A well-known server lacks a word without which it does not serve MCP.", func(p *Pass, l *knownLaunch) {
	if !checkRequiredWords(p, l) || len(l.Server.Positionals) == 0 {
		return
	}
	mayHaveTakenIt := func(o known.Given) bool { return o.Known == nil && o.ValueWord != nil } // an unknown option may be a switch
	wanted := l.Server.Positionals[0]
	given := l.Arguments.Positionals[min(len(l.Requires.Words), len(l.Arguments.Positionals)):]
	switch {
	case !wanted.Required:
	case len(given) == 0 && !slices.ContainsFunc(l.Arguments.Options, mayHaveTakenIt):
		p.WarnWord(l.word, "%s exits without its <%s> argument", l.Release(), wanted.Name)
	case wanted.First && len(given) > 0 && strings.HasPrefix(given[0].Text, "-"):
		p.WarnWord(given[0], "%s has no options, takes this for its <%s>, and so exits", l.Release(), wanted.Name).
			Advise("give the <%s> by itself, as the first argument", wanted.Name)
	case wanted.First && len(given) > 0:
		checkComesFirst(p, l, wanted, given[0])
	}
})

// checkRequiredWords reports whether they are all there.
func checkRequiredWords(p *Pass, l *knownLaunch) bool {
	if p.mayLackArguments(p.entry.server.Field(model.Args)) {
		return false
	}
	required := l.Requires
	isVariable := func(arg model.Value) bool { return arg.Whole() != nil && arg.Option == "" } // it may hold any word
	missing := slices.DeleteFunc(slices.Clone(required.Words), func(word string) bool {
		return slices.ContainsFunc(l.args, func(arg model.Value) bool { return arg.Text == word || isVariable(arg) })
	})
	name, wanted, _ := strings.Cut(required.Unless, "=")
	_, value := p.variable(name)
	byDefault := required.IsDefault && len(l.args) == 0 && p.launchLine().Last().Starts == model.Image
	isMentioned := value == wanted || strings.Contains(p.Tree.Raw(p.entry.server.Node), required.Unless) // a script may export it
	isSet := name != "" && isMentioned
	if len(missing) == 0 || byDefault || isSet {
		return true
	}
	if len(l.args) > 0 && slices.ContainsFunc(l.LeavesStdio, func(o known.Option) bool { return o.Name == l.args[0].Text }) {
		return false
	}
	outcome := "serves no MCP"
	if required.OrServesHTTP {
		outcome = "serves HTTP, and does not answer the host"
	}
	after := l.word
	for i := 0; i < len(l.args) && slices.Contains(required.Words, l.args[i].Text); i++ {
		after = &l.args[i]
	}
	words := diag.Quote(strings.Join(missing, " "))
	r := p.WarnWord(l.word, "without %s, %s %s", words, l.Release(), outcome)
	isOtherCommand := func(word *model.Value) bool { // as in "smithery install"
		return model.IsName(word.Text) && !slices.Contains(required.Words, word.Text)
	}
	if missing[0][0] == '-' || !slices.ContainsFunc(l.Arguments.Positionals, isOtherCommand) {
		r.FixLine(Unsafe, "Add "+words, func(e *lineEditor) { e.insertAfter(after, missing...) })
	}
	p.claimLine() // its other arguments are those of another command
	return false
}

func checkComesFirst(p *Pass, l *knownLaunch, wanted known.Positional, given *model.Value) {
	for i := 0; &l.args[i] != given; i++ {
		if word := &l.args[i]; !slices.Contains(wanted.After, word.Text) && !slices.Contains(wanted.After, word.Option) {
			p.WarnWord(word, "%s takes its first argument for the <%s>, and so exits", l.Release(), wanted.Name).
				FixLine(Unsafe, "Move the <"+wanted.Name+"> to the front", func(e *lineEditor) {
					e.insertBefore(&l.args[0], given.Text)
					e.remove(given)
				})
			return
		}
	}
}
