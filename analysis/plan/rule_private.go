package plan

import (
	"slices"

	"mcpconf/analysis/codec"
)

func (m *merger) isPrivate() bool { return m.Files.IsPrivate(m.Path) }

// specs returns the source's servers. On the way from a private file to a shared one, whatever would be masked counts as a secret.
func (m *merger) specs() []codec.Spec {
	specs := m.source.specs
	isPrivate := func(spec codec.Spec) bool { return spec.Private }
	if !m.keeps(PrivateStaysPrivate) || m.copySecrets || !slices.ContainsFunc(specs, isPrivate) || m.isPrivate() {
		return specs
	}
	specs = slices.Clone(specs)
	for i, spec := range specs {
		if spec.Private {
			specs[i] = spec.Masked()
		}
	}
	return specs
}

// closeUserFiles makes each new user-level file readable only by its owner. Sooner or later it gets a secret.
func (p Planner) closeUserFiles(plan *Plan) {
	for _, t := range plan.Targets {
		for i, change := range t.Changes {
			if change.Create && p.Files.IsUsers(change.Path) && p.keeps(PrivateStaysPrivate) {
				t.Changes[i].Private = true
			}
		}
	}
}
