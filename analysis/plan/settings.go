package plan

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// SetUpSync returns the change to the settings that makes a document the source of the project's other configs.
func (p Planner) SetUpSync(d *project.Document) (Change, error) {
	if d.Silent() || d.Host.Layout.Shape == host.None || p.Files.AtHome(d) {
		return Change{}, errors.New("only the MCP config of a project can be the source of its others")
	}
	// Follow the hosts that the project uses, or else the main ones.
	var used, main []string
	for _, to := range p.Destinations(d, false) {
		if to.Exists && !to.User {
			used = append(used, to.Host)
		}
		if to.Main {
			main = append(main, to.Host)
		}
	}
	if len(used) == 0 {
		used = main
	}
	return p.changeSettings(d, func(settings *patch, root *syntax.Node, folder string) {
		settings.put(root, []string{"sync", "from"}, project.Relative(folder, d.Source()))
		settings.put(root, []string{"sync", "to"}, used)
	})
}

// FirstRecord returns the change that starts the record, for settings that have just got a sync. Without it, the first removal would not be followed.
func (p Planner) FirstRecord(d *project.Document, settings Change) []Change {
	planned, _ := p.after([]Change{settings}).Generate(d.Source(), Options{AtDestinations: true}) // a fault has its own finding
	return slices.DeleteFunc(planned.Record, func(change Change) bool { return !change.Create })
}

// Ignore returns the change to the settings that silences a rule in a document, or for one of its servers.
func (p Planner) Ignore(d *project.Document, ruleID, server string) (Change, error) {
	return p.changeSettings(d, func(settings *patch, root *syntax.Node, folder string) {
		entry := syntax.Members{{Key: "rule", Value: ruleID}, {Key: "path", Value: project.EscapeGlob(project.Relative(folder, d.Path))}}
		if server != "" {
			entry = append(entry, syntax.Member{Key: "server", Value: server})
		}
		settings.push(root, []string{"ignore"}, entry)
	})
}

// changeSettings is editSettings for a change that is all of its plan.
func (p Planner) changeSettings(d *project.Document, edit settingsEdit) (Change, error) {
	change, err := p.editSettings(d, edit)
	if err == nil {
		err = p.judgeChanges(path.Dir(change.Path), change)
	}
	if err != nil {
		return Change{}, err
	}
	return change, nil
}

// settingsEdit changes the settings with that root, which lie in that folder.
type settingsEdit func(settings *patch, root *syntax.Node, folder string)

// editSettings edits the settings that hold for a document, or starts new ones in its project's root.
func (p Planner) editSettings(d *project.Document, edit settingsEdit) (Change, error) {
	change := Change{Path: d.Settings.Path}
	tree := d.Settings.Tree
	if tree == nil {
		change = Change{Path: path.Join(d.Root, project.SettingsName), Create: true}
		tree = syntax.ParseJSON("")
	}
	noObject := tree.Root != nil && tree.Root.Kind != syntax.Object
	if noObject || len(tree.Problems) > 0 {
		return Change{}, errors.New(project.SettingsName + " does not parse; repair it first")
	}
	settings := newPatch(tree)
	edit(settings, tree.Root, path.Dir(change.Path))
	edits, err := settings.edits()
	return change.edited(tree.Text, edits), err
}

// SyncError describes a mistake in the settings that leaves in doubt what "sync" asks for, or returns nil.
// A misspelt "except", for one, would hand a host the servers that were to be kept from it.
func (p Planner) SyncError(settings *project.Settings) error {
	if settings.Path == "" {
		return nil
	}
	d, err := p.Files.Load(settings.Path, nil)
	if err != nil {
		return err
	}
	fault := syntaxFault(d.Tree)
	for _, f := range rule.CheckFile(p.Files, d, rule.Options{}) {
		if fault == "" && f.Severity.Fails() && strings.HasPrefix(f.Node.Pointer()+"/", "/sync/") {
			fault = atLine(d.Tree, f.Span, f.Message)
		}
	}
	if fault == "" {
		fault = p.exceptionSlip(d)
	}
	if fault == "" {
		return nil
	}
	return fmt.Errorf("%s has a mistake, at %s", project.SettingsName, fault)
}
