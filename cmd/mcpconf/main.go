// Command mcpconf checks, converts and tests MCP config files, from the command line or as a language server.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"mcpconf/cmd/mcpconf/internal/report"
)

const (
	statusFindings = 1 // findings, drift, a refusal or a failed server
	statusTrouble  = 2 // wrong usage, or a file could not be read or written
)

// exitStatus ends a command that has already said why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	// Turn a closed pipe into a write error, so that servers are still stopped and the status still means something.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// By default the heap grows to twice what is in use, which for the largest files is more than a small machine has.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 1400<<20))
	// Most commands end before they fill 8 MiB, so the first collection waits for that.
	// The language server does not: a keystroke is quicker on memory that has been used before.
	if !slices.Contains(os.Args, "lsp") {
		runtime.AddCleanup(new([32]byte), func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(200))
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	c := newConsole()
	root := newRootCommand(c)
	root.SetArgs(args)
	command, err := root.ExecuteC()

	status, said := errors.AsType[exitStatus](err)
	if err != nil && !said {
		status = statusTrouble
		if command.SilenceUsage && command.HasParent() {
			c.complain(err)
		} else {
			// cobra's suggestions come on lines of their own.
			message, guesses, _ := strings.Cut(err.Error(), "Did you mean this?")
			message = strings.Join(strings.Fields(message), " ")
			if guesses != "" {
				message += "; did you mean " + strings.Join(strings.Fields(guesses), " or ") + "?"
			}
			err = errors.New(message)
			c.complain(err)
			fmt.Fprintf(c.stderr, "Run %q for usage.\n", command.CommandPath()+" --help")
		}
		if asksForJSON(args) {
			printErrors(c, err)
		}
	}
	if err := c.out.Flush(); err != nil && !isClosedPipe(err) {
		status = statusTrouble
		c.complain(err)
	}
	return int(status)
}

// asksForJSON reads the words themselves, since the flags may be what could not be parsed.
func asksForJSON(args []string) bool {
	for i, word := range args {
		isPair := word == "json" && i > 0 && args[i-1] == "--format"
		if word == "--" || word == "--format=json" || isPair {
			return word != "--"
		}
	}
	return false
}

func printErrors(c *console, err error) {
	var all []report.Error
	for _, cause := range causes(err) {
		code := "usage"
		if _, ok := errors.AsType[*fs.PathError](cause); ok {
			code = "file"
		}
		all = append(all, report.Error{Code: code, Message: report.Plain(describeError(cause))})
	}
	report.ErrorsJSON(c.out, all)
}

// untilInterrupted turns Ctrl-C and its kin into the end of a context, so that the caller can clean up.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}

func newRootCommand(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "mcpconf",
		Short: "Check, convert and test MCP config files",
		Long: `mcpconf checks MCP config files as the tools that read them do, and writes one tool's config from another's.

Exit status: 0 fine; 1 findings, drift, a refusal or a failed server;
2 wrong usage, or a file could not be read or written.`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, args []string) error {
			// From here on the command line has been understood, and --help is no answer to an error.
			command.SilenceUsage = true
			c.openJournal(command)
			return refuseEmpty(command, args)
		},
	}
	root.SetOut(c.out)
	root.SetErr(c.stderr)
	root.AddCommand(
		newCheckCommand(c), newDoctorCommand(c), newListCommand(c), newGenerateCommand(c), newProbeCommand(c), newLSPCommand(c),
		newInitCommand(c), newAddCommand(c), newRemoveCommand(c), newRenameCommand(c), newDisableCommand(c), newEnableCommand(c), newUndoCommand(c),
		newPinCommand(c), newUpdateCommand(c),
		newExplainCommand(c), newHostsCommand(c), newVersionCommand(c), newCompletionCommand(c),
	)
	return root
}
