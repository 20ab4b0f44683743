package main

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"mcpconf/analysis"
	"mcpconf/cmd/mcpconf/internal/disk"
	"mcpconf/cmd/mcpconf/internal/probe"
	"mcpconf/cmd/mcpconf/internal/report"
	"mcpconf/lsp"
)

func newLSPCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := serve(command.Context()); err != nil {
				c.complain(err)
				return exitStatus(1) // the protocol's status for an exit without a shutdown
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", false, "has no effect; some editors pass it")
	return command
}

func serve(ctx context.Context) error {
	session, end := untilInterrupted(ctx)
	// Each probe holds a read lock, so that the program cannot end before the servers that it started.
	var probing sync.RWMutex
	defer probing.Lock()
	defer end()

	return lsp.Serve(session, os.Stdin, os.Stdout, lsp.Options{
		Version: currentVersion(),
		Log:     os.Stderr,
		Disk: func(osPath string) (fs.FS, string, analysis.Machine) {
			volume, path := disk.Locate(osPath)
			return volume, path, volume.Machine()
		},
		Write:       disk.Write,
		Environment: disk.Environment,
		Probe: func(ctx context.Context, launch analysis.Launch) lsp.ProbeResult {
			if !probing.TryRLock() {
				return lsp.ProbeResult{Status: probe.Skipped, Message: "the language server is shutting down"}
			}
			defer probing.RUnlock()
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(session, cancel)()
			return forEditor(probe.Run(ctx, launch, probe.Options{Version: currentVersion()}))
		},
	})
}

func forEditor(result probe.Result) lsp.ProbeResult {
	lines := strings.Split(result.Message, "\n")
	for i, line := range lines {
		lines[i] = report.Plain(line)
	}
	return lsp.ProbeResult{
		Status: result.Status, Message: strings.Join(lines, "\n"),
		Tools: result.Tools, ContextTokens: result.ContextTokens, WorkingTransport: result.WorkingTransport,
	}
}
