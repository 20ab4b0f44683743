// Package disk is the real file system: it reads without ever blocking, and writes all or nothing.
package disk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// MaxFileSize is the size of the largest config that is read.
const MaxFileSize = 16 << 20

var (
	errNotRegular = errors.New("not a regular file")
	errTooLarge   = errors.New("larger than 16 MiB")
)

// FS is the whole file system. On Windows a name starts with its drive or share, as "C:/Users" does,
// so that one view holds a project and a profile on different drives. Its errors name paths as the system spells them.
type FS struct{}

// Name returns the name in [FS] of an absolute path.
func Name(osPath string) string {
	osPath = filepath.Clean(osPath)
	volume := filepath.VolumeName(osPath)
	rest := filepath.ToSlash(osPath[len(volume):])
	if strings.HasSuffix(volume, ":") {
		volume = strings.ToUpper(volume) // editors spell a drive "c:" and the environment "C:"
	}
	return cmp.Or(strings.Trim(volume+rest, "/"), ".")
}

// OSPath is the reverse of [Name].
func OSPath(name string) string {
	const separator = string(filepath.Separator)
	if filepath.VolumeName(name) == "" {
		return filepath.Join(separator, name)
	}
	return filepath.Clean(name + separator) // "C:" alone is the drive's working folder
}

// Open opens a file or a folder. It refuses pipes, sockets and devices.
func (FS) Open(name string) (fs.File, error) {
	file, err := at(name, open)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat implements [fs.StatFS].
func (FS) Stat(name string) (fs.FileInfo, error) { return at(name, os.Stat) }

// Lstat implements [fs.ReadLinkFS].
func (FS) Lstat(name string) (fs.FileInfo, error) { return at(name, os.Lstat) }

// ReadLink implements [fs.ReadLinkFS]. The result has slashes, and starts with one if it is absolute.
func (FS) ReadLink(name string) (string, error) {
	target, err := at(name, os.Readlink)
	if filepath.IsAbs(target) {
		return "/" + Name(target), err
	}
	return filepath.ToSlash(target), err
}

// ReadDir implements [fs.ReadDirFS].
func (FS) ReadDir(name string) ([]fs.DirEntry, error) { return at(name, os.ReadDir) }

func at[T any](name string, operation func(osPath string) (T, error)) (T, error) {
	var none T
	switch {
	// Unlike os.DirFS, take names that are not UTF-8: old archives leave such folders in real trees.
	case !fs.ValidPath(strings.ToValidUTF8(name, "_")):
		return none, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	case runtime.GOOS == "windows" && filepath.VolumeName(name) == "": // nothing lies above the drives
		return none, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case runtime.GOOS != "windows" && name != ".": // a valid name needs no cleaning
		return operation("/" + name)
	}
	return operation(OSPath(name))
}

func open(osPath string) (*os.File, error) {
	// Look first, since merely opening a device can act on it.
	info, err := os.Stat(osPath)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: osPath, Err: errNotRegular}
	}
	return os.OpenFile(osPath, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func readFile(osPath string) ([]byte, error) {
	file, err := open(osPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, &fs.PathError{Op: "read", Path: osPath, Err: errTooLarge}
	}
	return data, err
}
