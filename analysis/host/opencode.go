package host

import (
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var opencode = dialect(opencodeBase, func(h *Host) {
	h.Versions = []*Host{opencode1, opencode2}
	// An entry may rely on version 1's fallback to SSE, but none is written that does.
	h.Picks = append([]Pick{{Type: "remote", Is: model.HTTP, Fallback: true}}, opencode2.Picks...)
})

var opencode1 = dialect(opencodeBase, func(h *Host) {
	h.Name, h.Major, h.Marks = "OpenCode 1", 1, marksOpenCode1
	h.Version, h.Docs = "1.19.5", "https://opencode.ai/v1/docs/mcp-servers/"
	h.Layers = opencode1Layers
})

// marksOpenCode1 looks for what version 2 ignores.
func marksOpenCode1(root *syntax.Node) bool {
	isSwitch := func(entry *syntax.Node) bool { return len(entry.Children) == 1 && entry.Get("enabled").Is(syntax.Bool) }
	return hasAny(root, "logLevel", "server", "layout", "subagent_depth") || slices.ContainsFunc(opencodeEntries(root), isSwitch)
}

func hasAny(n *syntax.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

// opencodeBase behaves as version 1 does.
var opencodeBase = Host{
	ID: "opencode", Name: "OpenCode", Main: true,
	Version: "1.19.5 and 2.2.5", Evidence: "ran", Docs: "https://opencode.ai/docs/mcp-servers/",
	Files: []File{
		project("opencode.json"), project("opencode.jsonc").ranked(1),
		project(".opencode/opencode.json").ranked(2), project(".opencode/opencode.jsonc").ranked(3),
		{Path: "opencode/opencode.json", Base: "XDG_CONFIG_HOME"}, {Path: "opencode/opencode.jsonc", Base: "XDG_CONFIG_HOME", Rank: 1},
		{Path: "opencode/config.json", Base: "XDG_CONFIG_HOME"},
		home(".config/opencode/opencode.json"), home(".config/opencode/opencode.jsonc").ranked(1),
		home(".config/opencode/config.json").known(".config/opencode/config.json"),
	},
	Strays: []Stray{{".opencode.json", diag.LoadsNothing, "opencode.json"}, {".opencode/mcp.json", diag.LoadsNothing, "opencode.json"}},
	Syntax: Syntax{
		Comments: diag.Accepts, TrailingCommas: diag.Accepts, BOM: diag.Accepts,
		Empty: diag.Accepts, Blank: diag.RejectsFile, Substitutes: true,
	},
	// OpenCode adds "$schema" to a file that lacks it.
	Layout: Layout{Key: "mcp", Shared: true, Entries: opencodeEntries, SchemaURL: "https://opencode.ai/config.json"},
	Picks: []Pick{
		{Type: "local", Is: model.Stdio, Writes: true},
		{Type: "remote", Is: model.HTTP, Fallback: true, Writes: true},
		{Type: Absent, Has: "enabled", Variant: "switch"},
	},
	Keys: []Key{
		typeKey, {Path: "command", Role: model.Command, Joined: true}, key("environment", model.Env), cwdKey, urlKey, headersKey,
		enabledKey, disabledKey.readOnly(),
		milliseconds("timeout", model.CallTimeout), milliseconds("timeout", model.StartupTimeout),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
		{Path: "oauth.scope", Role: model.Scopes, Joined: true},
		key("oauth.callbackPort", model.CallbackPort), key("oauth.redirectUri", model.RedirectURI),
		key("oauth.client_id", model.ClientID).readOnly(), key("oauth.client_secret", model.ClientSecret).readOnly(),
		key("oauth.callback_port", model.CallbackPort).readOnly(), key("oauth.redirect_uri", model.RedirectURI).readOnly(),
	},
	Secrets: SecretStore{FilePerSecret, ".secrets"},
	Vars: Vars{
		Expand: []Usage{{model.Curly, model.AnyRole, Empty}, {model.CurlyFile, model.AnyRole, Fails}},
		Misread: []Usage{
			{model.EnvColon | model.EnvColonDefault | model.DollarFile, model.AnyRole, DollarAndValue},
			{model.CurlyDefault, model.AnyRole, Empty},
		},
		Otherwise:    AsWritten,
		InKeys:       model.Env | model.Headers,
		KeysVerified: true,
	},
	On: Effects{
		BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.Accepts,
		UnknownKey: diag.Ignores,
		// An invalid entry still passes for a mere switch if it has "enabled", and then vanishes.
		BadServerIn: func(s *model.Server, usual diag.Effect) diag.Effect {
			if usual == diag.RejectsFile && (s.Node.Get("enabled").Is(syntax.Bool) || inServersGroup(s)) {
				return diag.SkipsServer
			}
			return usual
		},
		Unread: opencodeUnread,
	},
	Clashes: opencodeClashes,
	URLs:    URLs{Latin1Headers: true, BareLocalhost: true, LooseSlashes: true},
	Names:   Names{Fault: opencodeReserved, Effect: diag.SkipsServer, Fold: toolPrefix},
	Tools: Tools{
		Name: "{server}_{tool}", Keep: "_-", Patterns: opencodePatterns, BuiltIn: opencodeTools, PatternKey: "tools", Overruling: "permission",
	},
	Process: Process{
		Start: Directly, StartLimit: 30 * time.Second,
		Client:     Client{Protocol: "2025-11-25", ChecksHandshake: true, FailsOnInvalidTool: true, FollowsEmptyCursor: true},
		SkipsLogin: func(s *model.Server) bool { return s.Node.Get("oauth").Is(syntax.Bool) }, // only false is valid
	},
}

// OpenCode 1 translates the spellings of OpenCode 2, but only in an entry that is wholly in them.
var opencodeClashes = []Clash{
	{
		Key: "timeout", Effect: diag.SkipsServer, Message: `under "mcp.servers" a number is no valid "timeout"`,
		When: func(s *model.Server) bool {
			return inServersGroup(s) && numericTimeout(s) && triesTranslation(s)
		},
		Title: `Use "enabled" alone, which makes OpenCode 1 read the entry in the older way`,
		Repair: func(e *syntax.Editor, timeout *syntax.Node) {
			disabled := timeout.Parent.Get("disabled")
			if disabled != nil {
				e.Remove(disabled)
			}
			if timeout.Parent.Get("enabled") == nil {
				e.Add(timeout.Parent, "enabled", !disabled.IsTrue())
			}
		},
	},
	{
		Key: "timeout", Effect: diag.SkipsServer, Message: `under "mcp.servers", "timeout" must be a number beside "enabled"`,
		When: func(s *model.Server) bool { return s.Node.Get("timeout").Is(syntax.Object) && !triesTranslation(s) },
	},
	{
		Key: "disabled", Message: `beside a numeric "timeout", OpenCode 1 ignores "disabled" and starts the server; use "enabled": false`,
		When: func(s *model.Server) bool {
			return s.Node.Get("disabled").IsTrue() && numericTimeout(s) && s.Node.Get("enabled") == nil && !inServersGroup(s)
		},
		Title: `Write "enabled": false`,
		Repair: func(e *syntax.Editor, disabled *syntax.Node) {
			e.Rename(disabled, "enabled")
			e.Set(disabled, false)
		},
	},
	{
		Key: "disabled", Effect: diag.Ignores, Message: `"disabled" contradicts "enabled"`,
		When: func(s *model.Server) bool {
			enabled, disabled := s.Node.Get("enabled"), s.Node.Get("disabled")
			return enabled.Is(syntax.Bool) && disabled.Is(syntax.Bool) && enabled.IsTrue() == disabled.IsTrue()
		},
		Title: `Remove "disabled"`, Repair: remove,
	},
	{
		Key: "oauth.client_id", When: numericTimeout, Effect: diag.Ignores, Message: `"client_id" is not translated beside a numeric "timeout"`,
		Title: `Rename to "clientId"`, Repair: rename("clientId"),
	},
	{
		Key: "oauth.clientId", Effect: diag.Ignores, Message: `"clientId" is lost where OpenCode 2's spellings, such as "client_id", are expected`,
		When: func(s *model.Server) bool {
			return isTranslated(s) && s.Node.Get("oauth", "client_id") == nil
		},
		Title: `Rename to "client_id"`,
		Repair: func(e *syntax.Editor, id *syntax.Node) {
			if id.Parent.Parent.Parent.Key == "servers" { // anywhere else, version 2 would lose it
				e.Rename(id, "client_id")
			}
		},
	},
	{
		Key: "timeout", Note: true, Message: `OpenCode 1 uses this "timeout" only when "catalog" equals "execution" and there is no "startup"`,
		When: func(s *model.Server) bool {
			timeout := s.Node.Get("timeout")
			catalog, execution := timeout.Get("catalog"), timeout.Get("execution")
			return timeout.Is(syntax.Object) && (timeout.Get("startup") != nil || catalog == nil || execution == nil || catalog.Text != execution.Text)
		},
	},
}

// opencode2Keys are the keys that only OpenCode 2 has, with the kind of each one's value.
var opencode2Keys = map[string]syntax.Kind{
	"disabled": syntax.Bool, "codemode": syntax.Bool,
	"oauth.client_id": syntax.String, "oauth.client_secret": syntax.String, "oauth.redirect_uri": syntax.String,
	"oauth.callback_port": syntax.Number,
}

// triesTranslation reports whether OpenCode first reads an entry as one of OpenCode 2.
func triesTranslation(s *model.Server) bool {
	if inServersGroup(s) {
		return !s.Node.Get("enabled").Is(syntax.Bool) || s.Node.Get("disabled") != nil
	}
	for path := range opencode2Keys {
		if s.Node.Get(strings.Split(path, ".")...) != nil {
			return true
		}
	}
	return s.Node.Get("timeout").Is(syntax.Object)
}

func isTranslated(s *model.Server) bool {
	for path, kind := range opencode2Keys {
		if n := s.Node.Get(strings.Split(path, ".")...); n != nil && n.Kind != kind {
			return false
		}
	}
	return triesTranslation(s) && !numericTimeout(s)
}

// opencodeUnread is true of the keys of the version that the entry is not read as. Where translation
// fails, the entry is read as OpenCode 1's, unless it is under "mcp.servers" or its "timeout" is an object.
func opencodeUnread(s *model.Server, value *syntax.Node) bool {
	path := value.Key
	if value.Parent != s.Node {
		if value.Parent == nil || value.Parent != s.Node.Get("oauth") {
			return false
		}
		path = "oauth." + path
	}
	if _, newer := opencode2Keys[path]; newer {
		return !triesTranslation(s) || !inServersGroup(s) && !s.Node.Get("timeout").Is(syntax.Object)
	}
	return isTranslated(s) && slices.Contains([]string{"oauth.clientId", "oauth.clientSecret", "oauth.callbackPort", "oauth.redirectUri"}, path)
}

func opencodeReserved(name string) string {
	if name == "__proto__" {
		return "is lost when the file is parsed"
	}
	return ""
}

func numericTimeout(s *model.Server) bool { return s.Node.Get("timeout").Is(syntax.Number) }

func inServersGroup(s *model.Server) bool {
	return s.Node.Parent != nil && s.Node.Parent.Key == "servers"
}

// opencodeEntries passes over "mcp.timeout" and looks into "mcp.servers", unless they are servers with those names.
// The plain entries come last, as they win.
func opencodeEntries(root *syntax.Node) []*syntax.Node {
	isPlain := func(n *syntax.Node) bool { return n != nil && n.Kind != syntax.Object }
	var grouped, entries []*syntax.Node
	for member := range root.Get("mcp").Members() {
		switch {
		case member.Key != "servers" && member.Key != "timeout", member.Kind != syntax.Object,
			isPlain(member.Get("type")), isPlain(member.Get("enabled")),
			member.Key == "timeout" && !holdsLimits(member):
			entries = append(entries, member)
		case member.Key == "servers":
			grouped = slices.Collect(member.Members())
		}
	}
	return append(grouped, entries...)
}

func holdsLimits(n *syntax.Node) bool {
	return n.Is(syntax.Object) && (len(n.Children) == 0 || hasAny(n, "startup", "catalog", "execution"))
}

// opencodePatterns lists the top level's rules before the agents', and "tools" before "permission": the last match wins.
func opencodePatterns(root *syntax.Node) []*syntax.Node {
	scopes := slices.AppendSeq([]*syntax.Node{root}, root.Get("agent").Members())
	scopes = slices.AppendSeq(scopes, root.Get("agents").Members())
	var patterns []*syntax.Node
	for _, scope := range scopes {
		patterns = slices.AppendSeq(patterns, scope.Get("tools").Members())
		patterns = slices.AppendSeq(patterns, scope.Get("permission").Members())
	}
	return patterns
}

var opencodeTools = []string{
	"read", "edit", "write", "patch", "glob", "grep", "list", "bash", "task", "external_directory",
	"todowrite", "question", "webfetch", "websearch", "lsp", "doom_loop", "skill",
	"shell", "subagent", // version 2
}
