package layer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

func (server *LoadedServer) set(state State, cause Spot, format string, args ...any) {
	server.State = state
	server.Cause = cause
	server.Reason = secret.Redact(fmt.Sprintf(format, args...))
}

// At names a span as an editor's link does.
func (f *LoadedFile) At(span syntax.Span) string {
	return fmt.Sprintf("%s:%d", f.Name, f.Tree.Line(span.Start))
}

func (p Spot) String() string { return p.File.At(p.Span()) }

// Span is that of the key, where there is one.
func (p Spot) Span() syntax.Span {
	switch {
	case p.Node == nil:
		return syntax.Span{}
	case p.Node.IsMember():
		return p.Node.KeySpan
	}
	return p.Node.Span
}

// Spot is that of the entry.
func (server *LoadedServer) Spot() Spot { return Spot{server.File, server.Entry.Node} }

func (server *LoadedServer) fail(f *LoadedFile, fault diag.Finding) {
	server.set(Invalid, Spot{f, fault.Node}, "%s: %s", f.At(fault.Span), fault.Message)
}

// judge finds the fault that costs a whole file.
func (s *Setup) judge(f *LoadedFile) {
	if f.Document == nil {
		return
	}
	if problems := f.Tree.Problems; len(problems) > 0 {
		f.Fault = f.At(problems[0].Span) + ": " + secret.Redact(problems[0].Message)
		f.Unreadable = problems[0].Kind == syntax.Limit
		return
	}
	for _, finding := range s.findings(f) {
		// Servers under another key are lost, but nothing else is.
		isMisplaced := finding.Effect == diag.LoadsNothing && isAbout(finding, f.Misplaced)
		isLost := finding.Effect.LosesFile() && !isMisplaced
		awaitsMerge := s.Layers.Merge == host.MergeThenValidate && f.Plugin == nil && finding.Node != f.Container && finding.Node.Within(f.Container)
		if isLost && !awaitsMerge {
			f.Fault = f.At(finding.Span) + ": " + finding.Message
			return
		}
	}
	if !s.loader.ForCheck && s.loader.User != nil && s.Host.Syntax.Substitutes {
		s.findMissingFile(f)
	}
}

func isAbout(finding diag.Finding, n *syntax.Node) bool {
	if n == nil || finding.Node == nil {
		return false
	}
	return finding.Node.Within(n) || n.Within(finding.Node)
}

// findMissingFile looks for a file that the host puts into the text, and cannot do without.
func (s *Setup) findMissingFile(f *LoadedFile) {
	for _, server := range f.Servers {
		for value := range server.Strings(model.Expandable) {
			for _, v := range value.Vars {
				isNeeded := v.Source == model.FromFile && v.Expanded() && f.Host.Vars.Unset(v.Form, value.Role) == host.Fails
				if isNeeded && !strings.Contains(v.Name, "{") && !f.view.MayExist(path.Dir(f.Path), v.Name) {
					f.Fault = fmt.Sprintf("%s: the file %s does not exist", f.At(value.Node.Span), secret.Redact(diag.Quote(v.Name)))
				}
			}
		}
	}
}

// entries lists every entry, the strongest first. Those that the host drops before it merges have their state.
func (s *Setup) entries() []*LoadedServer {
	var all []*LoadedServer
	for _, f := range s.Files {
		if f.Document == nil {
			continue
		}
		faults := s.faultsByEntry(f)
		for _, entry := range slices.Backward(s.serversOf(f)) { // of two in one file, the last wins
			entry = qualified(f, entry)
			server := &LoadedServer{Name: entry.Name, File: f, Entry: entry, Merged: entry, faults: faults[entry.Node]}
			s.drop(server)
			all = append(all, server)
		}
		if f.Source.ByProject == "" {
			all = append(all, s.unloaded(f)...)
		} else if !s.loader.ForCheck && s.folder != "" {
			all = append(all, s.misfiled(f)...)
		}
	}
	for _, f := range s.Unread() {
		all = append(all, s.unloaded(f)...)
	}
	return all
}

// serversOf leaves out the entries in the sections of other sources, and of other projects.
func (s *Setup) serversOf(f *LoadedFile) []*model.Server {
	if !f.Source.Servers {
		return nil
	}
	section := cmp.Or(f.only, f.Container)
	if f.Source.ByProject != "" {
		section = s.writtenSection(f)
	}
	isOutside := func(entry *model.Server) bool { return !entry.Node.Within(section) }
	return append(slices.DeleteFunc(slices.Clone(f.Servers), isOutside), s.serverOfLine(f)...)
}

// serverOfLine makes an entry of the setting that holds a whole command line.
func (s *Setup) serverOfLine(f *LoadedFile) []*model.Server {
	line := codec.At(f.Tree.Root, s.Layers.ServerLine)
	words := model.Split(line.Str())
	if s.Layers.ServerLine == "" || f.Plugin != nil || len(words) == 0 {
		return nil
	}
	made := func(kind syntax.Kind, key, text string, children ...*syntax.Node) *syntax.Node {
		n := &syntax.Node{Kind: kind, Key: key, Text: text, KeySpan: line.KeySpan, Span: line.Span, Parent: line.Parent, Children: children}
		for _, child := range children {
			child.Parent = n
		}
		return n
	}
	var args []*syntax.Node
	for _, word := range words[1:] {
		args = append(args, made(syntax.String, "", word))
	}
	entry := made(syntax.Object, line.Parent.Key, "", made(syntax.String, "command", words[0]), made(syntax.Array, "args", "", args...))
	return []*model.Server{codec.DecodeServer(entry, f.Host)}
}

func (s *Setup) faultsByEntry(f *LoadedFile) map[*syntax.Node][]diag.Finding {
	faults := map[*syntax.Node][]diag.Finding{}
	for _, finding := range s.findings(f) {
		if !finding.Effect.Fatal() {
			continue
		}
		for n := finding.Node; n != nil; n = n.Parent {
			faults[n] = append(faults[n], finding)
		}
	}
	return faults
}

// drop gives an entry its state if the host passes it over, so that a weaker one of its name can run.
func (s *Setup) drop(server *LoadedServer) {
	f := server.File
	skipped := slices.IndexFunc(server.faults, func(fault diag.Finding) bool { return fault.Effect == diag.SkipsServer })
	strongest := s.Files[0]
	isAdministrators := f.Source.Managed && f.Plugin == nil
	ofPlugin := s.pluginVerdict(server)
	switch {
	case ofPlugin.Reason != "":
		server.obey(ofPlugin)
	case strongest.Source.FailsClosed && strongest.Fault != "" && !strongest.Unreadable:
		server.set(Off, Spot{}, "%s starts no server, because of %s; ask your administrator", s.Host.Name, strongest.Fault)
	case strongest.Source.Exclusive && !isAdministrators:
		server.set(Off, Spot{}, "%s shuts out all other servers; ask your administrator", strongest.Name)
	case f.File.HiddenBy != "" && f.view.Exists(path.Join(f.Root, f.File.HiddenBy)):
		hider := path.Join(f.Root, f.File.HiddenBy)
		server.set(Invalid, Spot{}, "%s reads %s instead of %s; move the server there", s.Host.Name, s.nameOf(hider), f.Name)
	case f.Fault != "":
		server.set(Invalid, Spot{}, "%s", f.Fault)
	case s.Layers.Together && s.rejected() != nil:
		server.set(Invalid, Spot{}, "%s loads its files together, and so none, because of %s", s.Host.Name, s.rejected().Fault)
	case f.File.Needs != "" && !f.view.Exists(path.Join(f.Root, f.File.Needs)):
		server.set(Invalid, Spot{}, "%s does not run without %s; add that file", s.Host.Name, f.File.Needs)
	case skipped >= 0:
		server.fail(f, server.faults[skipped])
	case s.Layers.IgnoresPartial && server.Entry.Transport == model.NoTransport:
		server.set(Invalid, Spot{}, "%s ignores an entry that only switches a server; repeat the whole entry in %s", s.Host.Name, f.Name)
	case f.Untrusted && !s.Layers.Trust.ForAll:
		s.waitForTrust(server)
	case f.Source.NeedsApproval && !s.Layers.ApprovesLast:
		s.applyApprovals(server)
	}
}

func (s *Setup) rejected() *LoadedFile {
	if i := slices.IndexFunc(s.Files, func(f *LoadedFile) bool { return f.Fault != "" && !f.Unreadable }); i >= 0 && !s.loader.ForCheck {
		return s.Files[i]
	}
	return nil
}

// unloaded lists the servers that a file holds where the host does not look.
func (s *Setup) unloaded(f *LoadedFile) []*LoadedServer {
	isReadTwice := f.Source.Servers && f.Host.Layout.Key != s.Host.Layout.Key
	container, entries := f.Misplaced, f.Unloaded
	if slices.Contains(s.unread, f) && f.Stray == nil { // it would be right under another name
		container = f.Container
		entries = f.Servers
	}
	if len(entries) == 0 || !f.Own || isReadTwice {
		return nil
	}
	fault := diag.Finding{Span: f.RootKey(), Message: s.Host.Name + " does not look for servers there"}
	findings := s.findings(f)
	if i := slices.IndexFunc(findings, func(finding diag.Finding) bool { return finding.Node == container }); i >= 0 {
		fault = findings[i]
	}
	var servers []*LoadedServer
	for _, entry := range entries {
		server := &LoadedServer{Name: entry.Name, File: f, Entry: entry, Merged: entry}
		server.fail(f, fault)
		servers = append(servers, server)
	}
	return servers
}

// misfiled lists the servers that are meant for this folder, under a key that the host does not look up.
func (s *Setup) misfiled(f *LoadedFile) []*LoadedServer {
	var servers []*LoadedServer
	for _, entry := range f.Servers {
		section := entry.Node.Parent.Parent
		folder := f.view.Locate(path.Clean(model.Slashed(section.Key)), f.Location)
		if folder == "" || section == s.writtenSection(f) || !project.Contains(s.root, folder) || !project.Contains(folder, s.folder) {
			continue
		}
		server := &LoadedServer{Name: entry.Name, File: f, Entry: entry, Merged: entry}
		key := Spot{f, section}
		server.set(Invalid, key, "%s does not look up the key at %s; file it under the exact path of the repository's root", s.Host.Name, key)
		servers = append(servers, server)
	}
	return servers
}
