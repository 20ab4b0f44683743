package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var crush = dialect(crushBase, func(h *Host) { h.Layers, h.AlsoIn = crushLayers, []*Host{crushState} })

// crushState reads the file in which Crush itself keeps tokens.
var crushState = dialect(crushBase, func(h *Host) {
	h.Files = []File{{Path: "crush/crush.json", Base: "LOCALAPPDATA", OS: "windows"}, home(".local/share/crush/crush.json").known(".local/share/crush/crush.json")}
})

var crushBase = Host{
	ID: "crush", Name: "Crush",
	Version: "0.90.0", Evidence: "source", Docs: "https://github.com/charmbracelet/crush",
	Files: []File{
		project("crush.json"), project(".crush.json").ranked(1),
		{Path: "crush.json", Base: "CRUSH_GLOBAL_CONFIG"}, {Path: "crush/crush.json", Base: "XDG_CONFIG_HOME"},
		home(".config/crush/crush.json").known(".config/crush/crush.json"),
	},
	Syntax: Syntax{
		Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile, Empty: diag.Accepts,
		AnyCase: true, Then: "it does not start at all",
	},
	Layout: Layout{Key: "mcp", Shared: true},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "http", Is: model.HTTP, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: Absent, Has: "oauth_token", Variant: "remote"},
	},
	Keys: usualKeys(
		disabledKey, seconds("timeout", model.StartupTimeout), key("enabled_tools", model.AllowTools), key("disabled_tools", model.DenyTools),
		key("oauth_client_id", model.ClientID).readOnly(), key("oauth_client_secret", model.ClientSecret).readOnly(),
		key("oauth_callback_port", model.CallbackPort).readOnly(),
	),
	Vars: Vars{
		Expand: []Usage{
			{dollarForms | model.Shell | model.Nested, model.Launching | model.ClientID | model.ClientSecret, Empty},
			{model.Tilde, model.Command, Unknown},
		},
		Misread: []Usage{{model.Curly | model.CurlyFile | model.CurlyDefault | model.Percent | model.Tilde, model.AnyRole, AsWritten}},
		Shell:   true, DefaultIfEmpty: true,
	},
	On: Effects{BadServer: diag.FailsToStart, NonObject: diag.RejectsFile, NoRoot: diag.Accepts, UnknownKey: diag.Ignores},
	Clashes: []Clash{{
		Key: "headers", Message: `beside "oauth": true, Crush does not send "headers"`,
		When: func(s *model.Server) bool {
			return s.Transport == model.HTTP && s.Node.Get("oauth").IsTrue() && len(s.Values(model.Headers)) > 0
		},
	}},
	Tools:   Tools{Name: "mcp_{server}_{tool}", Matching: Exact, EmptyAllowsAll: true},
	Process: Process{Start: Directly, StartLimit: 10 * time.Second},
}

var crushName = []string{"crush.json"}

var crushLayers = &Layers{
	Sources: withServers(Source{Fatal: true},
		&Source{In: NearestFirst, Paths: []string{".crush.json", "crush.json"}},
		&Source{In: UserFolder, Folders: []File{{Base: "LOCALAPPDATA", Path: "crush", OS: "windows"}, home(".local/share/crush")}, Paths: crushName},
		&Source{In: UserFolder, Folders: append([]File{{Base: "CRUSH_GLOBAL_CONFIG"}}, configHome("crush")...), Paths: crushName},
		&Source{In: UserFolder, Folders: system("etc/crush", "etc/crush", ""), Paths: crushName},
	),
	Merge: MergeThenValidate, JoinsLists: true,
	Unseen: "A crushrc script, or .crush/crush.json, can change this, and is not read",
}
