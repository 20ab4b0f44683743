package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"mcpconf/analysis"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/live/probe"
	"mcpconf/cmd/mcpconf/internal/report"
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
	// Each probe holds a read lock, so that the program cannot end before the servers that it started.
	var probing sync.RWMutex
	defer probing.Lock()
	defer end()

	return lsp.Serve(session, os.Stdin, os.Stdout, lsp.Options{
		Version: currentVersion(),
		Log:     os.Stderr,
		Disk: func(osPath string) (fs.FS, string, analysis.Machine) {
			return disk.FS{}, disk.Name(osPath), disk.Machine()
		},
		Write:         disk.Write,
		Environment:   disk.Environment,
		IsRunning:     isRunning,
		ClientProcess: client,
		Keep: func(name, text string) (string, error) {
			if keptErr != nil {
				return "", keptErr
			}
			name = filepath.Join(kept, name)
			return name, os.WriteFile(name, []byte(text), 0o600)
		},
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
