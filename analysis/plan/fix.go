package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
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

// FixMayHarm reports whether a document's host merges it with other files key by key.
func FixMayHarm(d *project.Document) bool {
	return d != nil && d.Host != nil && host.LayersOf(d.Host).Merge != host.Whole
}

// HarmOfFixing says what a fixed file would do to its host, or returns "".
func (p Planner) HarmOfFixing(d *project.Document, change Change) string {
	if len(change.Edits) == 0 || !FixMayHarm(d) {
		return ""
	}
	plan := Plan{Root: d.Root, Targets: []Target{{Destination: Destination{Path: d.Path, User: d.User}, Changes: []Change{change}, isFix: true}}}
	for _, t := range p.trials(&plan, person) {
		harms := slices.Concat(t.stops(), t.mixedServers())
		// A file that the host rejects as it is has to be repaired in any case. Checking then names the clashes of the servers that it had.
		if slices.ContainsFunc(t.before.Files, func(f *layer.LoadedFile) bool { return t.isWritten(f) && f.Fault != "" }) {
			harms = slices.DeleteFunc(harms, func(h harm) bool {
				return slices.ContainsFunc(d.Servers, func(s *model.Server) bool { return s.Name == h.server })
			})
		}
		for _, h := range append(harms, strayCredentials(t)...) {
			if !t.isWritten(h.other) {
				return secret.Redact("server " + diag.Quote(h.server) + ": " + h.message)
			}
		}
	}
	return ""
}
