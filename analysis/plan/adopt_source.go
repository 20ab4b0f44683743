package plan

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
)

// config is one of the configs that are adopted.
type config struct {
	request
	*source
	copies []layer.Copy
	// private is set for one person's file in a team's project.
	private bool
}

// configsToAdopt returns the source, and then the configs that can be generated from it. The plan holds the root, and any refusal.
func (p Planner) configsToAdopt(folder string, options InitOptions) (configs []config, plan Plan, err error) {
	root, err := p.rootOf(folder, options.User)
	if err == nil {
		err = p.SyncError(p.ownSettings(root))
	}
	if err != nil {
		return nil, plan, err
	}
	synced := p.ownSettings(root).Sync().From
	options.From = cmp.Or(options.From, synced)
	if options.From == "" && !options.User {
		if options.From, err = p.looseSource(root); err != nil {
			return nil, plan, err
		}
	}
	root, requests, err := p.requestsToAdopt(root, options)
	if err != nil {
		return nil, plan, err
	}
	plan.Root = root
	for _, r := range requests {
		m := p.newMerger(r, &source{}, root)
		if err := m.open(); err != nil || m.refusal != "" {
			plan.Targets = []Target{m.finish()}
			return nil, plan, err
		}
		c, err := m.config()
		if err != nil {
			return nil, plan, err
		}
		configs = append(configs, c)
	}
	best := 0
	for i, c := range configs {
		if options.From == "" && slices.Compare(c.rank(), configs[best].rank()) > 0 {
			best = i
		}
	}
	source := configs[best]
	others := slices.DeleteFunc(slices.Delete(configs, best, best+1), func(c config) bool { return c.host.GeneratedAs != nil })
	to := p.destination(source.request, root)
	plan.Source = to.Path
	plan.Host = source.host.ID
	if refusal := source.refusal(nil); refusal != "" {
		plan.Targets = []Target{Refused(to, InvalidSource, refusal)}
	} else if source.private && to.Path != synced {
		const refusal = "git ignores it, so no clone would have the source; stop ignoring it, or name a shared config with --from"
		plan.Targets = []Target{Refused(to, PrivateSource, refusal)}
	}
	return append([]config{source}, others...), plan, nil
}

// config reads an opened target as a source.
func (m *merger) config() (c config, err error) {
	c.request = m.request
	if c.source, err = m.readFor(m.ownSettings(m.root), m.destination(m.request, m.root).Path, nil); err != nil {
		return c, err
	}
	// Where the settings are private too, no team depends on the file.
	c.private = !m.user && m.Files.IsPrivate(c.Document.Path) && !m.Files.IsPrivate(path.Join(m.root, project.SettingsName))
	for _, name := range c.names() {
		if f := m.fileOf[name]; f != nil {
			c.copies = append(c.copies, layer.Copy{Host: f.before.Host, Server: f.before.servers[name]})
		}
	}
	return c, nil
}

// rank says how good a source the config would be. The first item that differs decides.
func (c config) rank() []int {
	isDefinition := c.host.Process.Start == host.ByOthers // other configs are generated from it already
	var rank []int
	for _, holds := range []bool{len(c.specs) > 0, !c.private, isDefinition, len(c.errors) == 0} {
		if holds {
			rank = append(rank, 1)
		} else {
			rank = append(rank, 0)
		}
	}
	return append(rank, len(c.copies))
}

// requestsToAdopt returns a request for each host's config, after that for the source if one is named. That may lie in another project.
func (p Planner) requestsToAdopt(root string, options InitOptions) (sourceRoot string, requests []request, err error) {
	targetRoot := root
	if options.From != "" {
		source, r, err := p.sourceAt(p.ownSettings(root), options.From, root)
		switch {
		case err != nil:
			return "", nil, err
		case p.Files.AtHome(source) && !options.User:
			return "", nil, errors.New("only the config of a project can be the source of its others; for your own files, use --user")
		case source.Stray != nil:
			name := project.PathFrom(cmp.Or(p.Files.WorkingFolder, root), source.Path)
			return "", nil, fmt.Errorf(`%s does not read %s; first write its servers to configs that are read, with "mcpconf generate %[2]s"`, source.Host.Name, name)
		}
		targetRoot = source.TargetRoot()
		if !options.User && options.From != p.ownSettings(root).Sync().From {
			root = targetRoot
		}
		requests = []request{r}
	}
	for _, r := range onePerHost(p.existing(targetRoot, options.User)) {
		isSource := options.From != "" && p.Files.SameFile(r.Path, requests[0].Path)
		if !isSource && !p.holdsOneServer(r) {
			requests = append(requests, r)
		}
	}
	switch {
	case len(requests) == 0 && options.User:
		return "", nil, errors.New(`you have no user-level config yet; start one with "mcpconf add --user --to HOST"`)
	case len(requests) == 0:
		return "", nil, errors.New(`this project has no MCP config yet; start one with "mcpconf add"`)
	}
	return root, requests, nil
}

// looseSource returns the only config with servers, such as an mcp.json, of a project that has none in a host's own place.
func (p Planner) looseSource(root string) (string, error) {
	found, err := p.Candidates(root)
	placed := p.existing(root, false)
	isFirst := func(r request) bool { return p.destination(r, root).Path == found.Top[0] }
	switch {
	case len(found.Top) == 1 && !slices.ContainsFunc(placed, isFirst):
		return found.Top[0], nil
	case len(placed) > 0:
		return "", nil
	case len(found.Top) > 1:
		return "", fmt.Errorf("no config is in a host's own place; name the source with --from, such as %s", project.Relative(root, found.Top[0]))
	case len(found.Nested) > 0:
		const message = "this project has configs only in its folders, such as %s; if one is the source, name it with --from"
		return "", fmt.Errorf(message, project.Relative(root, found.Nested[0]))
	}
	return "", err
}

// hostsToSync returns those that are asked for, or else those of the settings and the configs.
// Where that leaves no other host with a section for servers, the main hosts are added.
func (p Planner) hostsToSync(root string, configs []config, options InitOptions) ([]string, error) {
	source := configs[0]
	var ids []string
	add := func(h *host.Host) {
		isSource := h == source.host && source.request.File.Source != nil && source.request.File.Source != project.NamedSource
		if !isSource && h != host.Generic && !slices.Contains(ids, h.ID) {
			ids = append(ids, h.ID)
		}
	}
	if len(options.To) > 0 {
		chosen := scope{Scope: Scope{To: options.To, User: options.User}, root: source.TargetRoot()}
		chosen.requests = p.existing(chosen.root, options.User)
		err := p.chooseHosts(&chosen)
		for _, r := range chosen.requests {
			add(r.named)
		}
		if err == nil && len(ids) == 0 {
			err = errors.New("--to names no host but the source's own")
		}
		return ids, err
	}
	ids = slices.DeleteFunc(p.ownSettings(root).Sync().To, func(id string) bool { return id == source.host.ID })
	hasTarget := len(ids) > 0
	for _, c := range configs[1:] {
		add(c.host)
		hasTarget = hasTarget || c.Container != nil || !c.host.Layout.Shared
	}
	for _, h := range host.All {
		if h.Main && !hasTarget {
			add(h)
		}
	}
	return ids, nil
}
