package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"mcpconf/cmd/mcpconf/internal/report"
)

// console is the program's output. A failed write to out is reported once, when it is flushed at the end.
type console struct {
	out             *bufio.Writer
	stderr          io.Writer
	style, errStyle report.Style
}

func newConsole() *console {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	return &console{out: out, stderr: afterOutput{out}, style: styleOf(os.Stdout), errStyle: styleOf(os.Stderr)}
}

// afterOutput writes to standard error, and keeps the order of the two streams when they share a terminal.
type afterOutput struct{ out *bufio.Writer }

func (a afterOutput) Write(data []byte) (int, error) {
	_ = a.out.Flush()
	return os.Stderr.Write(data)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// takesEscapes reports whether a file is a terminal that knows colours and can erase a line.
func takesEscapes(file *os.File) bool {
	return isTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

func styleOf(file *os.File) report.Style {
	return report.Style{Color: os.Getenv("NO_COLOR") == "" && takesEscapes(file)}
}

// complain prints an error, or each of several joined ones on its own line.
func (c *console) complain(err error) {
	for _, cause := range causes(err) {
		fmt.Fprintf(c.stderr, "mcpconf: %s\n", report.Plain(describeError(cause)))
	}
}

// causes takes joined errors apart.
func causes(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	for _, err := range joined.Unwrap() {
		all = append(all, causes(err)...)
	}
	return all
}

func describeError(err error) string {
	message := err.Error()
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		verb := "read"
		if pathError.Op == "write" {
			verb = "write"
		}
		message = fmt.Sprintf("cannot %s %s: %v", verb, pathError.Path, pathError.Err)
	}
	if folder, err := os.Getwd(); err == nil && folder != filepath.Dir(folder) {
		// Paths in the working folder are shown relative to it.
		prefix := folder + string(filepath.Separator)
		message = strings.ReplaceAll(strings.TrimPrefix(message, prefix), " "+prefix, " ")
	}
	return message
}
