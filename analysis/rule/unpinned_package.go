package rule

import (
	"strings"
	"unicode"

	"mcpconf/analysis/model"
)

var unpinnedPackage = &Rule{
	ID:      "unpinned-package",
	Summary: "A package or image has no exact version, so each start may run new code.",
	Off:     true,
	Server: func(p *Pass, _ *model.Server) {
		pkg := p.launchLine().Package()
		if pkg.Word == nil || pkg.Word.Dynamic() || strings.HasPrefix(pkg.Name, ".") || model.IsAbsolute(pkg.Name) {
			return
		}
		version := strings.TrimPrefix(pkg.Version, "v")
		isRevision := version != "" && strings.Contains(pkg.Name, "://")
		isNumber := version != "" && unicode.IsDigit(rune(version[0]))
		isExact := isRevision || isNumber
		switch {
		case pkg.Registry != model.Image && !isExact:
			p.Warn(pkg.Word.Node, "the package has no exact version, so each start may run new code").On(pkg.Word)
		case version == "" || version == "latest":
			p.Warn(pkg.Word.Node, "the image has no exact version, so each pull may bring new code").On(pkg.Word)
		}
	},
}
