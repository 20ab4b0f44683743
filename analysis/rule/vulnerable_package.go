package rule

import (
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var vulnerablePackage = &Rule{
	ID:      "vulnerable-package",
	Summary: "The pinned version of a well-known server has a published advisory.",
	Server: func(p *Pass, s *model.Server) {
		for _, pkg := range s.Packages() {
			advisories := known.Advisories(pkg)
			if len(advisories) == 0 || advisories[0].Malware {
				continue
			}
			var ids []string
			for _, advisory := range advisories {
				ids = append(ids, advisory.IDs...)
			}
			last := advisories[len(advisories)-1]
			r := p.Warn(pkg.Word.Node, "this version %s (%s)", last.Fault, strings.Join(ids, ", ")).On(pkg.Word).Advise("use %s or later", last.Fixed)
			if pkg.Registry != model.Image { // whose tags have spellings of their own
				r.SetWord(Unsafe, pkg.Word, strings.TrimSuffix(pkg.Word.Text, pkg.Version)+last.Fixed)
			}
		}
	},
}
