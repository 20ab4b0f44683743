package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

// placeSource gives the servers of a source what its place says of them: whether they are private, and the limits in their host's shared files.
func (p Planner) placeSource(from *source) {
	if from.Document == nil || from.Host == nil {
		return
	}
	isPrivate := p.Files.IsPrivate(from.Path)
	for i := range from.specs {
		from.specs[i].Private = isPrivate
	}
	p.eachLimit(from, team, func(spec *codec.Spec, l limit) {
		tighten(spec, l.Setting)
		spec.Losses = slices.DeleteFunc(spec.Losses, func(loss codec.Loss) bool { return loss.Node == l.Node })
	})
}

// passOverDenied spares a target that has no deny-list the tools that its host's shared settings deny already.
func (m *merger) passOverDenied(s *step) {
	denied := s.spec.Setting(model.DenyTools)
	if _, hasKey := m.dialect.Key(model.DenyTools); denied == nil || hasKey || m.user {
		return
	}
	type key struct{ host, root string }
	denials := project.Remember(m.Files, key{m.host.ID, m.root}, func() (all []mention.Denial) {
		for _, f := range m.find(m.host, m.root, team, "").Files {
			if f.Document != nil && len(f.Tree.Problems) == 0 {
				all = append(all, mention.Denials(f.Document)...)
			}
		}
		return all
	})
	isDenied := func(item codec.Item) bool { return denies(denials, s.name, item) }
	if !slices.ContainsFunc(denied.Items, func(item codec.Item) bool { return !isDenied(item) }) {
		spec := *s.spec
		spec.Unset(model.DenyTools)
		s.spec = &spec
	}
}

func denies(denials []mention.Denial, server string, tools codec.Item) bool {
	return slices.ContainsFunc(denials, func(d mention.Denial) bool { return codec.FilterItem(host.Glob(d.Tools(server)), nil).Covers(tools) })
}

// nameOwnLimits adds a loss to each server that a private file holds back. That is one person's choice, and no target gets it.
func (p Planner) nameOwnLimits(from *source) {
	p.eachLimit(from, person, func(spec *codec.Spec, l limit) {
		if l.in.Path == from.Path || !p.isOwn(l.in, from.Root) {
			return
		}
		loss := codec.NewLoss(codec.Dropped, spec.Node, "%s in %s holds this server back for you alone, and is not carried over; set the same in the target by hand",
			diag.Quote(l.key()), p.nameOf(l.in.Path, from.Root))
		if !slices.Contains(spec.Losses, loss) {
			spec.Losses = append(spec.Losses, loss)
		}
	})
}

func (p Planner) isOwn(d *project.Document, root string) bool {
	return !project.Contains(root, d.Path) || p.Files.IsPrivate(d.Path)
}

// nameOf spells a path for a message.
func (p Planner) nameOf(name, root string) string {
	switch home := p.Files.Home(); {
	case root != home && root != "" && project.Contains(root, name):
		return project.Relative(root, name)
	case project.Contains(home, name):
		return "~/" + project.Relative(home, name)
	}
	return p.Files.Absolute(name)
}

// eachLimit visits those of the source's servers, in each version of its host that may be in use.
func (p Planner) eachLimit(from *source, of audience, visit func(*codec.Spec, limit)) {
	h := host.ByID(from.Host.ID)
	if h == nil || !p.keeps(DenialsHold) {
		return
	}
	folder := from.Root
	if from.User {
		folder = ""
	}
	specs := byName(from.specs)
	if text, _ := p.Files.Read(from.Path); text != from.Tree.Text { // the source is itself the result of a plan
		p.User = p.userView()
		p = p.after([]Change{{Path: from.Path, After: from.Tree.Text}})
	}
	for _, version := range p.versionsOf(h, folder) {
		setup := p.find(version, folder, of, from.Path)
		more := p.unlistedSettings(setup, folder, of)
		isLoaded := slices.ContainsFunc(setup.Files, func(f *layer.LoadedFile) bool { return f.Location == from.Path })
		isAlone := len(setup.Files)+len(more) == 1 && len(mention.Denials(from.Document)) == 0
		if !isLoaded || isAlone {
			continue
		}
		setup.Resolve()
		if of == team {
			from.refuseUnread(setup, more)
		}
		limits := limitsIn(setup, more)
		for _, server := range setup.Servers {
			spec := specs[server.Name]
			if spec == nil || server.File.Location != from.Path {
				continue
			}
			if slices.Contains(server.Winner.Parts, server) {
				server = server.Winner
			}
			for _, l := range limits.of(server) {
				visit(spec, l)
			}
		}
	}
}

const unreadFault = "a file that may deny tools of its servers has to be repaired first: "

// refuseUnread counts as the source's own error a fault in a shared file that may hold one of its servers back.
func (s *source) refuseUnread(setup *layer.Setup, more []*project.Document) {
	faults := map[*project.Document]string{}
	for _, d := range more {
		if fault := syntaxFault(d.Tree); fault != "" {
			faults[d] = project.Relative(s.Root, d.Path) + ", " + fault
		}
	}
	for _, f := range setup.Files {
		if f.Document == nil {
			s.unusable = unreadFault + f.Fault
		} else if f.Location != s.Path {
			faults[f.Document] = f.Fault
		}
	}
	for d, fault := range faults {
		if fault != "" && mayLimit(d, s.names()) {
			s.unusable = max(s.unusable, unreadFault+fault) // the same one on every run
		}
	}
}

// mayLimit reports whether a file that cannot be relied on may have been meant to hold back one of some servers.
func mayLimit(d *project.Document, servers []string) bool {
	isNamed := func(name string) bool { return strings.Contains(d.Tree.Text, name) }
	return d.Tree.PastLimit() || slices.ContainsFunc(append(servers, "mcp__*", "McpServers", "Mcp(*"), isNamed)
}
