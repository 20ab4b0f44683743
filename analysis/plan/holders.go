package plan

import (
	"fmt"
	"maps"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/secret"
)

// Mention is a place outside the entries that names a server, such as a permission. Its Line counts from 1.
type Mention struct {
	Path string
	Line int
}

// distinct keeps the first of the mentions on each line.
func distinct(mentions []Mention) []Mention {
	seen := map[Mention]bool{}
	return slices.DeleteFunc(mentions, func(m Mention) bool {
		isRepeat := seen[m]
		seen[m] = true
		return isRepeat
	})
}

// holdings is where a server stands in the configs of a scope. A removal and a renaming both start from it.
type holdings struct {
	Planner
	scope   scope
	server  string
	holders []holder
	// leftOut are the configs outside the scope that have the server too.
	leftOut []Destination
}

// holder is one config of the scope, with the name that the server has there, or would.
type holder struct {
	*merger
	server string
	// inSection is set when the config is only the project's section of a user's file.
	inSection *layer.LoadedServer
}

// findServer opens the configs of a scope. The plan is refused if one of them is, or none has the server.
func (p Planner) findServer(name string, options Scope) (holdings, Plan, error) {
	s, inSections, err := p.scopeWithSections(name, options)
	if err != nil {
		return holdings{}, Plan{}, err
	}
	found := holdings{Planner: p, scope: s, server: name}
	plan := Plan{Root: s.root, Servers: []string{name}}
	if found.holders, plan.Targets, err = p.openHolders(s, inSections, name); err != nil || plan.Targets != nil {
		return found, plan, err
	}
	var names []string
	for _, h := range found.holders {
		names = slices.AppendSeq(names, maps.Keys(h.fileOf))
	}
	if !slices.Contains(names, name) && inSections == nil {
		plan = plan.refused(UnknownServer, unknownName("there is no server", name, sortedSet(names), choices(sortedSet(names))))
		return found, plan, nil
	}
	for i, h := range found.holders {
		// Generating may have fitted the name to a target, unless the source has another server of that name.
		if s.synced == nil || h.fileOf[name] != nil {
			continue
		}
		inSource := found.holders[0].entry()
		inSource.Name = name
		if fitted := h.nameServers([]codec.Spec{inSource})[0]; found.holders[0].fileOf[fitted] == nil {
			found.holders[i].server = fitted
		}
	}
	found.leaveExceptions()
	for _, r := range p.leftOut(s.root, s.User, s.requests) {
		to := p.destination(r, s.root)
		if from, err := p.read(to.Path, nil); err == nil && slices.Contains(from.names(), name) {
			found.leftOut = append(found.leftOut, to)
		}
	}
	return found, plan, nil
}

// openHolders loads the configs of a scope, and the sections that hold some entries. It stops at one that is refused.
func (p Planner) openHolders(s scope, inSections []*layer.LoadedServer, server string) (holders []holder, refused []Target, err error) {
	for _, r := range s.requests {
		holders = append(holders, holder{merger: p.newMerger(r, &source{}, s.root), server: server})
	}
	for _, entry := range inSections {
		holders = append(holders, holder{merger: p.newMerger(sectionRequest(entry), &source{}, s.root), server: server, inSection: entry})
	}
	for _, h := range holders {
		if err := h.open(); err != nil || h.refusal != "" {
			return holders, []Target{h.finish()}, err
		}
	}
	return holders, nil, nil
}

// choices lists the servers that there are, if they are few.
func choices(names []string) string {
	if len(names) == 0 || len(names) > 10 {
		return `"mcpconf list" shows where each server is`
	}
	return "choose from " + diag.List(diag.QuoteAll(names), "and")
}

func unknownName(complaint, name string, names []string, advice string) string {
	nearest := diag.Nearest(name, names)
	if i := slices.IndexFunc(names, func(other string) bool { return diag.OneEditApart(name, other) }); nearest == "" && i >= 0 && len(name) > 1 {
		nearest = names[i]
	}
	if nearest != "" {
		advice = "did you mean " + diag.Quote(nearest) + "?"
	}
	return secret.Redact(fmt.Sprintf("%s %s; %s", complaint, diag.Quote(name), advice))
}

// stepsForServer returns a step, with no operations yet, for each of the config's entries of the server.
func (h holder) stepsForServer() []*step {
	var steps []*step
	for _, f := range h.files {
		for _, server := range f.before.Servers {
			isMeant := server.Node.Within(f.before.Container)
			if h.inSection != nil {
				isMeant = server.Node == h.inSection.Entry.Node
			}
			if server.Name == h.server && isMeant && !f.isNew {
				steps = append(steps, &step{name: h.server, file: f, have: server})
			}
		}
	}
	return steps
}

// mentions returns the places outside the entries that name the server, and that the scope has a say over.
func (found holdings) mentions() []mention.Mention {
	s := found.scope
	all := mention.All(found.Files, s.root, s.User)
	if d, err := found.Files.Load(found.Files.Settings(s.root).Path, nil); err == nil {
		if d.Root == s.root || s.synced != nil {
			all = slices.DeleteFunc(all, func(m mention.Mention) bool { return m.Path == d.Path })
			all = append(all, mention.In(found.Files, d, func() []string { return []string{found.server} })...)
		}
	}
	names := map[string]string{}
	for _, h := range found.holders {
		names[h.host.ID] = h.server
	}
	// A host whose entry stays as it is still needs the old name, and so do the settings for it.
	stays := map[string]bool{}
	for _, left := range found.leftOut {
		stays[left.Host] = true
		stays[host.Settings.ID] = s.synced == nil
	}
	return slices.DeleteFunc(all, func(m mention.Mention) bool {
		if name, inScope := names[m.Host]; inScope {
			return m.Slip || m.Server != name
		}
		if m.Host == host.Settings.ID && m.Node.Parent.Parent.Key == "except" && stays[m.Node.Parent.Key] {
			return true
		}
		isNotChosen := len(s.To) > 0 && m.Host != host.Settings.ID
		return m.Slip || m.Server != found.server || stays[m.Host] || isNotChosen
	})
}
