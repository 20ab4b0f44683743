package assist

import (
	"mcpconf/analysis/diag"
	"slices"
	"strings"
	"unicode"
)

// longestQuotation bounds what is shown of one text from a config, in bytes.
const longestQuotation = 2000

// flat puts text from a config on one line of bounded length, without characters that would not show.
func flat(text string) string {
	if len(text) > longestQuotation {
		text = strings.ToValidUTF8(text[:longestQuotation], "") + "…"
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// code shows text from a config as a code span.
func code(text string) string {
	text = flat(text)
	if text == "" {
		text = `""`
	}
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := fenceFor(text, "``")
	return fence + " " + text + " " + fence
}

// block shows printed lines as a code block.
func block(language, text string) string {
	fence := fenceFor(text, "```")
	return fence + language + "\n" + text + "\n" + fence
}

func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence
}

// prose shows text from a config as itself, and not as Markdown, HTML or a link.
func prose(text string) string {
	var out strings.Builder
	for _, r := range flat(text) {
		if strings.ContainsRune("\\`*_[]()<>#!|~&:@$+-=", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "www.", `www\.`)
}

// listing returns a sentence that lists texts as code, or "" if there are none.
func listing(before string, texts []string, after string) string {
	if len(texts) == 0 {
		return ""
	}
	codes := make([]string, len(texts))
	for i, text := range texts {
		codes[i] = code(text)
	}
	return before + diag.List(codes, "and") + after
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
