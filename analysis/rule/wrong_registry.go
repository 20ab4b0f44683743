package rule

import (
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var wrongRegistry = &Rule{
	ID:      "wrong-registry",
	Summary: "A Python server is launched as if it were an npm package, or the other way round.",
	Server: func(p *Pass, _ *model.Server) {
		c := p.launchLine().Last()
		pkg := p.launchLine().Package()
		if !p.isOpen(pkg.Word) {
			return
		}
		server := known.Named(pkg.Name)
		switch {
		case pkg.Registry == model.PyPI && strings.HasPrefix(pkg.Name, "@"):
			switchLauncher(p.ReportLine(pkg.Word, "%s runs Python packages, and this is the name of an npm package", c.Name), c, pkg, server)
		case server == nil:
		case pkg.Registry == model.PyPI && server.In(model.NPM):
			switchLauncher(p.WarnWord(pkg.Word, "this server is an npm package, and %s looks for it on PyPI", c.Name), c, pkg, server)
		case pkg.Registry == model.NPM && server.In(model.PyPI):
			switchLauncher(p.WarnWord(pkg.Word, "this server is a Python package"), c, pkg, server)
		}
	},
}

func switchLauncher(r *Report, c *model.Call, pkg model.Package, server *known.Server) {
	words := []string{"npx", "-y", pkg.Word.Text}
	if server != nil && server.In(model.PyPI) {
		words = []string{"uvx", server.Package}
	}
	if r.finding.Advice == "" {
		r.Advise("run it with %s", strings.Join(words, " "))
	}
	if pkg.Word != c.Operand || c.Subcommand != nil {
		return
	}
	r.FixLine(Unsafe, "Change to "+strings.Join(words, " "), func(e *lineEditor) {
		e.set(c.Word, words[0])
		for _, option := range c.Options {
			e.remove(option.Word, option.ValueWord)
		}
		if words[0] == "npx" {
			e.insertBefore(pkg.Word, "-y")
		} else {
			e.set(pkg.Word, server.Package)
		}
	})
}
