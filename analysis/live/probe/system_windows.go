package probe

import (
	"cmp"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object. Windows ends its processes when it is closed, also if mcpconf is killed.
type group windows.Handle

// resumeProcess stands in for ResumeThread, whose handle package exec does not keep.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func startGroup(command *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = startInJob(command, job)
	}
	if err != nil {
		group(job).release()
		return 0, err
	}
	return group(job), nil
}

func startInJob(command *exec.Cmd, job windows.Handle) error {
	command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
	// Suspended, so that it starts nothing before it is in the job.
	command.SysProcAttr.CreationFlags = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED
	if err := command.Start(); err != nil {
		return err
	}
	var assigned error
	err := command.Process.WithHandle(func(process uintptr) {
		assigned = windows.AssignProcessToJobObject(job, windows.Handle(process))
		if assigned != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(process); status != 0 {
			assigned = windows.NTStatus(status)
		}
	})
	err = cmp.Or(err, assigned)
	if err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	return err
}

// terminate has no gentler form here.
func (g group) terminate() { g.kill() }
func (g group) kill()      { _ = windows.TerminateJobObject(windows.Handle(g), 1) }
func (g group) release()   { _ = windows.CloseHandle(windows.Handle(g)) }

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
