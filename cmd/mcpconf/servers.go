package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpconf/analysis/known"
	"mcpconf/analysis/plan"
	"mcpconf/cmd/mcpconf/internal/report"
)

// serverRun is one run of "add", "remove" or "rename".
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
	if r.refused() {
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

const commandAfterDashes = `a command goes after "--", as in: mcpconf add NAME -- npx -y PACKAGE`

func newAddCommand(c *console) *cobra.Command {
	var server plan.NewServer
	command := &cobra.Command{
		Use:   "add [NAME] [URL | - | -- COMMAND...]",
		Short: "Add a server to every config",
		Long: `Add a well-known server by its name, or any other by its URL or its command. With no argument it lists the names.
With "-" it reads what a README gives from standard input: JSON, TOML, a command or a host's "mcp add" line.
A secret is written as a variable. A project with no config gets a .mcp.json.`,
		Example: `  mcpconf add playwright
  mcpconf add docs https://docs.example.com/mcp --header 'Authorization: Bearer ${DOCS_TOKEN}'
  mcpconf add db --env REGION=north -- uvx db-mcp --read-only
  mcpconf add - < snippet.json`,
	}
	// The catalogue is read only when someone asks, so that no other command pays for it.
	command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		for _, offered := range known.Offered() {
			if len(args) == 0 {
				names = append(names, cobra.CompletionWithDesc(offered.Name, offered.Description))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	flags := command.Flags()
	flags.StringArrayVarP(&server.Env, "env", "e", nil, "give a command the variable `NAME=VALUE`; may be repeated")
	flags.StringArrayVarP(&server.Headers, "header", "H", nil, "send a URL the header `'NAME: VALUE'`; may be repeated")
	flags.StringVarP(&server.Transport, "transport", "t", "", "speak `http|sse` to a URL (default: sse if it ends in /sse)")
	flags.BoolVar(&server.CopySecrets, "copy-secrets", false, "write literal secrets as they are, instead of as variables")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if !strings.HasPrefix(err.Error(), "unknown") {
			return err
		}
		flag, _, _ := strings.Cut(err.Error(), " in -") // the rest may hold a secret
		return fmt.Errorf("%s; %s", flag, commandAfterDashes)
	})
	return newServerCommand(c, command, func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error) {
		if err := describeServer(&server, args, command.ArgsLenAtDash()); err != nil {
			return plan.Plan{}, err
		}
		return p.Add(server, scope)
	})
}

// describeServer fills in what the arguments say. No error repeats one, as it may hold a secret.
func describeServer(server *plan.NewServer, args []string, dash int) error {
	last := len(args) - 1
	hasOptions := len(server.Env)+len(server.Headers) > 0 || server.Transport != ""
	switch {
	case last < 0:
		var names []string
		for _, offered := range known.Offered() {
			names = append(names, offered.Name)
		}
		slices.Sort(names)
		const usage = `name a well-known server, or give a URL, a command after "--", or "-" for standard input`
		return errors.New(usage + "; the well-known ones are " + strings.Join(names, ", "))
	case dash >= 0 && dash <= last:
		args, server.Words = args[:dash], args[dash:]
		if server.Transport != "" && server.Transport != "stdio" && !urlStart.MatchString(server.Words[0]) {
			return errors.New("--transport goes with a URL, and not with a command")
		}
	case urlStart.MatchString(args[last]):
		if scheme, rest, _ := strings.Cut(args[last], "://"); rest == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, scheme) {
			return errors.New("a server's URL has the form https://HOST/PATH; " + commandAfterDashes)
		}
		args, server.Words = args[:last], args[last:]
	case args[last] == "-" && hasOptions:
		return errors.New(`--env, --header and --transport do not go with "-"; put them in the text`)
	case args[last] == "-":
		text, err := io.ReadAll(io.LimitReader(os.Stdin, 1<<20)) // more than the longest text that is taken for a paste
		if err != nil {
			return err
		}
		server.Text = string(text) + "\n"
		args = args[:last]
	}
	startsWithOption := len(server.Words) > 0 && strings.HasPrefix(server.Words[0], "-")
	hasURLForName := len(args) == 1 && urlStart.MatchString(args[0])
	if len(args) > 1 || startsWithOption || hasURLForName {
		return errors.New("add takes one name, and then one URL (with its http:// or https://) or a whole command; " + commandAfterDashes)
	}
	server.Name = strings.Join(args, "")
	return nil
}
