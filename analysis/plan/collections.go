package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// mergeCommand treats the program and its arguments as one list, in whichever of the two forms the entry has it.
func (c *comparison) mergeCommand() {
	had := slices.Concat(texts(c.have.Values(model.Command)), texts(c.have.Values(model.Args)))
	line := slices.Concat(texts(c.want.Values(model.Command)), texts(c.want.Values(model.Args)))
	if !slices.Equal(had, line) {
		c.keepOwnArguments(had, line)
	}
	if slices.Equal(had, line) {
		return
	}
	role := model.Args
	if len(had) == 0 || had[0] != line[0] {
		role = model.Command
	}
	command, _ := c.binding(model.Command)
	args, hasArgs := c.binding(model.Args)
	entry := c.have.Node
	program, list := entry.Get(command.Keys...), entry.Get(args.Keys...)
	c.do(role, func(p *patch) {
		if program.Is(syntax.Array) && command.Joined {
			p.SetStrings(program, line)
			return
		}
		if keptApart := hasArgs && program.Is(syntax.String); command.Joined && !keptApart {
			p.put(entry, command.Keys, line)
			return
		}
		p.put(entry, command.Keys, line[0])
		switch wanted := len(line) > 1 || args.Always; {
		case !wanted && list != nil:
			p.remove(list)
		case list.Is(syntax.Array):
			p.SetStrings(list, line[1:])
		case wanted:
			p.put(entry, args.Keys, line[1:])
		}
	})
}

// keepOwnArguments copies into line the arguments of the target that can stay, as long as the program is the same.
func (c *comparison) keepOwnArguments(had, line []string) {
	have := slices.Concat(c.haveSpec.Items(model.Command), c.haveSpec.Items(model.Args))
	want := slices.Concat(c.wantSpec.Items(model.Command), c.wantSpec.Items(model.Args))
	if len(have) != len(had) || len(want) != len(line) || len(have) == 0 || !c.keeps(model.Command, have[0], want[0]) {
		return
	}
	line[0] = had[0]
	keep := func(from, to int) bool {
		// An option is never a value that the user has filled in.
		kept := strings.HasPrefix(had[from], "-") == strings.HasPrefix(line[to], "-") && c.keeps(model.Args, have[from], want[to])
		if kept {
			line[to] = had[from]
		}
		return kept
	}
	start, end := syntax.CommonEnds(had, line, func(a, b string) bool { return a == b })
	from, to := indexes(start, len(had)-end), indexes(start, len(line)-end)
	start, end = syntax.CommonEnds(from, to, keep)
	afterOption := map[string]int{}
	for _, i := range from[start : len(from)-end] {
		if strings.HasPrefix(had[i-1], "-") {
			afterOption[had[i-1]] = i
		}
	}
	for _, j := range to[start : len(to)-end] {
		if i, ok := afterOption[line[j-1]]; ok && keep(i, j) {
			delete(afterOption, line[j-1])
		}
	}
}

func indexes(from, to int) []int {
	var all []int
	for i := from; i < to; i++ {
		all = append(all, i)
	}
	return all
}

// mergeMap merges the environment or the headers, name by name. A host may spread one of them over several keys.
func (c *comparison) mergeMap(role model.Role) {
	if codec.UnusedBy(c.want.Transport).Has(role) {
		return
	}
	had := map[string]codec.Item{}
	for _, item := range c.haveSpec.Items(role) {
		had[codec.NameIn(role, item.Name)] = item
	}
	for _, want := range c.wantSpec.Items(role) {
		have, exists := had[codec.NameIn(role, want.Name)]
		switch {
		case exists && c.keeps(role, have, want):
		case !exists && role == model.Env && c.comesFromEnvFile(want):
		case exists && have.Role == want.Role:
			c.do(role, func(p *patch) { p.Set(have.Node, want.Node) })
		case exists:
			c.removeItem(role, have)
			fallthrough
		default:
			c.addItem(role, want)
		}
	}
}

func (c *comparison) addItem(role model.Role, item codec.Item) {
	b, _ := c.binding(item.Role)
	entry, path := c.have.Node, append(slices.Clip(b.Keys), item.Name)
	switch {
	case item.Role == model.EnvNames:
		c.do(role, func(p *patch) { p.push(entry, b.Keys, item.Node) })
	case item.Role == model.TokenName:
		c.do(role, func(p *patch) { p.put(entry, b.Keys, item.Node) })
	case !entry.Get(path...).Is(syntax.Placeholder):
		c.do(role, func(p *patch) { p.put(entry, path, item.Node) })
	}
}

func (c *comparison) removeItem(role model.Role, item codec.Item) {
	n := item.Node
	if item.Role == model.EnvNames && n.IsMember() {
		n = n.Parent // the long form of a name
	}
	c.do(role, func(p *patch) { p.remove(n) })
}
