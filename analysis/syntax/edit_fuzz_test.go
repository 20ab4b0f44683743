package syntax

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var sampleValues = []string{
	`1`, `"a\"b"`, `true`, `[]`, `{}`, `["x", "y"]`, `{"k": {"l": {"m": [1]}}, "n n": 2.5}`,
	`[{"a": 1}, "` + strings.Repeat("long ", 20) + `"]`,
}

// mutator makes random changes with an editor, and the same ones to plain values.
type mutator struct {
	*rand.Rand
	editor *Editor
	log    []string
}

func (m *mutator) value() *Node { return ParseJSON(sampleValues[m.IntN(len(sampleValues))]).Root }

func (m *mutator) note(operation string, n *Node, value *Node) string {
	key := fmt.Sprintf("new.%d", len(m.log))
	m.log = append(m.log, fmt.Sprintf("%s %s %s = %v", operation, n.Pointer(), key, value.Any()))
	return key
}

func (m *mutator) mutate(n *Node) any {
	if m.IntN(16) == 0 && n.Parent != nil {
		value := m.value()
		m.note("set", n, value)
		m.editor.Set(n, value)
		return value.Any()
	}
	if n.Kind != Object && n.Kind != Array {
		return n.Any()
	}
	object, array := map[string]any{}, []any{}
	odds := 2 + m.IntN(8)
	for i := 0; i <= len(n.Children); i++ {
		for m.IntN(odds+2) == 0 && (n.form != tableArray || i == len(n.Children)) {
			value := m.value()
			key := m.note(fmt.Sprint("insert@", i), n, value)
			m.editor.Insert(n, i, key, value)
			object[key], array = value.Any(), append(array, value.Any())
		}
		if i == len(n.Children) {
			break
		}
		child, key := n.Children[i], n.Children[i].Key
		if m.IntN(odds) == 0 {
			m.note("remove", child, nil)
			m.editor.Remove(child)
			continue
		}
		if m.IntN(8) == 0 && n.Kind == Object {
			key = m.note("rename", child, nil)
			m.editor.Rename(child, key)
		}
		value := m.mutate(child)
		object[key], array = value, append(array, value)
	}
	if n.Kind == Object {
		return object
	}
	return array
}

func commentTexts(d *Document) []string {
	var texts []string
	for _, comment := range d.Comments {
		texts = append(texts, strings.Join(strings.Fields(d.slice(comment)), " "))
	}
	slices.Sort(texts)
	return texts
}

// checkEditor reports whether the editor took the changes.
func checkEditor(t *testing.T, d *Document, seed uint64) bool {
	if d.Root == nil || len(d.Problems)+len(d.Duplicates) > 0 || strings.Contains(d.Text, "new.") {
		return false
	}
	m := mutator{Rand: rand.New(rand.NewPCG(seed, 0)), editor: d.Edit()}
	want := m.mutate(d.Root)
	edits, err := m.editor.Edits()
	after := parse(Apply(d.Text, edits), d.TOML)
	var fault any
	switch {
	case err != nil && d.TOML && strings.Contains(err.Error(), "table"):
		return false
	case err != nil:
		fault = err
	case len(after.Problems) > 0:
		fault = after.Problems[0].Message
	case !reflect.DeepEqual(after.Root.Any(), want):
		fault = fmt.Sprint("want ", want)
	case !slices.Equal(commentTexts(d), commentTexts(after)):
		fault = "the comments differ"
	case len(d.TrailingCommas) == 0 && len(after.TrailingCommas) > 0:
		fault = "a trailing comma appeared"
	default:
		return true
	}
	t.Fatalf("%v\n%q\n%s\ngave:\n%s", fault, d.Text, strings.Join(m.log, "\n"), after.Text)
	return false
}

func fuzzEditor(f *testing.F, suffix, sample string) {
	f.Add(sample, uint64(0))
	seed(f, suffix, func(text string) { f.Add(text, uint64(0)) })
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		d := parse(text, suffix == ".toml")
		for i := range uint64(30) {
			checkEditor(t, d, seed+i)
		}
	})
}

func FuzzJSONEditor(f *testing.F) { fuzzEditor(f, ".json", sampleJSON) }
func FuzzTOMLEditor(f *testing.F) { fuzzEditor(f, ".toml", sampleTOML) }

func TestTOMLEditorRarelyRefuses(t *testing.T) {
	d, taken := ParseTOML(sampleTOML), 0
	for seed := range uint64(1000) {
		if checkEditor(t, d, seed) {
			taken++
		}
	}
	if taken < 700 {
		t.Errorf("only %d of 1000 batches were taken", taken)
	}
}
