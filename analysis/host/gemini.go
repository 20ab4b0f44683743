package host

import (
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var gemini = &Host{
	ID: "gemini-cli", Name: "Gemini CLI",
	Version: "0.72.0", Evidence: "ran", Docs: "https://github.com/google-gemini/gemini-cli/blob/main/docs/tools/mcp-server.md",
	Files:  []File{project(".gemini/settings.json"), {Path: ".gemini/settings.json", Base: "GEMINI_CLI_HOME"}, home(".gemini/settings.json")},
	Syntax: Syntax{Comments: diag.Accepts, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile, Empty: diag.RejectsFile, Blank: diag.RejectsFile},
	Layout: Layout{Key: "mcpServers", Shared: true},
	Strays: []Stray{{".gemini/mcp.json", diag.Unverified, ".gemini/settings.json"}},
	Layers: geminiLayers,
	Picks: []Pick{
		{Has: "httpUrl", Is: model.HTTP},
		{Type: "sse", Has: "url", Is: model.SSE, Writes: true},
		{Type: "http", Has: "url", Is: model.HTTP, Writes: true},
		{Type: Absent, Has: "url", Is: model.HTTP, Fallback: true},
		{Has: "url", Is: model.HTTP},
		{Has: "command", Is: model.Stdio, Writes: true},
	},
	Keys: usualKeys(
		key("httpUrl", model.URL).readOnly(), cwdKey, key("description", model.Description), key("trust", model.Approve),
		milliseconds("timeout", model.CallTimeout), milliseconds("timeout", model.StartupTimeout),
		key("includeTools", model.AllowTools), key("excludeTools", model.DenyTools),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
		key("oauth.scopes", model.Scopes), key("oauth.redirectUri", model.RedirectURI),
	),
	Secrets: SecretStore{ProjectDotEnv, ".gemini/.env"},
	// A second pass over "env" and "headers" empties whatever the first one left.
	Vars: Vars{
		Expand:    []Usage{{dollarForms, model.Env | model.Headers, Empty}, {dollarForms, model.AnyRole, AsWritten}},
		Tolerate:  []Usage{{model.Percent, model.Env | model.Headers, Unknown}}, // on Windows only
		Misread:   []Usage{{vscodeForms | model.Plugin | model.EnvColonDefault, model.Env | model.Headers, Empty}, {model.Nested | model.Garbled | model.Shell, model.AnyRole, Unknown}},
		Otherwise: AsWritten,
		Twice:     model.Env | model.Headers, DefaultIfEmpty: true, DotEnv: ".env",
	},
	On: Effects{
		BadServer: diag.FailsToStart, NonObject: diag.FailsToStart, NoRoot: diag.Accepts,
		UnknownKey: diag.Ignores, NamesUnknownKeys: true,
	},
	Clashes: []Clash{{Key: "url", When: with("httpUrl"), Effect: diag.Ignores, Message: `"url" stands beside "httpUrl"`, Title: `Remove "url"`, Repair: remove}},
	URLs:    URLs{Latin1Headers: true},
	Tools:   Tools{Name: "mcp_{server}_{tool}", Keep: "_.:-", MaxLength: 63, Shortens: true, Calls: true, Matching: Exact},
	Process: Process{
		Start:    Directly,
		Inherits: InheritsNoSecrets, StartLimit: 10 * time.Minute, DroppedEnv: strings.Fields(`NODE_OPTIONS NODE_CLI_FLAGS _FORCE_NODE_OPTIONS NODE_PATH ELECTRON_RUN_AS_NODE PYTHONPATH
			PYTHONSTARTUP RUBYOPT RUBYLIB PERL5OPT PERL5LIB PERL5DB LD_PRELOAD LD_AUDIT LD_DEBUG LD_PROFILE LD_LIBRARY_PATH
			DYLD_INSERT_LIBRARIES DYLD_FORCE_FLAT_NAMESPACE DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH
			DYLD_FALLBACK_FRAMEWORK_PATH BASH_ENV ENV JAVA_TOOL_OPTIONS _JAVA_OPTIONS CLASSPATH DOTNET_STARTUP_HOOKS
			CORECLR_PROFILER_PATH CORECLR_ENABLE_PROFILING`),
	},
}

const dollarForms = model.Braced | model.BracedDefault | model.Bare
