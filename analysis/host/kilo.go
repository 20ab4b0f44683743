package host

import (
	"path"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var kilo = dialect(kiloProject, func(h *Host) {
	h.Layers = kiloLayers
	h.Dialect = func(file Clues) *Host {
		switch {
		case strings.HasPrefix(path.Base(file.Path), "mcp"):
			return kiloOld
		case file.User:
			return kiloUser
		}
		return nil
	}
})

// A fork of OpenCode 1, which lets no project read the user's environment.
var kiloProject = Host{
	ID: "kilo", Name: "Kilo Code",
	Version: "CLI 7.7.9", Evidence: "ran", Docs: "https://github.com/Kilo-Org/kilocode",
	Mentions: kiloMentions,
	Syntax:   Syntax{Comments: diag.Accepts, TrailingCommas: diag.Accepts, BOM: diag.Accepts, Substitutes: true},
	// Kilo Code adds "$schema" to a file that lacks it.
	Layout: Layout{Key: "mcp", Shared: true, SchemaURL: "https://app.kilo.ai/config.json"},
	Picks:  opencodeBase.Picks,
	Keys: []Key{
		typeKey, {Path: "command", Role: model.Command, Joined: true}, key("environment", model.Env), envKey.readOnly(),
		urlKey, headersKey, enabledKey, milliseconds("timeout", model.CallTimeout), milliseconds("timeout", model.StartupTimeout),
		key("oauth.clientId", model.ClientID), key("oauth.clientSecret", model.ClientSecret),
		{Path: "oauth.scope", Role: model.Scopes, Joined: true},
		key("oauth.callbackPort", model.CallbackPort), key("oauth.redirectUri", model.RedirectURI),
	},
	Vars: Vars{
		Expand: []Usage{{model.CurlyFile, model.AnyRole &^ model.Headers, Fails}}, Otherwise: AsWritten, Inherited: true, OwnFilesOnly: true,
		Misread: []Usage{{model.DollarFile, model.AnyRole, DollarAndValue}},
		Refuses: func(form model.Form, inHeader bool) diag.Effect {
			const fromEnv = model.Curly | model.CurlyDefault | model.EnvColon | model.EnvColonDefault
			switch {
			case inHeader && form.Has(fromEnv|model.CurlyFile|model.DollarFile):
				return diag.SkipsServer
			case form.Has(fromEnv):
				return diag.RejectsFile
			}
			return diag.Accepts
		},
	},
	On: Effects{
		BadServer: diag.RejectsFile, NonObject: diag.RejectsFile, NoRoot: diag.Accepts, UnknownKey: diag.Ignores,
		BadServerIn: opencodeBase.On.BadServerIn,
	},
	Clashes: []Clash{{Key: "env", When: with("environment"), Effect: diag.Ignores, Message: `"env" stands beside "environment"`}},
	Names:   Names{Fold: toolPrefix},
	Tools:   Tools{Name: "{server}_{tool}", Keep: "_-", BuiltIn: opencodeTools, Patterns: opencodePatterns, Overruling: "permission"},
	Process: Process{Start: Directly, StartLimit: 30 * time.Second},
}

var kiloUser = dialect(kiloProject, func(h *Host) {
	h.Vars = Vars{
		Expand:  []Usage{{model.Curly, model.AnyRole, Empty}, {model.CurlyFile, model.AnyRole, Unknown}},
		Misread: opencodeBase.Vars.Misread, Otherwise: AsWritten,
	}
})

// kiloOld reads the file of the releases that were forks of Roo Code.
var kiloOld = dialect(kiloProject, func(h *Host) {
	h.Schema = "kilo-old"
	h.Syntax = Syntax{Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile}
	h.Layout = Layout{Key: "mcpServers"}
	h.Picks = []Pick{
		{Type: "streamable-http", Is: model.HTTP, Fallback: true, Writes: true},
		{Type: "sse", Is: model.HTTP, Fallback: true},
		{Has: "command", Is: model.Stdio, Writes: true},
	}
	h.Keys = usualKeys(disabledKey)
	h.Clashes = nil
	h.Vars = Vars{Otherwise: AsWritten, Inherited: true}
	h.On = Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, UnknownKey: diag.Ignores}
})

var kiloNames = []string{"kilo.jsonc", "kilo.json", "opencode.jsonc", "opencode.json"}

var kiloLayers = &Layers{
	Sources: withServers(Source{},
		&Source{
			In: UserFolder, Folders: system("etc/kilo", "Library/Application Support/kilo", "ProgramData/kilo"),
			Paths: kiloNames, Managed: true, Reader: kiloUser,
		},
		&Source{In: NearestFirst, Paths: inFolders(kiloNames, ".kilo", ".kilocode")},
		&Source{In: NearestFirst, Paths: kiloNames, Creates: "kilo.json"},
		&Source{
			In: UserFolder, Folders: configHome("kilo"),
			Paths: slices.Concat(kiloNames, []string{"config.json"}), Creates: "kilo.json", KnownBy: 3, Reader: kiloUser,
		},
		&Source{In: StartFolder, Paths: []string{".kilo/mcp.json", ".kilocode/mcp.json"}},
	),
	Merge: ValidateThenMerge,
}

var kiloTool = NameForm{Separator: "_", Every: "_*", Keep: "_-", Stem: true, Unverified: true}

var kiloMentions = []NamePlace{
	{Path: "tools.*", Keys: true, Form: kiloTool},
	{Path: "permission.*", Keys: true, Form: kiloTool},
	{Path: "agent.*.tools.*", Keys: true, Form: kiloTool},
	{Path: "agent.*.permission.*", Keys: true, Form: kiloTool},
}
