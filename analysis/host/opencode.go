package host

import (
	"slices"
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

func hasAny(n *syntax.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

// opencodeBase behaves as version 1 does.
var opencodeBase = Host{
	ID: "opencode", Name: "OpenCode", Main: true,
	Version: "1.19.5 and 2.2.5", Evidence: "ran", Docs: "https://opencode.ai/docs/mcp-servers/",
	Layers: opencodeLayers, Mentions: opencodeMentions,
	AddLines: []AddLine{{Command: "opencode mcp add", Options: []AddOption{
		{Names: "--env", Key: "environment"}, {Names: "--url", Key: "url"}, {Names: "--header", Key: "headers"},
	}}},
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
		BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.Accepts, UnknownKey: diag.Ignores,
		// An invalid entry still passes for a mere switch if it has "enabled", and then vanishes.
		BadServerIn: func(s *model.Server, usual diag.Effect) diag.Effect {
			vanishes := s.Node.Get("enabled").Is(syntax.Bool) || inServersGroup(s)
			if usual == diag.RejectsFile && vanishes {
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
		DefaultAgent: "build",
	},
	Process: Process{
		Start: Directly, StartLimit: 30 * time.Second,
		Client:     Client{Protocol: "2025-11-25", ChecksHandshake: true, FailsOnInvalidTool: true, FollowsEmptyCursor: true},
		SkipsLogin: func(s *model.Server) bool { return s.Node.Get("oauth").Is(syntax.Bool) }, // only false is valid
	},
}

var opencodeReserved = refuses("is lost when the file is parsed", "__proto__")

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
	isEmpty := n.Is(syntax.Object) && len(n.Children) == 0
	return isEmpty || hasAny(n, "startup", "catalog", "execution")
}

// opencodePatterns lists "tools" before "permission": the last match wins.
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

var (
	opencodeNames      = []string{"opencode.jsonc", "opencode.json"}
	opencodeInFolder   = inFolders(opencodeNames, ".opencode")
	opencodeManaged    = system("etc/opencode", "Library/Application Support/opencode", "ProgramData/opencode")
	opencodeConfigDir  = namedBy("OPENCODE_CONFIG_DIR")
	opencodeConfigFile = namedBy("OPENCODE_CONFIG")
	opencodeUser       = configHome("opencode")
)

// opencodeLayers has the files that both versions read wherever they start, and so the ones to write.
var opencodeLayers = &Layers{Sources: withServers(Source{},
	&Source{In: StartFolder, Paths: slices.Concat(opencodeInFolder, opencodeNames), Creates: "opencode.json"},
	&Source{In: UserFolder, Folders: slices.Concat(opencodeConfigDir, opencodeUser), Paths: opencodeNames, Creates: "opencode.json"},
)}

var opencodeTool = NameForm{Separator: "_", Every: "_*", Keep: "_-", Stem: true}

var opencodeMentions = slices.Concat(
	opencodeRules("", ""), opencodeRules("", "agent.*."), opencodeRules("", "agents.*."),
	opencodeRules(".opencode/{agent,agents}/**/*.md", ""),
	[]NamePlace{{Path: "policies.*.resource", Action: "mcp.use", Form: NameForm{Stem: true}}},
)

func opencodeRules(in, scope string) []NamePlace {
	return []NamePlace{
		{In: in, Path: scope + "tools.*", Keys: true, Form: opencodeTool},
		{In: in, Path: scope + "permission.*", Keys: true, Form: opencodeTool},
		{In: in, Path: scope + "permissions.*.action", Form: opencodeTool},
	}
}
