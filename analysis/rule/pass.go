package rule

import (
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// Pass is one check of one file.
type Pass struct {
	*project.Document
	Files    *project.Project
	options  Options
	settings *project.Settings

	// rules holds those that run.
	rules    []*Rule
	rule     *Rule
	entry    entry
	findings []*diag.Finding
	// claimed holds the nodes that already have a finding, so that one mistake gives one.
	claimed map[*syntax.Node]bool
	// raised counts the findings, whether kept or not.
	raised int
	// omitted is the worst severity among those past the limit.
	omitted diag.Severity

	// Worked out once, when a rule first asks.
	outside    validation
	usedInputs map[string]bool
	asked      map[question]bool
	variables  *codec.Variables
	sharing    sharing
}

// A question is a rule's asking about a name.
type question struct{ rule, name string }

// entry is what the rules have learnt so far about the server in hand.
type entry struct {
	server  *model.Server
	variant *shape.Schema
	line    model.Line
	// launch is the well-known server that line starts, once a rule has asked.
	launch *knownLaunch

	// What a finding already accounts for, so that later rules pass it over.
	claimed       bool // the whole entry
	targetClaimed bool // that it has no command or URL
	claimedWords  map[*model.Value]bool
	validation
}

// Claim keeps later rules away from a node, and reports whether it was free.
func (p *Pass) Claim(n *syntax.Node) bool {
	if p.claimed[n] {
		return false
	}
	if p.claimed == nil {
		p.claimed = map[*syntax.Node]bool{}
	}
	p.claimed[n] = true
	return true
}

// Claimed reports whether a finding accounts for n, or for a value around it.
func (p *Pass) Claimed(n *syntax.Node) bool {
	for ; n != nil && len(p.claimed) > 0; n = n.Parent {
		if p.claimed[n] {
			return true
		}
	}
	return false
}

// claimEntry keeps later rules away from the whole of the server in hand.
func (p *Pass) claimEntry() { p.entry.claimed = true }

// IsFirst reports whether this is the first time that the rule in hand asks about a name: one missing program is one finding.
func (p *Pass) IsFirst(name string) bool {
	key := question{p.rule.ID, name}
	if p.asked == nil {
		p.asked = map[question]bool{}
	}
	first := !p.asked[key]
	p.asked[key] = true
	return first
}

// SetServer names the server that the findings from here on are about. Nil stands for none.
func (p *Pass) SetServer(s *model.Server) { p.entry.server = s }

// Variant returns the schema of the server in hand.
func (p *Pass) Variant() *shape.Schema { return p.entry.variant }

// failure is the effect of an entry that passes the host's checks and cannot work.
func (p *Pass) failure() diag.Effect { return p.Host.Process.Start.Failure() }

// neverStarts reports whether the file only describes its servers.
func (p *Pass) neverStarts() bool { return p.Host.Process.Start == host.Never }
