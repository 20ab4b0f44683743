package rule

import (
	"path"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Package check, which knows every rule, looks at the names of rules.
var invalidSetting = &Rule{
	ID:      "invalid-setting",
	Summary: "The settings name a rule or a file that does not exist, or a target that cannot be written.",
	For:     func(h *host.Host) bool { return h == host.Settings },
	File: func(p *Pass) {
		if from := p.Tree.Root.Get("sync", "from"); from.Is(syntax.String) && !p.Files.Exists(path.Join(p.Root, model.Slashed(from.Text))) {
			p.Warn(from, "%s does not exist, so nothing is kept in step", diag.Quote(from.Text))
		}
	},
}
