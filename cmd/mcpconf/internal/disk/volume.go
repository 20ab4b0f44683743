// Package disk connects package analysis to the real file system: it reads without ever blocking, and writes all or nothing.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// MaxFileSize is the size of the largest config that is read.
const MaxFileSize = 16 << 20

var (
	errNotRegular = errors.New("not a regular file")
	errTooLarge   = errors.New("larger than 16 MiB")
)

// Volume is the file system under "/", or under a Windows drive or share.
// Its errors name paths as the system spells them.
type Volume struct{ top string }

// Locate returns the volume that holds an absolute path, and the path's name in it.
func Locate(osPath string) (Volume, string) {
	osPath = filepath.Clean(osPath)
	drive := filepath.VolumeName(osPath)
	name := strings.TrimPrefix(filepath.ToSlash(osPath[len(drive):]), "/")
	if name == "" {
		name = "."
	}
	// Editors spell a drive "c:" and the environment "C:".
	return Volume{strings.ToUpper(drive) + string(filepath.Separator)}, name
}

// OSPath returns the absolute path of a name in the volume.
func (v Volume) OSPath(name string) string {
	return filepath.Join(v.top, filepath.FromSlash(name))
}

// Open opens a file or a folder. It refuses pipes, sockets and devices.
func (v Volume) Open(name string) (fs.File, error) {
	file, err := at(v, name, open)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat implements [fs.StatFS].
func (v Volume) Stat(name string) (fs.FileInfo, error) { return at(v, name, os.Stat) }

// Lstat implements [fs.ReadLinkFS].
func (v Volume) Lstat(name string) (fs.FileInfo, error) { return at(v, name, os.Lstat) }

// ReadLink implements [fs.ReadLinkFS]. The result has slashes, and starts with one if it is absolute.
func (v Volume) ReadLink(name string) (string, error) {
	target, err := at(v, name, os.Readlink)
	if volume, inside := Locate(target); filepath.IsAbs(target) && volume == v {
		return "/" + inside, err
	} else if filepath.IsAbs(target) {
		target = "/" + target // on another drive, and so in no project of this one
	}
	return filepath.ToSlash(target), err
}

// ReadDir implements [fs.ReadDirFS].
func (v Volume) ReadDir(name string) ([]fs.DirEntry, error) { return at(v, name, os.ReadDir) }

func at[T any](v Volume, name string, operation func(osPath string) (T, error)) (T, error) {
	// Unlike os.DirFS, take names that are not UTF-8: old archives leave such folders in real trees.
	if !fs.ValidPath(strings.ToValidUTF8(name, "_")) {
		var none T
		return none, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return operation(v.OSPath(name))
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
