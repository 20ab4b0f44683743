// Package known describes widely used servers: how to write them, which arguments they take, and which are no longer kept up.
package known

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/model"

	"github.com/tidwall/gjson"
)

// Server is a well-known server, as it was in one version.
type Server struct {
	Name, Description string
	// Package is its name in Registry: "npm", "pypi" or "oci". A hosted server has a URL instead.
	Registry, Package, URL string
	// Version is the one that was checked, or else Date that of its source. Evidence says how: "ran", "source" or "docs".
	Version, Date, Evidence string
	// Since is the oldest release that the facts are taken to hold for, where Version is none. Without either, they hold for all.
	Since string
	// Aliases are other names of the package, and Programs those that it installs.
	Aliases, Programs []string
	// Misnamed is the npm name that people assume for a Python package.
	Misnamed string
	// Retired lists the URLs that URL has replaced.
	Retired  []string
	Archived bool
	// Instead names what replaces an archived server, to follow "use". It is empty when nothing does.
	Instead string
	// Entry is how to write it, as JSON for the generic reader. It is empty for one that is not offered.
	Entry json.RawMessage

	Requires    Requirement
	Positionals []Positional
	Options     []Option
	// Complete is set when Options lacks none. Refuses lists those that it is known to die of, where it is not.
	Complete bool
	Refuses  []string
	// UnknownOption and ExtraPositional are "fatal", "ignored", or else not a fault.
	UnknownOption, ExtraPositional string
	// Spelling is a habit of its parser: "any-case", "prefixes", "joined-values" or "separate-values".
	Spelling string
	// Conflicts lists the groups of options of which at most one may be given.
	Conflicts [][]string
	// LeavesStdio lists the options, subcommands and variables that make it serve HTTP, with any value or with some.
	LeavesStdio  []Option
	Env, Headers []Variable
	// ReachesLocalhost is set on an image that takes "localhost" for the machine outside.
	ReachesLocalhost bool
	// NeedsClient is set on a hosted server whose OAuth client must be registered beforehand.
	NeedsClient bool
}

// Requirement is the words without which a program does not serve MCP over stdio.
type Requirement struct {
	Words []string
	// OrServesHTTP is set when it then serves HTTP, and does not exit. Unless is an assignment that does as well.
	OrServesHTTP bool
	Unless       string
	// IsDefault is set when they are the image's default arguments, which any other replaces.
	IsDefault bool
}

// Positional is an argument that is no option.
type Positional struct {
	Name, Description string
	Required, Repeats bool
	// First is set when only the options in After may stand before it.
	First bool
	After []string
}

// Option is an option of a server.
type Option struct {
	Name, Description string
	Aliases           []string
	// Takes is "nothing", "value", "optional", "boolean" or "list".
	Takes string
	// Values are the known ones. With OnlyValues another is fatal, and with Commas several may be joined.
	Values             []string
	OnlyValues, Commas bool
	// HTTPOnly is set when it is fatal over stdio, and Hidden when it is not to be offered.
	HTTPOnly, Hidden bool
}

// Variable is an environment variable, or a header, that a server reads.
type Variable struct {
	Name, Description string
	Required          bool
	// Absolute is set on a path that the server resolves from its own package.
	Absolute bool
	// Alternatives are the options and variables that stand in for it.
	Alternatives []string
}

//go:embed servers.json
var data string

// index finds each server's row without decoding it, as most files need none, and the rest only a few.
var index = sync.OnceValues(buildIndex)

func buildIndex() (rows []func() *Server, byName map[string]func() *Server) {
	byName = map[string]func() *Server{}
	gjson.Parse(data).ForEach(func(_, row gjson.Result) bool {
		load := sync.OnceValue(func() (server *Server) {
			if err := json.Unmarshal([]byte(row.Raw), &server); err != nil {
				panic(err) // the file is embedded, and a test reads it
			}
			return server
		})
		row.ForEach(func(key, names gjson.Result) bool {
			if slices.Contains([]string{"package", "aliases", "misnamed", "url", "retired"}, key.Str) {
				for _, name := range names.Array() {
					byName[strings.TrimSuffix(name.Str, "/")] = load
				}
			}
			return key.Str != "options" // the names stand before the long lists
		})
		rows = append(rows, load)
		return true
	})
	return rows, byName
}

// All returns every server, the most used first.
func All() []*Server {
	rows, _ := index()
	servers := make([]*Server, len(rows))
	for i, load := range rows {
		servers[i] = load()
	}
	return servers
}

// Offered returns the servers that are worth adding to a config.
func Offered() []*Server {
	return slices.DeleteFunc(All(), func(server *Server) bool { return server.Entry == nil })
}

// Named looks a server up by a name of its package, or by a URL that it has or had. It returns nil for any other.
func Named(name string) *Server {
	if name == "" {
		return nil
	}
	name, _, _ = strings.Cut(name, "?")
	_, byName := index()
	if load := byName[strings.TrimSuffix(strings.TrimSuffix(name, "/"), ".git")]; load != nil {
		return load()
	}
	return nil
}

// Scoped lists the npm names that have a scope.
var Scoped = sync.OnceValue(func() []string {
	_, byName := index()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(byName)), func(name string) bool { return name[0] != '@' })
})

// Of returns the well-known server that an entry launches or contacts, or nil.
func Of(s *model.Server) *Server {
	if s.Transport.Remote() {
		return Named(s.Text(model.URL))
	}
	return Launched(s.Line().Package())
}

// Launched returns the server that a package is, or nil.
func Launched(pkg model.Package) *Server {
	if server := Named(pkg.Name); server != nil && server.In(pkg.Registry) {
		return server
	}
	return nil
}

// Checked is Launched for a package that is not pinned to an older version than the one described, nor to a range.
func Checked(pkg model.Package) *Server {
	server := Launched(pkg)
	if server == nil || server.Evidence == "" {
		return nil
	}
	isNoOlder := pkg.HasExactVersion() && model.CompareVersions(pkg.Version, cmp.Or(server.Since, server.Version)) >= 0
	if isNoOlder || pkg.Version == "" || pkg.Version == "latest" {
		return server
	}
	return nil
}

// In reports whether a launcher of that kind can fetch the server.
func (s *Server) In(registry model.Operand) bool {
	return s.Registry != "" && s.Registry == registryNames[registry]
}

var registryNames = map[model.Operand]string{model.NPM: "npm", model.PyPI: "pypi", model.Image: "oci"}

// Replacement returns the URL that has replaced a retired one, with the same query, or "".
func (s *Server) Replacement(url string) string {
	endpoint, _, _ := strings.Cut(url, "?")
	if s == nil || !slices.Contains(s.Retired, strings.TrimSuffix(endpoint, "/")) {
		return ""
	}
	return s.URL + url[len(endpoint):]
}

// Release names the server with the version that the facts are of.
func (s *Server) Release() string {
	if s.Date != "" {
		return s.Package + " (as of " + s.Date + ")"
	}
	return strings.TrimSpace(s.Package + " " + s.Version)
}
