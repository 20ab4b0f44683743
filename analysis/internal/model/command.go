package model

import (
	"slices"
	"strings"
)

// Invocation is a program with its arguments.
type Invocation struct {
	// Program is the base name in lower case, without a Windows extension.
	Program string
	Args    []Value
}

// ProgramName reduces a command to the name that it has on every system.
func ProgramName(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// Invocation returns what the server runs, looking through "cmd /c".
func (s *Server) Invocation() Invocation {
	run := Invocation{ProgramName(s.Text(Command)), s.Values(Args)}
	if run.Program == "cmd" {
		if i := slices.IndexFunc(run.Args, isCmdSwitch); i >= 0 && i+1 < len(run.Args) {
			return Invocation{ProgramName(run.Args[i+1].Text), run.Args[i+2:]}
		}
	}
	return run
}

func isCmdSwitch(arg Value) bool { return strings.EqualFold(arg.Text, "/c") }

// IsBareOption reports whether an argument is an option without "=", so that the next may be its value.
func IsBareOption(arg string) bool { return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }

// Package is what a launcher such as npx fetches and runs.
type Package struct {
	// Registry is "npm" or "pypi".
	Registry      string
	Name, Version string
	Value         *Value
	// Args follow the package.
	Args []Value
}

// launcherOptions take a value, which is not the package.
var launcherOptions = []string{
	"--registry", "--cache", "--prefix", "--loglevel", "--userconfig", "--node-options", "-c", "--call", "-w", "--workspace",
	"--python", "--with", "--index", "--index-url", "--extra-index-url", "--default-index", "--directory", "--project",
	"--env-file", "--with-requirements", "--with-editable", "--cache-dir", "--constraints", "--prerelease", "--refresh-package",
}

// Package returns the package that the invocation launches, if it is one of a launcher.
func (run Invocation) Package() (Package, bool) {
	args, registry := run.Args, "npm"
	switch {
	case run.Program == "npx" || run.Program == "bunx" || run.Program == "pnpx":
	case run.Program == "uvx":
		registry = "pypi"
	case (run.Program == "pnpm" || run.Program == "yarn") && len(args) > 0 && args[0].Text == "dlx":
		args = args[1:]
	default:
		return Package{}, false
	}
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case slices.Contains(launcherOptions, text), text == "-p" && registry == "pypi":
			i++
		case strings.HasPrefix(text, "--package="), strings.HasPrefix(text, "--from="):
			_, spec, _ := strings.Cut(text, "=")
			return newPackage(registry, spec, args[i:]), true
		case !strings.HasPrefix(text, "-"):
			return newPackage(registry, text, args[i:]), true
		}
	}
	return Package{}, false
}

func newPackage(registry, spec string, from []Value) Package {
	name, version, pinned := strings.Cut(spec, "==")
	if at := strings.LastIndexByte(spec, '@'); !pinned && at > 0 {
		name, version = spec[:at], spec[at+1:]
	}
	return Package{Registry: registry, Name: name, Version: version, Value: &from[0], Args: from[1:]}
}

// Bridge returns the arguments of mcp-remote, if that is what the invocation runs.
func (run Invocation) Bridge() ([]Value, bool) {
	if run.Program == "mcp-remote" {
		return run.Args, true
	}
	pkg, ok := run.Package()
	if !ok || pkg.Name != "mcp-remote" {
		return nil, false
	}
	if len(pkg.Args) > 0 && pkg.Args[0].Text == "mcp-remote" { // after --package
		return pkg.Args[1:], true
	}
	return pkg.Args, true
}

const shellForms = Braced | BracedDefault | Bare | Nested | Shell | Tilde

// SelfExpanded returns, for each argument, the forms that the started program expands by itself.
func (s *Server) SelfExpanded() []Form {
	args := s.Values(Args)
	forms := make([]Form, len(args))
	mark := func(from, to int, set Form) {
		for i := from; i < min(to, len(args)); i++ {
			forms[i] |= set
		}
	}
	// A shell may stand anywhere: after docker run, env or another wrapper.
	program, restMarked := ProgramName(s.Text(Command)), false
	for i, arg := range args {
		if set := expandsAllArguments[program]; set != 0 && !restMarked {
			mark(i, len(args), set)
			restMarked = true
		}
		script := i + 1
		if script < len(args) && args[script].Text == "--" {
			script++
		}
		if script < len(args) {
			mark(script, script+1, scriptForms(program, arg.Text, args[script].Text))
		}
		if !strings.HasPrefix(arg.Text, "-") && (i == 0 || args[i-1].Text != "-o") {
			program = ProgramName(arg.Text)
		}
	}
	if bridged, ok := s.Invocation().Bridge(); ok {
		for i := len(args) - len(bridged); i < len(args); i++ {
			if args[i].Text == "--header" {
				mark(i+1, i+2, Braced)
			}
		}
	}
	return forms
}

var expandsAllArguments = map[string]Form{
	"cmd": Percent, "powershell": shellForms | Garbled | EnvColon, "pwsh": shellForms | Garbled | EnvColon,
	"wsl": shellForms, "ssh": shellForms, "envmcp": Bare, "cross-env": Bare | Braced, "cross-var": Bare | Percent,
}

// scriptForms returns the forms that belong to the script after an option such as -c.
func scriptForms(program, option, script string) Form {
	switch program {
	case "sh", "bash", "zsh", "dash", "ash", "ksh", "fish":
		if strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.Contains(option, "c") {
			return shellForms | Plugin
		}
	case "node", "bun", "deno", "python", "python3", "ruby", "perl", "php":
		if option == "-e" || option == "-c" || option == "-r" || option == "--eval" {
			return shellForms | Garbled | Percent
		}
	}
	// Many wrappers hand a whole command line to a shell.
	if strings.Contains(script, " ") && slices.Contains([]string{"-c", "-lc", "-ic", "--call", "--command", "--stdio"}, option) {
		return shellForms
	}
	return 0
}
