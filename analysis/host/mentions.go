package host

import (
	"slices"
	"strings"
)

// NamePlace is a setting, outside the entries, that names servers.
type NamePlace struct {
	// In is a glob, below the project root, for Markdown files with the setting in their front matter.
	// Without it, the setting is in the host's configs or, with InSettings, in its settings files.
	In         string
	InSettings bool
	// Path leads to the strings, with dots between keys and "*" for every member or item.
	Path string
	// OneKey is set when the dots before the "*" are part of one key.
	OneKey bool
	// Keys is set when the names are in the keys of those values.
	Keys bool
	// Action limits the place to the objects whose "action" is this.
	Action string
	Form   NameForm
}

// Steps splits Path at its dots.
func (p NamePlace) Steps() []string {
	if key, items := strings.CutSuffix(p.Path, ".*"); p.OneKey && items {
		return []string{key, "*"}
	} else if p.OneKey {
		return []string{key}
	}
	return strings.Split(p.Path, ".")
}

// NameForm says how a setting writes a server's name. The zero value is the name alone, exactly.
type NameForm struct {
	// Before precedes the name. Separator follows it, and then comes a tool or a pattern of tools.
	Before, Separator string
	// Every follows the name to mean all of the server's tools.
	Every string
	// Keep lists the punctuation that survives in the name; the rest becomes "_". Empty keeps everything.
	Keep string
	// Alone is set when the name needs no tool after it, and Stem when a wildcard may follow it directly.
	Alone, Stem bool
	// Either is set when the name works as it is, too.
	Either bool
	// Regexp is set when the text is a regular expression, unless it is just names with "|" between them.
	Regexp bool
	// Unverified is set when the form is known only from the docs, so that no other spelling is called wrong.
	Unverified bool
}

// Spell returns what stands for a server's name.
func (f NameForm) Spell(server string) string {
	if f.Keep == "" {
		return server
	}
	return Replace(server, f.Keep, '_')
}

// NamePlaces returns where the host's files name servers.
func (h *Host) NamePlaces() []NamePlace { return namePlaces[h.ID] }

var (
	claudeAllowed = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_-", Alone: true}
	claudeTool    = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_-", Alone: true, Stem: true}
	claudeMatcher = NameForm{Before: "mcp__", Separator: "__", Every: "__.*", Keep: "_-", Stem: true, Regexp: true}
	opencodeTool  = NameForm{Separator: "_", Every: "_*", Keep: "_-", Stem: true}
	ampTool       = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_", Either: true, Stem: true, Unverified: true}
	qwenTool      = NameForm{Before: "mcp__", Separator: "__", Every: "__*", Keep: "_-", Alone: true, Stem: true, Unverified: true}
	crushTool     = NameForm{Before: "mcp_", Separator: "_", Every: "_", Unverified: true}
	kiloTool      = NameForm{Separator: "_", Every: "_*", Keep: "_-", Stem: true, Unverified: true}
	geminiTool    = NameForm{Before: "mcp_", Separator: "_", Every: "_*", Keep: "_.:-", Unverified: true}
	geminiMatcher = NameForm{Before: "mcp_", Separator: "_", Every: "_.*", Keep: "_.:-", Stem: true, Regexp: true, Unverified: true}
	cursorTool    = NameForm{Before: "Mcp(", Separator: ":", Every: ":*)", Unverified: true}
	slashedTool   = NameForm{Separator: "/", Every: "/*", Unverified: true}
)

var namePlaces = map[string][]NamePlace{
	"claude-code": {
		{InSettings: true, Path: "enabledMcpjsonServers.*"},
		{InSettings: true, Path: "disabledMcpjsonServers.*", Form: NameForm{Keep: "_-", Either: true}},
		{InSettings: true, Path: "allowedMcpServers.*.serverName"},
		{InSettings: true, Path: "deniedMcpServers.*.serverName"},
		{InSettings: true, Path: "permissions.allow.*", Form: claudeAllowed},
		{InSettings: true, Path: "permissions.ask.*", Form: claudeTool},
		{InSettings: true, Path: "permissions.deny.*", Form: claudeTool},
		{InSettings: true, Path: "hooks.*.*.matcher", Form: claudeMatcher},
		{In: ".claude/agents/**/*.md", Path: "tools", Form: claudeTool},
		{In: ".claude/agents/**/*.md", Path: "disallowedTools", Form: claudeTool},
		{In: ".claude/agents/**/*.md", Path: "mcpServers"},
		{In: ".claude/{skills/*/SKILL.md,commands/**/*.md}", Path: "allowed-tools", Form: claudeTool},
	},
	"opencode": slices.Concat(opencodeRules("", ""), opencodeRules("", "agent.*."), opencodeRules("", "agents.*."),
		opencodeRules(".opencode/{agent,agents}/**/*.md", ""), []NamePlace{
			{Path: "policies.*.resource", Action: "mcp.use", Form: NameForm{Stem: true}},
		}),
	"gemini-cli": {
		{Path: "mcp.allowed.*"}, {Path: "mcp.excluded.*"},
		{Path: "hooks.*.*.matcher", Form: geminiMatcher},
		{In: ".gemini/agents/*.md", Path: "tools", Form: geminiTool},
	},
	"qwen-code": {
		{Path: "mcp.allowed.*", Form: NameForm{Stem: true}}, {Path: "mcp.excluded.*", Form: NameForm{Stem: true}},
		{Path: "permissions.allow.*", Form: qwenTool}, {Path: "permissions.ask.*", Form: qwenTool}, {Path: "permissions.deny.*", Form: qwenTool},
		{In: ".qwen/agents/*.md", Path: "tools", Form: qwenTool}, {In: ".qwen/agents/*.md", Path: "disallowedTools", Form: qwenTool},
	},
	"crush": {{Path: "permissions.allowed_tools.*", Form: crushTool}},
	"amp":   {{Path: "amp.tools.disable.*", OneKey: true, Form: ampTool}, {Path: "amp.tools.enable.*", OneKey: true, Form: ampTool}},
	"kilo": {
		{Path: "tools.*", Keys: true, Form: kiloTool}, {Path: "permission.*", Keys: true, Form: kiloTool},
		{Path: "agent.*.tools.*", Keys: true, Form: kiloTool}, {Path: "agent.*.permission.*", Keys: true, Form: kiloTool},
	},
	"agenstra": {{In: ".agenstra/{agents,subagents}/*.mdc", Path: "tools.*", Keys: true, Form: opencodeTool}},
	"copilot-cli": {
		{InSettings: true, Path: "disabledMcpServers.*"},
		{In: ".github/agents/*.md", Path: "tools", Form: slashedTool},
	},
	"vscode": {
		{In: ".github/prompts/*.prompt.md", Path: "tools", Form: slashedTool},
		// No command writes these files, so their copies of a server follow its name in this way.
		{Path: "settings.mcp.servers.*", Keys: true}, {Path: "customizations.vscode.mcp.servers.*", Keys: true},
	},
	"cursor": {
		{InSettings: true, Path: "permissions.allow.*", Form: cursorTool},
		{InSettings: true, Path: "permissions.deny.*", Form: cursorTool},
		{InSettings: true, Path: "mcpAllowlist.*", Form: NameForm{Separator: ":", Every: ":*", Unverified: true}},
	},
	"mcpconf": {{Path: "ignore.*.server"}, {Path: "sync.except.*.*"}},
}

func opencodeRules(in, scope string) []NamePlace {
	return []NamePlace{
		{In: in, Path: scope + "tools.*", Keys: true, Form: opencodeTool},
		{In: in, Path: scope + "permission.*", Keys: true, Form: opencodeTool},
		{In: in, Path: scope + "permissions.*.action", Form: opencodeTool},
	}
}
