package rule

import (
	"cmp"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
)

var conflictingArguments = onLaunch("conflicting-arguments", "A well-known server is given two options that exclude each other.", reportConflicts)

func reportConflicts(p *Pass, l *knownLaunch) {
	for _, group := range l.Conflicts {
		var first *known.Given
		for _, name := range group {
			given := l.Find(name)
			if given != nil && first != nil && !p.claimedWords[given.Word] {
				p.WarnWord(given.Word, "%s exits when it is given both %s and %s", l.Release(), diag.Quote(first.Name), diag.Quote(given.Name)).
					RemoveOption(Unsafe, given.Option)
			}
			first = cmp.Or(first, given)
		}
	}
}
