package rule

import (
	"iter"
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
	"slices"
	"strings"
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
	claimed      map[*syntax.Node]bool
	claimedWords map[*model.Value]bool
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
type question struct {
	rule, name string
	server     *model.Server
}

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
	validation
}

// Claim keeps later rules away from a node, and reports whether it was free.
func (p *Pass) Claim(n *syntax.Node) bool {
	wasFree := !p.claimed[n]
	p.claimed[n] = true
	return wasFree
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
	key := question{p.rule.ID, name, nil}
	if p.options.EachServer {
		key.server = p.entry.server
	}
	first := !p.asked[key]
	p.asked[key] = true
	return first
}

// SetServer names the server that the findings from here on are about. Nil stands for none.
func (p *Pass) SetServer(s *model.Server) { p.entry.server = s }

// failure is the effect of an entry that passes the host's checks and cannot work.
func (p *Pass) failure() diag.Effect { return p.Host.Process.Start.Failure() }

// neverStarts reports whether the file only describes its servers.
func (p *Pass) neverStarts() bool { return p.Host.Process.Start == host.Never }

// values yields the strings of some roles that no finding accounts for yet.
func (p *Pass) values(s *model.Server, roles model.Role) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		for value := range s.Strings(roles) {
			if !p.Claimed(value.Node) && !yield(value) {
				return
			}
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// written quotes a variable for a message, without its default, which may be a secret.
func written(value *model.Value, v model.Var) string {
	text := value.Text[v.Start:v.End]
	if len(v.Default) > 0 {
		if at := strings.LastIndex(text, v.Default); at >= 0 {
			text = text[:at] + secret.Hide(v.Name, secret.Hide(value.Name, v.Default)) + text[at+len(v.Default):]
		}
	}
	return diag.Quote(secret.Redact(text))
}
