package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	folder, glob                   string
	negated, foldersOnly, anchored bool
}

// GitIgnored reports whether git leaves a file out of its repository.
func (p *Project) GitIgnored(name string) bool {
	for isFolder := false; name != "." && (!isFolder || !p.Exists(path.Join(name, ".git"))); name, isFolder = path.Dir(name), true {
		if ignored(p.ignoreRules(path.Dir(name)), name, isFolder) {
			return true
		}
	}
	return false
}

// ignoreRules returns the rules that hold in a folder, weakest first. Outside a repository there are none from above.
func (p *Project) ignoreRules(folder string) []ignoreRule {
	return p.ignores.get(folder, func() []ignoreRule {
		var rules []ignoreRule
		if p.Exists(path.Join(folder, ".git")) {
			rules = p.readIgnoreFile(folder, ".git/info/exclude")
		} else if p.inRepository(folder) {
			rules = p.ignoreRules(path.Dir(folder))
		}
		return slices.Concat(rules, p.readIgnoreFile(folder, ".gitignore"))
	})
}

func (p *Project) inRepository(folder string) bool {
	for !p.Exists(path.Join(folder, ".git")) {
		if folder == "." {
			return false
		}
		folder = path.Dir(folder)
	}
	return true
}

var braceEscaper = strings.NewReplacer("{", `\{`, "}", `\}`)

func (p *Project) readIgnoreFile(folder, name string) []ignoreRule {
	text, _ := p.Read(path.Join(folder, name)) // no file, no rules
	var rules []ignoreRule
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{folder: folder}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what is inside, and not the folder itself
		}
		rule.glob = braceEscaper.Replace(strings.TrimPrefix(line, "/"))
		rules = append(rules, rule)
	}
	return rules
}

func ignored(rules []ignoreRule, name string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		subject := path.Base(name)
		if rule.anchored {
			subject = Relative(rule.folder, name)
		}
		if (isFolder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}
