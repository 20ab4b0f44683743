package assist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// keys offers the keys that the schema declares for an object, the required ones first.
func (f *File) keys(at *site, server *model.Server) []offer {
	var required, optional []offer
	prefix := pathFrom(server, at.parent)
	for _, schema := range f.schemas(server, at.parent) {
		for _, key := range schema.Keys() {
			property := schema.Property(key)
			if property == nil || property.Hidden || property.Forbidden || f.isNeedless(at, server, prefix+key) {
				continue
			}
			o := offer{
				label: key, kind: "key", detail: typeOf(property), documentation: property.Description,
				key: key, value: skeleton(property, f.transportFor(server, prefix+key)),
			}
			if key == "$schema" && f.Host.Layout.SchemaURL != "" {
				o.value = f.Host.Layout.SchemaURL
			}
			if slices.Contains(schema.Required, key) || f.isEssential(server, prefix+key) {
				required = append(required, o)
			} else {
				optional = append(optional, o)
			}
		}
	}
	return append(required, optional...)
}

// isEssential reports whether a key holds the servers, or what a server runs or contacts.
func (f *File) isEssential(server *model.Server, path string) bool {
	if server == nil {
		return path == f.Host.Layout.Key
	}
	return slices.ContainsFunc(f.Host.Keys, func(key host.Key) bool { return key.Path == path && key.Role.Has(model.Command|model.URL) })
}

// pathFrom returns the keys from a server down to n, each followed by a dot.
func pathFrom(server *model.Server, n *syntax.Node) string {
	if server == nil || n == server.Node {
		return ""
	}
	return pathFrom(server, n.Parent) + n.Key + "."
}

// isNeedless reports whether a key serves only the other transport, or is another spelling of one that is there.
func (f *File) isNeedless(at *site, server *model.Server, path string) bool {
	if server == nil {
		besideServers := at.parent.Parent == nil && f.Container.IsMember() && f.Container != at.node
		return besideServers && model.NameFor(path) == model.NameFor(f.Container.Key)
	}
	var roles model.Role
	for _, key := range f.Host.Keys {
		if field := server.Field(key.Role); key.Path == path && field != nil && field.Node != at.node {
			return true
		}
		if key.Path == path || strings.HasPrefix(key.Path, path+".") {
			roles |= key.Role
		}
	}
	return roles != 0 && roles&^codec.UnusedBy(server.Transport) == 0
}

// transportFor returns the transport that a key's value should name, if it is the one that says so.
func (f *File) transportFor(server *model.Server, path string) model.Transport {
	for _, key := range f.Host.Keys {
		if server != nil && key.Role == model.Type && key.Path == path {
			return server.Transport
		}
	}
	return model.NoTransport
}

// choices returns the values that a schema names, with those that spell a transport first.
func choices(schema *shape.Schema, transport model.Transport) []shape.EnumValue {
	var fitting, others []shape.EnumValue
	for _, value := range schema.Enum {
		if transport != model.NoTransport && model.TransportNamed(value.Text) == transport {
			fitting = append(fitting, value)
		} else {
			others = append(others, value)
		}
	}
	return append(fitting, others...)
}

// skeleton is a value of the right shape, with tab stops where it is to be filled in.
func skeleton(schema *shape.Schema, transport model.Transport) any {
	if schema == nil || len(schema.Types) == 0 {
		return stop()
	}
	switch schema.Types[0] {
	case "boolean":
		return syntax.Verbatim(stop(strconv.FormatBool(schema.Default != "true"))) // the default needs no writing
	case "integer", "number":
		return syntax.Verbatim(stop(cmp.Or(schema.Default, someNumber(schema))))
	case "array":
		if items := schema.Items(); items != nil && len(items.Types) > 0 && items.Types[0] == "string" {
			return syntax.Verbatim(`["` + skeleton(items, model.NoTransport).(string) + `"]`)
		}
		return syntax.Verbatim("[" + stop() + "]")
	case "object":
		var members syntax.Members
		for _, key := range schema.Required {
			members = append(members, syntax.Member{Key: key, Value: skeleton(schema.Property(key), model.NoTransport)})
		}
		if len(members) == 0 {
			return syntax.Verbatim("{" + stop() + "}")
		}
		return members
	}
	var texts []string
	for _, value := range choices(schema, transport) {
		texts = append(texts, value.Text)
	}
	return stop(texts...)
}

func someNumber(schema *shape.Schema) string {
	switch {
	case schema.Unit == "milliseconds":
		return "30000"
	case schema.Unit == "seconds":
		return "30"
	case schema.Minimum != nil:
		return strconv.FormatFloat(*schema.Minimum, 'f', -1, 64)
	}
	return "1"
}

// typeOf words a schema's type and unit.
func typeOf(schema *shape.Schema) string {
	if schema.Unit != "" {
		return schema.TypeWords() + ", in " + schema.Unit
	}
	return schema.TypeWords()
}
