package rule

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var launcherInArguments = &Rule{
	ID:      "launcher-in-arguments",
	Summary: "The command is a name for the server, and the launcher is its first argument.",
	Server: func(p *Pass, s *model.Server) {
		c := p.launchLine().Last()
		if len(p.launchLine()) != 1 || c.Name != "" || len(c.Args) == 0 || !p.isOpen(c.Word) || model.HasSeparator(c.Word.Text) {
			return
		}
		pkg := model.ParseLine(&c.Args[0], c.Args[1:]).Package()
		// Any other command may be a wrapper, such as dotenv, and a server may be named after its wrapper.
		command := diag.Fold(c.Word.Text)
		namesPackage := len(command) > 2 && strings.Contains(diag.Fold(pkg.Name), command)
		namesEntry := command == diag.Fold(s.Name) && !containsAny(command, "proxy", "wrap", "run", "env", "box", "gate", "guard", "shield", "sudo")
		namesServer := namesPackage || namesEntry
		if pkg.Word == nil || !namesServer {
			return
		}
		launcher := &c.Args[0]
		p.WarnWord(c.Word, "%s is taken for the program, and %s only for its argument", diag.Quote(c.Word.Text), diag.Quote(launcher.Text)).
			Advise("make %s the command", diag.Quote(launcher.Text)).
			FixLine(Unsafe, "Run "+diag.Quote(launcher.Text), func(e *lineEditor) { e.set(c.Word, launcher.Text); e.remove(launcher) })
	},
}
