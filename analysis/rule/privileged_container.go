package rule

import (
	"regexp"
	"strings"

	"mcpconf/analysis/model"
)

var privilegedContainer = &Rule{
	ID:      "privileged-container",
	Summary: "A container is given the whole machine.",
	Server: func(p *Pass, _ *model.Server) {
		c := p.launchLine().Container()
		if c == nil {
			return
		}
		for _, option := range c.Options {
			if grant := grantOf(c, option); grant != "" {
				p.Warn(option.Word.Node, "this gives the server %s, so its container no longer confines it", grant).On(option.Word).
					Advise("give it only what it needs")
				return
			}
		}
	},
}

var (
	mountsRoot   = regexp.MustCompile(`^(/|[A-Za-z]:[\\/]):|(^|,)(source|src)=(/|[A-Za-z]:[\\/])(,|$)`)
	mountsEngine = regexp.MustCompile(`^[^:=]*/(docker|podman)\.sock:|(^|,)(source|src)=[^,]*/(docker|podman)\.sock(,|$)`)
)

func grantOf(c *model.Call, option model.Option) string {
	mounts := option.Name == "-v" || option.Name == "--volume" || option.Name == "--mount"
	switch {
	case option.Name == "--privileged" && c.Option(option.Name) != nil:
		return "every device and capability of this machine"
	case option.Name == "--cap-add" && strings.EqualFold(option.Value, "all"):
		return "every capability"
	case mounts && mountsRoot.MatchString(option.Value):
		return "every file of this machine"
	case mounts && mountsEngine.MatchString(option.Value):
		return "control of the container engine"
	}
	return ""
}
