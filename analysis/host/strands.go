package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var strands = dialect(strandsPython, func(h *Host) { h.Claims, h.Dialect = strandsClaims, strandsDialect })

var strandsPython = Host{
	ID: "strands", Name: "Strands",
	Version: "TypeScript SDK 1.19.0; Python from source", Evidence: "ran", Docs: "https://github.com/strands-agents/harness-sdk",
	Syntax: strictJSON,
	Layout: Layout{Key: "mcpServers", Flat: true},
	Picks: []Pick{
		{Type: Absent, Has: "command", Is: model.Stdio, Writes: true},
		{Type: "stdio", Is: model.Stdio},
		{Type: "streamable-http", Is: model.HTTP, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: Absent, Has: "url", Is: model.HTTP},
	},
	Keys: strandsKeys(
		seconds("startup_timeout", model.StartupTimeout),
		key("tool_filters.allowed", model.AllowTools), key("tool_filters.rejected", model.DenyTools),
		key("auth.client_id", model.ClientID), key("auth.client_secret", model.ClientSecret),
	),
	Vars: Vars{
		Expand:    []Usage{{model.Braced | model.EnvColon, model.AnyRole, Fails}, {model.Tilde, model.Command | model.Cwd, Unknown}},
		Misread:   []Usage{{model.Workspace | model.UserHome, model.AnyRole, Fails}}, // looked up in the environment
		Otherwise: AsWritten,
	},
	On: Effects{
		BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.Accepts, UnknownKey: diag.Ignores,
		BadServerIn: func(s *model.Server, usual diag.Effect) diag.Effect {
			continues := s.Node.Get("continue_on_error").IsTrue() || s.Node.Get("continueOnError").IsTrue()
			if usual == diag.RejectsFile && continues {
				return diag.SkipsServer
			}
			return usual
		},
	},
	Clashes: strandsClashes,
	Grant:   "the client-credentials grant", NoOAuthOver: model.SSE,
	URLs:    URLs{Latin1Headers: true},
	Tools:   Tools{MaxLength: 64, Strict: true, Matching: Regexp},
	Process: Process{Start: Directly, Inherits: InheritsBasics, StartLimit: 30 * time.Second},
}

var strandsClashes = []Clash{
	{
		Key: "url", Effect: diag.RejectsFile, Message: `"url" stands beside "command" with no "transport" to choose between them`,
		When: func(s *model.Server) bool {
			return s.Node.Get("transport") == nil && s.Node.Get("command").Str() != "" && s.Node.Get("url").Str() != ""
		},
	},
	{
		Key: "auth", Effect: diag.RejectsFile, Message: `"auth" is not allowed with the "sse" transport`,
		When: func(s *model.Server) bool { return s.Transport == model.SSE },
	},
}

func strandsKeys(spelt ...Key) []Key {
	return append([]Key{
		key("transport", model.Type), commandKey, argsKey, envKey, cwdKey, urlKey, headersKey, disabledKey,
		key("prefix", model.Prefix), key("auth.scopes", model.Scopes),
	}, spelt...)
}

var strandsTypeScript = dialect(strandsPython, func(h *Host) {
	h.Schema = "strands-ts"
	h.Keys = strandsKeys(
		key("toolFilters.allowed", model.AllowTools), key("toolFilters.rejected", model.DenyTools),
		key("auth.clientId", model.ClientID), key("auth.clientSecret", model.ClientSecret),
	)
	h.Vars.Expand = h.Vars.Expand[:1]
	h.Process.StartLimit = 0
})

var strandsAgent = dialect(strandsPython, func(h *Host) {
	h.Layout = Layout{Key: "mcp_servers", Shared: true, Caveat: `config_to_agent refuses "mcp_servers"; pass its value to MCPClient.load_servers in your own code`}
})

// strandsSpellings reports which SDK's own keys the entries use.
func strandsSpellings(root *syntax.Node) (python, typeScript, either bool) {
	if servers := root.Get("mcpServers"); servers != nil {
		root = servers
	}
	for entry := range root.Members() {
		if entry.Get("command") == nil && entry.Get("url") == nil {
			continue
		}
		python = python || hasAny(entry, "startup_timeout", "tool_filters", "continue_on_error", "application_name")
		typeScript = typeScript || hasAny(entry, "toolFilters", "continueOnError", "tasksConfig")
		either = either || hasAny(entry, "prefix")
	}
	return python, typeScript, either
}

func strandsClaims(root *syntax.Node) bool {
	python, typeScript, either := strandsSpellings(root)
	return python || typeScript || either || root.Get("mcp_servers").Is(syntax.Object)
}

func strandsDialect(file Clues) *Host {
	if file.Root.Get("mcp_servers") != nil && file.Root.Get("mcpServers") == nil {
		return strandsAgent
	}
	python, typeScript, _ := strandsSpellings(file.Root)
	for entry := range file.Root.Get("mcpServers").Members() {
		typeScript = typeScript || entry.Get("auth", "clientId") != nil
	}
	if typeScript && !python {
		return strandsTypeScript
	}
	return nil
}
