package paste

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

func readJSON(text string) (Snippet, error) {
	text = strings.TrimSuffix(text, ",")
	if skipComments(text)[0] != '{' {
		text = "{" + text + "\n}"
	}
	return readConfig(syntax.ParseJSON(text))
}

// readConfig reads any host's file, its map of servers or one entry.
func readConfig(tree *syntax.Document) (Snippet, error) {
	s := Snippet{Kind: "JSON", evident: true}
	if tree.TOML {
		s.Kind = "TOML"
	}
	if len(tree.Problems) > 0 {
		problem := tree.Problems[0]
		return Snippet{}, fmt.Errorf("the %s does not parse, at line %d: %s", s.Kind, tree.Line(problem.Span.Start), problem.Message)
	}
	if IsRecord(tree.Root) {
		return ReadRecord(tree.Root, Server{}, false)
	}
	entries := s.entries(tree.Root)
	if len(entries) == 0 {
		return Snippet{}, fmt.Errorf("there is no server in the %s", s.Kind)
	}
	owner := s.owner(tree.TOML)
	for _, entry := range entries {
		spec, err := meaning(entry, origin(entry, owner), entry.Key)
		if err != nil {
			return Snippet{}, err
		}
		s.Specs = append(s.Specs, spec)
	}
	for _, comment := range tree.Comments {
		for line := range strings.Lines(strings.TrimSuffix(tree.Text[comment.Start:comment.End], "*/")) {
			if words := strings.TrimSpace(strings.TrimLeft(line, "#/* \t")); words != "" {
				s.comments = append(s.comments, words)
			}
		}
	}
	return s, nil
}

// owner returns the first host whose files are laid out as the text is, or nil.
func (s *Snippet) owner(isTOML bool) *host.Host {
	for _, h := range host.All {
		sameRoot := s.rootKey != "" && h.Layout.Key == s.rootKey
		fitsLayout := isTOML || sameRoot
		if h.Syntax.TOML == isTOML && fitsLayout {
			return h
		}
	}
	return nil
}

// entries returns the servers' entries, and notes what stands around them.
func (s *Snippet) entries(root *syntax.Node) []*syntax.Node {
	if codec.LooksLikeServer(root) {
		s.Inputs = inputsIn(root)
		return []*syntax.Node{root}
	}
	config := codec.Decode(root, host.Generic, "")
	container := config.Container
	for _, key := range host.RootKeys() {
		if list := root.Get(key); container == nil && list.Is(syntax.Array) {
			container = list
		}
	}
	if container == nil || !container.IsCollection() {
		return nil
	}
	s.rootKey = container.Key
	s.Inputs = config.Inputs
	for n := container; n != root; n = n.Parent {
		for other := range n.Parent.Members() {
			if other != n && other != config.InputList && other.Key != "$schema" && !other.IsEmpty() {
				s.Beside = append(s.Beside, other.Key)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(container.Children), func(n *syntax.Node) bool { return n.Shadowed })
}

func inputsIn(entry *syntax.Node) map[string]*syntax.Node {
	inputs := map[string]*syntax.Node{}
	for _, input := range entry.Get("inputs").Items() {
		inputs[input.Get("id").Str()] = input
	}
	return inputs
}

// origin returns the host that an entry was written for: the likely one, which may be nil, or another that reads all of it.
func origin(entry *syntax.Node, likely *host.Host) *host.Host {
	if likely != nil {
		if likely.Syntax.TOML || fits(entry, likely) {
			return likely
		}
	}
	if i := slices.IndexFunc(host.All, func(h *host.Host) bool { return fits(entry, h) }); i >= 0 {
		return host.All[i]
	}
	return host.Generic
}

// meaning reads an entry as a host does. Without a name, it gets the one inside it, or one from what it starts.
func meaning(entry *syntax.Node, h *host.Host, name string) (codec.Spec, error) {
	s := codec.DecodeServer(entry, h)
	if s.Text(model.Command) == "" && s.Text(model.URL) == "" {
		return codec.Spec{}, errors.New("an entry has no command or URL")
	}
	if h.Layout.NameKey != "" {
		name = cmp.Or(name, entry.Get(h.Layout.NameKey).Str())
	}
	s.Name = cmp.Or(name, entry.Get("name").Str())
	if s.Name == "" {
		s.Name = nameFor(s)
	}
	// The text is in no host's file yet, so no variable in it is a mistake.
	spec := codec.IntendedMeaning(s, h)
	for _, setting := range spec.Settings {
		for _, item := range setting.Items {
			for _, part := range item.Value {
				if part.Var != nil {
					part.Var.Foreign = false
				}
			}
		}
	}
	// A link's entry has these inside it.
	spec.Unread = slices.DeleteFunc(spec.Unread, func(n *syntax.Node) bool { return n == entry.Get("inputs") || n == entry.Get("gallery") })
	replacePlaceholders(&spec)
	return spec, nil
}
