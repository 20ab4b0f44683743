package check

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/tools/txtar"
)

// Page documents the rule in Markdown, from its example.
func (r Rule) Page() string {
	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\n%s\n", r.ID, r.Summary)
	if r.off {
		page.WriteString("Off unless the settings give it a severity.\n")
	}
	if r.local {
		page.WriteString("Runs in an editor, and with `--local`.\n")
	}
	data, _ := r.examples.ReadFile("examples/" + r.ID + ".txtar") // a test sees to it that each rule has one
	example := txtar.Parse(data)
	fmt.Fprintf(&page, "\n%s", example.Comment)
	for _, file := range example.Files {
		name, fixed := strings.CutPrefix(file.Name, "@fixed/")
		switch {
		case name == "@check":
			fmt.Fprintf(&page, "\n```text\n%s```\n", file.Data)
		case fixed:
			fmt.Fprintf(&page, "\nFixed:\n\n```%s\n%s```\n", language(name), file.Data)
		case !strings.HasPrefix(name, "@"):
			fmt.Fprintf(&page, "\n`%s`:\n\n```%s\n%s```\n", name, language(name), file.Data)
		}
	}
	return page.String()
}

func language(name string) string {
	if path.Ext(name) == ".toml" {
		return "toml"
	}
	return "jsonc"
}
