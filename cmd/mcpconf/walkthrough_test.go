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

// TestWalkThrough writes the files that the page shows, runs its commands in order, and compares their output.
func TestWalkThrough(t *testing.T) {
	page, err := os.ReadFile("../../docs/team.md")
	if err != nil {
		t.Fatal(err)
	}
	folder, home, ran := t.TempDir(), t.TempDir(), 0
	for _, block := range regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		name, language, text := block[1], block[2], block[3]
		if name != "" {
			if name = filepath.Join(folder, name); os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o644) != nil {
				t.Fatal("cannot write ", name)
			}
		} else if language == "console" {
			for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(text, -1)[1:] {
				line, want, _ := strings.Cut(step, "\n")
				command := exec.CommandContext(t.Context(), "sh", "-c", line)
				command.Dir, command.Env = folder, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
				if got, err := command.CombinedOutput(); err != nil || string(got) != want {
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
