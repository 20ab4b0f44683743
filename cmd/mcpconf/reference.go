package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"mcpconf/analysis/check"
	"mcpconf/analysis/host"
	"mcpconf/analysis/live/disk"
	"mcpconf/cmd/mcpconf/internal/report"
)

func newHostsCommand(c *console) *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:               "hosts",
		Short:             "List the hosts, and their files on this machine",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if format == "json" {
				report.HostsJSON(c.out)
				return nil
			}
			w, err := newWorkspace("")
			if err == nil {
				report.HostsText(c.out, w.userFileOf)
			}
			return err
		},
	}
	addChoice(command, &format, "format", "output format", "text", "json")
	return command
}

func newExplainCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:               "explain [RULE]",
		Short:             "Show a rule's page, or list the rules",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				rule, err := findRule(args[0])
				if err == nil {
					fmt.Fprintln(c.out, strings.TrimSpace(rule.Page()))
				}
				return err
			}
			table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
			for _, rule := range check.Rules() {
				fmt.Fprintf(table, "%s\t%s\n", rule.ID, rule.Summary)
			}
			_ = table.Flush() // c.out keeps the error
			return nil
		},
	}
}

// userFileOf names a host's user-level file for a person, whether or not it exists. It is "" if the host has none.
func (w *workspace) userFileOf(h *host.Host) string {
	place, ok := w.files.Target(h, "", true)
	if !ok {
		return ""
	}
	if below, ok := strings.CutPrefix(place.Path, w.home()+"/"); ok {
		return "~/" + below
	}
	return disk.OSPath(place.Path)
}

func findRule(id string) (check.Rule, error) {
	var similar []string
	for _, rule := range check.Rules() {
		if rule.ID == id {
			return rule, nil
		}
		if strings.Contains(rule.ID, id) {
			similar = append(similar, rule.ID)
		}
	}
	if similar != nil {
		return check.Rule{}, fmt.Errorf("unknown rule %q; did you mean %s?", id, strings.Join(similar, " or "))
	}
	return check.Rule{}, fmt.Errorf(`unknown rule %q; "mcpconf explain" lists them`, id)
}

func completeRules(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	for _, rule := range check.Rules() {
		if len(args) == 0 && strings.HasPrefix(rule.ID, typed) {
			completions = append(completions, cobra.CompletionWithDesc(rule.ID, rule.Summary))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

// newCompletionCommand stands in for cobra's own, which takes an unknown shell as a request for help and exits with 0.
func newCompletionCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Example: `  source <(mcpconf completion bash)
  mcpconf completion fish > ~/.config/fish/completions/mcpconf.fish`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(command *cobra.Command, args []string) error {
			root := command.Root()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(c.out, true)
			case "zsh":
				return root.GenZshCompletion(c.out)
			case "fish":
				return root.GenFishCompletion(c.out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(c.out)
			}
			return fmt.Errorf("unknown shell %q; use one of %s", args[0], strings.Join(command.ValidArgs, ", "))
		},
	}
}
