package host

import (
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var vscode = dialect(vscodeBase, func(h *Host) { h.Layers = vscodeLayers })

var vscodeWorkspace = dialect(vscodeBase, func(h *Host) {
	h.Strays = nil
	h.Secrets = SecretStore{}
	h.Layout.Under = []string{"settings", "mcp"}
	h.Layout.Definition = "workspace"
	h.Layout.Shared = true
})

// The servers of a dev container are copied into the user's file inside it.
var vscodeContainer = dialect(*vscodeWorkspace, func(h *Host) {
	h.Layout.Under = []string{"customizations", "vscode", "mcp"}
	h.Layout.Definition = "devcontainer"
	h.Vars.Tolerate = []Usage{{model.DevContainer | model.EnvColonDefault, model.AnyRole, Unknown}}
	h.Process.Elsewhere = true
})

var vscodeBase = Host{
	ID: "vscode", Name: "VS Code", Main: true,
	Version: "1.139.1", Evidence: "ran", Docs: "https://code.visualstudio.com/docs/agents/reference/mcp-configuration",
	Strays:   []Stray{{".vscode/settings.json", diag.LoadsNothing, ".vscode/mcp.json"}},
	Mentions: vscodeMentions,
	AddLines: []AddLine{{Command: "code --add-mcp", JSON: true}, {Command: "code-insiders --add-mcp", JSON: true}},
	Links:    []string{"vscode:mcp/*", "vscode-insiders:mcp/*", "https://vscode.dev/redirect*", "https://insiders.vscode.dev/redirect*"},
	Syntax:   lenientJSON,
	Layout:   Layout{Key: "servers", Inputs: "inputs"},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "http", Is: model.HTTP, Fallback: true, Writes: true},
		{Has: "command", Is: model.Stdio},
		{Type: "sse", Has: "url", Is: model.SSE, Writes: true},
		{Has: "url", Is: model.HTTP, Fallback: true},
	},
	Keys:    usualKeys(envFileKey, cwdKey, key("oauth.clientId", model.ClientID)),
	Secrets: SecretStore{EntryEnvFile, ".env.mcp."},
	Sandbox: "sandboxEnabled",
	Vars: Vars{
		Expand: []Usage{
			{vscodeForms, model.Launching | model.EnvFile | model.Cwd, Empty},
			{model.Tilde, model.Command | model.Args | model.Cwd, Unknown},
		},
		Misread:   []Usage{{model.EnvColonDefault, model.AnyRole, Empty}, {model.EmptyEnv, model.AnyRole, Fails}},
		Otherwise: AsWritten,
		InKeys:    model.Env, Twice: model.AnyRole,
	},
	On: Effects{
		BadServer: diag.FailsToStart, NonObject: diag.RejectsFile, NoRoot: diag.Accepts,
		UnknownKey: diag.Ignores,
	},
	Clashes: []Clash{{
		Key: "config", When: always, Effect: diag.Unverified, HoldsEntry: true,
		Message: `VS Code takes the value of "config" for the whole entry, and reads none of the keys beside it`,
	}, {
		Key: "dev.debug", Message: `VS Code can debug only a "command" that ends in "node" or "python", as the type of "debug" says`,
		When: func(s *model.Server) bool {
			program, wanted := strings.TrimRight(model.ProgramName(s.Text(model.Command)), "0123456789."), "node"
			if s.Node.Get("dev", "debug", "type").Str() == "debugpy" {
				wanted = "python"
			}
			return s.Transport == model.Stdio && !strings.HasSuffix(program, wanted) && !strings.Contains(program, "}")
		},
	}},
	Names:   Names{Fold: strings.ToLower},
	URLs:    URLs{Latin1Headers: true, ParsedFirst: diag.SkipsServer, Schemes: []string{"unix", "pipe"}},
	Tools:   Tools{Name: "mcp_{server}_{tool}", Server: vscodeToolPrefix},
	Process: Process{Start: Directly, Desktop: true, Unanchored: model.EnvFile, AppendsPath: true, HTTPFirst: true, OneLineEnvValues: true},
}

var notInToolPrefix = lazy.Regexp(`[^a-z0-9_.-]+`)

func vscodeToolPrefix(name string) string {
	name = notInToolPrefix().ReplaceAllString(strings.ToLower(name), "_")
	return name[:min(len(name), 13)]
}

const vscodeForms = model.EnvColon | model.Prompt | model.Workspace | model.UserHome | model.PathPart | model.Editor

var vscodeUser = appData("Code/User")

var vscodeLayers = &Layers{
	Sources: []*Source{
		inProject(".vscode/mcp.json"),
		{In: StartFolder, Paths: []string{".mcp.json"}, Reader: vscodePortable, Servers: true},
		// With --user-data-dir the folder has another name, and is told by what it holds.
		{In: UserFolder, Folders: vscodeUser, Paths: []string{"mcp.json"}, Creates: "mcp.json", KnownBy: 3, Beside: "globalStorage", Servers: true},
		ofUser(appData("Code - Insiders/User"), "mcp.json").knownBy(3),
		{In: UserFolder, Folders: vscodeUser, Paths: []string{"profiles/*/mcp.json"}, KnownBy: 4, Servers: true, Unlisted: true},
		{In: StartFolder, Paths: []string{".vscode/settings.json"}, Reader: plainFile, General: true, Switches: vscodeAccess},
		{In: UserFolder, Folders: vscodeUser, Paths: []string{"settings.json"}, Reader: plainFile, General: true, Switches: vscodeSwitches},
		githubPolicy(plainFile, vscodePolicy.byAnyItem, vscodePolicy.byAnyItem),
		{In: UserFolder, Folders: copilotHome, Paths: []string{"mcp-config.json"}, Reader: copilotUser, Servers: true, Managed: true},
		unlisted(vscodeWorkspace, "*.code-workspace"),
		unlisted(vscodeContainer, ".devcontainer/devcontainer.json", ".devcontainer/*/devcontainer.json", ".devcontainer.json"),
	},
	Fold: strings.ToLower,
	Unseen: "Workspace Trust and each server's toggle are in VS Code's own storage, which cannot be seen; " +
		"a .code-workspace and devcontainer.json are not read",
}

var vscodeAccess = []*Switch{{Does: Disables, Undo: `take "chat.mcp.access" out there to start it`, Match: func(settings []*syntax.Node) Picker {
	access := firstItem(settings, func(setting *syntax.Node) bool { return setting.Key == "chat.mcp.access" })
	if access.Str() != "none" {
		access = nil
	}
	return func(Subject) *syntax.Node { return access }
}}}

var vscodeSwitches = append([]*Switch{
	{Key: "chat.mcp.deniedServers", Flat: true, Does: Disables, Match: vscodePolicy.byAnyItem},
	{Key: "chat.mcp.allowedServers", Flat: true, Does: Allows, Match: vscodePolicy.byAnyItem},
}, vscodeAccess...)

// vscodePortable is how VS Code reads a project's .mcp.json.
var vscodePortable = &Host{
	ID: "vscode", Name: "VS Code", Syntax: lenientJSON,
	Layout: Layout{Key: "mcpServers", Flat: true},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "http", Is: model.HTTP, Fallback: true, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
		{Type: "streamable-http", Is: model.HTTP, Fallback: true},
		{Type: Absent, Has: "command", Is: model.Stdio},
		{Type: Absent, Has: "url", Is: model.HTTP, Fallback: true},
	},
	Schema: "claude-code", Keys: usualKeys(),
	Clashes: []Clash{{
		Key: "type", When: func(s *model.Server) bool { return s.Node.Get("type").Str() == "ws" },
		Effect: diag.SkipsServer, Message: `"ws" is not a transport that VS Code knows`,
	}},
	On:      Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, NoRoot: diag.Accepts},
	Process: Process{Start: Directly, Desktop: true},
}

var vscodeMentions = []NamePlace{
	{In: ".github/prompts/*.prompt.md", Path: "tools", Form: slashedTool},
	// No command writes these files, so their copies of a server follow its name in this way.
	{Path: "settings.mcp.servers.*", Keys: true},
	{Path: "customizations.vscode.mcp.servers.*", Keys: true},
}
