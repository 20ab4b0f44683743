package secret

import "strings"

// assignments finds the named values inside a text: NAME=value, Name: value, "name": "value" and --name value.
func (s *scanner) assignments() {
	text := s.text
	for at := 1; at < len(text); at++ {
		separator := text[at]
		if separator != '=' && separator != ':' && separator != ' ' || strings.HasPrefix(text[at:], "://") {
			continue
		}
		nameStart, name := nameBefore(text, at)
		if name == "" || separator == ' ' && !isIntroduction(name) {
			continue
		}
		inAddress := nameStart > 0 && strings.ContainsRune("/:@", rune(text[nameStart-1]))
		isWindowsOption := text[:nameStart] == "/" && !strings.Contains(text[at:], "/") // and no volume
		if inAddress && !isWindowsOption && separator == ':' && !strings.HasPrefix(text[at:], ": ") {
			continue // as in an image's tag, a host's port or an ARN
		}
		start := skip(text, at+1, oneOf(" \t"))
		inQuery := nameStart > 0 && separator == '=' && (text[nameStart-1] == '?' || text[nameStart-1] == '&')
		naming := namingOf(name)
		if separator == ' ' && name == "Basic" {
			naming, name = token, "token"
		}
		if naming < user && !s.mayBeUnnamedSecret(start) || separator == ' ' && strings.HasPrefix(text[start:], "-") {
			continue
		}
		var end int
		switch quote := openingQuote(text[start:]); {
		case quote != "":
			start += len(quote)
			end = closingQuote(text, start, quote)
		case inQuery:
			end = skip(text, start, func(c byte) bool { return !strings.ContainsRune("&#\"' \n", rune(c)) })
		default:
			end = s.unquotedEnd(nameStart, name, start)
			if isProse := separator == ':' && nameStart > 0 && !isWindowsOption; isProse && s.least == certain && !isRandom(text[start:end]) {
				continue // as in "the password: ask-your-admin"
			}
		}
		before := len(s.found)
		s.value(name, start, end)
		// A value that holds no secret itself is searched for more names, but only a short one, or this would be quadratic.
		if len(s.found) > before || end-start > 4*longestName {
			at = max(at, end-1)
		}
	}
}

// mayBeUnnamedSecret reports whether a word starts here that is long enough to be an encoded secret.
func (s *scanner) mayBeUnnamedSecret(start int) bool {
	const length = 24
	return strings.HasPrefix(s.text[start:], "%7B") || start+length <= len(s.text) && all(s.text[start:start+length], isAlphanumeric)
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
	case at < len(text) && (text[at] == '"' || text[at] == '\''):
		return text[:at+1]
	case len(text) > 1 && text[0] == '{' && isAlphanumeric(text[1]):
		return "{"
	}
	return ""
}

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
func (s *scanner) unquotedEnd(nameStart int, name string, start int) int {
	text := s.text
	opener := byte(0)
	if nameStart > 0 {
		opener = text[nameStart-1]
	}
	isQuoted := opener == '"' || opener == '\''
	isOneArgument := nameStart == 0 && !s.isScript()
	isCookie := strings.EqualFold(name, "cookie")
	takesSpaces := isCookie && (isOneArgument || isQuoted) || namingOf(name) == password && (isOneArgument || opener == ';')
	inList := !isCookie && (!isOneArgument || name[0] != '-')

	at := start + schemeLength(name, text[start:schemeWindow(text, start)])
	for ; at < len(text); at++ {
		switch c := text[at]; c {
		case '\n', '\r':
			return at
		case '"', '\'':
			if !isOneArgument && (c == opener || at+1 == len(text) || !isAlphanumeric(text[at+1])) {
				return skipBack(text, at, oneOf(`\`))
			}
		case ' ', '\t':
			if !takesSpaces || inList && startsSetting(text[at+1:]) || strings.HasPrefix(text[at+1:], "-") {
				return at
			}
		case ';', '&', ',':
			endsWord := at+1 == len(text) && c == ';' || strings.HasPrefix(text[at+1:], " ") && !takesSpaces
			if inList && (endsWord || startsSetting(text[at+1:]) || strings.HasPrefix(text[at:], "&& ")) {
				return at
			}
		}
	}
	return at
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
		if at = start; start > len("-p") && s.text[start-len("-p")-1] != ' ' {
			continue
		}
		at = skip(s.text, start, func(c byte) bool { return c != ' ' })
		if word := s.text[start:at]; !strings.Contains(word, "=") {
			s.add(judgeHinted("-p", word), start, at, aPassword, "password")
		}
	}
}
