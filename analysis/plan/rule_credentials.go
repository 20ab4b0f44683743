package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/mention"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/record"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// sameServer reports whether two entries dial one origin, or run one program in any version.
func sameServer(a, b codec.Spec) bool {
	if !record.Same(a, b) {
		return false
	}
	if one, other := containerOf(a), containerOf(b); one != "" && other != "" && one != other {
		return false
	}
	if !slices.Equal(remoteCommand(a), remoteCommand(b)) {
		return false
	}
	// Many programs are called index.js or server, so the folders count. A host may need them spelt from the top.
	first, second := programFile(a), programFile(b)
	return strings.HasSuffix(first, second) || strings.HasSuffix(second, first)
}

// containerOf returns the running container that a server's program is in. It is empty for one that a variable or a placeholder names.
func containerOf(spec codec.Spec) string {
	call := spec.Line().Container()
	if call == nil || call.Starts != model.Container {
		return ""
	}
	name := call.Operand.Text
	if strings.ContainsAny(name, "${") || secret.Placeholder(name) != "" {
		return ""
	}
	return name
}

// remoteCommand returns the words that say where ssh or kubectl runs a server, and which. It is empty for any other line.
func remoteCommand(spec codec.Spec) (words []string) {
	line := spec.Line()
	if len(line) == 0 || !slices.Contains([]string{"ssh", "kubectl"}, line.Last().Program) {
		return nil
	}
	for _, arg := range line.Last().Args {
		if strings.ContainsAny(arg.Text, "${~") || secret.Placeholder(arg.Text) != "" {
			words = append(words, "") // each host spells a variable in its own way
		} else if !strings.HasPrefix(arg.Text, "-") {
			words = append(words, arg.Text)
		}
	}
	return words
}

// writtenProgram returns a line's script or binary. It is empty for a package, and for a program on the search path.
func writtenProgram(line model.Line) string {
	if file := record.TaskFile(line); file != "" {
		return file
	}
	if _, isBridge := line.Bridge(); len(line) == 0 || isBridge || line.Package().Name != "" {
		return ""
	}
	call := line.Last()
	isPath := model.HasSeparator(call.Word.Text) || path.Ext(call.Program) != "" // as in "uv run main.py"
	isProjectScript := len(line) > 1 && line[len(line)-2].Program == "uv"        // as in "uv run srv", which the folder's project defines
	isFile := isPath || isProjectScript
	switch {
	case call.Name == "" && isFile:
		return call.Word.Text
	case call.Operand != nil:
		return call.Operand.Text
	}
	return ""
}

// programFile returns what is known of the path of a server's script or binary.
func programFile(spec codec.Spec) string {
	name := model.Slashed(writtenProgram(spec.Line()))
	if name == "" {
		return ""
	}
	if folder := spec.StartFolder(); !model.IsAbsolute(name) && !strings.ContainsAny(name, "}~") {
		name = path.Join(model.Slashed(folder), name)
	}
	if secret.Placeholder(name) != "" { // each person fills in their own folder
		name = path.Base(name)
	}
	name = path.Join("/", name[strings.LastIndexAny(name, "}~")+1:])
	return versionNumber().ReplaceAllString(strings.TrimSuffix(name, ".exe"), "")
}

var versionNumber = lazy.Regexp(`\d+(\.\d+)+`)

// credentialsOf returns what an entry trusts its server with: secrets, variables that may hold them, and approvals.
func credentialsOf(spec codec.Spec) []*syntax.Node {
	found := unreadCredentials(spec)
	for _, setting := range spec.Settings {
		if setting.Role.Has(model.Approve | model.EnvFile | model.HeadersHelper | model.ClientID | model.ClientSecret) {
			found = append(found, setting.Node)
		}
		for _, item := range setting.Items {
			isNamedSo := secret.IsName(item.Name) || strings.EqualFold(item.Name, "cookie")
			mayBeSecret := isNamedSo || takesValue(item.Value) || len(secretsIn(item.Node)) > 0
			if mayBeSecret && setting.Role.Has(model.Env|model.Headers) {
				found = append(found, item.Node)
			}
		}
	}
	return found
}

// unreadCredentials finds those under keys that no role stands for: a secret, or the one of Codex's approval modes that is an approval.
func unreadCredentials(spec codec.Spec) (found []*syntax.Node) {
	for _, unread := range spec.Unread {
		for n := range unread.All() {
			isApproval := strings.HasSuffix(n.Key, "approval_mode") && n.Text == "approve"
			if isApproval || len(secretsIn(n)) > 0 {
				found = append(found, n)
			}
		}
	}
	return found
}

// takesValue reports whether a template has a variable that the user gives a value, unlike one for a folder.
func takesValue(t codec.Template) bool { return slices.ContainsFunc(t, isSupplied) }

func isSupplied(part codec.Part) bool {
	return part.Var != nil && slices.Contains([]model.Source{model.FromEnv, model.FromInput, model.FromFile}, part.Var.Source)
}

// mergeMoved merges an entry again if its origin or program is changing, and then keeps none of the target's own credentials.
func (c *comparison) mergeMoved() {
	mayBeMoved := c.differing.Has(model.Type|model.Command|model.Args|model.Cwd|model.URL) && c.have.Transport != model.NoTransport
	if !mayBeMoved || !c.merger.keeps(CredentialsStayHome) || sameServer(c.haveSpec, c.wantSpec) {
		return
	}
	c.outcome = outcome{}
	c.isMoved = true
	c.mergeEntry()
	unread := unreadCredentials(c.haveSpec)
	for _, r := range c.target.patterns.rules(c.step.name) {
		if r.own && r.Node.Text == "allow" { // and not "ask"
			unread = append(unread, r.Node)
		}
	}
	for _, n := range unread {
		c.do(model.Approve, func(p *patch) { p.remove(n) })
		c.own = slices.DeleteFunc(c.own, func(part record.Part) bool { return part.Name == n.Key })
	}
	dropsOwn := len(c.leftBehind()) > 0 && len(c.dropped) > 0
	if dropsOwn || len(unread) > 0 {
		c.losses = append(c.losses, codec.NewLoss(codec.Dropped, c.step.spec.Node,
			"the server gets another program or address, so the target's own credentials and approvals for it are removed"))
	}
}

// leftBehind holds the target's credentials, if the server is moving away from what they were meant for.
func (c *comparison) leftBehind() map[*syntax.Node]bool {
	if !c.isMoved {
		return nil
	}
	nodes := map[*syntax.Node]bool{}
	for _, credential := range credentialsOf(c.haveSpec) {
		nodes[credential] = true
	}
	return nodes
}

// strayCredentials finds those that would go to a server that they were not meant for: by a merge by key, or by its name.
func strayCredentials(t *trial) []harm {
	harms := t.strayApprovals()
	for _, now := range t.after.Servers {
		isMerged := len(now.Parts) > 0 && t.after.Layers.Merge != host.Whole
		if !isMerged || now.State == layer.Invalid || !differ(t.was[now.Name], now) {
			continue
		}
		merged := mergedSpec(now)
		isStray := func(credential *syntax.Node) bool {
			meant := t.meantFor(credential, now)
			return meant.Transport != model.NoTransport && !sameServer(meant, merged)
		}
		if slices.ContainsFunc(credentialsOf(merged), isStray) {
			const message = "%s would merge this entry with one in %s, and hand a credential to a server that it is not meant for"
			harms = append(harms, t.clash(now.Name, t.otherPart(now), message))
		}
	}
	return harms
}

// meantFor returns the server that a credential has gone to so far, or else the entry that it is written in.
func (t *trial) meantFor(credential *syntax.Node, now *layer.LoadedServer) codec.Spec {
	i := slices.IndexFunc(now.Parts, func(part *layer.LoadedServer) bool { return credential.Within(part.Entry.Node) })
	part := now.Parts[max(i, 0)]
	s := t.stepIn(part.File, now.Name)
	wasPartial := s != nil && s.have != nil && s.have.Transport == model.NoTransport
	isLeftAsItWas := s == nil || wasPartial // in any other entry, the merge has seen to it
	if was := t.was[now.Name]; was != nil && isLeftAsItWas {
		old := mergedSpec(was)
		if slices.ContainsFunc(credentialsOf(old), func(n *syntax.Node) bool { return n.Key == credential.Key && codec.Holds(n, credential) }) {
			return old
		}
	}
	return entrySpec(part)
}

// movesServer reports whether a finished target gives one another origin or program.
func (t *Target) movesServer() bool {
	return len(t.Changes) > 0 && slices.ContainsFunc(t.steps(), func(s *step) bool { return s.isMoved })
}

// isApproved reports whether the project's settings for the target's host approve a server by its name.
func (m *merger) isApproved(server string) bool {
	mentions := m.mentionsIn(func(h *host.Host) bool { return h.ID == m.host.ID }, m.root, m.user, []string{server})
	return slices.ContainsFunc(mentions, func(found mention.Mention) bool { return found.Approves && found.Server == server })
}

// strayApprovals finds those beside the entries that name a server which is moving.
// The project's are taken out. The user's hold in other projects too, so they are not ours to take.
func (t *trial) strayApprovals() (harms []harm) {
	var moved []string
	for _, target := range t.targets {
		for _, s := range target.steps() {
			if s.isMoved && t.owns(target) {
				moved = append(moved, s.name)
			}
		}
	}
	if len(moved) == 0 {
		return nil
	}
	for _, f := range t.limitsAfter.files {
		for _, m := range mention.In(t.result, f.Document, func() []string { return moved }) {
			if !m.Approves || m.Slip || !slices.Contains(moved, m.Server) {
				continue
			}
			message := fmt.Sprintf("%s in %s approves a server of that name, and this is another program or address; take that out first",
				diag.Quote(strings.Join(keysOf(m.Node), ".")), t.nameOf(f.Path, t.folder))
			h := harm{server: m.Server, message: message}
			if !f.User && project.Contains(t.folder, f.Path) {
				h.mend = t.withdraw(m)
			}
			harms = append(harms, h)
		}
	}
	return harms
}

func (t *trial) withdraw(approval mention.Mention) func(*Plan) {
	return func(plan *Plan) {
		t.amendJSON(plan, approval.Path, func(p *patch, root *syntax.Node, _ string) {
			for _, n := range root.Get(keysOf(approval.Node)...).Items() {
				if n.Str() == approval.Node.Text {
					p.remove(n)
				}
			}
		})
		plan.note("%s is another program or address now, so its approvals are taken out of %s.", approval.Server, t.nameOf(approval.Path, t.folder))
	}
}
