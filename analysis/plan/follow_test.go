package plan_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/syntax"
)

// After any edits to the source, a target means what one generated afresh does, and "check" agrees with "generate".
func TestTargetsFollowTheSource(t *testing.T) {
	hosts := slices.DeleteFunc(slices.Clone(host.All), func(h *host.Host) bool {
		_, inProject := disk{}.view("").Target(h, "p", false)
		return !inProject || h.GeneratedAs != nil
	})
	for i, from := range hosts {
		t.Run(from.ID, func(t *testing.T) {
			t.Parallel()
			removed := 0
			for j, to := range hosts {
				for seed := range *seeds {
					if from != to && (i+j+int(seed))%8 == 0 { // eight seeds reach every pair
						t.Run(fmt.Sprint(to.ID, "/", seed), func(t *testing.T) {
							removed += newHistory(newInventor(seed<<16|uint64(i<<8|j)), from, to).run(t)
						})
					}
				}
			}
			if removed == 0 {
				t.Error("nothing was ever removed, so that was not tested")
			}
		})
	}
}

// history is one project, whose source is edited again and again.
type history struct {
	*inventor
	from, to *host.Host
	servers  map[string]codec.Spec
	// start has the settings and the target's own additions, and files is the project as it is now.
	start, files disk
}

func newHistory(r *inventor, from, to *host.Host) *history {
	h := &history{inventor: r, from: from, to: to, servers: map[string]codec.Spec{}, start: disk{"p/.git/HEAD": ""}}
	h.start["p/.mcpconf.json"] = fmt.Sprintf(`{"sync": {"from": %q, "to": [%q]}}`, strings.TrimPrefix(h.place(from), "p/"), to.ID)
	maps.Copy(h.start, h.write(to, map[string]codec.Spec{"own": localServer("own-mcp"), "fixed": localServer("fixed-mcp", "OWN")}))
	h.files = maps.Clone(h.start)
	h.servers["fixed"] = localServer("fixed-mcp")
	for _, name := range editedNames {
		h.replace(name, r.spec(name))
	}
	return h
}

var editedNames = []string{"plain", "Mixed Case", "a.b"}

func localServer(program string, variables ...string) codec.Spec {
	spec := codec.Spec{Transport: model.Stdio, Settings: []codec.Setting{{Role: model.Command, Items: []codec.Item{{Value: codec.Text(program)}}}}}
	for _, name := range variables {
		spec.Settings = append(spec.Settings, codec.Setting{Role: model.Env, Items: []codec.Item{{Name: name, Value: codec.Text("1")}}})
	}
	return spec
}

// place is the host's file, or its folder of definitions.
func (h *history) place(of *host.Host) string {
	place, _ := disk{}.view("").Target(of, "p", false)
	folder, _, _ := strings.Cut(place.Path, "/*")
	return folder
}

func (h *history) write(of *host.Host, servers map[string]codec.Spec) disk {
	files := disk{}
	var entries []syntax.Member
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		spec := servers[name]
		spec.Name = name
		entry := codec.Encode(spec, of, codec.EncodeOptions{})
		entries = append(entries, syntax.Member{Key: entry.Name, Value: entry.Members})
		files[h.place(of)+"/"+name+".mcp.json"] = syntax.NewJSON(entry.Members)
	}
	switch {
	case of.Layout.Shape == host.Single:
		return files
	case of.Syntax.TOML:
		return disk{h.place(of): syntax.NewTOML(codec.NewFile(of, entries...))}
	}
	return disk{h.place(of): syntax.NewJSON(codec.NewFile(of, entries...))}
}

// replace gives the source a server, less what its host has no way to say.
func (h *history) replace(name string, spec codec.Spec) {
	for codec.Encode(spec, h.from, codec.EncodeOptions{}).Skipped {
		spec.Settings = spec.Settings[:len(spec.Settings)-1]
	}
	h.servers[name] = spec
}

func (h *history) edit() {
	name := editedNames[h.IntN(len(editedNames))]
	spec, exists := h.servers[name]
	spec.Settings = slices.Clone(spec.Settings)
	switch kind := h.IntN(6); {
	case !exists || kind == 0:
		spec = h.spec(name)
	case kind == 1:
		delete(h.servers, name)
		return
	case kind == 2:
		off := codec.Setting{Role: model.Enabled, On: spec.Disabled()}
		spec.Settings = append(slices.DeleteFunc(spec.Settings, func(s codec.Setting) bool { return s.Role == model.Enabled }), off)
	case kind == 3 && spec.Setting(model.DenyTools) == nil:
		tools := []codec.Item{{Value: codec.Text(h.mark())}, {Value: codec.Text(h.mark())}}
		spec.Settings = append(spec.Settings, codec.Setting{Role: model.DenyTools, Items: tools})
	case len(spec.Settings) > 1: // the first is the command or the URL
		i := 1 + h.IntN(len(spec.Settings)-1)
		spec.Settings[i].Items = spec.Settings[i].Items[min(1, len(spec.Settings[i].Items)):]
		if len(spec.Settings[i].Items) == 0 {
			spec.Settings = slices.Delete(spec.Settings, i, i+1)
		}
	}
	h.replace(name, spec)
}

// run returns how many things were removed from the target.
func (h *history) run(t *testing.T) (removed int) {
	const rounds = 6
	for range rounds {
		source := h.write(h.from, h.servers)
		maps.DeleteFunc(h.files, func(name, _ string) bool { return strings.HasPrefix(name, h.place(h.from)) })
		maps.Copy(h.files, source)
		afresh := maps.Clone(h.start)
		maps.Copy(afresh, source)

		before := h.files
		planned := h.generate(t, before)
		h.files = before.with(planned)
		for _, change := range planned.Record {
			h.files[change.Path] = change.After
		}
		if again := h.generate(t, h.files); len(again.Changes()) > 0 {
			t.Fatalf("a second run changes %s:\n%s\n%s", again.Changes()[0].Path, again.Changes()[0].After, h.files)
		}
		target := planned.Targets[0]
		removed += len(target.Removed) + len(target.RemovedParts)
		stale := slices.Concat(target.Stale, target.StillStarted)
		want := h.meaning(afresh.with(h.generate(t, afresh)), stale)
		if got := h.meaning(h.files, stale); got != want {
			t.Fatalf("%s\n%+v\nbefore:\n%s", udiff.Unified("afresh", "followed", want, got), target.Losses, before)
		}
		for range 1 + h.IntN(3) {
			h.edit()
		}
	}
	return removed
}

// generate also holds "check" to the plan.
func (h *history) generate(t *testing.T, files disk) plan.Plan {
	t.Helper()
	planned, err := files.planner("").Generate(h.place(h.from), plan.Options{})
	if err != nil || len(planned.Targets) != 1 || planned.Targets[0].Refusal != "" {
		t.Fatalf("%v %+v\n%s", err, planned, files)
	}
	target := planned.Targets[0]
	isStale := len(target.Changes)+len(target.Stale)+len(target.StillStarted) > 0
	if h.to.Layout.Shape == host.Single {
		return planned // a definition that is missing has no file for its finding
	}
	findings, err := files.checker("").Check(target.Path)
	if err != nil || isStale != slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Rule == "out-of-sync" }) {
		t.Fatalf("generate says stale = %v, and check says %v %v\n%+v\n%s", isStale, findings, err, target, files)
	}
	return planned
}

// meaning describes the servers that the target starts, but for some.
func (h *history) meaning(files disk, but []string) string {
	var lines []string
	for name, spec := range read(files, h.to, h.place(h.to)) {
		if spec.Disabled() || slices.Contains(but, name) {
			continue
		}
		lines = append(lines, name+"\n"+summary(spec))
		lines = append(lines, h.patterns(spec)...)
	}
	slices.Sort(lines)
	return numberedToken.ReplaceAllString(strings.Join(lines, "\n"), "TOKEN") + "\n"
}

// A target keeps the variable that once stood in for a secret, though a new one would be numbered otherwise.
var numberedToken = regexp.MustCompile(`\w*TOKEN(_\d+)?`)

// patterns lists those at the top of the file that have an effect on a server's tools.
func (h *history) patterns(spec codec.Spec) (lines []string) {
	if h.to.Tools.PatternKey == "" {
		return nil
	}
	all := spec.Node.Parent.Parent.Get(h.to.Tools.PatternKey)
	prefix := h.to.Tools.Spell(spec.Name, "")
	for pattern := range all.Members() {
		isHiddenAnyway := all.Get(prefix+"*") != nil && pattern.Key != prefix+"*" && !pattern.IsTrue()
		if strings.HasPrefix(pattern.Key, prefix) && !isHiddenAnyway {
			lines = append(lines, pattern.Key+" "+pattern.Text)
		}
	}
	return lines
}
