package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// At follows a path with dots down from n.
func At(n *syntax.Node, path string) *syntax.Node {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}

// Find returns the first key of an entry that has that role in the host, whatever the entry's transport.
func Find(entry *syntax.Node, h *host.Host, role model.Role) *syntax.Node {
	for _, key := range h.Keys {
		if key.Role == role {
			if n := At(entry, key.Path); n != nil {
				return n
			}
		}
	}
	return nil
}

// VariantOf names the definition that a pick's entries are read by.
func VariantOf(pick host.Pick) string {
	switch {
	case pick.Variant != "":
		return pick.Variant
	case pick.Is.Remote():
		return "remote"
	}
	return "stdio"
}

// Grouped ends the name of a variant for the entries of a layout's Group.
const Grouped = "-grouped"

// VariantIn returns the name that a variant has for the entries of a parent, which may be nil.
func VariantIn(h *host.Host, parent *syntax.Node, variant string) string {
	if h.Layout.Group != "" && parent.IsMember() && parent.Key == h.Layout.Group {
		return variant + Grouped
	}
	return variant
}

// pickTransport chooses as the host does. Where the host would fail, it goes by what the entry holds,
// so that the rest of the entry is judged as it was meant.
func pickTransport(s *model.Server, h *host.Host) {
	typed := Find(s.Node, h, model.Type)
	nestedType := typed != nil && typed.Parent != s.Node
	hasCommand := s.Node.Get("command") != nil
	hasURL := slices.ContainsFunc(host.URLKeys(), func(key string) bool { return s.Node.Get(key) != nil })
	hasTarget := hasCommand || hasURL
	for _, pick := range h.Picks {
		lacksKey := pick.Has != "" && At(s.Node, pick.Has) == nil
		if lacksKey || !pick.FitsType(typed) {
			continue
		}
		moreThanSwitch := pick.IsSwitch() && hasTarget
		byTypeAlone := pick.Is != model.NoTransport && pick.Has == "" && !nestedType
		contradicted := byTypeAlone && hasCommand != hasURL && hasCommand != (pick.Is == model.Stdio)
		if moreThanSwitch || contradicted {
			break
		}
		if Variant(h, VariantIn(h, s.Node.Parent, VariantOf(pick))) == nil {
			continue // this layout has no such entry
		}
		s.Transport = pick.Is
		s.Fallback = pick.Fallback
		s.Variant = VariantOf(pick)
		return
	}
	meant := model.TransportNamed(typed.Str())
	saysRemote := hasURL && meant.Remote()
	switch {
	case hasCommand && !saysRemote:
		meant = model.Stdio
	case hasURL && !meant.Remote():
		meant = model.HTTP
		if hint := model.TransportNamed(s.Node.Get("transport").Str()); hint.Remote() {
			meant = hint
		}
	}
	s.Transport = meant
	s.Guessed = true
	s.Variant = VariantOf(host.Pick{Is: meant})
	if pick, ok := h.Writer(meant); ok {
		s.Variant = VariantOf(pick)
	}
	// An entry that adds to another file's shows its kind only by such keys as its headers.
	isRemoteKey := func(key host.Key) bool { return key.Role.Has(UnusedBy(model.Stdio)) && At(s.Node, key.Path) != nil }
	if meant == model.NoTransport && host.LayersOf(h).TakesPartial() && slices.ContainsFunc(h.Keys, isRemoteKey) {
		s.Variant = VariantOf(host.Pick{Is: model.HTTP})
	}
}
