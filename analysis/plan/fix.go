package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// FileEdit changes one file, and makes it if there is none.
type FileEdit struct {
	Path  string
	Edits []syntax.Edit
	// Private is set when the file gets a secret.
	Private bool
}

// Fix returns the changes of a fix to several files of a document's project.
func (p Planner) Fix(d *project.Document, files []FileEdit) ([]Change, error) {
	var changes []Change
	for _, file := range files {
		if len(file.Edits) == 0 {
			continue
		}
		text, err := p.Files.Read(file.Path)
		isNew := errors.Is(err, fs.ErrNotExist)
		if err != nil && !isNew {
			return nil, err
		}
		if len(text) > syntax.MaxSize || strings.Contains(text, "\x00") {
			return nil, fmt.Errorf("nothing was changed, because %s is too large, or not UTF-8", project.Relative(d.Root, file.Path))
		}
		changes = append(changes, Change{Path: file.Path, Create: isNew, Private: file.Private && isNew}.edited(text, file.Edits))
	}
	if err := p.judgeChanges(d.Root, changes...); err != nil {
		return nil, err
	}
	return append(changes, p.RecordAfter(d.Root, changes...)...), nil
}
