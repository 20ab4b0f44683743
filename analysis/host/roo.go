package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var roo = &Host{
	ID: "roo", Name: "Roo Code",
	Version: "3.52.1", Evidence: "source", Docs: "https://github.com/RooCodeInc/Roo-Code",
	Layers: layers(
		inProject(".roo/mcp.json"),
		ofUser(appData("Code/User/globalStorage/rooveterinaryinc.roo-cline/settings"), "mcp_settings.json").knownBy(3),
	),
	Syntax: strictJSON,
	Layout: Layout{Key: "mcpServers"},
	Picks: []Pick{
		{Type: Absent, Has: "command", Is: model.Stdio, Writes: true},
		{Type: "stdio", Is: model.Stdio},
		{Type: "streamable-http", Is: model.HTTP, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: Absent, Has: "url", Is: model.SSE},
	},
	Keys: usualKeys(cwdKey, disabledKey, seconds("timeout", model.CallTimeout), key("alwaysAllow", model.Approve), key("disabledTools", model.DenyTools)),
	Vars: Vars{Expand: []Usage{{model.EnvColon | model.Workspace, model.AnyRole, AsWritten}}, Otherwise: AsWritten, Slashes: true},
	On:   Effects{BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.RejectsFile, UnknownKey: diag.Ignores},
	Clashes: []Clash{{
		Key: "url", Message: `Roo Code takes a "url" with no "type" for SSE at start-up, and refuses it on other paths; add "type": "sse"`,
		When:  func(s *model.Server) bool { return s.Node.Get("type") == nil && s.Transport == model.SSE },
		Title: `Add "type": "sse"`, Repair: func(e *syntax.Editor, url *syntax.Node) { e.Insert(url.Parent, 0, "type", "sse") },
	}},
	URLs:    URLs{Validated: true, ParsedFirst: diag.RejectsFile, PortVariable: true},
	Tools:   Tools{Matching: Exact},
	Process: Process{Desktop: true, Inherits: InheritsBasics},
}
