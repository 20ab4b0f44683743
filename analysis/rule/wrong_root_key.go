package rule

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

var wrongRootKey = &Rule{
	ID:      "wrong-root-key",
	Summary: "The servers are not under the key that the host reads.",
	File: func(p *Pass) {
		found := p.Misplaced
		key := p.Host.Layout.Key
		switch {
		case found == nil && p.Outside != nil:
			p.Warn(p.Outside, "%s is not known to look for servers under %s", p.Host.Name, diag.Label(p.Outside)).OnKey().
				Advise("nest them in %s", strings.Join(diag.QuoteAll(p.Host.Layout.Path(key)), " > "))
		case found == nil || p.Stray != nil || p.Host.IsSettingsFile():
		case p.Host.Layout.Shape == host.Single:
			reportWrappedDefinition(p)
		case found == p.Top:
			first := p.Unloaded[0].Node
			p.Report(first, p.lostRoot(), "server %s is not inside %s", diag.Label(first), diag.Quote(key)).
				Fix(Safety(!p.startsParked(found)), "Wrap the servers in "+diag.Quote(key), func(e *syntax.Editor) {
					var servers syntax.Members
					for _, s := range p.Unloaded {
						servers = append(servers, syntax.Member{Key: s.Name, Value: s.Node})
						e.Remove(s.Node)
					}
					e.Add(found, key, servers)
				})
		case len(p.Servers) > 0:
			reportSecondRoot(p)
		default:
			reportOtherRoot(p)
		}
	},
}

func (p *Pass) lostRoot() diag.Effect { return max(p.Host.On.NoRoot, diag.LoadsNothing) }

// outermost returns the member, beside where the root key belongs, that holds the misplaced servers.
func outermost(p *Pass) *syntax.Node {
	n := p.Misplaced
	for n.Parent != p.Top {
		n = n.Parent
	}
	return n
}

func reportOtherRoot(p *Pass) {
	found := p.Misplaced
	top := outermost(p)
	key := p.Host.Layout.Key
	p.Claim(top)
	what := "the servers are under " + diag.Quote(strings.ReplaceAll(found.Pointer()[1:], "/", "."))
	if codec.At(p.Top, key) == found {
		what = diag.Label(found) + " is inside " + diag.Label(top) + ", and not one key with it"
	}
	if owner := slices.IndexFunc(host.All, func(h *host.Host) bool { return h.Layout.Key == found.Key }); owner >= 0 && top == found {
		what = diag.Label(found) + " is " + host.All[owner].Name + "'s root key"
	}
	advice := "use " + diag.Quote(key)
	if found != top && found.Parent != top {
		advice += " at the top of the file"
	}
	r := p.Report(top, p.lostRoot(), "%s", what).Advise("%s", advice)
	safety := safetyOfMoving(p)
	if other := otherReader(p); other != nil {
		r.Advise(`or, if the file is %s's, say so in %s: "hosts": {%q: %q}`, other.Name, project.SettingsName, path.Base(p.Path), other.ID)
		safety = Unsafe
	}
	if top == found && p.Container == nil {
		r.Rename(safety, key)
		return
	}
	r.Fix(safety, "Move the servers to "+diag.Quote(key), p.moveToRootKey)
}

// safetyOfMoving is Safe when the misplaced servers are under nothing but root keys, and stand beside no empty one that may be meant.
func safetyOfMoving(p *Pass) Safety {
	for n := p.Misplaced; n != p.Top; n = n.Parent {
		if !isRootKeyAsWritten(n) {
			return Unsafe
		}
	}
	return Safety(p.Container == nil && !p.startsParked(p.Misplaced))
}

// isRootKeyAsWritten is false of a key with something added, as in "mcpServers2".
func isRootKeyAsWritten(n *syntax.Node) bool {
	return !codec.IsMarked(n.Key) && slices.ContainsFunc(host.RootKeys(), func(key string) bool {
		return len(diag.Fold(n.Key)) <= len(diag.Fold(key)) && diag.Nearest(n.Key, []string{key}) != ""
	})
}

// startsParked reports whether the host would start one of some entries that is meant to be off.
func (p *Pass) startsParked(entries *syntax.Node) bool {
	return slices.ContainsFunc(entries.Children, func(entry *syntax.Node) bool {
		s := codec.DecodeServer(entry, p.Host)
		return codec.LooksLikeServer(entry) && codec.IsMeantOff(s) && !s.Disabled()
	})
}

func (p *Pass) moveToRootKey(e *syntax.Editor) {
	found := p.Misplaced
	top := outermost(p)
	if p.Container.Is(syntax.Object) {
		for member := range found.Members() {
			e.Add(p.Container, member.Key, member)
		}
	} else {
		e.Add(p.Top, p.Host.Layout.Key, found)
	}
	// What stood beside the servers, such as VS Code's inputs, goes with them.
	stays := func(n *syntax.Node) bool {
		fitsRoot := p.Schema.Property(n.Key) != nil && p.Top.Get(n.Key) == nil
		return n != found && !fitsRoot
	}
	if found.Parent != top || slices.ContainsFunc(top.Children, stays) {
		e.Remove(found)
		return
	}
	for member := range top.Members() {
		if member != found {
			e.Add(p.Top, member.Key, member)
		}
	}
	e.Remove(top)
}

// otherReader returns a host that also reads a file of this name, and finds the servers where they are.
func otherReader(p *Pass) *host.Host {
	for _, h := range host.All {
		if h.ID != p.Host.ID && h.Layout.Key == p.Misplaced.Key && host.ReaderOf(h, path.Base(p.Path)) == h {
			return h
		}
	}
	return nil
}

// reportSecondRoot is for a file that has the right key too. Some keep both on purpose, for two tools.
func reportSecondRoot(p *Pass) {
	p.Claim(outermost(p))
	repeated := slices.ContainsFunc(p.Unloaded, func(s *model.Server) bool { return p.Container.Get(s.Name) != nil })
	if !repeated && otherReader(p) == nil {
		key := diag.Quote(p.Host.Layout.Key)
		p.Warn(p.Misplaced, "%s reads servers only from %s, so those under %s are not loaded", p.Host.Name, key, diag.Label(p.Misplaced)).
			Fix(Unsafe, "Move the servers to "+key, p.moveToRootKey)
	}
}

func reportWrappedDefinition(p *Pass) {
	top := outermost(p)
	r := p.Report(top, diag.LoadsNothing, "the root of the file must be the server itself, with no %s around it", diag.Label(top))
	if len(p.Unloaded) != 1 || len(p.Misplaced.Children) != 1 || len(top.Parent.Children) != 1 {
		r.Advise("give each server a file of its own")
		return
	}
	r.Fix(safetyOfMoving(p), "Unwrap the server", func(e *syntax.Editor) {
		entry := p.Unloaded[0].Node
		if entry.Get(p.Host.Layout.NameKey) == nil {
			e.Add(top.Parent, p.Host.Layout.NameKey, entry.Key)
		}
		moveContents(e, entry, top)
	})
}
