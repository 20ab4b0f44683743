//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// peakKiB is 0 where the system counts otherwise.
func peakKiB(state *os.ProcessState) int64 {
	if runtime.GOOS != "linux" {
		return 0
	}
	return state.SysUsage().(*syscall.Rusage).Maxrss
}

func TestUnreadableFolder(t *testing.T) {
	s := newSandbox(t)
	s.write(".mcp.json", badConfig)
	s.write("locked/.mcp.json", goodConfig)
	locked := filepath.Join(s.folder, "locked")
	must(t, os.Chmod(locked, 0))
	t.Cleanup(func() { must(t, os.Chmod(locked, 0o755)) })

	command := s.command("check")
	if os.Getuid() == 0 { // root reads everything, so run a copy as an unprivileged user
		const nobody = 65534
		program := filepath.Join(s.top, "mcpconf")
		must(t, exec.Command("cp", command.Path, program).Run())
		must(t, os.Chmod(filepath.Dir(s.top), 0o755))
		command.Path, command.SysProcAttr = program, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	s.run(command)
	s.expect(2, s.stderr, "cannot read locked: permission denied")
	s.expect(2, s.stdout, ".mcp.json:1:")
}

func TestInterruptStopsTheServers(t *testing.T) {
	s := newSandbox(t)
	s.write(".mcp.json", `{"mcpServers": {"a": {"command": "sh", "args": ["-c", "trap '' TERM INT; echo $$ >p; mv p pid; sleep 100"]}}}`)
	command := s.command("probe", "--yes", "--timeout", "100s")
	must(t, command.Start())
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	for len(exited) == 0 && !s.shell("test -e pid") {
		time.Sleep(10 * time.Millisecond)
	}
	must(t, command.Process.Signal(os.Interrupt))
	<-exited
	if status := command.ProcessState.ExitCode(); status != 1 || s.shell("kill -0 "+s.read("pid")) {
		t.Errorf("status %d, want 1 and the server gone", status)
	}
}

// shell reports whether a shell command succeeds in the project folder.
func (s *sandbox) shell(line string) bool {
	command := exec.Command("/bin/sh", "-c", line)
	command.Dir = s.folder
	return command.Run() == nil
}

func (s *sandbox) read(name string) string {
	text, err := os.ReadFile(filepath.Join(s.folder, name))
	must(s.t, err)
	return string(text)
}
