package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpconf/analysis/host"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

// addChoice adds a flag whose default is the first of its words.
func addChoice(command *cobra.Command, value *string, name, usage string, words ...string) {
	*value = words[0]
	command.Flags().Var(choice{value, words}, name, usage)
	completeFlag(command, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// refuseEmpty stops a script whose variable is unset: an empty --to or --out would pass for the default, and write other files.
func refuseEmpty(command *cobra.Command, args []string) error {
	for _, name := range []string{"to", "from", "out", "host", "stdin-path"} {
		if !command.Flags().Changed(name) {
			continue
		}
		if value := command.Flags().Lookup(name).Value.String(); value == "" || value == "[]" {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	if dash := command.ArgsLenAtDash(); dash >= 0 && slices.Contains([]string{"probe", "add"}, command.Name()) {
		args = args[:min(len(args), dash+1)] // the rest are a server's own
	}
	if !command.Hidden && slices.Contains(args, "") { // the hidden one completes a word that is still empty
		return errors.New("an argument is empty; give it a value, or leave it out")
	}
	return nil
}

func addHostFlag(command *cobra.Command, value *string, usage string) {
	command.Flags().StringVar(value, "host", "", usage)
	completeFlag(command, "host", completeHosts)
}

func completeFlag(command *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag's name is misspelt
	}
}

// completeHosts completes the last id of a comma-separated list.
func completeHosts(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	var completions []cobra.Completion
	for _, h := range host.All {
		if strings.HasPrefix(earlier+h.ID, typed) && !slices.Contains(strings.Split(earlier, ","), h.ID) {
			completions = append(completions, cobra.CompletionWithDesc(earlier+h.ID, h.Name))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

// knownHost accepts the id of a host, and any of the other words.
func knownHost(id string, others ...string) error {
	var ids []string
	for _, h := range host.All {
		ids = append(ids, h.ID)
	}
	if slices.Contains(ids, id) || slices.Contains(others, id) {
		return nil
	}
	return fmt.Errorf("unknown host %q; use one of %s", id, strings.Join(ids, ", "))
}

// addHostsFlag adds --to, which knownHosts checks.
func addHostsFlag(command *cobra.Command, ids *[]string, usage string) {
	command.Flags().StringSliceVar(ids, "to", nil, usage)
	completeFlag(command, "to", completeHosts)
}

func knownHosts(ids []string) error {
	for _, id := range ids {
		if err := knownHost(id, "existing"); err != nil {
			return err
		}
	}
	return nil
}
