package host

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var trae = &Host{
	ID: "trae", Name: "Trae",
	Version: "2026", Evidence: "docs", Docs: "https://docs.trae.ai/ide/add-mcp-servers",
	Layers: &Layers{
		Sources: []*Source{
			inProject(".trae/mcp.json"),
			ofUser(appData("Trae/User"), "mcp.json").knownBy(3),
			ofUser(appData("Trae CN/User"), "mcp.json").knownBy(3),
		},
		Unseen: "A project's file counts only once project-level MCP is on in Trae's settings, which cannot be seen",
	},
	Links:  []string{"trae://trae.ai-ide/mcp-import", "trae-cn://trae.ai-ide/mcp-import"},
	Layout: Layout{Key: "mcpServers"},
	Picks:  byPresence,
	Keys: []Key{
		commandKey, argsKey, envKey, urlKey, headersKey,
		milliseconds("env.START_MCP_TIMEOUT_MS", model.StartupTimeout), milliseconds("env.RUN_MCP_TIMEOUT_MS", model.CallTimeout),
		milliseconds("headers.START_MCP_TIMEOUT_MS", model.StartupTimeout), milliseconds("headers.RUN_MCP_TIMEOUT_MS", model.CallTimeout),
	},
	Vars: Vars{
		Expand:   []Usage{{model.Workspace, model.Command | model.Args, Unknown}},
		Tolerate: []Usage{{model.Workspace, model.AnyRole, Unknown}},
	},
	Clashes: []Clash{{
		Key: "command", Effect: diag.FailsToStart, Message: `"command" must not hold a space`,
		When: func(s *model.Server) bool {
			return strings.Contains(strings.TrimSpace(s.Text(model.Command)), " ") && !s.HoldsCommandLine()
		},
	}},
	Process: Process{Desktop: true, Start: Directly},
}
