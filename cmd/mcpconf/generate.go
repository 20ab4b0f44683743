package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mcpconf/analysis"
	"mcpconf/cmd/mcpconf/internal/disk"
	"mcpconf/cmd/mcpconf/internal/report"
)

// generator is one run of "generate".
type generator struct {
	*console
	*workspace
	analysis.GenerateOptions
	host, format          string
	dryRun, check, strict bool

	from location
	plan analysis.Plan
}

func newGenerateCommand(c *console) *cobra.Command {
	g := &generator{console: c}
	command := &cobra.Command{
		Use:   "generate [SOURCE]",
		Short: "Write other hosts' configs from one file",
		Long: `Write other hosts' configs from one file, or from an Agenstra folder.

Without SOURCE it takes "sync.from" of .mcpconf.json, or else the folder's only config.
An existing target keeps whatever the source does not mention. All targets are written, or none.`,
		Example: `  mcpconf generate .mcp.json --dry-run
  mcpconf generate .mcp.json --to cursor,vscode
  mcpconf generate --check`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return g.validate() },
		RunE:    func(_ *cobra.Command, args []string) error { return g.run(args) },
	}
	flags := command.Flags()
	flags.StringSliceVar(&g.To, "to", nil, "the hosts to write, as `ID,ID` (default: \"sync.to\", else the main hosts)")
	completeFlag(command, "to", completeHosts)
	addHostFlag(command, &g.host, "read the source as the host with this `ID` does")
	flags.StringArrayVar(&g.Servers, "server", nil, "take only the server with this `NAME`; may be repeated")
	flags.BoolVar(&g.dryRun, "dry-run", false, "show a diff, and write nothing")
	flags.BoolVar(&g.check, "check", false, "write nothing, and fail if a target would change")
	flags.BoolVar(&g.Prune, "prune", false, "remove the servers, variables and headers that only a target has")
	flags.BoolVar(&g.strict, "strict", false, "fail, and write nothing, if anything would be lost")
	flags.BoolVar(&g.CopySecrets, "copy-secrets", false, "write literal secrets as they are, instead of as variables")
	flags.BoolVar(&g.User, "user", false, "write the user-level files")
	flags.StringVar(&g.Out, "out", "", "write the only target to `PATH`, or with - to standard output")
	addChoice(command, &g.format, "format", "output format", "text", "json")
	return command
}

func (g *generator) validate() error {
	for _, id := range g.To {
		if err := knownHost(id); err != nil {
			return err
		}
	}
	switch {
	case g.Out != "" && len(g.To) > 1:
		return errors.New("--out takes one target; name one host with --to")
	case g.Out != "" && g.User:
		return errors.New("--out cannot be used with --user")
	case g.Out == "-" && (g.dryRun || g.check):
		return errors.New("--out - cannot be used with --dry-run or --check")
	}
	return nil
}

func (g *generator) run(args []string) error {
	if err := g.makePlan(args); err != nil {
		return err
	}
	printed := g.Out == "-"
	writes := !printed && !g.dryRun && !g.check && g.failure() == "" && len(g.changes()) > 0
	if writes {
		if err := g.write(); err != nil {
			return err
		}
	}

	failure := g.failure()
	g.print(report.Generation{
		Plan: g.named(), Written: writes && failure == "", Diffs: g.dryRun, EveryLoss: g.dryRun || g.strict, Printed: printed,
	}, failure)
	if failure != "" {
		return exitStatus(statusFindings)
	}
	return nil
}

func (g *generator) makePlan(args []string) (err error) {
	if g.workspace, err = newWorkspace(analysis.Options{Host: g.host}, append([]string{g.Out}, args...)...); err != nil {
		return err
	}
	if g.from, err = g.source(args); err != nil {
		return err
	}
	options := g.GenerateOptions
	if g.Out != "" && g.Out != "-" {
		out := g.locate(g.Out)
		if out.volume != g.from.volume {
			return errors.New("--out must be on the same drive as the source; use --out - and redirect it")
		}
		options.Out = out.path
	}
	g.plan, err = g.project(g.from).Generate(g.from.path, options)
	isOut := func(change analysis.Change) bool { return change.Path == g.locate(g.Out).osPath() }
	if g.Out != "" && os.IsPathSeparator(g.Out[len(g.Out)-1]) && slices.ContainsFunc(g.changes(), isOut) {
		return errors.New("--out names a folder; add the name of the file")
	}
	return err
}

// changes returns those of every target, with the system's paths.
func (g *generator) changes() []analysis.Change {
	var changes []analysis.Change
	for _, target := range g.plan.Targets {
		for _, change := range target.Changes {
			change.Path = g.from.at(change.Path).osPath()
			changes = append(changes, change)
		}
	}
	return changes
}

// write carries out the plan. The disk refuses a target that has changed since it was planned.
func (g *generator) write() error {
	root := ""
	if g.plan.Root != "" {
		root = g.from.at(g.plan.Root).osPath()
	}
	err := write(root, g.changes())
	refusal, refused := errors.AsType[*disk.Refusal](err)
	if !refused {
		return err
	}
	isRefused := func(change analysis.Change) bool { return g.from.at(change.Path).osPath() == refusal.Path }
	for i, target := range g.plan.Targets {
		if slices.ContainsFunc(target.Changes, isRefused) {
			g.plan.Targets[i] = analysis.Target{Host: target.Host, Path: target.Path, Action: "refused", Refusal: refusal.Reason}
		}
	}
	return nil
}

// failure says why the run fails, or is empty.
func (g *generator) failure() string {
	refused, losses, stale := g.plan.Refusal != "", 0, 0
	for _, target := range g.plan.Targets {
		refused = refused || target.Action == "refused"
		losses += len(target.Losses)
		if target.Action != "unchanged" {
			stale++
		}
	}
	switch {
	case refused:
		return "Nothing was written."
	case g.strict && losses > 0:
		return fmt.Sprintf("Nothing was written: --strict allows no loss, and found %d.", losses)
	case g.check && stale > 0:
		return report.Count(stale, "target") + " would change; run this without --check to write the changes."
	}
	return ""
}

// named returns the plan with the paths that reports show.
func (g *generator) named() analysis.Plan {
	plan := g.plan
	plan.Source = g.name(g.from)
	plan.Targets = nil
	for _, target := range g.plan.Targets {
		target.Path = g.name(g.from.at(target.Path))
		if g.Out == "-" {
			target.Path = "-"
		}
		target.Changes = slices.Clone(target.Changes)
		for i, change := range target.Changes {
			target.Changes[i].Path = g.name(g.from.at(change.Path))
		}
		if g.Out == "-" && g.failure() != "" {
			target.Changes = nil
		}
		plan.Targets = append(plan.Targets, target)
	}
	return plan
}

func (g *generator) print(outcome report.Generation, failure string) {
	if g.format == "json" {
		report.GenerateJSON(g.out, outcome)
		return
	}
	out, style := io.Writer(g.out), g.style
	if outcome.Printed {
		out, style = g.stderr, g.errStyle
	}
	for _, target := range outcome.Targets {
		for _, change := range target.Changes {
			if outcome.Printed {
				fmt.Fprint(g.out, change.After)
			} else if outcome.Diffs {
				g.style.Diff(g.out, report.Unified(change.Path, change))
				fmt.Fprintln(g.out)
			}
		}
	}
	style.GenerateText(out, outcome)
	if failure != "" {
		fmt.Fprintln(out, failure)
	}
}
