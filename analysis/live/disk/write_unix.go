//go:build unix

package disk

import (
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

func link(from, to string) error { return os.Link(from, to) }

func rename(from, to string) error { return os.Rename(from, to) }
