package host

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// ObjectStack is a data model. Nothing is known to start its servers, so only a failed parse is an error.
var objectstack = dialect(objectstackClient, func(h *Host) {
	h.Dialect = objectstackDialect
	h.Claims = func(root *syntax.Node) bool {
		if objectstackByContent(root) != nil || strings.Contains(root.Get("$schema").Str(), "/ai/MCP") {
			return true
		}
		servers := root.Get("servers")
		if servers == nil {
			return false
		}
		// Other formats have a list of servers too, OpenAPI among them.
		isBlank := servers.Kind == syntax.Array && servers.IsEmpty() && len(root.Children) == 1
		return isBlank ||
			slices.ContainsFunc(servers.Children, func(entry *syntax.Node) bool {
				isLabelled := entry.Get("label") != nil && entry.Get("transport") != nil
				return isLabelled || entry.Get("serverInfo") != nil
			})
	}
})

var objectstackClient = Host{
	ID: "objectstack", Name: "ObjectStack",
	Version: "@objectstack/spec 4.0.4", Evidence: "ran", Docs: "https://www.npmjs.com/package/@objectstack/spec/v/4.0.4",
	Syntax: strictJSON,
	Layout: Layout{Shape: List, Key: "servers", NameKey: "name", Required: objectstackRequired},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Variant: "server", Writes: true},
		{Type: "http", Is: model.HTTP, Variant: "server", Writes: true},
		{Type: "websocket", Is: model.WebSocket, Variant: "server", Writes: true},
		{Type: "grpc", Is: model.GRPC, Variant: "server", Writes: true},
		{Variant: "server"},
	},
	Keys: []Key{
		key("transport.type", model.Type), key("transport.command", model.Command), key("transport.args", model.Args),
		key("transport.env", model.Env), key("transport.workingDirectory", model.Cwd), key("transport.url", model.URL),
		key("transport.headers", model.Headers), key("transport.auth.token", model.Token),
		milliseconds("transport.timeout", model.CallTimeout), key("description", model.Description),
		{Path: "status", Role: model.Enabled, On: "active", Off: "inactive"},
	},
	Vars:        Vars{Otherwise: AsWritten},
	On:          Effects{BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.RejectsFile, UnknownKey: diag.Ignores},
	Names:       Names{Fit: snakeCase},
	TokenHeader: objectstackToken,
	ListsOffers: true,
	URLs:        URLs{Strict: true},
	Process:     Process{Start: Never},
}

func objectstackRequired(name string) syntax.Members {
	info := syntax.Members{{Key: "name", Value: name}, {Key: "version", Value: "1.0.0"}, {Key: "capabilities", Value: syntax.Members{}}}
	return syntax.Members{{Key: "label", Value: name}, {Key: "serverInfo", Value: info}}
}

func snakeCase(name string) string {
	isWord := name != "" && Replace(strings.ToLower(name), "_", -1) == name
	if isWord && !unicode.IsDigit(rune(name[0])) {
		return name
	}
	return strings.ToLower(model.NameFor(name))
}

func objectstackToken(token *syntax.Node) (name, scheme string, from []*syntax.Node) {
	kind, header := token.Parent.Get("type"), token.Parent.Get("headerName")
	name = header.Str()
	if kind.Str() == "bearer" {
		name = cmp.Or(name, "Authorization")
		scheme = "Bearer "
	}
	return name, scheme, []*syntax.Node{kind, header}
}

var objectstackServer = dialect(objectstackClient, func(h *Host) {
	h.Layout = Layout{Shape: Single, NameKey: "name", Required: objectstackRequired}
})

// objectstackReference is the short form that replaced the others by version 6.9.
var objectstackReference = dialect(*objectstackServer, func(h *Host) {
	h.Picks = []Pick{{Variant: "reference"}}
	h.Keys = []Key{key("active", model.Enabled)}
	h.ListsOffers = false
})

// objectstackDialect reads a file as the definition that its "$schema" names, in our schema
// ("objectstack.json#/$defs/MCPTool") or in the package's own ("ai/MCPTool.json").
func objectstackDialect(file Clues) *Host {
	name := strings.TrimSuffix(path.Base(file.Root.Get("$schema").Str()), ".json")
	switch {
	case name == "MCPClientConfig":
		return nil
	case name == "MCPServerConfig":
		return objectstackServer
	case name == "MCPServerRef":
		return objectstackReference
	case strings.HasPrefix(name, "MCP") && shape.Load(objectstackClient.ID).Def(name) != nil:
		return dialect(objectstackClient, func(h *Host) { h.Layout = Layout{Shape: None, Definition: name} })
	}
	return objectstackByContent(file.Root)
}

func objectstackByContent(root *syntax.Node) *Host {
	labelled := root.Get("name") != nil && root.Get("label") != nil
	// The answer to "initialize" has a "serverInfo" too.
	hasInfo := root.Get("serverInfo") != nil && root.Get("protocolVersion") == nil
	switch {
	case root.Get("servers") != nil:
		return nil
	case hasInfo && hasAny(root, "name", "transport"), labelled && root.Get("transport").Is(syntax.Object):
		return objectstackServer
	case labelled && root.Get("transport").Is(syntax.String) && root.Get("endpoint") != nil:
		return objectstackReference
	}
	return nil
}
