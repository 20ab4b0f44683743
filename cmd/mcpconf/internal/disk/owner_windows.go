package disk

import (
	"io/fs"
	"os"
)

// On Windows the mode shows the read-only attribute, and a new file takes its rights from its folder.

func writable(string) bool { return true }

func keepOwner(*os.File, fs.FileInfo) {}
