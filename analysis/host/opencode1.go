package host

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var opencode1 = dialect(opencodeBase, func(h *Host) {
	h.Name = "OpenCode 1"
	h.Major = 1
	h.Marks = marksOpenCode1
	h.Version = "1.19.5"
	h.Docs = "https://opencode.ai/v1/docs/mcp-servers/"
	h.Layers = opencode1Layers
})

// marksOpenCode1 looks for what version 2 ignores.
func marksOpenCode1(root *syntax.Node) bool {
	isSwitch := func(entry *syntax.Node) bool { return len(entry.Children) == 1 && entry.Get("enabled").Is(syntax.Bool) }
	return hasAny(root, "logLevel", "server", "layout", "subagent_depth") || slices.ContainsFunc(opencodeEntries(root), isSwitch)
}

var opencode1Layers = &Layers{
	Sources: withServers(Source{Fatal: true},
		managed(opencodeManaged, opencodeNames...),
		&Source{In: Variable, Paths: []string{"OPENCODE_CONFIG_CONTENT"}},
		&Source{In: UserFolder, Folders: opencodeConfigDir, Paths: opencodeNames},
		&Source{In: UserFolder, Folders: home(".opencode"), Paths: opencodeNames},
		&Source{In: OutermostFirst, Paths: opencodeInFolder},
		&Source{In: NearestFirst, Paths: opencodeNames},
		&Source{In: UserFolder, Folders: opencodeConfigFile, Paths: []string{""}},
		&Source{In: UserFolder, Folders: opencodeUser, Paths: opencodeNames},
		&Source{In: UserFolder, Folders: opencodeUser, Paths: []string{"config.json"}, KnownBy: 3},
	),
	Merge: ValidateThenMerge, Reach: RepositoryOrTop, NoProject: "OPENCODE_DISABLE_PROJECT_CONFIG",
}

// OpenCode 1 translates the spellings of OpenCode 2, but only in an entry that is wholly in them.
var opencodeClashes = []Clash{
	{
		Key: "timeout", Effect: diag.SkipsServer, Message: `under "mcp.servers" a number is no valid "timeout"`,
		When:  func(s *model.Server) bool { return inServersGroup(s) && numericTimeout(s) && triesTranslation(s) },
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
		When:  func(s *model.Server) bool { return isTranslated(s) && s.Node.Get("oauth", "client_id") == nil },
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
			isOneLimit := catalog != nil && execution != nil && catalog.Text == execution.Text && timeout.Get("startup") == nil
			return timeout.Is(syntax.Object) && !isOneLimit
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
		fallsBack := !inServersGroup(s) && !s.Node.Get("timeout").Is(syntax.Object)
		return fallsBack || !triesTranslation(s)
	}
	return isTranslated(s) && slices.Contains([]string{"oauth.clientId", "oauth.clientSecret", "oauth.callbackPort", "oauth.redirectUri"}, path)
}

func numericTimeout(s *model.Server) bool { return s.Node.Get("timeout").Is(syntax.Number) }
