package plan

import (
	"cmp"
	"slices"

	"mcpconf/analysis/project"
)

// Rule is one of the ways in which a write does no harm.
type Rule uint8

// The rules. They combine into sets with |.
const (
	HostsKeepWorking    Rule = 1 << iota // no host stops, loses a server or runs one differently, unless that was asked for
	DenialsHold                          // nothing becomes allowed that the source's host or the target denied
	CredentialsStayHome                  // a credential goes only where it went
	SecretsSurvive                       // only removing and pruning discard a secret's last copy
	PrivateStaysPrivate                  // nothing private becomes shared
	ValuesArrive                         // a value arrives as it was meant, or the server is skipped
)

// safeguard is how a rule is kept. Each function may be nil.
type safeguard struct {
	Rule
	// checkStep says what harm a change to one entry would do, and checkHost what the whole plan would do to one host.
	checkStep func(*Plan, *merger, *step) string
	checkHost func(*trial) []harm
}

// safeguards lists those that the judge applies. Where a rule can be kept by writing something else, the place
// that decides the value asks [Planner.keeps], and the judge is left with what only skipping or refusing averts.
func (p Planner) safeguards() []safeguard {
	return slices.DeleteFunc([]safeguard{
		{Rule: HostsKeepWorking, checkHost: harmsToHost},         // rule_hosts.go, spare.go
		{Rule: DenialsHold, checkHost: liftedLimits},             // rule_denials.go, source_limits.go, rename_limits.go
		{Rule: CredentialsStayHome, checkHost: strayCredentials}, // rule_credentials.go
		{Rule: SecretsSurvive, checkStep: discardedSecret},       // rule_secrets.go
		{Rule: PrivateStaysPrivate},                              // rule_private.go
		{Rule: ValuesArrive},                                     // package codec
	}, func(guard safeguard) bool { return !p.keeps(guard.Rule) })
}

func (p Planner) keeps(r Rule) bool { return p.Without&r == 0 }

func (p Planner) userView() *project.Project { return cmp.Or(p.User, p.Files) }

// after returns a planner over the files as they are once some changes are made.
func (p Planner) after(changes []Change) Planner {
	texts := map[string]string{}
	var deleted []string
	for _, change := range changes {
		if change.Delete {
			deleted = append(deleted, change.Path)
		} else {
			texts[change.Path] = change.After
		}
	}
	p.Files = p.Files.With(texts, deleted)
	return p
}
