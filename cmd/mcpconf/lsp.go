package main

import (
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"mcpconf/analysis"
	"mcpconf/cmd/mcpconf/internal/disk"
	"mcpconf/lsp"
)

func newLSPCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// A signal ends the session in order, which stops any server that is being probed.
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			err := lsp.Serve(ctx, os.Stdin, os.Stdout, lsp.Options{
				Version: currentVersion(),
				Log:     os.Stderr,
				Disk: func(osPath string) (fs.FS, string, analysis.Machine) {
					volume, path := disk.Locate(osPath)
					return volume, path, volume.Machine()
				},
				Write:       disk.Write,
				Environment: disk.Environment,
			})
			if err != nil {
				c.complain(err)
				return exitStatus(1) // the protocol's status for an exit without a shutdown
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", false, "has no effect; some editors pass it")
	return command
}
