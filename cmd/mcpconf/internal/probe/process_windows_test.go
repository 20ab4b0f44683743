package probe

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func detach(*exec.Cmd) {}

// "%" is left to TestBatchLine, since the cmd.exe of Wine 8 expands what "%*" gave it a second time.
func TestBatchProgramGetsItsArguments(t *testing.T) {
	for _, arg := range []string{"?a=1&b=2", "x>made.txt", "a b|c", "^(a)!", `C:\dir\`, ""} {
		launch := launchOf(t, "mirror", "VALUE=v", "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
		shim := filepath.Join(launch.Dir, "my shim.cmd")
		if err := os.WriteFile(shim, fmt.Appendf(nil, "@\"%s\" %%*\r\n", launch.Command), 0o700); err != nil {
			t.Fatal(err)
		}
		launch.Command, launch.Args = shim, []string{arg, "last"}
		got := Run(t.Context(), launch, Options{})
		if want := []string{fmt.Sprint(launch.Args, "v||", launch.Dir)}; !slices.Equal(got.Tools, want) {
			t.Errorf("got %+v, want the tools %q", got, want)
		}
	}
}
