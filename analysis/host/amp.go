package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var amp = &Host{
	ID: "amp", Name: "Amp",
	Version: "0.0.1790142911", Evidence: "source", Docs: "https://ampcode.com/manual",
	Strays:   []Stray{{".amp/mcp.json", diag.Unverified, ".amp/settings.json"}},
	Layers:   ampLayers,
	AddLines: []AddLine{{Command: "amp mcp add", Options: usualAddOptions()}},
	Mentions: []NamePlace{
		{Path: "amp.tools.disable.*", OneKey: true, Denies: true, Form: ampTool},
		{Path: "amp.tools.enable.*", OneKey: true, Form: ampTool},
		{Path: "amp.permissions.*.tool", OneKey: true, Action: "reject", Denies: true, Form: ampTool},
	},
	Syntax: Syntax{Comments: diag.Accepts, TrailingCommas: diag.Accepts, BOM: diag.RejectsFile, Empty: diag.RejectsFile, Blank: diag.RejectsFile},
	Layout: Layout{Key: "amp.mcpServers", Shared: true},
	Picks:  []Pick{byPresence[1], byPresence[0]},
	Keys: []Key{
		commandKey, argsKey, envKey, urlKey, headersKey,
		key("includeTools", model.AllowTools).readOnly(),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
		key("oauth.scopes", model.Scopes), key("oauth.redirectUrl", model.RedirectURI),
	},
	Vars: Vars{Expand: []Usage{{model.Braced, model.Launching, AsWritten}}, Otherwise: AsWritten, OwnEnvIn: model.Command | model.Args},
	On:   Effects{BadServer: diag.FailsToStart, NonObject: diag.FailsToStart, NoRoot: diag.Accepts, UnknownKey: diag.Ignores},
	Clashes: []Clash{{
		Key: "includeTools", When: func(s *model.Server) bool { return s.Field(model.AllowTools) != nil },
		Note: true, Message: `by its source, Amp applies this list only to the servers of a skill; "amp.tools.disable" hides a tool of any server`,
	}},
	Names:   Names{Fold: func(name string) string { return Replace(name, "_", '_') }},
	Tools:   Tools{Name: "mcp__{server}__{tool}", Keep: "_", Matching: Globs, EmptyAllowsAll: true},
	Process: Process{Start: Directly, StartLimit: time.Minute},
}

var ampTool = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_", Either: true, Stem: true, Unverified: true}

var ampNames = []string{"settings.json", "settings.jsonc"}

var ampLayers = &Layers{
	Sources: withServers(Source{Fatal: true},
		managed(system("etc/ampcode", "Library/Application Support/ampcode", "ProgramData/ampcode"), "managed-settings.json"),
		&Source{In: NearestFirst, Paths: inFolders(ampNames, ".amp"), Creates: ".amp/settings.json", OnlyFirst: true},
		&Source{In: UserFolder, Folders: configHome("amp"), Paths: ampNames, Creates: "settings.json", OnlyFirst: true, KnownBy: 3},
	),
	Unseen: `A project's servers also wait for "amp mcp approve"; neither those approvals nor "amp.mcpPermissions" are read`,
}
