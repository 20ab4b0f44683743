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

// link makes none, since no name of a file can be removed while another program has the file open.
func link(string, string) error { return errors.ErrUnsupported }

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
