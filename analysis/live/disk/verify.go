package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mcpconf/analysis/plan"
)

// Refusal is a reason not to touch a file, as opposed to a failure of the disk.
type Refusal struct{ Path, Reason string }

func (r *Refusal) Error() string { return r.Path + ": " + r.Reason }

// contains reports whether a path is a folder or lies under it, without following links.
func contains(folder, osPath string) bool {
	relative, err := filepath.Rel(folder, osPath)
	return err == nil && filepath.IsLocal(relative)
}

// stepsOf finds the files that changes lead to. One that leads out of root is refused, unless root is "".
func stepsOf(root string, changes []plan.Change) ([]*step, error) {
	var steps []*step
	for _, change := range changes {
		if !change.Create && !change.Delete && change.After == change.Before {
			continue
		}
		file, err := destination(root, change)
		if err != nil {
			return nil, err
		}
		s := &step{
			Path: change.Path, File: file, Create: change.Create, Delete: change.Delete, Before: change.Before, After: change.After,
			Folders: missingFolders(filepath.Dir(file)),
		}
		if change.Private {
			s.Mode = 0o600
		}
		steps = append(steps, s)
	}
	return steps, nil
}

// verify checks the disk as it is now, which may not be how it was when the changes were planned.
func verify(steps []*step) error {
	for i, s := range steps {
		if err := s.verify(); err != nil {
			return err
		}
		if slices.ContainsFunc(steps[:i], s.isTwin) {
			return &Refusal{s.Path, "it is the same file as another target; remove the link, or leave one of them out"}
		}
	}
	return nil
}

func (s *step) isTwin(other *step) bool {
	areBothEdited := s.old != nil && other.old != nil && !s.Delete && !other.Delete
	if areBothEdited {
		return os.SameFile(s.old, other.old)
	}
	return s.File == other.File
}

// destination returns the folder entry that a change replaces or removes.
func destination(root string, change plan.Change) (string, error) {
	file, err := followLinks(change.Path)
	if change.Delete { // remove a link itself, not what it points to
		file, err = followLinks(filepath.Dir(change.Path))
		file = filepath.Join(file, filepath.Base(change.Path))
	}
	if err != nil || root == "" {
		return file, err
	}
	realRoot, err := followLinks(root)
	switch {
	case err != nil:
		return "", err
	case contains(realRoot, file):
		return file, nil
	case contains(root, change.Path):
		return "", &Refusal{change.Path, "a link leads out of the project; replace the link, or edit the file that it points to"}
	}
	return "", &Refusal{change.Path, "it is outside the project"}
}

// followLinks is [filepath.EvalSymlinks] for a path whose end need not exist yet.
func followLinks(osPath string) (string, error) {
	missing := ""
	for links := 0; links < 255; {
		resolved, err := filepath.EvalSymlinks(osPath)
		if err == nil {
			return filepath.Join(resolved, missing), nil
		}
		parent := filepath.Dir(osPath)
		if !errors.Is(err, fs.ErrNotExist) || parent == osPath {
			return "", &fs.PathError{Op: "open", Path: osPath, Err: cause(err)}
		}
		target, err := os.Readlink(osPath)
		if err != nil {
			missing = filepath.Join(filepath.Base(osPath), missing)
			osPath = parent
			continue
		}
		if !filepath.IsAbs(target) {
			if parent, err = filepath.EvalSymlinks(parent); err != nil {
				return "", err
			}
			target = filepath.Join(parent, target)
		}
		osPath = filepath.Clean(target)
		links++
	}
	return "", &fs.PathError{Op: "open", Path: osPath, Err: errors.New("too many links")}
}

// verify checks that the file is as the change expects it, and may be replaced.
func (s *step) verify() error {
	info, err := os.Stat(s.File)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && s.Create:
		return nil
	case missing:
		return &Refusal{s.Path, "it was removed after it was read; try again"}
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return &Refusal{s.Path, "it is not a regular file"}
	case s.Create:
		return &Refusal{s.Path, "another program has just created it; try again"}
	case isReadOnly(s.File, info):
		return &Refusal{s.Path, "it is read-only"}
	}
	text, err := readFile(s.File)
	if err != nil {
		return err
	}
	if string(text) != s.Before {
		return &Refusal{s.Path, "it changed after it was read; try again"}
	}
	s.old = info
	s.Mode = info.Mode().Perm()
	if s.Delete {
		s.Link, _ = os.Readlink(s.File)
	}
	return nil
}

// isMade reports whether the file is as the step leaves it, and isUnmade whether it is as the step expects it.
func (s *step) isMade() bool { return s.reversed().isUnmade() }

func (s *step) isUnmade() bool {
	if s.Create {
		_, err := os.Lstat(s.File)
		return errors.Is(err, fs.ErrNotExist)
	}
	return s.holds(s.Before)
}

func (s *step) holds(text string) bool {
	data, err := readFile(s.File)
	return err == nil && string(data) == text
}

func isReadOnly(osPath string, info fs.FileInfo) bool {
	return info.Mode()&0o200 == 0 || !writable(osPath)
}

// cause strips the path from an error, which may be that of a temporary file.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}
