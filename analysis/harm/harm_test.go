// Package harm holds only a test: random commands in random projects do no harm, and undo restores every byte.
package harm

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

var seeds = flag.Int("seeds", 200, "how many projects to try")

const commandsInARow = 5

// command is one run of the command line. The verb "edit" deletes a server from the source by hand.
type command struct {
	verb, name, newName, source string
	to                          []string
	user, prune                 bool
	changes                     []plan.Change
}

func (c command) String() string {
	return fmt.Sprintf("%s %s %s%s --to=%s --user=%v --prune=%v", c.verb, c.name, c.newName, c.source, strings.Join(c.to, ","), c.user, c.prune)
}

func randomCommand(r *rand.Rand, f files) command {
	c := command{verb: pick(r, "generate", "generate", "generate", "generate", "add", "remove", "rename", "rename", "disable", "enable", "init", "edit")}
	c.user = r.IntN(5) == 0
	switch c.verb {
	case "generate":
		c.source = f.syncSource()
		c.prune = r.IntN(6) == 0
		if c.source == "" || c.user {
			c.source = pick(r, slices.DeleteFunc(f.configs(), func(path string) bool { return !strings.HasPrefix(path, "p/") })...)
			others := slices.DeleteFunc(slices.Clone(tools), func(h *tool) bool { return h == ownerOf(c.source) })
			c.to = slices.Compact([]string{pick(r, others...).id, pick(r, others...).id})
		}
	case "init":
		c.user = false
	case "rename":
		c.newName = pick(r, "orders", "orders", "wiki", "crm")
		fallthrough
	default:
		c.name = pick(r, "db", "db", "docs", "docs", "crm", "orders")
	}
	return c
}

// plan returns the changes that the command line would write.
func (c command) plan(f files, without plan.Rule) []plan.Change {
	fsys := fstest.MapFS{}
	for path, text := range f {
		fsys[path] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := func(variable string) string { return map[string]string{"HOME": "home"}[variable] }
	view := &project.Project{FS: fsys, WorkingFolder: "p", Machine: project.Machine{OS: "linux", Folder: folder}}
	p := plan.Planner{Files: view, Without: without}
	scope := plan.Scope{Folder: "p", User: c.user}
	if c.user {
		scope.Folder = "home"
	}
	var planned plan.Plan
	var err error
	switch c.verb {
	case "generate":
		planned, err = p.Generate(c.source, plan.Options{To: c.to, User: c.user, Prune: c.prune, Folder: "p"})
	case "add":
		planned, err = p.Add(plan.NewServer{Name: c.name, Words: []string{"https://added.example.net/mcp"}}, scope)
	case "remove":
		planned, err = p.Remove(c.name, scope)
	case "rename":
		planned, err = p.Rename(c.name, c.newName, scope)
	case "disable":
		planned, err = p.Disable(c.name, scope)
	case "enable":
		planned, err = p.Enable(c.name, scope)
	case "init":
		planned, err = p.Init("p", plan.InitOptions{})
	}
	if err != nil || planned.Refusal != "" || slices.ContainsFunc(planned.Targets, func(t plan.Target) bool { return t.Refusal != "" }) {
		return nil
	}
	return planned.Changes()
}

func (c command) editByHand(f files) []plan.Change {
	source := f.syncSource()
	if source == "" || f.entries(source)[c.name] == nil {
		return nil
	}
	value := merged(nil, f.parse(source))
	delete(value[ownerOf(source).container].(object), c.name)
	return []plan.Change{{Path: source, Before: f[source], After: marshal(source, value)}}
}

// play returns a seed's project, and the commands that wrote in it.
func play(seed int, without plan.Rule) (start files, outcomes []outcome) {
	r := rand.New(rand.NewPCG(uint64(seed), 21))
	start = build(r)
	now := start
	everInSource := map[string]bool{}
	for range commandsInARow {
		c := randomCommand(r, now)
		if c.verb == "edit" {
			c.changes = c.editByHand(now)
		} else {
			c.changes = c.plan(now, without)
		}
		if len(c.changes) == 0 {
			continue
		}
		if source := now.syncSource(); source != "" {
			for name := range now.entries(source) {
				everInSource[name] = true
			}
		}
		o := outcome{command: c, before: now, after: maps.Clone(now), everInSource: maps.Clone(everInSource)}
		for _, change := range c.changes {
			o.after[change.Path] = change.After
			if change.Delete {
				delete(o.after, change.Path)
			}
		}
		outcomes = append(outcomes, o)
		now = o.after
	}
	return start, outcomes
}

// describe gives the files before a command as an archive, and those that it changed.
func (o outcome) describe() string {
	var text strings.Builder
	for _, path := range slices.Sorted(maps.Keys(o.before)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", path, compact(path, o.before[path]))
	}
	for _, change := range o.changes {
		fmt.Fprintf(&text, "-- after: %s --\n%s\n", change.Path, compact(change.Path, change.After))
	}
	return text.String()
}

func compact(path, text string) string {
	if strings.HasSuffix(path, ".json") {
		return strings.Join(strings.Fields(text), " ")
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "\n\n", "\n"))
}

func TestNoCommandDoesHarm(t *testing.T) {
	wrote := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			start, outcomes := play(seed, 0)
			for _, o := range outcomes {
				wrote[o.verb]++
				for _, l := range laws {
					if breaches := o.breaches(l); len(breaches) > 0 {
						t.Fatalf("%v breaks %q:\n%s\n%s", o.command, l.name, strings.Join(breaches, "\n"), o.describe())
					}
				}
			}
			if seed%4 == 0 && seed < 200 { // the real disk is slow
				writeAndUndo(t, start, outcomes)
			}
		})
	}
	t.Log("commands that wrote:", wrote)
	for _, verb := range []string{"generate", "add", "remove", "rename", "disable", "enable", "init", "edit"} {
		if wrote[verb] == 0 && !t.Failed() {
			t.Errorf("no %s wrote anything", verb)
		}
	}
}

// Each law must catch the lack of its rule, or it tests nothing.
func TestEachRuleIsNeeded(t *testing.T) {
	for _, l := range laws {
		t.Run(l.name, func(t *testing.T) {
			unseen := slices.Clone(l.harms)
			for seed := 0; seed < *seeds && len(unseen) > 0; seed++ {
				_, outcomes := play(seed, l.rule)
				for _, o := range outcomes {
					unseen = o.strikeOff(t, l, unseen)
				}
			}
			if len(unseen) > 0 {
				t.Errorf("without this rule, no harm of these kinds was seen: %q", unseen)
			}
		})
	}
}

// strikeOff returns the harms that this outcome does not show.
func (o outcome) strikeOff(t *testing.T, l law, harms []string) []string {
	for _, breach := range o.breaches(l) {
		if i := slices.IndexFunc(harms, func(words string) bool { return strings.Contains(breach, words) }); i >= 0 {
			t.Logf("%v: %s", o.command, breach)
			harms = slices.Delete(harms, i, i+1)
		}
	}
	return harms
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeAndUndo carries the commands out on the real disk, and takes them back one by one.
func writeAndUndo(t *testing.T, start files, outcomes []outcome) {
	top, state := t.TempDir(), t.TempDir()
	for path, text := range start {
		must(t, os.MkdirAll(filepath.Join(top, filepath.Dir(path)), 0o755))
		must(t, os.WriteFile(filepath.Join(top, path), []byte(text), 0o644))
	}
	journal := func() *disk.Journal {
		return &disk.Journal{State: state, Folder: top, Tell: func(message string) { t.Error(message) }}
	}
	var snapshots []files
	for _, o := range outcomes {
		snapshots = append(snapshots, snapshot(t, top))
		changes := slices.Clone(o.changes)
		for i := range changes {
			changes[i].Path = filepath.Join(top, changes[i].Path)
		}
		must(t, journal().Write(disk.Batch{Changes: changes}))
	}
	for i, want := range slices.Backward(snapshots) {
		j := journal()
		must(t, j.Undo(j.Last(everything)))
		if got := snapshot(t, top); !maps.Equal(got, want) {
			t.Fatalf("the undo of %v gives\n%q\nwant\n%q", outcomes[i].command, got, want)
		}
	}
}

// snapshot has the mode and text of every file and folder.
func snapshot(t *testing.T, top string) files {
	all := files{}
	must(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			text, _ := os.ReadFile(path) // a folder has none
			all[path] = fmt.Sprint(info.Mode(), " ", string(text))
		}
		return err
	}))
	return all
}
