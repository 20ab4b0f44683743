package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var claudeDesktop = &Host{
	ID: "claude-desktop", Name: "Claude Desktop",
	Version: "2026", Evidence: "docs", Docs: "https://modelcontextprotocol.io/docs/develop/connect-local-servers",
	Layers: layers(
		&Source{In: UserFolder, Folders: claudeDesktopPackage, Paths: []string{claudeDesktopName}, Servers: true},
		ofUser(appData("Claude"), claudeDesktopName).knownBy(1),
	),
	Syntax:  Syntax{Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile},
	Layout:  Layout{Key: "mcpServers", Shared: true},
	Picks:   byPresence[:1],
	Keys:    []Key{commandKey, argsKey, envKey},
	Vars:    Vars{Otherwise: AsWritten},
	On:      Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts},
	Process: Process{Desktop: true, Inherits: InheritsBasics, Unanchored: model.Command | model.Args},
}

const claudeDesktopName = "claude_desktop_config.json"

// claudeDesktopPackage is where Windows redirects the settings of the packaged app.
var claudeDesktopPackage = []Folder{{Base: "LOCALAPPDATA", Path: "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude", OS: "windows"}}
