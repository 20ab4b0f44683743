package host

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var codex = dialect(codexUser, func(h *Host) {
	h.Layers = codexLayers
	h.Dialect = func(file Clues) *Host {
		if file.User {
			return nil
		}
		return codexProject
	}
})

var codexUser = Host{
	ID: "codex", Name: "Codex",
	Version: "0.177.3", Evidence: "ran", Docs: "https://developers.openai.com/codex/mcp",
	AddLines: []AddLine{codexAddLine},
	Syntax:   Syntax{TOML: true, Comments: diag.Accepts, TrailingCommas: diag.Accepts, BOM: diag.Accepts, Empty: diag.Accepts, Blank: diag.Accepts},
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
	h.On.PassesOver = []string{"profile"}
	h.Clashes = append(slices.Clone(h.Clashes), Clash{
		Key: "http_headers_helper_env_vars", When: always, Effect: diag.RejectsFile,
		Message: `"http_headers_helper_env_vars" is not allowed in a project's file`,
	})
})

var (
	codexHome   = movable("CODEX_HOME", ".codex")
	codexSystem = system("etc/codex", "etc/codex", "")
	codexConfig = ofUser(codexHome, "config.toml")
	codexShared = &Source{In: UserFolder, Folders: codexSystem, Paths: []string{"config.toml"}, Managed: true, Reader: &codexUser}
	codexForced = &Source{In: UserFolder, Folders: codexSystem, Paths: []string{"managed_config.toml"}, Managed: true, Reader: &codexUser}
	codexPolicy = settingsFile(codexUser, codexUser.Syntax, diag.RejectsFile)
)

var codexLayers = &Layers{
	Sources: append(withServers(Source{Fatal: true},
		codexForced,
		&Source{In: NearestFirst, Paths: []string{".codex/config.toml"}, Creates: ".codex/config.toml"},
		codexConfig,
		codexShared,
	), &Source{
		In: UserFolder, Folders: system("etc/codex", "etc/codex", "ProgramData/OpenAI/Codex"), Paths: []string{"requirements.toml"},
		Managed: true, Reader: codexPolicy, Fatal: true,
		Switches: []*Switch{{Key: "mcp_servers", Does: Allows, Match: codexAllows}, {
			Key: "plugins", Does: Allows, Match: codexAllowsInPlugins, Spares: func(s Subject) bool { return s.Plugin == "" },
		}},
	}, pluginsIn(codexHome, "plugins/cache", codexPlugin, Plugins{
		Find: codexInstalled, Installs: true, Standard: agentPlugin,
		Manifests: codexManifests, StrictManifest: true, Files: []string{InManifest, ".mcp.json"}, OnlyFirst: true,
	})),
	Merge: MergeThenValidate, RootMarkers: "project_root_markers",
	Trust:    &Trust{In: codexConfig, Also: []*Source{codexForced, codexShared}, Key: "projects", Covers: RootOnly, Read: codexTrusted},
	EnvFiles: []*Source{{In: UserFolder, Folders: codexHome, Paths: []string{".env"}}}, ShellEnvFiles: true, BeatsShell: true,
	Unseen: "A profile that is chosen with -p can change this",
}

func codexTrusted(projects *syntax.Node) map[string]bool {
	trusted := map[string]bool{}
	for folder := range projects.Members() {
		if level := folder.Get("trust_level"); level != nil {
			trusted[model.Slashed(folder.Key)] = level.Str() == "trusted"
		}
	}
	return trusted
}

// codexAllows limits a plugin's servers only when it is empty.
func codexAllows(items []*syntax.Node) Picker {
	named := index(items, func(item *syntax.Node) string { return item.Key }, exactly)
	return func(s Subject) *syntax.Node {
		if s.Plugin != "" {
			return cmp.Or(items...)
		}
		return withIdentity(s, named(s))
	}
}

// codexAllowsInPlugins limits all plugins once one of them has a list.
func codexAllowsInPlugins(plugins []*syntax.Node) Picker {
	if firstItem(plugins, func(plugin *syntax.Node) bool { return plugin.Get("mcp_servers") != nil }) == nil {
		return nil
	}
	return func(s Subject) *syntax.Node {
		plugin := firstItem(plugins, func(plugin *syntax.Node) bool { return plugin.Key == s.Plugin })
		return withIdentity(s, plugin.Get("mcp_servers", s.Name))
	}
}

func withIdentity(s Subject, item *syntax.Node) *syntax.Node {
	if hasIdentity(s, item.Get("identity")) {
		return item
	}
	return nil
}

func hasIdentity(s Subject, identity *syntax.Node) bool {
	command := identity.Get("command")
	switch {
	case len(s.Command) == 0:
		return fitsMatcher(identity.Get("url"), s.URL)
	case command.Is(syntax.String): // with any arguments, whatever stands beside it
		return command.Text == s.Command[0]
	}
	return command.Get("executable").Str() == s.Command[0] && slices.EqualFunc(command.Get("args").Items(), s.Command[1:], fitsMatcher)
}

func fitsMatcher(matcher *syntax.Node, text string) bool {
	switch matcher.Get("match").Str() {
	case "exact":
		return text == matcher.Get("value").Str()
	case "prefix":
		return strings.HasPrefix(text, matcher.Get("value").Str())
	case "regex":
		return matchesWhole(matcher.Get("expression").Str(), text)
	}
	return matcher.Is(syntax.String) && matcher.Text == text
}

var codexAddLine = AddLine{Command: "codex mcp add", OptionsFirst: true, Options: []AddOption{
	{Names: "-c --config --enable --disable --oauth-client-registration"},
	{Names: "--env", Key: "env"}, {Names: "--url", Key: "url"}, {Names: "--bearer-token-env-var", Key: "bearer_token_env_var"},
	{Names: "--oauth-client-id", Key: "oauth.client_id"}, {Names: "--oauth-client-secret", Key: "oauth.client_secret"},
	{Names: "--oauth-resource", Key: "oauth_resource"},
}}
