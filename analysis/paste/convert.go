package paste

import (
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// OfferConversion adds a fix to the findings in what was pasted from another host's config: an entry, or the whole file.
// It goes before their own fixes, which each repair only a part.
func OfferConversion(d File, findings []diag.Finding) {
	if len(findings) == 0 || len(d.Tree.Problems) > 0 || d.Host == host.Generic || d.Host.Layout.Shape == host.List {
		return
	}
	p := converter{File: d, origins: map[string][]*host.Host{}}
	fixes := map[*syntax.Node]*diag.Fix{} // by entry; nil where there is none
	var entries map[*syntax.Node]bool
	for _, f := range findings {
		if !suggestsPaste(f) {
			continue // telling the other hosts apart means loading all their schemas
		}
		if entries == nil {
			entries = map[*syntax.Node]bool{d.Misplaced: true}
			for _, s := range d.Servers {
				entries[s.Node] = true
			}
		}
		entry := enclosing(f.Node, entries)
		if _, tried := fixes[entry]; entry != nil && !tried {
			fixes[entry] = p.convert(entry)
		}
	}
	for i, f := range findings {
		if len(fixes) == 0 || !f.Severity.Fails() || f.Rule == "out-of-sync" {
			continue
		}
		entry := enclosing(f.Node, entries)
		fix := fixes[entry]
		if fix == nil {
			continue
		}
		repairsFinding := f.Node == entry || touches(fix.Edits, d.Tree.Extent(f.Node))
		repeatsOwnFix := len(f.Fixes) > 0 && sameChange(d.Tree.Text, fix.Edits, f.Fixes[0].Edits)
		if repairsFinding && !repeatsOwnFix {
			findings[i].Fixes = append([]diag.Fix{*fix}, f.Fixes...)
		}
	}
}

// suggestsPaste reports whether a finding is one that another host's spelling gives rise to.
func suggestsPaste(f diag.Finding) bool {
	switch f.Rule {
	case "wrong-root-key", "foreign-key", "foreign-variable", "wrong-transport", "missing-transport", "nested-transport", "unsupported-transport":
		return f.Severity.Fails()
	}
	return f.Rule == "wrong-type" && f.Node.Key == "command"
}

func enclosing(n *syntax.Node, entries map[*syntax.Node]bool) *syntax.Node {
	for n != nil && !entries[n] {
		n = n.Parent
	}
	return n
}

func touches(edits []syntax.Edit, span syntax.Span) bool {
	i, _ := slices.BinarySearchFunc(edits, span.Start, func(edit syntax.Edit, start int) int { return edit.Span.End - 1 - start })
	return i < len(edits) && edits[i].Span.Start < span.End
}

// sameChange reports whether two fixes are each one edit, the second inside the first, with the same result.
func sameChange(text string, wide, narrow []syntax.Edit) bool {
	if len(wide) != 1 || len(narrow) != 1 {
		return false
	}
	outer, inner := wide[0].Span, narrow[0].Span
	if inner.Start < outer.Start || inner.End > outer.End {
		return false
	}
	changed, keepsStart := strings.CutPrefix(wide[0].Text, text[outer.Start:inner.Start])
	changed, keepsEnd := strings.CutSuffix(changed, text[inner.End:outer.End])
	return keepsStart && keepsEnd && changed == narrow[0].Text
}

type converter struct {
	File
	// origins holds, by the outline of an entry, the other hosts that such an entry is at home in.
	origins map[string][]*host.Host
}

// convert rewrites an entry, or the misplaced root key with all its entries, if one host's syntax explains it.
func (p converter) convert(n *syntax.Node) *diag.Fix {
	const longestPasted = 64 << 10 // trying each host on more would hold up the findings
	if n.Span.End-n.Span.Start > longestPasted {
		return nil
	}
	entries, whole := []*syntax.Node{n}, n == p.Misplaced
	if whole {
		if entries = slices.Collect(n.Members()); p.Container != nil || n.Parent != p.Tree.Root || p.Host.Layout.Shape != host.Map {
			return nil
		}
	} else if !p.isForeign(n) {
		return nil
	}
	var fix *diag.Fix
	for _, from := range host.All {
		if whole && from.Layout.Key != n.Key || slices.ContainsFunc(entries, func(entry *syntax.Node) bool { return !slices.Contains(p.originsOf(entry), from) }) {
			continue
		}
		edits := p.rewrite(entries, from, whole)
		switch {
		case from.Main && len(edits) > 0:
			return &diag.Fix{Title: "Convert from " + from.Name + " syntax", Edits: edits}
		case len(edits) == 0, fix != nil && !slices.Equal(fix.Edits, edits):
			return nil // the readings differ, so none is evident
		case fix == nil:
			fix = &diag.Fix{Title: "Convert from " + from.Name + " syntax", Edits: edits}
		}
	}
	return fix
}

// isForeign reports whether an entry has something that its own host cannot read.
func (p converter) isForeign(entry *syntax.Node) bool {
	return entry.Kind == syntax.Object && !fits(entry, p.Host)
}

func (p converter) originsOf(entry *syntax.Node) []*host.Host {
	var key strings.Builder
	for n := range entry.All() {
		if n.Parent == entry {
			key.WriteString("\n" + n.Key)
		}
		if n.Parent == entry || n.Kind != syntax.String {
			key.WriteByte(byte(n.Kind))
		}
		if n.Key == "type" || n.Key == "transport" {
			key.WriteString(n.Text)
		}
		for _, v := range model.Scan(n.Str()) {
			key.WriteString(" " + strconv.Itoa(int(v.Form)))
		}
	}
	origins, known := p.origins[key.String()]
	if !known {
		for _, h := range host.All {
			if h.ID != p.Host.ID && h.Layout.Shape == host.Map && fits(entry, h) {
				origins = append(origins, h)
			}
		}
		p.origins[key.String()] = origins
	}
	return origins
}

// fits reports whether a host reads all of an entry: its transport, each of its keys and each of its variables.
func fits(entry *syntax.Node, h *host.Host) bool {
	s := codec.DecodeServer(entry, h)
	schema := codec.Variant(h, s.Variant)
	if s.Guessed || s.Transport == model.NoTransport || slices.ContainsFunc(entry.Children, func(n *syntax.Node) bool { return schema.Property(n.Key) == nil }) {
		return false
	}
	for value := range s.Strings(model.Expandable) {
		if slices.ContainsFunc(value.Vars, func(v model.Var) bool { return v.Foreign && v.Form != model.Tilde }) {
			return false
		}
	}
	return len(schema.Check(entry, nil)) == 0
}

func (p converter) rewrite(entries []*syntax.Node, from *host.Host, whole bool) []syntax.Edit {
	specs := make([]codec.Spec, len(entries))
	for i, entry := range entries {
		specs[i] = codec.Meaning(codec.DecodeServer(entry, from), from)
	}
	options := codec.EncodeOptions{CopySecrets: true, User: p.User, Variables: codec.NameVariables(specs, nil)}
	e := p.Tree.Edit()
	for _, spec := range specs {
		options.Name = spec.Name
		entry := codec.Encode(spec, p.Host, options)
		if entry.Skipped || len(entry.Inputs) > 0 || slices.ContainsFunc(entry.Losses, func(loss codec.Loss) bool { return loss.Kind == codec.Manual }) {
			return nil
		}
		// What has no translation stays, and keeps its own finding.
		stays := map[*syntax.Node]bool{spec.Node.Get(p.Host.Layout.NameKey): true}
		for _, loss := range entry.Losses {
			if loss.Kind != codec.Dropped {
				continue
			}
			if stays[loss.Node] = true; p.isOwn(loss.Node, spec) {
				return nil // then the entry is no more the other host's than this one's
			}
		}
		members := slices.DeleteFunc(entry.Members, func(member syntax.Member) bool { return member.Key == p.Host.Layout.NameKey })
		reshape(e, spec.Node, members, stays)
	}
	if whole {
		e.Rename(p.Misplaced, p.Host.Layout.Key)
		if inputs := p.Tree.Root.Get(from.Layout.Inputs); inputs != nil {
			e.Remove(inputs) // each has become a variable
		}
	}
	edits, err := e.Edits()
	if err != nil {
		return nil
	}
	return edits
}

// isOwn reports whether a member of an entry has a key that the file's own host reads there.
func (p converter) isOwn(n *syntax.Node, spec codec.Spec) bool {
	pick, _ := p.Host.Writer(spec.Transport)
	return n.Parent == spec.Node && codec.Variant(p.Host, codec.VariantOf(pick)).Property(n.Key) != nil
}

// reshape gives a node another value, with edits to only the parts that differ.
func reshape(e *syntax.Editor, n *syntax.Node, value any, stays map[*syntax.Node]bool) {
	members, isObject := value.(syntax.Members)
	list, isList := value.([]string)
	switch {
	case isList && n.Kind == syntax.Array:
		e.SetStrings(n, list)
	case !isObject || n.Kind != syntax.Object:
		if !codec.Holds(n, value) {
			e.Set(n, value)
		}
	default:
		wanted, place := map[string]bool{}, 0
		for _, member := range members {
			wanted[member.Key] = true
			if old := n.Get(member.Key); old != nil {
				reshape(e, old, member.Value, stays)
				place = max(place, old.Index()+1)
			} else {
				e.Insert(n, place, member.Key, member.Value)
			}
		}
		for old := range n.Members() {
			if !wanted[old.Key] && !stays[old] && !slices.ContainsFunc(old.Children, func(n *syntax.Node) bool { return stays[n] }) {
				e.Remove(old)
			}
		}
	}
}
