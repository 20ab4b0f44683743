package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var qwen = dialect(qwenSettings, func(h *Host) { h.Layers = qwenLayers })

// A fork of Gemini CLI, whose rules have drifted.
var qwenSettings = Host{
	ID: "qwen-code", Name: "Qwen Code",
	Version: "0.24.4", Evidence: "ran", Docs: "https://github.com/QwenLM/qwen-code",
	Strays:   []Stray{{".qwen/mcp.json", diag.LoadsNothing, ".qwen/settings.json"}},
	Mentions: qwenMentions,
	Syntax: Syntax{
		Comments: diag.Accepts, BOM: diag.Accepts, TrailingCommas: diag.RejectsFile, Empty: diag.RejectsFile, Blank: diag.RejectsFile,
		Then: "it also replaces the file with {}, and keeps the text as settings.json.corrupted",
	},
	Layout: Layout{Key: "mcpServers", Shared: true},
	Picks: []Pick{
		{Has: "httpUrl", Is: model.HTTP, Writes: true},
		{Has: "url", Is: model.SSE, Writes: true},
		{Has: "command", Is: model.Stdio, Writes: true},
	},
	Keys: []Key{
		commandKey, argsKey, envKey, cwdKey, key("httpUrl", model.URL), urlKey, headersKey,
		key("description", model.Description), key("trust", model.Approve),
		milliseconds("timeout", model.CallTimeout), milliseconds("discoveryTimeoutMs", model.StartupTimeout),
		key("includeTools", model.AllowTools), key("excludeTools", model.DenyTools),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
		key("oauth.scopes", model.Scopes), key("oauth.redirectUri", model.RedirectURI),
	},
	Vars: Vars{Expand: []Usage{{model.Braced | model.Bare, model.AnyRole, AsWritten}}, Otherwise: AsWritten},
	On:   Effects{BadServer: diag.FailsToStart, NonObject: diag.FailsToStart, NoRoot: diag.Accepts, UnknownKey: diag.Ignores},
	Clashes: []Clash{
		{Key: "url", When: with("httpUrl"), Effect: diag.Ignores, Message: `"url" stands beside "httpUrl"`, Title: `Remove "url"`, Repair: remove},
		{
			Key: "type", When: func(s *model.Server) bool { return s.Transport == model.SSE && typeOf(s) == model.HTTP },
			Message: `Qwen Code ignores "type", and uses the legacy SSE transport for a "url"; for streamable HTTP use "httpUrl"`,
			Title:   `Change to "httpUrl"`,
			Repair: func(e *syntax.Editor, typed *syntax.Node) {
				e.Rename(typed.Parent.Get("url"), "httpUrl")
				e.Remove(typed)
			},
		},
		{
			Key: "url",
			When: func(s *model.Server) bool {
				return s.Transport == model.SSE && typeOf(s) == model.NoTransport && s.URLEndsIn("/mcp")
			},
			Message: `Qwen Code uses the legacy SSE transport for a "url", which a streamable HTTP server refuses; use "httpUrl"`,
			Title:   `Rename to "httpUrl"`, Repair: rename("httpUrl"),
		},
	},
	Tools:   Tools{Name: "mcp__{server}__{tool}", Keep: "_-", Matching: Exact},
	Process: Process{Start: Directly, StartLimit: 30 * time.Second},
}

func typeOf(s *model.Server) model.Transport { return model.TransportNamed(s.Node.Get("type").Str()) }

// qwenPortable is how Qwen Code reads a project's .mcp.json.
var qwenPortable = dialect(qwenSettings, func(h *Host) {
	h.Syntax.Then = ""
	h.Clashes = nil
	h.Vars = Vars{Otherwise: AsWritten}
	h.Picks = append([]Pick{{Has: "command", Is: model.Stdio}, {Type: "http", Has: "url", Is: model.HTTP}}, h.Picks...)
	h.Keys = append([]Key{typeKey.readOnly()}, h.Keys...)
})

var (
	qwenHome     = movable("QWEN_HOME", ".qwen")
	qwenSystem   = system("etc/qwen-code", "Library/Application Support/QwenCode", "ProgramData/qwen-code")
	qwenSwitches = []*Switch{{Key: "mcp.excluded", Does: Disables, Match: byGlob}, {Key: "mcp.allowed", Does: Allows, Match: byGlob}}
)

var qwenLayers = &Layers{
	Sources: []*Source{
		{In: UserFolder, Folders: qwenSystem, Paths: []string{"settings.json"}, Managed: true, Servers: true, Switches: qwenSwitches},
		{In: StartFolder, Paths: []string{".qwen/settings.json"}, Creates: ".qwen/settings.json", Servers: true, NeedsApproval: true, Switches: qwenSwitches},
		{In: StartFolder, Paths: []string{".mcp.json"}, Servers: true, NeedsApproval: true, Reader: qwenPortable},
		{In: UserFolder, Folders: qwenHome, Paths: []string{"settings.json"}, Creates: "settings.json", Servers: true, Switches: qwenSwitches},
		{In: UserFolder, Folders: qwenSystem, Paths: []string{"system-defaults.json"}, Managed: true, Servers: true, Switches: qwenSwitches},
		{
			In: UserFolder, Folders: qwenHome, Paths: []string{"mcpApprovals.json"}, Reader: plainFile, ByFolder: true,
			Switches: []*Switch{qwenAnswer(Approves, "approved"), qwenAnswer(Rejects, "rejected")},
		},
	},
	ApprovesLast: true,
	Unseen:       "An approval or a rejection ends when the entry changes, which is not checked",
}

func qwenAnswer(does Action, status string) *Switch {
	return &Switch{Does: does, Undo: `run "qwen mcp approve" with its name`, Match: func(items []*syntax.Node) Picker {
		return index(items, func(item *syntax.Node) string {
			if item.Get("status").Str() == status {
				return item.Key
			}
			return ""
		}, exactly)
	}}
}

var qwenTool = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_-", Alone: true, Stem: true, Unverified: true}

var qwenMentions = []NamePlace{
	{Path: "mcp.allowed.*", Form: NameForm{Stem: true}},
	{Path: "mcp.excluded.*", Form: NameForm{Stem: true}},
	{Path: "permissions.allow.*", Approves: true, Form: qwenTool},
	{Path: "permissions.ask.*", Form: qwenTool},
	{Path: "permissions.deny.*", Denies: true, Form: qwenTool},
	{Path: "tools.exclude.*", Denies: true, Form: qwenTool},
	{In: ".qwen/agents/*.md", Path: "tools", Form: qwenTool},
	{In: ".qwen/agents/*.md", Path: "disallowedTools", Form: qwenTool},
}
