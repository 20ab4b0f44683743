package model

import (
	"slices"
	"strings"
)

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
	program := ProgramName(s.Text(Command))
	restMarked := false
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
		isShellSetting := i > 0 && args[i-1].Text == "-o" // bash -o pipefail
		if !strings.HasPrefix(arg.Text, "-") && !isShellSetting {
			program = ProgramName(arg.Text)
		}
	}
	if bridged, ok := s.Line().Bridge(); ok && len(bridged) > 0 && !bridged[0].InScript {
		first := slices.IndexFunc(args, func(arg Value) bool { return arg.Node == bridged[0].Node })
		for i := max(first, 0); i < len(args); i++ {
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
