package paste

import (
	"cmp"
	"encoding/base64"
	"errors"
	"html"
	"net/url"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

const longestLink = 16 << 10

// button matches the start of one in Markdown or HTML, and buttonTarget where it leads.
var button = lazily(`^(?:<|\[[!<\pL])`)
var buttonTarget = lazily(`\]\(((?:[^\s()]|\([^\s()]*\))+)\)|href="([^"]+)"(?:.*?</a>)?|^<([^\s>]+)>`)

// IsLink reports whether a text is an install link, bare or as a button.
func IsLink(text string) bool {
	link, _ := cutLink(text)
	return link != ""
}

// cutLink returns the install link that a text starts with, bare or as a button, and where that ends. The end is 0 if there is none.
func cutLink(text string) (link string, end int) {
	line := text[:lineLength(text[:min(len(text), longestLink)])]
	if host.IsLink(line) {
		if !strings.Contains(line, "{") { // JSON that is not encoded may hold anything
			line = line[:strings.IndexAny(line+" ", " \t\"}")]
		}
		line = strings.TrimRight(line, ", \t")
		return line, len(line)
	}
	if !button().MatchString(line) {
		return "", 0
	}
	for _, match := range buttonTarget().FindAllStringSubmatch(line, -1) {
		if target := html.UnescapeString(cmp.Or(match[1:]...)); host.IsLink(target) {
			link = cmp.Or(link, target) // a row of buttons is one server
			end = strings.LastIndex(line, match[0]) + len(match[0])
		}
	}
	return link, end
}

func readLink(link string) (Snippet, error) {
	start, query, _ := strings.Cut(link, "?")
	values, _ := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B")) // what can be read of it
	if _, name, ok := strings.Cut(unescaped(start), "/by-name/"); ok && isRegistryName(name) {
		return Snippet{}, lookUp(name)
	}
	if inner := values.Get("url"); host.IsLink(inner) {
		return readLink(inner)
	}
	s, err := linkedServers(query, values)
	if err != nil {
		return Snippet{}, err
	}
	s.Kind = "an install link"
	s.evident = true
	if name := cmp.Or(values.Get("name"), s.Specs[0].Name); len(s.Specs) == 1 {
		s.Specs[0].Name = name
		if host.Replace(name, "_-", '-') != name { // a title, or a registry's name
			s.Specs[0].Name = shortName(name)
		}
	}
	return s, nil
}

// linkedServers reads a link's query, which is an entry, or has one under "config", or has the parts of one.
func linkedServers(query string, values url.Values) (Snippet, error) {
	if values.Has("cmd") || values.Has("url") {
		server := Server{Words: append([]string{cmp.Or(values.Get("cmd"), values.Get("url"))}, values["arg"]...)}
		for _, variable := range values["env"] { // its value is a description
			name, _, _ := strings.Cut(variable, "=")
			server.Env = append(server.Env, name+"=${"+model.NameFor(name)+"}")
		}
		for _, header := range values["header"] {
			server.Headers = append(server.Headers, strings.Replace(header, "=", ":", 1))
		}
		spec, err := server.Spec()
		return Snippet{Specs: []codec.Spec{spec}}, err
	}
	text := query
	for parameter := range strings.SplitSeq(query, "&") {
		if config, ok := strings.CutPrefix(parameter, "config="); ok {
			text = config // a "+" in it is no space
		}
	}
	text = unescaped(text)
	if strings.Count(text, "%") == strings.Count(text, "%25") {
		text = unescaped(text) // VS Code decodes twice
	}
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text)); err == nil {
		text = string(decoded)
	}
	if strings.HasPrefix(text, "%") {
		text = unescaped(text)
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return Snippet{}, errors.New("the link holds no server; copy all of it, and put it in quotes for the shell")
	}
	if strings.Contains(text, `":+`) { // written by an encoder of forms
		text = values.Get("config")
	}
	if inputs := values.Get("inputs"); inputs != "" {
		text = strings.Replace(text, "{", `{"inputs":`+inputs+",", 1)
	}
	return readConfig(syntax.ParseJSON(text))
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
