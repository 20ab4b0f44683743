package plan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// InitOptions say what [Planner.Init] decides.
type InitOptions struct {
	// From is the source. When it is empty, that is "sync.from" of the settings, or else the best shared config.
	From string
	// To lists the hosts that follow the source, as in [Options]. When it is empty, those are the ones in use.
	To []string
	// User adopts the user-level configs.
	User bool
	// Winners holds, by server, the id of the host whose copy all are to get, under one name. Any other conflict keeps its copies.
	Winners map[string]string
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
}

// adoptedServer is one server of the project.
type adoptedServer struct {
	// name is the server's in the source.
	name string
	// copies has an item for each config, which is nil where that lacks the server. The source gets the one at origin.
	copies []*layer.Copy
	origin int
}

// Init plans a source with the servers of all a project's configs, and the settings that keep the others in step with it.
func (p Planner) Init(folder string, options InitOptions) (Plan, error) {
	configs, plan, err := p.configsToAdopt(folder, options)
	if err != nil || plan.IsRefused() {
		return plan, err
	}
	root := plan.Root
	hosts, err := p.hostsToSync(root, configs, options)
	if err != nil {
		return Plan{}, err
	}
	configs = append(configs[:1], slices.DeleteFunc(configs[1:], func(c config) bool { return !slices.Contains(hosts, c.host.ID) })...)
	servers := matchServers(configs, options.Winners)
	if renaming := p.nextRenaming(configs, servers, root, options); renaming != nil {
		options.From = plan.Source
		return p.initAfter(renaming, folder, options)
	}
	m := p.newMerger(configs[0].request, incoming(configs, servers), root)
	m.prune = true // a copy that wins replaces the source's variables and headers
	m.copySecrets = options.CopySecrets
	err = m.planSteps()
	// Judged alone, a server that would do harm in the source is skipped, and does not stop the others.
	plan.Targets = p.preventHarm(Plan{Root: root, Targets: []Target{m.finish()}}).Targets
	if err != nil || plan.IsRefused() {
		return plan, err
	}
	result := m.result()
	plan.Servers = result.names()
	for _, s := range m.steps { // the source's host may have fitted a name
		i := slices.IndexFunc(servers, func(server adoptedServer) bool { return server.name == s.spec.Name })
		servers[i].name = s.name
	}

	var except map[string][]string
	plan.Conflicts, except = p.conflicts(configs, servers, result, root, options.Winners)
	settings, err := p.writeSync(root, project.Sync{From: plan.Source, To: hosts, Except: except})
	settings.User = options.User
	plan.Targets = append(plan.Targets, settings)
	var requests []request
	for _, c := range configs {
		requests = append(requests, c.request)
	}
	for _, r := range p.leftOut(configs[0].TargetRoot(), options.User, requests) {
		plan.LeftOut = append(plan.LeftOut, p.destination(r, root))
	}
	plan = p.judge(plan)
	plan.Targets = append(plan.Targets, p.keptPrivate(configs, servers, root)...)
	return plan, err
}

// matchServers finds the copies of each server that a shared config has.
// Its origin is the config of the host that wins, or else the first that has it.
func matchServers(configs []config, winners map[string]string) []adoptedServer {
	lists := make([][]layer.Copy, len(configs))
	for i, c := range configs {
		lists[i] = c.copies
	}
	var servers []adoptedServer
	for _, copies := range layer.Match(lists) {
		server := adoptedServer{copies: copies, origin: -1}
		for i, c := range copies {
			switch {
			case c == nil, i > 0 && configs[i].private:
			case server.origin < 0:
				server.name = c.Name
				server.origin = i
			case winners[server.name] == configs[i].host.ID:
				server.origin = i
			}
		}
		if server.origin >= 0 {
			servers = append(servers, server)
		}
	}
	return servers
}

// keptPrivate tells of the servers that only a private config has. Not even their names go into a shared file.
func (p Planner) keptPrivate(configs []config, servers []adoptedServer, root string) (targets []Target) {
	for i, c := range configs {
		target := Target{Destination: p.destination(c.request, root)}
		for j, own := range c.copies {
			if !slices.ContainsFunc(servers, func(s adoptedServer) bool { return s.copies[i] == &c.copies[j] }) {
				target.OwnServers = append(target.OwnServers, own.Name)
			}
		}
		if c.private && len(target.OwnServers) > 0 {
			const message = "git ignores this file, so its own servers (%s) are not copied; to share one, add it to the source"
			target.Losses = []Loss{fileLoss(message, secret.Redact(strings.Join(target.OwnServers, ", ")))}
			targets = append(targets, target)
		}
	}
	return targets
}

// incoming returns the servers that the source takes from the other configs.
func incoming(configs []config, servers []adoptedServer) *source {
	all := madeUp(nil, map[string]*syntax.Node{})
	for _, server := range servers {
		if server.origin == 0 {
			continue
		}
		from := configs[server.origin]
		spec := from.specs[slices.Index(from.names(), server.copies[server.origin].Name)]
		spec.Name = server.name
		all.specs = append(all.specs, spec)
		maps.Copy(all.Inputs, from.Inputs)
	}
	return all
}

// ownSettings returns the settings that lie in a folder itself. They are empty when there are none.
func (p Planner) ownSettings(folder string) *project.Settings {
	if settings := p.Files.Settings(folder); settings.Folder == folder {
		return settings
	}
	return &project.Settings{}
}

// writeSync plans the settings. The exceptions that they have already stay.
func (p Planner) writeSync(root string, sync project.Sync) (Target, error) {
	own := &project.Document{Root: root, Settings: p.ownSettings(root)}
	change, err := p.editSettings(own, func(settings *patch, top *syntax.Node, _ string) {
		if old := own.Settings.Sync().From; old == "" || !project.Contains(old, sync.From) {
			settings.put(top, []string{"sync", "from"}, project.PathFrom(root, sync.From))
		}
		settings.put(top, []string{"sync", "to"}, sync.To)
		for _, id := range sync.To {
			for _, server := range sync.Except[id] {
				settings.push(top, []string{"sync", "except", id}, server)
			}
		}
	})
	target := Target{Destination: p.otherFile(path.Join(root, project.SettingsName), root, false), IsNew: change.Create}
	if len(change.Edits) > 0 {
		target.Changes = []Change{change}
	}
	if above := p.Files.Settings(root); change.Create && above.Path != "" && !p.Files.AreUsers(above) {
		target.Losses = []Loss{fileLoss("the settings of a folder above no longer hold here; copy what this project needs of them")}
	}
	return target, err
}
