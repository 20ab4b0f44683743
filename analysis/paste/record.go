package paste

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

const (
	aRecord = "a server.json"
	// mostInTitle is how many optional inputs a quick fix has room to name.
	mostInTitle = 5
)

// field returns the first of some members, in camelCase or in the snake_case of older records.
func field(n *syntax.Node, names ...string) *syntax.Node {
	for _, name := range names {
		for member := range n.Members() {
			if diag.Fold(member.Key) == diag.Fold(name) && member.Kind != syntax.Null {
				return member
			}
		}
	}
	return nil
}

// textOf returns a member's text, also where a publisher has written a number or a boolean.
func textOf(n *syntax.Node, names ...string) string {
	if member := field(n, names...); member != nil && !member.IsCollection() {
		return member.Text
	}
	return ""
}

// IsRecord reports whether some JSON is a server.json, or a registry's answer with one.
func IsRecord(root *syntax.Node) bool {
	n := cmp.Or(root.Get("server"), root)
	if !n.Get("name").Is(syntax.String) || codec.LooksLikeServer(n) || field(n, host.RootKeys()...) != nil {
		return false
	}
	isListed := strings.Contains(n.Get("name").Text, "/") && n.Get("version") != nil
	return isListed || n.Get("packages").Is(syntax.Array) || n.Get("remotes").Is(syntax.Array)
}

// ReadRecord makes a server of the first package that an entry can express, or else of a URL. With remote, the URLs go first.
// The name, the variables and the headers that are given win over the record's. The error is a [Refusal].
func ReadRecord(root *syntax.Node, given Server, remote bool) (Snippet, error) {
	record := cmp.Or(root.Get("server"), root)
	snippet := Snippet{Kind: aRecord, Record: root, evident: true}
	listing := root.Get("_meta", "io.modelcontextprotocol.registry/official")
	switch status := cmp.Or(textOf(listing, "status"), textOf(record, "status")); status {
	case "deleted":
		return Snippet{}, &Refusal{Kind: aRecord, Reason: "the record is deleted; look for another server"}
	case "deprecated":
		snippet.Deprecated = true
		snippet.Notes = []string{"The record is deprecated" + quotation(textOf(listing, "statusMessage")) + "."}
	}
	given.Name = cmp.Or(given.Name, shortName(textOf(record, "name")))

	var urls []*syntax.Node
	for _, transport := range []model.Transport{model.HTTP, model.SSE} {
		for _, n := range record.Get("remotes").Items() {
			if model.TransportNamed(textOf(n, "type", "transportType")) == transport {
				urls = append(urls, n)
			}
		}
	}
	ways := slices.Concat(record.Get("packages").Items(), urls)
	if remote {
		ways = slices.Concat(urls, record.Get("packages").Items())
	}
	var firstFault error
	for _, way := range ways {
		r := recordReader{given: given, inputs: map[string]*syntax.Node{}}
		isURL := slices.Contains(urls, way)
		spec, err := r.read(way, isURL)
		switch {
		case err != nil:
			firstFault = cmp.Or(firstFault, err)
			continue
		case firstFault != nil:
			r.note("The record's first choice is passed over: %v", firstFault)
		case remote && !isURL:
			r.note("The record has no URL, so its package is used")
		case !isURL && len(urls) > 0:
			r.note("The record also has a URL, which \"add --remote\" takes")
		}
		snippet.Specs = []codec.Spec{spec}
		snippet.Notes = append(snippet.Notes, r.notes...)
		if len(r.optional) <= mostInTitle {
			snippet.Beside = r.optional
		}
		return snippet, nil
	}
	if firstFault == nil {
		page := cmp.Or(textOf(record, "websiteUrl"), textOf(record.Get("repository"), "url"))
		firstFault = errors.New("the record has no package and no URL; see how its publisher says to install it" + quotation(page))
	}
	return Snippet{}, &Refusal{Kind: aRecord, Reason: firstFault.Error()}
}

// quotation ends a message with a stranger's words, if there are any.
func quotation(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf(": %.200q", secret.Redact(text))
}

// shortName makes an entry's name of a registry's: the part after the slash or, if that says nothing, the publisher.
func shortName(name string) string {
	parts := strings.Split(name, "/")
	for _, part := range slices.Backward(slices.Concat(strings.Split(parts[0], "."), parts[1:])) {
		short := telling(part)
		isReserved := func(h *host.Host) bool { return h.Names.Fault != nil && h.Names.Fault(short) != "" }
		switch {
		case short == "", short == "www", short == "api":
		case slices.ContainsFunc(host.All, isReserved):
			return short + "-mcp"
		default:
			return short
		}
	}
	return "server"
}

// recordReader makes a server of one package or URL of a record.
type recordReader struct {
	Server
	given Server
	// domain is the name of the site that a remote server is on.
	domain string
	// inputs holds those that the user supplies, by their variables.
	inputs map[string]*syntax.Node
	// optional holds the names of the inputs that are left out.
	optional, notes []string
	// err is the first reason why there can be no entry.
	err error
}

func (r *recordReader) note(format string, args ...any) {
	if note := fmt.Sprintf(format+".", args...); !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

func (r *recordReader) refuse(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}

func (r *recordReader) read(way *syntax.Node, isURL bool) (codec.Spec, error) {
	r.Name = r.given.Name
	if isURL {
		r.readRemote(way)
	} else {
		r.readPackage(way)
	}
	r.Words = r.finished(r.Words)
	r.Env = append(r.finished(r.Env), r.given.Env...)
	r.Headers = append(r.finished(r.Headers), r.given.Headers...)
	if len(r.optional) > 0 {
		r.note("Optional, and left out: %s", secret.Redact(strings.Join(r.optional, ", ")))
	}
	if r.err != nil {
		return codec.Spec{}, r.err
	}
	return r.Spec()
}

func (r *recordReader) readRemote(n *syntax.Node) {
	address := r.plain(n, "url")
	if !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "{") {
		r.refuse("the record's URL does not start with https://; ask its publisher to correct it")
	}
	r.domain = cmp.Or(nameOfURL(template().ReplaceAllString(address, "www")), "remote")
	r.Transport = textOf(n, "type", "transportType")
	r.Words = []string{r.fill(address, n)}
	for _, header := range n.Get("headers").Items() {
		if name, value, ok := r.pair(header); ok {
			r.Headers = append(r.Headers, name+": "+value)
		}
	}
}

var registryName = lazily(`^[a-zA-Z][a-zA-Z0-9-]*(?:\.[a-zA-Z0-9-]+)+/[a-zA-Z0-9][\w.-]*(?:@[\w.+-]+)?$`)

// isRegistryName reports whether a word is like "io.github.acme/notes@1.2.0", and is no URL that lacks its scheme.
func isRegistryName(word string) bool {
	namespace, _, _ := strings.Cut(word, "/")
	if !strings.Contains(namespace, ".") || !registryName().MatchString(word) {
		return false
	}
	labels := strings.Split(namespace, ".")
	topLevel := strings.Fields("com org net io dev ai app")
	return slices.Contains(topLevel, labels[0]) || !slices.Contains(topLevel, labels[len(labels)-1])
}

func lazily(pattern string) func() *regexp.Regexp {
	return lazy.Regexp(pattern)
}
