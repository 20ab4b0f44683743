//go:build unix

package probe

import (
	"errors"
	"os/exec"
	"syscall"
)

// group is the id of a process group.
type group int

func startGroup(command *exec.Cmd) (group, error) {
	// A session of its own also keeps the server away from the user's terminal.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	adoptOrphans(command.SysProcAttr)
	if err := command.Start(); err != nil {
		endOrphans()
		return 0, err
	}
	return group(command.Process.Pid), nil
}

func (g group) terminate() { _ = syscall.Kill(-int(g), syscall.SIGTERM) }
func (g group) kill()      { _ = syscall.Kill(-int(g), syscall.SIGKILL) }
func (g group) release()   { endOrphans() }

func programCommand(program string, args []string) (*exec.Cmd, error) {
	return exec.Command(program, args...), nil
}

func shellCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

func isNoProgram(err error) bool { return errors.Is(err, syscall.ENOEXEC) }

func isRefused(err error) bool { return errors.Is(err, syscall.ECONNREFUSED) }
