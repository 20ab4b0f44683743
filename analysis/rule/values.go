package rule

import (
	"iter"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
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
