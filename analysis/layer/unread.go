package layer

import (
	"fmt"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/secret"
)

// Unread opens the files in which people put servers, and which the host does not read. Check has its own rule for them.
func (s *Setup) Unread() []*LoadedFile {
	if s.loader.ForCheck || s.folder == "" || s.unread != nil {
		return s.unread
	}
	s.unread = []*LoadedFile{}
	for _, folder := range slices.Compact([]string{s.folder, s.root, s.loader.Files.Home()}) {
		view := s.viewOf("", folder)
		if view == nil || folder == "" {
			continue
		}
		for _, d := range view.UnreadFiles(host.ByID(s.Host.ID), folder) {
			isThis := func(f *LoadedFile) bool { return f.Location == d.Path }
			if d.Stray != nil || !slices.ContainsFunc(s.Files, isThis) {
				s.unread = append(s.unread, &LoadedFile{Document: d, Location: d.Path, Name: s.nameOf(d.Path), Source: &host.Source{}, Own: true, view: view})
			}
		}
	}
	return s.unread
}

// Elsewhere returns the servers that the user's files give only to other projects.
func (s *Setup) Elsewhere() []*LoadedServer {
	isHere := map[string]bool{}
	for _, server := range s.Servers {
		isHere[server.Name] = true
	}
	var servers []*LoadedServer
	for _, f := range s.Files {
		if f.Document == nil || f.Source.ByProject == "" {
			continue
		}
		for _, entry := range f.Servers {
			if isHere[entry.Name] {
				continue
			}
			reason := fmt.Sprintf("it was added for %s only; start %s there, or add it here too", entry.Node.Parent.Parent.Key, s.Host.Name)
			server := &LoadedServer{Name: entry.Name, File: f, Entry: entry, Merged: entry, State: Off, Reason: secret.Redact(reason)}
			server.Winner = server
			servers = append(servers, server)
		}
	}
	return servers
}

// IsCopy reports whether an entry says what the one that wins says.
func (server *LoadedServer) IsCopy() bool {
	f := server.File
	written := &Copy{f.Host, server.Entry}
	if owner := f.view.Owner(f.Location); !f.Own && owner != nil { // its variables are spelt for that host
		written = &Copy{owner, codec.DecodeServer(server.Entry.Node, owner)}
	}
	return len(Differences([]*Copy{{server.Winner.File.Host, server.Winner.Merged}, written})) == 0
}

// Knows reports whether a file is one that the host reads, or one that is meant for it in vain.
func (s *Setup) Knows(name string) bool {
	return slices.ContainsFunc(slices.Concat(s.Files, s.Unread()), func(f *LoadedFile) bool { return f.Location == name })
}

// NameOf spells a path as the files of a host that starts in a folder are spelt.
func (l Loader) NameOf(name, folder string) string {
	s := &Setup{Layers: &host.Layers{}, loader: l, folder: folder, root: folder}
	s.findRoot()
	return s.nameOf(name)
}
