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
		c := p.launchLine().Container()
		if c == nil {
			return
		}
		for _, option := range c.Passed() {
			word := option.ValueWord
			if v := word.Whole(); v != nil && v.Source == model.FromEnv && v.Expanded() && !v.HasDefault && !word.InScript {
				p.Warn(word.Node, "%s takes a name, and %s puts the value there", diag.Quote(option.Name), written(word, *v)).
					Advise("use %s", diag.Quote(v.Name)).ChangeTo(Unsafe, v.Name)
			}
		}
		// A Compose file may pass on more, and a wrapper may have been the one to need the variable.
		if c.Option("--env-file", "--env-host") != nil || c.Terminal != model.NeedsInput || slices.ContainsFunc(p.launchLine(), isWSL) {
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

var (
	wrapperNames    = strings.Fields("PATH HOME USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES SSH_AUTH_SOCK MSYS_NO_PATHCONV")
	wrapperPrefixes = []string{"DOCKER_", "WSL_", "CONTAINER", "XDG_"}
)

// isForWrapper reports whether a variable may be meant for docker or wsl itself.
func isForWrapper(name string) bool {
	name = strings.ToUpper(name)
	return slices.Contains(wrapperNames, name) || hasAnyPrefix(name, wrapperPrefixes...) || strings.HasSuffix(name, "_PROXY")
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
