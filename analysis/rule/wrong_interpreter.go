package rule

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var wrongInterpreter = &Rule{
	ID:      "wrong-interpreter",
	Summary: "A script's interpreter is not found on this machine, or is not the one that has its packages.",
	Local:   true,
	Server: func(p *Pass, s *model.Server) {
		command := s.Value(model.Command)
		if s.Disabled() || !p.isOpen(command) || p.Files.Machine.HasProgram == nil {
			return
		}
		checkLanguage(p, command)
		checkVirtualEnvironment(p, s, command)
		if name, isKnown := p.pathOf(s, command); isKnown && model.HasSeparator(command.Text) && p.Files.Machine.OS != "windows" {
			checkInterpreter(p, s, command, name)
		}
	},
}

// checkInterpreter looks for the program that a script's first line names. So a full path to npx still needs node on PATH.
func checkInterpreter(p *Pass, s *model.Server, command *model.Value, script string) {
	has := p.Files.Machine.HasProgram
	line, isScript := strings.CutPrefix(p.Files.FirstLine(p.Root, script), "#!")
	words := strings.Fields(line)
	switch {
	case !isScript || len(words) == 0 || !path.IsAbs(words[0]):
	case strings.HasSuffix(line, "\r"):
		p.Note(command.Node, "%s has Windows line ends, which spoil its first line", quotePath(script)).Advise("save it with LF")
	case !has(words[0]):
		p.Note(command.Node, "%s is run by %s, which is not on this machine", quotePath(script), quotePath(words[0])).Advise("install it again")
	case path.Base(words[0]) != "env" || len(words) != 2 || s.Named(model.Env, "PATH") != nil:
	case p.Host.Process.Desktop && p.shellOnlyFolder(words[1]) != "":
		p.Hint(command.Node, "%s needs %s, which only your shell puts on PATH", diag.Quote(path.Base(script)), diag.Quote(words[1])).
			Then("%s may miss it when it is started from the desktop", p.Host.Name).Advise("add its folder to a PATH in the entry")
	case !has(words[1]):
		p.Note(command.Node, "%s needs %s, which is not on this machine's PATH", diag.Quote(path.Base(script)), diag.Quote(words[1])).
			Advise("install it, or add its folder to a PATH in the entry")
	}
}

func checkLanguage(p *Pass, command *model.Value) {
	script := p.launchLine().Script()
	if script == nil {
		return
	}
	runs := map[string]string{".py": "python", ".js": "node", ".mjs": "node", ".cjs": "node"}
	program, wanted := strings.TrimRight(model.ProgramName(command.Text), "0123456789."), runs[path.Ext(script.Text)]
	if wanted != "" && program != wanted && slices.Contains([]string{"node", "python"}, program) {
		p.Note(command.Node, "%s cannot run %s", program, diag.Quote(path.Base(script.Text))).Advise("start it with %s", wanted)
	}
}

// checkVirtualEnvironment finds the system's Python starting a script whose packages were installed beside it.
func checkVirtualEnvironment(p *Pass, s *model.Server, command *model.Value) {
	isSystems := !model.HasSeparator(command.Text) || strings.HasPrefix(command.Text, "/usr/")
	script := p.script()
	if !isSystems || script == nil || !strings.HasPrefix(model.ProgramName(command.Text), "python") {
		return
	}
	name, isKnown := p.pathOf(s, script)
	isSetUp := slices.ContainsFunc([]string{"PATH", "PYTHONPATH"}, func(name string) bool { return s.Named(model.Env, name) != nil })
	isActive := !p.Host.Process.Desktop && p.Files.Machine.HasVariable != nil && p.Files.Machine.HasVariable("VIRTUAL_ENV")
	if !isKnown || isSetUp || isActive || p.Files.Machine.HasFile == nil {
		return
	}
	for _, near := range []string{".venv", "venv", "../.venv", "../venv"} {
		if folder := path.Join(path.Dir(model.Slashed(name)), near); p.Files.MayExist(p.Root, folder+"/pyvenv.cfg") {
			p.Hint(command.Node, "%s does not see the packages in %s", diag.Quote(command.Text), quotePath(folder)).
				Advise("write the whole path of the python in that folder")
			return
		}
	}
}
