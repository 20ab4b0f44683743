package plan_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis"
	"mcpconf/analysis/host"
)

// project makes up the diverged configs of some hosts in the folder "p", and returns where each host's is.
func (r *inventor) project() (disk, map[*host.Host]string) {
	files, places := disk{}, map[*host.Host]string{}
	for _, i := range r.Perm(len(host.All)) {
		h := host.All[i]
		if len(h.Files) == 0 || h.Files[0].User() || h.GeneratedAs != nil || len(places) > 1 && r.oneIn(2) || len(places) == 5 {
			continue
		}
		names := slices.DeleteFunc([]string{"plain", "two-words", "Mixed", "notes"}, func(name string) bool { return name != "plain" && r.oneIn(2) })
		own, made := r.config(h, "made", names)
		if places[h] = path.Join("p", h.Files[0].Path); h.Layout.Shape == host.Single {
			places[h] = path.Dir(places[h])
		}
		for name, text := range own {
			files[strings.Replace(name, made, places[h], 1)] = text
		}
	}
	return files, places
}

func TestCommandsOverSetsOfHosts(t *testing.T) {
	for seed := range 10 * *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := newInventor(seed)
			start, places := r.project()
			files, scope := start, analysis.Scope{Folder: "p"}
			write := func(plan analysis.Plan, err error) {
				t.Helper()
				if err != nil || plan.Refusal != "" || slices.ContainsFunc(plan.Targets, func(t analysis.Target) bool { return t.Refusal != "" }) {
					t.Fatalf("%v %+v\n%s", err, plan, files)
				}
				files = files.with(plan)
			}
			thereAndBack := func() {
				t.Helper()
				before := files
				server := analysis.NewServer{Name: "new", Words: []string{"new-mcp", "${input:key}"}, Env: []string{"TOKEN=" + secretPrefix + "Uv1w00000000"}}
				if r.oneIn(2) {
					server = analysis.NewServer{Name: "new", Words: []string{"https://example.com/mcp"}, Headers: []string{"X-Team: ${TEAM}"}}
				}
				write(files.view("").AddServer(server, scope))
				write(files.view("").RenameServer("plain", "other", scope))
				for h, place := range places {
					if has := read(files, h, place); has["new"].Node == nil || has["other"].Node == nil || has["plain"].Node != nil {
						t.Errorf("%s was not changed:\n%s", h.Name, files)
					}
				}
				write(files.view("").RenameServer("other", "plain", scope))
				write(files.view("").RemoveServer("new", scope))
				if !maps.Equal(before, files) {
					t.Fatalf("the files were\n%s\nand have become\n%s", before, files)
				}
			}
			thereAndBack()

			write(files.view("").Init("p", analysis.InitOptions{}))
			write(files.view("").Generate(files.view("").SyncSource("p"), analysis.GenerateOptions{}))
			for name := range files {
				diagnostics, _ := files.view("").Check(name)
				if i := slices.IndexFunc(diagnostics, func(d analysis.Diagnostic) bool { return d.Rule == "out-of-sync" }); i >= 0 {
					t.Errorf("%s: %s\n%s", name, diagnostics[i].Message, files)
				}
			}
			for h, place := range places {
				after := read(files, h, place)
				for name, spec := range read(start, h, place) {
					if summary(spec) != summary(after[name]) {
						t.Errorf("in %s, %q was\n%s\nand has become\n%s", h.Name, name, summary(spec), summary(after[name]))
					}
				}
			}
			thereAndBack() // now through the sync
		})
	}
}

func TestTheChosenCopyWins(t *testing.T) {
	for winner, loser := range map[string]string{"claude-code": "cursor", "cursor": "claude-code"} {
		files := disk{
			"p/.mcp.json":        `{"mcpServers": {"db": {"command": "db-mcp", "args": ["claude-code"]}}}`,
			"p/.cursor/mcp.json": `{"mcpServers": {"db": {"command": "db-mcp", "args": ["cursor"]}}}`,
		}
		plan, err := files.view("").Init("p", analysis.InitOptions{Winners: map[string]string{"db": winner}})
		if files = files.with(plan); err != nil || strings.Contains(files["p/.mcpconf.json"], "except") {
			t.Fatal(err, files)
		}
		plan, err = files.view("").Generate(plan.Source, analysis.GenerateOptions{})
		if files = files.with(plan); err != nil || strings.Contains(files["p/.mcp.json"]+files["p/.cursor/mcp.json"], loser) {
			t.Error(err, files)
		}
	}
}
