package assist

import (
	"cmp"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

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
		values := ""
		if len(given.Known.Values) > 0 {
			values = "Values: " + diag.List(codes(given.Known.Values), "and") + "."
		}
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
	if len(needs) > 0 {
		parts = append(parts, "Needs "+diag.List(codes(needs), "and")+".")
	}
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
