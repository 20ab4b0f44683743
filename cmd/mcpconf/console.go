package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/live/disk"
	"mcpconf/cmd/mcpconf/internal/report"
)

// console is the program's output, and its journal for the files that it writes. A failed write to out is reported once, when it is flushed at the end.
type console struct {
	out             *bufio.Writer
	stderr          io.Writer
	style, errStyle report.Style
	journal         *disk.Journal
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

// dialogue asks questions on the terminal.
type dialogue struct{ terminal *term.Terminal }

// newDialogue returns nil unless a person can both see a question and answer it.
func newDialogue() *dialogue {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return nil
	}
	enableEscapes(os.Stderr)
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "")
	if width, height, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		_ = terminal.SetSize(width, height)
	}
	return &dialogue{terminal}
}

// ask reads one line. In raw mode Ctrl-C is an error here, so it cannot leave the echo switched off.
func (d *dialogue) ask(prompt string, hidden bool) (answer string, err error) {
	state, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return "", err
	}
	if hidden {
		answer, err = d.terminal.ReadPassword(prompt)
	} else {
		d.terminal.SetPrompt(prompt)
		answer, err = d.terminal.ReadLine()
	}
	_ = term.Restore(int(os.Stdin.Fd()), state)
	if err != nil {
		fmt.Fprintln(os.Stderr)
	}
	return answer, err
}

func (d *dialogue) agrees(question string) bool {
	answer, err := d.ask(question+" [y/N] ", false)
	answer = strings.ToLower(strings.TrimSpace(answer))
	isYes := answer == "y" || answer == "yes"
	return err == nil && isYes
}

func (d *dialogue) input(input launch.Input) (string, error) {
	// The id comes first, so that a file's own words cannot pass for a question of ours or of the system.
	prompt := fmt.Sprintf("Input %q", input.ID)
	if input.Description != "" {
		prompt += ", " + input.Description
	}
	if len(input.Options) > 0 {
		prompt += " (" + strings.Join(input.Options, ", ") + ")"
	}
	if input.Default != "" && !input.Password {
		prompt += " [" + input.Default + "]"
	}
	answer, err := d.ask(report.Plain(prompt)+": ", input.Password)
	return cmp.Or(answer, input.Default), err
}
