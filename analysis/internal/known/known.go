// Package known describes widely used servers: how to write them, what they need, and which are no longer kept up.
package known

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

// Server is a well-known server.
type Server struct {
	Name, Description string
	// Needs lists the variables that it is documented not to work without.
	Needs    []string
	Archived bool
	// Instead names what replaces an archived server, to follow "use". It is empty when nothing does.
	Instead string

	// Package is its npm or PyPI name, or its image without a tag. A remote server has none.
	Package string
	// Entry is how to write it, as JSON for the generic reader. An archived server has none.
	Entry json.RawMessage
}

//go:embed servers.json
var data []byte

type catalog struct {
	Servers           []Server
	Misnamed, Retired map[string]string

	byPackage map[string]Server
}

var load = sync.OnceValue(func() *catalog {
	c := &catalog{byPackage: map[string]Server{}}
	if err := json.Unmarshal(data, c); err != nil {
		panic(err) // the file is embedded, and a test reads it
	}
	for _, server := range c.Servers {
		if server.Package != "" {
			c.byPackage[server.Package] = server
		}
	}
	return c
})

// Offered returns the servers that are worth adding to a config.
func Offered() []Server {
	var offered []Server
	for _, server := range load().Servers {
		if server.Entry != nil {
			offered = append(offered, server)
		}
	}
	return offered
}

// Package looks a server up by its npm or PyPI name, or by its image without a tag.
func Package(name string) (Server, bool) {
	server, ok := load().byPackage[name]
	return server, ok
}

// Misnamed returns the PyPI package that is meant by an npm name which people assume for it.
func Misnamed(npmName string) (pypiName string, ok bool) {
	pypiName, ok = load().Misnamed[npmName]
	return pypiName, ok
}

// RetiredURL returns the Streamable HTTP endpoint that has replaced one, with the same query.
func RetiredURL(url string) (replacement string, ok bool) {
	endpoint, _, _ := strings.Cut(url, "?")
	if replacement, ok = load().Retired[strings.TrimSuffix(endpoint, "/")]; !ok {
		return "", false
	}
	return replacement + url[len(endpoint):], true
}
