package layer

import (
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// Copy is a server as one host has it.
type Copy struct {
	Host *host.Host
	*model.Server
}

// Match finds the copies of each server in several lists: by name, and then by URL or package where each side
// has just one unmatched entry with it. A group has a place for each list, which is nil where that has no copy.
func Match(lists [][]Copy) [][]*Copy {
	var groups [][]*Copy
	byName := map[string]int{}
	for side, list := range lists {
		for i := range list {
			at, seen := byName[list[i].Name]
			if !seen {
				at = len(groups)
				groups = append(groups, make([]*Copy, len(lists)))
				byName[list[i].Name] = at
			}
			if groups[at][side] == nil {
				groups[at][side] = &list[i]
			}
		}
	}

	identities := make([]string, len(groups))
	byIdentity := map[string][]int{}
	for i, group := range groups {
		identities[i] = identity(first(group))
		byIdentity[identities[i]] = append(byIdentity[identities[i]], i)
	}
	var matched [][]*Copy
	for i, group := range groups {
		same := byIdentity[identities[i]]
		if group == nil {
			continue
		}
		if identities[i] != "" && same[0] == i && len(same) <= len(lists) {
			join(groups, same)
		}
		matched = append(matched, groups[i])
	}
	return matched
}

// join makes one group of several, unless some list has a copy in two of them.
func join(groups [][]*Copy, same []int) {
	joined := make([]*Copy, len(groups[same[0]]))
	for _, i := range same {
		for side, c := range groups[i] {
			if c != nil && joined[side] != nil {
				return
			}
			if c != nil {
				joined[side] = c
			}
		}
	}
	for _, i := range same {
		groups[i] = nil
	}
	groups[same[0]] = joined
}

func first(group []*Copy) *Copy {
	for _, c := range group {
		if c != nil {
			return c
		}
	}
	return nil
}

// identity is the URL or the package of a server, or "".
func identity(c *Copy) string {
	if url := address(c.Server, codec.Meaning(c.Server, c.Host)); url != nil {
		return strings.TrimSuffix(url.Meaning(), "/")
	}
	return c.Line().Package().Name
}

// address returns the URL that a server dials, itself or through mcp-remote, or nil.
func address(s *model.Server, spec codec.Spec) codec.Template {
	if items := spec.Items(model.URL); len(items) > 0 {
		return items[0].Value
	}
	if _, bridged := s.Line().Bridge(); bridged {
		for _, arg := range spec.Items(model.Args) {
			if strings.HasPrefix(arg.Value.String(), "http") {
				return arg.Value
			}
		}
	}
	return nil
}
