package layer

import (
	"cmp"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// choose gives each entry of one name its state, and puts first the one that says what the host does with the name.
func (s *Setup) choose(entries []*LoadedServer) []*LoadedServer {
	parts := s.partsOf(entries)
	waiting := slices.IndexFunc(entries, func(entry *LoadedServer) bool { return entry.State == Off || entry.State == Pending })
	winner := entries[max(waiting, 0)]
	if len(parts) > 0 {
		winner = parts[0]
		winner.Parts = parts
		s.merge(winner)
	}
	adjustsNothing := s.Layers.AdjustsPlugins() && winner.Merged.Transport == model.NoTransport
	if adjustsNothing && waiting >= 0 && entries[waiting].File.Plugin != nil {
		winner.obey(s.pluginVerdict(entries[waiting]))
	}
	if winner.State != Invalid && winner.State != Off {
		s.applySwitches(winner)
	}
	if winner.State == Active && winner.File.Source.NeedsApproval && s.Layers.ApprovesLast {
		s.applyApprovals(winner)
	}
	if winner.State == Active && winner.File.waits {
		s.waitForTrust(winner)
	}

	others := slices.DeleteFunc(entries, func(entry *LoadedServer) bool { return entry == winner })
	winner.Winner = winner
	for _, other := range others {
		other.Winner = winner
		switch {
		case other.State == Invalid:
		case other.State != "":
			other.set(Shadowed, other.Cause, "%s; the entry at %s counts instead", other.Reason, winner.Spot())
		case slices.Contains(parts, other):
			other.set(Shadowed, winner.Spot(), "the entry at %s is merged over it, key by key", winner.Spot())
		case !s.loader.ForCheck && other.IsCopy():
			other.set(Shadowed, winner.Spot(), "the entry at %s is used instead", winner.Spot())
		default:
			other.set(Shadowed, winner.Spot(), "the entry at %s replaces it; rename one of them to have both", winner.Spot())
		}
	}
	return slices.Insert(others, 0, winner)
}

// partsOf returns the entries that make up the server: the strongest, or the strongest of each file.
func (s *Setup) partsOf(entries []*LoadedServer) []*LoadedServer {
	var parts []*LoadedServer
	for _, entry := range entries {
		isDropped := entry.State != "" && !s.shrinksToSwitch(entry)
		isRepeat := len(parts) > 0 && parts[len(parts)-1].File == entry.File
		if isDropped || isRepeat {
			continue
		}
		if len(parts) == 0 || s.joins(parts[len(parts)-1], entry) {
			parts = append(parts, entry)
		}
	}
	return parts
}

// joins reports whether one entry is merged over a weaker one.
func (s *Setup) joins(stronger, weaker *LoadedServer) bool {
	if weaker.File.Plugin != nil {
		return stronger.File.Plugin == nil && weaker.File.Source.Plugins.Adjustable
	}
	return s.Layers.Merge != host.Whole
}

func (s *Setup) shrinksToSwitch(entry *LoadedServer) bool {
	isSkipped := entry.State == Invalid && entry.File.Fault == ""
	return s.Layers.Merge == host.ValidateThenMerge && isSkipped && s.switchOf(entry).Is(syntax.Bool)
}

func (s *Setup) switchOf(entry *LoadedServer) *syntax.Node {
	key, _ := s.Host.Key(model.Enabled)
	return entry.Entry.Node.Get(key.Path)
}

// merge puts the parts of a server together, and judges the result.
func (s *Setup) merge(server *LoadedServer) {
	skipped := *server
	if len(server.Parts) > 1 || server.State != "" {
		server.Merged = s.mergeParts(server)
	}
	server.State = Active
	server.Reason = ""
	server.Cause = Spot{}

	mayAdjust := s.Layers.AdjustsPlugins() && len(server.faults) == 0
	mayBePartial := s.Layers.Merge != host.Whole || mayAdjust
	isPartial := mayBePartial && server.Merged.Node.Is(syntax.Object) && server.Merged.Transport == model.NoTransport
	switch {
	case isPartial && skipped.State == Invalid:
		*server = skipped
	case isPartial:
		s.failAsPartial(server)
	case s.findFault(server) || s.findClash(server):
	default:
		s.applyOwnSwitch(server)
		if skipped.State == Invalid {
			server.Note = "only its switch counts, and a weaker file's entry runs: " + skipped.Reason
		}
	}
	if server.StopsHost && s.Fatal == "" {
		s.Fatal = server.Reason
	}
}

func (s *Setup) mergeParts(server *LoadedServer) *model.Server {
	var node *syntax.Node
	var reader *host.Host // that of the strongest part that is more than a switch, as files may differ in layout
	for _, part := range server.Parts {
		n := part.Entry.Node
		isOnlySwitch := part.State == Invalid || part.Entry.Transport == model.NoTransport
		if s.Layers.Merge == host.ValidateThenMerge && isOnlySwitch {
			n = withMembers(n, s.switchOf(part))
		} else if reader == nil || part.File.Plugin != nil { // a plugin's has variables of its own
			reader = part.File.Host
		}
		node = s.mergeNodes(node, n)
	}
	merged := codec.DecodeServer(node, cmp.Or(reader, server.File.Host))
	merged.HasFile = server.Entry.HasFile
	return merged
}

func (s *Setup) failAsPartial(server *LoadedServer) {
	if s.Layers.Merge == host.ValidateThenMerge {
		s.applyOwnSwitch(server)
	}
	if server.State == Off {
		server.set(Off, server.Cause, "%s only switches it off, and no file gives it a command or a URL", server.Cause)
		return
	}
	if s.loader.User == nil {
		server.set(Invalid, Spot{}, "%s: the entry only adds to a server, and no file of the project defines that", server.Spot())
		return
	}
	server.set(Invalid, Spot{}, "%s: no file gives server %s a command or a URL; add one, or remove the entry",
		server.Spot(), diag.Quote(server.Name))
	server.StopsHost = s.Layers.Merge == host.MergeThenValidate && server.File.Plugin == nil && s.Host.On.BadServer.LosesFile()
}

// findFault looks for a mistake that no stronger entry has overwritten.
func (s *Setup) findFault(server *LoadedServer) bool {
	for _, part := range server.Parts {
		for _, fault := range part.faults {
			isArgument := func(arg model.Value) bool { return arg.Node == fault.Node && arg.Node.Is(syntax.String) }
			switch {
			case fault.Effect == diag.SkipsServer || !s.survives(fault, part, server.Merged):
			case slices.ContainsFunc(server.Merged.Values(model.Args), isArgument): // the host runs it all the same
				server.Note = part.File.At(fault.Span) + ": " + fault.Message
			default:
				server.fail(part.File, fault)
				server.StopsHost = fault.Effect == diag.RejectsFile && part.File.Source.Fatal
				return true
			}
		}
	}
	return false
}

func (s *Setup) survives(fault diag.Finding, part *LoadedServer, merged *model.Server) bool {
	n := fault.Node
	entry := part.Entry
	switch {
	case merged == entry:
		return true
	case entry.Node.Kind != syntax.Object:
		return merged.Node == entry.Node
	case n == entry.Node:
		return fault.Effect != diag.RejectsFile // what the entry lacks, the others have
	}
	// In a partial entry, an unknown key is taken for a misspelt "command" or "url", which another entry supplies.
	isUnknown := n.Parent == entry.Node && codec.Variant(s.Host, merged.Variant).Property(n.Key) == nil
	return !isUnknown && slices.Contains(slices.Collect(merged.Node.All()), n)
}

// findClash looks for a key of one entry that the transport of the whole forbids.
func (s *Setup) findClash(server *LoadedServer) bool {
	if s.Layers.Merge != host.MergeThenValidate || len(server.Parts) < 2 {
		return false
	}
	merged := server.Merged
	target := cmp.Or(merged.Field(model.Command), merged.Field(model.URL))
	for member := range merged.Node.Members() {
		if property := codec.Variant(s.Host, merged.Variant).Property(member.Key); property == nil || !property.Forbidden || target == nil {
			continue
		}
		key, other := Spot{s.FileOf(member), member}, Spot{s.FileOf(target.Node), target.Node}
		if other.File == server.File {
			key, other = other, key
		}
		server.set(Invalid, other, "%s: %s is merged with %s of %s, and no server may have both; rename one of the two entries",
			key, diag.Quote(key.Node.Key), diag.Quote(other.Node.Key), other)
		server.StopsHost = true
		server.Clash = key
		return true
	}
	return false
}

// applyOwnSwitch goes by the strongest entry that has a switch which the host obeys.
func (s *Setup) applyOwnSwitch(server *LoadedServer) {
	for _, part := range server.Parts {
		if codec.Find(part.Entry.Node, part.File.Host, model.Enabled) == nil {
			continue // this spares decoding most entries
		}
		field := part.Entry.Field(model.Enabled)
		if field == nil || field.Invalid || s.isIgnored(part.File, field.Node) {
			continue
		}
		if cause := (Spot{part.File, field.Node}); !field.On {
			server.set(Off, cause, "%s at %s switches it off; change that to start it", diag.Quote(field.Node.Key), cause)
		}
		return
	}
}

// isIgnored holds for a switch with a warning of its own.
func (s *Setup) isIgnored(f *LoadedFile, n *syntax.Node) bool {
	return slices.ContainsFunc(s.findings(f), func(finding diag.Finding) bool { return finding.Node == n && finding.Severity.Fails() })
}

// mergeNodes lays one value over another. The members of the result are still those of their own files.
func (s *Setup) mergeNodes(stronger, weaker *syntax.Node) *syntax.Node {
	if stronger == nil {
		return weaker
	}
	if stronger.Kind == syntax.Array && weaker.Is(syntax.Array) {
		return s.mergeLists(stronger, weaker)
	}
	if stronger.Kind != syntax.Object || !weaker.Is(syntax.Object) {
		return stronger
	}
	var members []*syntax.Node
	for member := range stronger.Members() {
		members = append(members, s.mergeNodes(member, weaker.Get(member.Key)))
	}
	for member := range weaker.Members() {
		if stronger.Get(member.Key) == nil {
			members = append(members, member)
		}
	}
	return withMembers(stronger, members...)
}

func (s *Setup) mergeLists(stronger, weaker *syntax.Node) *syntax.Node {
	// No entry widens the filter of a plugin's tools.
	isFilter := func(role model.Role) bool {
		key, _ := s.Host.Key(role)
		return s.Layers.AdjustsPlugins() && stronger.Key == key.Path
	}
	var items []*syntax.Node
	switch {
	case s.Layers.JoinsLists || isFilter(model.DenyTools):
		items = slices.Concat(weaker.Children, stronger.Children)
	case isFilter(model.AllowTools):
		items = commonItems([]Spot{{Node: stronger}, {Node: weaker}})
	default:
		return stronger
	}
	merged := withMembers(stronger, items...)
	merged.Kind = syntax.Array
	return merged
}

func withMembers(object *syntax.Node, members ...*syntax.Node) *syntax.Node {
	members = slices.DeleteFunc(members, func(n *syntax.Node) bool { return n == nil })
	return &syntax.Node{Kind: syntax.Object, Key: object.Key, KeySpan: object.KeySpan, Span: object.Span, Parent: object.Parent, Children: members}
}
