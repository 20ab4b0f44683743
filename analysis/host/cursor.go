package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var cursor = &Host{
	ID: "cursor", Name: "Cursor", Main: true,
	Version: "2026", Evidence: "docs", Docs: "https://cursor.com/docs/mcp",
	Layers: cursorLayers, SettingsFile: cursorSettings, Mentions: cursorMentions,
	Layout: Layout{Key: "mcpServers"},
	// The editor does not read the type, and the command line drops the file for one that it does not know: none is written.
	Picks: byPresence,
	Keys: usualKeys(
		envFileKey, Key{Path: "cwd", Role: model.Cwd, Undocumented: true},
		key("auth.CLIENT_ID", model.ClientID), key("auth.CLIENT_SECRET", model.ClientSecret), key("auth.scopes", model.Scopes),
	),
	Vars:    cursorVars,
	Secrets: SecretStore{EntryEnvFile, ".env.mcp."},
	On:      Effects{BadType: "Cursor's editor loads it, but its command line is reported to drop the whole file"},
	Process: Process{Desktop: true},
}

var cursorVars = Vars{
	Expand:   []Usage{{cursorForms, model.Launching | model.EnvFile | model.OAuth, Unknown}},
	Tolerate: []Usage{{cursorForms, model.Cwd, Unknown}},
}

const cursorForms = model.EnvColon | model.Workspace | model.UserHome | model.PathPart

var cursorLayers = &Layers{
	Sources: []*Source{
		inProject(".cursor/mcp.json"),
		ofUser(home(".cursor"), "mcp.json"),
		unlisted(cursorSettings, ".cursor/cli.json"),
		{In: UserFolder, Folders: home(".cursor"), Paths: []string{"cli-config.json", "permissions.json"}, Reader: cursorSettings, Unlisted: true},
	},
	Unseen: "Each server's toggle and approval are in Cursor's own storage, which cannot be seen",
}

var cursorSettings = settingsFile(Host{ID: "cursor", Name: "Cursor"}, lenientJSON, diag.Unverified)

var cursorTool = NameForm{Before: "Mcp(", Separator: ":", Every: ":*)", Unverified: true}

var cursorMentions = []NamePlace{
	{InSettings: true, Path: "permissions.allow.*", Approves: true, Form: cursorTool},
	{InSettings: true, Path: "permissions.deny.*", Denies: true, Form: cursorTool},
	{InSettings: true, Path: "mcpAllowlist.*", Approves: true, Form: NameForm{Separator: ":", Every: ":*", Unverified: true}},
}
