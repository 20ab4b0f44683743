package rule

import "mcpconf/analysis/model"

var unpinnedPackage = &Rule{
	ID:      "unpinned-package",
	Summary: "A package or image has no exact version, so each start may run new code.",
	Off:     true,
	Server: func(p *Pass, s *model.Server) {
		for _, pkg := range s.Packages() {
			switch {
			case !p.Files.Floats(p.Document, s, pkg):
			case pkg.Registry != model.Image:
				p.Warn(pkg.Word.Node, "the package has no exact version, so each start may run new code").On(pkg.Word)
			case pkg.Version == "" || pkg.Version == "latest":
				p.Warn(pkg.Word.Node, "the image has no exact version, so each pull may bring new code").On(pkg.Word)
			}
		}
	},
}
