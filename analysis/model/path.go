package model

import "strings"

// IsAbsolute reports whether a path is absolute on some system.
func IsAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || HasDrive(name)
}

// HasDrive reports whether a path starts at a Windows drive, even if its first backslash was read as an escape.
func HasDrive(name string) bool {
	if len(name) <= 2 || !isLetter(name[0]) || name[1] != ':' {
		return false
	}
	return HasSeparator(name[2:3]) || name[2] < ' ' // JSON reads the "\t" of "C:\tools" as a tab
}

// HasSeparator reports whether text has a slash or a backslash.
func HasSeparator(text string) bool { return strings.ContainsAny(text, `/\`) }

// Slashed returns a path with slashes for its backslashes.
func Slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// Base is the folder that a relative path starts from.
type Base uint8

// The bases.
const (
	UnknownBase Base = iota // wherever the host happens to run
	ProjectBase
	CwdBase // the entry's own working folder
)

// BaseOf says where a relative path in a field starts. Unanchored holds the fields that the host does not resolve from a project.
func BaseOf(field, unanchored Role, hasCwd bool) Base {
	switch {
	case hasCwd && !field.Has(Cwd|EnvFile):
		return CwdBase
	case unanchored.Has(field):
		return UnknownBase
	}
	return ProjectBase
}

// IsPath reports whether a value is certainly the name of a file or folder, and not one to be looked up.
func (l Line) IsPath(v *Value) bool {
	switch {
	case v.Role.Has(Cwd | EnvFile):
		return true
	case v.Role == Command:
		return HasSeparator(v.Text)
	}
	script := l.Script()
	return script != nil && script.Node == v.Node && script.Text == v.Text
}
