package mention

import (
	"path"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Denial is an item of a list that denies tools by the names which the host gives them, as "mcp__db__drop" does.
type Denial struct {
	Node *syntax.Node
	form host.NameForm
}

// Denials returns those of a file.
func Denials(d *project.Document) (all []Denial) {
	for _, place := range placesOf(d) {
		if !place.Denies {
			continue
		}
		for _, n := range nodesAt(d.Tree.Root, place) {
			all = append(all, Denial{n, place.Form})
		}
	}
	return all
}

// Tools returns the name or the glob of the tools that are denied to a server, or "".
func (d Denial) Tools(server string) string {
	text := strings.TrimSuffix(d.Node.Str(), d.closing())
	name := d.form.Before + d.form.Spell(server)
	prefix := name + d.form.Separator
	if tool, ok := strings.CutPrefix(text, prefix); ok {
		return tool
	}
	if text == name && d.form.Alone {
		return "*"
	}
	// A wildcard may stand for the server, as in "mcp__*__drop" and "mcp__*".
	if at := strings.LastIndex(text, d.form.Separator); at >= len(d.form.Before) && matches(text[:at], name) {
		return text[at+len(d.form.Separator):]
	}
	if strings.HasSuffix(text, "*") && matches(text, prefix) {
		return "*"
	}
	return ""
}

// For returns the item that denies some tools of a server in the same list.
func (d Denial) For(server, tools string) string {
	return d.form.Before + d.form.Spell(server) + d.form.Separator + tools + d.closing()
}

// closing is what follows the tool, as in "Mcp(db:drop)".
func (d Denial) closing() string { return strings.TrimPrefix(d.form.Every, d.form.Separator+"*") }

func matches(glob, text string) bool {
	ok, _ := path.Match(glob, text) // a malformed glob matches nothing
	return ok
}
