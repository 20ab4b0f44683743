package host

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var codex = dialect(codexUser, func(h *Host) {
	h.Layers = codexLayers
	h.Dialect = func(place Place) *Host {
		if place.User {
			return nil
		}
		return codexProject
	}
})

var codexUser = Host{
	ID: "codex", Name: "Codex",
	Version: "0.177.3", Evidence: "ran", Docs: "https://developers.openai.com/codex/mcp",
	Files:  []File{project(".codex/config.toml"), {Path: "config.toml", Base: "CODEX_HOME"}, home(".codex/config.toml")},
	Syntax: Syntax{TOML: true, Comments: diag.Accepts, TrailingCommas: diag.Accepts, BOM: diag.Accepts, Empty: diag.Accepts, Blank: diag.Accepts},
	Strays: []Stray{
		{".codex/mcp.json", diag.Unverified, ".codex/config.toml"},
		{".codex/config.json", diag.Unverified, ".codex/config.toml"},
	},
	Layout: Layout{Key: "mcp_servers", Shared: true},
	Picks:  []Pick{{Has: "command", Is: model.Stdio, Writes: true}, {Has: "url", Is: model.HTTP, Writes: true}},
	Keys: []Key{
		commandKey, argsKey, envKey, key("env_vars", model.EnvNames), cwdKey, urlKey,
		key("http_headers", model.Headers), key("env_http_headers", model.HeaderNames), key("bearer_token_env_var", model.TokenName),
		key("http_headers_helper", model.HeadersHelper), enabledKey,
		seconds("startup_timeout_sec", model.StartupTimeout), milliseconds("startup_timeout_ms", model.StartupTimeout).readOnly(),
		seconds("tool_timeout_sec", model.CallTimeout),
		key("enabled_tools", model.AllowTools), key("disabled_tools", model.DenyTools),
		key("oauth.client_id", model.ClientID), key("oauth.client_secret", model.ClientSecret), key("scopes", model.Scopes),
		key("oauth.callback_port", model.CallbackPort), key("oauth.callback_url", model.RedirectURI),
	},
	Vars: Vars{Otherwise: AsWritten},
	On: Effects{
		BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.Accepts,
		UnknownKey: diag.Ignores, NamesUnknownKeys: true,
	},
	Clashes: []Clash{{
		Key: "startup_timeout_ms", When: with("startup_timeout_sec"), Effect: diag.Ignores,
		Message: `"startup_timeout_ms" stands beside "startup_timeout_sec"`, Title: `Remove "startup_timeout_ms"`, Repair: remove,
	}, {
		Key: "oauth.authorization_server_issuer", Message: `"authorization_server_issuer" needs auth = "ema_auth"`,
		When: func(s *model.Server) bool { return s.Node.Get("auth").Str() != "ema_auth" },
	}},
	Names: Names{Effect: diag.FailsToStart, Fault: func(name string) string {
		if name == "" || Replace(name, "_:@/.-", '_') != name {
			return "may hold only letters, digits and _ : @ / . -"
		}
		return ""
	}},
	Tools:   Tools{Matching: Exact},
	Process: Process{Start: Directly, Inherits: InheritsBasics, Helper: Helper{NamesKey: "http_headers_helper_env_vars"}},
}

var codexProject = dialect(codexUser, func(h *Host) {
	h.Clashes = append(slices.Clone(h.Clashes), Clash{
		Key: "http_headers_helper_env_vars", When: always, Effect: diag.RejectsFile,
		Message: `"http_headers_helper_env_vars" is not allowed in a project's file`,
	})
})
