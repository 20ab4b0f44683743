package plan

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// InitOptions say what [Planner.Init] decides.
type InitOptions struct {
	// From is the source. When it is empty, that is "sync.from" of the settings, or else the config with most servers.
	From string
	// Winners holds, by server, the id of the host whose copy all are to get. Any other conflict keeps its copies.
	Winners map[string]string
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
}

// Conflict is a server whose copies differ.
type Conflict struct {
	Server, Message string
	// Hosts are those whose copy can win; there is a choice if they are several.
	// Excepted are those that keep their own copy, under "sync.except".
	Hosts, Excepted []string
}

// config is one of the configs that are adopted.
type config struct {
	request
	*source
	copies []layer.Copy
}

// Init plans a source with the servers of all a project's configs, and the settings that keep the others in step with it.
func (p Planner) Init(folder string, options InitOptions) (Plan, error) {
	root, configs, plan, err := p.configsToAdopt(folder, options.From)
	if err != nil || plan.Refusal != "" || len(plan.Targets) > 0 {
		return plan, err
	}
	lists := make([][]layer.Copy, len(configs))
	for i, c := range configs {
		lists[i] = c.copies
	}
	groups := layer.Match(lists)
	origins, incoming := make([]int, len(groups)), madeUp(nil, map[string]*syntax.Node{})
	names := make([]string, len(groups))
	for i, group := range groups {
		origins[i] = slices.IndexFunc(group, func(c *layer.Copy) bool { return c != nil })
		names[i] = group[origins[i]].Name
		for side, c := range group {
			if c != nil && options.Winners[names[i]] == configs[side].host.ID {
				origins[i] = side
			}
		}
		if from := configs[origins[i]]; origins[i] > 0 {
			spec := from.specs[slices.Index(from.names(), group[origins[i]].Name)]
			spec.Name = names[i]
			incoming.specs = append(incoming.specs, spec)
			maps.Copy(incoming.Inputs, from.Inputs)
		}
	}

	m := &merger{Planner: p, request: configs[0].request, source: incoming}
	m.prune, m.copySecrets = true, options.CopySecrets // a copy that wins replaces the source's variables and headers
	refusal, err := m.planSteps()
	if plan.Targets = []Target{m.finish(root, refusal)}; err != nil || plan.Targets[0].Refusal != "" {
		return plan, err
	}
	result := m.result()
	plan.Servers = result.names()
	for _, s := range m.steps { // the source's host may have fitted a name
		names[slices.Index(names, s.spec.Name)] = s.name
	}

	sync, except := p.ownSettings(root).Sync(), map[string][]string{}
	changes := make([]map[string]string, len(configs))
	for side, c := range configs[1:] {
		changes[side+1] = (&merger{Planner: p, request: c.request, source: result}).pendingChanges()
		generated := (&merger{Planner: p, request: c.request, source: result}).asGenerated()
		for i, group := range groups {
			if origins[i] != side+1 && generated[names[i]] {
				group[side+1] = nil // it differs only as its host needs, say by a placeholder for a variable
			}
		}
	}
	for i, group := range groups {
		if slices.Contains(plan.Servers, names[i]) {
			if conflict := findConflict(names[i], group, origins[i], changes, sync, options); conflict.Message != "" {
				plan.Conflicts = append(plan.Conflicts, conflict)
				for _, c := range group { // a copy's own name too, or pruning would take it
					if c != nil && slices.Contains(conflict.Excepted, c.Host.ID) {
						except[c.Host.ID] = append(except[c.Host.ID], slices.Compact([]string{names[i], c.Name})...)
					}
				}
			}
		}
	}
	settings, err := p.writeSync(root, configs, plan.Source, except)
	plan.Targets = append(plan.Targets, settings)
	var requests []request
	for _, c := range configs {
		requests = append(requests, c.request)
	}
	for _, r := range p.leftOut(root, false, requests) {
		plan.LeftOut = append(plan.LeftOut, p.destination(r, root))
	}
	p.guard(&plan)
	return plan, err
}

// configsToAdopt returns the source, and then the configs that can be generated from it. The plan holds any refusal.
func (p Planner) configsToAdopt(folder, from string) (root string, configs []config, plan Plan, err error) {
	if root, err = p.rootOf(folder, false); err == nil {
		err = p.SyncError(p.ownSettings(root))
	}
	var requests []request
	if from = cmp.Or(from, p.ownSettings(root).Sync().From); from != "" && err == nil {
		source, r, err := p.sourceAt(from, root)
		if err != nil {
			return "", nil, plan, err
		} else if p.Files.AtHome(source) {
			return "", nil, plan, errors.New("only the config of a project can be the source of its others")
		}
		root, requests = source.Root, []request{r}
	}
	if err != nil {
		return "", nil, plan, err
	}
	for _, r := range onePerHost(p.existing(root, false)) {
		if from == "" || !p.Files.SameFile(r.Path, requests[0].Path) {
			requests = append(requests, r)
		}
	}
	if len(requests) == 0 {
		return "", nil, plan, errors.New(`this project has no MCP config yet; start one with "mcpconf add"`)
	}
	plan.Root = root
	most := 0
	for i, r := range requests {
		m := &merger{Planner: p, request: r}
		if refusal, err := m.open(); err != nil || refusal != "" {
			plan.Targets = []Target{m.finish(root, refusal)}
			return "", nil, plan, err
		}
		c := config{request: r}
		if c.source, err = p.read(p.destination(r, root).Path, nil); err != nil {
			return "", nil, plan, err
		}
		for _, name := range c.names() {
			if f := m.fileOf[name]; f != nil {
				c.copies = append(c.copies, layer.Copy{Host: f.before.Host, Server: f.before.servers[name]})
			}
		}
		if configs = append(configs, c); from == "" && len(c.copies) > len(configs[most].copies) {
			most = i
		}
	}
	source := configs[most]
	others := slices.DeleteFunc(slices.Delete(configs, most, most+1), func(c config) bool { return c.host.GeneratedAs != nil })
	plan.Source, plan.Host = p.destination(source.request, root).Path, source.host.ID
	if refusal := source.refusal(nil); refusal != "" {
		plan.Targets = []Target{{Destination: p.destination(source.request, root), Refusal: refusal}}
	}
	return root, append([]config{source}, others...), plan, nil
}

// ownSettings returns the settings that lie in a folder itself. They are empty when there are none.
func (p Planner) ownSettings(folder string) *project.Settings {
	if settings := p.Files.Settings(folder); settings.Folder == folder {
		return settings
	}
	return &project.Settings{}
}

// pendingChanges describes, by server, what generating would change in the entries that a target has.
func (m *merger) pendingChanges() map[string]string {
	changes := map[string]string{}
	_, _ = m.planSteps() // the target has been opened before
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
	_, _ = m.planSteps() // the target has been opened before
	for _, s := range m.steps {
		if s.spec != nil && s.have != nil && s.have.Disabled() == s.spec.Disabled() && !s.entry.Skipped && s.skipReason == "" && len(s.operations) == 0 {
			settled[s.spec.Name] = true
		}
	}
	return settled
}

// findConflict compares the copy that the source takes with each of the others. It has no message if all agree.
func findConflict(name string, group []*layer.Copy, origin int, changes []map[string]string, sync project.Sync, options InitOptions) Conflict {
	conflict := Conflict{Server: name, Hosts: []string{group[origin].Host.ID}}
	compared, messages := []*layer.Copy{group[origin]}, []string(nil)
	for side, c := range group {
		if c == nil || side == 0 || slices.Contains(sync.Except[c.Host.ID], name) {
			continue
		}
		differs := len(layer.Differences([]*layer.Copy{group[origin], c})) > 0
		switch change := changes[side][name]; {
		case differs:
			compared = append(compared, c)
		case change != "" && side == origin:
			messages = append(messages, "the source could not take all of it; "+change)
		case change != "":
			messages = append(messages, change)
		case c.Name != name:
			messages = append(messages, c.Host.Name+" has it under another name")
		default:
			continue
		}
		// Generating would add a second copy beside one of another name, and would undo what the source could not take from its origin.
		isChoice := c.Name == name && side != origin
		if isChoice {
			conflict.Hosts = append(conflict.Hosts, c.Host.ID)
		}
		if !isChoice || options.Winners[name] == "" {
			conflict.Excepted = append(conflict.Excepted, c.Host.ID)
		}
	}
	conflict.Message = strings.Join(append(layer.Differences(compared), messages...), "; ")
	return conflict
}

// writeSync plans the settings. What they say of the sync already stays.
func (p Planner) writeSync(root string, configs []config, source string, except map[string][]string) (Target, error) {
	own := &project.Document{Root: root, Settings: p.ownSettings(root)}
	sync := own.Settings.Sync()
	hosts := sync.To
	for _, c := range configs[min(1, len(configs)-1):] { // an empty list would mean the main hosts
		if !slices.Contains(hosts, c.host.ID) && c.host != host.Generic {
			hosts = append(hosts, c.host.ID)
		}
	}
	change, err := p.editSettings(own, func(settings *patch, top *syntax.Node, _ string) {
		if sync.From == "" || !project.Contains(sync.From, source) {
			settings.put(top, []string{"sync", "from"}, project.Relative(root, source))
		}
		settings.put(top, []string{"sync", "to"}, hosts)
		for _, id := range hosts {
			for _, server := range except[id] {
				settings.push(top, []string{"sync", "except", id}, server)
			}
		}
	})
	target := Target{Destination: p.otherFile(path.Join(root, project.SettingsName), root, false), IsNew: change.Create}
	if len(change.Edits) > 0 {
		target.Changes = []Change{change}
	}
	if change.Create && p.Files.Settings(root).Path != "" {
		target.Losses = []Loss{fileLoss("the settings of a folder above no longer hold here; copy what this project needs of them")}
	}
	return target, err
}
