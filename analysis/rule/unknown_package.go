package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var unknownPackage = &Rule{
	ID:      "unknown-package",
	Summary: "The package's name is nearly a well-known one, or looks official and is not known.",
	Server: func(p *Pass, _ *model.Server) {
		pkg := p.launchLine().Package()
		// Without a scope, a near name is often another author's package.
		if pkg.Registry != model.NPM || !strings.HasPrefix(pkg.Name, "@") || !p.isOpen(pkg.Word) || known.Named(pkg.Name) != nil {
			return
		}
		if i := slices.IndexFunc(known.Scoped(), func(name string) bool { return isSlipFor(pkg.Name, name) }); i >= 0 {
			meant := known.Scoped()[i]
			p.WarnWord(pkg.Word, "%s is nearly the name of a well-known server", diag.Quote(pkg.Name)).Advise("did you mean %s?", diag.Quote(meant)).
				SetWord(Unsafe, pkg.Word, strings.Replace(pkg.Word.Text, pkg.Name, meant, 1))
		} else if strings.HasPrefix(pkg.Name, "@modelcontextprotocol/server-") {
			p.Hint(pkg.Word.Node, "%s is none of the known reference servers", diag.Quote(pkg.Name)).On(pkg.Word).Advise("make sure that it exists")
		}
	},
}

// isSlipFor allows for one wrong letter, a lost dash, or words in another order.
func isSlipFor(name, known string) bool {
	if len(name) > len(known)+1 || len(known) > len(name)+1 {
		return false
	}
	sorted := func(name string) []string {
		scope, rest, _ := strings.Cut(name, "/")
		return append(slices.Sorted(strings.SplitSeq(rest, "-")), scope)
	}
	return diag.Fold(name) == diag.Fold(known) || diag.OneEditApart(name, known) || slices.Equal(sorted(name), sorted(known))
}
