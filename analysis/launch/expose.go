package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

// Exposure is how a host presents the tools of one server to its model.
type Exposure struct {
	Tools []Tool
	// Notes name tools that collide or are too long, and filters that match nothing.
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

// Unchanged is the exposure of tools that no config names or filters.
func Unchanged(tools []string) Exposure {
	var e Exposure
	for _, name := range tools {
		e.Tools = append(e.Tools, Tool{Name: name, ExposedAs: name, Allowed: true})
	}
	return e
}

// Expose applies a file's prefixes and filters to the tools that its servers offer. Both maps are by server name.
func Expose(d *project.Document, offered map[string][]string) map[string]*Exposure {
	exposures := map[string]*Exposure{}
	taken := map[string]toolOwner{}
	deadline := time.Now().Add(matchLimit)
	for _, s := range d.Servers {
		names, ok := offered[s.Name]
		if !ok || exposures[s.Name] != nil {
			continue
		}
		e := &Exposure{}
		exposures[s.Name] = e
		for _, name := range names {
			e.Tools = append(e.Tools, Tool{Name: name, ExposedAs: ExposedName(d.Host, s, name), Allowed: true})
		}
		e.applyLists(s, &d.Host.Tools, deadline)
		e.applyPatterns(d, s, deadline)
		if knowsNaming := d.Host.Tools.Name != "" || d.Host.Tools.Strict; knowsNaming {
			e.checkNames(d.Host, s, taken)
		}
	}
	return exposures
}

// toolOwner is the first tool to be exposed under some name.
type toolOwner struct{ server, tool string }

// checkNames notes the names that the host dislikes or that are taken, and takes the others.
func (e *Exposure) checkNames(h *host.Host, s *model.Server, taken map[string]toolOwner) {
	for _, tool := range e.Tools {
		if !tool.Allowed {
			continue
		}
		key := e.checkName(h, s, tool.ExposedAs)
		if first, collides := taken[key]; collides {
			const message = "tool %s and tool %s of server %s collide as %s"
			e.note(message, diag.Quote(tool.Name), diag.Quote(first.tool), quoted(first.server), diag.Quote(tool.ExposedAs))
		} else {
			taken[key] = toolOwner{s.Name, tool.Name}
		}
	}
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

// matchLimit bounds the time that all the patterns of a file may spend backtracking.
const matchLimit = 500 * time.Millisecond

// applyLists applies a server's own allow list, and then its deny list.
func (e *Exposure) applyLists(s *model.Server, rules *host.Tools, deadline time.Time) {
	for _, role := range []model.Role{model.AllowTools, model.DenyTools} {
		field := s.Field(role)
		if field == nil || field.Invalid {
			continue
		}
		listed := make([]bool, len(e.Tools))
		for _, item := range field.Values {
			matched, err := e.matching(rules.Read(item.Text, role), func(t Tool) string { return t.Name }, deadline)
			if err != nil {
				e.note("%s in %q was not applied: %v", quoted(item.Text), field.Node.Key, err)
			} else if len(matched) == 0 {
				e.note("%s in %q matches no tool", quoted(item.Text), field.Node.Key)
			}
			for _, i := range matched {
				listed[i] = true
			}
		}
		for i, isListed := range listed {
			isDenied := isListed && role == model.DenyTools
			isLeftOut := !isListed && role == model.AllowTools
			if isDenied || isLeftOut {
				e.Tools[i].Allowed = false
			}
		}
	}
}

// matching returns the indexes of the tools that a filter names.
func (e *Exposure) matching(filter host.Filter, nameOf func(Tool) string, deadline time.Time) ([]int, error) {
	if filter.Match != host.ByName && strings.Contains(filter.Text, "${") {
		return nil, errors.New("it holds a variable")
	}
	pattern, err := regexp2.Compile(filter.Regexp(), regexp2.RE2) // the option adds Python's named groups
	if err != nil {
		return nil, errors.New("it is not a regular expression")
	}
	var matched []int
	for i, tool := range e.Tools {
		if filter.Match != host.ByName {
			pattern.MatchTimeout = time.Until(deadline)
		}
		if pattern.MatchTimeout <= 0 {
			return nil, errTooSlow
		}
		if match, err := pattern.FindStringMatch(nameOf(tool)); err != nil {
			return nil, errTooSlow
		} else if match != nil && match.Index == 0 {
			matched = append(matched, i)
		}
	}
	return matched, nil
}

var errTooSlow = errors.New("the file's patterns take too long to match")

// applyPatterns applies the file's own globs over exposed names.
func (e *Exposure) applyPatterns(d *project.Document, s *model.Server, deadline time.Time) {
	for _, pattern := range d.Patterns {
		if pattern.OtherAgent {
			continue
		}
		matched, err := e.matching(host.Glob(pattern.Glob), func(t Tool) string { return t.ExposedAs }, deadline)
		for _, i := range matched {
			e.Tools[i].Allowed = pattern.Shows
		}
		if err != nil {
			e.note("%s was not applied: %v", quoted(pattern.Glob), err)
		} else if len(matched) == 0 && d.ServerOf(pattern) == s {
			e.note("%s in %q matches no tool", quoted(pattern.Glob), pattern.Setting())
		}
	}
}
