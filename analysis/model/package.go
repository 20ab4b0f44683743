package model

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/lazy"
)

// Package is what a launcher fetches and runs.
type Package struct {
	// Registry is NPM, PyPI or Image.
	Registry Operand
	// Version is also a range or a tag. Extras are a Python package's, with their brackets, and Digest is an image's.
	Name, Version, Extras, Digest string
	// Spec is all of those as they are written. It is the end of Word, which may start with an option.
	Spec string
	Word *Value
	Call *Call
	// Program is the one of the package's programs that the line names, if it does.
	Program *Value
	// Args are the server's own.
	Args []Value
}

// Package returns the server that the line fetches. Its Word is nil if that is nothing.
func (l Line) Package() Package {
	c := l.Last()
	packages := c.packages()
	if c.Unclear || c.Inner || len(packages) == 0 {
		return Package{}
	}
	return packages[0]
}

// Packages returns all that an entry's launchers fetch.
func (s *Server) Packages() (all []Package) {
	for _, c := range s.Calls() {
		if c.Option("--no", "--no-install") == nil {
			all = append(all, c.packages()...)
		}
	}
	return all
}

// Running returns a server that has only a launch line, whose words are in no file.
func Running(command string, args []string) *Server {
	list := Field{Role: Args}
	for _, arg := range args {
		list.Values = append(list.Values, Value{Role: Args, Text: arg})
	}
	return WithFields([]Field{{Role: Command, Values: []Value{{Role: Command, Text: command}}}, list})
}

func (c *Call) packages() (all []Package) {
	for _, option := range c.Options {
		if option.ValueWord != nil && slices.Contains(c.packageOptions, option.Name) {
			pkg := c.newPackage(option.Value, option.ValueWord)
			pkg.Program = c.Operand
			all = append(all, pkg)
		}
	}
	if all != nil || c.Operand == nil || c.Inner {
		return all
	}
	isNPM := c.Starts == NPM && c.Operand.Text != "npx"
	isImage := c.Starts == Image && c.namesContainer()
	if isNPM || isImage || c.Starts == PyPI {
		return []Package{c.newPackage(c.Operand.Text, c.Operand)}
	}
	return nil
}

func (c *Call) newPackage(spec string, word *Value) Package {
	pkg := Package{Registry: c.Starts, Name: spec, Spec: spec, Word: word, Call: c, Args: c.Args}
	if c.Interleaved && !c.EndedOptions {
		end := slices.IndexFunc(c.Args, func(arg Value) bool { return arg.Text == "--" })
		pkg.Args = c.Args[end+1:]
	}
	if at := strings.LastIndexByte(spec, '@'); at > 0 {
		pkg.Name, pkg.Version = spec[:at], spec[at+1:]
	}
	if at := strings.IndexAny(pkg.Name, "[=<>~!"); at > 0 && c.Starts == PyPI {
		rest := pkg.Name[at:]
		pkg.Name = strings.TrimSpace(pkg.Name[:at])
		pkg.Extras = rest[:strings.IndexByte(rest, ']')+1]
		pkg.Version = cmp.Or(pkg.Version, strings.TrimPrefix(strings.ReplaceAll(rest[len(pkg.Extras):], " ", ""), "=="))
	}
	if c.Starts == Image {
		pkg.Digest = pkg.Version
		pkg.Version = ""
		if at := strings.LastIndexByte(pkg.Name, ':'); at > strings.LastIndexByte(pkg.Name, '/') {
			pkg.Name, pkg.Version = pkg.Name[:at], pkg.Name[at+1:]
		}
	}
	return pkg
}

var nameSeparators = lazy.Regexp(`[-_.]+`)

// Canonical returns the name as its registry compares it.
func (p Package) Canonical() string {
	if p.Registry == PyPI {
		return nameSeparators().ReplaceAllString(strings.ToLower(p.Name), "-")
	}
	return p.Name
}

// IsLocation reports whether a package is given by its path or its URL.
func (p Package) IsLocation() bool { return p.IsLocal() || strings.Contains(p.Spec, "://") }

// IsLocal reports whether a package is given by its path.
func (p Package) IsLocal() bool {
	starts := func(prefix string) bool { return strings.HasPrefix(p.Spec, prefix) }
	return IsAbsolute(p.Spec) || slices.ContainsFunc([]string{".", "~", "file:", "link:"}, starts)
}

// fixedRevision ends a URL in a commit or a version's tag, and not in a branch. It also finds the version in an archive's name.
var fixedRevision = lazy.Regexp(`[@#]([0-9a-f]{6,64}|[\w/-]*\d+(\.\d+)+(-[\w.]+)?)([#&].*|::.*)?$|-\d+\.\d[^/]*\.(whl|tgz|gz|zip)(#.*)?$`)

// IsPinned reports whether the package has an exact version or a fixed revision, or the image a digest.
func (p Package) IsPinned() bool {
	switch {
	case p.Registry == Image:
		return p.Digest != ""
	case p.IsLocation(), strings.Contains(p.Spec, "#"):
		return fixedRevision().MatchString(p.Spec)
	}
	return p.HasExactVersion()
}

// HasExactVersion reports whether Version names one release.
func (p Package) HasExactVersion() bool {
	version, ok := ParseVersion(p.Version)
	isPartial := p.Registry != PyPI && len(version.numbers) < 3 // "1.2" is a range to npm, and an image's tag that moves
	return ok && !isPartial
}
