package probe

import (
	"errors"
	"strings"

	"mcpconf/analysis/lazy"
)

var (
	backslashesBeforeQuote = lazy.Regexp(`(\\+)("|$)`)
	plainWord              = lazy.Regexp(`^[\w@:./+-]+$`)
	// cmd.exe has no escape for "%" in quotes, but an expansion to nothing after it keeps a name from being read.
	batchEscapes = strings.NewReplacer(`"`, `""`, "%", "%%cd:~,%")
)

// batchLine returns the line with which cmd.exe passes arguments to a .cmd or .bat file, such as npx, unchanged.
// The usual quoting of Windows is not enough, since cmd.exe reads "&", ">" and "%" in it.
func batchLine(program string, args []string) (string, error) {
	words := []string{`"` + batchEscapes.Replace(program) + `"`}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", errors.New("an argument has a line break, which Windows cannot pass to a .cmd or .bat program")
		}
		if !plainWord().MatchString(arg) {
			arg = `"` + batchEscapes.Replace(backslashesBeforeQuote().ReplaceAllString(arg, "$1$1$2")) + `"`
		}
		words = append(words, arg)
	}
	return strings.Join(words, " "), nil
}
