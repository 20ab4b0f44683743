package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
	"mcpconf/cmd/mcpconf/internal/report"
)

// initializer is one run of "init".
type initializer struct {
	planRun
	plan.InitOptions
	yes bool
}

func newInitCommand(c *console) *cobra.Command {
	i := &initializer{planRun: planRun{console: c}}
	command := &cobra.Command{
		Use:   "init",
		Short: "Make one of a project's configs the source of the others",
		Long: `Adopt a project whose configs have diverged. It picks a source, brings in the servers that only other configs have,
and writes "sync" to .mcpconf.json. Where the copies of a server differ, it asks which wins.

It changes the source and the settings; "mcpconf generate" then updates the rest.
A config that git ignores is never the source, and its servers stay in it.`,
		PreRunE: func(*cobra.Command, []string) error { return knownHosts(i.To) },
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return i.run() },
	}
	i.addFlags(command)
	command.Flags().StringVar(&i.From, "from", "", "make this `FILE` the source (default: the shared config with most servers)")
	addHostsFlag(command, &i.To, "the hosts that follow the source, as `ID,ID` (default: those with a config, else the main hosts)")
	command.Flags().BoolVar(&i.User, "user", false, "adopt your user-level configs, with the settings in ~/.mcpconf.json")
	command.Flags().BoolVarP(&i.yes, "yes", "y", false, `ask nothing: each host keeps a copy that differs, under "sync.except"`)
	command.Flags().BoolVar(&i.CopySecrets, "copy-secrets", false, "write literal secrets as they are, instead of as variables")
	return command
}

func (i *initializer) run() (err error) {
	if i.workspace, err = newWorkspace("", i.From); err != nil {
		return err
	}
	from := i.locate(".")
	if i.From != "" {
		if from, err = i.source([]string{i.From}, sourceSearch{}); err != nil {
			return err
		}
		i.From = from
	}
	if i.plan, err = i.planner().Init(from, i.InitOptions); err != nil {
		return err
	}
	if !i.yes && !i.plan.IsRefused() {
		if err := i.askForWinners(newDialogue()); err != nil {
			return err
		}
		if i.plan, err = i.planner().Init(from, i.InitOptions); err != nil {
			return err
		}
	}
	return i.carryOut("init", i.nextStep())
}

func (i *initializer) nextStep() string {
	switch {
	case len(i.plan.Servers) == 0:
		return `add a server to the source; "mcpconf add" writes it to the other configs too`
	case i.User:
		return `run "mcpconf generate --user" to update your other configs`
	}
	command := "mcpconf generate"
	if i.plan.Root != "" && i.files.ProjectRoot(i.locate(".")) != i.plan.Root {
		command += " " + shellWord(i.shown(i.plan.Source))
	}
	return fmt.Sprintf(`run "%s" to update the other configs, and "mcpconf check" in CI to keep them in step`, command)
}

func (i *initializer) askForWinners(d *dialogue) error {
	questions := slices.DeleteFunc(slices.Clone(i.plan.Conflicts), func(c plan.Conflict) bool { return !c.IsChoice })
	if d == nil && i.dryRun {
		return nil
	}
	if d == nil { // to make one server of two names is only an offer
		questions = slices.DeleteFunc(questions, func(c plan.Conflict) bool { return c.Renames })
	}
	i.Winners = map[string]string{}
	for _, conflict := range questions {
		fmt.Fprintf(i.stderr, "The copies of %s differ: %s\n", report.Plain(conflict.Server), report.Plain(conflict.Message))
		report.ConflictValues(i.stderr, conflict)
		if d == nil {
			continue
		}
		if err := i.askForWinner(d, conflict); err != nil {
			fmt.Fprintln(i.stderr, nothingWritten)
			return exitStatus(statusFindings)
		}
	}
	if d == nil && len(questions) > 0 {
		return errors.New("nothing was written: there is no terminal to ask on, so pass --yes for each host to keep its own copy")
	}
	return nil
}

// askForWinner asks until it understands the answer. An error means that the user gave up.
func (i *initializer) askForWinner(d *dialogue, conflict plan.Conflict) error {
	renaming := ""
	if conflict.Renames {
		renaming = ", and all call it " + report.Plain(conflict.Server)
	}
	for n, id := range conflict.Hosts {
		fmt.Fprintf(i.stderr, "  %d  %s's copy wins%s\n", n+1, host.NameOf(id), renaming)
	}
	fmt.Fprintln(i.stderr, "  k  each keeps its own")
	for {
		answer, err := d.ask("Which? [k] ", false)
		answer = strings.ToLower(strings.TrimSpace(answer))
		if err != nil || answer == "" || answer == "k" {
			return err
		}
		if n, _ := strconv.Atoi(answer); 1 <= n && n <= len(conflict.Hosts) {
			i.Winners[conflict.Server] = conflict.Hosts[n-1]
			return nil
		}
	}
}
