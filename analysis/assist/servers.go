package assist

import (
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// templates are entries for the generic reader, with the texts in them that are to be typed over.
// There is no "-y": npx asks nothing on a pipe, and the program typed over it may refuse that.
var templates = []struct {
	label, detail, entry string
	blanks               []string
}{
	{"local server", "A program to start", `{"command": "npx", "args": ["package"]}`, []string{"npx", "package"}},
	{"remote server", "A URL to contact", `{"type": "http", "url": "https://example.com/mcp"}`, []string{"https://example.com/mcp"}},
}

// newServers offers whole entries: blank ones, those of the project's other configs, and well-known ones.
// They go into parent, which may be nil. Typing is the entry under the cursor, whose name does not count as taken.
func (f *File) newServers(parent, typing *syntax.Node) []offer {
	taken := map[string]bool{}
	for _, s := range f.Servers {
		taken[s.Name] = taken[s.Name] || s.Node != typing
	}
	var offers []offer
	for _, template := range templates {
		name := f.freeName(taken)
		if o, ok := f.encode(parent, readGeneric(name, template.entry), append([]string{name}, template.blanks...)); ok {
			o.label, o.detail = template.label, template.detail
			o.key = stop(name)
			offers = append(offers, o)
		}
	}
	add := func(spec codec.Spec, detail string) {
		if taken[spec.Name] {
			return
		}
		if o, ok := f.encode(parent, spec, nil); ok && !taken[o.key] {
			taken[o.key] = true
			o.detail = detail
			offers = append(offers, o)
		}
	}
	for _, sibling := range f.Files.Siblings(f.Document) {
		for _, s := range sibling.Servers {
			if !s.Node.Broken && !taken[s.Name] && !hasSecretForAName(s) {
				add(codec.MaskedMeaning(s, sibling.Host), "From "+project.Relative(f.Root, sibling.Path))
			}
		}
	}
	for _, server := range known.Offered() {
		add(readGeneric(server.Name, string(server.Entry)), server.Description)
	}
	return offers
}

// hasSecretForAName reports whether a secret stands where no variable can take its place.
func hasSecretForAName(s *model.Server) bool {
	for value := range s.Strings(model.AllowTools | model.DenyTools | model.EnvNames) {
		if len(secret.Hidden(value)) > 0 {
			return true
		}
	}
	return secret.Redact(s.Name) != s.Name
}

func (f *File) freeName(taken map[string]bool) string {
	name := "my-server"
	for n := 2; ; n++ {
		name = codec.NameServers([]string{name}, f.Host)[0]
		if !taken[name] {
			return name
		}
		name = "my-server-" + strconv.Itoa(n)
	}
}

func readGeneric(name, entry string) codec.Spec {
	s := codec.DecodeServer(syntax.ParseJSON(entry).Root, host.Generic)
	s.Name = name
	return codec.Meaning(s, host.Generic)
}

// encode spells a server for this file, with tab stops on the strings among blanks and on what the host has no variable for.
func (f *File) encode(parent *syntax.Node, spec codec.Spec, blanks []string) (offer, bool) {
	variables := codec.NameVariables([]codec.Spec{spec}, nil)
	entry := codec.Encode(spec, f.Host, codec.EncodeOptions{User: f.User, Parent: parent, Variables: variables})
	if entry.Skipped {
		return offer{}, false
	}
	var marks, losses []string
	for _, loss := range entry.Losses {
		if loss.Kind == codec.Manual && loss.Written != "" {
			marks = append(marks, loss.Written, stop(loss.Written))
		}
		losses = append(losses, "- "+prose(loss.Message))
	}
	placeholders := strings.NewReplacer(marks...)
	value := mapStrings(entry.Members, func(text string) string {
		if slices.Contains(blanks, text) {
			return stop(text)
		}
		return placeholders.Replace(text)
	})
	preview := block("json", new(syntax.Document).Print(value, ""))
	if f.Tree.TOML {
		preview = block("toml", f.table(entry.Name, value))
	}
	documentation := paragraphs(unmarked(preview), strings.Join(losses, "\n"))
	return offer{label: entry.Name, kind: "snippet", documentation: documentation, key: entry.Name, value: value}, true
}

func mapStrings(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []string:
		changed := make([]string, len(value))
		for i, text := range value {
			changed[i] = change(text)
		}
		return changed
	case syntax.Members:
		changed := make(syntax.Members, len(value))
		for i, member := range value {
			changed[i] = syntax.Member{Key: member.Key, Value: mapStrings(member.Value, change)}
		}
		return changed
	}
	return value
}

// newFiles offers whole files, each with one server.
func (f *File) newFiles() []offer {
	layout := f.Host.Layout
	if layout.Shape == host.None {
		return []offer{{label: "{}", kind: "snippet", value: syntax.Verbatim("{" + stop() + "}")}}
	}
	offers := f.newServers(nil, nil)
	for i, o := range offers {
		var root syntax.Members
		if layout.SchemaURL != "" {
			root = syntax.Members{{Key: "$schema", Value: layout.SchemaURL}}
		}
		switch layout.Shape {
		case host.Map:
			offers[i].value = codec.Put(root, layout.Path(layout.Key, o.key), o.value)
		case host.List:
			offers[i].value = codec.Put(root, []string{layout.Key}, []any{o.value})
		}
	}
	return offers
}
