//go:build unix

package probe

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"mcpconf/analysis/launch"
)

func detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func hasEnded(pid int) bool { return syscall.Kill(pid, 0) != nil }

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
	expect(t, Run(t.Context(), launch.Launch{Transport: "stdio", Command: "./run", Dir: folder}, Options{}), Failed, "interpreter")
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
		launch := launch.Launch{
			Transport: "http", URL: address, Headers: map[string]string{"X-KEY": "static"},
			HeadersHelper: helper, Env: []string{"VALUE=from-helper", "PATH=" + os.Getenv("PATH")},
		}
		expect(t, Run(t.Context(), launch, Options{Timeout: 2 * brief}), want[0], want[1])
	}
}
