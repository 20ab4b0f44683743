// Package rule finds the mistakes in one config by itself. A rule has no state and names no
// host: what the host does about a mistake sets the severity and words the consequence.
package rule

import (
	"embed"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// Examples holds each rule's example, as examples/<ID>.txtar.
//
//go:embed examples
var Examples embed.FS

// LimitExceeded is the id of the finding that says that a file was not checked in full.
const LimitExceeded = "limit-exceeded"

// Rule is one kind of mistake. Its example, examples/<ID>.txtar, is both a test and its page.
type Rule struct {
	ID, Summary string
	// Off is set on a rule that runs only when the settings give it a severity.
	Off bool
	// Local is set on a rule about this machine.
	Local bool
	// Unloaded is set on a rule that also looks at the servers that the host does not load.
	Unloaded bool
	// For limits the rule to the hosts with some trait.
	For func(*host.Host) bool

	// File runs once. Server runs for each entry that parses, in the order of the list of rules.
	File   func(p *Pass)
	Server func(p *Pass, s *model.Server)
}

func listsOffers(h *host.Host) bool { return h.ListsOffers }

// eachValue makes a check of a server out of one for each string of some roles that has no finding yet.
func eachValue(roles model.Role, check func(p *Pass, s *model.Server, value *model.Value)) func(*Pass, *model.Server) {
	return func(p *Pass, s *model.Server) {
		for value := range p.values(s, roles) {
			check(p, s, value)
		}
	}
}
