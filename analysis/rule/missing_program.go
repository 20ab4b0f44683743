package rule

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var missingProgram = &Rule{
	ID:      "missing-program",
	Summary: "The command is not found on this machine, or only on the shell's PATH.",
	Local:   true,
	Server: func(p *Pass, s *model.Server) {
		has := p.Files.Machine.HasProgram
		for command := range p.values(s, model.Command) {
			switch {
			case s.Disabled():
			case model.HasSeparator(command.Text):
				checkProgramPath(p, s, command)
			case has == nil || command.Dynamic() || s.Named(model.Env, "PATH") != nil || !p.IsFirst(command.Text):
			case !has(command.Text):
				p.Note(command.Node, "%s is not on this machine's PATH", diag.Quote(command.Text)).Advise("install it, or write its whole path")
			case p.Host.Process.Desktop:
				checkShellOnly(p, command)
			}
		}
	},
}

func checkProgramPath(p *Pass, s *model.Server, command *model.Value) {
	name, isKnown := p.pathOf(s, command)
	has := p.Files.Machine.HasProgram
	switch {
	case !isKnown:
	case !p.Files.MayRun(p.Root, name):
		p.Note(command.Node, "there is no such program on this machine: %s", quotePath(name)).Advise("install it, or correct the path")
	case has != nil && p.Files.Machine.OS != "windows" && path.IsAbs(name) && !has(name):
		p.Note(command.Node, "%s may not be run", quotePath(name)).Advise(`make it executable, or put its interpreter in "command"`)
	}
}

// shellOnly matches the folders that a shell's start-up files put on PATH: those of version managers, and of a user's own installs.
var shellOnly = regexp.MustCompile(`/(\.local/bin|\.cargo/bin|go/bin|\.npm-global|\.(?:asdf|bun|deno|fnm|nodenv|nvm|pyenv|rbenv|sdkman|volta)|` +
	`fnm|fnm_multishells|mise|nvm|pnpm|(?:ana|mini)conda3)/`)

// checkShellOnly is for a host that is started from the desktop, and so without those files. On Windows, PATH does not come from them.
func checkShellOnly(p *Pass, command *model.Value) {
	machine := p.Files.Machine
	if machine.OS == "windows" || machine.Variable == nil {
		return
	}
	folders := slices.DeleteFunc(strings.Split(machine.Variable("PATH"), ":"), func(folder string) bool {
		return !path.IsAbs(folder) || !machine.HasProgram(path.Join(folder, command.Text))
	})
	if len(folders) == 0 {
		return
	}
	if match := shellOnly.FindStringSubmatch(folders[0] + "/"); match != nil {
		p.Hint(command.Node, "%s is under %s, which only your shell puts on PATH", diag.Quote(command.Text), match[1]).
			Then("%s may miss it when it is started from the desktop", p.Host.Name).
			Advise(`write the whole path that "which %s" prints, or start the host from a shell`, command.Text)
	}
}
