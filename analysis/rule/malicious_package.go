package rule

import (
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var maliciousPackage = &Rule{
	ID:      "malicious-package",
	Summary: "The package is listed as malware.",
	Server: func(p *Pass, s *model.Server) {
		for _, pkg := range s.Packages() {
			malware := known.Malware(pkg)
			if malware == nil {
				continue
			}
			p.claimLine()
			genuine := pkg
			genuine.Name = malware.Real
			var r *Report
			if genuine.Name != "" && p.Files.RunsInstalled(p.Document, s, genuine) { // the name may be that of its program
				r = p.Warn(pkg.Word.Node, "%s, and is fetched wherever the project's own packages are not installed", malware.Listing())
			} else {
				r = p.Error(pkg.Word.Node, "%s", malware.Listing())
			}
			r.On(pkg.Word).Advise("%s", malware.Advice())
			if server := known.Named(pkg.Name); server != nil {
				switchLauncher(r, pkg.Call, pkg, server)
			} else if genuine.Name != "" && pkg.Program == nil {
				r.SetWord(Unsafe, pkg.Word, strings.TrimSuffix(pkg.Word.Text, pkg.Spec)+genuine.Name)
			}
		}
	},
}
