package analysis_test

import (
	"slices"
	"testing"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/fixture"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
)

func TestDeclarationsAgreeWithSchemas(t *testing.T) {
	declarations := slices.Clone(host.All)
	for _, h := range host.All {
		declarations = append(declarations, h.Versions...)
	}
	for _, h := range declarations {
		var bound []string
		for _, pick := range h.Picks {
			variant := codec.VariantOf(pick)
			for _, b := range codec.Bindings(h, variant+codec.Grouped) {
				bound = append(bound, b.Path)
			}
			if codec.Variant(h, variant) == nil {
				t.Errorf("%s: the schema has no %q", h.ID, variant)
			}
			for _, b := range codec.Bindings(h, variant) {
				bound = append(bound, b.Path)
				spelt := func(value shape.EnumValue) bool { return value.Text == pick.Type }
				if b.Role == model.Type && pick.Type != host.Any && pick.Type != host.Absent && !slices.ContainsFunc(b.Schema.Enum, spelt) {
					t.Errorf("%s: the schema does not allow the type %q", h.ID, pick.Type)
				}
				if b.Unit != 0 && b.Schema.Unit != map[bool]string{true: "seconds", false: "milliseconds"}[b.Unit.Seconds() == 1] {
					t.Errorf("%s: the schema counts %q in %q", h.ID, b.Path, b.Schema.Unit)
				}
			}
		}
		for _, key := range h.Keys {
			if !slices.Contains(bound, key.Path) {
				t.Errorf("%s: %q is in no variant of the schema", h.ID, key.Path)
			}
		}
	}
}

func TestWhichHostReadsAFile(t *testing.T) {
	const servers = `{"mcpServers": {"a": {"command": "a"}}}`
	for _, c := range []struct{ label, text, host, root string }{
		{"a/b/.cursor/mcp.json", servers, "cursor", "project/a/b"},
		{".opencode/opencode.jsonc", `{}`, "opencode", "project"},
		{".agenstra/mcp-definitions/a.b.mcp.json", `{}`, "agenstra", "project"},
		{"~/.config/Code/User/mcp.json", `{}`, "vscode", "home"},
		{"~/.config/Code/User/profiles/1f/mcp.json", `{}`, "vscode", "home"},
		{"~/.mcp.json", servers, "claude-code", "home"},
		{"backup/claude_desktop_config.json", servers, "claude-desktop", "project/backup"},
		{".gemini/antigravity/mcp_config.json", servers, "antigravity", "project"},
		{".kilocode/mcp.json", servers, "kilo", "project"},
		{"a/.devcontainer/go/devcontainer.json", `{"customizations": {"vscode": {"mcp": {}}}}`, "vscode", "project/a"},
		{"x.json", `{"$schema": "https://opencode.ai/config.json"}`, "opencode", "project"},
		{"x.json", `{"a": {"command": "a", "prefix": "p"}}`, "strands", "project"},
		{".cursor/mcp.json", `{"mcpServers": {"a": {"command": "a", "prefix": "p"}}}`, "cursor", "project"},
		{"x.json", `{"servers": [{"serverInfo": {}}]}`, "objectstack", "project"},
		{"x.json", servers, "generic", "project"},
		{"x.json", `{"servers": {"a": {"url": "https://a.example"}}}`, "", "project"},
		{"package.json", `{"repository": {"url": "https://a.example/notes-mcp"}}`, "", "project"},
		{"mcp.json", `{"name": "a"}`, "", "project"},
	} {
		file, err := fixture.Project{Files: map[string]string{c.label: c.text}}.Open().Open(fixture.Path(c.label))
		if err != nil {
			t.Fatal(err)
		}
		if file.HostID() != c.host || file.Root != c.root {
			t.Errorf("%s with %s: host %q, root %q; want %q, %q", c.label, c.text, file.HostID(), file.Root, c.host, c.root)
		}
	}
}
