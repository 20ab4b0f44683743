package assist

import (
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// values offers what the schema says about a value: its choices, its default, or else its shape.
func (f *File) values(at *site, server *model.Server) []offer {
	schema := f.schema(server, at.parent).Items()
	transport := model.NoTransport
	if at.node.IsMember() {
		schema = f.schema(server, at.node)
		transport = f.transportFor(server, pathFrom(server, at.parent)+at.node.Key)
	}
	if schema == nil {
		return nil
	}
	offers := literals(schema, transport)
	if at.node != nil && at.node.Kind != syntax.Missing {
		return offers
	}
	if at.parent == f.InputList {
		offers = append(offers, offer{label: "password prompt", kind: "snippet", detail: "Ask for a secret", value: syntax.Members{
			{Key: "type", Value: "promptString"}, {Key: "id", Value: stop("api-key")},
			{Key: "description", Value: stop("API key")}, {Key: "password", Value: true},
		}})
	}
	switch value := skeleton(schema, transport).(type) {
	case syntax.Members:
		offers = append(offers, offer{label: "{…}", kind: "snippet", detail: strings.Join(schema.Required, ", "), value: value})
	case syntax.Verbatim:
		if label := unmarked(string(value)); strings.ContainsAny(label, "{[") {
			offers = append(offers, offer{label: label, kind: "snippet", detail: typeOf(schema), value: value})
		}
	}
	return offers
}

func literals(schema *shape.Schema, transport model.Transport) []offer {
	values := choices(schema, transport)
	if len(values) == 0 && slices.Contains(schema.Types, "boolean") && !slices.Contains(schema.Types, "string") {
		values = []shape.EnumValue{{Value: "true", Text: "true"}, {Value: "false", Text: "false"}}
	}
	if len(values) == 0 && schema.Default != "" && !strings.ContainsAny(schema.Default, "{[") {
		values = []shape.EnumValue{{Value: schema.Default, Text: strings.Trim(schema.Default, `"`)}}
	}
	var offers []offer
	for _, value := range values {
		o := offer{label: value.Text, kind: "value", documentation: value.Description, value: syntax.Verbatim(value.Value)}
		if quoteOf(value.Value) != "" {
			o.value = value.Text
		}
		if value.Value == schema.Default {
			o.detail = "the default"
		}
		offers = append(offers, o)
	}
	return offers
}

// toolNames offers a server's tools in its filter and approval lists.
func (f *File) toolNames(at *site, server *model.Server) []offer {
	role := roleOf(server, at.parent)
	if at.parent.Kind != syntax.Array || !role.Has(model.AllowTools|model.DenyTools|model.Approve) {
		return nil
	}
	var offers []offer
	for _, tool := range f.Tools[server.Name] {
		item, _ := f.Host.Tools.Write(host.Filter{Text: tool})
		offers = append(offers, offer{label: tool, kind: "value", detail: "a tool of this server", value: item})
	}
	if f.Host.Tools.Matching == host.ExactOrStar && role == model.AllowTools {
		offers = append(offers, wordOffers("every tool", "*")...)
	}
	return offers
}

// toolPatterns offers the exposed names of tools where a file keeps rules by such names.
func (f *File) toolPatterns(parent *syntax.Node) []offer {
	if f.Host.Tools.Patterns == nil || !wouldFind(f.Host.Tools.Patterns, parent) {
		return nil
	}
	value := skeleton(f.schema(nil, parent).Child(&syntax.Node{Parent: parent}), model.NoTransport)
	var offers []offer
	for _, s := range f.Servers {
		all := launch.ExposedName(f.Host, s, "") + "*"
		offers = append(offers, offer{label: all, kind: "key", detail: "every tool of a server", key: all, value: value})
		for _, tool := range f.Tools[s.Name] {
			name := launch.ExposedName(f.Host, s, tool)
			offers = append(offers, offer{label: name, kind: "key", detail: "a tool", key: name, value: value})
		}
	}
	return offers
}

// serverNames offers the servers where a setting names one.
func (f *File) serverNames(at *site) []offer {
	key := ""
	if at.node.IsMember() {
		key = at.node.Key
	}
	form, ok := mention.FormAt(f.Document, at.parent, key)
	if !ok {
		return nil
	}
	var offers []offer
	for _, name := range mention.Servers(f.Files, f.Document, f.UserFiles) {
		detail := "a server"
		if form.Separator != "" {
			name = form.Before + form.Spell(name) + form.Every
			detail = "every tool of a server"
		}
		if secret.Redact(name) == name {
			offers = append(offers, wordOffers(detail, name)...)
		}
	}
	return offers
}
