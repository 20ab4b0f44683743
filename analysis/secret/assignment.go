package secret

import "strings"

// assignments finds the named values inside a text: NAME=value, Name: value, "name": "value" and --name value.
func (s *scanner) assignments() {
	for at := 1; at < len(s.text); at++ {
		if c := s.text[at]; c != '=' && c != ':' && c != ' ' {
			continue
		}
		a, ok := s.assignmentAt(at)
		if !ok {
			continue
		}
		start, end, ok := s.assignedValue(a)
		if !ok {
			continue
		}
		before := len(s.found)
		s.value(a.name, start, end)
		// A value that holds no secret itself is searched for more names, but only a short one, or this would be quadratic.
		if len(s.found) > before || end-start > 4*longestName {
			at = max(at, end-1)
		}
	}
}

// assignment is a name and the separator after it.
type assignment struct {
	name                  string
	nameStart, valueStart int
	separator             byte
	isWindowsOption       bool // as in /password:value
}

// assignmentAt reads the name before a separator, and reports whether a secret may follow.
func (s *scanner) assignmentAt(at int) (assignment, bool) {
	text := s.text
	a := assignment{separator: text[at]}
	if strings.HasPrefix(text[at:], "://") {
		return a, false
	}
	a.nameStart, a.name = nameBefore(text, at)
	if a.name == "" {
		return a, false
	}
	switch a.separator {
	case ' ':
		if !isIntroduction(a.name) {
			return a, false
		}
		if a.name == "Basic" {
			a.name = "token"
		}
	case ':':
		a.isWindowsOption = text[:a.nameStart] == "/" && !strings.Contains(text[at:], "/") // a second "/" would make it a volume
		inAddress := a.nameStart > 0 && strings.ContainsRune("/:@", rune(text[a.nameStart-1]))
		if inAddress && !a.isWindowsOption && !strings.HasPrefix(text[at:], ": ") {
			return a, false // as in an image's tag, a host's port or an ARN
		}
	}
	a.valueStart = skip(text, at+1, oneOf(" \t"))
	if a.separator == ' ' && strings.HasPrefix(text[a.valueStart:], "-") {
		return a, false // the next option
	}
	return a, namingOf(a.name) >= user || s.mayBeUnnamedSecret(a.valueStart)
}

// assignedValue returns where the value of an assignment stands, without its quotes, and whether it is to be judged.
func (s *scanner) assignedValue(a assignment) (start, end int, ok bool) {
	text := s.text
	start = a.valueStart
	if end, ok := closingBrace(text, start); ok && a.separator == '=' && namingOf(a.name) == password {
		return start + 1, end, true
	}
	if quote := openingQuote(text[start:]); quote != "" {
		start += len(quote)
		return start, closingQuote(text, start, quote), true
	}
	inQuery := a.separator == '=' && a.nameStart > 0 && strings.ContainsRune("?&", rune(text[a.nameStart-1]))
	if inQuery {
		return start, skip(text, start, func(c byte) bool { return !strings.ContainsRune("&#\"' \n", rune(c)) }), true
	}
	end = s.unquotedEnd(a)
	mayBeProse := a.separator == ':' && a.nameStart > 0 && !a.isWindowsOption // as in "the password: ask-your-admin"
	return start, end, !mayBeProse || s.least != certain || isRandom(text[start:end])
}

// mayBeUnnamedSecret reports whether a word starts here that is long enough to be an encoded secret.
func (s *scanner) mayBeUnnamedSecret(start int) bool {
	const length = 24
	if strings.HasPrefix(s.text[start:], "%7B") { // JSON in a URL
		return true
	}
	return start+length <= len(s.text) && all(s.text[start:start+length], isAlphanumeric)
}

// isIntroduction reports whether a value follows a word after nothing but a space.
func isIntroduction(word string) bool { return word[0] == '-' || word == "Bearer" || word == "Basic" }

// nameBefore returns the name that a separator follows, without its quotes or brackets.
func nameBefore(text string, separator int) (start int, name string) {
	from := max(0, separator-longestName)
	before := text[from:separator]
	end := len(before)
	if text[separator] != ' ' {
		end = skipBack(before, end, oneOf(`"'\] `))
	}
	start = skipBack(before, end, isWord)
	return from + start, before[start:end]
}

// openingQuote returns the quote that a value starts with. ODBC quotes with braces, and JSON in JSON has backslashes.
func openingQuote(text string) string {
	at := skip(text, 0, oneOf(`\`))
	switch {
	case at < len(text) && strings.ContainsRune(`"'`, rune(text[at])):
		return text[:at+1]
	case len(text) > 1 && text[0] == '{' && isAlphanumeric(text[1]):
		return "{"
	}
	return ""
}

// closingBrace returns the end of an ODBC password in braces. It may hold any character, with "}}" for a brace.
func closingBrace(text string, start int) (end int, ok bool) {
	if !strings.HasPrefix(text[start:], "{") {
		return 0, false
	}
	text = text[:min(len(text), start+4*longestName)]
	if inner, _, ok := strings.Cut(text[start:], "}}"); ok && strings.HasPrefix(inner, "{{") && all(inner[2:], inTemplate) {
		return 0, false // a template's {{ name }}
	}
	for at := start + 1; at < len(text); at++ {
		endsSetting := at+1 == len(text) || oneOf("; \"'\\\r\n")(text[at+1])
		if strings.HasPrefix(text[at:], "}}") {
			at++
		} else if text[at] == '}' && endsSetting {
			return at, true
		}
	}
	return 0, false
}

func inTemplate(c byte) bool { return isWord(c) || c == ' ' || c == '.' }

func closingQuote(text string, start int, quote string) int {
	if quote == "{" {
		quote = "}"
	}
	for at := start; at < len(text); at++ {
		if strings.HasPrefix(text[at:], quote) || text[at] == '\n' {
			return at
		}
		if text[at] == '\\' {
			at++
		}
	}
	return len(text)
}

// unquotedEnd finds the end of a value. Punctuation and spaces are part of it, unless another setting or argument follows them.
func (s *scanner) unquotedEnd(a assignment) int {
	text, start := s.text, a.valueStart
	value := s.unquotedValueOf(a)
	at := start + schemeLength(a.name, text[start:schemeWindow(text, start)])
	for ; at < len(text); at++ {
		switch text[at] {
		case '\n', '\r':
			return at
		case '"', '\'':
			if value.endsAtQuote(text[at:]) {
				return skipBack(text, at, oneOf(`\`))
			}
		case ' ', '\t':
			if value.endsAtSpace(text[at:]) {
				return at
			}
		case ';', '&', ',':
			if value.endsAtPunctuation(text[at:]) {
				return at
			}
		}
	}
	return at
}

// unquotedValue is what decides where a value without quotes ends. Its methods take the text from the character in question on.
type unquotedValue struct {
	opener        byte // the character before the name, or 0
	isOneArgument bool // no shell splits the text
	takesSpaces   bool
	inList        bool // other settings may follow, as in a connection string
}

func (s *scanner) unquotedValueOf(a assignment) unquotedValue {
	v := unquotedValue{isOneArgument: a.nameStart == 0 && !s.isScript()}
	if a.nameStart > 0 {
		v.opener = s.text[a.nameStart-1]
	}
	if strings.EqualFold(a.name, "cookie") {
		v.takesSpaces = v.isOneArgument || v.opener == '"' || v.opener == '\''
		return v
	}
	if namingOf(a.name) == password {
		v.takesSpaces = v.isOneArgument || v.opener == ';'
	}
	v.inList = !v.isOneArgument || a.name[0] != '-'
	return v
}

func (v unquotedValue) endsAtQuote(rest string) bool {
	isApostrophe := rest[0] != v.opener && len(rest) > 1 && isAlphanumeric(rest[1])
	return !v.isOneArgument && !isApostrophe
}

func (v unquotedValue) endsAtSpace(rest string) bool {
	if !v.takesSpaces || strings.HasPrefix(rest[1:], "-") {
		return true
	}
	return v.inList && startsSetting(rest[1:])
}

func (v unquotedValue) endsAtPunctuation(rest string) bool {
	if !v.inList {
		return false
	}
	endsWord := !v.takesSpaces && strings.HasPrefix(rest[1:], " ")
	return rest == ";" || endsWord || startsSetting(rest[1:]) || strings.HasPrefix(rest, "&& ")
}

// schemeWindow returns the end of enough text to tell a scheme by: a word, a space and the start of the next.
func schemeWindow(text string, start int) int {
	end := min(len(text), start+longestName)
	return min(end, skip(text[:end], start, isWord)+2)
}

// startsSetting reports whether a text starts with "name=", as the next part of a connection string does.
func startsSetting(text string) bool {
	text = text[:min(len(text), 40)]
	end := skip(text, 0, func(c byte) bool { return isLetter(c) || c == '_' || c == '-' || c == ' ' || c == '.' })
	name := strings.TrimSpace(text[:end])
	return len(name) >= 2 && strings.Count(name, " ") <= 2 && strings.HasPrefix(text[end:], "=") && !strings.HasPrefix(text[end:], "==")
}

// joinedPassword finds the password of MySQL's -pPASSWORD.
func (s *scanner) joinedPassword() {
	for at := 0; ; {
		n := strings.Index(s.text[at:], "-p")
		if n < 0 {
			return
		}
		start := at + n + len("-p")
		at = start
		if start > len("-p") && s.text[start-len("-p")-1] != ' ' {
			continue
		}
		at = skip(s.text, start, func(c byte) bool { return c != ' ' })
		if word := s.text[start:at]; !strings.Contains(word, "=") {
			s.add(judgeHinted("-p", word), start, at, aPassword, "password")
		}
	}
}
