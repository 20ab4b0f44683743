package project

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreFile holds the rules of one .gitignore. A nil one ignores nothing.
type ignoreFile struct {
	folder string
	weaker *ignoreFile // the file that decides where this one has no matching rule
	rules  []ignoreRule
	// anyCase is set when the rules are in lower case, and match a path in any.
	anyCase bool
	// byFragment lists each rule under a piece of text that every path it matches contains,
	// so that a path is tried only against a few of the rules.
	byFragment map[string][]int
}

const longestFragment = 6

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	glob                           string
	negated, foldersOnly, anchored bool
}

// GitIgnored reports whether an ignore rule covers a file. Git still shares one that is [Project.Tracked].
func (p *Project) GitIgnored(name string) bool {
	if p.ignoreRules(path.Dir(name)).ignores(name, false) {
		return true
	}
	for folder := path.Dir(name); folder != "." && !p.Exists(path.Join(folder, ".git")); folder = path.Dir(folder) {
		if p.ignoreRules(path.Dir(folder)).ignores(folder, true) {
			return true
		}
	}
	return false
}

// ignoreRules returns the rules that hold in a folder. Outside a repository there are none from above.
func (p *Project) ignoreRules(folder string) *ignoreFile {
	return p.ignores.get(folder, func() *ignoreFile {
		var weaker *ignoreFile
		if r, ok := p.repositoryOf(folder); ok && r.top == folder {
			weaker = p.excludes(r)
		} else if ok {
			weaker = p.ignoreRules(path.Dir(folder))
		}
		return p.readIgnoreFile(folder, path.Join(folder, ".gitignore"), weaker)
	})
}

func (p *Project) readIgnoreFile(folder, name string, weaker *ignoreFile) *ignoreFile {
	text, _ := p.Read(name) // no file, no rules
	if text == "" {
		return weaker
	}
	if _, err := fs.ReadLink(p.FS, name); err == nil && name == path.Join(folder, ".gitignore") {
		return weaker // git does not follow the link
	}
	f := &ignoreFile{folder: folder, weaker: weaker, byFragment: map[string][]int{}, anyCase: p.ignoresCase(folder)}
	if f.anyCase {
		text = strings.ToLower(text)
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = trimIgnoreLine(line)
		if line != "" && line[0] != '#' {
			rule := parseIgnoreRule(line)
			fragment := f.rarestFragment(rule.glob)
			f.byFragment[fragment] = append(f.byFragment[fragment], len(f.rules))
			f.rules = append(f.rules, rule)
		}
	}
	return f
}

// trimIgnoreLine takes off the line end and the spaces before it, except one that a backslash escapes.
func trimIgnoreLine(line string) string {
	line = strings.TrimRight(line, "\r\n")
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	return line[:min(len(trimmed)+backslashes%2, len(line))]
}

// gitToDoublestar rewrites what the two read differently: git has no braces, and doublestar no named classes.
var gitToDoublestar = strings.NewReplacer(
	`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:alnum:]", "0-9A-Za-z", "[:alpha:]", "A-Za-z", "[:digit:]", "0-9", "[:xdigit:]", "0-9A-Fa-f",
	"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:blank:]", " \t", "[:space:]", " \t\n\r", "[:cntrl:]", "\x01-\x1f\x7f",
	"[:graph:]", `"-~!`, "[:print:]", " -~", "[:punct:]", ":-@!-.\\[-`\\{-~",
)

func parseIgnoreRule(line string) (rule ignoreRule) {
	line, rule.negated = strings.CutPrefix(line, "!")
	line, rule.foldersOnly = strings.CutSuffix(line, "/")
	rule.anchored = strings.Contains(line, "/")
	if strings.HasSuffix(line, "/**") {
		line += "/*" // what is inside, and not the folder itself
	}
	rule.glob = gitToDoublestar.Replace(strings.TrimPrefix(line, "/"))
	return rule
}

// rarestFragment returns the piece of a glob's plain text that has the fewest rules yet, or "" if it has no plain text.
func (f *ignoreFile) rarestFragment(glob string) (rarest string) {
	if before, rest, found := strings.Cut(glob, "["); found {
		glob = before + "?" + rest[strings.LastIndex(rest, "]")+1:]
	}
	for text := range strings.FieldsFuncSeq(glob, func(r rune) bool { return strings.ContainsRune(`*?/\`, r) }) {
		length := min(len(text), longestFragment)
		for ; len(text) >= length; text = text[1:] {
			fragment := text[:length]
			rarerThenLonger := cmp.Or(len(f.byFragment[rarest])-len(f.byFragment[fragment]), len(fragment)-len(rarest))
			if rarest == "" || rarerThenLonger > 0 {
				rarest = fragment
			}
		}
	}
	return rarest
}

func (f *ignoreFile) ignores(name string, isFolder bool) bool {
	for ; f != nil; f = f.weaker {
		if last := f.lastMatch(Relative(f.folder, name), isFolder); last >= 0 {
			return !f.rules[last].negated
		}
	}
	return false
}

// lastMatch returns the index of the last rule that matches a path, or -1.
func (f *ignoreFile) lastMatch(name string, isFolder bool) int {
	if f.anyCase {
		name = strings.ToLower(name)
	}
	last := -1
	try := func(fragment string) {
		for _, i := range slices.Backward(f.byFragment[fragment]) {
			if i > last && f.rules[i].matches(name, isFolder) {
				last = i
				return
			}
		}
	}
	try("")
	for start := range len(name) {
		for end := start + 1; end <= min(start+longestFragment, len(name)); end++ {
			try(name[start:end])
		}
	}
	return last
}

func (r ignoreRule) matches(name string, isFolder bool) bool {
	if r.foldersOnly && !isFolder {
		return false
	}
	if !r.anchored {
		name = path.Base(name)
	}
	return doublestar.MatchUnvalidated(r.glob, name)
}
