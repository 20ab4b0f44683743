package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"mcpconf/analysis/host"
)

// Our plug-ins send these requests, each with [arguments].
const (
	methodList         = "mcpconf/list"
	methodFile         = "mcpconf/file"
	methodDestinations = "mcpconf/destinations" // for a picker of the plug-in's own
	methodPreview      = "mcpconf/preview"      // what [commandGenerate] would do
)

// methodChanged tells a plug-in to ask for the list again.
const methodChanged = "mcpconf/changed"

type listing struct {
	Hosts       []listedHost       `json:"hosts"`
	Differences []listedDifference `json:"differences"`
}

type listedHost struct {
	Host    string         `json:"host"`
	Name    string         `json:"name"`
	Fatal   string         `json:"fatal"`
	Servers []listedServer `json:"servers"`
}

type listedServer struct {
	Name   string         `json:"name"`
	Group  string         `json:"group"`
	State  string         `json:"state"`
	Reason string         `json:"reason"`
	Target string         `json:"target"`
	From   string         `json:"from"`
	URI    uri.URI        `json:"uri"`
	Range  protocol.Range `json:"range"`
	Test   string         `json:"test"`
}

type listedDifference struct {
	Server  string   `json:"server"`
	Hosts   []string `json:"hosts"`
	Message string   `json:"message"`
}

func (s *server) list(d *document, _ *arguments) (any, error) {
	w := &s.workspace
	found := w.loader().List(w.root(d), nil)
	var result listing
	locate := w.locator(d)
	for _, h := range found.Hosts {
		row := listedHost{Host: h.Host, Name: h.Name, Fatal: plain(h.Fatal)}
		for _, entry := range h.Servers {
			at := locate(entry.Path, entry.NameSpan)
			var tested testResult
			if len(w.tests[entry.Path]) > 0 {
				tested, _ = w.testOf(w.files().Config(entry.Path), entry.Name)
			}
			row.Servers = append(row.Servers, listedServer{
				Name: plain(entry.Name), Group: plain(entry.Group), State: string(entry.State), Reason: plain(entry.Reason),
				Target: plain(entry.Target), From: entry.From, URI: at.URI, Range: at.Range, Test: tested.brief,
			})
		}
		result.Hosts = append(result.Hosts, row)
	}
	for _, difference := range found.Differences {
		result.Differences = append(result.Differences, listedDifference{plain(difference.Server), difference.Hosts, plain(difference.Message)})
	}
	return result, nil
}

func (s *server) file(d *document, _ *arguments) (any, error) {
	file := s.workspace.config(d)
	if file == nil {
		return nil, nil
	}
	return map[string]any{"host": file.Host.ID, "name": host.NameOf(file.Host.ID), "sync": s.workspace.files().SyncSource(file.Root) != ""}, nil
}

func (s *server) destinations(d *document, _ *arguments) (any, error) {
	var all []map[string]any
	for _, to := range s.workspace.destinations(d, true) {
		all = append(all, map[string]any{
			"host": to.Host, "name": to.Name, "label": to.Label, "main": to.Main, "exists": to.Exists, "user": to.User,
		})
	}
	return all, nil
}
