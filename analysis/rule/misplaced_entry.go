package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

var misplacedEntry = &Rule{
	ID:      "misplaced-entry",
	Summary: "Something that is no server stands among the servers, or a server stands outside them.",
	File: func(p *Pass) {
		if p.Container.Is(syntax.Object) && p.Container.Parent == p.Top && p.Misplaced != p.Top {
			reportStrayServers(p, p.Top, p.Schema, "outside "+diag.Label(p.Container))
		}
	},
	Server: func(p *Pass, s *model.Server) {
		entry := s.Node
		if !entry.IsMember() {
			return
		}
		if codec.LooksLikeServer(entry) {
			reportStrayServers(p, entry, p.entry.variant, "inside another server")
			return
		}
		switch before := serverBefore(p, entry); {
		case before != nil && before.Get(entry.Key) == nil && isServerKey(p, entry):
			p.claimEntry()
			effect := p.Host.On.BadServer.OrUnusable()
			p.Report(entry, effect, "%s stands outside server %s and is taken for a server itself", diag.Label(entry), diag.Label(before)).OnKey().
				Fix(Unsafe, "Move it into "+diag.Label(before), func(e *syntax.Editor) {
					e.Add(before, entry.Key, entry)
					e.Remove(entry)
				})
		case entry.Kind != syntax.Object:
			p.claimEntry()
			if effect := p.Host.On.NonObject; effect != diag.Accepts {
				p.Report(entry, effect.OrUnusable(), "%s is taken for a server, and is not an object", diag.Label(entry)).Remove(Unsafe)
			}
		default:
			reportNestedServers(p, entry)
		}
	},
}

// reportStrayServers finds an entry that is one brace too far out or in. A host that refuses unknown keys has said so already.
func reportStrayServers(p *Pass, object *syntax.Node, schema *shape.Schema, where string) {
	if p.Host == host.Generic || p.Host.On.UnknownKey.Fatal() {
		return
	}
	for member := range object.Members() {
		if member == p.Container || !isEvidentlyServer(p, member) || schema.Property(member.Key) != nil || p.Container.Get(member.Key) != nil {
			continue
		}
		p.Claim(member)
		p.Warn(member, "server %s stands %s, where %s does not look for one", diag.Label(member), where, p.Host.Name).Stops(member.Key).
			Fix(Unsafe, "Move it among the other servers", func(e *syntax.Editor) {
				e.Add(p.Container, member.Key, member)
				e.Remove(member)
			})
	}
}

// launchSettings are words in the keys of settings that hold a command or an address, and are no server.
var launchSettings = strings.Fields("windows linux darwin macos osx fallback alternative install setup build check healthcheck auth proxy config transport")

func isEvidentlyServer(p *Pass, n *syntax.Node) bool {
	if !codec.LooksLikeServer(n) || codec.IsParked(n.Key) {
		return false
	}
	isSetting := slices.ContainsFunc(strings.Split(strings.ToLower(model.NameFor(n.Key)), "_"), func(word string) bool {
		return slices.Contains(launchSettings, word)
	})
	_, isForeign := foreignKeys()[n.Key]
	isTyped := model.TransportNamed(n.Get("type").Str()) != model.NoTransport
	isTelling := isTyped || n.Get("args") != nil || strings.Contains(p.Tree.Raw(n), "mcp")
	return isTelling && !isSetting && !isForeign
}

func isServerKey(p *Pass, n *syntax.Node) bool {
	isKey := slices.ContainsFunc(p.Host.Keys, func(key host.Key) bool { return key.Path == n.Key })
	return isKey && n.Get("type") == nil && n.Get("enabled") == nil
}

func serverBefore(p *Pass, entry *syntax.Node) *syntax.Node {
	if p.Tree.TOML {
		return nil
	}
	if i := entry.Index(); i > 0 && codec.LooksLikeServer(entry.Parent.Children[i-1]) {
		return entry.Parent.Children[i-1]
	}
	return nil
}

// reportNestedServers finds a snippet that was pasted whole inside an entry, or a dotted TOML name without quotes.
func reportNestedServers(p *Pass, entry *syntax.Node) {
	inner := entry
	for member := range entry.Members() {
		if codec.IsRootKey(member.Key) && codec.HoldsServers(member) {
			inner = member
		}
	}
	mayBeGroup := p.Host == host.Generic && !codec.IsRootKey(inner.Key)
	if !codec.HoldsServers(inner) || codec.LooksLikeServer(inner.Get("config")) || mayBeGroup {
		return
	}
	p.claimEntry()
	r := p.Report(entry, p.Host.On.BadServer.OrUnusable(), "%s holds servers but is taken for a server itself", diag.Label(entry))
	holdsOnlyServers := inner == entry || len(entry.Children) == 1
	switch {
	case p.Tree.TOML && !codec.IsRootKey(inner.Key):
		r.Advise("put a name with a dot in quotes")
	case holdsOnlyServers && canUnwrap(inner, entry):
		// Only a root key shows that the servers were pasted, and not put aside.
		safety := Safety(isRootKeyAsWritten(inner) && !codec.IsParked(entry.Key) && !p.startsParked(inner))
		r.Fix(safety, "Move the servers out of it", func(e *syntax.Editor) { moveContents(e, inner, entry) })
	}
}
