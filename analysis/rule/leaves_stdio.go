package rule

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var leavesStdio = onLaunch("leaves-stdio", "A well-known server is told to serve HTTP, while the host waits on its output.", func(p *Pass, l *knownLaunch) {
	const message = "with %s, %s serves HTTP and does not answer on its output, where the host waits"
	for _, cause := range l.LeavesStdio {
		if given := leavesBy(l, cause); given != nil {
			p.WarnWord(given.Word, message, diag.Quote(given.Name), l.Release()).
				Advise("remove it, or start the server yourself and give its URL").RemoveOption(Unsafe, *given)
			p.claimLine()
			return
		}
		word, value := p.variable(cause.Name)
		if model.IsName(cause.Name) && p.isOpen(word) && value != "" && leavesWith(cause, value) {
			if r := p.WarnWord(word, message, cause.Name, l.Release()); word.Role == model.Env && p.launchLine().Container() == nil {
				r.Remove(Unsafe)
			}
			return
		}
	}
})

// leavesBy returns the option or subcommand that is the cause, or nil.
func leavesBy(l *knownLaunch, cause known.Option) *model.Option {
	if words := l.Arguments.Positionals; len(words) > 0 && words[0].Text == cause.Name {
		return &model.Option{Name: cause.Name, Word: words[0]}
	}
	given := l.Find(cause.Name)
	if given == nil || !leavesWith(cause, given.Value) {
		return nil
	}
	if l.Spelling == "separate-values" && given.ValueWord == given.Word { // the server ignores it
		return nil
	}
	return &given.Option
}

func leavesWith(cause known.Option, value string) bool {
	return cause.Values == nil || slices.Contains(cause.Values, value)
}
