package plan_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

var seeds = flag.Uint64("seeds", 2, "how many sources to make up for each pair of hosts")

func TestEveryPairOfHosts(t *testing.T) {
	for i, from := range host.All {
		t.Run(from.ID, func(t *testing.T) {
			t.Parallel()
			returned := 0
			for j, to := range host.All {
				for seed := range *seeds {
					t.Run(fmt.Sprint(to.ID, "/", seed), func(t *testing.T) {
						returned += checkPair(t, newInventor(seed<<16|uint64(i<<8|j)), from, to)
					})
				}
			}
			if returned == 0 {
				t.Error("no server went there and back without a loss, so that was not tested")
			}
		})
	}
}

// checkPair returns the number of servers that went there and back without a loss.
func checkPair(t *testing.T, r *inventor, from, to *host.Host) (returned int) {
	files, source := r.config(from, "source", serverNames)
	fresh := convert(t, files, from, source, to, pathFor(to, "fresh"))
	fresh.checkArrival(t)

	// The same again, into a target that has its own idea of some of the servers, and one that is its own alone.
	others, path := r.config(to, "used", append([]string{"own"}, serverNames[:4]...))
	maps.Copy(others, files)
	merged := convert(t, others, from, source, to, path)
	merged.checkOtherBytes(t)
	merged.checkArrival(t)

	if from.GeneratedAs != nil {
		return 1 // it is never written, so there is no way back
	}
	if len(fresh.Servers) == 0 {
		return 0
	}
	back := convert(t, fresh.after, fresh.to, fresh.Path, from, pathFor(from, "back"))
	original := read(fresh.after, from, source)
	for name, spec := range read(back.after, from, back.Path) {
		lost := func(loss plan.Loss) bool { return loss.Server == name }
		if _, known := original[name]; known && !slices.ContainsFunc(fresh.Losses, lost) && !slices.ContainsFunc(back.Losses, lost) {
			if returned++; summary(spec) != summary(original[name]) {
				t.Errorf("%q left as\n%s\nand came back as\n%s", name, summary(original[name]), summary(spec))
			}
		}
	}
	return returned
}

type conversion struct {
	plan.Target
	from, to      *host.Host
	source        string
	names         map[string]string // the target's name for each server
	before, after disk
}

// convert generates one target, and checks that it has no error, holds no secret, and is done after one run.
func convert(t *testing.T, files disk, from *host.Host, source string, to *host.Host, out string) conversion {
	t.Helper()
	options := plan.Options{To: []string{to.ID}, Out: out}
	planned, err := files.planner(from.ID).Generate(source, options)
	if err != nil || len(planned.Targets) != 1 || planned.Targets[0].Refusal != "" {
		t.Fatalf("%v %+v\n%s", err, planned, files)
	}
	if to.GeneratedAs != nil {
		to = to.GeneratedAs
	}
	c := conversion{Target: planned.Targets[0], from: from, to: to, source: source, names: map[string]string{}, before: files, after: files.with(planned)}
	isOwn := func(_ int, name string) bool { return slices.Contains(c.OwnServers, name) }
	for i, name := range codec.NameServersBeside(planned.Servers, to, isOwn) {
		c.names[planned.Servers[i]] = name
	}
	for _, loss := range c.Losses {
		// The final check is only a net. It is needed when an entry keeps a transport of its own that takes no OAuth client.
		caught := strings.Contains(loss.Message, "the result would") || strings.Contains(loss.Message, "cannot be merged")
		keptTransport := caught && to.NoOAuthOver != "" && read(files, to, c.Path)[c.names[loss.Server]].Transport == to.NoOAuthOver
		if strings.Contains(loss.Message, secretPrefix) || caught && !keptTransport {
			t.Errorf("%s: %s\n%s", loss.Server, loss.Message, files)
		}
	}
	for _, change := range c.Changes {
		if apply(change.Before, change.Edits) != change.After || strings.Count(change.After, secretPrefix) > strings.Count(change.Before, secretPrefix) {
			t.Errorf("the edits do not give the result, or a secret has spread:\n%s", change.After)
		}
		diagnostics, _ := c.after.checker(to.ID).Check(change.Path)
		if i := slices.IndexFunc(diagnostics, func(d diag.Finding) bool { return d.Severity == "error" }); i >= 0 {
			t.Errorf("%s\n%s", diagnostics[i].Message, change.After)
		}
	}
	if again, err := c.after.planner(from.ID).Generate(source, options); err != nil || again.Targets[0].Action() != plan.ActionUnchanged {
		t.Errorf("a second run gives %v %+v", err, again)
	}
	return c
}

func read(files disk, h *host.Host, path string) map[string]codec.Spec {
	specs := map[string]codec.Spec{}
	for name, text := range files {
		if name != path && !strings.HasPrefix(name, path+"/") {
			continue
		}
		parse := syntax.ParseJSON
		if h.Syntax.TOML {
			parse = syntax.ParseTOML
		}
		for _, s := range codec.Decode(parse(text).Root, h, "").Servers {
			specs[s.Name] = codec.Meaning(s, h)
		}
	}
	return specs
}

// checkArrival follows each mark, switch and timeout into the target, or else into a loss.
func (c conversion) checkArrival(t *testing.T) {
	t.Helper()
	targets := read(c.after, c.to, c.Path)
	for name, spec := range read(c.before, c.from, c.source) {
		if c.isNamedInLoss(spec, spec.Node) {
			continue
		}
		arrived, held := targets[c.names[name]]
		if !held || !slices.Contains(c.Servers, name) {
			t.Fatalf("%q is dropped in silence", name)
		}
		c.checkMarks(t, spec, arrived)
		for _, setting := range spec.Settings {
			there := arrived.Setting(setting.Role)
			changed := there == nil || there.Duration != setting.Duration
			if setting.Duration != 0 && changed && !c.isNamedInLoss(spec, setting.Node) {
				t.Errorf("the timeout of %q changes in silence", name)
			}
		}
		if spec.Disabled() && !arrived.Disabled() {
			t.Errorf("%q is disabled, and would be started", name)
		}
	}
}

// isNamedInLoss reports whether a loss accounts for a node of a server's entry.
func (c conversion) isNamedInLoss(spec codec.Spec, n *syntax.Node) bool {
	return slices.ContainsFunc(c.Losses, func(loss plan.Loss) bool {
		kept := strings.Contains(loss.Message, "keeps its own variable")
		encloses := loss.Pointer() != spec.Node.Pointer() && strings.HasPrefix(n.Pointer()+"/", loss.Pointer()+"/")
		covers := loss.Kind == codec.Skipped || kept || encloses
		return loss.Server == spec.Name && covers
	})
}

func (c conversion) checkMarks(t *testing.T, spec, arrived codec.Spec) {
	t.Helper()
	var text strings.Builder
	for n := range arrived.Node.All() {
		text.WriteString(n.Key + " " + n.Text + " ")
	}
	if key := c.to.Tools.PatternKey; key != "" {
		fmt.Fprint(&text, arrived.Node.Parent.Parent.Get(key).Any())
	}
	isNew := read(c.before, c.to, c.Path)[c.names[spec.Name]].Node == nil
	for n := range spec.Node.All() {
		// A target may keep its own answer to a variable or a placeholder.
		isOpen := strings.Contains(n.Text, "<") || len(model.Scan(n.Text)) > 0
		mayStay := !isNew && isOpen
		for _, mark := range markPattern.FindAllString(n.Key+" "+n.Text, -1) {
			if !strings.Contains(text.String(), mark) && !c.isNamedInLoss(spec, n) && !mayStay {
				t.Errorf("%s neither arrives nor is named in a loss:\n%s\n%s", n.Pointer(), c.before, c.after[c.Path])
			}
		}
	}
}

// checkOtherBytes allows only additions outside the entries that the source has too.
func (c conversion) checkOtherBytes(t *testing.T) {
	t.Helper()
	for _, change := range c.Changes {
		if change.Create {
			continue
		}
		file, err := c.before.view(c.to.ID).Open(change.Path)
		if err != nil {
			t.Fatal(err)
		}
		for _, edit := range change.Edits {
			c.checkEdit(t, file, change, edit.Span)
		}
	}
}

func (c conversion) checkEdit(t *testing.T, file *project.Document, change plan.Change, edited syntax.Span) {
	t.Helper()
	ours := slices.Collect(maps.Values(c.names))
	inside := false
	for i, server := range file.Servers {
		span := file.Tree.Extent(server.Node)
		end := span.End
		if c.to.Syntax.TOML { // a table runs up to the next
			end = len(change.Before)
			if i+1 < len(file.Servers) {
				end = file.Tree.Extent(file.Servers[i+1].Node).Start
			}
		}
		if slices.Contains(ours, server.Name) {
			encloses := span.Start <= edited.Start && edited.End <= end
			inside = inside || encloses
		} else if span.Start < edited.End && edited.Start < span.End {
			t.Errorf("%q is touched:\n%s\n%s", server.Name, change.Before, change.After)
		}
	}
	if !inside && edited.Start != edited.End {
		t.Errorf("%q is replaced, outside the source's servers", change.Before[edited.Start:edited.End])
	}
}

// summary is equal for the servers that mean the same.
func summary(spec codec.Spec) string {
	project := variable(model.Var{Source: model.ProjectFolder}).Meaning()
	lines := []string{fmt.Sprint("remote ", spec.Transport.Remote(), ", disabled ", spec.Disabled())}
	for _, setting := range spec.Settings {
		if setting.Duration != 0 {
			lines = append(lines, fmt.Sprint(setting.Role, setting.Duration))
		}
		for i, item := range setting.Items {
			if item.Name != "" {
				i = 0
			}
			// A relative path starts in the project.
			meaning := strings.TrimPrefix(strings.ReplaceAll(item.Value.Meaning(), project, "."), "./")
			lines = append(lines, fmt.Sprintf("%d %d %s %q", setting.Role, i, item.Name, meaning))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
