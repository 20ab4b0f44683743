package disk

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// On Windows the mode shows the read-only attribute, and a new file takes its rights from its folder.

func writable(string) bool { return true }

func keepOwner(*os.File, fs.FileInfo) {}

func hasOtherNames(osPath string) bool {
	file, err := os.Open(osPath)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var info windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}

func lockFile(file *os.File) error {
	err := windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &windows.Overlapped{})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errBusy
	}
	return err
}

// rename waits a little for an open file, as virus scanners and hosts keep theirs for only a moment.
func rename(from, to string) error {
	for range 50 {
		if err := os.Rename(from, to); !errors.Is(err, windows.ERROR_SHARING_VIOLATION) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return errors.New("another program has it open, or you may not replace it")
}
