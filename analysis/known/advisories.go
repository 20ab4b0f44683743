package known

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"mcpconf/analysis/model"
)

// Advisory is a published fault in some versions of a package, or its listing as malware.
type Advisory struct {
	Registry, Package string
	IDs               []string
	// From is the first version that has it, and Fixed the first that no longer does. Either may be empty.
	From, Fixed string
	// Fault completes "this version ...".
	Fault   string
	Malware bool
	// Instead is the server that malware passes for, and Real its npm package, if it has one.
	Instead, Real string
}

// The rows come from copies of the advisories and from other projects' lists, and not from OSV itself.
// To renew them, look their packages and the catalogue's up at https://osv.dev, and add each record that is not withdrawn,
// a package's fixes in rising order. Then change the date in docs/launch-lines.md.
//
//go:embed advisories.json
var advisoryData []byte

var advisories = sync.OnceValue(func() (rows []Advisory) {
	if err := json.Unmarshal(advisoryData, &rows); err != nil {
		panic(err) // the file is embedded, and a test reads it
	}
	return rows
})

// Advisories returns those that hold for a package, the last to be fixed last. Without an exact version, the newest is taken to run.
func Advisories(pkg model.Package) (found []Advisory) {
	name := pkg.Canonical()
	for _, a := range advisories() {
		if a.Package == name && a.Registry == registryNames[pkg.Registry] && a.covers(pkg) {
			found = append(found, a)
		}
	}
	return found
}

func (a Advisory) covers(pkg model.Package) bool {
	version := pkg.Version
	if !pkg.HasExactVersion() {
		return a.Fixed == ""
	}
	hasBegun := a.From == "" || model.CompareVersions(version, a.From) >= 0
	isFixed := a.Fixed != "" && model.CompareVersions(version, a.Fixed) >= 0
	return hasBegun && !isFixed
}

// Malware returns the listing of a package as malware, or nil.
func Malware(pkg model.Package) *Advisory {
	found := Advisories(pkg)
	if i := slices.IndexFunc(found, func(a Advisory) bool { return a.Malware }); i >= 0 {
		return &found[i]
	}
	return nil
}

// Listing says that the package is malware.
func (a Advisory) Listing() string {
	return fmt.Sprintf("the %s package %q is listed as malware (%s)", map[string]string{"npm": "npm", "pypi": "PyPI"}[a.Registry], a.Package, a.IDs[0])
}

// Advice says what to do about malware.
func (a Advisory) Advice() string {
	const rotate = "if it has run, rotate your credentials"
	if a.Instead == "" {
		return rotate
	}
	return "the real server is " + a.Instead + "; " + rotate
}

// Refusal says why an entry is neither added nor started, or returns "".
func Refusal(s *model.Server) string {
	for _, pkg := range s.Packages() {
		if malware := Malware(pkg); malware != nil {
			return malware.Listing() + "; " + malware.Advice()
		}
	}
	return ""
}
