package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var invalidHeader = &Rule{
	ID:      "invalid-header",
	Summary: "A header's name or value cannot be sent over HTTP.",
	Server: eachValue(model.Headers, func(p *Pass, _ *model.Server, header *model.Value) {
		const punctuation = "!#$%&'*+-.^_`|~"
		switch name := header.Name; {
		case strings.Contains(name, "{") && mayExpandHeaderName(p, name):
		case name == "" || host.Replace(name, punctuation, -1) != name:
			r := p.Report(header.Node, p.failure(), "%s is not a valid name for a header", diag.Label(header.Node)).OnKey()
			if valid := strings.ReplaceAll(strings.Trim(name, " :"), " ", "-"); valid != "" && host.Replace(valid, punctuation, -1) == valid {
				r.Rename(Unsafe, valid)
			}
		case strings.ContainsAny(strings.TrimSpace(header.Text), "\r\n\x00"):
			p.Report(header.Node, p.failure(), "a header's value cannot hold a line break")
		case strings.ContainsFunc(header.Text, func(r rune) bool { return r > 0xff }) && !header.Dynamic():
			effect := diag.Unverified
			if p.Host.URLs.Latin1Headers {
				effect = p.failure()
			}
			p.Report(header.Node, effect, "a header's value cannot hold characters beyond Latin-1")
		}
	}),
}

func mayExpandHeaderName(p *Pass, name string) bool {
	vars := &p.Host.Vars
	isExpanded := func(v model.Var) bool { return vars.Fate(v, model.Headers) != host.AsWritten }
	expandsName := vars.InKeys.Has(model.Headers) && slices.ContainsFunc(model.Scan(name), isExpanded)
	return expandsName || !vars.KeysVerified
}
