package launch

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"mcpconf/analysis/internal/codec"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/syntax"
)

// matchLimit bounds the backtracking of one pattern on one name.
const matchLimit = 100 * time.Millisecond

// applyLists applies a server's own allow list, and then its deny list.
func (e *Exposure) applyLists(s *model.Server, rules *host.Tools) {
	for _, role := range []model.Role{model.AllowTools, model.DenyTools} {
		field := s.Field(role)
		if field == nil || field.Invalid {
			continue
		}
		listed := make([]bool, len(e.Tools))
		for _, filter := range field.Values {
			switch matched, err := e.matching(filter, rules); {
			case err != nil:
				e.note("%s in %q was not applied: %v", quoted(filter.Text), field.Node.Key, err)
			case len(matched) == 0:
				e.note("%s in %q matches no tool", quoted(filter.Text), field.Node.Key)
			default:
				for _, i := range matched {
					listed[i] = true
				}
			}
		}
		for i := range e.Tools {
			e.Tools[i].Allowed = e.Tools[i].Allowed && listed[i] == (role == model.AllowTools)
		}
	}
}

// matching returns the indexes of the tools that a filter names.
func (e *Exposure) matching(filter model.Value, rules *host.Tools) ([]int, error) {
	matches, err := matcher(filter, rules)
	if err != nil {
		return nil, err
	}
	var matched []int
	for i, tool := range e.Tools {
		if ok, err := matches(tool.Name); err != nil {
			return nil, errors.New("it takes too long to match")
		} else if ok {
			matched = append(matched, i)
		}
	}
	return matched, nil
}

func matcher(filter model.Value, rules *host.Tools) (func(tool string) (bool, error), error) {
	if rules.Matching != host.Regexp {
		return func(tool string) (bool, error) {
			isCall := rules.Calls && filter.Role == model.AllowTools && strings.HasPrefix(filter.Text, tool+"(")
			return tool == filter.Text || isCall || rules.Matching == host.ExactOrStar && filter.Text == "*", nil
		}, nil
	}
	if strings.Contains(filter.Text, "${") {
		return nil, errors.New("it holds a variable")
	}
	pattern, err := regexp2.Compile(filter.Text, regexp2.RE2) // the option adds Python's named groups
	if err != nil {
		return nil, errors.New("it is not a regular expression")
	}
	pattern.MatchTimeout = matchLimit
	return func(tool string) (bool, error) {
		match, err := pattern.FindStringMatch(tool)
		return match != nil && match.Index == 0, err
	}, nil
}

// applyPatterns applies the file's own globs over exposed names. The last that matches wins.
func (e *Exposure) applyPatterns(d *project.Document, s *model.Server) {
	rules := &d.Host.Tools
	if rules.Patterns == nil {
		return
	}
	for _, pattern := range rules.Patterns(d.Tree.Root) {
		if pattern.Parent.Parent != d.Tree.Root {
			continue // it holds for one agent only
		}
		matches, matched := glob(pattern.Key), false
		for i := range e.Tools {
			if matches(e.Tools[i].ExposedAs) {
				e.Tools[i].Allowed, matched = !denies(pattern), true
			}
		}
		if !matched && addressee(d, pattern.Key) == s {
			e.note("%s in %q matches no tool", quoted(pattern.Key), pattern.Parent.Key)
		}
	}
	if rules.DeniesAll != nil && rules.DeniesAll(d.Tree.Root) {
		for i := range e.Tools {
			e.Tools[i].Allowed = false
		}
	}
}

func denies(rule *syntax.Node) bool {
	if rule.Kind == syntax.Object {
		return rule.Get("*").Str() == "deny"
	}
	return rule.Text == "false" || rule.Text == "deny"
}

// addressee returns the server that a pattern is evidently about: the one with the longest name that it starts with.
func addressee(d *project.Document, pattern string) (found *model.Server) {
	pattern = host.Replace(strings.TrimPrefix(pattern, "mcp__"), "-", '_') + "_"
	for _, s := range d.Servers {
		if strings.HasPrefix(pattern, host.Replace(s.Name, "-", '_')+"_") && (found == nil || len(s.Name) > len(found.Name)) {
			found = s
		}
	}
	return found
}

func glob(pattern string) func(name string) bool {
	compiled, err := regexp.Compile("^" + codec.GlobExpression(pattern) + "$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}
