package rule

import (
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

var dockerEnv = &Rule{
	ID:      "docker-env",
	Summary: "A variable is set for docker, and does not reach the container.",
	Server: func(p *Pass, s *model.Server) {
		d, ok := parseDockerRun(p.entry.run)
		if !ok {
			return
		}
		for _, option := range d.options {
			if option.name != "-e" && option.name != "--env" || option.valueIn == nil {
				continue
			}
			if v := option.valueIn.Whole(); v != nil && v.Source == model.FromEnv && v.Expanded() && !v.HasDefault {
				p.Warn(option.valueIn.Node, "%s takes a name, and %s puts the value there", diag.Quote(option.name), written(option.valueIn, *v)).
					Advise("use %s", diag.Quote(v.Name)).Set(Unsafe, "Change to "+diag.Quote(v.Name), v.Name)
			}
		}
		if _, ok := d.option("--env-file", "--env-host"); ok {
			return
		}
		mentioned := map[string]bool{}
		for _, arg := range s.Values(model.Args) {
			for _, word := range strings.Fields(host.Replace(strings.TrimPrefix(arg.Text, "-e"), "_", ' ')) {
				mentioned[word] = true
			}
		}
		for value := range p.values(s, model.Env) {
			if name := value.Name; !mentioned[name] && model.IsName(name) && !isForDocker(name) {
				p.Warn(value.Node, "%s is set for docker, and does not reach the container without \"-e\"", label(value.Node)).OnKey().
					Fix(Unsafe, fmt.Sprintf(`Add "-e", %q`, name), func(e *syntax.Editor) { insertBefore(e, d.image, "-e", name) })
			}
		}
	},
}

func isForDocker(name string) bool {
	name = strings.ToUpper(name)
	return strings.HasPrefix(name, "DOCKER_") || strings.HasPrefix(name, "CONTAINER") || strings.HasPrefix(name, "XDG_") || strings.HasSuffix(name, "_PROXY") ||
		slices.Contains([]string{"PATH", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES", "SSH_AUTH_SOCK", "MSYS_NO_PATHCONV"}, name)
}
