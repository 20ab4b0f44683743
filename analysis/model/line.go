package model

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Line is what a command and its arguments start: each wrapper and launcher in turn, outermost first.
type Line []Call

// Call is one program of a line, with the words that it is given.
type Call struct {
	// Program is the name that Word has on every system.
	Program string
	// Name is Program with its subcommands, for a message.
	Name string
	Word *Value
	// Args are the words for what is started: those after Operand, or all of them for a program that is no launcher.
	Args []Value

	// The rest is empty for a program that is no launcher.
	*Launcher
	// Subcommand is the last word that chose Launcher, such as docker's "run".
	Subcommand *Value
	// Options are those after Subcommand, and Earlier those before it.
	Options, Earlier []Option
	// Operand is what Starts says: a program, a package, an image or a script. It is nil when it is missing or uncertain.
	Operand *Value
	// Unclear is set when it is not certain where the launcher's own words end.
	Unclear bool
	// EndedOptions is set when "--" stands before Operand.
	EndedOptions bool
	// Inner is set when Operand is a whole command line, which the next call comes from.
	Inner bool
	// Steps are the commands that it hands to a shell: those of its script, or of arguments with "&&" or a redirection among them.
	Steps []Step
}

// Option is one of a launcher's own options, or an assignment before a program. Short ones are taken out of their cluster.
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

var noLauncher = &Launcher{}

// mostCalls bounds the nesting of wrappers.
const mostCalls = 16

// ParseLine follows a command through its wrappers.
func ParseLine(command *Value, args []Value) Line {
	var line Line
	for command != nil && len(line) < mostCalls {
		call := Call{Program: ProgramName(command.Text), Word: command, Args: args, Launcher: noLauncher}
		if launcher, ok := LauncherNamed(call.Program); ok {
			call.Name = call.Program
			call.read(launcher)
			call.Steps = call.readSteps()
		}
		line = append(line, call)
		command, args = call.next()
	}
	return line
}

// next returns the program that a call starts, with its arguments.
func (c *Call) next() (*Value, []Value) {
	words := c.Args
	switch {
	case c.Inner, c.Steps != nil:
		words = lastWords(c.Steps)
	case c.Starts == Program, c.Starts == NPM && c.Operand != nil && c.Operand.Text == "npx":
		return c.Operand, c.Args
	case c.Starts != Container:
		return nil, nil
	}
	if len(words) == 0 {
		return nil, nil
	}
	return &words[0], words[1:]
}

// read takes the launcher's own words off Args.
func (c *Call) read(launcher *Launcher) {
	c.Launcher = launcher
	for len(c.Args) > 0 && c.Operand == nil && !c.Unclear && c.Starts != Nothing {
		word := &c.Args[0]
		c.Args = c.Args[1:]
		switch inner, isSubcommand := c.Subcommands[word.Text]; {
		case isSubcommand:
			c.Launcher = inner
			c.Subcommand = word
			c.Earlier = append(c.Earlier, c.Options...)
			c.Options = nil
			c.Name += " " + word.Text
		case word.Text == "--" && !c.EndedOptions:
			c.EndedOptions = true
		case c.Program == "env" && IsAssignment(word.Text) && !slices.Contains(c.lineOptions, word.Option):
			name, value, _ := strings.Cut(word.Text, "=")
			c.Options = append(c.Options, Option{name, value, word, word})
		case c.EndedOptions || !strings.HasPrefix(word.Text, cmp.Or(c.optionMark, "-")):
			c.Operand = word
		default:
			c.Unclear = !c.readOption(word)
		}
	}
	if c.Operand != nil && c.Option(c.lineOptions...) != nil {
		// After "cmd /c" the operand may be a whole line, or just its program.
		c.Inner = c.Program != "cmd" || IsCommandLine(c.Operand.Text)
	}
}

// readOption reports whether it is certain where the option ends.
func (c *Call) readOption(word *Value) bool {
	name, value, hasValue := strings.Cut(word.Text, "=")
	if c.optionMark != "" {
		name = strings.ToLower(name)
	}
	if strings.Contains(name, " ") {
		return false // several arguments in one
	}
	for c.clusters && len(name) > 2 && name[1] != '-' {
		if c.TakesValue(name[:2]) {
			_, value, _ = strings.Cut(word.Text, name[1:2])
			name = name[:2]
			hasValue = true
			break
		}
		c.Options = append(c.Options, Option{Name: name[:2], Word: word})
		name = "-" + name[2:]
	}
	option := Option{Name: name, Word: word}
	if hasValue {
		option.Value, option.ValueWord = value, word
	} else if c.TakesValue(name) && len(c.Args) > 0 {
		option.Value, option.ValueWord = c.Args[0].Text, &c.Args[0]
		c.Args = c.Args[1:]
	}
	c.Options = append(c.Options, option)
	return c.Unlisted != Uncertain || c.Knows(name) || hasValue || c.optionMark != ""
}

var falseWords = []string{"false", "False", "FALSE", "0", "f", "F"}

// Option returns the first option with one of the names that is not set to false, or nil.
func (c *Call) Option(names ...string) *Option {
	for i, option := range c.Options {
		if !slices.Contains(names, option.Name) {
			continue
		}
		if isOff := slices.Contains(falseWords, option.Value) && !c.TakesValue(option.Name); !isOff {
			return &c.Options[i]
		}
	}
	return nil
}

// IsShell reports whether the program is sh or one like it.
func (c *Call) IsShell() bool { return c.Starts == Script && c.lineOptions != nil }

// Last returns the innermost call, which is empty in an empty line.
func (l Line) Last() *Call {
	if len(l) == 0 {
		return &Call{Launcher: noLauncher}
	}
	return &l[len(l)-1]
}

// Container returns the call that runs an image or enters a container, or nil.
func (l Line) Container() *Call {
	for i := range l {
		if l[i].namesContainer() {
			return &l[i]
		}
	}
	return nil
}

func (c *Call) namesContainer() bool {
	if c.Terminal == 0 || c.Operand == nil {
		return false
	}
	mayPrecedeImage := c.Operand.Dynamic() && len(c.Args) > 0 // a variable may hold options
	return !mayPrecedeImage && !strings.Contains(c.Operand.Text, " ")
}

// Detach returns the option that leaves a call's container running in the background, or nil.
func (c *Call) Detach() *Option { return c.Option("-d", "--detach") }

// LacksInput reports whether a call's container needs "-i" and is not given it.
func (c *Call) LacksInput() bool {
	return c.Terminal == NeedsInput && c.Option("-i", "--interactive") == nil
}

// Passed returns the options by which a call gives variables to its container.
func (c *Call) Passed() []Option {
	return slices.DeleteFunc(slices.Clone(c.Options), func(o Option) bool {
		return o.ValueWord == nil || !slices.Contains([]string{"-e", "--env"}, o.Name)
	})
}

// Script returns the file that an interpreter is told to run from the entry's own folder, or nil.
func (l Line) Script() *Value {
	c := l.Last()
	moves := func(w Call) bool { return !w.keepsFolder || w.Inner || w.Steps != nil }
	if c.Starts != Script || c.Operand == nil || c.Inner || slices.ContainsFunc(l[:len(l)-1], moves) {
		return nil
	}
	looksLikeFile := path.Ext(c.Operand.Text) != "" && !strings.Contains(c.Operand.Text, " ")
	if c.hasCommands && !looksLikeFile {
		return nil
	}
	return c.Operand
}

// Bridge returns the arguments of mcp-remote, if that is what the line runs.
func (l Line) Bridge() ([]Value, bool) {
	c, pkg := l.Last(), l.Package()
	if c.Program == "mcp-remote" {
		return c.Args, true
	}
	return pkg.Args, pkg.Name == "mcp-remote" && pkg.Registry == NPM
}
