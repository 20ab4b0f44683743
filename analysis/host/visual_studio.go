package host

import (
	"path"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var visualStudio = &Host{
	ID: "visual-studio", Name: "Visual Studio",
	Version: "17.14", Evidence: "docs", Docs: "https://learn.microsoft.com/visualstudio/ide/mcp-servers",
	Files: []File{project(".vs/mcp.json"), {Path: ".mcp.json"}, home(".mcp.json")},
	// Claude Code rejects a .mcp.json that has only "servers". Visual Studio reads VS Code's file too.
	GeneratedAs: vscode,
	Reclaims: func(place Place) bool {
		return path.Base(place.Path) == ".mcp.json" && place.Root.Get("servers") != nil && place.Root.Get("mcpServers") == nil &&
			(place.Beside("*.sln") || place.Beside("*.slnx") || place.Beside(".vs"))
	},
	Syntax: Syntax{BOM: diag.Accepts}, // common in the files that it saves
	Layout: Layout{Key: "servers", Inputs: "inputs"},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "http", Is: model.HTTP, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Has: "command", Is: model.Stdio},
		{Has: "url", Is: model.HTTP},
	},
	Keys: usualKeys(),
	Vars: Vars{Tolerate: []Usage{{vscodeForms, model.AnyRole, Unknown}}},
}
