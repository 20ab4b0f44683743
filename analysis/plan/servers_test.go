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
			w := &workspace{T: t, files: start, places: places}
			w.thereAndBack(r.oneIn(2))
			w.write(w.files.planner("").Init("p", plan.InitOptions{}))
			w.write(w.files.planner("").Generate(w.files.view("").SyncSource("p"), plan.Options{}))
			w.checkInStep()
			w.checkSameServers(start)
			w.thereAndBack(r.oneIn(2)) // now through the sync
		})
	}
}

// workspace is a project that a test runs commands in.
type workspace struct {
	*testing.T
	files  disk
	places map[*host.Host]string
}

func (w *workspace) write(planned plan.Plan, err error) {
	w.Helper()
	if err != nil || planned.Refusal != "" || slices.ContainsFunc(planned.Targets, func(t plan.Target) bool { return t.Refusal != "" }) {
		w.Fatalf("%v %+v\n%s", err, planned, w.files)
	}
	w.files = w.files.with(planned)
}

// thereAndBack adds a server and renames another, and then undoes both, which must restore every byte.
func (w *workspace) thereAndBack(remote bool) {
	w.Helper()
	before := w.files
	scope := plan.Scope{Folder: "p"}
	server := plan.NewServer{Name: "new", Words: []string{"new-mcp", "${input:key}"}, Env: []string{"TOKEN=" + secretPrefix + "Uv1w00000000"}}
	if remote {
		server = plan.NewServer{Name: "new", Words: []string{"https://example.com/mcp"}, Headers: []string{"X-Team: ${TEAM}"}}
	}
	w.write(w.files.planner("").Add(server, scope))
	w.write(w.files.planner("").Rename("plain", "other", scope))
	for h, place := range w.places {
		has := read(w.files, h, place)
		isRenamed := has["other"].Node != nil && has["plain"].Node == nil
		keepsItsOwn := slices.Contains(w.files.view("").Settings("p").Sync().Except[h.ID], "plain")
		isInOrder := isRenamed || keepsItsOwn
		if has["new"].Node == nil || !isInOrder {
			w.Errorf("%s was not changed:\n%s", h.Name, w.files)
		}
	}
	w.write(w.files.planner("").Rename("other", "plain", scope))
	w.write(w.files.planner("").Remove("new", scope))
	if !maps.Equal(before, w.files) {
		w.Fatalf("the files were\n%s\nand have become\n%s", before, w.files)
	}
}

func (w *workspace) checkInStep() {
	w.Helper()
	for name := range w.files {
		diagnostics, _ := w.files.checker("").Check(name)
		if i := slices.IndexFunc(diagnostics, func(d diag.Finding) bool { return d.Rule == "out-of-sync" }); i >= 0 {
			w.Errorf("%s: %s\n%s", name, diagnostics[i].Message, w.files)
		}
	}
}

// checkSameServers wants each server of the earlier files to mean what it did.
func (w *workspace) checkSameServers(earlier disk) {
	w.Helper()
	for h, place := range w.places {
		after := read(w.files, h, place)
		for name, spec := range read(earlier, h, place) {
			if summary(spec) != summary(after[name]) {
				w.Errorf("in %s, %q was\n%s\nand has become\n%s", h.Name, name, summary(spec), summary(after[name]))
			}
		}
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
