package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// NewServer describes what to add: Text, or else Words, or else the well-known server of that Name.
type NewServer struct {
	// Name may be empty, for the text's own or one made from the package or the URL.
	// Text is anything that can be pasted into a config, and may hold several servers.
	Name, Text string
	// Registry is the one that Text came from, if any.
	Registry string
	// Words are a URL, or a program and its arguments. Env holds "NAME=value", and Headers "Name: value".
	Words, Env, Headers []string
	// Transport is told from the words when it is empty.
	Transport string
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
	// Remote prefers a record's URL to its package, and Replace overwrites a server of the same name.
	Remote, Replace bool
}

// read returns the servers. The error is a [paste.Refusal] for what is understood, and is no server to add.
func (n NewServer) read() (paste.Snippet, error) {
	server := paste.Server{Name: n.Name, Words: n.Words, Transport: n.Transport, Env: n.Env, Headers: n.Headers}
	if n.Text == "" && len(n.Words) == 0 {
		if refusal := fillFromCatalogue(&server); refusal != "" {
			return paste.Snippet{}, &paste.Refusal{Reason: refusal}
		}
	}
	snippet, err := server.Read(n.Text, n.Remote)
	switch {
	case err != nil:
		return snippet, err
	case n.Name != "" && len(snippet.Specs) > 1:
		return snippet, fmt.Errorf("the text has %d servers, so it cannot take one name", len(snippet.Specs))
	}
	snippet.Specs[0].Name = cmp.Or(n.Name, snippet.Specs[0].Name)
	return snippet, nil
}

// takeRecord makes the server of a server.json the source's.
func (s *source) takeRecord(record *syntax.Node) {
	snippet, err := paste.ReadRecord(record, paste.Server{}, false)
	s.specs = snippet.Specs
	s.notes = snippet.Notes
	if err != nil {
		s.unusable = err.Error()
	}
}

// madeUp returns a source that is no file.
func madeUp(specs []codec.Spec, inputs map[string]*syntax.Node) *source {
	return &source{Document: &project.Document{Config: codec.Config{Inputs: inputs}}, specs: specs}
}

// fillFromCatalogue completes a server that has only a name. Its own variables and headers win.
func fillFromCatalogue(server *paste.Server) (refusal string) {
	var names []string
	for _, offered := range known.Offered() {
		var entry struct {
			Command, URL string
			Args         []string
			Env, Headers map[string]string
		}
		names = append(names, offered.Name)
		if !strings.EqualFold(offered.Name, server.Name) || json.Unmarshal(offered.Entry, &entry) != nil {
			continue
		}
		server.Words = append([]string{entry.Command + entry.URL}, entry.Args...)
		server.Env = append(joined(entry.Env, "="), server.Env...)
		server.Headers = append(joined(entry.Headers, ": "), server.Headers...)
		return ""
	}
	advice := `give its URL, its whole name in the MCP registry, or its command after "--"`
	if i := slices.IndexFunc(known.Offered(), func(offered *known.Server) bool { return resembles(server.Name, offered) }); i >= 0 {
		advice = "did you mean " + diag.Quote(names[i]) + "? If not, " + advice
	}
	return unknownName("there is no well-known server", server.Name, names, advice)
}

// resembles reports whether a name is a server's package, or starts as its name does: "firecrawler".
func resembles(name string, server *known.Server) bool {
	const enough = 5
	startsAlike := len(server.Name) >= enough && strings.HasPrefix(diag.Fold(name), diag.Fold(server.Name[:enough]))
	return startsAlike || known.Named(name) == server
}

func joined(pairs map[string]string, separator string) (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		texts = append(texts, name+separator+pairs[name])
	}
	return texts
}

// variablesOf returns those that the servers need from the environment.
func variablesOf(specs ...codec.Spec) (names []string) {
	seen := map[string]bool{}
	for _, spec := range specs {
		for part := range spec.Parts() {
			v := part.Var
			if v == nil || v.Source != model.FromEnv || v.HasDefault || seen[v.Name] {
				continue
			}
			seen[v.Name] = true
			if !codec.IsSystemVariable(v.Name) {
				names = append(names, v.Name)
			}
		}
	}
	return names
}
