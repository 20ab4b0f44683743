//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// writable matters because a rename would replace even a file that belongs to someone else.
func writable(osPath string) bool { return unix.Access(osPath, unix.W_OK) == nil }

// keepOwner does what it may: only root can give a file away.
func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}

func hasOtherNames(osPath string) bool {
	var stat unix.Stat_t
	return unix.Stat(osPath, &stat) == nil && stat.Nlink > 1
}

func lockFile(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return errBusy
	}
	return err
}

func rename(from, to string) error { return os.Rename(from, to) }
