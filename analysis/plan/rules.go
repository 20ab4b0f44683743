package plan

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
