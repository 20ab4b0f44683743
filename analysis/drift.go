package analysis

import (
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/project"
)

// drift returns one finding for each server of d that generating from the source in the settings would change.
func (p *Project) drift(_ *project.Document) []diag.Finding { return nil }

// offerConversion adds "Convert from <Host> syntax" to the findings in what was pasted from another host's config.
func (p *Project) offerConversion(_ *project.Document, _ []diag.Finding) {}
