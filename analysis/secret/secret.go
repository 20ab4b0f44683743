// Package secret finds credentials and placeholders in text, by their shape and by the name that they are given.
//
// One scan serves two needs. Finding is precise, since a finding fails CI and makes generate write a variable.
// Masking is generous, since it costs nothing.
package secret

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Match is a credential in a string.
type Match struct {
	Start, End int
	// Kind describes it: "a GitHub token", "a password".
	Kind string
	// Name is the key, option or parameter that it is the value of, if any.
	Name string
}

// certainty is how much speaks for a text being a credential.
type certainty uint8

const (
	harmless  certainty = iota
	possible            // masked
	plausible           // masked, and worth a word when it is copied
	certain             // a finding
)

// In returns the credentials in a string of a config, in order, as offsets in its decoded text.
func In(n *syntax.Node) []Match { return scanNode(n, certain) }

// Found is [In] for a value of a server.
func Found(value *model.Value) []Match { return scan(originOf(value.Node), value.Text, certain) }

// InSetting is [In] for a string outside the servers. Settings hold prose, digests and names of every kind,
// so only a random text counts, and only with a known format or a secret's name.
func InSetting(n *syntax.Node) []Match {
	return slices.DeleteFunc(In(n), func(m Match) bool {
		isUnnamed := m.Kind == aCredential && !IsName(m.Name)
		return isUnnamed || !mayBeToken(n.Text[m.Start:m.End])
	})
}

// Covers reports whether a part of a value lies in one of its credentials, and so is not what it looks like.
func Covers(value *model.Value, start, end int) bool {
	return slices.ContainsFunc(Found(value), func(m Match) bool { return m.Start <= start && end <= m.End+len("}") }) // ODBC's brace may close a "${"
}

// Hidden returns all that is masked in a value of a server: its credentials, and whatever else could be one.
func Hidden(value *model.Value) []Match { return scan(originOf(value.Node), value.Text, possible) }

// Suspected reports whether a string holds something that may well be a credential, beside those that [In] returns.
func Suspected(n *syntax.Node) bool {
	suspects := scanNode(n, plausible)
	return len(suspects) > 0 && len(suspects) > len(In(n))
}

// Within reports whether a credential, or what may well be one, is anywhere in a value of a config.
func Within(value *syntax.Node) bool {
	for n := range value.All() {
		if len(scanNode(n, plausible)) > 0 {
			return true
		}
	}
	return false
}

// Find is [In] for a text that is not in a tree. Name is the key or the option that it is the value of, or "".
func Find(name, text string) []Match { return scan(origin{name: name}, text, certain) }

// Suspects returns the parts of a named text that are credentials, or may well be.
func Suspects(name, text string) []string {
	return slices.DeleteFunc(Texts(text, scan(origin{name: name}, text, plausible)), func(part string) bool { return len(part) < shortestFound })
}

// Texts returns what each match holds.
func Texts(text string, matches []Match) []string {
	var texts []string
	for _, match := range matches {
		texts = append(texts, text[match.Start:match.End])
	}
	return texts
}

func scanNode(n *syntax.Node, least certainty) []Match {
	if n == nil || len(n.Text) < shortest || n.Kind == syntax.Bool {
		return nil
	}
	return scan(originOf(n), n.Text, least)
}

const (
	// shortest is the length under which nothing is taken for a credential.
	shortest = 4
	// deepest bounds the search in defaults and encoded text, which can nest.
	deepest = 3
	// blank stands for each byte of a variable while a text is scanned.
	blank = "\x00"
)

// scanner is one search of one text.
type scanner struct {
	origin
	text  string
	least certainty
	found []Match
}

func scan(at origin, text string, least certainty) []Match {
	if len(text) < shortest || at.depth > deepest {
		return nil
	}
	s := scanner{origin: at, text: text, least: least}
	s.keyBlocks()
	s.words()
	s.scrambledPassword()
	s.variables()
	s.value(at.name, 0, len(text))
	s.joinedPassword()
	s.assignments()
	s.urls()
	s.logins()
	return merged(s.found)
}

func (s *scanner) add(sure certainty, start, end int, kind, name string) {
	if sure >= s.least && start < end {
		s.found = append(s.found, Match{start, end, kind, name})
	}
}

// merged sorts matches and joins those that overlap. Of two on the same text, the first gives the kind.
func merged(found []Match) []Match {
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	kept := found[:0]
	for _, match := range found {
		if len(kept) == 0 || match.Start >= kept[len(kept)-1].End {
			kept = append(kept, match)
			continue
		}
		last := &kept[len(kept)-1]
		if match.Start == last.Start && match.End == last.End {
			last.Name = cmp.Or(last.Name, match.Name)
		}
		last.End = max(last.End, match.End)
	}
	return kept
}

// scrambledPassword finds a generated password whose symbols happen to look like the start of a variable or a placeholder.
func (s *scanner) scrambledPassword() {
	text := s.text
	isEnclosed := strings.ContainsAny(text[:1], "$<{#") && strings.ContainsAny(text[len(text)-1:], "})>#")
	if isEnclosed || !strings.ContainsAny(text, "<{(") || strings.ContainsAny(text, " \n\"") || namingOf(s.name) != password {
		return
	}
	const manySymbols = 5
	symbols := slices.DeleteFunc([]rune("!#$%&()*+;<=>?@[]^{}~"), func(r rune) bool { return !strings.ContainsRune(text, r) })
	if len(symbols) < manySymbols && !isRandom(text) {
		return
	}
	for v := range model.Variables(text) {
		if !v.Doubtful && !v.Form.Has(model.Garbled|model.Shell|model.Tilde) {
			return
		}
	}
	s.add(certain, 0, len(text), aPassword, s.name)
}

// variables searches the default of each ${NAME:-default}, and blanks the variables out for the searches that follow.
func (s *scanner) variables() {
	var text []byte
	for v := range model.Variables(s.text) {
		isCommand := v.Form == model.Shell && v.Name == ""
		isPart := v.End-v.Start < len(s.text)
		inPassword := v.Doubtful && (isPart || isRandom(v.Name))                                                                       // as the "$word" of "pa$word"
		isAssigned := strings.HasPrefix(s.text[v.Start:], "$env:") && strings.HasPrefix(s.text[skip(s.text, v.End, oneOf(" ")):], "=") // in PowerShell
		isUnclosed := v.Form == model.Garbled && s.text[v.End-1] != '}' && isRandom(v.Name)
		if isCommand || inPassword || isUnclosed || isAccident(s.text, v) || isAssigned || v.Form == model.Tilde {
			continue
		}
		if end := v.End - 1; v.Default != "" && strings.HasSuffix(s.text[:end], v.Default) {
			holder := s.inside(s.name)
			start := end - len(v.Default)
			if IsName(v.Name) {
				holder.name = v.Name
			}
			for _, match := range scan(holder, v.Default, s.least) {
				s.add(certain, start+match.Start, start+match.End, match.Kind, match.Name)
			}
		}
		if text == nil {
			text = []byte(s.text)
		}
		clear(text[v.Start:v.End])
	}
	if text != nil {
		s.text = string(text)
	}
}

// isAccident reports whether a variable is made of the symbols of a password, as in k7Qw2${abc}9xLm. Nobody names and places one so.
func isAccident(text string, v model.Var) bool {
	before := text[skipBack(text, v.Start, isAlphanumeric):v.Start]
	after := text[v.End:skip(text, v.End, isAlphanumeric)]
	switch {
	case before+after == "", strings.Contains(v.Name, "_"), v.Source != model.FromEnv && v.Form != model.Garbled:
		return false
	case v.Name == strings.ToUpper(v.Name) && v.Name != "":
		return isRandom(v.Name)
	}
	return isRandom(text[v.Start:v.End]) || isRandom(before+after)
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool         { return isAlphanumeric(c) || c == '_' || c == '-' }
func isBase64(c byte) bool       { return isWord(c) || c == '+' || c == '/' || c == '=' }
func isHex(c byte) bool          { return isDigit(c) || isHexLetter(c) }
func isHexLetter(c byte) bool    { return isLetter(c) && c|0x20 <= 'f' }

// skip returns the offset of the first byte, from at on, that fails a test.
func skip(text string, at int, test func(byte) bool) int {
	for at < len(text) && test(text[at]) {
		at++
	}
	return at
}

// skipBack returns the offset at which the bytes before at that pass a test start.
func skipBack(text string, at int, test func(byte) bool) int {
	for at > 0 && test(text[at-1]) {
		at--
	}
	return at
}

func all(text string, test func(byte) bool) bool { return skip(text, 0, test) == len(text) }

func oneOf(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

type wordList []string

func listed(words ...string) wordList { return words }

func listOf(words string) wordList { return strings.Fields(words) }

func (l wordList) has(word string) bool { return slices.Contains(l, word) }

func (l wordList) starts(text string) bool {
	return slices.ContainsFunc(l, func(word string) bool { return strings.HasPrefix(text, word) })
}

func (l wordList) ends(text string) bool {
	return slices.ContainsFunc(l, func(word string) bool { return strings.HasSuffix(text, word) })
}

func (l wordList) within(text string) bool {
	return slices.ContainsFunc(l, func(word string) bool { return strings.Contains(text, word) })
}
