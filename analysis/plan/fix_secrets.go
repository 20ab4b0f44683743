package plan

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// PrivateSecrets are those of a private file, which may hold their only copy. They are in the order of the text.
type PrivateSecrets struct {
	text    string
	secrets []placedSecret
}

type placedSecret struct {
	text string
	// in is the string that holds it.
	in syntax.Span
}

// PrivateSecrets finds them once, since a file may have as many fixes as values. A shared file has none.
func (p Planner) PrivateSecrets(d *project.Document) PrivateSecrets {
	found := PrivateSecrets{text: d.Tree.Text}
	if !p.Files.IsPrivate(d.Path) {
		return found
	}
	for n := range d.Tree.Root.All() {
		for _, text := range secretsIn(n) {
			found.secrets = append(found.secrets, placedSecret{text, n.Span})
		}
	}
	slices.SortFunc(found.secrets, func(a, b placedSecret) int { return cmp.Compare(a.in.Start, b.in.Start) })
	return found
}

// AreDiscardedBy reports whether the edits of a fix take one of them out of the file.
func (s PrivateSecrets) AreDiscardedBy(edits []syntax.Edit) bool {
	isKept := func(text string) bool {
		return slices.ContainsFunc(edits, func(edit syntax.Edit) bool { return strings.Contains(edit.Text, text) })
	}
	for _, edit := range edits {
		removed := s.text[edit.Span.Start:edit.Span.End]
		first := sort.Search(len(s.secrets), func(i int) bool { return edit.Span.Start < s.secrets[i].in.End })
		for _, secret := range s.secrets[first:] {
			if secret.in.Start >= edit.Span.End {
				break
			}
			isEscaped := !strings.Contains(s.text[secret.in.Start:secret.in.End], secret.text)
			isRemoved := isEscaped || strings.Contains(removed, secret.text)
			if isRemoved && !isKept(secret.text) {
				return true
			}
		}
	}
	return false
}
