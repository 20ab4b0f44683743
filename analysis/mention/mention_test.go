package mention_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"mcpconf/analysis/mention"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// In the fixture, «» is around each mention of server "db", and ‹› around those that cannot be renamed.
func TestAll(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/mentions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, newline := range []string{"\n", "\r\n"} {
		disk, marked := fstest.MapFS{}, map[string]string{}
		for _, file := range archive.Files {
			name := "p/" + file.Name
			marked[name] = strings.ReplaceAll(string(file.Data), "\n", newline)
			disk[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(marked[name]))}
		}
		edits := map[string][]syntax.Edit{}
		for _, m := range mention.All(&project.Project{FS: disk}, "p", false) {
			if m.Server != "db" {
				continue
			}
			edit, ok := m.Rename("db")
			edit.Text = map[bool]string{true: "«db»", false: "‹db›"}[ok]
			edits[m.Path] = append(edits[m.Path], edit)
		}
		for name, want := range marked {
			if got := syntax.Apply(string(disk[name].Data), edits[name]); got != want {
				t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
			}
		}
	}
}

func TestRenameSpellsForThePlace(t *testing.T) {
	const settings = `{"enabledMcpjsonServers": ["a.b"], "disabledMcpjsonServers": ["a_b"], "permissions": {"deny": ["mcp__a\u005fb__drop"]}}`
	disk := fstest.MapFS{
		"p/.mcp.json":             {Data: []byte(`{"mcpServers": {"a.b": {"command": "a"}}}`)},
		"p/.claude/settings.json": {Data: []byte(settings)},
	}
	var edits []syntax.Edit
	for _, m := range mention.All(&project.Project{FS: disk}, "p", false) {
		edit, _ := m.Rename(`c."d`)
		edits = append(edits, edit)
	}
	const want = `{"enabledMcpjsonServers": ["c.\"d"], "disabledMcpjsonServers": ["c.\"d"], "permissions": {"deny": ["mcp__c__d__drop"]}}`
	if got := syntax.Apply(settings, edits); got != want {
		t.Errorf("got %s", got)
	}
}
