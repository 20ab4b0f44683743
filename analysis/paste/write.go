package paste

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// File is a config that text was pasted into.
type File struct {
	Tree *syntax.Document
	Host *host.Host
	codec.Config
	// User is set for one of the user's own files.
	User bool
}

// Fix returns the fix that makes entries of all the pieces. The error says, as advice, why there is none.
func (f File) Fix(found Found) (diag.Fix, error) {
	removals, places := found.removals(f.Tree)
	rest := File{Tree: parseLike(f.Tree, syntax.Apply(f.Tree.Text, removals)), Host: f.Host, User: f.User}
	if len(rest.Tree.Problems) > 0 {
		return diag.Fix{}, errors.New("repair the other syntax errors, and it can be made an entry")
	}
	if f.Host.Layout.Shape != host.Single {
		rest.Config = codec.Decode(rest.Tree.Root, f.Host, "")
	}
	w := newWriter(rest)
	for i, piece := range found.Pieces {
		entry := emptyEntry(rest.Tree, rest.Container, places[i])
		for _, spec := range piece.Specs {
			w.servers = append(w.servers, placed{spec: spec, snippet: piece.Snippet, entry: entry, offset: places[i]})
			entry = nil
		}
	}
	fix, err := w.fix()
	fix.Edits = compose(f.Tree.Text, removals, fix.Edits)
	return fix, err
}

// writer turns servers into entries of a file.
type writer struct {
	File
	*syntax.Editor
	servers []placed
	// inputs are the declarations that the file lacks, and added the entries for a root key that it lacks.
	inputs []any
	added  syntax.Members
	// tables holds the offsets at which one has been written.
	tables map[int]bool
	// names, variables and leftOut go into the fix's title.
	names, variables, leftOut []string
}

// placed is a server with where it goes: into an entry that exists, or else near an offset.
type placed struct {
	spec    codec.Spec
	snippet Snippet
	entry   *syntax.Node
	offset  int
	// stays holds what an entry that exists keeps.
	stays map[*syntax.Node]bool
}

func newWriter(f File) *writer {
	inputs := map[string]*syntax.Node{}
	maps.Copy(inputs, f.Inputs)
	f.Inputs = inputs
	return &writer{File: f, Editor: f.Tree.Edit(), tables: map[int]bool{}}
}

func (w *writer) fix() (diag.Fix, error) {
	layout := w.Host.Layout
	if layout.Shape == host.Single && len(w.servers) > 1 {
		return diag.Fix{}, fmt.Errorf("%s needs a file for each server", w.Host.Name)
	}
	var names []string
	var specs, others []codec.Spec
	for _, s := range w.Servers {
		names, others = append(names, s.Name), append(others, codec.Meaning(s, w.Host))
	}
	for _, s := range w.servers {
		names, specs = append(names, s.spec.Name), append(specs, s.spec)
	}
	names = codec.NameServers(names, w.Host)[len(w.Servers):]
	options := codec.EncodeOptions{User: w.User, Variables: codec.NameVariables(specs, others)}
	for i, s := range w.servers {
		if options.Name = names[i]; s.entry.IsMember() {
			options.Name = s.entry.Key
		}
		entry := codec.Encode(s.spec, w.Host, options)
		// In the user's own file, a secret is better than a placeholder for it.
		if copying := options; w.User && slices.ContainsFunc(entry.Losses, isManual) {
			copying.CopySecrets = true
			entry = codec.Encode(s.spec, w.Host, copying)
		}
		if entry.Skipped {
			return diag.Fix{}, errors.New(strings.TrimSuffix(entry.Losses[0].Message, " in the source"))
		}
		w.note(s, &entry)
		w.write(s, entry)
	}
	w.finish()
	edits, err := w.Edits()
	if err != nil {
		return diag.Fix{}, errors.New("write it as an entry")
	}
	return diag.Fix{Title: w.title(), Edits: edits, Variables: w.variables}, nil
}

func isManual(loss codec.Loss) bool { return loss.Kind == codec.Manual }

// note collects what the user has to know about an entry. What only its own host understands is put back, if this is that host.
func (w *writer) note(s placed, entry *codec.Entry) {
	w.names, w.leftOut = append(w.names, entry.Name), append(w.leftOut, s.snippet.beside...)
	pick, _ := w.Host.Writer(s.spec.Transport)
	own := codec.Variant(w.Host, codec.VariantOf(pick))
	for _, loss := range entry.Losses {
		switch n := loss.Node; {
		case loss.Variable != "":
			w.variables = append(w.variables, loss.Variable)
		case loss.Kind != codec.Dropped || n == s.spec.Node || !n.IsMember():
		case n.Parent == s.spec.Node && slices.Contains(s.spec.Unread, n) && own.Property(n.Key) != nil && !own.Property(n.Key).Forbidden:
			entry.Members = codec.Put(entry.Members, []string{n.Key}, n)
		default:
			w.leftOut = append(w.leftOut, n.Key)
		}
	}
}

func (w *writer) write(s placed, entry codec.Entry) {
	switch container := w.Container; {
	case s.entry != nil:
		reshape(w.Editor, s.entry, entry.Members, s.stays)
	case w.Host.Layout.Shape == host.Single:
		for _, member := range entry.Members {
			w.Add(w.Tree.Root, member.Key, member.Value)
		}
	case w.isBetweenTables(s.offset):
		w.writeTable(s.offset, entry)
	case container == nil || container == w.Tree.Root && len(w.Servers) == 0:
		w.added = append(w.added, syntax.Member{Key: entry.Name, Value: entry.Members})
	default:
		index := slices.IndexFunc(container.Children, func(n *syntax.Node) bool { return n.Span.Start >= s.offset })
		if index < 0 {
			index = len(container.Children)
		}
		w.Insert(container, index, entry.Name, entry.Members)
	}
	for _, id := range entry.Inputs {
		if w.Inputs[id] != nil {
			continue
		}
		var input any = codec.NewInput(id, true)
		if own := s.snippet.Inputs[id]; own != nil {
			input = own
		}
		w.inputs, w.Inputs[id] = append(w.inputs, input), s.spec.Node
	}
}

// isBetweenTables reports whether a server's table can stand at an offset in TOML, without taking the keys of another.
func (w *writer) isBetweenTables(offset int) bool {
	if !w.Tree.TOML || strings.HasPrefix(w.Tree.Raw(w.Container), "{") {
		return false
	}
	next := skipComments(strings.TrimSpace(w.Tree.Text[offset:]))
	return next == "" || next[0] == '['
}

func (w *writer) writeTable(offset int, entry codec.Entry) {
	table := syntax.NewTOML(codec.Put(nil, []string{w.Host.Layout.Key, entry.Name}, entry.Members))
	before, after := w.Tree.Text[:offset], w.Tree.Text[offset:]
	lastLine := ""
	if lines := strings.Split(before, "\n"); len(lines) > 1 {
		lastLine = strings.TrimSpace(lines[len(lines)-2])
	}
	spaceBefore, spaceAfter := lastLine != "" && lastLine[0] != '#', lineLength(after) > 0
	if w.tables[offset] {
		spaceBefore = !spaceAfter
	}
	if spaceBefore {
		table = "\n" + table
	}
	if spaceAfter {
		table += "\n"
	}
	w.tables[offset] = true
	w.Splice(syntax.Span{Start: offset, End: offset}, strings.ReplaceAll(table, "\n", w.Tree.Style().Newline))
}

// finish adds the root keys that the entries need.
func (w *writer) finish() {
	layout, root := w.Host.Layout, w.Top
	if len(w.added) > 0 {
		if layout.SchemaURL != "" && (root == nil || root.IsEmpty()) {
			w.Add(root, "$schema", layout.SchemaURL)
		}
		var servers any = w.added
		if layout.Shape == host.List {
			var list []any
			for _, member := range w.added {
				list = append(list, member.Value)
			}
			servers = list
		}
		w.Add(root, layout.Key, servers)
	}
	if w.InputList == nil && len(w.inputs) > 0 {
		w.Add(root, layout.Inputs, w.inputs)
		return
	}
	for _, input := range w.inputs {
		w.Add(w.InputList, "", input)
	}
}

func (w *writer) title() string {
	title := "Write it as server " + diag.Quote(w.names[0])
	if len(w.names) > 1 {
		title = fmt.Sprintf("Write it as %d servers", len(w.names))
	}
	if keys := distinct(w.leftOut); len(keys) > 0 {
		title += ", without " + diag.List(diag.QuoteAll(keys), "and")
	}
	if names := distinct(w.variables); len(names) > 0 {
		title += " (then set " + diag.List(names, "and") + ")"
	}
	return title
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
