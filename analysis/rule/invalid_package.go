package rule

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var invalidPackage = &Rule{
	ID:      "invalid-package",
	Summary: "The package is written in a way that its launcher does not read.",
	Server: func(p *Pass, _ *model.Server) {
		c := p.launchLine().Last()
		pkg := p.launchLine().Package()
		if pkg.Registry == model.Image || !p.isOpen(pkg.Word) {
			return
		}
		word := pkg.Word
		spec := pkg.Spec
		prefix := strings.TrimSuffix(word.Text, spec) // an option, as in "--package=name"
		correct := func(r *Report, safety Safety, right string) {
			r.Advise("use %s", diag.Quote(right)).SetWord(safety, word, prefix+right)
		}
		checkProgram(p, c, pkg)
		name, tag, _ := strings.Cut(spec, ":")
		isProtocol := slices.Contains(strings.Fields("npm github gitlab bitbucket gist workspace"), name) || strings.LastIndexByte(name, '@') > 0
		_, rest, _ := strings.Cut(spec, " ")
		isRequirement := pkg.Program != nil || strings.ContainsAny(spec, "<>=|;[") || strings.HasPrefix(rest, "@") // these may have spaces
		switch {
		case c.Program != "pipx" && pkg.Registry == model.PyPI && pkg.Program == nil && path.Ext(spec) == ".py":
			r := p.ReportLine(word, "%s runs packages, and this is a script", c.Name).Advise(`use "uv run"`)
			if c.Program == "uvx" {
				r.FixLine(Unsafe, `Change to "uv run"`, func(e *lineEditor) { e.set(c.Word, "uv"); e.insertAfter(c.Word, "run") })
			}
		case pkg.IsLocation():
		case pkg.Registry == model.NPM && lostDash(spec) != "" && len(pkg.Args) > 0:
			p.claimLine()
			correct(p.WarnWord(word, "%s takes %s for the package to run", c.Name, diag.Quote(spec)), Unsafe, lostDash(spec))
		case strings.HasPrefix(rest, "-"), rest != "" && !isRequirement:
			r := p.ReportLine(word, "%s takes this whole text for the name of a package", c.Name).Advise("give each argument a string of its own")
			if words := model.Split(word.Text); len(words) > 1 && !word.InScript {
				r.Fix(Safety(model.SplitsCertainly(word.Text)), "Split the argument", func(e *syntax.Editor) { splitItem(e, word.Node, words) })
			}
		case pkg.Registry == model.NPM && strings.Contains(pkg.Name, "=="):
			correct(p.ReportLine(word, `npm has no "==" before a version`), Safe, strings.Replace(spec, "==", "@", 1))
		case isVersion(tag) && !isProtocol:
			correct(p.ReportLine(word, `%s has no ":" before a version`, c.Name), Unsafe, name+"@"+tag)
		case c.Program == "pipx" && pkg.Version == "latest":
			correct(p.ReportLine(word, `pipx has no "@latest"`), Unsafe, pkg.Name)
		case pkg.Registry == model.NPM && strings.HasPrefix(spec, "@") && !strings.Contains(spec, "/"):
			p.ReportLine(word, `an npm name that starts with "@" needs a "/" after its scope`).Advise(`write "@scope/name", or leave out the "@"`)
		case pkg.Registry == model.NPM && lacksScopeMark(pkg.Name):
			p.claimLine()
			correct(p.WarnWord(word, `without its "@", npm takes this for a repository on GitHub`), Unsafe, "@"+spec)
		}
	},
}

// lostDash returns the option of npx that a word was meant to be, or "".
func lostDash(word string) string {
	return map[string]string{"y": "-y", "yes": "--yes"}[strings.TrimLeft(word, "–—−")]
}

func isVersion(text string) bool {
	isNumber := text != "" && unicode.IsDigit(rune(text[0])) && !strings.Contains(text, "/")
	return isNumber || text == "latest"
}

// lacksScopeMark is true only of a scope that is known, since a repository may be meant.
func lacksScopeMark(name string) bool {
	scope, rest, _ := strings.Cut(name, "/")
	isReferenceServer := scope == "modelcontextprotocol" && strings.HasPrefix(rest, "server-")
	isKnown := isReferenceServer || known.Named("@"+name) != nil
	return rest != "" && isKnown
}

// checkProgram is for uvx, which runs only a program of the package that it is given.
func checkProgram(p *Pass, c *model.Call, pkg model.Package) {
	server, program := known.Checked(pkg), pkg.Program
	if server == nil || program == nil {
		return
	}
	_, isInterpreter := model.LauncherNamed(program.Text)
	mayBeOthers := isInterpreter || c.Starts != model.PyPI || c.Option("-w", "--with", "--with-requirements", "--with-editable") != nil
	if mayBeOthers || len(server.Programs) == 0 || slices.Contains(server.Programs, program.Text) || !p.isOpen(program) {
		return
	}
	right := append([]string{server.Programs[0]}, server.Requires.Words...)
	p.WarnWord(program, "%s has no program %s, so the launch fails", server.Release(), diag.Quote(program.Text)).
		Advise("use %s", diag.Quote(strings.Join(right, " "))).
		FixLine(Unsafe, "Change to "+diag.Quote(strings.Join(right, " ")), func(e *lineEditor) {
			if len(c.Args) > 0 && slices.Contains(right, c.Args[0].Text) {
				right = right[:1]
			}
			e.insertBefore(program, right[:len(right)-1]...)
			e.set(program, right[len(right)-1])
		})
}
