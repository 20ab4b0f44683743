package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var kimi = &Host{
	ID: "kimi-code", Name: "Kimi Code",
	Version: "2.1.0", Evidence: "ran", Docs: "https://moonshotai.github.io/kimi-code/",
	Layers: &Layers{
		Sources: []*Source{
			inProject(".kimi-code/mcp.json"),
			{In: GitRoot, Paths: []string{".mcp.json"}, Servers: true},
			ofUser(movable("KIMI_CODE_HOME", ".kimi-code"), "mcp.json"),
		},
		Together: true,
		Unseen:   "A project's servers also wait for trust in the folder, which is not read",
	},
	Syntax: Syntax{Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile, Empty: diag.Accepts, Blank: diag.Accepts},
	Layout: Layout{Key: "mcpServers"},
	Picks: []Pick{
		{Type: Absent, Has: "command", Is: model.Stdio, Writes: true},
		{Type: Absent, Has: "url", Is: model.HTTP, Writes: true},
		{Type: "stdio", Is: model.Stdio},
		{Type: "http", Is: model.HTTP},
		{Type: "sse", Is: model.SSE, Writes: true},
	},
	Keys: []Key{
		key("transport", model.Type), commandKey, argsKey, envKey, cwdKey, urlKey, headersKey, key("bearerTokenEnvVar", model.TokenName), enabledKey,
		milliseconds("startupTimeoutMs", model.StartupTimeout), milliseconds("toolTimeoutMs", model.CallTimeout),
		key("enabledTools", model.AllowTools), key("disabledTools", model.DenyTools),
	},
	Vars: Vars{Otherwise: AsWritten, Inherited: true},
	On:   Effects{BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.Accepts, UnknownKey: diag.Ignores},
	Clashes: []Clash{{
		Key: "url", Note: true, Message: `a URL with this ending usually wants "transport": "sse", as Kimi Code does not fall back to it`,
		When: func(s *model.Server) bool {
			return s.Node.Get("transport") == nil && s.Node.Get("type") == nil && s.URLEndsIn("/sse")
		},
		Title: `Add "transport": "sse"`, Repair: func(e *syntax.Editor, url *syntax.Node) { e.Insert(url.Parent, 0, "transport", "sse") },
	}, {
		Key: "bearerTokenEnvVar", Message: `Kimi Code sends this token in place of the "Authorization" header; keep one of the two`,
		When: func(s *model.Server) bool {
			return s.Transport.Remote() && s.Named(model.Headers, "Authorization") != nil
		},
	}},
	URLs:    URLs{Validated: true},
	Tools:   Tools{Name: "mcp__{server}__{tool}", Keep: "_-", Matching: Exact},
	Process: Process{Start: Directly, StartLimit: 30 * time.Second},
}
