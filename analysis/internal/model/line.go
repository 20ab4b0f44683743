package model

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Line is what a command and its arguments start: each wrapper and launcher in turn, outermost first.
type Line []Call

// Call is one program of a line, with the words that it is given.
type Call struct {
	// Program is the name that Word has on every system.
	Program string
	Word    *Value
	// Args are the words for what is started: those after Operand, or all of them for a program that is no launcher.
	Args []Value

	// The rest is empty for a program that is no launcher.
	Launcher
	// Subcommand is the last word that chose Launcher, such as docker's "run".
	Subcommand *Value
	Options    []Option
	// Operand is what Starts says: a program, a package, an image or a script. It is nil when it is missing or uncertain.
	Operand *Value
}

// Option is one of a launcher's own options. Short ones are taken out of their cluster.
type Option struct {
	Name, Value string
	// Word holds the name, and ValueWord the value, if there is one.
	Word, ValueWord *Value
}

// ProgramName reduces a command to the name that it has on every system.
func ProgramName(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// IsBareOption reports whether an argument is an option without "=", so that the next may be its value.
func IsBareOption(arg string) bool { return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }

// Line parses the server's command and arguments. It is empty for a remote server.
func (s *Server) Line() Line { return ParseLine(s.Value(Command), s.Values(Args)) }

// ParseLine follows a command through its wrappers.
func ParseLine(command *Value, args []Value) Line {
	var line Line
	for command != nil {
		call := Call{Program: ProgramName(command.Text), Word: command, Args: args}
		if launcher, ok := launcherNamed(call.Program); ok {
			call.read(launcher)
		}
		if line = append(line, call); call.Starts != Program {
			break
		}
		command, args = call.Operand, call.Args
	}
	return line
}

// read takes the launcher's own words off Args.
func (c *Call) read(launcher Launcher) {
	c.Launcher = launcher
	for len(c.Args) > 0 {
		word := &c.Args[0]
		c.Args = c.Args[1:]
		if inner, ok := c.Subcommands[word.Text]; ok {
			c.Launcher, c.Subcommand = inner, word
			continue
		}
		if !strings.HasPrefix(word.Text, cmp.Or(c.optionMark, "-")) {
			c.Operand = word
			return
		}
		if !c.readOption(word) {
			return
		}
	}
}

// readOption reports whether it is certain where the option ends.
func (c *Call) readOption(word *Value) bool {
	name, value, hasValue := strings.Cut(word.Text, "=")
	if strings.Contains(name, " ") {
		return false // several arguments in one
	}
	for c.clusters && len(name) > 2 && name[1] != '-' {
		if c.takesValue(name[:2]) {
			_, value, _ = strings.Cut(word.Text, name[1:2])
			name, hasValue = name[:2], true
			break
		}
		c.Options, name = append(c.Options, Option{Name: name[:2], Word: word}), "-"+name[2:]
	}
	option := Option{Name: name, Word: word}
	if hasValue {
		option.Value, option.ValueWord = value, word
	} else if c.takesValue(name) && len(c.Args) > 0 {
		option.Value, option.ValueWord, c.Args = c.Args[0].Text, &c.Args[0], c.Args[1:]
	}
	c.Options = append(c.Options, option)
	return c.Starts != Script || slices.Contains(c.switches, name)
}

// Option returns the first option with one of the names that is not set to false, or nil.
func (c *Call) Option(names ...string) *Option {
	for i, option := range c.Options {
		on, err := strconv.ParseBool(option.Value)
		if slices.Contains(names, option.Name) && (on || err != nil || c.takesValue(option.Name)) {
			return &c.Options[i]
		}
	}
	return nil
}

// Last returns the innermost call, which is empty in an empty line.
func (l Line) Last() *Call {
	if len(l) == 0 {
		return &Call{}
	}
	return &l[len(l)-1]
}

// Container returns the call that runs an image, or nil.
func (l Line) Container() *Call {
	// A variable in the image's place, with more words after it, may hold options.
	if c := l.Last(); c.Starts == Image && c.Operand != nil && !c.Operand.holdsOptions(c.Args) {
		return c
	}
	return nil
}

func (v *Value) holdsOptions(after []Value) bool {
	joined := strings.Contains(v.Text, " ")
	return joined || v.Dynamic() && len(after) > 0
}

// Passed returns the options by which a call gives variables to its container.
func (c *Call) Passed() []Option {
	return slices.DeleteFunc(slices.Clone(c.Options), func(o Option) bool { return o.ValueWord == nil || o.Name != "-e" && o.Name != "--env" })
}

// Script returns the file that an interpreter is told to run, or nil.
func (l Line) Script() *Value {
	c := l.Last()
	if c.Starts != Script || c.Operand == nil || c.hasCommands && path.Ext(c.Operand.Text) == "" {
		return nil
	}
	return c.Operand
}

// Package is what a launcher fetches and runs.
type Package struct {
	// Registry is NPM, PyPI or Image.
	Registry      Operand
	Name, Version string
	Word          *Value
	// Args are the server's own.
	Args []Value
}

// Package returns what the line fetches. Its Word is nil if that is nothing.
func (l Line) Package() Package {
	c := l.Last()
	pkg := Package{Registry: c.Starts, Word: c.Operand, Args: c.Args}
	switch option := c.Option(c.packageOptions...); {
	case option != nil:
		pkg.Name, pkg.Word = option.Value, option.ValueWord
	case c.Operand != nil && (c.Starts == NPM || c.Starts == PyPI || l.Container() != nil):
		pkg.Name = c.Operand.Text
	default:
		return Package{}
	}
	for _, separator := range []string{"==", "@"} {
		if at := strings.LastIndex(pkg.Name, separator); at > 0 && pkg.Version == "" {
			pkg.Name, pkg.Version = pkg.Name[:at], pkg.Name[at+len(separator):]
		}
	}
	if at := strings.LastIndexByte(pkg.Name, ':'); c.Starts == Image && at > strings.LastIndexByte(pkg.Name, '/') {
		pkg.Name, pkg.Version = pkg.Name[:at], cmp.Or(pkg.Version, pkg.Name[at+1:])
	}
	return pkg
}

// Bridge returns the arguments of mcp-remote, if that is what the line runs.
func (l Line) Bridge() ([]Value, bool) {
	if c := l.Last(); c.Program == "mcp-remote" || l.Package().Name == "mcp-remote" {
		return c.Args, true
	}
	return nil, false
}
