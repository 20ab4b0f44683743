package rule

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var wslEnv = &Rule{
	ID:      "wsl-env",
	Summary: "A variable is set for wsl, and does not reach the server in Linux.",
	Server: func(p *Pass, s *model.Server) {
		list := s.Named(model.Env, "WSLENV")
		mayNameAny := list != nil && list.Dynamic()
		if !slices.ContainsFunc(p.launchLine(), isWSL) || mayNameAny {
			return
		}
		shared := map[string]bool{"WSLENV": true}
		if list != nil {
			for item := range strings.SplitSeq(list.Text, ":") {
				name, flags, _ := strings.Cut(item, "/")
				shared[strings.ToUpper(name)] = !strings.Contains(flags, "w") || strings.Contains(flags, "u") // "/w" is for the other way
			}
		}
		for _, arg := range s.Values(model.Args) { // the line may set a variable by itself
			for word := range strings.FieldsSeq(arg.Text) {
				if name, _, ok := strings.Cut(word, "="); ok {
					shared[strings.ToUpper(name)] = true
				}
			}
		}
		var lost []string
		var first *model.Value
		for value := range p.values(s, model.Env) {
			if name := strings.ToUpper(value.Name); !shared[name] && !isForWrapper(name) {
				first = cmp.Or(first, value)
				lost = append(lost, value.Name)
			}
		}
		if first == nil {
			return
		}
		names := strings.Join(lost, ":")
		p.Warn(first.Node, `wsl passes on only the variables that "WSLENV" names, so %s does not reach the server`, diag.Label(first.Node)).OnKey().
			Fix(Unsafe, `Name them in "WSLENV"`, func(e *syntax.Editor) {
				if list == nil {
					e.Add(first.Node.Parent, "WSLENV", names)
				} else {
					e.Set(list.Node, strings.TrimPrefix(list.Text+":"+names, ":"))
				}
			})
	},
}

func isWSL(c model.Call) bool { return c.Program == "wsl" }
