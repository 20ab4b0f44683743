package codec

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// DecodeServer reads one entry as the host does.
func DecodeServer(entry *syntax.Node, h *host.Host) *model.Server {
	s := &model.Server{Name: entry.Key, NameSpan: entry.KeySpan, Node: entry}
	if entry.Kind != syntax.Object {
		return s
	}
	pickTransport(s, h)
	s.Variant = VariantIn(h, entry.Parent, s.Variant)
	s.ReadFields = func(s *model.Server) []model.Field { return readFields(s, h) }
	return s
}

func readFields(s *model.Server, h *host.Host) []model.Field {
	fields := make([]model.Field, 0, len(s.Node.Children)+1)
	read := UnusedBy(s.Transport)
	for _, b := range Bindings(h, s.Variant) {
		if n := s.Node.Get(b.Keys...); n != nil && !read.Has(b.Role) {
			fields = appendField(fields, b, n)
			read |= b.Role | fields[len(fields)-1].Role
		}
	}
	for i := range fields {
		tidyField(&fields[i], s, h)
	}
	fields = slices.DeleteFunc(fields, func(field model.Field) bool {
		return field.Role == model.AllowTools && h.Tools.EmptyAllowsAll && field.Node.Is(syntax.Array) && field.Node.IsEmpty()
	})
	markVariables(model.WithFields(fields), h)
	return fields
}

// tidyField takes out of a map the settings that the host keeps there, and out of a filter the server's own name.
func tidyField(field *model.Field, s *model.Server, h *host.Host) {
	switch {
	case field.Role.Has(maps):
		for _, b := range Bindings(h, s.Variant) {
			if len(b.Keys) == 2 && b.Keys[0] == field.Node.Key {
				field.Values = slices.DeleteFunc(field.Values, func(value model.Value) bool { return value.Name == b.Keys[1] })
			}
		}
	case field.Role.Has(model.AllowTools|model.DenyTools) && h.Tools.Qualified:
		for i, value := range field.Values {
			field.Values[i].Text = strings.TrimPrefix(value.Text, h.Tools.Spell(s.Name, ""))
		}
	}
}

// UnusedBy returns the roles that mean nothing to a transport.
func UnusedBy(transport model.Transport) model.Role {
	switch {
	case transport == model.Stdio:
		return model.URL | model.Headers | model.HeadersHelper | model.HeaderNames | model.TokenName | model.Token | model.OAuth
	case transport.Remote():
		return model.Command | model.Args | model.Env | model.EnvFile | model.EnvNames | model.Cwd
	}
	return 0
}

// Binding is a key of a host that a variant of its schema has.
type Binding struct {
	host.Key
	Keys []string
	// Schema is nil for a key that only the generic reader knows.
	Schema *shape.Schema
}

// Number returns an amount as the key takes it.
func (b Binding) Number(amount float64) any {
	if b.Schema != nil && !b.Schema.Allows(syntax.Number) {
		return strconv.FormatFloat(amount, 'f', -1, 64)
	}
	return amount
}

type variantID struct {
	host    *host.Host
	variant string
}

var bindings sync.Map // variantID to []Binding

// Bindings returns the keys that a host reads in one variant, in the order of its declaration.
func Bindings(h *host.Host, variant string) []Binding {
	id := variantID{h, variant}
	if known, ok := bindings.Load(id); ok {
		return known.([]Binding)
	}
	var list []Binding
	for _, key := range h.Keys {
		b := Binding{Key: key, Keys: strings.Split(key.Path, "."), Schema: Variant(h, variant)}
		for _, name := range b.Keys {
			b.Schema = b.Schema.Property(name)
		}
		inSchema := b.Schema != nil && !b.Schema.Forbidden
		if inSchema || h.On.UnknownKey == diag.Accepts {
			list = append(list, b)
		}
	}
	bindings.Store(id, list)
	return list
}

// appendField adds the field for one key, or two for a command that holds its arguments.
func appendField(fields []model.Field, b Binding, n *syntax.Node) []model.Field {
	field := model.Field{Role: b.Role, Node: n, Unit: b.Unit}
	switch {
	case b.Schema != nil && !b.Schema.Allows(n.Kind):
		field.Invalid = true
	case b.Role == model.Enabled:
		field.On = n.IsTrue() != b.Negated
		field.Invalid = n.Kind != syntax.Bool
		if b.On != "" {
			field.On = n.Text != b.Off
			field.Invalid = n.Kind != syntax.String
		}
	case b.Unit != 0:
		amount, err := strconv.ParseFloat(n.Text, 64)
		inRange := amount >= 0 && amount*float64(b.Unit) < float64(longestTimeout)
		field.Invalid = err != nil || !inRange
		if !field.Invalid {
			field.Duration = time.Duration(amount * float64(b.Unit))
		}
	case b.Role == model.Command && n.Kind == syntax.Array:
		all := valuesOf(n, model.Args)
		if len(all) == 0 {
			break
		}
		all[0].Role = model.Command
		field.Values = all[:1]
		return append(fields, field, model.Field{Role: model.Args, Node: n, Values: all[1:]})
	case fitsRole(n, b.Role):
		field.Values = valuesOf(n, b.Role)
	default:
		field.Invalid = true
	}
	return append(fields, field)
}

func fitsRole(n *syntax.Node, role model.Role) bool {
	switch {
	case role.Has(maps):
		return n.Kind == syntax.Object
	case role == model.Args:
		return n.Kind == syntax.Array
	}
	return n.Kind != syntax.Object && n.Kind != syntax.Null
}

const (
	longestTimeout = 100 * 365 * 24 * time.Hour
	maps           = model.Env | model.Headers | model.HeaderNames
)

// valuesOf returns a scalar, or the scalars directly in a list or map.
func valuesOf(n *syntax.Node, role model.Role) []model.Value {
	nodes := n.Children
	if !n.IsCollection() {
		nodes = []*syntax.Node{n}
	}
	values := make([]model.Value, 0, len(nodes))
	for _, item := range nodes {
		if role == model.EnvNames && item.Get("name") != nil {
			item = item.Get("name")
		}
		if item.Shadowed || !item.IsScalar() {
			continue
		}
		value := model.Value{Role: role, Text: item.Text, Node: item}
		if n.Kind == syntax.Object {
			value.Name = item.Key
		} else if last := len(values) - 1; role == model.Args && last >= 0 && model.IsBareOption(values[last].Text) {
			value.Option = values[last].Text
		}
		values = append(values, value)
	}
	return values
}

// markVariables finds the variables in a server's strings, and decides who expands each.
func markVariables(s *model.Server, h *host.Host) {
	vars := &h.Vars
	anyHost := h == host.Generic
	foreignArgs := false
	for value := range s.Strings(model.Expandable) {
		value.Vars = slices.DeleteFunc(vars.Scan(value.Text), func(v model.Var) bool {
			return v.Doubtful && !vars.Expands(v.Form, value.Role)
		})
		if vars.InKeys.Has(value.Role) {
			value.NameVars = slices.DeleteFunc(model.Scan(value.Name), func(v model.Var) bool { return !vars.Expands(v.Form, value.Role) })
		}
		for i := range value.Vars {
			v := &value.Vars[i]
			v.Foreign = !vars.Reads(v.Form, value.Role)
			mayBeForeign := v.Foreign || anyHost
			if value.Role == model.Args && mayBeForeign {
				foreignArgs = true
			}
		}
	}
	if !foreignArgs {
		return
	}
	args := s.Values(model.Args)
	for i, forms := range s.SelfExpanded() {
		for j := range args[i].Vars {
			v := &args[i].Vars[j]
			// With no host known, a script's $NAME is taken for the shell's.
			isShells := anyHost && !v.Form.Has(model.Braced|model.BracedDefault|model.EnvColon)
			passesHost := v.Foreign || isShells
			if passesHost && forms.Has(v.Form) {
				v.Foreign = false
				v.Delegated = true
			}
		}
	}
}
