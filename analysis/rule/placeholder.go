package rule

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
)

var placeholder = &Rule{
	ID:      "placeholder",
	Summary: "A value from an example is still to be filled in.",
	Server: func(p *Pass, s *model.Server) {
		for value := range p.values(s, model.Launching|model.Cwd|model.EnvFile|model.OAuth|model.Token) {
			found := secret.Placeholder(value.Text)
			start := strings.Index(value.Text, found)
			inVariable := slices.ContainsFunc(value.Vars, func(v model.Var) bool { return v.Start <= start && start < v.End })
			// Prose and scripts may say anything.
			isProse := strings.Count(value.Text, " ")-strings.Count(found, " ") > 2
			if found == "" || inVariable || isProse || isMeantPunctuation(value, found) || secret.Covers(value, start, start+len(found)) {
				continue
			}
			p.Claim(value.Node)
			if p.isAmongExamples() {
				p.raised++ // the same entry is not clean in another folder
				continue
			}
			report := p.Warn
			if s.Disabled() || isTemplate(p.Path) {
				report = p.Note
			}
			r := report(value.Node, "%s looks like a placeholder that is still to be filled in", diag.Quote(secret.Visible(found))).
				Within(start, start+len(found))
			isForSecret := secret.IsName(value.Name) || secret.IsName(value.Option)
			if isForSecret && p.sharedHow() != personal {
				r.Advise("keep the secret itself out of this shared file")
			}
		}
	},
}

// isMeantPunctuation reports whether dots or stars are the value of a setting that may well take them.
func isMeantPunctuation(value *model.Value, found string) bool {
	name := model.NameFor(value.Name + value.Option)
	words := strings.Fields("ELLIPSIS SUFFIX PREFIX SEPARATOR DELIM MARK MASK REDACT REPLACE TRUNC PATTERN GLOB TEXT")
	return strings.Trim(found, ".…*•") == "" && containsAny(name, words...)
}

func isTemplate(name string) bool {
	return containsAny(strings.ToLower(path.Base(name)), "example", "sample", "template")
}

// isAmongExamples reports whether the file lies in a project's folder of examples or templates, and is not being tried there.
func (p *Pass) isAmongExamples() bool {
	here := p.Files.WorkingFolder
	root, inRepository := p.Files.RootOf(path.Dir(p.Path), ".git")
	if !inRepository {
		root = here
	}
	isTried := p.options.Local && project.Contains(p.Root, here)
	below := strings.ToLower(path.Dir(project.Relative(root, p.Path)))
	return !isTried && project.Contains(root, p.Path) && examplesFolder().MatchString(below)
}

var examplesFolder = lazy.Regexp(`(^|[/._-])(example|sample|template)s?($|[/._-])`)
