package analysis_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
)

func TestListAcrossDrives(t *testing.T) {
	server := func(name string) string {
		return `{"hasTrustDialogAccepted": true, "mcpServers": {"` + name + `": {"command": "a-mcp"}}}`
	}
	fsys := fstest.MapFS{
		"C:/Users/me/.claude.json": {Data: fmt.Appendf(nil, `{"projects": {"d:/app": %s, "C:/app": %s, "//nas/code/app": %s}}`,
			server("on-d"), server("on-c"), server("on-share"))},
		"C:/Program Files/ClaudeCode/managed-settings.json": {Data: []byte("{}")},
		"D:/app/.git/HEAD": {},
		"E:/tree/.git":     {Data: []byte("gitdir: D:/app/.git/worktrees/tree\n")},
	}
	folders := map[string]string{"HOME": "C:/Users/me", "SystemDrive": "C:"}
	machine := project.Machine{OS: "windows", Folder: func(name string) string { return folders[name] }}
	for folder, want := range map[string]string{"C:/app": "on-c", "D:/app": "on-d", "E:/tree": "on-d", `\\nas\code/app`: "on-share"} {
		listing := loaderOf(fsys, machine).List(folder, host.ByID("claude-code"))
		var got []string
		for _, s := range listing.Hosts[0].Servers {
			got = append(got, s.Name+" "+string(s.State))
		}
		for _, f := range listing.Hosts[0].Files {
			got = append(got, f.Name)
		}
		if want = "[" + want + " active C:/Program Files/ClaudeCode/managed-settings.json ~/.claude.json]"; fmt.Sprint(got) != want {
			t.Errorf("in %s: got %v, want %s", folder, got, want)
		}
	}
}
