package rule

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var commandWithArguments = &Rule{
	ID:      "command-with-arguments",
	Summary: "The command holds its arguments, and the host runs it without a shell.",
	Server: func(p *Pass, s *model.Server) {
		command := s.Value(model.Command)
		if command == nil || !isCommandLine(command.Text) || p.Host == host.Generic || p.Claimed(command.Node) {
			return
		}
		if strings.Contains(command.Text, "/") && p.Files.Exists(path.Join(p.Root, s.Text(model.Cwd), command.Text)) {
			return // a path after all, with a space in its first folder
		}
		p.Claim(command.Node)
		var r *Report
		if effect := p.Host.On.CommandLine; effect.Fatal() {
			r = p.Report(command.Node, effect, "the whole of this text is taken for the name of a program")
		} else {
			r = p.Warn(command.Node, "%s holds arguments, and %s is not documented to split it", label(command.Node), p.Host.Name)
		}
		words := splitWords(command.Text)
		if len(words) == 0 {
			r.Advise(`run it as the script of "sh -c"`)
			return
		}
		safety := Safety(!strings.ContainsAny(command.Text, `"'\`))
		r.Advise("give each argument a string of its own").Fix(safety, "Split it into the program and its arguments", func(e *syntax.Editor) {
			if command.Node.IsMember() {
				setCommand(e, command.Node, words)
			} else {
				splitItem(e, command.Node, words)
			}
		})
	},
}

func splitItem(e *syntax.Editor, item *syntax.Node, words []any) {
	e.Set(item, words[0])
	for _, word := range words[1:] {
		e.Insert(item.Parent, position(item)+1, "", word)
	}
}

// isCommandLine tells a program with arguments from a path with spaces in it.
func isCommandLine(text string) bool {
	first, rest, found := strings.Cut(strings.TrimSpace(text), " ")
	switch {
	case !found || strings.Count(first, "{") > strings.Count(first, "}") || strings.HasPrefix(first, "<") || strings.HasPrefix(first, "$("):
		return false
	case slices.Contains(launchers, model.ProgramName(first)) && !strings.Contains(rest, `\`), path.Ext(first) == ".exe":
		return true
	case !strings.ContainsAny(first, `/\`):
		// Folders are capitalised, as in "My Tools/run.sh", and programs seldom are.
		if !strings.ContainsAny(rest, `/\`) || first == strings.ToLower(first) || strings.ContainsAny(first, "=$") {
			return true
		}
	}
	return slices.ContainsFunc(strings.Fields(rest), func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return len(option) > 1 && option[0] == '-' && !strings.ContainsAny(option, `/\`)
	})
}

var launchers = []string{"npx", "uvx", "uv", "node", "python", "python3", "docker", "bunx", "bash", "sh", "env", "php"}
