package plan_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
)

// project makes up the diverged configs of some hosts in the folder "p", and returns where each host's is.
func (r *inventor) project() (disk, map[*host.Host]string) {
	files, places := disk{}, map[*host.Host]string{}
	for _, i := range r.Perm(len(host.All)) {
		h := host.All[i]
		if len(host.FilesOf(h)) == 0 || host.FilesOf(h)[0].User() || h.GeneratedAs != nil || len(places) > 1 && r.oneIn(2) || len(places) == 5 {
			continue
		}
		names := slices.DeleteFunc([]string{"plain", "two-words", "Mixed", "notes"}, func(name string) bool { return name != "plain" && r.oneIn(2) })
		own, made := r.config(h, "made", names)
		if places[h] = path.Join("p", host.FilesOf(h)[0].Path); h.Layout.Shape == host.Single {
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
			files, scope := start, plan.Scope{Folder: "p"}
			write := func(planned plan.Plan, err error) {
				t.Helper()
				if err != nil || planned.Refusal != "" || slices.ContainsFunc(planned.Targets, func(t plan.Target) bool { return t.Refusal != "" }) {
					t.Fatalf("%v %+v\n%s", err, planned, files)
				}
				files = files.with(planned)
			}
			thereAndBack := func() {
				t.Helper()
				before := files
				server := plan.NewServer{Name: "new", Words: []string{"new-mcp", "${input:key}"}, Env: []string{"TOKEN=" + secretPrefix + "Uv1w00000000"}}
				if r.oneIn(2) {
					server = plan.NewServer{Name: "new", Words: []string{"https://example.com/mcp"}, Headers: []string{"X-Team: ${TEAM}"}}
				}
				write(files.planner("").Add(server, scope))
				write(files.planner("").Rename("plain", "other", scope))
				for h, place := range places {
					if has := read(files, h, place); has["new"].Node == nil || has["other"].Node == nil || has["plain"].Node != nil {
						t.Errorf("%s was not changed:\n%s", h.Name, files)
					}
				}
				write(files.planner("").Rename("other", "plain", scope))
				write(files.planner("").Remove("new", scope))
				if !maps.Equal(before, files) {
					t.Fatalf("the files were\n%s\nand have become\n%s", before, files)
				}
			}
			thereAndBack()

			write(files.planner("").Init("p", plan.InitOptions{}))
			write(files.planner("").Generate(files.view("").SyncSource("p"), plan.Options{}))
			for name := range files {
				diagnostics, _ := files.checker("").Check(name)
				if i := slices.IndexFunc(diagnostics, func(d diag.Finding) bool { return d.Rule == "out-of-sync" }); i >= 0 {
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
		planned, err := files.planner("").Init("p", plan.InitOptions{Winners: map[string]string{"db": winner}})
		if files = files.with(planned); err != nil || strings.Contains(files["p/.mcpconf.json"], "except") {
			t.Fatal(err, files)
		}
		planned, err = files.planner("").Generate(planned.Source, plan.Options{})
		if files = files.with(planned); err != nil || strings.Contains(files["p/.mcp.json"]+files["p/.cursor/mcp.json"], loser) {
			t.Error(err, files)
		}
	}
}
