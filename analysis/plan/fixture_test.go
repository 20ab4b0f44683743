package plan_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

var update = flag.Bool("update", false, "rewrite the expected parts of the fixtures, and the table in the docs")

// disk holds the text of files by path. The home folder is "home".
type disk map[string]string

func (d disk) view(id string) *project.Project {
	files := fstest.MapFS{}
	for name, text := range d {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := func(variable string) string { return map[string]string{"HOME": "home"}[variable] }
	return &project.Project{FS: files, Host: host.ByID(id), Machine: project.Machine{OS: "linux", Folder: folder}}
}

func (d disk) planner(id string) plan.Planner { return plan.Planner{Files: d.view(id)} }

func (d disk) checker(id string) check.Checker { return check.Checker{Files: d.view(id)} }

// with returns the files as they are once a plan is written.
func (d disk) with(planned plan.Plan) disk {
	after := maps.Clone(d)
	for _, target := range planned.Targets {
		if target.Action() == plan.ActionRefused {
			return d
		}
		for _, change := range target.Changes {
			if after[change.Path] = change.After; change.Delete {
				delete(after, change.Path)
			}
		}
	}
	return after
}

func apply(text string, edits []syntax.Edit) string {
	for _, edit := range slices.Backward(edits) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return text
}

// A fixture is some files and the commands, each after "$ ", that are run on them in turn.
// Its section "@output" holds what each command reports, and the files that it changes.
func TestFixtures(t *testing.T) {
	names, err := filepath.Glob("../../testdata/generate/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no fixtures", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files, want := disk{}, ""
			archive.Files = slices.DeleteFunc(archive.Files, func(file txtar.File) bool {
				if file.Name == "@output" {
					want = string(file.Data)
				} else {
					files[file.Name] = string(file.Data)
				}
				return file.Name == "@output"
			})
			var got strings.Builder
			for line := range strings.Lines(string(archive.Comment)) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					got.WriteString(line)
					after := run(t, &got, files, strings.Fields(command))
					showChanges(&got, files, after)
					files = after
				}
			}
			if *update {
				archive.Files = append(archive.Files, txtar.File{Name: "@output", Data: []byte(got.String())})
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got.String() != want {
				t.Error(udiff.Unified("want", "got", want, got.String()))
			}
		})
	}
}

func run(t *testing.T, out *strings.Builder, files disk, words []string) disk {
	var options plan.Options
	flags := flag.NewFlagSet(words[0], flag.ContinueOnError)
	host := flags.String("host", "", "")
	flags.Func("to", "", func(ids string) error { options.To = strings.Split(ids, ","); return nil })
	flags.Func("server", "", func(name string) error { options.Servers = append(options.Servers, name); return nil })
	flags.BoolVar(&options.Prune, "prune", false, "")
	flags.BoolVar(&options.CopySecrets, "copy-secrets", false, "")
	flags.BoolVar(&options.User, "user", false, "")
	flags.StringVar(&options.Out, "out", "", "")
	if err := flags.Parse(words[2:]); err != nil {
		t.Fatal(err)
	}
	name := words[1]
	planner := files.planner(*host)
	d, _ := planner.Files.Open(name) // only a file that exists is asked for its destinations, or made a source
	switch words[0] {
	case "generate":
		return generate(t, out, files, name, *host, options)
	case "destinations":
		for _, to := range planner.Destinations(d, false) {
			fmt.Fprintf(out, "%s: %s at %s, exists: %t, user: %t\n", to.Host, to.Label, to.Path, to.Exists, to.User)
		}
		return files
	case "sync":
		change, err := planner.SetUpSync(d)
		if err != nil {
			fmt.Fprintln(out, "error:", err)
			return files
		}
		return files.with(plan.Plan{Targets: []plan.Target{{Changes: []plan.Change{change}}}})
	case "fix":
		return fix(t, out, files, name, *host)
	}
	t.Fatalf("unknown command %q", words[0])
	return nil
}

func generate(t *testing.T, out *strings.Builder, files disk, source, host string, options plan.Options) disk {
	planned, err := files.planner(host).Generate(source, options)
	switch {
	case err != nil:
		fmt.Fprintln(out, "error:", err)
	case planned.Refusal != "":
		fmt.Fprintln(out, "refused:", planned.Refusal)
	case len(planned.Targets) == 0:
		fmt.Fprintf(out, "no targets for %q\n", planned.Servers)
	}
	for _, target := range planned.Targets {
		fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("%s %s %q %s", target.Action(), target.Path, target.Servers, target.Refusal)))
		for _, loss := range target.Losses {
			fmt.Fprintf(out, "  %s %s: %s\n", loss.Kind, loss.Pointer(), loss.Message)
		}
		if len(target.Variables) > 0 {
			fmt.Fprintln(out, "  set", strings.Join(target.Variables, " "))
		}
	}
	after := files.with(planned)
	if !maps.Equal(after, files) && options.Out != "-" {
		if again, err := after.planner(host).Generate(source, options); err != nil || !maps.Equal(after.with(again), after) {
			t.Errorf("a second run from %s changes something, or fails: %v", source, err)
		}
	}
	return after
}

// fix applies, one by one, the fixes that generating offers in a file.
func fix(t *testing.T, out *strings.Builder, files disk, name, host string) disk {
	files = maps.Clone(files)
	for range 20 {
		diagnostics, err := files.checker(host).Check(name)
		if err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(diagnostics, func(d diag.Finding) bool {
			return len(d.Fixes) > 0 && (d.Rule == "out-of-sync" || strings.HasPrefix(d.Fixes[0].Title, "Convert from"))
		})
		if i < 0 {
			return files
		}
		d := diagnostics[i]
		fix := d.Fixes[0]
		if d.Rule == "out-of-sync" {
			fmt.Fprintf(out, "%s: %s\n", d.Severity, d.Message)
		}
		if fix.Safe {
			t.Errorf("%q claims to be safe", fix.Title)
		}
		fmt.Fprintf(out, "%s: %s\n", d.Pointer, fix.Title)
		files[name] = apply(files[name], fix.Edits)
	}
	t.Error("the fixes do not settle")
	return files
}

func showChanges(out *strings.Builder, before, after disk) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		old, existed := before[name]
		switch text, exists := after[name]; {
		case !exists:
			fmt.Fprintf(out, "== deleted %s\n", name)
		case !existed || text != old:
			fmt.Fprintf(out, "== %s\n%s", name, text)
		}
	}
}
