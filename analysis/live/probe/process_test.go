package probe

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func eventually(condition func() bool) bool {
	for range 1000 {
		if condition() {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

func TestNoProcessOutlivesTheProbe(t *testing.T) {
	for name, test := range map[string]struct {
		env            []string
		cancel         bool
		limit          time.Duration
		status, phrase string
	}{
		"success":   {env: []string{"THEN=serve"}, status: OK},
		"exit":      {env: []string{"THEN=exit"}, status: Failed, phrase: "exit status 4"},
		"timeout":   {limit: 2 * brief, status: Failed, phrase: "timed out"},
		"cancelled": {cancel: true, status: Skipped, phrase: "cancelled"},
		"detached":  {env: []string{"THEN=serve", "DETACH=1"}, status: OK},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "detached" && runtime.GOOS != "linux" && runtime.GOOS != "windows" {
				t.Skip("this system cannot adopt orphans")
			}
			launch := launchOf(t, "stubborn", test.env...)
			var pids [2]int
			started := func() bool {
				text, _ := os.ReadFile(filepath.Join(launch.Dir, "pids"))
				_, err := fmt.Sscanln(string(text), &pids[0], &pids[1])
				return err == nil
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			done := make(chan Result)
			go func() { done <- Run(ctx, launch, Options{Timeout: test.limit}) }()
			if !eventually(started) {
				t.Fatal("the server did not start")
			}
			if test.cancel {
				cancel()
			}
			expect(t, <-done, test.status, test.phrase)
			for _, pid := range pids {
				if !eventually(func() bool { return hasEnded(pid) }) {
					t.Errorf("process %d is still there", pid)
				}
			}
		})
	}
}
