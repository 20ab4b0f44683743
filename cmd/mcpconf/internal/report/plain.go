// Package report words and lays out what the commands print. Text that comes
// from a config, a file name or a server stays text in every format.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"mcpconf/analysis/diag"
)

// Plain makes foreign text safe for one line of a terminal or a CI log, by spelling out what either would act on.
func Plain(text string) string { return defuse(diag.Escape(text, diag.Invisible)) }

// defuse breaks workflow commands: CI runners obey "::" at the start of a line and "##[" anywhere in it.
func defuse(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\x3a:`, 1)
	}
	return logCommands.Replace(text)
}

var logCommands = strings.NewReplacer("##[", `##\x5b`, "##vso[", `##vso\x5b`)

// Style says whether text is coloured.
type Style struct{ Color bool }

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "32"
	yellow = "1;33"
	cyan   = "36"
)

func (s Style) paint(code, text string) string {
	if !s.Color || code == "" || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

type object = map[string]any

func writeJSON(w io.Writer, value any) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // the reports hold only strings, numbers and lists
	}
	fmt.Fprint(w, jsonDefuser.Replace(text.String()))
}

// jsonDefuser escapes what encoding/json leaves as it is, but a terminal or a CI runner acts on.
var jsonDefuser = func() *strings.Replacer {
	pairs := []string{"##[", `##\u005b`, "##vso[", `##vso\u005b`}
	for _, span := range [][2]rune{{0x7f, 0x9f}, {0x202a, 0x202e}, {0x2066, 0x2069}} {
		for r := span[0]; r <= span[1]; r++ {
			pairs = append(pairs, string(r), fmt.Sprintf(`\u%04x`, r))
		}
	}
	return strings.NewReplacer(pairs...)
}()

// list keeps a JSON list from being null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// listOf converts each item. Like list, it never returns nil.
func listOf[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
