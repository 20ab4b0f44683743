package rule

import (
	"strings"

	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
)

var privilegedContainer = &Rule{
	ID:      "privileged-container",
	Summary: "A container is given the whole machine.",
	Server: func(p *Pass, s *model.Server) {
		for _, c := range s.Calls() {
			if c.Terminal == 0 { // it starts no container
				continue
			}
			for _, option := range c.Options {
				if grant := grantOf(c, option); grant != "" {
					p.Warn(option.Word.Node, "this gives the server %s, so its container no longer confines it", grant).On(option.Word).
						Advise("give it only what it needs")
					return
				}
			}
		}
	},
}

var (
	mountsRoot   = lazy.Regexp(`^(/|[A-Za-z]:[\\/]):|(^|,)(source|src)=(/|[A-Za-z]:[\\/])(,|$)`)
	mountsEngine = lazy.Regexp(`^[^:=]*/(docker|podman)\.sock:|(^|,)(source|src)=[^,]*/(docker|podman)\.sock(,|$)`)
)

func grantOf(c *model.Call, option model.Option) string {
	mounts := option.Name == "-v" || option.Name == "--volume" || option.Name == "--mount"
	switch {
	case option.Name == "--privileged" && c.Option(option.Name) != nil:
		return "every device and capability of this machine"
	case option.Name == "--cap-add" && strings.EqualFold(option.Value, "all"):
		return "every capability"
	case option.Name == "--pid" && option.Value == "host":
		return "every process of this machine"
	case mounts && mountsRoot().MatchString(option.Value):
		return "every file of this machine"
	case mounts && mountsEngine().MatchString(option.Value):
		return "control of the container engine"
	}
	return ""
}
