package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

var nothingToRun = &Rule{
	ID:      "nothing-to-run",
	Summary: "The entry has neither a command nor a URL.",
	Server: func(p *Pass, s *model.Server) {
		target := targetOf(s)
		switch {
		case p.entry.targetClaimed, s.Transport == model.NoTransport && !s.Guessed, isHalfTyped(s):
		case target == nil:
			reportNoTarget(p, s)
		case target.Invalid, p.Claimed(target.Node), strings.TrimSpace(s.Text(target.Role)) != "":
		case target.Role == model.URL && p.Host.URLs.EmptyIsOpen:
			p.Claim(target.Node)
			p.Note(target.Node, "%s is empty, so server %s is not configured yet", diag.Label(target.Node), diag.Quote(s.Name))
		default:
			effect := p.failure()
			if s.Disabled() {
				effect = min(effect, diag.Unusable) // an error even so
			}
			if slices.ContainsFunc(p.validate().faults, func(f shape.Fault) bool { return f.Node == target.Node }) {
				effect = p.effectAt(target.Node).OrUnusable()
			}
			p.Claim(target.Node)
			p.Report(target.Node, effect, "%s is empty", diag.Label(target.Node))
		}
	},
}

// MayBePartial reports whether an entry may only add to one in another file. It is then judged with that file.
func (p *Pass) MayBePartial(s *model.Server) bool {
	if s.Transport != model.NoTransport || s.Node.Kind != syntax.Object || len(s.Node.Children) == 0 || p.Host.Vars.OwnFolder != "" {
		return false
	}
	layers := host.LayersOf(p.Host)
	if layers.AdjustsPlugins() {
		isUnknown := func(n *syntax.Node) bool { return codec.Variant(p.Host, s.Variant).Property(n.Key) == nil }
		return !slices.ContainsFunc(s.Node.Children, isUnknown)
	}
	return layers.Merge == host.MergeThenValidate && !p.User
}

func isHalfTyped(s *model.Server) bool {
	return slices.ContainsFunc(s.Node.Children, func(n *syntax.Node) bool { return n.Kind == syntax.Missing })
}

func reportNoTarget(p *Pass, s *model.Server) {
	var wanted []string
	for _, role := range []model.Role{model.Command, model.URL} {
		fitsTransport := s.Transport == model.NoTransport || s.Transport.Remote() == (role == model.URL)
		if key, ok := p.Host.Key(role); ok && fitsTransport {
			wanted = append(wanted, diag.Quote(key.Path[strings.LastIndex(key.Path, ".")+1:]))
		}
	}
	at := s.Node
	if typed := s.Field(model.Type); typed != nil {
		at = typed.Node.Parent
	}
	if p.MayBePartial(s) {
		return
	}
	r := p.Report(at, p.NoTarget(), "there is no %s", diag.List(wanted, "or"))
	// OpenCode takes {"enabled": false} for a whole entry, so {"disabled": true} may be one in the wrong spelling.
	own, _ := p.Host.Key(model.Enabled)
	isLoneSwitch := func(pick host.Pick) bool {
		return pick.IsSwitch() && pick.Has == own.Path && p.variantHere(pick.Variant) != nil
	}
	field := s.Field(model.Enabled)
	onlySwitches := field != nil && !field.Invalid && len(s.Node.Children) == 1
	if onlySwitches && slices.ContainsFunc(p.Host.Picks, isLoneSwitch) {
		written := fmt.Sprintf("%q: %t", own.Path, field.On != own.Negated)
		r.Advise("to switch a server of another file, write %s", written).Fix(Safety(!field.On), "Write "+written, func(e *syntax.Editor) {
			e.Rename(field.Node, own.Path)
			e.Set(field.Node, field.On != own.Negated)
		})
	}
}

// targetOf returns the command or else the URL, or nil.
func targetOf(s *model.Server) *model.Field {
	return cmp.Or(s.Field(model.Command), s.Field(model.URL))
}

func (p *Pass) isTargetKey(name string) bool {
	return slices.ContainsFunc(p.Host.Keys, func(key host.Key) bool {
		return key.Role.Has(model.Command|model.URL) && strings.HasSuffix("."+key.Path, "."+name)
	})
}

// NoTarget is the effect of an entry that has neither a command nor a URL.
func (p *Pass) NoTarget() diag.Effect {
	if p.neverStarts() {
		return diag.Unverified
	}
	return p.Host.On.BadServer.OrUnusable()
}
