package host

import (
	"path"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var visualStudio = &Host{
	ID: "visual-studio", Name: "Visual Studio",
	Version: "17.14", Evidence: "docs", Docs: "https://learn.microsoft.com/visualstudio/ide/mcp-servers",
	Layers: layers(
		&Source{Paths: []string{".vs/mcp.json", ".mcp.json", ".vscode/mcp.json"}, Creates: ".vs/mcp.json", Servers: true, Unordered: true},
		ofUser(home(""), ".mcp.json"),
	),
	// Claude Code rejects a .mcp.json that has only "servers". Visual Studio reads VS Code's file too.
	GeneratedAs: vscode,
	TakesOver: func(file Clues) bool {
		return path.Base(file.Path) == ".mcp.json" && file.Root.Get("servers") != nil && file.Root.Get("mcpServers") == nil &&
			(file.Beside("*.sln") || file.Beside("*.slnx") || file.Beside(".vs"))
	},
	Links:  []string{"vsweb+mcp:/install"},
	Syntax: Syntax{BOM: diag.Accepts}, // common in the files that it saves
	Layout: Layout{Key: "servers", Inputs: "inputs"},
	Picks:  byType(Pick{Has: "command", Is: model.Stdio}, Pick{Has: "url", Is: model.HTTP}),
	Keys:   usualKeys(),
	Vars:   Vars{Tolerate: []Usage{{vscodeForms, model.AnyRole, Unknown}}},
}
