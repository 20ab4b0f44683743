package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"mcpconf/analysis/known"
	"mcpconf/analysis/live/lookup"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/plan"
)

const commandAfterDashes = `a command goes after "--", as in: mcpconf add NAME -- npx -y PACKAGE`

func newAddCommand(c *console) *cobra.Command {
	var server plan.NewServer
	var registry string
	command := &cobra.Command{
		Use:   "add [NAME] [REGISTRY-NAME | URL | LINK | FILE | - | -- COMMAND...]",
		Short: "Add a server to every config",
		Long: `Add a well-known server by its name, or any other by its name in the MCP registry, its URL, an install link or its command.
With no argument it lists the well-known ones. From a file, or with "-" from standard input, it reads a server.json,
any host's JSON or TOML, a command or a host's "mcp add" line. Only a registry's name makes it use the network.
A secret is written as a variable. A project with no config gets a .mcp.json.`,
		Example: `  mcpconf add playwright
  mcpconf add io.github.acme/notes@1.2.0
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
	flags.BoolVar(&server.Remote, "remote", false, "prefer a record's URL to its package")
	flags.BoolVar(&server.Replace, "replace", false, "overwrite a server of the same name")
	flags.StringVar(&registry, "registry", "", "ask the MCP registry at this `URL` (default: \"registry\" in the settings, else the official one)")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if !strings.HasPrefix(err.Error(), "unknown") {
			return err
		}
		flag, _, _ := strings.Cut(err.Error(), " in -") // the rest may hold a secret
		return fmt.Errorf("%s; %s", flag, commandAfterDashes)
	})
	return newServerCommand(c, command, func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error) {
		if len(args) == 0 {
			return plan.Plan{}, listWellKnown(c.out)
		}
		if err := describeServer(&server, args, command.ArgsLenAtDash()); err != nil {
			return plan.Plan{}, err
		}
		if name := paste.RegistryName(server.Text); name != "" {
			if !command.Flags().Changed("registry") {
				registry = p.Files.Registry(scope.Folder)
			} else if registry == "" {
				return plan.Plan{}, errors.New("--registry is empty; give it a value, or leave it out")
			}
			answer, err := lookup.Ask(context.Background(), registry, name)
			if answer.Record == "" {
				return plan.Plan{Code: plan.UnknownServer, Refusal: answer.Refusal, Registry: answer.Registry}, err
			}
			server.Text = answer.Record
			server.Registry = answer.Registry
		}
		return p.Add(server, scope)
	})
}

// listWellKnown ends with the error of a command that lacks its argument.
func listWellKnown(out io.Writer) error {
	servers := known.Offered()
	slices.SortFunc(servers, func(a, b *known.Server) int { return strings.Compare(a.Name, b.Name) })
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, server := range servers {
		fmt.Fprintf(table, "%s\t%s\n", server.Name, server.Description)
	}
	const usage = `name a well-known server, or give a registry's name, a URL, a link, a file, a command after "--", or "-" for standard input`
	return cmp.Or(table.Flush(), errors.New(usage))
}

// describeServer fills in what the arguments say. No error repeats one, as it may hold a secret.
func describeServer(server *plan.NewServer, args []string, dash int) error {
	last := len(args) - 1
	switch {
	case dash >= 0 && dash <= last:
		args, server.Words = args[:dash], args[dash:]
		if server.Transport != "" && server.Transport != "stdio" && !urlStart().MatchString(server.Words[0]) {
			return errors.New("--transport goes with a URL, and not with a command")
		}
	case paste.IsLink(args[last]), paste.RegistryName(args[last]) != "" && !isFile(args[last]):
		server.Text = args[last]
		args = args[:last]
	case urlStart().MatchString(args[last]):
		if scheme, rest, _ := strings.Cut(args[last], "://"); rest == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, scheme) {
			return errors.New("a server's URL has the form https://HOST/PATH; " + commandAfterDashes)
		}
		args, server.Words = args[:last], args[last:]
	case args[last] == "-", isFile(args[last]), strings.HasSuffix(args[last], ".json"):
		text, err := readPaste(args[last])
		if err != nil {
			return err
		}
		server.Text = string(text) + "\n"
		args = args[:last]
	}
	startsWithOption := len(server.Words) > 0 && strings.HasPrefix(server.Words[0], "-")
	hasURLForName := len(args) == 1 && urlStart().MatchString(args[0])
	if len(args) > 1 || startsWithOption || hasURLForName {
		return errors.New("add takes one name, and then one URL (with its http:// or https://) or a whole command; " + commandAfterDashes)
	}
	server.Name = strings.Join(args, "")
	return nil
}

// isFile reports whether an argument is the path of a file. A bare word is a server's name, whatever the folder holds.
func isFile(argument string) bool {
	info, err := os.Stat(argument)
	return err == nil && !info.IsDir() && strings.ContainsAny(argument, `./\`)
}

func readPaste(name string) (text []byte, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	return io.ReadAll(io.LimitReader(file, 1<<20)) // more than the longest text that is taken for a paste
}
