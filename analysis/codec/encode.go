package codec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// EncodeOptions say how a server is spelt. The zero value suits one server in a project's file.
type EncodeOptions struct {
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
	// User is set for a file that belongs to no project, where a relative path means nothing.
	User bool
	// Private is set for a project's file that git ignores.
	Private bool
	// LeavesProject is set when the file is the user's, and the server comes from a project's file.
	LeavesProject bool
	// Folder is what relative paths are made to start from: an absolute path then, or the way up from a package. It may be empty.
	Folder string
	// Typed is set when the server is in no file yet. To its author, "." and the project folder may mean whichever project is open.
	Typed bool
	// Unfiltered lets the server go without a tool filter that the host cannot take. UnfilteredBy tells the user how to ask for that.
	Unfiltered   bool
	UnfilteredBy string
	// InEditor is set when the losses are read by someone who has no flags to give.
	InEditor bool
	// Inexact leaves variables, paths and text as they are, and only names what they will mean. That suits an entry that stays in its file.
	Inexact bool
	// Patterns is set by a caller that will write Entry.Patterns, for a host that filters tools outside the entry.
	Patterns bool
	// Pasted is set when the server comes from text in the target itself, so that advice names no source.
	Pasted bool
	// Name replaces the name that the server would get by itself. See [NameServers].
	Name string
	// Parent is the object that the entry goes into, for a host with more than one layout. It may be nil.
	Parent *syntax.Node
	// Variables keeps the names of new variables apart among many servers.
	Variables *Variables
}

// Entry is a server in one host's spelling.
type Entry struct {
	Name string
	// Members is the entry, with the name where the host keeps that inside.
	Members syntax.Members
	Losses  []Loss
	// Skipped is set when the server must not be written. Members is then empty, and the only loss says why.
	Skipped bool
	// Inputs are the ids of the inputs that the file has to define.
	Inputs []string
	// Patterns filter the server's tools; the last that matches wins.
	Patterns []Pattern
	// StandIns are the variables that were made up for secrets, inputs and files.
	StandIns []string
	// Withheld holds each secret that was not copied, by the text that stands in for it.
	Withheld map[string]string
	// Resolved holds the text that is written for a variable, by the variable's meaning.
	Resolved map[string]string
	// RelativePaths are those that the user is told to make absolute.
	RelativePaths []string
}

type encoder struct {
	Entry
	spec    Spec
	host    *host.Host
	options EncodeOptions
	variant string
	// bindings are the keys of this kind of entry.
	bindings []Binding
	// pick is how the entry tells its transport.
	pick    host.Pick
	line    model.Line
	suspect *syntax.Node
}

// order is that of the keys in a new entry.
var order = []model.Role{
	model.Command, model.Args, model.Cwd, model.Env, model.EnvFile, model.URL, model.Headers, model.HeadersHelper,
	model.ClientID, model.ClientSecret, model.Scopes, model.CallbackPort, model.RedirectURI,
	model.Prefix, model.StartupTimeout, model.CallTimeout, model.AllowTools, model.DenyTools, model.Approve, model.Enabled, model.Description,
}

// Encode spells a server for a host, with only what that host reads, and names all that does not arrive.
func Encode(spec Spec, h *host.Host, options EncodeOptions) Entry {
	e := &encoder{spec: spec, host: h, options: options}
	e.options.Patterns = options.Patterns && h.Tools.PatternKey != ""
	e.Losses = slices.Clone(spec.Losses)
	e.identify()
	if e.transport() {
		e.line = e.spec.Line()
		if !options.Inexact {
			e.resolve()
		}
		for _, role := range order {
			if setting := e.spec.Setting(role); setting != nil && setting.Ignored {
				e.ignoredSetting(setting)
			} else {
				e.setting(role)
			}
		}
		e.unread()
		e.inherited()
	}
	if e.Skipped {
		i := slices.IndexFunc(e.Losses, func(loss Loss) bool { return loss.Kind == Skipped })
		return Entry{Name: e.Name, Skipped: true, Losses: e.Losses[i : i+1]}
	}
	return e.Entry
}

func (e *encoder) lose(kind LossKind, n *syntax.Node, format string, args ...any) *Loss {
	if kind == Approximated && e.hasSaidEnough(n) {
		return &Loss{}
	}
	e.Losses = append(e.Losses, NewLoss(kind, cmp.Or(n, e.spec.Node), format, args...))
	return &e.Losses[len(e.Losses)-1]
}

// hasSaidEnough is for a string with very many variables, of which the first make the point.
func (e *encoder) hasSaidEnough(n *syntax.Node) bool {
	const mostInOneValue = 100
	back := len(e.Losses) - mostInOneValue
	return back >= 0 && n != nil && e.Losses[back].Node == n
}

func (e *encoder) skip(n *syntax.Node, format string, args ...any) {
	e.lose(Skipped, n, format, args...)
	e.Skipped = true
}

// inSource ends a piece of advice with where to follow it.
func (e *encoder) inSource() string {
	if e.options.Pasted {
		return ""
	}
	return " in the source"
}

// staysInHost reports whether the server was pasted into a file of its own host, which then keeps the keys that only it has.
func (e *encoder) staysInHost() bool { return e.options.Pasted && e.spec.From.ID == e.host.ID }

// binding returns the key that a role is written under in this kind of entry.
func (e *encoder) binding(role model.Role) (Binding, bool) {
	var found Binding
	for i := range e.bindings {
		b := &e.bindings[i]
		if b.Role != role || b.ReadOnly {
			continue
		}
		if found.Role == 0 || b.Path == e.pick.Has {
			found = *b
		}
	}
	return found, found.Role != 0
}

func (e *encoder) put(keys []string, value any) { e.Members = Put(e.Members, keys, value) }

// Put sets the value at a path, making the objects on the way.
func Put(members syntax.Members, keys []string, value any) syntax.Members {
	i := slices.IndexFunc(members, func(member syntax.Member) bool { return member.Key == keys[0] })
	if i < 0 {
		i = len(members)
		members = append(members, syntax.Member{Key: keys[0]})
	}
	if len(keys) > 1 {
		inner, _ := members[i].Value.(syntax.Members)
		value = Put(inner, keys[1:], value)
	}
	members[i].Value = value
	return members
}

func (e *encoder) identify() {
	e.Name = e.options.Name
	if e.Name == "" {
		e.Name = fitName(e.spec.Name, e.host.Names)
	}
	if e.Name != e.spec.Name {
		e.lose(Approximated, nil, "%s cannot use this name, so the server is called %s there", e.host.Name, diag.Quote(e.Name))
	}
	if layout := e.host.Layout; layout.NameKey != "" {
		e.put([]string{layout.NameKey}, e.Name)
		if layout.Required != nil {
			e.Members = append(e.Members, layout.Required(e.spec.Name)...)
		}
	}
}

// transport chooses the kind of entry, and reports whether there is one.
func (e *encoder) transport() bool {
	target := e.spec.Items(model.Command)
	if e.spec.Transport.Remote() {
		target = e.spec.Items(model.URL)
	}
	if e.spec.Transport == model.NoTransport || len(target) == 0 || target[0].Value.String() == "" {
		e.skip(nil, "the entry has no command or URL of its own; give it one%s", e.inSource())
		return false
	}
	scheme, _, hasScheme := strings.Cut(target[0].Value[0].Text, "://")
	isSourcesOwn := hasScheme && e.spec.From != nil && slices.Contains(e.spec.From.URLs.Schemes, scheme)
	if isSourcesOwn && e.spec.Transport == model.HTTP && !slices.Contains(e.host.URLs.Schemes, scheme) {
		e.skip(target[0].Node, "%s cannot reach a %s:// URL; serve it over HTTP", e.host.Name, scheme)
		return false
	}
	pick, ok := e.host.Writer(e.spec.Transport)
	canBridge := e.spec.Transport == model.HTTP || e.spec.Transport == model.SSE
	if !ok && canBridge {
		e.bridge()
		pick, ok = e.host.Writer(model.Stdio)
	}
	if !ok {
		e.skip(nil, "%s has no %s transport; serve it over HTTP", e.host.Name, e.spec.Transport)
		return false
	}
	e.pick = pick
	e.variant = VariantIn(e.host, e.options.Parent, VariantOf(pick))
	e.bindings = Bindings(e.host, e.variant)
	if e.spec.TransportByURL && pick.Is == model.SSE {
		probe := "mcpconf probe"
		if e.options.InEditor {
			probe = `"Test"`
		}
		e.lose(Approximated, target[0].Node, `the URL ends in "/sse", so the server is written with the SSE transport; %s can confirm it`, probe)
	}
	if b, ok := e.binding(model.Type); ok && pick.Typed() {
		e.put(b.Keys, pick.Type)
	}
	return true
}

func (e *encoder) setting(role model.Role) {
	setting := e.spec.Setting(role)
	b, bound := e.binding(role)
	switch {
	case role == model.Args && e.joinsArgs():
	case setting == nil && bound && b.Always && role == model.AllowTools:
		e.put(b.Keys, []string{"*"})
	case setting == nil && bound && b.Always:
		e.put(b.Keys, []string{})
	case setting == nil:
	case role == model.Approve:
		e.lose(Dropped, setting.Node, "%s is an approval, and those are never carried over; approve the tools in that host", e.spec.label(setting.Node))
	case role == model.Enabled:
		e.enabled(setting, b, bound)
	case role.Has(model.AllowTools | model.DenyTools):
		e.filter(setting)
	case role.Has(model.Timeouts):
		e.timeout(setting, b, bound)
	case !bound && role.Has(model.OAuth) && e.onlyReads(role):
		e.lose(Dropped, setting.Node, "%s is not written for %s; add it there by hand", e.spec.label(setting.Node), e.host.Name)
	case !bound:
		e.lose(Dropped, setting.Node, "%s has no counterpart in %s%s", e.spec.label(setting.Node), e.host.Name, advice[role])
	case role.Has(model.OAuth) && e.spec.Transport == e.host.NoOAuthOver:
		e.lose(Dropped, setting.Node, "%s cannot be used over %s in %s; serve it over HTTP",
			e.spec.label(setting.Node), strings.ToUpper(string(e.spec.Transport)), e.host.Name)
	case role.Has(model.OAuth) && !e.complete(b):
		e.lose(Dropped, setting.Node, "%s is of no use to %s without the rest of the OAuth client; complete it in the source",
			e.spec.label(setting.Node), e.host.Name)
	case role == model.Env:
		e.environment(setting, b)
	case role == model.Headers:
		e.headers(setting, b)
	default:
		e.value(setting, b)
	}
}

const signIn = "; sign in there without it, if the server allows"

var advice = map[model.Role]string{
	model.Cwd:           "; make sure that the server can start in another folder",
	model.EnvFile:       "; set its variables in the environment",
	model.HeadersHelper: "; give the headers themselves",
	model.Prefix:        ", so the tools get other names",
	model.ClientID:      signIn, model.ClientSecret: signIn, model.Scopes: signIn, model.CallbackPort: signIn, model.RedirectURI: signIn,
}

// onlyReads reports whether the host has a key for a role that is never written.
func (e *encoder) onlyReads(role model.Role) bool {
	return slices.ContainsFunc(e.host.Keys, func(key host.Key) bool { return key.Role == role && key.ReadOnly })
}

func (e *encoder) joinsArgs() bool {
	command, _ := e.binding(model.Command)
	return command.Joined
}

// complete reports whether the source has all that must stand beside a key.
func (e *encoder) complete(b Binding) bool {
	if b.Needs != 0 && e.spec.Setting(b.Needs) == nil {
		return false
	}
	if len(b.Keys) < 2 {
		return true
	}
	required := Variant(e.host, e.variant).Property(b.Keys[0]).Required
	return !slices.ContainsFunc(e.bindings, func(other Binding) bool {
		isSibling := len(other.Keys) == 2 && other.Keys[0] == b.Keys[0]
		return isSibling && slices.Contains(required, other.Keys[1]) && e.spec.Setting(other.Role) == nil
	})
}

func (e *encoder) enabled(setting *Setting, b Binding, bound bool) {
	switch {
	case !bound && !setting.On:
		e.skip(setting.Node, "the server is disabled, and %s has no switch in this file, so it would start it", e.host.Name)
	case bound:
		e.put(b.Keys, Switch(b.Key, setting.On))
	}
}

// Switch returns the value that turns a server on or off under that key.
func Switch(key host.Key, on bool) any {
	switch {
	case key.On == "":
		return on != key.Negated
	case on:
		return key.On
	}
	return key.Off
}

// value writes a scalar or a list.
func (e *encoder) value(setting *Setting, b Binding) {
	role := setting.Role
	if b.Undocumented {
		role = model.Args // nothing says which variables it takes, so it gets the usual ones
		e.lose(Approximated, setting.Node, "%s is written, but %s does not document it; check that it takes effect", e.spec.label(setting.Node), e.host.Name)
	}
	if from := e.spec.From; role == model.ClientID && from != nil && from.Grant != e.host.Grant {
		const usual = "a person's sign-in"
		e.lose(Approximated, setting.Node, "%s uses the OAuth client for %s, not for %s; check that the client allows that",
			e.host.Name, cmp.Or(e.host.Grant, usual), cmp.Or(from.Grant, usual))
	}
	var texts []string
	for _, item := range setting.Items {
		texts = append(texts, e.spell(item, role))
	}
	switch {
	case role == model.Command && b.Joined:
		for _, item := range e.spec.Items(model.Args) {
			texts = append(texts, e.spell(item, model.Args))
		}
		e.put(b.Keys, texts)
	case b.Joined:
		e.put(b.Keys, strings.Join(texts, " "))
	case setting.Role.Has(model.Args | model.Scopes):
		e.put(b.Keys, texts)
	case role == model.CallbackPort:
		if port, err := strconv.Atoi(texts[0]); err == nil {
			e.put(b.Keys, port)
		} else {
			e.lose(Dropped, setting.Node, "%s is not a whole number; write the port out", e.spec.label(setting.Node))
		}
	default:
		e.put(b.Keys, texts[0])
	}
}

func (e *encoder) unread() {
	const mostNamed = 100
	if key := e.spec.sandbox(); key != nil && !e.staysInHost() {
		e.skip(key, "%s is not carried over, so %s would run the server unconfined; add it there by hand if that is fine", e.spec.label(key), e.host.Name)
	}
	for i, n := range e.spec.Unread {
		switch label := e.spec.label(n); {
		case i == mostNamed:
			e.lose(Dropped, n, "%s and the %d keys and values after it are not carried over", label, len(e.spec.Unread)-i-1)
			return
		case !n.IsMember() || n.Kind == syntax.Null:
			e.lose(Dropped, n, "%s holds a value that is not text; write it as a string", label)
		default:
			e.lose(Dropped, n, "%s is not carried over; add it to the target by hand, if %s has such a setting", label, e.host.Name)
		}
	}
}
