package plan

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
)

// Conflict is a server whose copies differ.
type Conflict struct {
	Server, Message string
	// Hosts are those whose copy can win; there is a choice if they are several.
	// Excepted are those that keep their own copy, under "sync.except".
	Hosts, Excepted []string
}

// compareCopies describes, by config and server, what generating from the source would change.
// It forgets each copy that differs only as its host needs, say by a placeholder for a variable.
func (p Planner) compareCopies(configs []config, servers []adoptedServer, from *source) []map[string]string {
	changes := make([]map[string]string, len(configs))
	for i := 1; i < len(configs); i++ {
		changes[i] = p.newMerger(configs[i].request, from, "").pendingChanges()
		generated := p.newMerger(configs[i].request, from, "").asGenerated()
		for _, server := range servers {
			if server.origin != i && generated[server.name] {
				server.copies[i] = nil
			}
		}
	}
	return changes
}

// pendingChanges describes, by server, what generating would change in the entries that a target has.
func (m *merger) pendingChanges() map[string]string {
	changes := map[string]string{}
	_ = m.planSteps() // the target has been opened before
	for _, s := range m.steps {
		if m.stillStarts(s) {
			changes[s.spec.Name] = "it is disabled in the source, and on in " + m.host.Name
		} else if s.have != nil && len(s.operations) > 0 {
			changes[s.spec.Name] = "its copy in " + m.host.Name + " differs in its " + cmp.Or(DescribeRoles(s.differing), "settings")
		}
	}
	return changes
}

// asGenerated returns the servers whose entries in a target need no change, and hold nothing that pruning would take.
func (m *merger) asGenerated() map[string]bool {
	settled := map[string]bool{}
	m.prune = true
	_ = m.planSteps() // the target has been opened before
	for _, s := range m.steps {
		if s.spec != nil && s.isSettled() && s.have.Disabled() == s.spec.Disabled() {
			settled[s.spec.Name] = true
		}
	}
	return settled
}

// conflict compares the copy that the source takes with each of the others. It has no message if all agree.
func (s adoptedServer) conflict(changes []map[string]string, sync project.Sync, winners map[string]string) Conflict {
	name := s.name
	taken := s.copies[s.origin]
	conflict := Conflict{Server: name, Hosts: []string{taken.Host.ID}}
	compared := []*layer.Copy{taken}
	var messages []string
	for i, c := range s.copies {
		if c == nil || i == 0 || slices.Contains(sync.Except[c.Host.ID], name) {
			continue
		}
		differs := len(layer.Differences([]*layer.Copy{taken, c})) > 0
		switch change := changes[i][name]; {
		case differs:
			compared = append(compared, c)
		case change != "" && i == s.origin:
			messages = append(messages, "the source could not take all of it; "+change)
		case change != "":
			messages = append(messages, change)
		case c.Name != name:
			messages = append(messages, c.Host.Name+" has it under another name")
		default:
			continue
		}
		// Generating would add a second copy beside one of another name, and would undo what the source could not take from its origin.
		isChoice := c.Name == name && i != s.origin
		if isChoice {
			conflict.Hosts = append(conflict.Hosts, c.Host.ID)
		}
		if !isChoice || winners[name] == "" {
			conflict.Excepted = append(conflict.Excepted, c.Host.ID)
		}
	}
	conflict.Message = strings.Join(append(layer.Differences(compared), messages...), "; ")
	return conflict
}

// addExceptions lists the server under each of some hosts. A copy's own name goes there too, or pruning would take the copy.
func (s adoptedServer) addExceptions(except map[string][]string, hosts []string) {
	for _, c := range s.copies {
		if c != nil && slices.Contains(hosts, c.Host.ID) {
			except[c.Host.ID] = append(except[c.Host.ID], slices.Compact([]string{s.name, c.Name})...)
		}
	}
}
