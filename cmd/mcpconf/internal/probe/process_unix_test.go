//go:build unix

package probe

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"mcpconf/analysis"
)

func detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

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
			if name == "detached" && runtime.GOOS != "linux" {
				t.Skip("only Linux can adopt orphans")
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
				if !eventually(func() bool { return syscall.Kill(pid, 0) != nil }) {
					t.Errorf("process %d is still there", pid)
				}
			}
		})
	}
}

func TestSparesOtherChildren(t *testing.T) {
	other := exec.Command("sleep", "60")
	detach(other)
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	expect(t, Run(t.Context(), launchOf(t, "plain"), Options{}), OK)
	if err := other.Process.Kill(); err != nil {
		t.Errorf("the probe ended a process that it did not start: %v", err)
	}
	_ = other.Wait()
}

func TestMissingInterpreter(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "run"), []byte("#!/no/such/python\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	expect(t, Run(t.Context(), analysis.Launch{Transport: "stdio", Command: "./run", Dir: folder}, Options{}), Failed, "interpreter")
}

func TestHeadersHelper(t *testing.T) {
	address := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "from-helper" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		streamable.ServeHTTP(w, r)
	})
	for helper, want := range map[string][2]string{
		`echo "{\"x-key\": \"$VALUE\"}"`: {OK, ""},
		`echo s3cret`:                    {Failed, "did not print a JSON object"},
		`echo locked >&2; exit 7`:        {Failed, "(exit status 7)\nits stderr ends with:\n  locked"},
		`while :; do sleep 1; done`:      {Failed, "did not finish"},
	} {
		launch := analysis.Launch{
			Transport: "http", URL: address, Headers: map[string]string{"X-KEY": "static"},
			HeadersHelper: helper, Env: []string{"VALUE=from-helper", "PATH=" + os.Getenv("PATH")},
		}
		expect(t, Run(t.Context(), launch, Options{Timeout: 2 * brief}), want[0], want[1])
	}
}
