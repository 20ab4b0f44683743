package rule

import (
	"iter"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/secret"
)

// values yields the strings of some roles that no finding accounts for yet.
func (p *Pass) values(s *model.Server, roles model.Role) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		for value := range s.Strings(roles) {
			if !p.Claimed(value.Node) && !yield(value) {
				return
			}
		}
	}
}

// written quotes a variable for a message, without its default, which may be a secret.
func written(value *model.Value, v model.Var) string {
	text := value.Text[v.Start:v.End]
	if len(v.Default) > 0 {
		if at := strings.LastIndex(text, v.Default); at >= 0 {
			text = text[:at] + secret.Hide(v.Name, secret.Hide(value.Name, v.Default)) + text[at+len(v.Default):]
		}
	}
	return diag.Quote(secret.Redact(text))
}

// script returns the file that an interpreter is told to run, or nil.
func script(run model.Invocation) *model.Value {
	switch strings.TrimRight(run.Program, "0123456789.") {
	case "node", "python":
		if len(run.Args) > 0 && !strings.HasPrefix(run.Args[0].Text, "-") {
			return &run.Args[0]
		}
	}
	return nil
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\\`) || hasDrive(name)
}

func hasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' && (name[2] == '\\' || name[2] == '/' || name[2] < ' ')
}
