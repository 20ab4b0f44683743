package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"mcpconf/analysis/live/disk"
	"mcpconf/lsp"
)

func newLSPCommand(c *console) *cobra.Command {
	var client int
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := serve(command.Context(), client); err != nil {
				c.complain(err)
				return exitStatus(1) // the protocol's status for an exit without a shutdown
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", false, "has no effect; some editors pass it")
	command.Flags().IntVar(&client, "clientProcessId", 0, "end when the editor's process, with this `id`, has ended")
	return command
}

func serve(ctx context.Context, client int) error {
	// Reports and rules' pages last as long as the session. Without a folder for them, the rest still works.
	kept, keptErr := os.MkdirTemp("", "mcpconf-")
	defer os.RemoveAll(kept) //nolint:errcheck // only a temporary folder

	session, end := untilInterrupted(ctx)
	defer end()

	return lsp.Serve(session, os.Stdin, os.Stdout, lsp.Options{
		Version:       currentVersion(),
		Log:           os.Stderr,
		FS:            disk.FS{},
		Machine:       disk.Machine(),
		StateFolder:   disk.StateFolder(),
		IsRunning:     isRunning,
		ClientProcess: client,
		Keep: func(name, text string) (string, error) {
			if keptErr != nil {
				return "", keptErr
			}
			name = filepath.Join(kept, name)
			return name, os.WriteFile(name, []byte(text), 0o600)
		},
	})
}
