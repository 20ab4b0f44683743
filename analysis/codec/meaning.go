package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Meaning returns what an entry means to its host.
func Meaning(s *model.Server, h *host.Host) Spec { return read(s, h, 0, secret.Found) }

// MaskedMeaning is Meaning for a server that is to be shown: all that could be a secret counts as one.
func MaskedMeaning(s *model.Server, h *host.Host) Spec { return read(s, h, 0, secret.Hidden) }

// IntendedMeaning is Meaning with the other hosts' keys in the entry, which its own host ignores and a target may read.
func IntendedMeaning(s *model.Server, h *host.Host) Spec { return read(s, h, portable, secret.Found) }

// Masked returns the server with all that could be a secret counted as one.
func (s Spec) Masked() Spec {
	if s.server == nil {
		return s
	}
	for _, setting := range read(s.server, s.From, portable, secret.Hidden).Settings {
		if setting.Role.Has(model.Expandable) {
			s.Set(setting)
		}
	}
	return s
}

// portable holds the roles that arrive even from a key that the source's host ignores.
const portable = model.Env | model.EnvFile | model.Cwd | model.Headers | model.HeadersHelper | model.Naming |
	model.Timeouts | model.AllowTools | model.DenyTools | model.OAuth | model.Prefix | model.Description

func read(s *model.Server, h *host.Host, ignored model.Role, secrets func(*model.Value) []secret.Match) Spec {
	r := reader{
		Spec:   Spec{Name: s.Name, From: h, Node: s.Node, Transport: s.Transport, Fallback: s.Fallback || s.Guessed, server: s},
		server: s, secrets: secrets, used: map[*syntax.Node]bool{},
	}
	if s.Node.Kind != syntax.Object {
		return r.Spec
	}
	for _, field := range s.Fields() {
		if !field.Invalid {
			r.readField(field)
		}
	}
	r.readTransport()
	r.readSwitches()
	r.readOtherHostsKeys(ignored)
	r.splitCommand()
	r.passOverIdentity()
	r.findUnread(s.Node)
	return r.Spec
}

type reader struct {
	Spec
	server  *model.Server
	secrets func(*model.Value) []secret.Match
	// used holds the nodes that the spec accounts for, and with false those that it accounts for in part.
	used map[*syntax.Node]bool
}

func (r *reader) use(nodes ...*syntax.Node) {
	for _, n := range nodes {
		if n == nil {
			continue
		}
		r.used[n] = true
		for n = n.Parent; n != nil && n != r.Node && !r.used[n]; n = n.Parent {
			r.used[n] = false
		}
	}
}

func (r *reader) readField(field model.Field) {
	switch {
	case field.Role == model.Type:
		r.use(field.Node)
	case field.Role == model.Enabled:
		r.Settings = append(r.Settings, Setting{Role: field.Role, Node: field.Node, On: field.On})
		if key, _ := r.From.Key(model.Enabled); key.On == "" || field.Node.Text == key.On || !field.On {
			r.use(field.Node)
		}
	case field.Role.Has(model.Timeouts):
		if field.Duration > 0 && field.Duration >= r.From.On.TimeoutFloor {
			r.Settings = append(r.Settings, Setting{Role: field.Role, Node: field.Node, Duration: field.Duration})
		} else if !r.used[field.Node] {
			r.Losses = append(r.Losses, NewLoss(Dropped, field.Node, "%s is too short to be a limit; check its unit", r.label(field.Node)))
		}
		r.use(field.Node)
	case field.Role == model.Approve:
		r.use(field.Node)
		if len(field.Values) > 0 && field.Node.Text != "false" {
			r.add(field.Role, field.Node)
		}
	case field.Role.Has(model.AllowTools | model.DenyTools):
		r.readFilter(field, &r.From.Tools)
	default:
		r.readValues(field)
	}
}

func (r *reader) readValues(field model.Field) {
	var selfExpanded []model.Form
	if field.Role == model.Args && len(r.server.Values(model.Env)) > 0 {
		selfExpanded = r.server.SelfExpanded()
	}
	for i, value := range field.Values {
		role := field.Role
		item := Item{Name: value.Name, Option: value.Option, Node: value.Node, Role: field.Role}
		value.Vars = slices.DeleteFunc(slices.Clone(value.Vars), func(v model.Var) bool {
			programExpands := selfExpanded != nil && selfExpanded[i].Has(v.Form) && r.leftForProgram(v)
			item.Delegates = item.Delegates || programExpands || v.Delegated
			return programExpands || r.isText(v, role)
		})
		item.Value = templateOf(r.Name, &value, r.secrets(&value))
		for i, part := range item.Value {
			if part.Var == nil {
				item.Value[i].Text = r.From.Vars.Unescape(part.Text)
			} else if r.From.Vars.Supplier(r.server, *part.Var, role) != nil {
				r.Losses = append(r.Losses, NewLoss(Approximated, value.Node,
					"%s takes %s from the entry's own environment, and other hosts do not; set it in yours too", r.From.Name, part.Var.Name))
			}
		}

		switch role {
		case model.EnvNames:
			role = model.Env
			item.Name = value.Text
			if whole := value.Whole(); whole != nil {
				item.Name = whole.Name
			}
			item.Value = Variable(item.Name)
		case model.HeaderNames:
			role = model.Headers
			item.Value = named(item.Value)
		case model.TokenName:
			role = model.Headers
			item.Name = "Authorization"
			item.Value = append(Text("Bearer "), named(item.Value)...)
		case model.Token:
			header, scheme, from := r.From.TokenHeader(value.Node)
			if header == "" {
				continue
			}
			r.use(from...)
			role = model.Headers
			item.Name = header
			item.Value = append(Text(scheme), item.Value...)
		case model.Scopes:
			for _, scope := range item.Value.words() {
				r.add(role, field.Node, Item{Value: scope, Node: value.Node, Role: role})
			}
			r.use(value.Node)
			continue
		}
		if field.Role.Has(model.Naming|model.Token) && r.replace(role, item) {
			continue
		}
		r.add(role, field.Node, item)
		r.use(value.Node)
	}
}

// replace puts an item in the place of one with its name, which is then left unread.
func (r *reader) replace(role model.Role, item Item) bool {
	items := r.Items(role)
	i := slices.IndexFunc(items, func(other Item) bool { return NameIn(role, other.Name) == NameIn(role, item.Name) })
	// A value that is written out beats a variable that is passed on.
	if i >= 0 && role != model.Env {
		delete(r.used, items[i].Node)
		items[i] = item
		r.use(item.Node)
	}
	return i >= 0
}

// NameIn returns the form in which two names of a map with that role are the same.
func NameIn(role model.Role, name string) string {
	if role == model.Headers {
		return strings.ToLower(name)
	}
	return name
}

// named reads the value of a key that takes a variable's name, where people also write the variable, or its value.
func named(t Template) Template {
	if len(t) == 1 && t[0].Var == nil && t[0].Secret == "" {
		return Variable(t[0].Text)
	}
	return t
}

// isText reports whether what looks like a variable is to reach the server as it stands.
func (r *reader) isText(v model.Var, role model.Role) bool {
	unknown := v.Source == model.Opaque && !v.Form.Has(model.Editor|model.Plugin) && !r.From.Vars.Expands(v.Form, role)
	guess := v.Doubtful && r.From == host.Generic
	noPath := v.Form == model.Tilde && role.Has(model.URL|model.Headers|model.OAuth)
	return v.Delegated || unknown || guess || noPath
}

// leftForProgram reports whether a variable gets its value from the entry's own environment,
// as it passes unset through the host to a program that expands it.
func (r *reader) leftForProgram(v model.Var) bool {
	own := r.server.Named(model.Env, v.Name)
	passes := r.From.Vars.Unset(v.Form, model.Args) == host.AsWritten || r.From == host.Generic
	if own == nil || v.HasDefault {
		return false
	}
	forwarded := own.Whole() != nil && own.Whole().Name == v.Name
	return passes && !forwarded
}

// readTransport tells SSE from HTTP where the host would find out by trying.
func (r *reader) readTransport() {
	for _, key := range []string{"type", "transport", "transportType"} {
		n := r.Node.Get(key)
		said := model.TransportNamed(n.Str())
		if r.Fallback && r.Transport == model.HTTP && said == model.SSE {
			r.Transport = said
		}
		if said != model.NoTransport && said == r.Transport {
			r.use(n)
		}
	}
	if r.Transport == model.SSE && !r.Fallback && Find(r.Node, r.From, model.Type) == nil && !r.server.URLEndsIn("/sse") {
		r.Losses = append(r.Losses, NewLoss(Approximated, r.Node,
			`%s takes a URL with no type for SSE, so that transport is written; if the server speaks HTTP, give it a type in the source`, r.sourceName()))
	}
	if r.Fallback && r.Transport == model.HTTP && r.server.URLEndsIn("/sse") {
		r.Transport = model.SSE
		r.TransportByURL = true
	}
}

// readSwitches takes another host's switch at its word, so that a server meant to be off is not started elsewhere.
func (r *reader) readSwitches() {
	if r.server.Excluded {
		r.Settings = append(r.Settings, Setting{Role: model.Enabled, Node: r.Node})
	}
	for _, key := range []string{"enabled", "disabled"} {
		n := r.Node.Get(key)
		if n == nil || r.used[n] || !slices.Contains([]string{"true", "false"}, n.Text) {
			continue
		}
		off := (n.Text == "true") == (key == "disabled")
		switch own := r.Setting(model.Enabled); {
		case own != nil && own.On == off:
			continue // a contradiction, which the host's own key wins
		case own == nil && off:
			r.Settings = append(r.Settings, Setting{Role: model.Enabled, Node: n})
			r.Losses = append(r.Losses, NewLoss(Approximated, n,
				"%s is taken at its word, though %s may start the server all the same; remove it to have the server on", r.label(n), r.sourceName()))
		}
		r.use(n)
	}
}

// splitCommand takes the arguments out of a command line, which most hosts would look for as one program.
func (r *reader) splitCommand() {
	command := r.Items(model.Command)
	if len(command) == 0 || !r.server.HoldsCommandLine() {
		return
	}
	words, text := command[0].Value.words(), command[0].Value.String()
	splitsAtSpaces := slices.EqualFunc(words, model.Split(text), func(word Template, lexed string) bool { return word.String() == lexed })
	if len(words) < 2 || model.IsAssignment(text) || !splitsAtSpaces {
		return // it needs a shell
	}
	n := command[0].Node
	var args []Item
	for _, word := range words[1:] {
		args = append(args, Item{Value: word, Node: n, Role: model.Command})
	}
	command[0].Value = words[0]
	r.add(model.Args, n)
	r.Setting(model.Args).Items = slices.Concat(args, r.Items(model.Args))
	r.Losses = append(r.Losses, NewLoss(Approximated, n, "%s holds a whole command line, and is split at its spaces", r.label(n)))
}

// passOverIdentity marks the keys that only repeat the server's name.
func (r *reader) passOverIdentity() {
	layout := r.From.Layout
	r.use(r.Node.Get("$schema"))
	if layout.NameKey != "" {
		r.use(r.Node.Get(layout.NameKey))
	}
	if name := r.Node.Get("name"); name.Str() == r.Name {
		r.use(name)
	}
	if layout.Required == nil {
		return
	}
	for _, member := range layout.Required(r.Name) {
		if n := r.Node.Get(member.Key); n != nil && Holds(n, member.Value) {
			r.use(n)
		}
	}
}

// Holds reports whether a node has that value, however it is laid out.
func Holds(n *syntax.Node, value any) bool {
	var plain syntax.Document
	return plain.Print(n, "") == plain.Print(value, "")
}

func (r *reader) findUnread(parent *syntax.Node) {
	for _, n := range parent.Children {
		whole, touched := r.used[n]
		empty := n.IsCollection() && len(n.Children) == 0
		switch {
		case whole, empty, n.Shadowed, n.Kind == syntax.Null && parent == r.Node:
		case touched:
			r.findUnread(n)
		default:
			r.Unread = append(r.Unread, n)
		}
	}
}
