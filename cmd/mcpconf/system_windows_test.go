package main

import (
	"os"
	"testing"

	"golang.org/x/sys/windows"
)

// peakKiB is not known once a process has been waited for.
func peakKiB(*os.ProcessState) int64 { return 0 }

func TestEndedProcessWithAnOpenHandle(t *testing.T) {
	command := newSandbox(t).command("lsp")
	input, err := command.StdinPipe()
	must(t, err)
	must(t, command.Start())
	id := command.Process.Pid
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(id))
	must(t, err)
	before := isRunning(id)
	must(t, input.Close())
	_ = command.Wait() // it complains of the missing shutdown
	if after := isRunning(id); !before || after {
		t.Errorf("it counts as running: %v before its end, %v after", before, after)
	}
	must(t, windows.CloseHandle(handle))
}
