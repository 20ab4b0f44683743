package launch

import (
	"errors"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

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
		if pattern.OneAgent {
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
