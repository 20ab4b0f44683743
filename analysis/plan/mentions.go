package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// serverWords tell the settings that are about servers from those that only happen to use a server's name, such as "git".
var serverWords = lazy.Regexp(`(?i)mcp|server|tool|permission|approv|allow|trust|timeout|enabled|disabled`)

// reportMentions adds a loss to each server that a setting outside the entries names, unless that setting is carried over.
func reportMentions(d *project.Document, specs []codec.Spec) {
	if len(specs) == 0 || specs[0].Node == d.Tree.Root {
		return
	}
	search := mentionSearch{servers: byName(specs), carried: carriedNodes(d, specs), onlyMCP: !d.Host.Layout.Shared, reported: map[[2]string]bool{}}
	search.visit(d.Tree.Root, "", false)
}

func byName(specs []codec.Spec) map[string]*codec.Spec {
	named := map[string]*codec.Spec{}
	for i, spec := range specs {
		named[spec.Name] = &specs[i]
	}
	return named
}

// carriedNodes returns the entries of a document, and the settings beside them that a target gets too.
func carriedNodes(d *project.Document, specs []codec.Spec) map[*syntax.Node]bool {
	carried := map[*syntax.Node]bool{d.Container: true, d.Misplaced: true}
	for _, spec := range specs {
		for _, setting := range spec.Settings {
			if setting.Node.Within(spec.Node) {
				continue
			}
			carried[setting.Node] = true
			for _, item := range setting.Items {
				carried[item.Node] = true
			}
		}
	}
	for _, setting := range host.LayersOf(d.Host).Beside() { // these arrive as each server's switch
		carried[codec.At(d.Tree.Root, setting.Key)] = true
	}
	for _, s := range slices.Concat(d.Servers, d.Unloaded) {
		carried[s.Node] = true
	}
	return carried
}

// mentionSearch looks for the names of servers in the rest of their file.
type mentionSearch struct {
	servers map[string]*codec.Spec
	carried map[*syntax.Node]bool
	// onlyMCP is set for a file with no other settings, in which any inner key or list item may name a server.
	onlyMCP bool
	// reported holds pairs of a setting and a server.
	reported map[[2]string]bool
}

// visit searches below the setting with that dotted path. AboutServers is set when a key on the way has one of the serverWords.
func (s mentionSearch) visit(parent *syntax.Node, setting string, aboutServers bool) {
	for _, n := range parent.Children {
		if s.carried[n] {
			continue
		}
		inner := setting
		if n.IsMember() {
			inner = strings.TrimPrefix(setting+"."+n.Key, ".")
		}
		keyCounts := aboutServers || s.onlyMCP
		if setting != "" && keyCounts {
			s.report(n, setting, n.Key)
		}
		innerAboutServers := aboutServers || serverWords().MatchString(n.Key)
		itemCounts := s.onlyMCP && !n.IsMember()
		if innerAboutServers || itemCounts {
			s.report(n, inner, n.Str())
		}
		s.visit(n, inner, innerAboutServers)
	}
}

func (s mentionSearch) report(n *syntax.Node, setting, text string) {
	spec := namedServer(s.servers, text)
	if spec == nil || s.reported[[2]string{setting, spec.Name}] {
		return
	}
	s.reported[[2]string{setting, spec.Name}] = true
	spec.Losses = append(spec.Losses, codec.NewLoss(codec.Dropped, n,
		"%s names this server, and is not carried over; set the same in the target by hand", diag.Quote(setting)))
}

// mentionsIn returns the places that name a server in the files of some hosts. Servers are names to look for beside the files' own.
func (p Planner) mentionsIn(chosen func(*host.Host) bool, root string, user bool, servers []string) (all []mention.Mention) {
	for _, h := range host.Owners {
		if !chosen(h) {
			continue
		}
		for _, name := range p.Files.Existing(h, root, user) {
			if d, err := p.Files.Load(name, nil); err == nil {
				all = append(all, mention.In(p.Files, d, func() []string { return servers })...)
			}
		}
	}
	return slices.DeleteFunc(all, func(m mention.Mention) bool { return m.Slip || m.Wildcard })
}

// usersMentions returns the places in the user's own files that switch a project's server off or name its tools.
// A change to the project leaves them as they are.
func (p Planner) usersMentions(owner *host.Host, name, root string) (mentions []Mention) {
	for _, server := range (layer.Loader{Files: p.Files, User: p.Files}).Load(owner, root).Servers {
		switch cause := server.Cause; {
		case server.Name != name:
		case !project.Contains(root, server.File.Path):
			return nil // they have a server of that name themselves
		case server.State == layer.Off && cause.File != nil && !project.Contains(root, cause.File.Path):
			mentions = append(mentions, p.mentionAt(cause.File.Path, cause.Span()))
		}
	}
	for _, found := range p.mentionsIn(func(h *host.Host) bool { return h.ID == owner.ID }, "", true, []string{name}) {
		if found.Server == name {
			mentions = append(mentions, p.mentionAt(found.Path, found.Span))
		}
	}
	return mentions
}

func (p Planner) mentionAt(name string, span syntax.Span) Mention {
	text, _ := p.Files.Read(name) // it has been read
	return Mention{name, len(syntax.LineStarts(text[:span.Start]))}
}

// namedServer finds the server that a text names, alone or with a tool: "db", "@db/query", "db_*", "mcp__db__query".
func namedServer(servers map[string]*codec.Spec, text string) *codec.Spec {
	const longestName = 256
	if spec := servers[text]; spec != nil && text != "" {
		return spec
	}
	if len(text) > longestName || strings.Contains(text, " ") {
		return nil // prose
	}
	text = strings.TrimLeft(strings.TrimPrefix(text, "mcp_"), "@_")
	for end := len(text); end > 0; end = strings.LastIndexAny(text[:end], "_/:*") {
		if spec := servers[text[:end]]; spec != nil {
			return spec
		}
	}
	return nil
}
