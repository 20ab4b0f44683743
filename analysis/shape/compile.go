package shape

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"mcpconf/analysis/lazy"
)

// compile panics on failure: the schemas are embedded, and a test compiles them all.
func (b *body) compile() *jsonschema.Schema {
	s := stripper{doc: b.doc, defs: map[string]any{}}
	text, err := json.Marshal(map[string]any{"root": s.strip(b.source), "$defs": s.defs})
	if err != nil {
		panic(fmt.Errorf("shape: %w", err))
	}
	const url = "mcpconf:///schema.json"
	compiler := newCompiler()
	// The keywords in use mean the same in draft 7, which compiles three times as fast.
	compiler.Draft = jsonschema.Draft7
	if err := compiler.AddResource(url, bytes.NewReader(text)); err != nil {
		panic(fmt.Errorf("shape: %w", err))
	}
	return compiler.MustCompile(url + "#/root")
}

func newCompiler() *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(string) (io.ReadCloser, error) { return nil, errors.New("schemas are self-contained") }
	compiler.AssertFormat = true
	compiler.Formats["whatwg-url"] = isURL
	return compiler
}

// stripper copies a schema without its annotations, and collects the definitions it needs.
type stripper struct {
	doc  *document
	defs map[string]any
}

func (s stripper) strip(source gjson.Result) any {
	if !source.IsObject() {
		return source.Value()
	}
	bare := map[string]any{}
	for key, value := range source.ForEach {
		switch keyword := key.Str; keyword {
		case "type", "enum", "const", "required", "pattern", "format", "minimum", "maximum", "minLength", "minItems":
			bare[keyword] = value.Value()
		case "items", "additionalProperties", "not", "if", "then", "else":
			bare[keyword] = s.strip(value)
		case "anyOf", "allOf":
			var branches []any
			for _, branch := range value.Array() {
				branches = append(branches, s.strip(branch))
			}
			bare[keyword] = branches
		case "properties":
			properties := map[string]any{}
			for name, property := range value.ForEach {
				properties[name.Str] = s.strip(property)
			}
			bare[keyword] = properties
		case "$ref":
			bare[keyword] = value.Str
			s.include(strings.TrimPrefix(value.Str, refPrefix))
		}
	}
	return bare
}

func (s stripper) include(name string) {
	if _, seen := s.defs[name]; !seen {
		s.defs[name] = nil // a definition may refer to itself
		s.defs[name] = s.strip(s.doc.def(name).body.source)
	}
}

// isURL comes close to JavaScript's URL parser, which refuses only a bad scheme, host or port.
// net/url would also refuse "https://${HOST}/". Where the details are unsure, the URL is accepted.
func isURL(value any) bool {
	text, ok := value.(string)
	if !ok {
		return true
	}
	parts := urlStart().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return false
	}
	scheme, host, port := strings.ToLower(parts[1]), parts[2], parts[3]
	if !slices.Contains([]string{"http", "https", "ws", "wss", "ftp"}, scheme) {
		return true
	}
	_, err := strconv.ParseUint(cmp.Or(port, "0"), 10, 16)
	return err == nil && host != "" && !strings.ContainsAny(host, " <>^|")
}

var urlStart = lazy.Regexp(`^([A-Za-z][A-Za-z0-9+.-]*):[/\\]*(?:[^/\\?#]*@)?(\[[0-9A-Fa-f:.]+\]|[^/\\?#:]*):?([^/\\?#]*)`)
