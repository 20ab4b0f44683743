package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var zed = &Host{
	ID: "zed", Name: "Zed",
	Version: "2026", Evidence: "source", Docs: "https://zed.dev/docs/ai/mcp",
	Layers:   layers(inProject(".zed/settings.json"), ofUser(zedFolders, "settings.json").knownBy(2)),
	Mentions: []NamePlace{{Path: "agent.profiles.*.context_servers.*", Keys: true}},
	Syntax:   Syntax{Comments: diag.Accepts, TrailingCommas: diag.Accepts, Empty: diag.Accepts, Blank: diag.Accepts},
	Layout:   Layout{Key: "context_servers", Shared: true},
	Picks: []Pick{
		{Has: "command", Is: model.Stdio, Writes: true},
		{Has: "url", Is: model.HTTP, Writes: true},
		{Has: "settings", Variant: "extension"},
	},
	Keys: []Key{
		commandKey, {Path: "args", Role: model.Args, Always: true}, envKey, urlKey, headersKey, enabledKey,
		seconds("timeout", model.CallTimeout), key("oauth.client_id", model.ClientID), key("oauth.client_secret", model.ClientSecret),
	},
	Vars: Vars{Misread: []Usage{{model.AnyForm, model.URL | model.Headers, AsWritten}}},
	On:   Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts, UnknownKey: diag.Ignores, TimeoutCeiling: 10 * time.Minute},
	// The limit holds for every request, and so for the first.
	Process: Process{Desktop: true, StartLimit: time.Minute, StartLimitKey: seconds("context_server_timeout", model.CallTimeout)},
	Clashes: []Clash{{
		Key: "command", Note: true, Message: `releases of Zed until mid-2026 skip a server that has no "args"`,
		When: func(s *model.Server) bool {
			return s.Node.Get("args") == nil && s.Node.Get("command").Is(syntax.String)
		},
		Title: `Add "args": []`, Repair: func(e *syntax.Editor, command *syntax.Node) { e.Add(command.Parent, "args", []string{}) },
	}},
}

var zedFolders = []Folder{{Base: "HOME", Path: ".config/zed", OS: "unix"}, {Base: "APPDATA", Path: "Zed", OS: "windows"}}
