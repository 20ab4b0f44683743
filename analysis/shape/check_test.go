package shape

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"mcpconf/analysis/syntax"
)

func tree(text string) *syntax.Node { return syntax.ParseJSON(text).Root }

// named loads "schema" or "schema#definition".
func named(name string) *Schema {
	file, def, found := strings.Cut(name, "#")
	if found {
		return Load(file).Def(def)
	}
	return Load(file)
}

func describe(s *Schema, root *syntax.Node, faults []Fault) []string {
	kinds := map[FaultKind]string{WrongType: "type", BadValue: "value", OutOfRange: "range", MissingKey: "missing", ForbiddenKey: "forbidden"}
	var lines []string
	for _, fault := range faults {
		line := kinds[fault.Kind] + " " + fault.Node.Pointer()
		if fault.Key != "" {
			line += " " + fault.Key
		}
		if effect := s.EffectAt(root, fault.Node); effect != "" {
			line += " [" + effect + "]"
		}
		lines = append(lines, line+": "+fault.Expect)
	}
	return lines
}

type faultCase struct {
	schema, text string
	want         []string
}

func faultCases(t *testing.T) []faultCase {
	data, err := os.ReadFile("testdata/faults.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []faultCase
	for line := range strings.Lines(string(data)) {
		switch text := strings.TrimSpace(line); {
		case text == "" || text[0] == '#':
		case line[0] == '\t':
			last := &cases[len(cases)-1]
			last.want = append(last.want, text)
		default:
			schema, text, _ := strings.Cut(text, " ")
			cases = append(cases, faultCase{schema: schema, text: text})
		}
	}
	return cases
}

// Every case runs several times at once, so the race detector sees the sharing.
func TestFaults(t *testing.T) {
	var group sync.WaitGroup
	for _, c := range slices.Repeat(faultCases(t), 3) {
		group.Go(func() {
			s, root := named(c.schema), tree(c.text)
			if s == nil {
				t.Errorf("no schema %s", c.schema)
			}
			faults := s.Check(root, nil)
			if got := describe(s, root, faults); !slices.Equal(got, c.want) {
				t.Errorf("%s %s\n got %q\nwant %q", c.schema, c.text, got, c.want)
			}
			for _, fault := range faults {
				if fault.Schema == nil {
					t.Errorf("%s %s: no schema for %s", c.schema, c.text, fault.Node.Pointer())
				}
			}
		})
	}
	group.Wait()
}

// Check compiles stripped parts as draft 7; other tools read the whole file as draft 2020-12.
func TestAgreesWithPublishedSchema(t *testing.T) {
	for _, c := range faultCases(t) {
		root := tree(c.text)
		if slices.ContainsFunc(slices.Collect(root.All()), new(view).hides) {
			continue
		}
		err := published(t, c.schema).Validate(new(view).value(root, nil))
		if valid := len(c.want) == 0; valid != (err == nil) {
			t.Errorf("%s %s: the published schema says %v", c.schema, c.text, err)
		}
	}
}

func TestSkip(t *testing.T) {
	s, root := Load("vscode"), tree(`{"servers": {"a": {"command": 1}}, "inputs": 1}`)
	skip := func(n *syntax.Node) bool {
		if n.Key == "a" {
			t.Error("looked below a skipped node")
		}
		return n.Key == "servers"
	}
	if faults := s.Check(root, skip); len(faults) != 1 || faults[0].Node != root.Get("inputs") {
		t.Errorf("got %q, want a fault at inputs", describe(s, root, faults))
	}
}

// Each kind of value goes under each declared key of each schema, which reaches every keyword's wording.
func TestEveryKeyTakesAnyValue(t *testing.T) {
	values := []string{`null`, `true`, `""`, `"x"`, `-1`, `0.5`, `1e99`, `[]`, `[1, {}]`, `{}`, `{"": {"": 1}}`}
	eachSchema(t, func(name string, s *Schema) {
		for _, key := range s.Keys() {
			for _, value := range values {
				root := tree(fmt.Sprintf(`{%q: %s}`, key, value))
				member, refused := root.Get(key), 0
				for _, fault := range s.Check(root, nil) {
					if fault.Schema == nil || fault.Expect == "" {
						t.Errorf("%s %s=%s: incomplete fault %+v", name, key, value, fault)
					}
					if fault.Node == member && (fault.Kind == WrongType || fault.Kind == ForbiddenKey) {
						refused++
					}
				}
				if refused > 1 || refused == 0 && !s.Property(key).Allows(member.Kind) {
					t.Errorf("%s %s=%s: refused %d times", name, key, value, refused)
				}
			}
		}
	})
}

func BenchmarkThousandServers(b *testing.B) {
	var servers []*syntax.Node
	for i := range 1000 {
		servers = append(servers, tree(fmt.Sprintf(
			`{"type": "stdio", "command": "npx", "args": ["-y", "server-%d@1.0.0"], "env": {"TOKEN": "${TOKEN}", "MODE": "read"}}`, i)))
	}
	s := named("claude-code#stdio")
	for b.Loop() {
		for _, server := range servers {
			s.Check(server, nil)
		}
	}
}

func BenchmarkFirstCheck(b *testing.B) {
	text, server := source(b, "claude-code"), tree(`{"command": "npx"}`)
	for b.Loop() {
		parse(text).Def("stdio").Check(server, nil)
	}
}

func BenchmarkManyFaults(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		var env strings.Builder
		for i := range count {
			fmt.Fprintf(&env, `"V%d": 1, `, i)
		}
		server := tree(`{"command": "a", "env": {` + env.String() + `"Z": ""}}`)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				named("claude-code#stdio").Check(server, nil)
			}
		})
	}
}

func TestTOMLValues(t *testing.T) {
	s := named("codex#stdio")
	root := syntax.ParseTOML("command = 2026-01-31\nstartup_timeout_sec = inf\ntool_timeout_sec = nan\nenv.PORT = 0x10\n").Root
	want := []string{"type /command: a string", "type /env/PORT: a string"}
	if got := describe(s, root, s.Check(root, nil)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
