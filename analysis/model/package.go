package model

import (
	"cmp"
	"slices"
	"strings"
)

// Package is what a launcher fetches and runs.
type Package struct {
	// Registry is NPM, PyPI or Image.
	Registry      Operand
	Name, Version string
	Word          *Value
	// Program is the one of the package's programs that the line names, if it does.
	Program *Value
	// Args are the server's own.
	Args []Value
}

// Package returns what the line fetches. Its Word is nil if that is nothing.
func (l Line) Package() Package {
	c := l.Last()
	pkg := Package{Registry: c.Starts, Word: c.Operand, Args: c.Args}
	fromRegistry := c.Starts == NPM || c.Starts == PyPI
	switch option := c.Option(c.packageOptions...); {
	case c.Unclear || c.Inner:
		return Package{}
	case option != nil && option.ValueWord != nil:
		pkg.Name, pkg.Word = option.Value, option.ValueWord
		pkg.Program = c.Operand
	case fromRegistry && c.Operand != nil, c.Starts == Image && l.Container() == c:
		pkg.Name = c.Operand.Text
	default:
		return Package{}
	}
	if c.Interleaved && !c.EndedOptions {
		end := slices.IndexFunc(c.Args, func(arg Value) bool { return arg.Text == "--" })
		pkg.Args = c.Args[end+1:]
	}
	if at := strings.LastIndexByte(pkg.Name, '@'); at > 0 {
		pkg.Name, pkg.Version = pkg.Name[:at], pkg.Name[at+1:]
	}
	if at := strings.IndexAny(pkg.Name, "[=<>~!"); at > 0 && c.Starts == PyPI { // extras, and a range or an exact version
		_, version, _ := strings.Cut(pkg.Name[at:], "]")
		if pkg.Name[at] != '[' {
			version = pkg.Name[at:]
		}
		pkg.Name, pkg.Version = pkg.Name[:at], cmp.Or(pkg.Version, strings.TrimPrefix(version, "=="))
	}
	if at := strings.LastIndexByte(pkg.Name, ':'); c.Starts == Image && at > strings.LastIndexByte(pkg.Name, '/') {
		pkg.Name, pkg.Version = pkg.Name[:at], cmp.Or(pkg.Version, pkg.Name[at+1:])
	}
	return pkg
}

// Bridge returns the arguments of mcp-remote, if that is what the line runs.
func (l Line) Bridge() ([]Value, bool) {
	c, pkg := l.Last(), l.Package()
	if c.Program == "mcp-remote" {
		return c.Args, true
	}
	return pkg.Args, pkg.Name == "mcp-remote" && pkg.Registry == NPM
}
