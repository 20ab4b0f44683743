package probe

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
)

func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func hasEnded(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return true
	}
	defer windows.CloseHandle(process) //nolint:errcheck // only a handle
	state, _ := windows.WaitForSingleObject(process, 0)
	return state == windows.WAIT_OBJECT_0
}

// This goes through no batch file, since the cmd.exe of Wine 8 expands what "%*" gave it a second time.
func TestShellExpandsNothingInABatchLine(t *testing.T) {
	line, err := batchLine("npx.cmd", []string{"%VALUE%", "a%20b%20c", "100%", "!VALUE!"})
	if err != nil {
		t.Fatal(err)
	}
	command := shellCommand("echo " + line)
	command.Env = []string{"VALUE=v"}
	if got, err := command.Output(); err != nil || string(got) != `"npx.cmd" "%VALUE%" "a%20b%20c" "100%" "!VALUE!"`+"\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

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
