package launch

import (
	"regexp"
	"strings"
	"sync"

	"mcpconf/analysis/lazy"
)

const envWord = `'[^']*'|"(?:\\.|[^"\\])*"|(?:\\.|[^\s'"\\])+`

var (
	envLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.]*)[ \t]*=[ \t]*((?:` + envWord + `)*?)(?:[ \t]+#.*|[ \t]*)\r?$`)
	})
	envWords   = lazy.Regexp(envWord)
	envSpecial = lazy.Regexp(`\\.|\$\{\w+\}|\$\w+`)
)

// ParseShellEnvFile reads NAME=value lines much as a shell does: "#" inside a word is text, a backslash escapes,
// and a variable has the value of an earlier line, or else the one that inherited gives. A line that makes no sense is skipped.
func ParseShellEnvFile(text string, inherited func(name string) string) map[string]string {
	values := map[string]string{}
	replace := func(written string) string {
		if written[0] == '\\' {
			return strings.Replace(written[1:], "n", "\n", 1)
		}
		name := strings.Trim(written, "${}")
		if value, ok := values[name]; ok {
			return value
		}
		return inherited(name)
	}
	for _, line := range envLine().FindAllStringSubmatch(strings.TrimPrefix(text, "\ufeff"), -1) {
		values[line[1]] = envWords().ReplaceAllStringFunc(line[2], func(word string) string {
			switch word[0] {
			case '\'':
				return word[1 : len(word)-1]
			case '"':
				word = word[1 : len(word)-1]
			}
			return envSpecial().ReplaceAllStringFunc(word, replace)
		})
	}
	return values
}
