package analysis

import (
	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/secret"
)

// Diagnostic is one mistake in a file.
type Diagnostic struct {
	Rule string
	// Severity is "error", "warning", "info" or "hint".
	Severity string
	Message  string
	Span     Span
	// Pointer is the JSON pointer of the key or value at fault.
	Pointer string
	// Server is the name of the server at fault, if any.
	Server string
	// Brief is a few words to stand before Server, such as "lacks", where all of a file's diagnostics that have some are told in one line.
	Brief   string
	Related []Related
	Fixes   []Fix
	// MayHaveProjectFix is set when [Project.ProjectFix] is worth asking.
	MayHaveProjectFix bool
}

// Related is another place that has a part in a diagnostic.
type Related struct {
	Path    string
	Span    Span
	Message string
}

// Fix is one way to repair a diagnostic, by edits to the same file.
type Fix struct {
	Title string
	// Safe is set when the result is certainly what was meant, and loses nothing.
	Safe  bool
	Edits []Edit
}

// Check returns a file's diagnostics in the order of the text.
func (p *Project) Check(path string) ([]Diagnostic, error) {
	c, err := p.checker()
	if err != nil {
		return nil, err
	}
	findings, err := c.Check(path)
	if err != nil {
		return nil, err
	}
	diagnostics := make([]Diagnostic, len(findings))
	for i, f := range findings {
		diagnostics[i] = exportFinding(f)
	}
	return diagnostics, nil
}

func (p *Project) checker() (check.Checker, error) {
	chosen, err := p.chosenHost()
	c := check.Checker{Files: p.files, Host: chosen, Local: p.options.Local, Rules: p.options.Rules}
	if p.options.User != nil {
		c.User = p.options.User.files
	}
	return c, err
}

func exportFinding(f diag.Finding) Diagnostic {
	d := Diagnostic{
		Rule: f.Rule, Brief: f.Brief, Severity: string(f.Severity), Message: f.Message,
		Span: Span(f.Span), Pointer: secret.Pointer(f.Node), Server: f.Server, MayHaveProjectFix: check.MayHaveProjectFix(f),
	}
	for _, related := range f.Related {
		d.Related = append(d.Related, Related{related.Path, Span(related.Span), related.Message})
	}
	for _, fix := range f.Fixes {
		d.Fixes = append(d.Fixes, Fix{fix.Title, fix.Safe, exportEdits(fix.Edits)})
	}
	return d
}
