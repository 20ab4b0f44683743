package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var claudeDesktop = &Host{
	ID: "claude-desktop", Name: "Claude Desktop",
	Version: "2026", Evidence: "docs", Docs: "https://modelcontextprotocol.io/docs/develop/connect-local-servers",
	Files: append(appData("Claude/claude_desktop_config.json", "claude_desktop_config.json"),
		File{Path: "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json", Base: "LOCALAPPDATA", OS: "windows", Rank: 1}),
	Syntax:  Syntax{Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile},
	Layout:  Layout{Key: "mcpServers", Shared: true},
	Picks:   byPresence[:1],
	Keys:    []Key{commandKey, argsKey, envKey},
	Vars:    Vars{Otherwise: AsWritten},
	On:      Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts},
	Process: Process{Inherits: InheritsBasics, Unanchored: model.Command | model.Args},
}
