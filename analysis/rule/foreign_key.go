package rule

import (
	"math"
	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
	"slices"
	"strings"
	"sync"
)

var foreignKey = &Rule{
	ID:      "foreign-key",
	Summary: "A key is another host's, and this one does not read it.",
	Server: func(p *Pass, s *model.Server) {
		for key := range p.unknownKeys(p.validate()) {
			theirs, ok := foreignKeys()[key.Key]
			nested := key.Parent != s.Node
			isAtTop := !nested && !theirs.nested
			atItsDepth := isAtTop || p.holdsRoles(s, key.Parent)
			where := otherLayout(p, s, key.Node)
			isKnown := ok || where != ""
			if !isKnown || !atItsDepth || p.ownKeyElsewhere(s, key) {
				continue
			}
			ours, have := counterpart(p, s, key.Node, theirs)
			misplaced := have && ours.Keys[len(ours.Keys)-1] == key.Key
			misspelt := !have && nearestAbsent(key.Node, key.in) != ""
			meansNothing := !have && nested && theirs.Role == 0
			if misplaced || misspelt || meansNothing {
				continue
			}
			p.Claim(key.Node)
			if where != "" && len(s.Node.Children) == 1 {
				continue // the entry has nothing to run, in either layout
			}
			if have {
				reportRenamable(p, s, key.Node, where, theirs.Key, ours)
			} else {
				reportUnmatched(p, s, key.Node, where, theirs.Key)
			}
		}
	},
}

// unread says that the host does not read a key, as far as that is known. Where is the place in which it would, if any.
func unread(p *Pass, n *syntax.Node, where string) string {
	switch {
	case where != "":
		return p.Host.Name + " reads " + diag.Label(n) + " only " + where
	case p.Host.On.UnknownKey == diag.Unverified:
		return p.Host.Name + " does not document " + diag.Label(n)
	}
	return p.Host.Name + " ignores " + diag.Label(n)
}

func reportForeignKey(p *Pass, n *syntax.Node, where string, theirs host.Key) *Report {
	switch effect := p.Host.On.UnknownKey; {
	case effect.Fatal():
		return p.Report(n, effect, "%s is another tool's key", diag.Label(n)).OnKey()
	case theirs.Role == model.Enabled && effect == diag.Ignores:
		return p.Warn(n, "%s and starts the server", unread(p, n, where)).OnKey()
	}
	return p.Warn(n, "%s", unread(p, n, where)).OnKey()
}

// otherLayout says where the host would read a key that it has only in its other layout, or returns "".
func otherLayout(p *Pass, s *model.Server, n *syntax.Node) string {
	layout := p.Host.Layout
	variant, where := s.Variant+codec.Grouped, "under"
	if plain, grouped := strings.CutSuffix(s.Variant, codec.Grouped); grouped {
		variant, where = plain, "outside"
	}
	if layout.Group == "" || codec.Variant(p.Host, variant).At(s.Node, n) == nil {
		return ""
	}
	return where + " " + diag.Quote(layout.Key+"."+layout.Group)
}

// ownKeyElsewhere reports whether the key is this host's own, for the other kind of server.
func (p *Pass) ownKeyElsewhere(s *model.Server, key unknownMember) bool {
	if key.Parent != s.Node {
		return false
	}
	return p.otherVariant().Property(key.Key) != nil || p.variantHere("stdio").Property(key.Key) != nil
}

// holdsRoles reports whether an object in an entry is one that the host binds keys in, such as "oauth".
func (p *Pass) holdsRoles(s *model.Server, object *syntax.Node) bool {
	isInside := func(key host.Key) bool { return strings.HasPrefix(key.Path, object.Key+".") }
	return object.Parent == s.Node && slices.ContainsFunc(p.Host.Keys, isInside)
}

// counterpart returns this host's key with the meaning of a foreign one.
func counterpart(p *Pass, s *model.Server, n *syntax.Node, theirs foreign) (codec.Binding, bool) {
	variants := []string{s.Variant}
	if s.Transport == model.NoTransport {
		variants = append(variants, codec.VariantIn(p.Host, s.Node.Parent, "remote"))
	}
	for _, variant := range variants {
		for _, ours := range codec.Bindings(p.Host, variant) {
			switch {
			case ours.ReadOnly:
			case ours.Role == model.Approve && !ours.Schema.Allows(n.Kind): // to approve a list of tools is not to approve the whole server
			case theirs.Role == model.ClientID|model.Scopes && ours.Role == model.ClientID && len(ours.Keys) == 2 && n.Kind == syntax.Object:
				return codec.Binding{Key: host.Key{Path: ours.Keys[0]}, Keys: ours.Keys[:1]}, true
			case ours.Role == theirs.Role, theirs.Role == model.Args && ours.Role == model.Command && ours.Joined:
				return ours, true
			}
		}
	}
	return codec.Binding{}, false
}

func reportRenamable(p *Pass, s *model.Server, n *syntax.Node, where string, theirs host.Key, ours codec.Binding) {
	last := ours.Keys[len(ours.Keys)-1]
	existing := s.Node.Get(ours.Keys...)
	effect, needed := p.absorbMissing(n.Parent, last)
	var r *Report
	switch {
	case needed:
		r = p.Report(n, effect, "there is %s but no %s", diag.Label(n), diag.Quote(last)).OnKey()
	case changesNothing(s, n, theirs):
		reportHarmless(p, n, where, theirs)
		return
	default:
		r = reportForeignKey(p, n, where, theirs)
	}
	if theirs.Role == model.Args && len(s.Values(model.Args)) == 0 && p.startsLauncher() {
		r.Stops(s.Name)
	}
	value, ok := translated(p, n, theirs, ours)
	switch {
	case ours.Joined && theirs.Role == model.Args:
		r.Advise("put the arguments in %s", diag.Quote(ours.Path))
		if existing.Is(syntax.Array) && n.Kind == syntax.Array {
			repeats := len(n.Children) > 0 && hasItem(existing, n.Children[0].Text)
			r.Fix(Safety(!repeats), "Move the arguments into "+diag.Quote(ours.Path), func(e *syntax.Editor) { moveChildren(e, n, existing) })
		}
	case existing.Is(syntax.Object) && n.Kind == syntax.Object && !sharesKey(n, existing):
		r.Advise("use %s", diag.Quote(ours.Path)).Fix(Unsafe, "Merge into "+diag.Quote(ours.Path), func(e *syntax.Editor) { moveChildren(e, n, existing) })
	case existing != nil:
		r.Advise("the entry has %s already", diag.Quote(ours.Path)).Remove(Unsafe)
	case !ok:
		r.Advise("use %s", diag.Quote(ours.Path))
	default:
		// Approvals would start to work, and filters and timeouts differ in their details.
		isNeededToLaunch := needed && theirs.Role.Has(model.Launching)
		safety := Safety(isNeededToLaunch || theirs.Role.Has(model.Args|model.Env|model.Headers|model.Cwd|model.Enabled))
		r.Advise("use %s", diag.Quote(ours.Path)).Fix(safety, "Change to "+diag.Quote(ours.Path), func(e *syntax.Editor) {
			if s.Node.Get(ours.Keys[:len(ours.Keys)-1]...) != n.Parent {
				put(e, s.Node, ours.Keys, value)
				e.Remove(n)
				return
			}
			e.Rename(n, last)
			if value != any(n) {
				e.Set(n, value)
			}
		})
	}
}

func hasItem(list *syntax.Node, text string) bool {
	return slices.ContainsFunc(list.Items(), func(item *syntax.Node) bool { return item.Text == text })
}

func sharesKey(a, b *syntax.Node) bool {
	return slices.ContainsFunc(a.Children, func(member *syntax.Node) bool { return b.Get(member.Key) != nil })
}

// translated returns the value of a foreign key as this host's key needs it.
func translated(p *Pass, n *syntax.Node, theirs host.Key, ours codec.Binding) (any, bool) {
	switch {
	case theirs.Role == model.Enabled:
		return codec.Switch(ours.Key, (n.Text == "true") != theirs.Negated), n.Text == "true" || n.Text == "false"
	case theirs.Role == model.Type:
		return p.spellTransport(model.TransportNamed(n.Str()))
	case ours.Unit != 0 && n.Kind == syntax.Number:
		return ours.Number(math.Ceil(n.Float() * float64(codec.UnitOf(theirs, n)) / float64(ours.Unit))), true
	case !ours.Schema.Allows(n.Kind):
		value, _, ok := converted(n, ours.Schema)
		return value, ok
	}
	return n, true
}

func reportUnmatched(p *Pass, s *model.Server, n *syntax.Node, where string, theirs host.Key) {
	switch {
	case changesNothing(s, n, theirs):
		reportHarmless(p, n, where, theirs)
	case p.Host.On.UnknownKey == diag.Unverified && runsTheSame(n, theirs):
		p.Note(n, "%s; the server runs the same without it", unread(p, n, where)).OnKey().Remove(Unsafe)
	case theirs.Role == model.Enabled && p.Host.On.UnknownKey == diag.Ignores:
		how := "switch it off in " + p.Host.Name
		for _, setting := range host.LayersOf(p.Host).Beside() {
			if setting.Does == host.Disables {
				how = "add its name to " + diag.Quote(setting.Key)
			}
		}
		reportForeignKey(p, n, where, theirs).Advise("remove the entry, or %s", how)
	case theirs.Role == model.Cwd:
		reportForeignKey(p, n, where, theirs).Advise("write whole paths instead").Remove(Unsafe)
	default:
		reportForeignKey(p, n, where, theirs).Remove(Unsafe)
	}
}

// runsTheSame reports whether a key only labels a server, or spares its user a question.
func runsTheSame(n *syntax.Node, theirs host.Key) bool {
	labels := strings.Fields("version gallery icon source tags metadata displayName")
	return theirs.Role == model.Approve || slices.Contains(labels, n.Key)
}

// changesNothing reports whether the server behaves as the key asks, although the key is not read.
func changesNothing(s *model.Server, n *syntax.Node, theirs host.Key) bool {
	switch theirs.Role {
	case model.Description:
		return true
	case model.Enabled:
		return (n.Text == "true") != theirs.Negated
	case model.Type:
		said := model.TransportNamed(n.Str())
		fallsBackToIt := said == model.SSE && s.Fallback
		return said == s.Transport || fallsBackToIt
	case model.AllowTools:
		return len(n.Items()) == 1 && n.Children[0].Text == "*"
	case model.Approve:
		return n.IsEmpty() || isFalse(n)
	}
	return n.IsEmpty()
}

func reportHarmless(p *Pass, n *syntax.Node, where string, theirs host.Key) {
	if p.Host.On.UnknownKey.Fatal() {
		p.Report(n, p.Host.On.UnknownKey, "%s is not allowed", diag.Label(n)).OnKey()
		return
	}
	report, outcome := p.Hint, "which changes nothing here"
	if p.Host.On.NamesUnknownKeys {
		report, outcome = p.Warn, "and complains of it at each start"
	}
	r := report(n, "%s, %s", unread(p, n, where), outcome).OnKey()
	r.finding.IsHarmless = true
	if theirs.Role != model.Description { // prose is the author's to remove
		r.Remove(Unsafe)
	}
}

// reportIgnored says that a key is not read, as far as that is known.
func (p *Pass) reportIgnored(n *syntax.Node, what string) *Report {
	if p.Host.On.UnknownKey == diag.Unverified {
		return p.Warn(n, "%s, and %s does not document it here", what, p.Host.Name).OnKey()
	}
	return p.Report(n, p.Host.On.UnknownKey, "%s", what).OnKey()
}

// foreign is a key as some host, or common usage, means it.
type foreign struct {
	host.Key
	// nested is set on a key that is found only inside another.
	nested bool
}

// foreignKeys holds the keys of every host's entries, by name. The first host to have a key says what it means.
var foreignKeys = sync.OnceValue(func() map[string]foreign {
	keys := map[string]foreign{}
	add := func(name string, key foreign) {
		earlier, ok := keys[name]
		isShallower := earlier.nested && !key.nested
		if !ok || isShallower {
			keys[name] = key
		}
	}
	for name, role := range usage {
		add(name, foreign{Key: host.Key{Role: role}})
	}
	for role, names := range filterWords {
		for name := range strings.FieldsSeq(names) {
			add(name, foreign{Key: host.Key{Role: role}, nested: true})
		}
	}
	// People paste from the hosts that they run, and seldom from a library or a generator.
	isLibrary := func(h *host.Host) bool { return len(host.FilesOf(h)) == 0 || h.Layout.Shape == host.Single }
	hosts := slices.DeleteFunc(slices.Clone(host.All), isLibrary)
	hosts = append(hosts, slices.DeleteFunc(slices.Clone(host.All), func(h *host.Host) bool { return !isLibrary(h) })...)
	for _, h := range hosts {
		for _, key := range h.Keys {
			name := key.Path[strings.LastIndex(key.Path, ".")+1:]
			own := codec.Variant(h, "stdio").Property(name)
			isHidden := own != nil && own.Hidden && key.Unit == 0
			if key.On == "" && !isHidden {
				add(name, foreign{key, name != key.Path})
			}
		}
	}
	for _, h := range hosts {
		for _, variant := range []*shape.Schema{codec.Variant(h, "stdio"), codec.Variant(h, "remote")} {
			for _, name := range variant.Keys() {
				if !variant.Property(name).Hidden && name != "name" && name != "id" {
					add(name, foreign{})
				}
			}
		}
	}
	return keys
})

// usage holds the keys that people write though they are no host's, or mean different things in different ones.
var usage = map[string]model.Role{
	"cmd": model.Command, "executable": model.Command, "arguments": model.Args, "envs": model.Env, "envVars": model.Env,
	"endpoint": model.URL, "uri": model.URL, "baseUrl": model.URL, "workingDirectory": model.Cwd, "workingDir": model.Cwd,
	"transportType": model.Type, "enabledTools": model.AllowTools, "allowedTools": model.AllowTools,
	"denied": model.DenyTools, "blocked": model.DenyTools, "excluded": model.DenyTools,
	"oauth": model.ClientID | model.Scopes, "auth": model.ClientID | model.Scopes,
}

// filterWords are what people call the two lists inside an object of tool filters.
var filterWords = map[model.Role]string{
	model.AllowTools: "allow allowlist whitelist include included only",
	model.DenyTools:  "deny denylist blacklist block blocklist exclude reject disallowed",
}
