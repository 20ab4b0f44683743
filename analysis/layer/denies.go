package layer

import (
	"slices"

	"mcpconf/analysis/host"
)

// Denies reports whether one of [Setup.CommandItems] is in a deny list, and not in an allow list.
func (s *Setup) Denies(item Spot) bool {
	return slices.ContainsFunc(s.switches, func(setting *setting) bool {
		return setting.Does == host.Disables && slices.ContainsFunc(setting.values, func(list Spot) bool { return item.Node.Within(list.Node) })
	})
}
