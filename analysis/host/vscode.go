package host

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var vscode = dialect(vscodeBase, func(h *Host) { h.AlsoIn = []*Host{vscodeWorkspace, vscodeContainer} })

var vscodeWorkspace = dialect(vscodeBase, func(h *Host) {
	h.Files, h.Strays, h.Secrets = []File{project("*.code-workspace")}, nil, SecretStore{}
	h.Layout.Under, h.Layout.Definition, h.Layout.Shared = []string{"settings", "mcp"}, "workspace", true
})

// The servers of a dev container are copied into the user's file inside it.
var vscodeContainer = dialect(*vscodeWorkspace, func(h *Host) {
	h.Files = []File{project(".devcontainer/devcontainer.json"), project(".devcontainer/*/devcontainer.json"), project(".devcontainer.json")}
	h.Layout.Under, h.Layout.Definition = []string{"customizations", "vscode", "mcp"}, "devcontainer"
	h.Vars.Tolerate = []Usage{{model.DevContainer | model.EnvColonDefault, model.AnyRole, Unknown}}
	h.Process.Elsewhere = true
})

var vscodeBase = Host{
	ID: "vscode", Name: "VS Code", Main: true,
	Version: "1.139.1", Evidence: "ran", Docs: "https://code.visualstudio.com/docs/agents/reference/mcp-configuration",
	Files: slices.Concat(
		[]File{project(".vscode/mcp.json")},
		vscodeUserFiles(),
		appData("Code - Insiders/User/mcp.json", "Code - Insiders/User/mcp.json"),
		appData("Code/User/profiles/*/mcp.json", "User/profiles/*/mcp.json"),
	),
	Strays: []Stray{{".vscode/settings.json", diag.LoadsNothing, ".vscode/mcp.json"}},
	Layers: vscodeLayers,
	Syntax: lenientJSON,
	Layout: Layout{Key: "servers", Inputs: "inputs"},
	Picks: []Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "http", Is: model.HTTP, Fallback: true, Writes: true},
		{Has: "command", Is: model.Stdio},
		{Type: "sse", Has: "url", Is: model.SSE, Writes: true},
		{Has: "url", Is: model.HTTP, Fallback: true},
	},
	Keys:    usualKeys(envFileKey, cwdKey, key("oauth.clientId", model.ClientID)),
	Secrets: SecretStore{EntryEnvFile, ".env.mcp."},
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
	Process: Process{Start: Directly, Unanchored: model.EnvFile, AppendsPath: true, HTTPFirst: true, OneLineEnvValues: true},
}

var notInToolPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9_.-]+`) })

func vscodeToolPrefix(name string) string {
	name = notInToolPrefix().ReplaceAllString(strings.ToLower(name), "_")
	return name[:min(len(name), 13)]
}

const vscodeForms = model.EnvColon | model.Prompt | model.Workspace | model.UserHome | model.PathPart | model.Editor

// vscodeUserFiles are also known in a data folder of another name, as with --user-data-dir.
func vscodeUserFiles() []File {
	files := appData("Code/User/mcp.json", "Code/User/mcp.json")
	files[0].Beside = "globalStorage"
	return files
}
