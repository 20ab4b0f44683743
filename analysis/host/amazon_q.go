package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var amazonQ = dialect(amazonQShared, func(h *Host) {
	h.Layers = &Layers{
		Sources: []*Source{
			inProject(".amazonq/mcp.json"),
			ofUser(home(".aws/amazonq"), "mcp.json").knownBy(3),
			unlisted(amazonQAgent, ".amazonq/default.json", ".amazonq/agents/default.json"),
		},
		Unseen: "An agent's file, such as .amazonq/default.json, can add servers, which are not listed",
	}
})

// amazonQAgent reads the file that the editor plug-ins save to.
var amazonQAgent = dialect(amazonQShared, func(h *Host) {
	h.Clashes = nil
	h.Layout.Definition = "agent"
	h.Layout.Shared = true
	h.On.NoRoot = diag.Accepts
})

// The command line and the editor plug-ins read the same file. A mistake is an error only when both fail.
var amazonQShared = Host{
	ID: "amazon-q", Name: "Amazon Q",
	Version: "CLI 1.19.7", Evidence: "source", Docs: "https://github.com/aws/amazon-q-developer-cli",
	Syntax: Syntax{Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile},
	Layout: Layout{Key: "mcpServers"},
	Picks: []Pick{
		{Type: "http", Has: "url", Is: model.HTTP, Fallback: true, Writes: true},
		{Has: "command", Is: model.Stdio, Writes: true},
		{Has: "url", Is: model.HTTP, Fallback: true},
	},
	Keys: usualKeys(
		disabledKey, milliseconds("timeout", model.CallTimeout), milliseconds("initializationTimeout", model.StartupTimeout),
		key("oauthScopes", model.Scopes), key("oauth.redirectUri", model.RedirectURI).readOnly(),
	),
	Vars: Vars{
		Expand:    []Usage{{model.EnvColon, model.Env | model.Headers, AsWritten}, {model.Tilde | model.Bare | model.Braced, model.Command, Unknown}},
		Otherwise: AsWritten,
	},
	On: Effects{NoRoot: diag.LoadsNothing, UnknownKey: diag.Ignores},
	Clashes: []Clash{{
		Key: "url", Message: `without "type": "http", the command line of Amazon Q takes this for a local server and cannot start it`,
		When:  func(s *model.Server) bool { return s.Node.Get("type") == nil && s.Transport.Remote() },
		Title: `Add "type": "http"`, Repair: func(e *syntax.Editor, url *syntax.Node) { e.Insert(url.Parent, 0, "type", "http") },
	}},
	Names: Names{
		Fold:  func(name string) string { return Replace(name, "_-", -1) },
		Fault: refuses("is refused by the command line of Amazon Q", "builtin"),
	},
}
