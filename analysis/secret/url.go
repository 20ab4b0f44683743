package secret

import "strings"

func inAddress(c byte) bool {
	isDelimiter := c <= ' ' || c == '"' || c == '<' || c == '>'
	return !isDelimiter || c == blank[0]
}

// urls searches each URL for a password, and for random text in its path and query. Named parameters are assignments.
func (s *scanner) urls() {
	for at := 0; ; {
		n := strings.Index(s.text[at:], "://")
		if n < 0 {
			return
		}
		schemeEnd := at + n
		scheme := s.text[skipBack(s.text, schemeEnd, func(c byte) bool { return isLetter(c) || c == '+' }):schemeEnd]
		start, limit := schemeEnd+len("://"), len(s.text)
		if next := strings.Index(s.text[start:], "://"); next >= 0 {
			limit = start + next
		}
		at = skip(s.text[:limit], start, inAddress)
		if schemeEnd == len(scheme) && endsInPassword(s.text[start:at]) { // the whole value is the URL, so a space may be the password's
			at = skip(s.text[:limit], at+strings.IndexByte(s.text[at:limit], '@')+1, inAddress)
		}
		at = max(start, skipBack(s.text, at, oneOf(`'\`)))
		start = s.userInfo(start, at)
		if listed("http", "https", "ws", "wss").has(scheme) {
			s.pathAndQuery(start, at)
		}
	}
}

// endsInPassword reports whether the start of an address is a user and a password, and no host and port.
func endsInPassword(address string) bool {
	account, word, _ := strings.Cut(address, ":")
	return !startsWithPort(word+"/") && word != "" && !strings.Contains(address, "@") && !strings.ContainsAny(account, "/?;[")
}

func startsWithPort(text string) bool {
	end := skip(text, 0, func(c byte) bool { return isDigit(c) || c == blank[0] })
	return end > 0 && end < len(text) && strings.ContainsRune("/?;,", rune(text[end]))
}

// userInfo judges the user:password@ of an address, and returns where its host starts.
func (s *scanner) userInfo(start, end int) int {
	address := s.text[start:end]
	sign := strings.IndexByte(address, '@')
	if sign < 0 {
		return start
	}
	// People leave "@" and "/" unescaped in a password.
	for from := sign; from >= sign; {
		n := strings.IndexAny(address[from:], "/?;")
		if n < 0 {
			break
		}
		host := address[from+1 : from+n]
		next := strings.IndexByte(address[from+n:], '@')
		if next < 0 || host == "localhost" || strings.ContainsAny(host, ".:"+blank) || strings.ContainsAny(address[from+n:from+n+next], "?;=") {
			address = address[:from+n]
			break
		}
		from += n + next
	}
	sign = strings.LastIndexByte(address, '@')
	account, word, hasPassword := strings.Cut(address[:sign], ":")
	if strings.ContainsAny(account, "/?;") {
		return start
	}
	if startsWithPort(word) {
		if isRandom(word) { // a password may start as a port does
			s.add(possible, start+sign-len(word), start+sign, aPassword, "password")
		}
		return start
	}
	host := address[sign+1:]
	if len(account) >= 20 && len(word) < len("x-oauth-basic")+1 && !isRandom(word) {
		sure := judgeToken(account)
		if strings.Contains(host, "sentry") && !hasPassword { // a DSN is public
			sure = min(sure, possible)
		}
		if sure == certain || isRandom(account) {
			s.add(sure, start, start+len(account), aCredential, "token")
			return start + sign + 1
		}
	}
	sure := judgePassword(word)
	isLocalDefault := isLocal(host) && !isRandom(word)
	if account == word || isLocalDefault {
		sure = min(sure, possible)
	}
	s.add(sure, start+sign-len(word), start+sign, aPassword, "password")
	return start + sign + 1
}

// isLocal reports whether a host is this machine or a container beside it, whose passwords are seldom secret.
func isLocal(host string) bool {
	return listed("localhost", "127.", "0.0.0.0", "host.docker.internal").starts(host) || !strings.ContainsAny(host, "."+blank)
}

// idParents are the segments of a path, besides plurals, that an id follows.
var idParents = listOf("workspace project org organization tenant team account app space site agent genie d id commit blob raw tree")

// pathAndQuery finds the random text that is all the protection of a webhook or a hosted server.
// Elsewhere, such text is the id of a page or a tenant.
func (s *scanner) pathAndQuery(start, end int) {
	address, _, _ := strings.Cut(s.text[start:end], "#")
	location, query, _ := strings.Cut(address, "?")
	if !isRandom(address) {
		return
	}
	where := strings.ToLower(s.name + " " + location)
	isHook := strings.Contains(where, "hook") && !strings.Contains(where, "github.com")
	// "MCP_" alone says nothing, as many servers start all their variables with it.
	speaksOfMCP := listed("mcp", "/sse").within(strings.ToLower(location)) ||
		listed("rpc", "mcp_url", "mcp_server_url", "mcp_endpoint", "mcp-url").within(where)
	isService := speaksOfMCP && !strings.Contains(where, "git")
	isEndpoint := isService || listed("url", "serverUrl", "httpUrl").has(s.name)
	isUnguarded := isEndpoint && !s.signsIn() && !hasNamedSecret(query) // the URL is all that a caller needs

	from, to, parent := 0, 0, ""
	at := start
	for segment := range strings.SplitSeq(location, "/") {
		isToken := at > start && len(segment) >= shortestMasked && isRandom(segment) && !isPublic(segment) && !isFileName(segment) && !isSlug(segment)
		isVersion := len(parent) == 2 && parent[0] == 'v' && isDigit(parent[1])
		isPlural := len(parent) > 3 && strings.HasSuffix(parent, "s")
		isID := isPlural || idParents.has(parent)
		mayBeOnlyKey := isUnguarded || len(segment) >= shortestUnnamed
		isLast := at+len(segment) == start+len(location)
		switch {
		case strings.Contains(segment, blank):
		case to > 0 && to+1 == at && isRandom(segment):
			to = at + len(segment)
		case !isToken:
		case isHook, IsName(parent), isVersion && isLast, isEndpoint && !isID && mayBeOnlyKey:
			if to == 0 {
				from = at
			}
			to = at + len(segment)
		}
		parent = segment
		at += len(segment) + 1
	}
	s.add(certain, from, to, aCredential, "token")

	if isHook || isUnguarded {
		s.unnamedParameters(at, query)
	}
}

// unnamedParameters finds the random values, in a query that starts at an offset, whose names say nothing.
func (s *scanner) unnamedParameters(at int, query string) {
	isKey := func(text string) bool { return isOpaque(text) || isHexNumber(text) }
	for parameter := range strings.SplitSeq(query, "&") {
		name, text, _ := strings.Cut(parameter, "=")
		if len(text) >= 20 && namingOf(name) == neutral && isKey(text) && decoded(text) == "" {
			s.add(certain, at+len(name)+1, at+len(parameter), aCredential, "token")
		}
		at += len(parameter) + 1
	}
}

func hasNamedSecret(query string) bool {
	for parameter := range strings.SplitSeq(query, "&") {
		if name, _, _ := strings.Cut(parameter, "="); IsName(name) {
			return true
		}
	}
	return false
}

// logins finds the password in an address with no scheme: app:password@tcp(db)/shop, and Oracle's scott/password@db:1521/orcl.
func (s *scanner) logins() {
	if !strings.Contains(s.text, "@") {
		return
	}
	for start := 0; start < len(s.text); start++ {
		end := skip(s.text, start, inAddress)
		if word := s.text[start:end]; !strings.Contains(word, "://") {
			s.login(start, word)
		}
		start = end
	}
}

func (s *scanner) login(start int, word string) {
	sign := strings.LastIndexByte(word, '@')
	if sign < 0 {
		return
	}
	from := 0
	if n := strings.Index(word[:sign], ":thin:"); n >= 0 {
		from = n + len(":thin:")
	} else if n := skip(word, 0, isWord); word[n] == '=' {
		from = n + 1
	}
	separator := skip(word, from, func(c byte) bool { return isWord(c) || c == '.' || c == blank[0] })
	if separator == from || !strings.ContainsRune(":/", rune(word[separator])) {
		return
	}
	text, host := word[separator+1:sign], word[sign+1:]
	hostName, port, _ := strings.Cut(host, ":")
	hasPort := port != "" && isDigit(port[0]) && !strings.HasPrefix(hostName, "sha") // and not an image's @sha256:…
	isDatabase := hasPort || listed("tcp(", "unix(", "//", "(").starts(host) || listed("CONN", "DSN").within(strings.ToUpper(s.name))
	isHostName := strings.Contains(host, ".") && isLetter(host[0]) && word[separator] == ':' && isRandom(text)
	if !isDatabase && !isHostName {
		return
	}
	sure := judgeLogin(word[from:separator], text)
	if isLocal(strings.TrimPrefix(host, "tcp(")) && !isRandom(text) {
		sure = min(sure, possible)
	}
	s.add(sure, start+separator+1, start+sign, aPassword, "password")
}
