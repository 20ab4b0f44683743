//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A block is a file if the line before it is its name and a colon, and a shell session if its language is "console".
var (
	codeBlock = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```")
	prompt    = regexp.MustCompile(`(?m)^\$ `)
)

func TestREADME(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("../../testdata/demo")))
	walkThrough(t, "../../README.md", folder)
}

func TestGuides(t *testing.T) {
	for _, name := range []string{"add", "check", "generate", "missing-server", "pin", "secrets", "team"} {
		t.Run(name, func(t *testing.T) { walkThrough(t, "../../docs/guides/"+name+".md", t.TempDir()) })
	}
}

// walkThrough writes the files that a page shows, runs its commands in order, and compares their output.
func walkThrough(t *testing.T, path, folder string) {
	page, err := os.ReadFile(path)
	must(t, err)
	home, ran := t.TempDir(), 0
	for _, block := range codeBlock.FindAllStringSubmatch(string(page), -1) {
		name, language, text := block[1], block[2], block[3]
		if name != "" {
			name = filepath.Join(folder, name)
			must(t, os.MkdirAll(filepath.Dir(name), 0o755))
			must(t, os.WriteFile(name, []byte(text), 0o644))
		} else if language == "console" {
			for _, step := range prompt.Split(text, -1)[1:] {
				line, want, _ := strings.Cut(step, "\n")
				command := exec.CommandContext(t.Context(), "sh", "-c", line)
				command.Dir, command.Env = folder, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
				// Status 1 only says that there are findings, which the output shows.
				if got, err := command.CombinedOutput(); string(got) != want || command.ProcessState.ExitCode() > 1 {
					t.Errorf("$ %s\n%s%v; the page has:\n%s", line, got, err, want)
				}
				ran++
			}
		}
	}
	if ran == 0 {
		t.Error("the page has no commands")
	}
}
