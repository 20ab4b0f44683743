package lsp

import "go.lsp.dev/protocol"

func (s *server) codeLenses(d *document, _ *protocol.CodeLensParams) (any, error) {
	file, ok := s.workspace.describe(d)
	if !ok || file.Host == settingsHost || len(file.Servers) == 0 {
		return nil, nil
	}

	var lenses []protocol.CodeLens
	add := func(at protocol.Range, title, name string, args arguments) {
		args.URI = d.uri
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: newCommand(title, name, args)})
	}
	rootKey := d.rangeOf(file.RootKey)
	destinations := s.workspace.project(d).Destinations(d.path)
	usual := usualDestinations(destinations)
	for _, to := range usual {
		verb := "Create "
		if to.Exists {
			verb = "Update "
		}
		add(rootKey, verb+to.Label, commandGenerate, arguments{Hosts: []string{to.Host}})
	}
	if len(destinations) > 0 {
		add(rootKey, "Other host...", commandGenerate, arguments{})
	}
	for _, entry := range file.Servers {
		add(d.rangeOf(entry.NameSpan), "Test", commandTest, arguments{Server: &entry.Name})
	}
	return lenses, nil
}
