package plan

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/paste"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// source is a file, or a folder of them, that is generated from.
type source struct {
	// Document is the file, or the first in the folder.
	*project.Document
	specs []codec.Spec
	// inFolders are the entries that a user's file holds for one folder only.
	inFolders []codec.Spec
	// skipped are the entries that no target gets.
	skipped []Loss
	// errors are those of the source's files.
	errors []sourceError
	// whole is set when the source lists all of a project's servers, and is not one definition among others.
	whole bool
	// unusable says why no server can be taken from it. For a server.json, notes say what the server does not show.
	unusable string
	notes    []string
}

// sourceError has no server when it is about the whole file.
type sourceError struct {
	diag.Finding
	in *project.Document
	// subject is how a message calls the file.
	subject string
}

func (s *source) names() []string {
	names := make([]string, len(s.specs))
	for i, spec := range s.specs {
		names[i] = spec.Name
	}
	return names
}

// refusal says why the chosen servers cannot be taken from the source, or returns "".
func (s *source) refusal(chosen []string) string {
	for _, e := range s.errors {
		if e.Server == "" || isChosen(chosen, e.Server) {
			return e.subject + " has an error, at " + atLine(e.in.Tree, e.Span, e.Message)
		}
	}
	return s.unusable
}

// read loads a source, as the host does or, when that is nil, as the one that its path and content tell.
func (p Planner) read(name string, as *host.Host) (*source, error) {
	names, isFolder, err := p.filesOf(name, as)
	if err != nil {
		return nil, err
	}
	s := &source{}
	for _, file := range names {
		d, err := p.Files.Load(file, as)
		if err != nil {
			return nil, err
		}
		s.Document = cmp.Or(s.Document, d)
		if len(d.Tree.Problems) == 0 && paste.IsRecord(d.Tree.Root) {
			s.Document = p.Files.Parse(d.Path, "{}", host.Generic) // none of its keys is a config's
			s.takeRecord(d.Tree.Root)
			continue
		}
		subject := "it"
		if isFolder {
			subject = path.Base(file)
		}
		if problems := d.Tree.Problems; len(problems) > 0 { // no setting can excuse a syntax error
			s.errors = append(s.errors, sourceError{diag.Finding{Span: problems[0].Span, Message: problems[0].Message}, d, subject})
		} else if !d.Silent() {
			for _, f := range p.errors(d) {
				s.errors = append(s.errors, sourceError{f, d, subject})
			}
		}
		if d.Host != nil {
			s.add(p.Files, d)
			s.whole = isFolder || d.Host.Layout.Shape != host.Single
		}
	}
	s.dropRepeats()
	p.placeSource(s)
	return s, nil
}

// filesOf returns a file itself, or the definitions in a folder: their own, or one above that.
func (p Planner) filesOf(name string, as *host.Host) (names []string, isFolder bool, err error) {
	if info, err := fs.Stat(p.Files.FS, name); err != nil || !info.IsDir() {
		return []string{name}, false, nil //nolint:nilerr // it may be an unsaved buffer; if not, loading reports the error
	}
	for _, h := range host.All {
		if h.Layout.Shape != host.Single || len(host.FilesOf(h)) == 0 || cmp.Or(as, h) != h {
			continue
		}
		for rest, more := host.FilesOf(h)[0].Path, true; more; _, rest, more = strings.Cut(rest, "/") {
			names = p.Files.Glob(path.Join(name, rest))
			names = slices.DeleteFunc(names, func(file string) bool { return as == nil && p.Files.Owner(file) != h })
			if len(names) > 0 {
				return names, true, nil
			}
		}
	}
	return nil, true, fmt.Errorf("%s is a folder with no server definitions in it; name a config file", path.Base(name))
}

// syntaxFault describes the first thing that keeps a document from parsing, or returns "".
func syntaxFault(tree *syntax.Document) string {
	if len(tree.Problems) == 0 {
		return ""
	}
	return atLine(tree, tree.Problems[0].Span, tree.Problems[0].Message)
}

// atLine puts the number of its line before a message, and takes any secret out of it.
func atLine(tree *syntax.Document, span syntax.Span, message string) string {
	return fmt.Sprintf("line %d: %s", tree.Line(span.Start), secret.Redact(message))
}

func (s *source) add(files *project.Project, d *project.Document) {
	patterns := indexPatterns(d, nil)
	first := len(s.specs)
	for _, server := range d.Servers {
		if !server.Node.Within(d.Container) {
			s.skip(server.Name, server.Node, "the entry holds for one folder only; "+files.Advice("name it with --server to copy it", `choose "Copy server" in it`))
			s.inFolders = append(s.inFolders, codec.IntendedMeaning(server, d.Host))
			continue
		}
		spec := codec.IntendedMeaning(server, d.Host)
		spec.Settings = append(spec.Settings, patterns.filterOf(server.Name).settings()...)
		s.specs = append(s.specs, spec)
	}
	for _, server := range d.Unloaded {
		if len(d.Servers) == 0 {
			s.specs = append(s.specs, codec.IntendedMeaning(server, host.Generic))
		} else {
			s.skip(server.Name, server.Node, "the entry stands where "+d.Host.Name+" does not load it; move it to the other servers")
		}
	}
	reportMentions(d, s.specs[first:])
}

// takeFromFolders adds the chosen servers that only one folder's section defines.
func (s *source) takeFromFolders(chosen []string) error {
	for _, name := range chosen {
		found := slices.DeleteFunc(slices.Clone(s.inFolders), func(spec codec.Spec) bool { return spec.Name != name })
		if len(found) == 0 || slices.Contains(s.names(), name) {
			continue
		}
		for _, other := range found {
			if !codec.Holds(other.Node, found[0].Node) {
				return fmt.Errorf("%s has different servers named %s for several folders; rename one", path.Base(s.Path), diag.Quote(name))
			}
		}
		s.specs = append(s.specs, found[0])
		s.skipped = slices.DeleteFunc(s.skipped, func(loss Loss) bool { return loss.Server == name })
	}
	return nil
}

func (s *source) skip(name string, n *syntax.Node, why string) {
	s.skipped = append(s.skipped, Loss{Server: name, Loss: codec.NewLoss(codec.Skipped, n, "%s", why)})
}

// dropRepeats keeps the last of the servers that share a name, as the hosts do.
func (s *source) dropRepeats() {
	last := map[string]*syntax.Node{}
	for _, spec := range s.specs {
		last[spec.Name] = spec.Node
	}
	s.specs = slices.DeleteFunc(s.specs, func(spec codec.Spec) bool {
		if last[spec.Name] != spec.Node {
			s.skip(spec.Name, spec.Node, "a later entry has the same name, and is written instead; rename one of them")
		}
		return last[spec.Name] != spec.Node
	})
}
