// Package convert plans how one host's servers are merged into another's file:
// the edits, and all that is lost on the way. It writes nothing.
package convert

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/secret"
	"mcpconf/analysis/internal/syntax"
)

// Planner plans over one view of the files.
type Planner struct {
	Files *project.Project
	// Check returns the findings of a document.
	Check func(*project.Document) []diag.Finding
}

// Source is a file, or a folder of them, that is generated from.
type Source struct {
	Path string
	// Document is the file, or the first in the folder.
	Document *project.Document
	// Refusal says why the source cannot be used.
	Refusal string

	specs []codec.Spec
	// passed are the entries that no target gets.
	passed []Loss
	// whole is set when the source lists all of a project's servers, and is not one definition among others.
	whole bool
}

// Loss is something of one server that does not arrive as it left.
type Loss struct {
	Server string
	codec.Loss
}

// Names lists the servers of the source.
func (s *Source) Names() []string {
	names := make([]string, len(s.specs))
	for i, spec := range s.specs {
		names[i] = spec.Name
	}
	return names
}

// Read loads a source, as the host does or, when that is nil, as the one that its path and content tell.
func (p Planner) Read(name string, as *host.Host) (*Source, error) {
	names, isFolder, err := p.filesOf(name, as)
	if err != nil {
		return nil, err
	}
	source := &Source{Path: name, whole: true}
	for _, file := range names {
		d, err := p.Files.Load(file, as)
		if err != nil {
			return nil, err
		}
		if source.Document == nil {
			source.Document = d
		}
		if fault := p.firstError(d); fault != "" && source.Refusal == "" {
			if source.Refusal = "it has an error, at " + fault; isFolder {
				source.Refusal = path.Base(file) + " has an error, at " + fault
			}
		}
		if d.Host != nil {
			source.add(d)
			source.whole = isFolder || d.Host.Layout.Shape != host.Single
		}
	}
	source.dropRepeats()
	return source, nil
}

// filesOf returns a file itself, or the definitions in a folder: their own, or one above that.
func (p Planner) filesOf(name string, as *host.Host) (names []string, isFolder bool, err error) {
	if info, err := fs.Stat(p.Files.FS, name); err != nil || !info.IsDir() {
		return []string{name}, false, nil //nolint:nilerr // it may be an unsaved buffer; if not, loading reports the error
	}
	for _, h := range host.All {
		if h.Layout.Shape != host.Single || len(h.Files) == 0 || as != nil && as != h {
			continue
		}
		for rest, more := h.Files[0].Path, true; more; _, rest, more = strings.Cut(rest, "/") {
			names = p.Files.Glob(path.Join(name, rest))
			names = slices.DeleteFunc(names, func(file string) bool { return as == nil && p.Files.Owner(file) != h })
			if len(names) > 0 {
				return names, true, nil
			}
		}
	}
	return nil, true, fmt.Errorf("%s is a folder with no server definitions in it; name a config file", path.Base(name))
}

// firstError describes what stops a document from being a source. No setting can excuse a syntax error.
func (p Planner) firstError(d *project.Document) string {
	if fault := SyntaxFault(d.Tree); fault != "" || d.Silent() {
		return fault
	}
	for _, f := range p.Check(d) {
		if f.Severity == diag.Error {
			return AtLine(d.Tree, f.Span, f.Message)
		}
	}
	return ""
}

// SyntaxFault describes the first thing that keeps a document from parsing, or returns "".
func SyntaxFault(tree *syntax.Document) string {
	if len(tree.Problems) == 0 {
		return ""
	}
	return AtLine(tree, tree.Problems[0].Span, tree.Problems[0].Message)
}

// AtLine puts the number of its line before a message, and takes any secret out of it.
func AtLine(tree *syntax.Document, span syntax.Span, message string) string {
	return fmt.Sprintf("line %d: %s", tree.Line(span.Start), secret.Redact(message))
}

func (s *Source) add(d *project.Document) {
	patterns := indexPatterns(d, nil)
	for _, server := range d.Servers {
		if !server.Node.Within(d.Container) {
			s.pass(server.Name, server.Node, "the entry holds for one folder only; move it to the top of the file, or to that project")
			continue
		}
		spec := codec.Intent(server, d.Host)
		spec.Settings = append(spec.Settings, patterns.filterOf(server.Name).settings()...)
		s.specs = append(s.specs, spec)
	}
	for _, server := range d.Unloaded {
		if len(d.Servers) == 0 {
			s.specs = append(s.specs, codec.Intent(server, host.Generic))
		} else {
			s.pass(server.Name, server.Node, "the entry stands where "+d.Host.Name+" does not load it; move it to the other servers")
		}
	}
}

func (s *Source) pass(name string, n *syntax.Node, why string) {
	s.passed = append(s.passed, Loss{name, codec.NewLoss(codec.Skipped, n, "%s", why)})
}

// dropRepeats keeps the last of the servers that share a name, as the hosts do.
func (s *Source) dropRepeats() {
	last := map[string]*syntax.Node{}
	for _, spec := range s.specs {
		last[spec.Name] = spec.Node
	}
	s.specs = slices.DeleteFunc(s.specs, func(spec codec.Spec) bool {
		if last[spec.Name] != spec.Node {
			s.pass(spec.Name, spec.Node, "a later entry has the same name, and is written instead; rename one of them")
		}
		return last[spec.Name] != spec.Node
	})
}
