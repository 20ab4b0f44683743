package host

import (
	"slices"

	"mcpconf/analysis/diag"
)

// settingsFile declares files that hold no servers, but switch or name them. The schema's "settings" describes them.
func settingsFile(of Host, syntax Syntax, invalid diag.Effect, files ...File) *Host {
	return &Host{
		ID: of.ID, Name: of.Name, Docs: of.Docs, Files: files, Syntax: syntax,
		Layout: Layout{Shape: None, Definition: "settings", Shared: true},
		On:     Effects{BadServer: invalid, NonObject: invalid, NoRoot: diag.Accepts, UnknownKey: diag.Accepts},
	}
}

var (
	claudeSettings = settingsFile(claudeProject, claudeProject.Syntax, diag.RejectsFile,
		project(".claude/settings.json"), project(".claude/settings.local.json"),
		File{Path: "settings.json", Base: "CLAUDE_CONFIG_DIR"}, home(".claude/settings.json"))

	copilotSettings = settingsFile(copilotProject, lenientJSON, diag.Unverified,
		project(".github/copilot/settings.json"), project(".github/copilot/settings.local.json"),
		File{Path: "settings.json", Base: "COPILOT_HOME"}, home(".copilot/settings.json"),
		File{Path: "config.json", Base: "COPILOT_HOME"}, home(".copilot/config.json"))

	cursorSettings = settingsFile(Host{ID: "cursor", Name: "Cursor"}, lenientJSON, diag.Unverified,
		project(".cursor/cli.json"), home(".cursor/cli-config.json"), home(".cursor/permissions.json"))
)

// IsSettingsFile reports whether the declaration is that of a host's settings files, which hold no servers.
func (h *Host) IsSettingsFile() bool { return h.Layout.Definition == "settings" }

// Owners lists every declaration that owns a path: the hosts, their other files, and our own.
var Owners = func() []*Host {
	all := append(All[:len(All):len(All)], Settings)
	for _, h := range All {
		all = append(all, h.OtherFiles()...)
	}
	return all
}()

// OtherFiles returns the declarations of the host's files other than its configs.
func (h *Host) OtherFiles() []*Host {
	return slices.DeleteFunc(append([]*Host{h.SettingsFile, h.Manifest}, h.AlsoIn...), func(other *Host) bool { return other == nil })
}
