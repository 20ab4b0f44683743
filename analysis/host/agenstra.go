package host

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Agenstra starts nothing: it writes Cursor's and OpenCode's files. To skip a server is to leave it out of one or both.
var agenstra = &Host{
	ID: "agenstra", Name: "Agenstra",
	Version: "2.1.3", Evidence: "ran", Docs: "https://github.com/forepath/agenstra",
	Layers: layers(&Source{
		Paths: []string{agenstraDefinitions}, Creates: agenstraDefinitions, Servers: true, Unordered: true, Needs: ".agenstra/metadata.json",
	}),
	Mentions: []NamePlace{{In: ".agenstra/{agents,subagents}/*.mdc", Path: "tools.*", Keys: true, Form: opencodeTool}},
	Strays: []Stray{
		{".agenstra/mcp-definitions/*.json", diag.LoadsNothing, ".agenstra/mcp-definitions/<id>.mcp.json"},
		{".agenstra/mcp-definitions/*/*.json", diag.LoadsNothing, ".agenstra/mcp-definitions/<id>.mcp.json"},
	},
	Syntax: strictJSON,
	Layout: Layout{Shape: Single, NameKey: "id"},
	Picks: []Pick{
		{Type: "local", Is: model.Stdio, Writes: true},
		{Type: "remote", Is: model.HTTP, Fallback: true, Writes: true},
		{Type: Absent, Has: "url", Is: model.HTTP, Fallback: true},
		{Type: Absent, Has: "command", Is: model.Stdio},
	},
	Keys: []Key{
		typeKey, {Path: "command", Role: model.Command, Joined: true}, argsKey.readOnly(),
		key("environment", model.Env), envKey.readOnly(), urlKey, headersKey, enabledKey, key("description", model.Description),
	},
	// Strings are copied to both outputs, and its docs write them for Cursor.
	Vars:    Vars{Expand: cursorVars.Expand, CopiedTo: opencode.Name},
	On:      Effects{BadServer: diag.SkipsServer, NonObject: diag.SkipsServer, UnknownKey: diag.Ignores},
	Process: Process{Start: ByOthers},
	Clashes: []Clash{
		{
			Key: "args", Effect: diag.Ignores, Message: `"args" is read only when "command" is a string`,
			When: func(s *model.Server) bool {
				return s.Node.Get("command").Is(syntax.Array) && len(s.Node.Get("args").Items()) > 0
			},
			Title: `Move the arguments into "command"`, Repair: mergeInto("command"),
		},
		{
			Key: "env", Message: `Agenstra gives Cursor only "env" and OpenCode only "environment"; keep one of the two`,
			When: func(s *model.Server) bool {
				return s.Node.Get("environment").Is(syntax.Object) && s.Node.Get("env").Is(syntax.Object)
			},
			Title: `Merge "env" into "environment"`, Repair: mergeInto("environment"),
		},
		{
			Key: "enabled", When: (*model.Server).Disabled, InOwnOutput: true,
			Message: `Agenstra passes "enabled" to OpenCode only, so the Cursor config that it generates still starts this server`,
		},
	},
}

const agenstraDefinitions = ".agenstra/mcp-definitions/*.mcp.json"

// mergeInto moves the contents of a list or map into its sibling, which keeps the members that it has.
func mergeInto(sibling string) func(*syntax.Editor, *syntax.Node) {
	return func(e *syntax.Editor, from *syntax.Node) {
		into := from.Parent.Get(sibling)
		for _, child := range from.Children {
			if into.Get(child.Key) == nil {
				e.Add(into, child.Key, child)
			}
		}
		e.Remove(from)
	}
}
