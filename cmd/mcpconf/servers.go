package main

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpconf/analysis/plan"
	"mcpconf/cmd/mcpconf/internal/report"
)

// serverRun is one run of a command about one server, such as "add" or "disable".
type serverRun struct {
	planRun
	scope plan.Scope
}

const scopeHelp = `

It writes the source and the targets of "sync" in .mcpconf.json or, without that, every config of the project.
All of them are written, or none.`

type planFunc func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error)

// newServerCommand completes a command with the flags that choose the files, and runs the plan that it makes.
func newServerCommand(c *console, command *cobra.Command, makePlan planFunc) *cobra.Command {
	r := &serverRun{planRun: planRun{console: c}}
	r.addFlags(command)
	addHostsFlag(command, &r.scope.To, "write only the configs of these hosts, as `ID,ID`")
	command.Flags().BoolVar(&r.scope.User, "user", false, "write every user-level config that exists, instead of the project's")
	command.Long += scopeHelp
	if command.ValidArgsFunction == nil {
		command.ValidArgsFunction = cobra.NoFileCompletions
	}
	command.PreRunE = func(*cobra.Command, []string) error { return knownHosts(r.scope.To) }
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if r.workspace, err = newWorkspace(""); err != nil {
			return err
		}
		r.scope.Folder = r.locate(".")
		if r.scope.User {
			r.scope.Folder = r.home()
		}
		if r.plan, err = makePlan(r.planner(), r.scope, args); err != nil {
			return err
		}
		return r.carryOut(command.Name(), r.nextStep(command.Name()))
	}
	return command
}

// carryOut writes and reports the plan of any command but "generate".
func (r *planRun) carryOut(command, next string) error {
	written, err := r.write()
	if err != nil {
		return err
	}
	outcome := report.Generation{Command: command, Written: written, EveryLoss: command == "add"}
	if written {
		outcome.Next = next
	}
	failure := ""
	if r.plan.IsRefused() {
		failure = nothingWritten
	}
	if r.plan.Refusal != "" && r.format == "text" {
		r.complain(errors.New(r.plan.Refusal))
	}
	return r.finish(outcome, failure)
}

func (r *serverRun) nextStep(command string) string {
	i := slices.IndexFunc(r.plan.Targets, func(t plan.Target) bool { return len(t.Added) > 0 })
	if command != "add" || i < 0 {
		return `restart the tools that are running, and see what each loads with "mcpconf list"`
	}
	line := "mcpconf probe " + shellWord(r.shown(r.plan.Targets[i].Path))
	for _, name := range r.plan.Targets[i].Added {
		line += " --server " + shellWord(name)
	}
	return `try it with "` + line + `"`
}

func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t\"'`$&;|<>()*?#!\\") {
		return word
	}
	if runtime.GOOS == "windows" { // cmd.exe knows no other quotes
		return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	}
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		return "~/" + shellWord(rest)
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func newRemoveCommand(c *console) *cobra.Command {
	return newServerCommand(c, &cobra.Command{
		Use:   "remove NAME",
		Short: "Remove a server from every config",
		Long:  "Remove a server, and list the approvals, permissions, hooks and tool patterns that still name it.",
		Args:  cobra.ExactArgs(1),
	}, func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error) {
		return p.Remove(args[0], scope)
	})
}

func newRenameCommand(c *console) *cobra.Command {
	return newServerCommand(c, &cobra.Command{
		Use:   "rename OLD NEW",
		Short: "Rename a server in every config, and wherever it is named",
		Long:  "Rename a server, and follow the name into approvals, permissions, hooks, tool patterns and .mcpconf.json.",
		Args:  cobra.ExactArgs(2),
	}, func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error) {
		return p.Rename(args[0], args[1], scope)
	})
}
