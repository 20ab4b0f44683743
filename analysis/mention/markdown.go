package mention

import (
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
)

func (r *reader) markdownFiles(files *project.Project, root string, place host.NamePlace) []Mention {
	// A folder that cannot be read holds nothing for us.
	names, _ := doublestar.Glob(files.FS, path.Join(project.EscapeGlob(root), place.In), doublestar.WithNoFollow(), doublestar.WithFilesOnly())
	var all []Mention
	for _, name := range names {
		if text, err := files.Read(name); err == nil {
			for _, m := range r.frontMatter(text, place) {
				m.Host, m.Path = r.host, name
				all = append(all, m)
			}
		}
	}
	return all
}

// frontMatter parses just the one setting, since the hosts put up with a description that is no valid YAML.
func (r *reader) frontMatter(text string, place host.NamePlace) []Mention {
	steps := strings.Split(place.Path, ".")
	end := strings.Index(text, "\n---")
	if !strings.HasPrefix(strings.TrimPrefix(text, "\ufeff"), "---") || end < 0 {
		return nil
	}
	block := regexp.MustCompile(`(?m)^` + steps[0] + `:.*(?:\n(?:[-\s#\]}].*|$))*`).FindStringIndex(text[:end])
	var setting yaml.Node
	if block == nil || yaml.Unmarshal([]byte(text[block[0]:block[1]]), &setting) != nil {
		return nil
	}
	lines := strings.SplitAfter(text[block[0]:block[1]], "\n")
	var all []Mention
	for _, n := range scalarsAt(setting.Content[0], steps, place.Keys) {
		at := block[0] + offsetOf(n, lines)
		for _, item := range items(n.Value, place.Form) {
			found := strings.Index(text[at:block[1]], item)
			if found < 0 {
				continue // it is written with an escape
			}
			at += found
			for _, m := range r.read(item, place.Form) {
				all = append(all, m.within(text, at, at+len(item)))
			}
			at += len(item)
		}
	}
	return all
}

func offsetOf(n *yaml.Node, lines []string) int {
	line := min(n.Line, len(lines)) - 1
	characters := []rune(lines[line])
	return len(strings.Join(lines[:line], "")) + min(len(lines[line]), len(string(characters[:min(n.Column-1, len(characters))])))
}

// items splits a list that is written as one string.
func items(text string, form host.NameForm) []string {
	separators := ",\n"
	if form.Before != "" {
		separators += " "
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

// scalarsAt follows a path to a string or a list of them, or else to the keys that its last step matches.
func scalarsAt(n *yaml.Node, steps []string, keys bool) []*yaml.Node {
	var found []*yaml.Node
	for i, child := range n.Content {
		isValue := n.Kind == yaml.MappingNode && i%2 == 1
		switch {
		case len(steps) == 0:
			if n.Kind == yaml.SequenceNode && child.Kind == yaml.ScalarNode {
				found = append(found, child)
			}
		case isValue && keys && len(steps) == 1:
			found = append(found, n.Content[i-1])
		case isValue && n.Content[i-1].Value == steps[0], n.Kind == yaml.SequenceNode && steps[0] == "*":
			found = append(found, scalarsAt(child, steps[1:], keys)...)
		}
	}
	if len(steps) == 0 && n.Kind == yaml.ScalarNode && !keys {
		return []*yaml.Node{n}
	}
	return found
}
