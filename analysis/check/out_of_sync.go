package check

import (
	"fmt"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
)

var outOfSync = &projectRule{
	ID:      "out-of-sync",
	Summary: `Generating from the source that "sync" names would change a server of this file.`,
	Run: func(p *pass) {
		planner := plan.Planner{Files: p.Files}
		drift := planner.Drift(p.Document, p.lasting())
		for _, server := range drift.Servers {
			reportDrift(p, drift.Source, server)
		}
		if p.Path != p.Settings.Sync().From || len(p.Servers) == 0 {
			return
		}
		// This is only advice, as a project may keep its generated files out of git.
		if missing := planner.MissingTargets(p.Document); len(missing) > 0 {
			advice := p.Files.Advice(`run "`+generateCommand(p.Files, p.Document)+`"`, `choose "Update"`)
			p.Note(p.Container, "there is no %s yet; %s", diag.List(missing, "or"), advice).At(p.RootKey())
		}
	},
}

func reportDrift(p *pass, source *project.Document, drift plan.ServerDrift) {
	name := diag.Quote(drift.Server)
	from := project.Relative(p.Settings.Folder, p.Settings.Sync().From)
	command := generateCommand(p.Files, source)
	f := &diag.Finding{Severity: diag.Warning, Server: drift.Server, Node: p.Container, Span: p.RootKey()}
	f.Advice = p.Files.Advice(`run "`+command+`"`, `choose "Update from `+from+`"`)
	if drift.Entry != nil {
		f.Node = drift.Entry.Node
		f.Span = drift.Entry.NameSpan
	}
	title := "Remove " + name
	const prunesMore = "; pruning also removes what only the targets have"
	switch drift.Kind {
	case plan.EntryExtra:
		f.Brief = "also has"
		f.Fault = fmt.Sprintf("server %s is not in %s, so generating removes it", name, from)
	case plan.EntryStillStarts:
		f.Brief = "still starts"
		f.Fault = fmt.Sprintf("server %s is disabled in %s, and %s still starts it", name, from, p.Host.Name)
		if drift.NeedsPrune {
			f.Advice = p.Files.Advice(`run "`+command+` --prune", or remove the entry`+prunesMore, "remove the entry, which has additions of its own")
		}
	case plan.EntryStale:
		f.Brief = "has an older"
		f.Fault = fmt.Sprintf("server %s cannot follow %s: %s", name, from, drift.Reason)
		f.Advice = `remove this entry, or keep it with "sync.except"` + p.Files.Advice(`, or run "`+command+` --prune"`+prunesMore, "")
		p.Keep(f)
		return
	case plan.EntryMissing:
		f.Brief = "lacks"
		f.Fault = fmt.Sprintf("server %s of %s is missing here", name, from)
		title = "Add " + name + " from " + from
	case plan.EntryDiffers:
		f.Brief = "differs in"
		f.Fault = fmt.Sprintf("server %s differs from %s in its %s", name, from, plan.DescribeRoles(drift.Differing))
		if len(drift.Dropped) > 0 {
			f.Fault += fmt.Sprintf(", where the source has no %s", drift.Dropped[0])
		}
		title = "Update " + name + " from " + from
	}
	p.Keep(f).Edits(rule.Unsafe, title, drift.Edits...)
}

// generateCommand returns the one that generates from a sync source, when it is run in the working folder.
func generateCommand(files *project.Project, source *project.Document) string {
	const command = "mcpconf generate"
	here := files.WorkingFolder
	settings := source.Settings
	switch {
	case files.ServesUser(source):
		return command + " --user"
	case here == "" || (plan.Planner{Files: files}).SyncSettings(here).Path == settings.Path:
		return command
	case project.Contains(here, settings.Folder):
		return command + " --recursive"
	}
	flag, name := " ", project.PathFrom(here, settings.Sync().From)
	if source.TargetRoot() != source.Root { // the source's path would lead to other settings
		flag = " --recursive "
		name = project.PathFrom(here, settings.Folder)
	}
	if strings.ContainsAny(name, " $&;()*?") {
		name = "'" + name + "'"
	}
	return command + flag + name
}
