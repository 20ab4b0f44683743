package assist

import (
	"strconv"
	"strings"
)

// Tab stops are marked with noncharacters, which pass through quoting and printing unchanged.
const (
	stopStart = "\ufdd0"
	stopOr    = "\ufdd1"
	stopEnd   = "\ufdd2"
)

// stop marks a tab stop that holds a text, or a choice between several.
func stop(texts ...string) string { return stopStart + strings.Join(texts, stopOr) + stopEnd }

var (
	snippetEscaper = strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`)
	choiceEscaper  = strings.NewReplacer(`\`, `\\`, ",", `\,`, "|", `\|`, stopOr, ",")
)

// render turns marked text into a snippet, and into plain text with the first of each choice.
func render(marked string) (snippet, text string) {
	for number := 1; ; number++ {
		before, rest, _ := strings.Cut(marked, stopStart)
		inside, after, found := strings.Cut(rest, stopEnd)
		if !found {
			return snippet + snippetEscaper.Replace(marked), text + marked
		}
		first, _, isChoice := strings.Cut(inside, stopOr)
		snippet += snippetEscaper.Replace(before) + "${" + strconv.Itoa(number)
		switch {
		case isChoice:
			snippet += "|" + choiceEscaper.Replace(inside) + "|"
		case inside != "":
			snippet += ":" + snippetEscaper.Replace(inside)
		}
		snippet += "}"
		text += before + first
		marked = after
	}
}

func unmarked(marked string) string {
	_, text := render(marked)
	return text
}
