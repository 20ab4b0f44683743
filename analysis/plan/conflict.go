package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

// Conflict is a server whose copies differ.
type Conflict struct {
	Server, Message string
	// Hosts are those whose copy can win, and Excepted those that keep their own copy, under "sync.except".
	Hosts, Excepted []string
	// IsChoice is set when a winner would settle it, and Renames when that changes the name of a copy.
	IsChoice, Renames bool
	// Values holds, by host, the settings of its copy that some other lacks, with secrets masked.
	Values map[string][]string
}

// copyState is what a config's copy of a server is to the source.
type copyState struct {
	// change describes what generating would do to it.
	change string
	// isGenerated is set when it differs only as its host needs, say by a placeholder for a variable.
	isGenerated bool
	// isSkipped is set when generating cannot write the server there.
	isSkipped bool
}

// conflicts compares each server's copies with the source. It also returns, by host, the names that "sync.except" has to gain.
func (p Planner) conflicts(configs []config, servers []adoptedServer, from *source, root string, winners map[string]string) ([]Conflict, map[string][]string) {
	states := make([]map[string]copyState, len(configs))
	for i := 1; i < len(configs); i++ {
		states[i] = p.newMerger(configs[i].request, from, root).copyStates()
		for name := range p.newMerger(configs[i].request, from, root).asGenerated() {
			states[i][name] = copyState{isGenerated: true}
		}
	}
	known := p.ownSettings(root).Sync().Except
	imported := from.names()
	var conflicts []Conflict
	except := map[string][]string{}
	for _, server := range servers {
		server.copies = slices.Clone(server.copies)
		for i, c := range server.copies {
			isGenerated := i != server.origin && states[i][server.name].isGenerated
			isExcepted := i > 0 && c != nil && slices.Contains(known[c.Host.ID], server.name)
			if isGenerated || isExcepted {
				server.copies[i] = nil
			}
		}
		conflict := server.leftBehind()
		if slices.Contains(imported, server.name) {
			conflict = server.conflict(configs, states, winners[server.name] != "")
		}
		if conflict.Message != "" {
			conflicts = append(conflicts, conflict)
			server.addExceptions(except, conflict.Excepted)
		}
	}
	return conflicts, except
}

// copyStates describes, by server, what generating would do to the entries that a target has.
func (m *merger) copyStates() map[string]copyState {
	states := map[string]copyState{}
	_ = m.planSteps() // the target has been opened before
	for _, s := range m.steps {
		if s.spec == nil || s.have == nil {
			continue
		}
		switch loss, isSkipped := s.skipped(); {
		case m.stillStarts(s):
			states[s.spec.Name] = copyState{change: "it is disabled in the source, and on in " + m.host.Name}
		case isSkipped:
			states[s.spec.Name] = copyState{change: "it cannot be generated for " + m.host.Name + ": " + loss.Message, isSkipped: true}
		case len(s.operations) > 0:
			states[s.spec.Name] = copyState{change: "its copy in " + m.host.Name + " differs in its " + cmp.Or(DescribeRoles(s.differing), "settings")}
		}
	}
	return states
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

// leftBehind protects the copies of a server that the source could not take, or pruning would remove them.
func (s adoptedServer) leftBehind() Conflict {
	conflict := Conflict{Server: s.name, Values: map[string][]string{}}
	for _, c := range s.copies[1:] {
		if c != nil {
			conflict.Message = "the source could not take it"
			conflict.Excepted = append(conflict.Excepted, c.Host.ID)
		}
	}
	return conflict
}

// conflict compares the copy that the source takes with each of the others. It has no message if all agree.
func (s adoptedServer) conflict(configs []config, states []map[string]copyState, hasWinner bool) Conflict {
	taken := s.copies[s.origin]
	if taken == nil {
		return Conflict{} // the settings have an exception for it already
	}
	conflict := Conflict{Server: s.name, Hosts: []string{taken.Host.ID}}
	compared, shown := []*layer.Copy{taken}, []*layer.Copy{taken}
	var messages []string
	for i, c := range s.copies {
		if c == nil || i == 0 {
			continue
		}
		state := states[i][s.name]
		switch {
		case len(layer.Differences([]*layer.Copy{taken, c})) > 0:
			compared = append(compared, c)
		case state.change != "" && i == s.origin:
			messages = append(messages, "the source could not take all of it; "+state.change)
		case state.change != "":
			messages = append(messages, state.change)
		case c.Name != s.name:
			messages = append(messages, c.Host.Name+" has it under another name")
		default:
			continue
		}
		// Generating would undo what the source could not take from its origin, and would add a second copy beside one of another name.
		canFollow := i != s.origin && !state.isSkipped
		if !canFollow || !hasWinner || c.Name != s.name {
			conflict.Excepted = append(conflict.Excepted, c.Host.ID)
		}
		if i == s.origin {
			continue
		}
		shown = append(shown, c)
		if !configs[i].private {
			conflict.Hosts = append(conflict.Hosts, c.Host.ID)
		}
		conflict.IsChoice = conflict.IsChoice || canFollow
		conflict.Renames = conflict.Renames || c.Name != s.name
	}
	conflict.Message = strings.Join(append(layer.Differences(compared), messages...), "; ")
	conflict.Values = differingValues(shown)
	return conflict
}

// differingValues returns, by host, the settings that not all the copies have. What they run or contact is in the message.
func differingValues(copies []*layer.Copy) map[string][]string {
	settings := make([]map[string]string, len(copies))
	count := map[string]int{}
	for i, c := range copies {
		settings[i] = shownSettings(codec.Meaning(c.Server, c.Host))
		for meaning := range settings[i] {
			count[meaning]++
		}
	}
	values := map[string][]string{}
	for i, c := range copies {
		maps.DeleteFunc(settings[i], func(meaning, _ string) bool { return count[meaning] == len(copies) })
		if len(settings[i]) > 0 {
			values[c.Host.ID] = slices.Sorted(maps.Values(settings[i]))
		}
	}
	return values
}

// shownSettings spells each value of a server for a person, by what it means.
func shownSettings(spec codec.Spec) map[string]string {
	shown := map[string]string{}
	for _, setting := range spec.Settings {
		switch {
		case setting.Role.Has(model.Type | model.Command | model.Args | model.URL | model.Description):
		case setting.Role == model.Enabled && !setting.On:
			shown["off"] = "switched off"
		case setting.Role.Has(model.Timeouts):
			shown[setting.Duration.String()] = setting.Node.Key + "=" + setting.Duration.String()
		default:
			for _, item := range setting.Items {
				name := cmp.Or(item.Name, setting.Node.Key)
				meaning := fmt.Sprint(setting.Role, codec.NameIn(setting.Role, item.Name), item.Value.Meaning())
				shown[meaning] = secret.Redact(name) + "=" + secret.Hide(name, item.Value.String())
			}
		}
	}
	return shown
}

// addExceptions lists the server under each of some hosts. A copy's own name goes there too, or pruning would take the copy.
func (s adoptedServer) addExceptions(except map[string][]string, hosts []string) {
	for _, c := range s.copies {
		if c != nil && slices.Contains(hosts, c.Host.ID) {
			except[c.Host.ID] = append(except[c.Host.ID], slices.Compact([]string{s.name, c.Name})...)
		}
	}
}
