package host

import (
	"mcpconf/analysis/model"
)

var cursor = &Host{
	ID: "cursor", Name: "Cursor", Main: true,
	Version: "2026", Evidence: "docs", Docs: "https://cursor.com/docs/mcp",
	Files:        []File{project(".cursor/mcp.json"), home(".cursor/mcp.json")},
	SettingsFile: cursorSettings, Layers: cursorLayers,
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
}

var cursorVars = Vars{
	Expand:   []Usage{{cursorForms, model.Launching | model.EnvFile | model.OAuth, Unknown}},
	Tolerate: []Usage{{cursorForms, model.Cwd, Unknown}},
}

const cursorForms = model.EnvColon | model.Workspace | model.UserHome | model.PathPart
