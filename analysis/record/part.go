package record

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Kind is the second word of a line.
type Kind string

// The kinds. Another one needs another version of the format.
const (
	Server    Kind = "server" // named by the hash of its program or origin
	Variable  Kind = "env"
	Header    Kind = "header"
	Setting   Kind = "setting"
	Denial    Kind = "deny"
	AllowList Kind = "allow-list"
	Allowed   Kind = "allow" // a tool on that list
	Off       Kind = "off"
	// Reads is named by a place and the variable that it takes its value from, as in "DB_URL:PROD_DB_URL".
	Reads Kind = "reads"
	// OffIn is named by a host that has lost the entry to "disable", while the source does not say that it is off.
	OffIn Kind = "off-in"
)

var nouns = map[Kind]string{
	Server: "server", Variable: "variable", Reads: "value filled in for", Header: "header", Setting: "setting",
	Denial: "denied tool", AllowList: "list of allowed tools", Allowed: "allowed tool", Off: "off switch", OffIn: "off switch for",
}

// settingNames are stored, and so never change. An approval has none, as it is never carried over.
var settingNames = map[model.Role]string{
	model.Cwd: "cwd", model.EnvFile: "env-file", model.HeadersHelper: "headers-helper",
	model.StartupTimeout: "startup-timeout", model.CallTimeout: "call-timeout",
	model.ClientID: "client-id", model.ClientSecret: "client-secret", model.Scopes: "scopes",
	model.CallbackPort: "callback-port", model.RedirectURI: "redirect-uri",
	model.Description: "description", model.Prefix: "prefix",
}

func (k Kind) isNamed() bool { return k != AllowList && k != Off }

// Restricts reports whether the kind is a switch, a filter or the variable that a value must come from. Such a line goes once it no longer holds.
func (k Kind) Restricts() bool {
	return slices.Contains([]Kind{Denial, AllowList, Allowed, Off, Reads}, k)
}

// Part is one thing that a server has, without its value.
type Part struct {
	Kind Kind
	Name string
}

// SettingPart returns the part for a setting such as the folder or a timeout.
func SettingPart(role model.Role) Part { return Part{Setting, settingNames[role]} }

// String names the part in a message, as in "variable REGION".
func (p Part) String() string { return secret.Redact(strings.TrimSpace(nouns[p.Kind] + " " + p.Name)) }

func (p Part) key() Part {
	if p.Kind == Header {
		p.Name = codec.NameIn(model.Headers, p.Name)
	}
	return p
}

// Parts is a set, in which two spellings of a header are one.
type Parts map[Part]Part

// Has reports whether the part is in the set.
func (s Parts) Has(part Part) bool { return s[part.key()].Kind != "" }

// Delete takes a part out of the set.
func (s Parts) Delete(part Part) { delete(s, part.key()) }

func (s Parts) add(part Part) {
	if !s.Has(part) {
		s[part.key()] = part
	}
}

// Written is a part where an entry has it.
type Written struct {
	Part
	Role model.Role
	Node *syntax.Node
}

// In lists the parts of a server, but for its program or origin.
func In(spec codec.Spec) (all []Written) {
	kindOfItems := map[model.Role]Kind{model.Env: Variable, model.Headers: Header, model.DenyTools: Denial}
	for _, setting := range spec.Settings {
		role := setting.Role
		switch {
		case role == model.AllowTools:
			all = append(all, Written{Part{Kind: AllowList}, role, setting.Node})
		case role == model.Enabled && !setting.On:
			all = append(all, Written{Part{Kind: Off}, role, setting.Node})
		case settingNames[role] != "":
			all = append(all, Written{SettingPart(role), role, setting.Node})
		case kindOfItems[role] != "":
			for _, item := range setting.Items {
				all = append(all, writtenItem(kindOfItems[role], role, item))
			}
		}
	}
	return all
}

func writtenItem(kind Kind, role model.Role, item codec.Item) Written {
	written := Written{Part{kind, item.Name}, role, item.Node}
	if kind == Denial {
		written.Name = item.Value.String()
	}
	if item.Role == model.EnvNames && item.Node.IsMember() {
		written.Node = item.Node.Parent // the long form of a name
	}
	return written
}

// PartsOf returns all that some readings of one server have.
func PartsOf(specs ...codec.Spec) Parts {
	parts := Parts{}
	for _, spec := range specs {
		for _, written := range In(spec) {
			parts.add(written.Part)
		}
		for _, item := range spec.Items(model.AllowTools) {
			parts.add(Part{Allowed, item.Value.String()})
		}
		for _, setting := range spec.Settings {
			for _, item := range setting.Items {
				for _, part := range readsOf(setting.Role, item) {
					parts.add(part)
				}
			}
		}
	}
	return parts
}

// readsOf lists the variables of a value for which a target may have a real value.
func readsOf(role model.Role, item codec.Item) (parts []Part) {
	for _, piece := range item.Value {
		if v := piece.Var; v != nil && v.Source == model.FromEnv && !v.HasDefault && !v.Doubtful && role.Has(model.Launching) {
			parts = append(parts, Part{Reads, placeOf(role, item) + ":" + v.Name})
		}
	}
	return parts
}

func placeOf(role model.Role, item codec.Item) string {
	if role == model.URL {
		return "url"
	}
	return cmp.Or(codec.NameIn(role, item.Name), item.Option, "args")
}

// Replaced returns the variable that the value in an item's place was taken from, if the server no longer reads that there.
func (s Parts) Replaced(role model.Role, item codec.Item, spec codec.Spec) (gone Part, ok bool) {
	now := PartsOf(spec)
	for part := range s {
		isHere := part.Kind == Reads && strings.HasPrefix(part.Name, placeOf(role, item)+":")
		if isHere && !now.Has(part) && part.Name > gone.Name {
			gone = part
		}
	}
	return gone, gone.Kind != ""
}

// Note adds what a server of the source has, but for a name that holds a secret.
// It leaves out the tools that a known allow-list has gained: a target that lacks a noted tool counts as having taken it out itself.
func (r Record) Note(spec codec.Spec) {
	identities := identitiesOf(spec)
	if len(identities) == 0 || secret.Redact(spec.Name) != spec.Name {
		return
	}
	r.Add(spec.Name, identities...)
	hadList := r[spec.Name].Has(Part{Kind: AllowList})
	for _, part := range PartsOf(spec) {
		isGained := hadList && part.Kind == Allowed
		if !isGained && !r[spec.Name].Has(part) && secret.Redact(part.Name) == part.Name {
			r.Add(spec.Name, part)
		}
	}
}

// Limits returns the switches and filters among some parts.
func (s Parts) Limits() Parts {
	limits := maps.Clone(s)
	maps.DeleteFunc(limits, func(part, _ Part) bool { return !part.Kind.Restricts() || secret.Redact(part.Name) != part.Name })
	return limits
}
