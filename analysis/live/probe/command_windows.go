package probe

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

func programCommand(program string, args []string) (*exec.Cmd, error) {
	if extension := strings.ToLower(filepath.Ext(program)); extension != ".cmd" && extension != ".bat" {
		return exec.Command(program, args...), nil
	}
	line, err := batchLine(program, args)
	return shellCommand(line), err
}

func shellCommand(line string) *exec.Cmd {
	// Not by its bare name, which could find a cmd.exe in the project.
	system, _ := windows.GetSystemDirectory()
	command := exec.Command(filepath.Join(system, "cmd.exe"))
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /e:on /v:off /s /c "` + line + `"`}
	return command
}

func isNoProgram(err error) bool {
	return errors.Is(err, windows.ERROR_BAD_EXE_FORMAT) || errors.Is(err, windows.ERROR_EXE_MACHINE_TYPE_MISMATCH)
}

func isRefused(err error) bool { return errors.Is(err, windows.WSAECONNREFUSED) }
