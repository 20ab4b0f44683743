package plan

import (
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/syntax"
)

// operation is one change to a target, which can be made alone or along with others.
type operation func(*patch)

// patch is an editor that also makes the objects and lists on the way to a value, once however many values go into them.
type patch struct {
	*syntax.Editor
	// added holds the new members of each node in parents. A node that is no object is replaced by them.
	added   map[*syntax.Node]*pending
	parents []*syntax.Node
	removed map[*syntax.Node]bool
	// cleared counts the children that each node has lost to clear.
	cleared map[*syntax.Node]int
	// inputs holds the ids of the inputs that have been defined.
	inputs map[string]bool
	// tables holds the offsets at which a table of TOML has been written.
	tables map[int]bool
	// deletes is set when the root is removed, and so the file.
	deletes bool
}

// pending is an object or a list that does not exist yet.
type pending struct {
	keys    []string
	members map[string]*pending
	value   any
}

func newPatch(tree *syntax.Document) *patch {
	return &patch{
		Editor:  tree.Edit(),
		added:   map[*syntax.Node]*pending{},
		removed: map[*syntax.Node]bool{},
		cleared: map[*syntax.Node]int{},
		inputs:  map[string]bool{},
		tables:  map[int]bool{},
	}
}

func applyAll(tree *syntax.Document, steps []*step) *patch {
	p := newPatch(tree)
	for _, s := range steps {
		for _, operation := range s.operations {
			operation(p)
		}
	}
	return p
}

func (p *patch) remove(n *syntax.Node) {
	if n.Parent == nil {
		p.deletes = true
		return
	}
	p.removed[n] = true
	p.Remove(n)
}

// clear removes a value, and each object or list that this leaves empty. Top, which holds the value, stays.
func (p *patch) clear(n, top *syntax.Node) {
	if p.removed[n] {
		return
	}
	p.remove(n)
	parent := n.Parent
	p.cleared[parent]++
	if parent != top && p.cleared[parent] == len(parent.Children) && p.added[parent] == nil {
		p.clear(parent, top)
	}
}

func (p *patch) splice(edits []syntax.Edit) {
	for _, edit := range edits {
		p.Splice(edit.Span, edit.Text)
	}
}

// find follows keys as far as they exist, and returns either the node at their end or the place for a new one.
func (p *patch) find(n *syntax.Node, keys []string) (*syntax.Node, *pending) {
	for len(keys) > 0 && n.Get(keys[0]) != nil && !p.removed[n.Get(keys[0])] {
		n = n.Get(keys[0])
		keys = keys[1:]
	}
	if len(keys) == 0 {
		return n, nil
	}
	if p.added[n] == nil {
		p.added[n] = &pending{}
		p.parents = append(p.parents, n)
	}
	slot := p.added[n]
	for _, key := range keys {
		if slot.members[key] == nil {
			if slot.members == nil {
				slot.members = map[string]*pending{}
			}
			slot.members[key] = &pending{}
			slot.keys = append(slot.keys, key)
		}
		slot = slot.members[key]
	}
	return nil, slot
}

// put sets the value at a path below a node. A nil node is the root of a blank file.
func (p *patch) put(below *syntax.Node, keys []string, value any) {
	if n, slot := p.find(below, keys); n == nil {
		slot.value = value
	} else if !holds(n, value) {
		p.Set(n, value)
	}
}

// holds reports whether a node has that value. It spares printing the kinds of value that entries are made of.
func holds(n *syntax.Node, value any) bool {
	switch value := value.(type) {
	case string:
		return isString(n, value)
	case []string:
		return n.Kind == syntax.Array && slices.EqualFunc(n.Children, value, isString)
	case syntax.Members:
		same := func(child *syntax.Node, member syntax.Member) bool {
			return child.Key == member.Key && holds(child, member.Value)
		}
		return n.Kind == syntax.Object && slices.EqualFunc(n.Children, value, same)
	}
	return codec.Holds(n, value)
}

func isEmpty(n *syntax.Node) bool { return n == nil || len(n.Children) == 0 }

func isString(n *syntax.Node, text string) bool { return n.Kind == syntax.String && n.Text == text }

// push appends to the list at a path below a node.
func (p *patch) push(below *syntax.Node, keys []string, value any) {
	n, slot := p.find(below, keys)
	switch {
	case n.Is(syntax.Array):
		p.Add(n, "", value)
	case n != nil:
		p.Set(n, []any{value})
	default:
		list, _ := slot.value.([]any)
		list = append(list, value)
		slot.value = list
	}
}

func (slot *pending) build() any {
	if slot.keys == nil {
		return slot.value
	}
	members := make(syntax.Members, len(slot.keys))
	for i, key := range slot.keys {
		members[i] = syntax.Member{Key: key, Value: slot.members[key].build()}
	}
	return members
}

// leadingKeys go first in their object, where people look for them.
var leadingKeys = []string{"$schema", "type"}

func (p *patch) edits() ([]syntax.Edit, error) {
	for _, parent := range p.parents {
		members := p.added[parent].build().(syntax.Members)
		if parent != nil && parent.Kind != syntax.Object {
			p.Set(parent, members)
			continue
		}
		for _, member := range members {
			_, isText := member.Value.(string)
			if isText && !isEmpty(parent) && slices.Contains(leadingKeys, member.Key) {
				p.Insert(parent, 0, member.Key, member.Value)
			} else {
				p.Add(parent, member.Key, member.Value)
			}
		}
	}
	return p.Edits()
}
