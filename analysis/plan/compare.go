package plan

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/record"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// comparison works out what must change for one server of a target to mean what the source does.
type comparison struct {
	outcome
	merger *merger
	step   *step
	target *snapshot
	host   *host.Host
	// past holds the parts that the source has had for this server.
	past                 record.Parts
	prune, pruneSettings bool

	have, want         *model.Server
	haveSpec, wantSpec codec.Spec
	// variant is the kind of entry that the server is afterwards.
	variant string
}

func (m *merger) compare(s *step, target *snapshot) outcome {
	c := &comparison{merger: m, step: s, target: target, host: m.dialect, have: target.entryFor(s), past: m.record[s.spec.Name]}
	c.prune = m.prune
	c.pruneSettings = m.pruneSettings
	isRewritten := s.site != nil && s.site.entry != nil && target == s.file.before
	switch {
	case isRewritten:
		c.do(model.Type, func(p *patch) { p.reshape(s.site.entry, s.entry.Members, s.site.stays) })
	case c.have == nil:
		c.do(0, func(p *patch) { p.addEntry(target, s) })
	case c.have.Node.Kind != syntax.Object:
		c.do(model.Type, func(p *patch) { p.Set(c.have.Node, s.entry.Members) })
	case !c.isAsGenerated():
		c.want = readBack(s.entry, c.host)
		if c.want == nil {
			return outcome{skipReason: "the entry would be past the limits of a file; make it smaller"}
		}
		c.mergeEntry()
		c.mergeMoved()
	}
	if len(c.operations) > 0 {
		c.defineInputs(m.source, m.copySecrets)
	}
	if why := c.mergePatterns(); why != "" && !slices.Contains(m.allUnfiltered(), s.spec.Name) {
		return outcome{skipReason: why}
	} else if why != "" {
		c.losses = append(c.losses, codec.NewLoss(codec.Dropped, s.spec.Node, "%s", why))
	}
	return c.outcome
}

// isAsGenerated reports whether the entry is just what would be written, as most are. That spares comparing the meanings.
func (c *comparison) isAsGenerated() bool {
	return !c.have.Guessed && !strings.HasSuffix(c.have.Variant, codec.Grouped) && holds(c.have.Node, c.step.entry.Members)
}

func (c *comparison) do(role model.Role, operation operation) {
	c.differing |= role
	c.operations = append(c.operations, operation)
}

// defineInputs adds the definitions that the entry's inputs lack: the source's own, or else a question for a password.
func (c *comparison) defineInputs(source *source, copySecrets bool) {
	for _, id := range c.step.entry.Inputs {
		if c.target.Inputs[id] != nil {
			continue
		}
		var value any = codec.NewInput(id, true)
		own := source.Inputs[id]
		complete := own.Get("type") != nil && cmp.Or(own.Get("description"), own.Get("command")) != nil
		leaksSecret := !copySecrets && secret.Within(own.Get("default"))
		if complete && !leaksSecret {
			value = own
		}
		c.do(0, func(p *patch) {
			if !p.inputs[id] {
				p.inputs[id] = true
				p.push(c.target.Tree.Root, c.host.Layout.Path(c.host.Layout.Inputs), value)
			}
		})
	}
}

func (c *comparison) mergeEntry() {
	c.haveSpec, c.wantSpec = codec.Meaning(c.have, c.host), codec.Meaning(c.want, c.host)
	c.variant = c.have.Variant
	c.dropParts()
	if c.reachesBridgedServer() {
		c.hasOwnValue = true
		return
	}
	if !c.keepsTransport() {
		c.changeTransport()
	}
	if c.want.Transport == model.Stdio {
		c.mergeCommand()
	}
	if address := c.wantSpec.Setting(model.URL); address != nil {
		c.mergeSetting(*address)
	}
	for _, role := range []model.Role{model.Env, model.Headers} {
		c.mergeMap(role)
	}
	for _, want := range c.wantSpec.Settings {
		if !want.Role.Has(model.Launching) {
			c.mergeSetting(want)
		}
	}
}

// reachesBridgedServer reports whether the target dials the URL that the source needs mcp-remote for.
func (c *comparison) reachesBridgedServer() bool {
	address, args := c.haveSpec.Items(model.URL), c.wantSpec.Items(model.Args)
	_, bridged := c.want.Line().Bridge()
	_, sourceCould := c.step.spec.From.Writer(c.haveSpec.Transport)
	return bridged && !sourceCould && len(address) > 0 &&
		slices.ContainsFunc(args, func(arg codec.Item) bool { return arg.Value.Meaning() == address[0].Value.Meaning() })
}

func (c *comparison) keepsTransport() bool {
	overHTTP := func(s *model.Server) bool { return s.Transport == model.HTTP || s.Transport == model.SSE }
	switch {
	case c.have.Guessed:
		return false
	case c.have.Transport == c.want.Transport, c.have.Fallback && c.haveSpec.Transport == c.want.Transport:
		return true
	}
	// A source that cannot tell the two apart has no say in which it is.
	sse, _ := c.step.spec.From.Writer(model.SSE)
	return overHTTP(c.have) && overHTTP(c.want) && c.step.spec.Fallback && sse.Is != model.SSE
}

// changeTransport writes the new type, and removes the keys that only the old transport had.
func (c *comparison) changeTransport() {
	pick, _ := c.host.Writer(c.want.Transport)
	for _, other := range c.host.Picks { // an entry keeps its own form, if the new transport has that too
		if other.Is == c.want.Transport && other.Variant == c.have.Variant && other.Type != host.Any && other.Variant != codec.VariantOf(pick) {
			pick = other
			break
		}
	}
	c.variant = codec.VariantIn(c.host, c.have.Node.Parent, codec.VariantOf(pick))
	entry := c.have.Node
	old, schema := codec.Variant(c.host, c.have.Variant), codec.Variant(c.host, c.variant)
	var obsolete []*syntax.Node
	for member := range entry.Members() {
		now := schema.Property(member.Key)
		onlyOld := now == nil && old.Property(member.Key) != nil
		forbidden := now != nil && now.Forbidden
		if onlyOld || forbidden {
			obsolete = append(obsolete, member)
		}
	}
	typed := pick.Type != host.Any && pick.Type != host.Absent
	for _, key := range c.host.Keys {
		n := codec.At(entry, key.Path)
		switch {
		case n == nil:
		case key.Role.Has(codec.UnusedBy(c.want.Transport)), key.Role == model.Type && !typed:
			obsolete = append(obsolete, n)
		case key.Role.Has(model.OAuth) && c.want.Transport == c.host.NoOAuthOver:
			obsolete = append(obsolete, n.Parent)
		case key.Role == model.URL && pick.Has != "" && n.Parent == entry && entry.Get(pick.Has) == nil:
			c.do(model.Type, func(p *patch) { p.Rename(n, pick.Has) }) // the old key itself names a transport
		}
	}
	c.do(model.Type, func(p *patch) {
		for _, n := range obsolete {
			p.remove(n)
		}
	})
	if typed {
		c.set(model.Type, func(codec.Binding) any { return pick.Type })
	}
}

// binding returns the key that the entry keeps a role under, or else the one for a new value.
func (c *comparison) binding(role model.Role) (codec.Binding, bool) {
	var best codec.Binding
	pick, _ := c.host.Writer(c.want.Transport)
	for _, b := range codec.Bindings(c.host, c.variant) {
		n := c.have.Node.Get(b.Keys...)
		isBetter := best.ReadOnly || b.Path == pick.Has
		switch {
		case b.Role != role, b.Unit != 0 && n.Is(syntax.Object) && best.Role != 0: // it holds a key for each limit
		case n != nil:
			return b, true
		case best.Role == 0, isBetter && !b.ReadOnly:
			best = b
		}
	}
	return best, best.Role != 0
}

func (c *comparison) set(role model.Role, value func(codec.Binding) any) {
	// An unquoted variable is beyond what any source can say.
	if b, ok := c.binding(role); ok && !c.have.Node.Get(b.Keys...).Is(syntax.Placeholder) {
		c.do(role, func(p *patch) { p.put(c.have.Node, b.Keys, value(b)) })
	}
}

func (c *comparison) mergeSetting(want codec.Setting) {
	role := want.Role
	have := c.haveSpec.Setting(role)
	switch {
	case role == model.Enabled:
		if c.have.Disabled() == want.On {
			c.set(role, func(b codec.Binding) any { return codec.Switch(b.Key, want.On) })
		}
	case role.Has(model.Timeouts):
		if have == nil || have.Duration != want.Duration {
			c.set(role, func(b codec.Binding) any { return b.Number(codec.Amount(want.Duration, b)) })
		}
	case role.Has(model.AllowTools|model.DenyTools|model.Scopes) && have != nil && slices.Equal(meanings(have.Items), meanings(want.Items)):
	case have != nil && have.Node.Kind == syntax.Array && want.Node.Kind == syntax.Array:
		c.do(role, func(p *patch) { p.SetStrings(have.Node, texts(c.want.Values(role))) })
	case have == nil || role == model.Scopes || len(have.Items) != 1 || len(want.Items) != 1 || !c.keeps(role, have.Items[0], want.Items[0]):
		c.set(role, func(codec.Binding) any { return want.Node })
	}
}

// meanings returns what the items of a list mean, where their order does not matter.
func meanings(items []codec.Item) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = string(rune(item.Match)) + item.Value.Meaning()
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func texts(values []model.Value) []string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = value.Text
	}
	return all
}
