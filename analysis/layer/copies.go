package layer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

// Copy is a server as one host has it.
type Copy struct {
	Host *host.Host
	*model.Server
}

// Match finds the copies of each server in several lists: by name, and then by the name in another case or by URL or package,
// where each side has just one unmatched entry with it. A group has a place for each list, which is nil where that has no copy.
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
	groups = joinBy(groups, func(c *Copy) string { return strings.ToLower(c.Name) })
	return joinBy(groups, identity)
}

// joinBy joins the groups that have one key, unless that is "".
func joinBy(groups [][]*Copy, keyOf func(*Copy) string) [][]*Copy {
	byKey := map[string][]int{}
	for i, group := range groups {
		key := keyOf(cmp.Or(group...))
		byKey[key] = append(byKey[key], i)
	}
	for key, same := range byKey {
		if key != "" && len(same) > 1 {
			join(groups, same)
		}
	}
	return slices.DeleteFunc(groups, func(group []*Copy) bool { return group == nil })
}

// join makes one group of several, unless some list has a copy in two of them.
func join(groups [][]*Copy, same []int) {
	joined := make([]*Copy, len(groups[same[0]]))
	for _, i := range same {
		for side, c := range groups[i] {
			if c != nil && joined[side] != nil {
				return
			}
			joined[side] = cmp.Or(c, joined[side])
		}
	}
	for _, i := range same {
		groups[i] = nil
	}
	groups[same[0]] = joined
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

// Differences says how the copies of a server differ in name, in what they run or contact, and in what they are given.
// Spelling is no difference. It repeats no value of the environment or of a header.
func Differences(group []*Copy) []string {
	copies := slices.DeleteFunc(slices.Clone(group), func(c *Copy) bool { return c == nil })
	var found []string
	if sides := split(copies, func(c *Copy) string { return c.Name }); len(sides) > 1 {
		found = append(found, "named "+contrast(sides, func(c *Copy) string { return diag.Quote(c.Name) }))
	}
	copies = slices.DeleteFunc(copies, func(c *Copy) bool { return c.Transport == model.NoTransport })
	if len(copies) < 2 {
		return found
	}
	specs := map[*Copy]codec.Spec{}
	for _, c := range copies {
		specs[c] = codec.Meaning(c.Server, c.Host)
	}
	if sides := split(copies, func(c *Copy) string { return target(c.Server, specs[c]) }); len(sides) > 1 {
		found = append(found, contrast(sides, func(c *Copy) string { return cmp.Or(launch.Target(c.Server), "nothing to run") }))
	}
	// The arguments of mcp-remote are not compared with another host's headers.
	copies = slices.DeleteFunc(copies, func(c *Copy) bool {
		_, bridged := c.Line().Bridge()
		return bridged
	})
	found = append(found, mapDifferences(copies, specs, model.Env, "the variable")...)
	found = append(found, mapDifferences(copies, specs, model.Headers, "the header")...)
	for i := range found {
		found[i] = secret.Redact(found[i])
	}
	return found
}

func mapDifferences(copies []*Copy, specs map[*Copy]codec.Spec, role model.Role, noun string) []string {
	copies = slices.DeleteFunc(slices.Clone(copies), func(c *Copy) bool { return codec.UnusedBy(c.Transport).Has(role) })
	values := map[string]map[*Copy]codec.Template{}
	names := map[string]string{}
	for _, c := range copies {
		spec := specs[c]
		for _, item := range spec.Items(role) {
			key := codec.NameIn(role, item.Name)
			if values[key] == nil {
				values[key] = map[*Copy]codec.Template{}
				names[key] = item.Name
			}
			values[key][c] = item.Value
		}
	}
	var found []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		setting := slices.DeleteFunc(slices.Clone(copies), func(c *Copy) bool { return values[key][c] == nil })
		lacks := func(c *Copy) bool {
			inherits := role == model.Env && c.Host.Vars.Inherited && !values[key][setting[0]].Literal()
			return values[key][c] == nil && !inherits
		}
		sides := split(setting, func(c *Copy) string { return meaning(values[key][c]) })
		subject := noun + " " + diag.Quote(names[key])
		switch {
		case slices.ContainsFunc(copies, lacks):
			found = append(found, fmt.Sprintf("%s is set only in %s", subject, hostNames(setting)))
		case len(sides) > 1:
			found = append(found, fmt.Sprintf("%s has another value in %s than in %s", subject, hostNames(sides[1]), hostNames(sides[0])))
		}
	}
	return found
}

func target(s *model.Server, spec codec.Spec) string {
	if url := address(s, spec); url != nil {
		return meaning(url)
	}
	var words []string
	for _, item := range slices.Concat(spec.Items(model.Command), spec.Items(model.Args)) {
		words = append(words, meaning(item.Value))
	}
	return strings.Join(words, "\n")
}

// meaning takes a path from the project folder for a relative one, and an input for the variable that stands in for it.
func meaning(value codec.Template) string {
	var text strings.Builder
	for _, part := range value {
		v := part.Var
		switch {
		case v == nil:
			text.WriteString(part.Meaning())
		case v.Source == model.ProjectFolder:
			text.WriteString(".")
		case v.Source == model.FromInput, v.Source == model.FromEnv:
			text.WriteString(codec.Variable(strings.ToUpper(strings.ReplaceAll(v.Name, "-", "_"))).Meaning())
		default:
			text.WriteString(part.Meaning())
		}
	}
	return strings.TrimPrefix(text.String(), "./")
}

// split groups the items that have one key, in the order in which they come.
func split[T any](items []T, keyOf func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := index[key]; !seen {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], item)
	}
	return groups
}

func contrast(sides [][]*Copy, show func(*Copy) string) string {
	var clauses, shown []string
	for _, side := range sides {
		text := show(side[0])
		if slices.Contains(shown, text) { // a masked secret differs, or one host expands what another does not
			text = "what looks the same has another value"
		}
		clauses = append(clauses, text+" in "+hostNames(side))
		shown = append(shown, text)
	}
	return strings.Join(clauses, ", but ")
}

func hostNames(copies []*Copy) string {
	var names []string
	for _, c := range copies {
		names = append(names, c.Host.Name)
	}
	return diag.List(names, "and")
}
