//go:build unix

package probe

import (
	"errors"
	"os/exec"
	"syscall"
)

func programCommand(program string, args []string) (*exec.Cmd, error) {
	return exec.Command(program, args...), nil
}

func shellCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

func isNoProgram(err error) bool { return errors.Is(err, syscall.ENOEXEC) }

func isRefused(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }
