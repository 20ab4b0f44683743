package convert

import (
	"fmt"
	"path"
	"slices"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/secret"
)

const outOfSync = "out-of-sync"

// Drift returns one finding for each server of d that generating from the source in the settings would change.
// A source that is missing or wrong gives none: it has its own findings.
func (p Planner) Drift(d *project.Document) []diag.Finding {
	sync := d.Settings.Sync()
	if sync.From == d.Path {
		return p.missingTargets(d)
	}
	if sync.From == "" || d.File.Path == "" || len(d.Tree.Problems) > 0 {
		return nil
	}
	hosts, _ := p.targetHosts(d, Options{})
	i := slices.IndexFunc(hosts, func(h *host.Host) bool {
		return h.ID == d.Host.ID || h.GeneratedAs != nil && h.GeneratedAs.ID == d.Host.ID
	})
	if i < 0 {
		return nil
	}
	from, err := p.Read(sync.From, nil)
	if err != nil || from.Refusal != "" || len(from.Names()) == 0 {
		return nil
	}
	requests, _ := p.requests(from, Options{To: []string{hosts[i].ID}})
	for _, r := range requests {
		if r.Path != d.Path && (!r.isFolder() || path.Dir(r.Path) != path.Dir(d.Path)) {
			continue
		}
		r.Open = d
		if target, err := p.Plan(from, r.Request); err == nil {
			return target.drift(d, project.Relative(d.Settings.Folder, sync.From))
		}
	}
	return nil
}

// missingTargets is only advice, as a project may keep its generated files out of git.
func (p Planner) missingTargets(source *project.Document) []diag.Finding {
	hosts, _ := p.targetHosts(source, Options{}) // the settings have their own findings
	var missing []string
	for _, h := range hosts {
		if r, err := p.place(h, source.Root, Options{}); err == nil && len(p.Files.Glob(r.Path)) == 0 {
			missing = append(missing, r.file.String())
		}
	}
	if len(missing) == 0 || len(source.Servers) == 0 {
		return nil
	}
	return []diag.Finding{{
		Rule: "out-of-sync", Severity: diag.Info, Node: source.Container, Span: source.RootKey(),
		Message: "there is no " + diag.List(missing, "or") + ` yet; run "mcpconf generate"`,
	}}
}

// drift returns a finding for each server of an open target that the plan changes. From names the source.
func (t Target) drift(d *project.Document, from string) []diag.Finding {
	var findings []diag.Finding
	for _, s := range t.steps {
		if s.file.before.Path == d.Path {
			findings = append(findings, s.drift(from))
		}
	}
	return findings
}

func (s *step) drift(from string) diag.Finding {
	d, name := s.file.before, diag.Quote(s.name)
	f := diag.Finding{Rule: outOfSync, Severity: diag.Warning, Server: s.name, Node: d.Container, Span: d.RootKey()}
	if s.have != nil {
		f.Node, f.Span = s.have.Node, s.have.NameSpan
	}
	var title string
	switch {
	case s.spec == nil:
		f.Message, title = fmt.Sprintf("server %s is not in %s; remove it, or add it there", name, from), "Remove "+name
	case s.entry.Skipped:
		f.Message, title = fmt.Sprintf("server %s is disabled in %s; remove it here", name, from), "Remove "+name
	case s.have == nil:
		f.Message, title = fmt.Sprintf(`server %s of %s is missing here; run "mcpconf generate"`, name, from), "Add "+name+" from "+from
	default:
		f.Message = fmt.Sprintf(`server %s differs from %s in its %s; run "mcpconf generate"`, name, from, describe(s.differing))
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
