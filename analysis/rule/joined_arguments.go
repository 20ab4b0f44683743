package rule

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var joinedArguments = &Rule{
	ID:      "joined-arguments",
	Summary: "An option and its value are one argument.",
	Server: func(p *Pass, s *model.Server) {
		args := s.Values(model.Args)
		for i, arg := range args {
			option, value, found := strings.Cut(arg.Text, " ")
			if !found || len(option) < 2 || option[0] != '-' || host.Replace(option, "-", -1) != option || p.Claimed(arg.Node) {
				continue
			}
			isValue := i > 0 && takesOptions(args[i-1].Text)
			isForEnv := len(p.launchLine()) > 0 && p.launchLine()[0].Program == "env"
			if isValue || isForEnv {
				continue
			}
			p.Claim(arg.Node)
			words := model.Split(arg.Text)
			r := p.Warn(arg.Node, "%s and what follows it reach the program together, as one argument", diag.Quote(option)).Advise("give each a string of its own")
			if i == 0 && p.startsLauncher() { // it knows no such option
				r.Stops(s.Name)
			}
			if len(words) > 2 && !strings.Contains(value, " -") {
				words = []string{option, value}
			}
			if len(words) > 1 {
				r.Fix(Unsafe, "Split the argument", func(e *syntax.Editor) { splitItem(e, arg.Node, words) })
			}
		}
	},
}

// startsLauncher reports whether the entry's program is one that does nothing without its arguments, such as npx or node.
func (p *Pass) startsLauncher() bool {
	line := p.launchLine()
	if len(line) == 0 {
		return false
	}
	return line[0].Starts != 0 || line[0].Subcommands != nil
}

// takesOptions reports whether an option's value is a script, or options for another program.
func takesOptions(option string) bool {
	lower := strings.ToLower(option)
	namesOptions := strings.HasPrefix(lower, "-") && containsAny(lower, "arg", "opt", "flag", "param")
	return lower == "-c" || lower == "/c" || namesOptions
}
