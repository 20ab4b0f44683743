package rule

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
)

var missingProgram = &Rule{
	ID:      "missing-program",
	Summary: "The command is not found on this machine, or only on the shell's PATH.",
	Local:   true,
	Server: func(p *Pass, s *model.Server) {
		if s.Disabled() {
			return
		}
		for command := range p.values(s, model.Command) {
			lookForProgram(p, s, command)
		}
		if word := wrappedProgram(p.launchLine()); word != nil && p.isOpen(word) {
			lookForProgram(p, s, word)
		}
	},
}

// wrappedProgram returns the one that "env" or "cmd" looks up as the host would, or nil. A word after "cmd" may be built in, unless it is a launcher.
func wrappedProgram(line model.Line) *model.Value {
	if len(line) < 2 || line[0].Inner || line[0].Steps != nil || line[0].Option("PATH") != nil {
		return nil
	}
	isLauncherInCmd := line[0].Program == "cmd" && line[1].Name != ""
	if line[0].Program == "env" || isLauncherInCmd {
		return line[1].Word
	}
	return nil
}

func lookForProgram(p *Pass, s *model.Server, command *model.Value) {
	has := p.Files.Machine.HasProgram
	ownPath := s.Named(model.Env, "PATH")
	switch {
	case model.HasSeparator(command.Text):
		checkProgramPath(p, s, command)
	case has == nil || command.Dynamic():
	case ownPath != nil:
		isKnown := len(ownPath.Vars) == 0 && !p.Host.Process.AppendsPath && p.Files.Machine.OS != "windows"
		if isKnown && p.foldersWith(command.Text, ownPath.Text) == nil {
			p.Note(command.Node, "%s is not on the PATH that the entry sets", diag.Quote(command.Text)).Advise("add its folder there")
		}
	case !p.IsFirst(command.Text):
	case !has(command.Text):
		p.Note(command.Node, "%s is not on this machine's PATH", diag.Quote(command.Text)).Advise("install it, or write its whole path")
	case p.Host.Process.Desktop && p.shellOnlyFolder(command.Text) != "":
		p.Hint(command.Node, "%s is under %s, which only your shell puts on PATH", diag.Quote(command.Text), p.shellOnlyFolder(command.Text)).
			Then("%s may miss it when it is started from the desktop", p.Host.Name).
			Advise("write its full path and add its folder to a PATH in the entry, or start the host from a shell")
	}
}

// foldersWith returns those of a Unix PATH that have a program, or may have it as they are relative.
func (p *Pass) foldersWith(program, searchPath string) (folders []string) {
	for folder := range strings.SplitSeq(searchPath, ":") {
		if !path.IsAbs(folder) || p.Files.Machine.HasProgram(path.Join(folder, program)) {
			folders = append(folders, folder)
		}
	}
	return folders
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
var shellOnly = lazy.Regexp(`/(\.local/bin|\.cargo/bin|go/bin|\.npm-global|\.(?:asdf|bun|deno|fnm|nodenv|nvm|pyenv|rbenv|sdkman|volta)|` +
	`fnm|fnm_multishells|mise|nvm|pnpm|(?:ana|mini)conda3)/`)

// shellOnlyFolder names the folder that a program is in, if a host that is started from the desktop lacks it. On Windows it has them all.
func (p *Pass) shellOnlyFolder(program string) string {
	machine := p.Files.Machine
	if machine.OS == "windows" || machine.Variable == nil {
		return ""
	}
	folders := slices.DeleteFunc(p.foldersWith(program, machine.Variable("PATH")), func(folder string) bool { return !path.IsAbs(folder) })
	if len(folders) == 0 {
		return ""
	}
	if match := shellOnly().FindStringSubmatch(folders[0] + "/"); match != nil {
		return match[1]
	}
	return ""
}
