package host

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var opencode2 = dialect(opencodeBase, func(h *Host) {
	h.Name = "OpenCode 2"
	h.Major = 2
	h.Marks = marksOpenCode2
	h.Version = "2.2.5"
	h.Schema = "opencode-2"
	h.Process.Client = Client{Protocol: "2025-11-25", ProtocolKey: "protocol", ChecksHandshake: true, EndsAtRepeatedCursor: true}
	h.Process.StartLimitKey = milliseconds("mcp.timeout.startup", model.StartupTimeout)
	h.Layout.Group = "servers"
	h.Layout.Entries = opencode2Entries
	h.Layers = opencode2Layers
	h.Picks = []Pick{
		{Type: "local", Is: model.Stdio, Writes: true},
		{Type: "remote", Is: model.HTTP, Writes: true},
		{Type: Absent, Has: "enabled", Variant: "switch"},
	}
	// The schema gives each layout its own of these keys.
	h.Keys = []Key{
		typeKey, {Path: "command", Role: model.Command, Joined: true}, key("environment", model.Env), cwdKey, urlKey, headersKey,
		enabledKey, disabledKey,
		// Version 1 obeys an object only when it holds just "catalog" and "execution".
		milliseconds("timeout.startup", model.StartupTimeout).readOnly(),
		milliseconds("timeout.catalog", model.StartupTimeout), milliseconds("timeout.execution", model.CallTimeout),
		milliseconds("timeout", model.CallTimeout), milliseconds("timeout", model.StartupTimeout),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
		{Path: "oauth.scope", Role: model.Scopes, Joined: true},
		key("oauth.callbackPort", model.CallbackPort), key("oauth.redirectUri", model.RedirectURI),
		key("oauth.client_id", model.ClientID), key("oauth.client_secret", model.ClientSecret),
		key("oauth.callback_port", model.CallbackPort), key("oauth.redirect_uri", model.RedirectURI),
	}
	h.Vars.Expand = []Usage{{model.Curly | model.CurlyFile, model.AnyRole, Empty}}
	h.On = Effects{
		BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts, UnknownKey: diag.Ignores,
		BadServerIn: func(s *model.Server, usual diag.Effect) diag.Effect {
			if s.Node.Kind != syntax.Object && isRemark(s.Name) {
				return diag.Ignores
			}
			return usual
		},
	}
	h.Clashes = []Clash{
		{
			Key: "enabled", When: func(s *model.Server) bool { return s.Variant == "switch" && s.Node.Get("enabled").Is(syntax.Bool) },
			Message: `OpenCode 2 ignores an entry that only switches a server, so the other file's entry holds; repeat the whole entry here`,
		},
		{
			Key: "url", When: func(s *model.Server) bool { return s.Node.Get("type").Str() == "remote" && s.URLEndsIn("/sse") },
			Message: `this looks like an SSE endpoint, and OpenCode 2 speaks only Streamable HTTP; ` +
				`use the server's other endpoint, often "/mcp", or go through mcp-remote`,
		},
	}
	h.Tools.Rules = opencode2Rules
})

// isRemark reports whether a key among the servers is evidently a note to the reader, so that no server is lost with it.
func isRemark(key string) bool {
	return strings.TrimLeft(key, "_/#$") != key || slices.Contains([]string{"comment", "note", "description"}, key)
}

// marksOpenCode2 looks for what version 1 rejects, translates or drops.
func marksOpenCode2(root *syntax.Node) bool {
	servers, timeout := root.Get("mcp", "servers"), root.Get("mcp", "timeout")
	return root.Get("permissions").Is(syntax.Array) || isServersGroup(servers) || isDefaultTimeout(timeout) ||
		hasAny(root, "agents", "commands", "providers", "plugins", "policies", "snapshots", "media", "update")
}

func isServersGroup(n *syntax.Node) bool { return n.Is(syntax.Object) && !isOpenCode2Entry(n) }

func isDefaultTimeout(n *syntax.Node) bool {
	isLimits := holdsLimits(n) && !isOpenCode2Entry(n)
	return isLimits || n.Is(syntax.Number)
}

func isOpenCode2Entry(n *syntax.Node) bool {
	kind := n.Get("type")
	isSwitch := kind == nil && n.Get("enabled").Is(syntax.Bool)
	return isSwitch || kind.Str() == "local" || kind.Str() == "remote"
}

// opencode2Entries lists those under "mcp.servers" last, as they win.
func opencode2Entries(root *syntax.Node) []*syntax.Node {
	var entries, grouped []*syntax.Node
	for member := range root.Get("mcp").Members() {
		switch {
		case member.Key == "servers" && isServersGroup(member):
			grouped = slices.Collect(member.Members())
		case member.Key != "timeout" || !isDefaultTimeout(member):
			entries = append(entries, member)
		}
	}
	return append(entries, grouped...)
}

// opencode2Rules passes over a rule that lacks a key, as the host does, and one that is about some inputs only.
func opencode2Rules(root *syntax.Node) []ToolRule {
	var rules []ToolRule
	for _, scope := range slices.AppendSeq([]*syntax.Node{root}, root.Get("agents").Members()) {
		for _, item := range scope.Get("permissions").Items() {
			glob, action := item.Get("action"), item.Get("effect")
			if glob.Is(syntax.String) && action.Is(syntax.String) && item.Get("resource").Str() == "*" {
				rules = append(rules, ToolRule{Glob: glob, Action: action, Scope: scope})
			}
		}
	}
	return rules
}

var opencode2Layers = &Layers{
	Sources: withServers(Source{Switches: []*Switch{{Key: "policies", Does: Disables, Match: denyingPolicy}}},
		managed(opencodeManaged, opencodeNames...),
		&Source{In: Variable, Paths: []string{"OPENCODE_CONFIG_CONTENT"}},
		&Source{In: NearestFirst, Paths: opencodeInFolder},
		&Source{In: NearestFirst, Paths: opencodeNames},
		&Source{In: UserFolder, Folders: opencodeConfigFile, Paths: []string{""}},
		&Source{In: UserFolder, Folders: slices.Concat(opencodeConfigDir, opencodeUser), Paths: opencodeNames},
	),
	IgnoresPartial: true, Reach: Top, NoProject: "OPENCODE_DISABLE_PROJECT_CONFIG",
}

// denyingPolicy goes by the last policy that matches, so here the user's file beats the project's.
func denyingPolicy(policies []*syntax.Node) Picker {
	return func(s Subject) *syntax.Node {
		for _, policy := range slices.Backward(policies) {
			if policy.Get("action").Str() != "mcp.use" || !globMatches(policy.Get("resource").Str(), s.Name) {
				continue
			}
			switch policy.Get("effect").Str() {
			case "deny":
				return policy
			case "allow":
				return nil
			}
		}
		return nil
	}
}
