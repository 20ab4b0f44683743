package rule

import (
	"path"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var shellScript = &Rule{
	ID:      "shell-script",
	Summary: "A shell does not run the command as it was meant.",
	Server: func(p *Pass, _ *model.Server) {
		line := p.launchLine()
		for i := 0; i < len(line) && !p.isLineClaimed(); i++ {
			switch c := &line[i]; {
			case c.Program == "cmd" && !c.Inner:
				checkCmdOperators(p, c)
			case c.Program == "env" && c.Operand == nil && !c.Unclear:
				checkEnvWithoutProgram(p, c)
			case c.IsShell() && c.Operand != nil && !p.Claimed(c.Operand.Node):
				checkScript(p, c)
			}
		}
	},
}

func checkScript(p *Pass, c *model.Call) {
	script := strings.TrimSpace(c.Operand.Text)
	usesArguments := containsAny(script, "$@", "$*", "$0", "$1", "$2", "${@", "${*", "${0", "${1", "${2")
	switch {
	case !c.Inner && path.Ext(script) != ".sh" && model.IsCommandLine(script) && model.SplitsCertainly(script):
		p.ReportLine(c.Operand, `without "-c", %s takes this whole text for the name of a file`, c.Program).
			FixLine(Unsafe, `Add "-c"`, func(e *lineEditor) { e.insertBefore(c.Operand, "-c") })
	case !c.Inner:
	case strings.HasSuffix(script, "&") && !strings.HasSuffix(script, `\&`):
		p.ReportLine(c.Operand, `the "&" puts the server in the background, and %s ends at once`, c.Program).
			FixLine(Unsafe, `Remove the "&"`, func(e *lineEditor) { e.set(c.Operand, strings.TrimRight(script, "& ")) })
	case len(c.Args) == 0 || usesArguments || c.Operand.Whole() != nil:
	case !strings.ContainsAny(script, " =") && needsArguments(p.launchLine().Last()):
		joinScript(p.ReportLine(c.Operand, `%s runs only this word, without the arguments after it`, c.Program), c)
	case !onlyNamesScript(c):
		p.claimLine()
		joinScript(p.WarnWord(&c.Args[0], `%s runs only the argument after "-c", so this does not reach the server`, c.Program), c)
	}
}

// onlyNamesScript reports whether one word follows a whole command line, which the shell takes for its "$0".
func onlyNamesScript(c *model.Call) bool {
	isOption := strings.HasPrefix(c.Args[0].Text, "-") && c.Args[0].Text != "--"
	return len(c.Args) == 1 && !isOption && strings.Contains(c.Operand.Text, " ")
}

func needsArguments(c *model.Call) bool {
	isLauncher := c.Starts != 0 || c.Subcommands != nil
	return isLauncher && c.Operand == nil && !c.Unclear
}

func joinScript(r *Report, c *model.Call) {
	r.Advise("write the whole command as one argument").FixLine(Unsafe, "Join the command into one argument", func(e *lineEditor) {
		var texts []string
		for i := range c.Args {
			texts = append(texts, c.Args[i].Text)
			e.remove(&c.Args[i])
		}
		e.set(c.Operand, c.Operand.Text+" "+e.join(texts))
	})
}

// checkCmdOperators looks for an operator inside a word. Only a word with a space is put in quotes on its way to cmd.
func checkCmdOperators(p *Pass, c *model.Call) {
	for i := range c.Args {
		word := &c.Args[i]
		at := strings.IndexAny(word.Text, "&|")
		if at < 1 || !strings.Contains(word.Text[:at], "://") || strings.ContainsAny(word.Text, ` "^`) || p.Claimed(word.Node) {
			continue
		}
		p.WarnWord(word, "cmd takes the %q in this URL for the end of the command, so the rest is cut off", word.Text[at:at+1]).
			Advise(`put "^" before it`).FixLine(Unsafe, `Escape it with "^"`, func(e *lineEditor) {
			e.set(word, strings.NewReplacer("&", "^&", "|", "^|").Replace(word.Text))
		})
	}
}

func checkEnvWithoutProgram(p *Pass, c *model.Call) {
	if len(c.Options) == 0 || c.Word.InScript {
		return
	}
	last := c.Options[len(c.Options)-1]
	r := p.ReportLine(last.Word, "env is given no program, and only prints the environment")
	if words := model.Split(last.Word.Text); len(words) > 1 {
		r.Advise("give each word a string of its own").Fix(Unsafe, "Split the argument", func(e *syntax.Editor) { splitItem(e, last.Word.Node, words) })
	}
}
