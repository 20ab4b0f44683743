package rule

import (
	"strings"

	"github.com/dlclark/regexp2"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var invalidPattern = &Rule{
	ID:      "invalid-pattern",
	Summary: "A regular expression does not compile.",
	Server: func(p *Pass, s *model.Server) {
		if p.Host.Tools.Matching == host.Regexp {
			for value := range p.values(s, model.AllowTools|model.DenyTools) {
				checkPattern(p, value.Node, p.Host.On.BadServer)
			}
		}
		if !p.Host.ListsOffers {
			return
		}
		for _, pattern := range s.Node.Get("toolApproval", "dangerousToolPatterns").Items() {
			checkPattern(p, pattern, diag.Unverified)
		}
		for parameter := range parameters(s) {
			checkPattern(p, parameter.Get("pattern"), diag.Unverified)
		}
	},
}

func checkPattern(p *Pass, n *syntax.Node, effect diag.Effect) {
	if !n.Is(syntax.String) || compiles(n.Text) {
		return
	}
	p.Claim(n)
	r := p.Report(n, effect, "%s is not a regular expression", diag.Quote(n.Text))
	if pattern := strings.ReplaceAll(n.Text, "*", ".*"); compiles(pattern) {
		r.Advise("for a glob write %s", diag.Quote(pattern)).ChangeTo(Unsafe, pattern)
	}
}

// compiles takes what Python or JavaScript would, lookarounds and backreferences included.
func compiles(pattern string) bool {
	const longest = 4096 // beyond this, compiling is not worth its time
	if len(pattern) > longest || strings.Contains(pattern, "${") {
		return true
	}
	for _, dialect := range []regexp2.RegexOptions{regexp2.ECMAScript, regexp2.RE2} {
		if _, err := regexp2.Compile(pattern, dialect); err == nil {
			return true
		}
	}
	return strings.Contains(pattern, "(?P=") // Python's named backreference
}
