package convert

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/syntax"
)

// serverWords tell the settings that are about servers from those that only happen to use a server's name, such as "git".
var serverWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)mcp|server|tool|permission|approv|allow|trust|timeout|enabled|disabled`)
})

// reportMentions adds a loss to each server that a setting outside the entries names, unless that setting is carried over.
func reportMentions(d *project.Document, specs []codec.Spec) {
	byName, handled := map[string]*codec.Spec{}, map[*syntax.Node]bool{d.Container: true, d.Misplaced: true}
	for i, spec := range specs {
		byName[spec.Name] = &specs[i]
		for _, setting := range spec.Settings {
			if setting.Node.Within(spec.Node) {
				continue
			}
			handled[setting.Node] = true
			for _, item := range setting.Items {
				handled[item.Node] = true
			}
		}
	}
	for _, setting := range host.LayersOf(d.Host).Beside() { // these arrive as each server's switch
		handled[codec.At(d.Tree.Root, setting.Key)] = true
	}
	for _, s := range slices.Concat(d.Servers, d.Unloaded) {
		handled[s.Node] = true
	}

	reported, onlyMCP := map[[2]string]bool{}, !d.Host.Layout.Shared
	var visit func(parent *syntax.Node, setting string, aboutServers bool)
	visit = func(parent *syntax.Node, setting string, aboutServers bool) {
		report := func(n *syntax.Node, setting string, spec *codec.Spec) {
			if spec != nil && !reported[[2]string{setting, spec.Name}] {
				reported[[2]string{setting, spec.Name}] = true
				spec.Losses = append(spec.Losses, codec.NewLoss(codec.Dropped, n,
					"%s names this server, and is not carried over; set the same in the target by hand", diag.Quote(setting)))
			}
		}
		for _, n := range parent.Children {
			if handled[n] {
				continue
			}
			inner, innerAboutServers := setting, aboutServers || serverWords().MatchString(n.Key)
			if n.IsMember() {
				inner = strings.TrimPrefix(setting+"."+n.Key, ".")
			}
			// In a file that is only for MCP, any inner key or list item may name a server.
			keyCounts, itemCounts := aboutServers || onlyMCP, onlyMCP && !n.IsMember()
			if setting != "" && keyCounts {
				report(n, setting, namedServer(byName, n.Key))
			}
			if innerAboutServers || itemCounts {
				report(n, inner, namedServer(byName, n.Str()))
			}
			visit(n, inner, innerAboutServers)
		}
	}
	if root := d.Tree.Root; len(specs) > 0 && specs[0].Node != root {
		visit(root, "", false)
	}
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
