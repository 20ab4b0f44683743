package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/cmd/mcpconf/internal/report"
)

// generator is one run of "generate".
type generator struct {
	planRun
	plan.Options
	host                                    string
	check, strict, recursive, failIfChanged bool

	// sources are those that --recursive has found.
	sources []string
}

func newGenerateCommand(c *console) *cobra.Command {
	g := &generator{planRun: planRun{console: c}}
	command := &cobra.Command{
		Use:   "generate [SOURCE]",
		Short: "Write other hosts' configs from one file",
		Long: `Write other hosts' configs from one file, or from an Agenstra folder.

Without SOURCE it takes "sync.from" of .mcpconf.json, or else the folder's only config.
An existing target keeps what is its own. Under "sync", it loses what the source has dropped.
All targets are written, or none.`,
		Example: `  mcpconf generate .mcp.json --dry-run
  mcpconf generate .mcp.json --to cursor,vscode
  mcpconf generate --check`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return g.validate() },
		RunE:    func(_ *cobra.Command, args []string) error { return g.run(args) },
	}
	flags := command.Flags()
	g.addFlags(command)
	addHostsFlag(command, &g.To, "the hosts to write, as `ID,ID`, or \"existing\" for those that have a file"+
		" (default: \"sync.to\", else the main hosts)")
	addHostFlag(command, &g.host, "read the source as the host with this `ID` does")
	flags.StringArrayVar(&g.Servers, "server", nil, "take only the server with this `NAME`; may be repeated")
	flags.BoolVarP(&g.recursive, "recursive", "r", false, `follow every "sync" under the working folder, or under the folder given`)
	flags.BoolVar(&g.failIfChanged, "fail-if-changed", false, "write, and then fail if anything was written, as a git hook should")
	flags.BoolVar(&g.check, "check", false, "write nothing, and fail if a target would change")
	flags.BoolVar(&g.Prune, "prune", false, "remove the servers, variables, headers and settings that only a target has")
	flags.BoolVar(&g.strict, "strict", false, "fail, and write nothing, if anything would be lost")
	flags.BoolVar(&g.CopySecrets, "copy-secrets", false, "write literal secrets as they are, instead of as variables")
	flags.StringArrayVar(&g.Unfiltered, "unfiltered", nil, "write the `SERVER` even where its tool filter cannot arrive; may be repeated")
	flags.BoolVar(&g.User, "user", false, "write the user-level files")
	flags.StringVar(&g.Out, "out", "", "write the only target to `PATH`, or with - to standard output")
	return command
}

func (g *generator) validate() error {
	isForOneSource := g.Out != "" || g.host != "" || len(g.Servers) > 0 || len(g.Unfiltered) > 0
	writesNothing := g.dryRun || g.check
	switch {
	case g.recursive && isForOneSource:
		return errors.New("--recursive cannot be used with --out, --host, --server or --unfiltered")
	case g.Out != "" && len(g.To) > 1:
		return errors.New("--out takes one target; name one host with --to")
	case g.Out != "" && g.User:
		return errors.New("--out cannot be used with --user")
	case g.Out == "-" && writesNothing:
		return errors.New("--out - cannot be used with --dry-run or --check")
	}
	return knownHosts(g.To)
}

func (g *generator) run(args []string) (err error) {
	if g.workspace, err = newWorkspace(g.host, append([]string{g.Out}, args...)...); err != nil {
		return err
	}
	makePlan := g.planOne
	if g.recursive {
		makePlan = g.planAll
	}
	if err := makePlan(args); err != nil {
		return err
	}
	outcome := report.Generation{Sources: g.sources, EveryLoss: g.dryRun || g.strict, Printed: g.Out == "-"}
	if !outcome.Printed && !g.check && g.failure() == "" {
		if outcome.Written, err = g.write(); err != nil {
			return err
		}
	}
	failure := g.failure()
	if outcome.Written && g.failIfChanged {
		failure = "Files have changed; review them, and add them to the commit."
	}
	if outcome.Written && len(args) == 0 {
		outcome.Next = g.howToRepeat()
	}
	if outcome.Printed && failure != "" && len(g.plan.Targets) > 0 {
		g.plan.Targets[0].Changes = nil
	}
	return g.finish(outcome, failure)
}

// howToRepeat is for a run that took the project's only config, and has made others.
func (g *generator) howToRepeat() string {
	if g.recursive || g.User || g.Out != "" {
		return ""
	}
	g.reload()
	if source, _ := g.source(nil, sourceSearch{}); source == g.plan.Source {
		return ""
	}
	source := shellWord(g.label(g.plan.Source))
	if !g.initWorks(plan.InitOptions{From: g.plan.Source}) {
		return fmt.Sprintf(`the project now has several configs, so name the source each time: "mcpconf generate %s"`, source)
	}
	return fmt.Sprintf(`run "mcpconf init --from %s" to make it the source, so that "mcpconf generate" works again`, source)
}

// planAll makes one plan of those for each "sync" under a folder.
func (g *generator) planAll(args []string) error {
	folder := append(args, ".")[0]
	files, err := g.expand(folder)
	if err != nil {
		return err
	}
	g.plan = plan.Plan{Source: g.locate(folder), Root: g.locate(folder)}
	g.sources = []string{}
	for _, file := range files {
		if path.Base(file) != ".mcpconf.json" {
			continue
		}
		source := g.files.SyncSource(path.Dir(file))
		if err := g.planner().SyncError(g.files.Settings(path.Dir(file))); err != nil {
			return fmt.Errorf("%s%w", strings.TrimSuffix(g.label(file), path.Base(file)), err) // it starts with the file's name
		}
		needsUserFlag := g.isUsers(source) && !g.User
		if source == "" || needsUserFlag {
			continue
		}
		g.Folder = path.Dir(file)
		planned, err := g.planner().Generate(source, g.Options)
		if err != nil {
			return err
		}
		if planned.Refusal != "" {
			planned.Targets = []plan.Target{plan.Refused(plan.Destination{Host: planned.Host, Path: source}, planned.Code, planned.Refusal)}
		}
		if !strings.HasPrefix(planned.Root+"/", g.plan.Root+"/") {
			g.plan.Root = "" // the plans share no project; each was checked against its own
		}
		if !slices.Contains(g.sources, source) {
			g.sources = append(g.sources, source)
			g.plan.Servers = append(g.plan.Servers, planned.Servers...)
		}
		g.plan.Targets = append(g.plan.Targets, slices.DeleteFunc(planned.Targets, g.isPlanned)...)
		g.plan.LeftOut = append(g.plan.LeftOut, planned.LeftOut...)
		g.plan.Record = append(g.plan.Record, planned.Record...)
		if planned.RecordFault != "" {
			g.plan.RecordFault = strings.TrimSuffix(g.label(file), path.Base(file)) + planned.RecordFault // it starts with the file's name
		}
	}
	return nil
}

// isPlanned holds when two settings lead to one file. The first to be found then has the say.
func (g *generator) isPlanned(target plan.Target) bool {
	return slices.ContainsFunc(g.plan.Targets, func(other plan.Target) bool { return other.Path == target.Path })
}

func (g *generator) planOne(args []string) error {
	g.Folder = g.locate(".")
	usersSource := g.files.SyncSource(g.home())
	if g.User && len(args) == 0 {
		if err := g.planner().SyncError(g.planner().SyncSettings(g.home())); err != nil {
			return fmt.Errorf("~/%w", err) // it starts with the file's name
		}
		if usersSource != "" {
			args = []string{disk.OSPath(usersSource)}
		}
	}
	source, err := g.source(args, sourceSearch{orUsers: g.Out != "", forUser: g.User})
	if err != nil {
		return err
	}
	if g.User && source == usersSource {
		g.Folder = g.home()
	}
	options := g.Options
	if g.Out != "" && g.Out != "-" {
		options.Out = g.locate(g.Out)
	}
	g.plan, err = g.planner().Generate(source, options)
	isOut := func(change plan.Change) bool { return change.Path == disk.OSPath(options.Out) }
	if g.Out != "" && os.IsPathSeparator(g.Out[len(g.Out)-1]) && slices.ContainsFunc(g.changes(), isOut) {
		return errors.New("--out names a folder; add the name of the file")
	}
	return err
}

// failure says why the run fails, or is empty.
func (g *generator) failure() string {
	const orPrune = " --prune removes it too, with all else that only the targets have."
	var losses, stale, started, older int
	for _, target := range g.plan.Targets {
		losses += len(target.Losses)
		started += len(target.StillStarted)
		older += len(target.Stale)
		if target.Action() != plan.ActionUnchanged && !g.mayBeMissing(target) {
			stale++
		}
	}
	switch {
	case g.plan.IsRefused():
		return nothingWritten
	case g.strict && losses > 0:
		return fmt.Sprintf("Nothing was written: --strict allows no loss, and found %d.", losses)
	case g.check && started > 0:
		return "A target still starts a server that is disabled; remove that entry." + orPrune
	case g.check && stale > 0:
		return diag.Count(stale, "target") + " would change; run this without --check to write the changes."
	case g.check && older > 0:
		return `A target has an older entry for a server that is skipped; remove it, or keep it under "sync.except".` + orPrune
	case g.check && g.plan.RecordFault != "":
		return "Without the record, it is not known whether the targets are in step."
	}
	return ""
}

// mayBeMissing holds for a target that git ignores and that is not there, as in CI.
func (g *generator) mayBeMissing(target plan.Target) bool {
	isShared := func(change plan.Change) bool { return !g.files.IsPrivate(change.Path) }
	return target.Action() == plan.ActionCreate && !target.User && !slices.ContainsFunc(target.Changes, isShared)
}
