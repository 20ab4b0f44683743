package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
)

const outOfSync = "out-of-sync"

// Drift returns one finding for each server of d that generating from the source in the settings would change.
// A source that is missing or wrong gives none: it has its own findings.
func (p Planner) Drift(d *project.Document, lasting *project.Project) []diag.Finding {
	name := d.Settings.Sync().From
	if name == d.Path {
		return p.missingTargets(d)
	}
	if name == "" || d.File.Path == "" || len(d.Tree.Problems) > 0 {
		return nil
	}
	hosts, _ := p.targetHosts(d, Options{}) // the settings have their own findings
	i := slices.IndexFunc(hosts, func(h *host.Host) bool { return h.ID == d.Host.ID || cmp.Or(h.GeneratedAs, h).ID == d.Host.ID })
	if i < 0 {
		return nil
	}
	from := p.syncSource(d.Settings, lasting)
	if from == nil || len(from.errors) > 0 || len(from.specs) == 0 {
		return nil
	}
	requests, _ := p.requests(from.Document, Options{To: []string{hosts[i].ID}, User: p.Files.AtHome(from.Document)})
	if len(requests) == 0 || !requests[0].holds(d.Path) {
		return nil
	}

	m := &merger{Planner: p, request: requests[0], source: from}
	changed := m.changedSteps
	if loaded, err := p.Files.Load(d.Path, nil); err == nil && loaded == d {
		type planKey struct{ from, to string } // the files of a folder share one plan
		changed = func() map[string][]*step { return project.Remember(p.Files, planKey{name, m.Path}, m.changedSteps) }
	} else {
		m.unsaved = d
	}
	var findings []diag.Finding
	for _, s := range changed()[d.Path] {
		findings = append(findings, s.drift(project.Relative(d.Settings.Folder, name), p.command(from.Document)))
	}
	return findings
}

// syncSource reads the source once for all targets, and keeps it in the lasting view until its text or the settings change.
func (p Planner) syncSource(settings *project.Settings, lasting *project.Project) *source {
	type sourceKey struct{ name string }
	type lastingKey sourceKey
	name := settings.Sync().From
	read := func() *source {
		from, _ := p.read(name, nil)
		return from
	}
	return project.Remember(p.Files, sourceKey{name}, func() *source {
		text, err := p.Files.Read(name)
		if err != nil { // a folder of definitions has no one text
			return read()
		}
		return project.RememberLatest(lasting, lastingKey{name}, [...]string{text, settings.Path, settings.Tree.Text}, read)
	})
}

// changedSteps returns, by file, the steps that change something. It runs on every keystroke, so it does not verify the
// whole result as generating does. It only leaves out the servers that generating would skip even for a new file.
func (m *merger) changedSteps() map[string][]*step {
	if refusal, err := m.planSteps(); err != nil || refusal != "" {
		return nil
	}
	changed := map[string][]*step{}
	for _, f := range m.files {
		if f.isNew || f.ambiguousDuplicate() != "" {
			continue
		}
		m.skipInvalidEntries(f)
		for _, s := range f.steps {
			if m.stillStarts(s) {
				s.entry.Skipped, s.operations = true, removal(s.have)
			}
		}
		changed[f.before.Path] = slices.DeleteFunc(f.steps, func(s *step) bool { return len(s.operations) == 0 })
	}
	return changed
}

// skipInvalidEntries checks the entries that are missing from a file, in a new one that holds only them.
func (m *merger) skipInvalidEntries(f *file) {
	missing := slices.DeleteFunc(slices.Clone(f.steps), func(s *step) bool { return s.have != nil || len(s.operations) == 0 })
	if len(missing) == 0 {
		return
	}
	scratch := m.blank(f.before.Path)
	for _, s := range missing {
		alone := *s
		alone.outcome = m.compare(&alone, scratch.before)
		scratch.steps = append(scratch.steps, &alone)
	}
	m.applyAndVerify(scratch)
	for i, s := range missing {
		if reason := scratch.steps[i].skipReason; reason != "" {
			s.skip(reason)
		}
	}
}

// missingTargets is only advice, as a project may keep its generated files out of git.
func (p Planner) missingTargets(source *project.Document) []diag.Finding {
	hosts, _ := p.targetHosts(source, Options{}) // the settings have their own findings
	var missing []string
	for _, h := range hosts {
		if r, err := p.place(h, source, Options{User: p.Files.AtHome(source)}); err == nil && len(p.Files.Glob(r.Path)) == 0 {
			missing = append(missing, r.File.String())
		}
	}
	if len(missing) == 0 || len(source.Servers) == 0 {
		return nil
	}
	return []diag.Finding{{
		Rule: "out-of-sync", Severity: diag.Info, Node: source.Container, Span: source.RootKey(),
		Message: "there is no " + diag.List(missing, "or") + ` yet; run "` + p.command(source) + `"`,
	}}
}

// command returns the one that generates from a sync source, when it is run in the working folder.
func (p Planner) command(source *project.Document) string {
	here, settings, command := p.Files.WorkingFolder, source.Settings, "mcpconf generate"
	switch {
	case p.Files.AtHome(source) && here != "" && here != settings.Folder:
		return command + " --user ~/" + project.Relative(p.Files.Home(), source.Path)
	case p.Files.AtHome(source):
		return command + " --user"
	case here == "" || p.Files.Settings(here).Path == settings.Path:
		return command
	case project.Contains(here, settings.Folder):
		return command + " --recursive"
	}
	up := ""
	for ; !project.Contains(here, settings.Folder); here = path.Dir(here) {
		up += "../"
	}
	name := up + project.Relative(here, settings.Sync().From)
	if strings.ContainsAny(name, " $&;()*?") {
		name = "'" + name + "'"
	}
	return command + " " + name
}

func (s *step) drift(from, command string) diag.Finding {
	d, name := s.file.before, diag.Quote(s.name)
	f := diag.Finding{Rule: outOfSync, Severity: diag.Warning, Server: s.name, Node: d.Container, Span: d.RootKey()}
	if s.have != nil {
		f.Node, f.Span = s.have.Node, s.have.NameSpan
	}
	var title string
	switch {
	case s.spec == nil:
		f.Brief = "also has"
		f.Message, title = fmt.Sprintf("server %s is not in %s; remove it, or add it there", name, from), "Remove "+name
	case s.entry.Skipped:
		f.Brief = "still starts"
		f.Message = fmt.Sprintf(`server %s is disabled in %s, and %s still starts it; run "%s --prune", or remove the entry`,
			name, from, d.Host.Name, command)
		title = "Remove " + name
	case s.have == nil:
		f.Brief = "lacks"
		f.Message, title = fmt.Sprintf(`server %s of %s is missing here; run "%s"`, name, from, command), "Add "+name+" from "+from
	default:
		f.Brief = "differs in"
		f.Message = fmt.Sprintf(`server %s differs from %s in its %s; run "%s"`, name, from, describe(s.differing), command)
		title = "Update " + name + " from " + from
	}
	f.Message = secret.Redact(f.Message)
	if patch := applyAll(d.Tree, []*step{s}); !patch.deletes {
		if edits, err := patch.edits(); err == nil && len(edits) > 0 {
			f.Fixes = []diag.Fix{{Title: title, Edits: edits}}
		}
	}
	return f
}

var roleWords = []struct {
	roles model.Role
	word  string
}{
	{model.Type, "transport"}, {model.Command, "command"}, {model.Args, "arguments"}, {model.Cwd, "folder"},
	{model.Env | model.EnvFile, "environment"}, {model.URL, "URL"}, {model.Headers | model.HeadersHelper, "headers"},
	{model.OAuth, "OAuth client"}, {model.Timeouts, "timeout"}, {model.AllowTools | model.DenyTools | model.Prefix, "tools"},
	{model.Enabled, "switch"}, {model.Description, "description"},
}

func describe(roles model.Role) string {
	var words []string
	for _, role := range roleWords {
		if roles.Has(role.roles) {
			words = append(words, role.word)
		}
	}
	if slices.Contains(words, "transport") {
		return "transport" // the rest follows from that
	}
	return diag.List(words, "and")
}
