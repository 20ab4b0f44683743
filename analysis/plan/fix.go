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
		text, err := p.Files.Read(file.Path)
		change := Change{Path: file.Path, Create: errors.Is(err, fs.ErrNotExist), Before: text, Edits: file.Edits}
		refusal := p.writeRefusal(change, d.Root)
		switch {
		case len(file.Edits) == 0:
			continue
		case err != nil && !change.Create:
			return nil, err
		case len(text) > syntax.MaxSize || strings.Contains(text, "\x00"):
			refusal = "it is too large, or not UTF-8"
		}
		if refusal != "" {
			return nil, fmt.Errorf("nothing was changed, because of %s: %s", project.Relative(d.Root, file.Path), refusal)
		}
		change.After, change.Private = syntax.Apply(text, file.Edits), file.Private && change.Create
		changes = append(changes, change)
	}
	return changes, nil
}
