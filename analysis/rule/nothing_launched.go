package rule

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var nothingLaunched = &Rule{
	ID:      "nothing-launched",
	Summary: "The launch line installs a package, or names none, and so starts no server.",
	Server: func(p *Pass, s *model.Server) {
		c := p.launchLine().Last()
		args := s.Field(model.Args)
		if c.Word == nil || c.Unclear || p.Claimed(c.Word.Node) || p.mayLackArguments(args) {
			return
		}
		at := cmp.Or(c.Subcommand, c.Word)
		if len(c.Options) > 0 {
			at = c.Options[len(c.Options)-1].Word
		}
		switch pkg := p.launchLine().Package(); {
		case c.Starts == model.Nothing && p.launchLine().MayCleanUp():
		case c.Starts == model.Nothing:
			r := p.ReportLine(c.Subcommand, "%s only installs, and then ends", c.Name)
			offerLauncher(p, r, c)
		case c.Operand == nil && pkg.Word != nil:
			r := p.ReportLine(pkg.Word, "%s is told which package to fetch, and not which program to run", c.Name)
			if server := known.Launched(pkg); server != nil && len(server.Programs) > 0 {
				r.FixLine(Unsafe, "Add "+diag.Quote(server.Programs[0]), func(e *lineEditor) { e.insertAfter(pkg.Word, server.Programs[0]) })
			}
		case args == nil && runsPackage(c) && host.LayersOf(p.Host).Merge != host.Whole:
			p.WarnWord(at, "%s is given no package, unless another file adds the arguments", c.Name)
		case c.Operand == nil && runsPackage(c):
			p.ReportLine(at, "%s is given no package", c.Name)
		case c.Operand == nil && c.Terminal != 0 && !mayHaveTakenOperand(c):
			p.ReportLine(at, "%s is given no image or container", c.Name)
		case c.Starts == model.Container && c.Terminal != model.RefusesTTY && p.isOpen(c.Operand) && !strings.Contains(c.Operand.Text, " "):
			p.ReportLine(c.Operand, "%s needs a command after the container", c.Name)
		case c.OtherCommands != nil && p.isOpen(c.Operand) && !isCommandOf(c):
			r := p.ReportLine(c.Operand, "%s has no command %s", c.Name, diag.Quote(c.Operand.Text))
			if words := missingCommand(c); words != nil {
				r.FixLine(Unsafe, "Add "+diag.Quote(strings.Join(words, " ")), func(e *lineEditor) { e.insertBefore(c.Operand, words...) })
			}
		}
	},
}

// mayLackArguments reports whether another finding, or another file, may account for the arguments that are not there.
func (p *Pass) mayLackArguments(args *model.Field) bool {
	hasFinding := func(n *syntax.Node) bool { return p.claimed[n] || n.Kind == syntax.Missing }
	if slices.ContainsFunc(p.entry.server.Node.Children, hasFinding) {
		return true
	}
	if args == nil || len(args.Values) == 0 {
		isInvalid := args != nil && args.Invalid
		return isInvalid || len(p.validate().unknown) > 0
	}
	return slices.ContainsFunc(args.Node.Children, hasFinding)
}

// mayHaveTakenOperand reports whether the last word was read as the value of an option that may be a new switch.
func mayHaveTakenOperand(c *model.Call) bool {
	last := len(c.Options) - 1
	return last >= 0 && c.Options[last].ValueWord != nil && strings.HasPrefix(c.Options[last].Name, "--")
}

// isCommandOf allows for npm, which takes the start of a command for the whole.
func isCommandOf(c *model.Call) bool {
	return slices.ContainsFunc(slices.Concat(c.OtherCommands, slices.Collect(maps.Keys(c.Subcommands))), func(command string) bool {
		return strings.HasPrefix(command, c.Operand.Text)
	})
}

func missingCommand(c *model.Call) []string {
	_, hasTools := c.Subcommands["tool"]
	_, hasExec := c.Subcommands["exec"]
	switch {
	case hasExec:
		return []string{"exec", "--"}
	case hasTools && path.Ext(c.Operand.Text) != ".py" && c.Option("--directory", "--project") == nil:
		return []string{"tool", "run"}
	}
	return []string{"run"}
}

// offerLauncher offers to run the package that a line installs.
func offerLauncher(p *Pass, r *Report, c *model.Call) {
	launcher := []string{"uvx"}
	switch c.Program {
	case "npm", "pnpm", "yarn":
		launcher = []string{"npx", "-y"}
	case "bun":
		launcher = []string{"bunx"}
	}
	packages := slices.DeleteFunc(slices.Clone(c.Args), func(arg model.Value) bool { return strings.HasPrefix(arg.Text, "-") })
	if len(packages) != 1 || len(p.entry.server.Line()) > 1 || c.Subcommand.Text == "pull" || path.Ext(packages[0].Text) == ".txt" {
		return
	}
	r.Advise("run the package with %s", launcher[0]).FixLine(Unsafe, "Run it with "+launcher[0], func(e *lineEditor) {
		e.set(c.Word, launcher[0])
		args := p.entry.server.Values(model.Args)
		for i := range args {
			if args[i].Node == packages[0].Node {
				e.insertBefore(&args[i], launcher[1:]...)
			} else {
				e.remove(&args[i])
			}
		}
	})
}
