package layer

import (
	"fmt"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Verdict is what the lists of allowed and denied servers, and the other switches that come after the merge, say of one server.
type Verdict struct {
	// Reason says which setting blocks the server, and what to do. It is empty when none does.
	Reason string
	// Cause is the item that denies the server, or the list that does not allow it.
	Cause Spot
}

// Verdict judges a server as if it ran another command line, which has its variables as written. With nil, it judges the server as it is.
func (s *Setup) Verdict(server *LoadedServer, command []string) Verdict {
	for _, setting := range s.switches {
		isLimit := setting.Does == host.Allows || setting.Does == host.Restricts
		applies := isLimit || setting.Does == host.Disables
		if !applies || setting.picks == nil {
			continue
		}
		subject := s.subject(server, command)
		if setting.Spares != nil && setting.Spares(subject) {
			continue
		}
		item := setting.picks(subject)
		switch {
		case item != nil && !isLimit:
			return s.switchedOff(setting, item)
		case item == nil && isLimit:
			list := setting.listWithout(server.Name)
			return Verdict{fmt.Sprintf("%s at %s does not let it start; %s", diag.Quote(setting.Key), list, list.remedy("add it there")), list}
		}
	}
	return Verdict{}
}

// CommandItems returns the items of all allow and deny lists that spell out a server's command line, each as its list of words.
// Whatever changes that line has to change these too.
func (s *Setup) CommandItems(server *LoadedServer) []Spot {
	subject := s.subject(server, nil)
	var found []Spot
	for _, setting := range s.switches {
		for _, list := range setting.values {
			for _, item := range list.Node.Items() {
				if words := setting.pickAlone(item, subject); words.Is(syntax.Array) {
					found = append(found, Spot{list.File, words})
				}
			}
		}
	}
	return found
}

func (setting *setting) pickAlone(item *syntax.Node, subject host.Subject) *syntax.Node {
	if setting.picks == nil {
		return nil
	}
	return setting.Match([]*syntax.Node{item})(subject)
}

func (s *Setup) subject(server *LoadedServer, command []string) host.Subject {
	subject := host.Subject{Name: server.Name, Managed: server.File.Source.Managed}
	subject.Expand = func(text string) string { return s.expand(server.File, text) }
	if plugin := server.File.Plugin; plugin != nil {
		subject.Managed = false
		subject.Plugin = plugin.ID
	}
	for value := range server.Merged.Strings(model.Command | model.Args | model.URL) {
		if value.Role == model.URL {
			subject.URL = subject.Expand(value.Text)
		} else if command == nil {
			subject.Command = append(subject.Command, subject.Expand(value.Text))
		}
	}
	for _, word := range command {
		subject.Command = append(subject.Command, subject.Expand(word))
	}
	return subject
}

// remedy is the advice for someone who may change the spot's file.
func (p Spot) remedy(advice string) string {
	if p.File.Source.Managed {
		return "ask your administrator"
	}
	return advice
}
