package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
)

var invalidArgument = onLaunch("invalid-argument", "A well-known server is given an option or a value that it does not take.", func(p *Pass, l *knownLaunch) {
	for _, given := range l.Arguments.Options {
		switch {
		case p.isWordClaimed(given.Word) || strings.ContainsAny(given.Name, " ${"):
		case given.Known == nil:
			reportUnlisted(p, l, given)
		default:
			checkOptionValue(p, l, given)
		}
	}
	subcommands := slices.DeleteFunc(slices.Clone(l.Requires.Words), func(word string) bool { return word[0] == '-' })
	most := len(subcommands) + len(l.Server.Positionals)
	repeats := slices.ContainsFunc(l.Server.Positionals, func(p known.Positional) bool { return p.Repeats })
	if len(l.Arguments.Positionals) <= most || repeats || l.Unclear || !l.Complete || !p.isOpen(l.Arguments.Positionals[most]) {
		return
	}
	extra := l.Arguments.Positionals[most]
	isBoolean := extra.Text == "true" || extra.Text == "false"
	switch before := l.Find(extra.Option); {
	case l.ExtraPositional == "fatal" && before != nil && isBoolean:
		p.warnOfExit(extra, "%s takes no value for %s, and exits", l.Release(), diag.Quote(before.Name)).
			FixLine(Unsafe, "Write it as a switch", func(e *lineEditor) {
				e.remove(extra)
				if extra.Text == "false" {
					e.remove(before.Word)
				}
			})
	case l.ExtraPositional == "fatal":
		p.warnOfExit(extra, "%s takes no such argument, and exits", l.Release()).
			FixLine(Unsafe, "Remove the argument", func(e *lineEditor) { e.remove(extra) })
	case l.ExtraPositional == "ignored" && len(l.Server.Options)+most == 0:
		p.WarnWord(extra, "%s reads no arguments, so this one changes nothing", l.Release())
	}
})

func reportUnlisted(p *Pass, l *knownLaunch, given known.Given) {
	var names []string
	for _, option := range l.Server.Options {
		names = append(names, option.Name)
	}
	name := diag.Quote(given.Name)
	meant := diag.Nearest(given.Name, names)
	isSurelyUnknown := l.Complete || slices.Contains(l.Refuses, given.Name)
	var r *Report
	switch {
	case slices.Contains([]string{"--help", "-h", "--version", "-V"}, given.Name):
		return
	case l.UnknownOption == "fatal" && isSurelyUnknown:
		r = p.warnOfExit(given.Word, "%s has no option %s, and exits", l.Release(), name)
	case l.UnknownOption == "ignored" && l.Complete:
		r = p.Note(given.Word.Node, "%s has no option %s, and ignores it", l.Release(), name).On(given.Word)
	default:
		r = p.Hint(given.Word.Node, "%s is not an option that %s is known to have", name, l.Release()).On(given.Word)
	}
	if meant != "" {
		r.Advise("did you mean %s?", diag.Quote(meant)).FixLine(Unsafe, "Change to "+diag.Quote(meant), func(e *lineEditor) {
			e.set(given.Word, meant+given.Word.Text[len(given.Name):])
		})
	} else if r.finding.Severity.Fails() {
		r.RemoveOption(Unsafe, given.Option)
	}
}

func checkOptionValue(p *Pass, l *knownLaunch, given known.Given) {
	option := given.Known
	name := diag.Quote(given.Name)
	joined := given.ValueWord == given.Word
	outcome := "and exits"
	if l.UnknownOption != "fatal" && !option.OnlyValues {
		outcome = "so it is lost"
	}
	switch {
	case option.Takes == "nothing" && joined && l.UnknownOption == "fatal":
		r := p.warnOfExit(given.Word, "%s takes no value for %s, and exits", l.Release(), name)
		if given.Value == "false" {
			r.RemoveWord(Unsafe, given.Word)
		} else {
			r.SetWord(Unsafe, given.Word, given.Name)
		}
	case option.Takes == "value" && given.ValueWord == nil:
		p.WarnWord(given.Word, "%s needs a value for %s, %s", l.Release(), name, outcome)
	case option.HTTPOnly: // a line that leaves stdio has had its finding
		p.warnOfExit(given.Word, "%s takes %s only for HTTP, and exits", l.Release(), name).RemoveOption(Unsafe, given.Option)
	case given.ValueWord == nil:
	case l.Spelling == "separate-values" && joined:
		p.WarnWord(given.Word, `%s ignores an option that is joined to its value by "="`, l.Release()).
			FixLine(Unsafe, "Split the argument", func(e *lineEditor) { e.insertBefore(given.Word, given.Name); e.set(given.Word, given.Value) })
	case l.Spelling == "joined-values" && !joined:
		p.WarnWord(given.Word, `%s reads the value of %s only when it is joined by "="`, l.Release(), name).
			FixLine(Unsafe, "Join the two", func(e *lineEditor) { e.remove(given.Word); e.set(given.ValueWord, given.Name+"="+given.Value) })
	case option.OnlyValues && !given.ValueWord.Dynamic() && !p.Claimed(given.ValueWord.Node):
		checkChoice(p, l, given)
	}
}

func checkChoice(p *Pass, l *knownLaunch, given known.Given) {
	values := []string{given.Value}
	choices := given.Known.Values
	if given.Known.Commas {
		values = strings.Split(given.Value, ",")
	}
	for _, value := range values {
		// Some parsers do not mind the case.
		if slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(value)) }) {
			continue
		}
		r := p.warnOfExit(given.ValueWord, "%s exits unless %s is %s", l.Release(), diag.Quote(given.Name), diag.List(diag.QuoteAll(choices), "or"))
		if text, meant := given.ValueWord.Text, diag.Nearest(value, choices); meant != "" {
			at := strings.LastIndex(text, value)
			r.SetWord(Unsafe, given.ValueWord, text[:at]+meant+text[at+len(value):])
		}
		return
	}
}
