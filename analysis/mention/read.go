package mention

import (
	"slices"
	"strings"
	"unicode"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/syntax"
)

const (
	// longestText is more than any name with its tool.
	longestText = 512
	// mostComparisons bounds the search for slips in one file.
	mostComparisons = 1_000_000
	// claudePrefix is the spelling that people carry to other settings.
	claudePrefix = "mcp__"
)

// A reader finds servers' names in the texts of one host's settings.
type reader struct {
	host    string
	builtIn []string
	// names holds the servers in order, and own those that a slip may be for.
	names, own []string
	// spelt holds the servers in the order of their spelling, for each NameForm.Keep.
	spelt       map[string][]string
	comparisons int
}

func newReader(h *host.Host, servers, own []string) *reader {
	names := slices.Compact(slices.Sorted(slices.Values(servers)))
	return &reader{host: h.ID, builtIn: h.Tools.BuiltIn, names: names, own: own, spelt: map[string][]string{}}
}

// server returns the server that has a name, as it is or as the form spells it.
func (r *reader) server(written string, form host.NameForm) (string, bool) {
	if _, ok := slices.BinarySearch(r.names, written); ok {
		return written, true
	}
	if from := r.from(written, form); len(from) > 0 && form.Spell(from[0]) == written {
		return from[0], true
	}
	return "", false
}

// from returns the servers whose spelling is text or comes after it, in that order.
func (r *reader) from(text string, form host.NameForm) []string {
	if r.spelt[form.Keep] == nil {
		r.spelt[form.Keep] = slices.SortedFunc(slices.Values(r.names), func(a, b string) int { return strings.Compare(form.Spell(a), form.Spell(b)) })
	}
	i, _ := slices.BinarySearchFunc(r.spelt[form.Keep], text, func(name, text string) int { return strings.Compare(form.Spell(name), text) })
	return r.spelt[form.Keep][i:]
}

// startsOther reports whether the spelling of any other server starts with stem.
func (r *reader) startsOther(stem, server string, form host.NameForm) bool {
	from := r.from(stem, form)
	return slices.ContainsFunc(from[:min(2, len(from))], func(other string) bool { return other != server && strings.HasPrefix(form.Spell(other), stem) })
}

// read returns the mentions in a text, with spans that count from its start.
func (r *reader) read(text string, form host.NameForm) []Mention {
	if form.Regexp {
		return r.readRegexp(text, form)
	}
	if len(text) > longestText || slices.Contains(r.builtIn, text) {
		return nil
	}
	if rest, ok := strings.CutPrefix(text, form.Before); ok {
		if m, ok := r.readName(rest, form); ok {
			return []Mention{m.within(text, len(form.Before), len(text))}
		}
	}
	if takesOnlyNames := form.Separator == "" && !form.Stem; takesOnlyNames && strings.Contains(text, "*") {
		return []Mention{{Span: syntax.Span{End: len(text)}, Wildcard: true}}
	}
	return r.readOtherSpelling(text, form)
}

// within moves a mention that was read from text[start:end] into the whole text.
func (m Mention) within(text string, start, end int) Mention {
	m.Span = syntax.Span{Start: start + m.Span.Start, End: start + m.Span.End}
	if m.Meant != "" {
		m.Meant = text[:start] + m.Meant + text[end:]
	}
	return m
}

// alternative matches up to the end of one alternative, or a group of them with what follows it.
var alternative = lazy.Regexp(`^(?:\((?:\?:)?([^()]*)\))?([^|()$, ]*)`)

func (r *reader) readRegexp(text string, form host.NameForm) []Mention {
	if len(text) > 16*longestText {
		return nil
	}
	// A regular expression matches anywhere in a tool's name.
	form.Alone = host.Replace(text, "_-|, ", '_') != text
	var all []Mention
	for at := 0; strings.Contains(text[at:], form.Before); {
		at += strings.Index(text[at:], form.Before) + len(form.Before)
		parts := alternative().FindStringSubmatchIndex(text[at:])
		end := at + parts[1]
		if parts[2] < 0 {
			if m, ok := r.readName(text[at:end], form); ok {
				all = append(all, m.within(text, at, end))
			}
		} else if strings.HasPrefix(text[at+parts[4]:], form.Separator) {
			start, inGroup := at+parts[2], form
			inGroup.Separator = ""
			for name := range strings.SplitSeq(text[start:at+parts[3]], "|") {
				if m, ok := r.readName(name, inGroup); ok {
					all = append(all, m.within(text, start, start+len(name)))
				}
				start += len(name) + len("|")
			}
		}
		at = end
	}
	return all
}

// readName finds the longest name that a text starts with, or else a slip for one.
func (r *reader) readName(text string, form host.NameForm) (Mention, bool) {
	var ends []int
	mayStandAlone := form.Alone || !form.Unverified
	for end := min(len(text), longestText); end > 0; end-- {
		tail := text[end:]
		standsAlone := tail == "" && mayStandAlone
		if standsAlone || isTool(tail, form) || isWildcard(tail) {
			ends = append(ends, end)
		}
	}
	for _, end := range ends {
		if server, ok := r.server(text[:end], form); ok {
			return r.mention(server, text, end, form), true
		}
	}
	for _, end := range ends {
		// What stands alone, with nothing to mark it as a server's, may be any tool.
		isMarked := form.Before != "" || form.Separator == ""
		isMarkedName := end == len(text) && isMarked
		if !isMarkedName && !isTool(text[end:], form) {
			continue
		}
		if form.Stem && !form.Regexp && strings.ContainsAny(text[:end], "*?") {
			continue // a pattern, which may well match
		}
		if server := r.slipFor(text[:end], form); server != "" {
			m := Mention{Span: syntax.Span{End: end}, Server: server, Slip: true, form: form}
			m.Meant = m.spell(server) + text[end:]
			return m, true
		}
	}
	return Mention{}, false
}

func isTool(tail string, form host.NameForm) bool {
	return form.Separator != "" && strings.HasPrefix(tail, form.Separator)
}

func isWildcard(tail string) bool { return slices.Contains([]string{"*", "_*", ".*", "_.*"}, tail) }

// mention judges the spelling of a text that starts with a server's name.
func (r *reader) mention(server, text string, end int, form host.NameForm) Mention {
	m := Mention{Span: syntax.Span{End: end}, Server: server, form: form}
	written, tail := text[:end], text[end:]
	hasWildcard := form.Stem && isWildcard(tail)
	isOpenRegexp := tail == "" && form.Regexp && form.Alone && form.Separator != "" // "mcp__db" matches mcp__dbhub__query too
	if hasWildcard || isOpenRegexp {
		m.Wide = r.startsOther(form.Spell(server)+strings.TrimRight(tail, ".*"), server, form)
	}
	// In a regular expression a dot matches the "_" that it becomes.
	dotMatches := form.Regexp && host.Replace(written, form.Keep+".", '_') == written
	rightName := written == form.Spell(server) || form.Either || dotMatches
	rightTail := isTool(tail, form) || form.Stem
	if tail == "" {
		rightTail = form.Alone || form.Separator == ""
	}
	switch {
	case form.Unverified:
	case !rightTail:
		m.Meant = m.spell(server) + form.Every
	case !rightName:
		m.Meant = m.spell(server) + tail
	}
	return m
}

// readOtherSpelling finds a server's name where it is written as another setting wants it.
func (r *reader) readOtherSpelling(text string, form host.NameForm) []Mention {
	rest, prefixed := strings.CutPrefix(text, claudePrefix)
	name, tool, _ := strings.Cut(rest, "__")
	server, known := r.server(name, form)
	// A host's own tools may have a capital, as Claude Code's do.
	isBare := !prefixed && tool == "" && strings.IndexFunc(name, unicode.IsUpper) != 0
	mayBeServer := prefixed || isBare
	if !known || form.Unverified || !mayBeServer {
		return nil
	}
	start := len(text) - len(rest)
	m := Mention{Span: syntax.Span{Start: start, End: start + len(name)}, Server: server, form: form}
	m.Meant = form.Before + m.spell(server) + form.Every
	if tool != "" && form.Separator != "" {
		m.Meant = form.Before + m.spell(server) + form.Separator + tool
	}
	return []Mention{m}
}

func (r *reader) slipFor(written string, form host.NameForm) string {
	if r.comparisons += len(r.own); r.comparisons > mostComparisons {
		return ""
	}
	for _, server := range r.own {
		spelt := form.Spell(server)
		mayMatchAnyCase := form.Unverified && strings.EqualFold(written, spelt)
		if !mayMatchAnyCase && isSlip(written, spelt) {
			return server
		}
	}
	return ""
}

// isSlip is strict, since names that differ in a number or a short word, as "db-ro" and "db-rw" do, are different servers.
func isSlip(written, name string) bool {
	letters := func(text string) string { return diag.Fold(strings.ReplaceAll(text, ".", "")) }
	if letters(written) == letters(name) {
		return true
	}
	if !diag.OneEditApart(written, name) {
		return false
	}
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	a, b := words(written), words(name)
	if len(a) != len(b) {
		return strings.Join(a, "") == strings.Join(b, "") && !strings.ContainsAny(written+name, "0123456789*?")
	}
	for i := range a {
		if a[i] != b[i] {
			return diag.Nearest(a[i], b[i:i+1]) != ""
		}
	}
	return false
}
