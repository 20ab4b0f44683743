package launch

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

// Exposure is how a host presents the tools of one server to its model.
type Exposure struct {
	Tools []Tool
	Notes []string
}

// Tool is one tool of a server.
type Tool struct {
	Name, ExposedAs string
	Allowed         bool
}

func (e *Exposure) note(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

// Expose names and filters the tools that the servers offer. Both maps are by server name.
func Expose(d *project.Document, offered map[string][]string) map[string]*Exposure {
	exposures := map[string]*Exposure{}
	type owner struct{ server, tool string }
	taken, deadline := map[string]owner{}, time.Now().Add(matchLimit)
	for _, s := range d.Servers {
		names, ok := offered[s.Name]
		if !ok || exposures[s.Name] != nil {
			continue
		}
		e := &Exposure{}
		exposures[s.Name] = e
		for _, name := range names {
			e.Tools = append(e.Tools, Tool{name, ExposedName(d.Host, s, name), true})
		}
		e.applyLists(s, &d.Host.Tools, deadline)
		e.applyPatterns(d, s, deadline)
		for _, tool := range e.Tools {
			// Where the host's way of naming is not known, nothing can be said about the names.
			if !tool.Allowed || d.Host.Tools.Name == "" && !d.Host.Tools.Strict {
				continue
			}
			key := e.checkName(d.Host, s, tool.ExposedAs)
			if first, collides := taken[key]; collides {
				const message = "tool %s and tool %s of server %s collide as %s"
				e.note(message, diag.Quote(tool.Name), diag.Quote(first.tool), quoted(first.server), diag.Quote(tool.ExposedAs))
			} else {
				taken[key] = owner{s.Name, tool.Name}
			}
		}
	}
	return exposures
}

// ExposedName is the name under which a host's model sees a tool.
func ExposedName(h *host.Host, s *model.Server, tool string) string {
	if prefix := s.Text(model.Prefix); prefix != "" {
		return prefix + "_" + tool
	}
	if h.Tools.Name == "" {
		return tool
	}
	name := h.Tools.Spell(s.Name, tool)
	if h.Tools.Keep != "" {
		name = host.Replace(name, h.Tools.Keep, '_')
	}
	return name
}

// checkName notes what the host dislikes in a name, and returns the form in which it compares names.
func (e *Exposure) checkName(h *host.Host, s *model.Server, name string) string {
	if prefix := s.Value(model.Prefix); prefix != nil && slices.ContainsFunc(prefix.Vars, model.Var.Expanded) {
		return name
	}
	if limit := h.Tools.MaxLength; limit > 0 && len(name) > limit {
		outcome := "cannot use it"
		if h.Tools.Shortens {
			outcome = "cuts out its middle"
		}
		e.note("%s is longer than %d characters, so %s %s", diag.Quote(name), limit, h.Name, outcome)
	}
	if !h.Tools.Strict {
		return name
	}
	if host.Replace(name, "_-", '_') != name {
		e.note(`%s holds more than letters, digits, "_" and "-", so %s cannot use it`, diag.Quote(name), h.Name)
	}
	return strings.ReplaceAll(name, "-", "_")
}
