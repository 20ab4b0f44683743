package rule

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var launcherOption = &Rule{
	ID:      "launcher-option",
	Summary: "An option goes to the launcher, which refuses it or keeps it from the server.",
	Server: func(p *Pass, _ *model.Server) {
		for i := 0; i < len(p.launchLine()); i++ {
			c := &p.launchLine()[i]
			for j := 0; j < len(c.Options) && !p.isLineClaimed(); j++ {
				checkLauncherOption(p, c, c.Options[j])
			}
			if c.Interleaved && !c.EndedOptions && !p.isLineClaimed() {
				checkInterleaved(p, c)
			}
		}
	},
}

func checkLauncherOption(p *Pass, c *model.Call, option model.Option) {
	name := diag.Quote(option.Name)
	isConfig := strings.ContainsAny(option.Name, ":.") // as in "--@scope:registry" and "--config.name"
	switch isYes := option.Name == "-y" || option.Name == "--yes"; {
	case isConfig || p.Claimed(option.Word.Node) || strings.Contains(option.Name, "$"):
	case isYes && c.Knows("--allow-build"):
		p.WarnWord(option.Word, "pnpm 10 refuses %s, and no version needs it", name).RemoveWord(Safe, option.Word)
	case slices.Contains(c.Refuses, option.Name), c.Unlisted == model.Refused && !c.Knows(option.Name):
		r := p.ReportLine(option.Word, "%s has no option %s", c.Name, name)
		switch isComposes := c.Terminal != 0 && option.Name == "-T"; {
		case isComposes && c.Option("-i", "--interactive") == nil:
			r.SetWord(Unsafe, option.Word, strings.Replace(option.Word.Text, "T", "i", 1))
		case c.Starts == model.Script: // npx may be what was meant
			dropSwitch(r.Advise("it belongs to npx"), &option, Unsafe)
		case isYes || isComposes:
			dropSwitch(r, &option, Safe)
		case c.Starts == model.Program:
		case len(option.Name) == len("-m") || c.Terminal != 0:
			dropSwitch(r, &option, Unsafe)
		default:
			moveAfterPackage(r, c, option)
		}
	case c.Unlisted != model.Dropped || c.Knows(option.Name):
	case valueOf(c, option) != nil:
		moveAfterPackage(p.ReportLine(option.Word, "%s stands before the package, so %s takes its value for the package", name, c.Name), c, option)
	default:
		moveAfterPackage(p.WarnWord(option.Word, "%s stands before the package, so npm keeps it and the server starts without it", name), c, option)
	}
}

// valueOf returns the operand when it is evidently the value of the option before it, and the package comes later.
func valueOf(c *model.Call, option model.Option) *model.Value {
	if c.Operand == nil || option.Word != c.Options[len(c.Options)-1].Word || option.ValueWord != nil || isPackage(c.Operand) {
		return nil
	}
	_, err := strconv.Atoi(c.Operand.Text)
	for i := range c.Args {
		followsNumber := err == nil && !strings.HasPrefix(c.Args[i].Text, "-")
		if isPackage(&c.Args[i]) || followsNumber {
			return c.Operand
		}
	}
	return nil
}

func isPackage(word *model.Value) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(word.Text, "@"), "@")
	if strings.HasPrefix(name, "-") || strings.Contains(name, "://") || word.Text == "" {
		return false
	}
	isNamedForMCP := strings.Contains(name, "mcp") && !model.HasSeparator(name)
	return word.Text[0] == '@' || isNamedForMCP || known.Named(name) != nil
}

func moveAfterPackage(r *Report, c *model.Call, option model.Option) {
	pkg := c.Operand
	option.ValueWord = cmp.Or(valueOf(c, option), option.ValueWord)
	if pkg == nil {
		return
	}
	if len(c.Args) > 0 {
		pkg = &c.Args[len(c.Args)-1] // after any subcommand of the server
	}
	r.Advise("a server's options go after its package").FixLine(Unsafe, "Move it after the package", func(e *lineEditor) {
		e.insertAfter(pkg, textsOf(option)...)
		e.remove(option.Word, option.ValueWord)
	})
}

func checkInterleaved(p *Pass, c *model.Call) {
	if c.Operand == nil {
		return
	}
	for i := 0; i < len(c.Args) && c.Args[i].Text != "--"; i++ {
		word := &c.Args[i]
		if name, _, _ := strings.Cut(word.Text, "="); strings.HasPrefix(name, "-") && !c.Knows(name) {
			p.claimLine()
			p.WarnWord(word, "%s keeps %s for itself, so the server starts without it", c.Name, diag.Quote(name)).
				Advise(`put "--" before it`).FixLine(Unsafe, `Add "--"`, func(e *lineEditor) { e.insertBefore(word, "--") })
			return
		}
	}
}
