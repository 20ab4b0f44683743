package codec

import (
	"slices"
	"time"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// readOtherHostsKeys reads the keys that the entry's own host does not: approvals, so that they are
// named as such, and those with one of some roles. Where the host is not known, a tool filter is in force.
func (r *reader) readOtherHostsKeys(roles model.Role) {
	const filters = model.AllowTools | model.DenyTools
	if !slices.ContainsFunc(r.Node.Children, func(n *syntax.Node) bool { return !r.used[n] }) {
		return // as in most entries
	}
	for _, h := range append(slices.Clip(host.All), host.Generic) {
		for _, key := range h.Keys {
			if !key.Role.Has(roles|filters|model.Approve) || key.Role.Has(UnusedBy(r.Transport)) {
				continue
			}
			n := At(r.Node, key.Path)
			if _, touched := r.used[n]; n == nil || touched {
				continue
			}
			key.Unit = UnitOf(key, n)
			fields := appendField(nil, Binding{Key: key}, n)
			field := fields[0]
			isList := n.Kind == syntax.Array && len(field.Values) == len(n.Children)
			allowsAll := key.Role == model.AllowTools && Holds(n, []string{"*"})
			inForce := r.From == host.Generic || allowsAll
			switch {
			case key.Role == model.Approve:
				r.readField(field)
			case key.Role.Has(filters) && isList && inForce:
				r.readFilter(field, &h.Tools)
			case key.Role.Has(roles) && r.isFree(field) && hasKindOf(n, key):
				markVariables(model.WithFields(fields), r.From)
				r.readIgnored(field, h)
			}
		}
	}
}

// UnitOf returns what another host's timeout counts in. Hosts differ over "timeout", so there the size tells.
func UnitOf(key host.Key, n *syntax.Node) time.Duration {
	switch {
	case key.Unit == 0 || key.Path != "timeout":
		return key.Unit
	case n.Float() >= 1000:
		return time.Millisecond
	}
	return time.Second
}

// isFree reports whether another host's field says something that none of the entry's own keys does.
func (r *reader) isFree(field model.Field) bool {
	top := field.Node
	for top.Parent != r.Node {
		top = top.Parent
	}
	isOwn := top == field.Node && Variant(r.From, r.server.Variant).Property(top.Key) != nil && r.From != host.Generic
	return !field.Invalid && !isOwn && r.Setting(field.Role) == nil
}

// hasKindOf reports whether a value is of the type that a key wants.
func hasKindOf(n *syntax.Node, key host.Key) bool {
	switch {
	case key.Role.Has(model.AllowTools | model.DenyTools | model.EnvNames):
		return n.Kind == syntax.Array && !slices.ContainsFunc(n.Children, func(item *syntax.Node) bool { return item.Kind != syntax.String })
	case key.Role.Has(model.Timeouts | model.CallbackPort):
		return n.Kind == syntax.Number
	}
	return n.Kind == syntax.String || key.Role.Has(maps|model.Scopes)
}

func (r *reader) readIgnored(field model.Field, owner *host.Host) {
	known := len(r.Settings)
	if field.Role.Has(model.AllowTools | model.DenyTools) {
		r.readFilter(field, &owner.Tools)
	} else {
		r.readField(field)
	}
	for i := known; i < len(r.Settings); i++ {
		r.Settings[i].Ignored = true
	}
}

// ignoredSetting writes a setting that the source's host ignores. Without it the server
// does no more than in the source, so it is no reason to leave the server out.
func (e *encoder) ignoredSetting(setting *Setting) {
	before := e.Entry
	before.Members = slices.Clone(e.Members)
	e.setting(setting.Role)
	label, added := e.spec.label(setting.Node), e.Losses[len(before.Losses):]
	switch {
	case e.Skipped && !before.Skipped:
		e.Entry = before
		e.lose(Dropped, setting.Node, "%s has no counterpart in %s", label, e.host.Name)
	case e.spec.From != host.Generic && len(added) == 0 && setting.Role != model.Description:
		e.lose(Approximated, setting.Node, "%s is ignored by %s, and is written for %s as it was meant", label, e.spec.From.Name, e.host.Name)
	}
}
