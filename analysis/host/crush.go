package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var crush = &Host{
	ID: "crush", Name: "Crush",
	Version: "0.90.0", Evidence: "source", Docs: "https://github.com/charmbracelet/crush",
	Layers:   crushLayers,
	Mentions: []NamePlace{{Path: "permissions.allowed_tools.*", Form: crushTool}},
	Syntax: Syntax{
		Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile, Empty: diag.Accepts,
		AnyCase: true, Then: "it does not start at all",
	},
	Layout: Layout{Key: "mcp", Shared: true},
	Picks:  byType(Pick{Type: Absent, Has: "oauth_token", Variant: "remote"}),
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

var crushTool = NameForm{Before: "mcp_", Separator: "_", Every: "_", Unverified: true}

// crushState holds the file in which Crush itself keeps tokens.
var crushState = []Folder{{Base: "LOCALAPPDATA", Path: "crush", OS: "windows"}, {Base: "HOME", Path: ".local/share/crush"}}

var crushLayers = &Layers{
	Sources: withServers(Source{Fatal: true},
		&Source{In: NearestFirst, Paths: []string{".crush.json", "crush.json"}, Creates: "crush.json"},
		managed(crushState, "crush.json").knownBy(4),
		ofUser(append(namedBy("CRUSH_GLOBAL_CONFIG"), configHome("crush")...), "crush.json").knownBy(3),
		managed(system("etc/crush", "etc/crush", ""), "crush.json"),
	),
	Merge: MergeThenValidate, JoinsLists: true,
	Unseen: "A crushrc script, or .crush/crush.json, can change this, and is not read",
}
