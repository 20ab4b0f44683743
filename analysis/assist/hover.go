package assist

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// Hover explains what is at offset, in Markdown. The text is empty when there is nothing to say.
func (f *File) Hover(offset int) (syntax.Span, string) {
	n := f.Tree.At(offset)
	if n == nil || f.Silent() {
		return syntax.Span{}, ""
	}
	server := f.serverOf(n)
	keySpan, onKey := f.keyAt(n, offset)
	if f.Host == host.Settings {
		if rule, ok := f.ruleNamed(n, onKey); ok {
			return cmp.Or(keySpan, n.Span), paragraphs(code(rule.ID), prose(rule.Summary), "More: "+code("mcpconf explain "+rule.ID))
		}
	}
	switch {
	case onKey && n == f.Container, onKey && n == f.Misplaced:
		return keySpan, f.describeFile(n)
	case n.Parent == nil && !f.Tree.TOML && f.RootKey().Contains(offset):
		return f.RootKey(), f.describeFile(n)
	case onKey && server != nil && n == server.Node:
		return keySpan, f.describeServer(server)
	case onKey:
		return keySpan, cmp.Or(describeSetting(server, n), f.describeKey(server, n))
	case n.IsCollection() || n.Kind == syntax.Missing || !n.Span.Contains(offset):
		return syntax.Span{}, ""
	case server != nil && n.Span == server.NameSpan:
		return n.Span, f.describeServer(server)
	}
	if value := valueOf(server, n); value != nil {
		if v, span, ok := f.variableAt(n, value.Vars, offset); ok {
			return span, f.describeVariable(v, value)
		}
		if value.Role.Has(model.Naming) {
			return n.Span, f.describeName(value)
		}
		if text := describeWord(server, n); text != "" {
			return n.Span, text
		}
	}
	return n.Span, f.describeValue(server, n)
}

// keyAt returns the key of n if the cursor is on it. TOML repeats a table's key in the headers and dotted keys below it.
func (f *File) keyAt(n *syntax.Node, offset int) (syntax.Span, bool) {
	if !n.IsMember() {
		return syntax.Span{}, false
	}
	if n.KeySpan.Contains(offset) {
		return n.KeySpan, true
	}
	if key := f.Tree.Text[n.KeySpan.Start:n.KeySpan.End]; f.Tree.TOML && n.Kind == syntax.Object {
		from := max(0, offset-len(key))
		if i := strings.Index(f.Tree.Text[from:min(len(f.Tree.Text), offset+len(key))], key); i >= 0 {
			return syntax.Span{Start: from + i, End: from + i + len(key)}, true
		}
	}
	return syntax.Span{}, false
}

func (f *File) docsLink() string {
	switch {
	case f.Host.Docs == "":
		return ""
	case f.Host == host.Generic:
		return "[MCP documentation](" + f.Host.Docs + ")"
	}
	return "[" + f.Host.Name + " documentation](" + f.Host.Docs + ")"
}

func (f *File) describeFile(n *syntax.Node) string {
	reader := "Read as a config for **" + f.Host.Name + "**, going by " + f.Why + "."
	if f.Host.Version != "" {
		reader += " Checked against: " + prose(f.Host.Version) + "."
	}
	var others []string
	for _, other := range host.OtherReaders(f.Host, f.File) {
		others = append(others, other.Name)
	}
	if len(others) > 0 {
		reader += " The file is also read by " + diag.List(others, "and") + ", whose rules differ."
	}
	if len(f.Host.Versions) > 0 {
		reader += " Nothing says which version reads the file, so it is judged for each."
		reader += " Name yours under " + code("versions") + " in " + code(project.SettingsName) + "."
	}
	description := ""
	if n == f.Misplaced {
		description = f.Host.Name + " does not look for servers here."
	} else if schema := f.schema(nil, n); schema != nil {
		description = schema.Description
	}
	return paragraphs(reader, description, f.docsLink())
}

func (f *File) describeKey(server *model.Server, n *syntax.Node) string {
	schema := f.schema(server, n)
	caveat := ""
	if schema == nil && server != nil {
		schema = firstAllowed(f.schemasOfAnyTransport(server, n))
		caveat = "This key belongs to servers with another transport."
	}
	if schema == nil {
		if all := f.schemas(server, n); len(all) > 0 && all[0].Description != "" {
			return paragraphs(code(n.Key)+": not allowed here", all[0].Description, f.docsLink())
		}
		return ""
	}
	title := code(secret.Redact(n.Key))
	if len(schema.Types) > 0 || len(schema.Enum) > 0 {
		title += ": " + typeOf(schema)
	}
	description := schema.Description
	if parent := f.schema(server, n.Parent); parent != nil {
		if slices.Contains(parent.Required, n.Key) {
			title += " (required)"
		}
		description = cmp.Or(description, parent.Description) // a member of a map
	}
	if schema.Default != "" {
		description += " Default: " + code(schema.Default) + "."
	}
	return paragraphs(title, description, listChoices(schema), caveat, f.docsLink())
}

func listChoices(schema *shape.Schema) string {
	var lines []string
	for _, value := range schema.Enum {
		if value.Description != "" && value.Description != schema.Description {
			lines = append(lines, "- "+code(value.Text)+": "+value.Description)
		}
	}
	return strings.Join(lines, "\n")
}

func (f *File) describeValue(server *model.Server, n *syntax.Node) string {
	if schema := f.schema(server, n); schema != nil {
		for _, value := range schema.Enum {
			if value.Text != n.Text {
				continue
			}
			title := code(value.Text)
			if value.Value == schema.Default {
				title += " (the default)"
			}
			return paragraphs(title, cmp.Or(value.Description, schema.Description), f.docsLink())
		}
	}
	if !n.IsMember() || n.Kind == syntax.String {
		return ""
	}
	duration := ""
	if role := roleOf(server, n); role.Has(model.Timeouts) && !server.Field(role).Invalid {
		duration = "**" + server.Field(role).Duration.String() + "**"
	}
	return paragraphs(duration, f.describeKey(server, n))
}

func (f *File) describeServer(s *model.Server) string {
	title := code(secret.Redact(s.Name))
	if s.Transport != model.NoTransport {
		title += ": " + transportNames[s.Transport]
	}
	if s.Transport == model.HTTP && s.Fallback {
		title += ", or else SSE"
	}
	if s.Disabled() {
		title += ", disabled"
	}
	var about, action, elsewhere string
	if described := known.Of(s); described != nil {
		about = prose(described.Description)
		if described.Archived {
			about = "This package is no longer maintained."
		}
	}
	if target := launch.Target(s); target != "" && s.Transport.Remote() {
		action = "Contacts " + code(target)
	} else if target != "" {
		action = "Runs " + code(target)
	}
	if helper := s.Text(model.HeadersHelper); helper != "" {
		action += " after running " + code(secret.Hide("", helper))
	}
	var others []string
	for _, sibling := range f.Files.Siblings(f.Document) {
		if slices.ContainsFunc(sibling.Servers, func(other *model.Server) bool { return other.Name == s.Name }) {
			others = append(others, code(project.Relative(f.Root, sibling.Path))+" ("+sibling.Host.Name+")")
		}
	}
	if len(others) > 0 {
		elsewhere = "Also in " + diag.List(others, "and") + "."
	}
	return paragraphs(title, about, action, describeNeeds(s), elsewhere)
}

func describeNeeds(s *model.Server) string {
	required, optional := launch.Needs(s, model.Expandable)
	return strings.TrimSpace(listing("Needs ", required, ". ") + listing("Uses ", optional, " if set."))
}

var transportNames = map[model.Transport]string{
	model.Stdio: "a local program", model.HTTP: "Streamable HTTP", model.SSE: "SSE", model.WebSocket: "WebSocket", model.GRPC: "gRPC",
}

// describeWord explains a launcher, a well-known package or URL, or an option of a well-known server.
func describeWord(s *model.Server, n *syntax.Node) string {
	isAmong := func(words ...*model.Value) bool {
		return slices.ContainsFunc(words, func(word *model.Value) bool { return word != nil && word.Node == n && !word.InScript })
	}
	line := s.Line()
	for _, c := range line {
		if c.About != "" && isAmong(c.Word, c.Subcommand) {
			return paragraphs(code(c.Name), c.About)
		}
	}
	server := known.Of(s)
	if server == nil {
		return ""
	}
	pkg := line.Package()
	if isAmong(pkg.Word, s.Value(model.URL)) {
		return describeKnown(server)
	}
	args := server.Read(pkg.Args)
	for _, given := range args.Options {
		if given.Known == nil || !isAmong(given.Word, given.ValueWord) {
			continue
		}
		values := listing("Values: ", given.Known.Values, ".")
		return paragraphs(code(given.Known.Name)+", an option of "+code(server.Release()), prose(given.Known.Description), values)
	}
	return ""
}

func describeKnown(server *known.Server) string {
	var needs []string
	for _, variable := range server.Env {
		if variable.Required {
			needs = append(needs, variable.Name)
		}
	}
	parts := []string{code(cmp.Or(server.Package, server.Name)), prose(server.Description)}
	if server.Archived {
		parts = append(parts, "This package is no longer maintained.")
	}
	parts = append(parts, listing("Needs ", needs, "."))
	if server.Version != "" {
		parts = append(parts, "Its options are known as of version "+prose(server.Version)+".")
	}
	return paragraphs(parts...)
}

// describeSetting explains a variable or a header that a well-known server reads.
func describeSetting(s *model.Server, n *syntax.Node) string {
	if !roleOf(s, n.Parent).Has(model.Env | model.Headers) {
		return ""
	}
	if server := known.Of(s); server != nil {
		for _, variable := range slices.Concat(server.Env, server.Headers) {
			if variable.Name == n.Key && variable.Description != "" {
				return paragraphs(code(n.Key)+", read by "+code(cmp.Or(server.Package, server.Name)), prose(variable.Description))
			}
		}
	}
	return ""
}
