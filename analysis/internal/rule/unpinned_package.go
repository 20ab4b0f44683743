package rule

import (
	"path"
	"strings"

	"mcpconf/analysis/internal/model"
)

var unpinnedPackage = &Rule{
	ID:      "unpinned-package",
	Summary: "A package or image has no exact version, so each start may run new code.",
	Off:     true,
	Server: func(p *Pass, _ *model.Server) {
		if pkg, ok := p.entry.launches(); ok && !pkg.Value.Dynamic() && !strings.HasPrefix(pkg.Name, ".") && !isAbsolute(pkg.Name) {
			if version := strings.TrimPrefix(pkg.Version, "v"); version == "" || !strings.Contains(pkg.Name, "://") && (version[0] < '0' || version[0] > '9') {
				p.Warn(pkg.Value.Node, "the package has no exact version, so each start may run new code")
			}
		}
		if d, ok := parseDockerRun(p.entry.run); ok && !d.image.Dynamic() {
			if _, tag, _ := strings.Cut(path.Base(d.image.Text), ":"); tag == "" || tag == "latest" {
				p.Warn(d.image.Node, "the image has no exact version, so each pull may bring new code")
			}
		}
	},
}
