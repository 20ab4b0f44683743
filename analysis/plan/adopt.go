package plan

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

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

// config is one of the configs that are adopted.
type config struct {
	request
	*source
	copies []layer.Copy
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
	configs, plan, err := p.configsToAdopt(folder, options.From)
	if err != nil || plan.isRefused() {
		return plan, err
	}
	root := plan.Root
	servers := matchServers(configs, options.Winners)
	m := p.newMerger(configs[0].request, incoming(configs, servers), root)
	m.prune = true // a copy that wins replaces the source's variables and headers
	m.copySecrets = options.CopySecrets
	err = m.planSteps()
	plan.Targets = []Target{m.finish()}
	if err != nil || plan.isRefused() {
		return plan, err
	}
	result := m.result()
	plan.Servers = result.names()
	for _, s := range m.steps { // the source's host may have fitted a name
		i := slices.IndexFunc(servers, func(server adoptedServer) bool { return server.name == s.spec.Name })
		servers[i].name = s.name
	}

	changes := p.compareCopies(configs, servers, result)
	sync := p.ownSettings(root).Sync()
	except := map[string][]string{}
	for _, server := range servers {
		conflict := server.conflict(changes, sync, options.Winners)
		if conflict.Message != "" && slices.Contains(plan.Servers, server.name) {
			plan.Conflicts = append(plan.Conflicts, conflict)
			server.addExceptions(except, conflict.Excepted)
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
	return p.judge(plan), err
}

// matchServers finds the copies of each server. Its origin is the config of the host that wins, or else the first that has it.
func matchServers(configs []config, winners map[string]string) []adoptedServer {
	lists := make([][]layer.Copy, len(configs))
	for i, c := range configs {
		lists[i] = c.copies
	}
	var servers []adoptedServer
	for _, copies := range layer.Match(lists) {
		first := slices.IndexFunc(copies, func(c *layer.Copy) bool { return c != nil })
		server := adoptedServer{name: copies[first].Name, copies: copies, origin: first}
		for i, c := range copies {
			if c != nil && winners[server.name] == configs[i].host.ID {
				server.origin = i
			}
		}
		servers = append(servers, server)
	}
	return servers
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

// configsToAdopt returns the source, and then the configs that can be generated from it. The plan holds the root, and any refusal.
func (p Planner) configsToAdopt(folder, from string) (configs []config, plan Plan, err error) {
	root, err := p.rootOf(folder, false)
	if err == nil {
		err = p.SyncError(p.ownSettings(root))
	}
	if err != nil {
		return nil, plan, err
	}
	from = cmp.Or(from, p.ownSettings(root).Sync().From)
	root, requests, err := p.requestsToAdopt(root, from)
	if err != nil {
		return nil, plan, err
	}
	plan.Root = root
	most := 0
	for i, r := range requests {
		m := p.newMerger(r, &source{}, root)
		if err := m.open(); err != nil || m.refusal != "" {
			plan.Targets = []Target{m.finish()}
			return nil, plan, err
		}
		c := config{request: r}
		if c.source, err = p.read(p.destination(r, root).Path, nil); err != nil {
			return nil, plan, err
		}
		for _, name := range c.names() {
			if f := m.fileOf[name]; f != nil {
				c.copies = append(c.copies, layer.Copy{Host: f.before.Host, Server: f.before.servers[name]})
			}
		}
		configs = append(configs, c)
		if from == "" && len(c.copies) > len(configs[most].copies) {
			most = i
		}
	}
	source := configs[most]
	others := slices.DeleteFunc(slices.Delete(configs, most, most+1), func(c config) bool { return c.host.GeneratedAs != nil })
	plan.Source = p.destination(source.request, root).Path
	plan.Host = source.host.ID
	if refusal := source.refusal(nil); refusal != "" {
		plan.Targets = []Target{{Destination: p.destination(source.request, root), Refusal: refusal}}
	}
	return append([]config{source}, others...), plan, nil
}

// requestsToAdopt returns a request for each host's config, after that for the source if one is named. That may lie in another project.
func (p Planner) requestsToAdopt(root, from string) (sourceRoot string, requests []request, err error) {
	if from != "" {
		source, r, err := p.sourceAt(p.ownSettings(root), from, root)
		if err != nil {
			return "", nil, err
		}
		if p.Files.AtHome(source) {
			return "", nil, errors.New("only the config of a project can be the source of its others")
		}
		root = source.Root
		requests = []request{r}
	}
	for _, r := range onePerHost(p.existing(root, false)) {
		if from == "" || !p.Files.SameFile(r.Path, requests[0].Path) {
			requests = append(requests, r)
		}
	}
	if len(requests) == 0 {
		return "", nil, errors.New(`this project has no MCP config yet; start one with "mcpconf add"`)
	}
	return root, requests, nil
}

// ownSettings returns the settings that lie in a folder itself. They are empty when there are none.
func (p Planner) ownSettings(folder string) *project.Settings {
	if settings := p.Files.Settings(folder); settings.Folder == folder {
		return settings
	}
	return &project.Settings{}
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
