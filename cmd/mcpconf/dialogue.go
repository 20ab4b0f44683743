package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"mcpconf/analysis/launch"
	"mcpconf/cmd/mcpconf/internal/report"
)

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
