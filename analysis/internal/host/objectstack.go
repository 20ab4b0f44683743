package host

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

// ObjectStack is a data model. Nothing is known to start its servers, so only a failed parse is an error.
var objectstack = dialect(objectstackClient, func(h *Host) {
	h.Dialect = objectstackDialect
	h.Claims = func(root *syntax.Node) bool {
		if objectstackDialect(Place{Root: root}) != nil {
			return true
		}
		servers := root.Get("servers")
		if servers == nil {
			return false
		}
		// Other formats have a list of servers too, OpenAPI among them.
		return servers.Kind == syntax.Array && len(servers.Children) == 0 && len(root.Children) == 1 ||
			slices.ContainsFunc(servers.Children, func(entry *syntax.Node) bool {
				return entry.Get("serverInfo") != nil || entry.Get("label") != nil && entry.Get("transport") != nil
			})
	}
})

var objectstackClient = Host{
	ID: "objectstack", Name: "ObjectStack",
	Version: "@objectstack/spec 4.0.4", Evidence: "ran", Docs: "https://www.npmjs.com/package/@objectstack/spec/v/4.0.4",
	Syntax: strictJSON,
	Layout: Layout{Shape: List, Key: "servers", NameKey: "name"},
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
	Vars:    Vars{Otherwise: AsWritten},
	On:      Effects{BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.RejectsFile, UnknownKey: diag.Ignores},
	Catalog: true,
}

var objectstackServer = dialect(objectstackClient, func(h *Host) { h.Layout = Layout{Shape: Single, NameKey: "name"} })

// objectstackReference is the short form that replaced the others by version 6.9.
var objectstackReference = dialect(*objectstackServer, func(h *Host) {
	h.Picks = []Pick{{Variant: "reference"}}
	h.Keys = []Key{key("active", model.Enabled)}
	h.Catalog = false
})

func objectstackDialect(place Place) *Host {
	root := place.Root
	labelled := root.Get("name") != nil && root.Get("label") != nil
	if _, name, found := strings.Cut(root.Get("$schema").Str(), "MCP"); found {
		if name, _, _ = strings.Cut(name, "."); strings.HasSuffix(name, "Request") || strings.HasSuffix(name, "Response") {
			return dialect(objectstackClient, func(h *Host) { h.Layout = Layout{Shape: None, Definition: "MCP" + name} })
		}
	}
	switch {
	case root.Get("servers") != nil:
		return nil
	case root.Get("serverInfo") != nil && root.Get("protocolVersion") == nil && (root.Get("name") != nil || root.Get("transport") != nil),
		labelled && root.Get("transport").Is(syntax.Object):
		return objectstackServer
	case labelled && root.Get("transport").Is(syntax.String) && root.Get("endpoint") != nil:
		return objectstackReference
	}
	return nil
}
