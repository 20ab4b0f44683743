package rule

import (
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var dockerEnv = &Rule{
	ID:      "docker-env",
	Summary: "A variable is set for docker, and does not reach the container.",
	Server: func(p *Pass, s *model.Server) {
		c := p.entry.line.Container()
		if c == nil {
			return
		}
		for _, option := range c.Passed() {
			if v := option.ValueWord.Whole(); v != nil && v.Source == model.FromEnv && v.Expanded() && !v.HasDefault && !option.ValueWord.InScript {
				p.Warn(option.ValueWord.Node, "%s takes a name, and %s puts the value there", diag.Quote(option.Name), written(option.ValueWord, *v)).
					Advise("use %s", diag.Quote(v.Name)).Set(Unsafe, "Change to "+diag.Quote(v.Name), v.Name)
			}
		}
		// A Compose file may pass on more, and a wrapper may have been the one to need the variable.
		if c.Option("--env-file", "--env-host") != nil || c.Terminal != model.NeedsInput || slices.ContainsFunc(p.entry.line, isWSL) {
			return
		}
		mentioned := mentionedNames(s)
		for value := range p.values(s, model.Env) {
			if name := value.Name; !mentioned[name] && model.IsName(name) && !isForWrapper(name) {
				p.Warn(value.Node, "%s is set for docker, and does not reach the container without \"-e\"", diag.Label(value.Node)).OnKey().
					FixLine(Unsafe, fmt.Sprintf(`Add "-e", %q`, name), func(e *lineEditor) { e.insertBefore(c.Operand, "-e", name) })
			}
		}
	},
}

func isForWrapper(name string) bool {
	name = strings.ToUpper(name)
	return strings.HasPrefix(name, "DOCKER_") || strings.HasPrefix(name, "WSL_") || strings.HasPrefix(name, "CONTAINER") || strings.HasPrefix(name, "XDG_") || strings.HasSuffix(name, "_PROXY") ||
		slices.Contains([]string{"PATH", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES", "SSH_AUTH_SOCK", "MSYS_NO_PATHCONV"}, name)
}

// mentionedNames holds the words of the arguments that could be the name of a variable.
func mentionedNames(s *model.Server) map[string]bool {
	mentioned := map[string]bool{}
	for _, arg := range s.Values(model.Args) {
		for word := range strings.FieldsSeq(host.Replace(strings.TrimPrefix(arg.Text, "-e"), "_", ' ')) {
			mentioned[word] = true
		}
	}
	return mentioned
}
