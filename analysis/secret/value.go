package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"mcpconf/analysis/model"
)

const (
	aCredential = "a credential"
	aPassword   = "a password"

	shortestFound = 7
	shortestToken = 12
	// A random word under a name that says nothing is masked from the first length on, and found from the second: ids are shorter.
	shortestMasked  = 16
	shortestUnnamed = 64
)

// value judges the whole of text[start:end], which stands under a name.
func (s *scanner) value(name string, start, end int) {
	isSpace := oneOf(" \t\r\n")
	start = skip(s.text[:end], start, isSpace)
	end = max(start, skipBack(s.text, end, isSpace))
	if end-start < shortest {
		return
	}
	isUnsure := end-start < shortestFound || s.text[end-1] == blank[0] // short, or ends in a variable
	if isUnsure && s.least == certain {
		return
	}
	naming := namingOf(name)
	if length := schemeLength(name, s.text[start:end]); length > 0 && naming != password {
		start += length
		naming = token
	}
	text := s.text[start:end]
	if account, word, ok := strings.Cut(text, ":"); ok && naming >= user && naming != password && isAccount(account, word, naming) {
		s.add(judgeLogin(account, word), end-len(word), end, aPassword, "password")
		return
	}
	sure := s.judgeEncoded(text, naming)
	kind := aCredential
	switch naming {
	case password:
		sure = max(sure, judgePassword(text))
		kind = aPassword
	case token:
		sure = max(sure, judgeToken(text))
	case hinted:
		sure = max(sure, judgeHinted(name, text))
	case neutral:
		if sure == harmless && len(text) >= shortestUnnamed && isOneRandomWord(text) && decoded(text) == "" {
			sure = certain
		}
	}
	if sure >= s.least {
		s.add(sure, start, end, cmp.Or(shapeOf(text), kind), name)
	}
}

// isAccount reports whether account:word is a login, of which only the word is secret. A token may have a colon of its own.
func isAccount(account, word string, naming naming) bool {
	if strings.HasPrefix(word, "//") || isReference(account+":") || len(account) == 1 || strings.ContainsAny(account, ` "{=/`) {
		return false
	}
	if naming == token {
		return !isRandom(account) && !all(account, isDigit) && len(word) >= shortest
	}
	return naming == user
}

func isOneRandomWord(text string) bool {
	separators := strings.Count(text, "-") + strings.Count(text, "_") + strings.Count(text, "/")
	return isOpaque(text) && separators < len(text)/10 && !isPublic(text) && !isPath(text)
}

// schemeLength measures the "Bearer " before a credential. Under a name such as Authorization, any word is a scheme.
func schemeLength(name, text string) int {
	end := skip(text, 0, isWord)
	if end == 0 || end == len(text) || text[end] != ' ' || end > 30 {
		return 0
	}
	scheme := strings.ToLower(text[:end])
	isCommon := listed("basic", "token", "apikey", "api-key", "bot").has(scheme) && !strings.Contains(text[end+1:], " ") && IsName(name)
	isAuthorization := strings.Contains(strings.ToLower(name), "auth") && IsName(name) && !isRandom(scheme)
	isBearer := scheme == "bearer" && !strings.Contains(text[end+1:], " ")
	if isCommon || isAuthorization || isBearer {
		return skip(text, end, oneOf(" "))
	}
	return 0
}

func judgeToken(text string) certainty {
	isSetting := isSmallNumber(text) || listed("oauth", "oauth2", "basic", "bearer", "header", "include", "omit").has(text)
	switch {
	case isSetting, strings.Contains(text, "://"):
		return harmless
	case isReference(text):
		return judgeLookAlike(text, token)
	case isPublic(text), isPath(text), isDummy(text):
		return possible
	case text[0] == '{': // JSON, which has its own names
		return possible
	case text[0] == '[' && len(text) >= 2*shortestUnnamed && all(text, oneOf("[0123456789, ]")): // a key as a list of bytes
		return certain
	case len(text) >= shortestToken && isRandom(text):
		return certain
	case len(text) >= 24 && all(text, isDigit) && strings.Trim(text, text[:1]) != "": // a long number, but not 000…
		return certain
	}
	return plausible
}

func isSmallNumber(text string) bool { return len(text) < 8 && all(text, isDigit) }

func judgeHinted(name, text string) certainty {
	least := 20
	if strings.EqualFold(name, "-p") {
		least = 8
	}
	isPlain := !strings.ContainsAny(text, ":/. ") || isOpaque(text)
	if !isPlain || !isRandom(text) || isReference(text) || isPath(text) || isPublic(text) {
		return harmless
	}
	if len(text) < least || isSlug(text) || isCounting(text) {
		return possible
	}
	isPlainUUID := isUUID(text) && name != "-k"
	if isPlainUUID || all(text, isLower) || idPrefixes.starts(text) { // more likely an id
		return plausible
	}
	return certain
}

func judgePassword(text string) certainty {
	isOneWord := all(text, isLetter) && len(text) < 12
	switch {
	case len(text) < shortest:
		return harmless
	case isReference(text):
		return judgeLookAlike(text, password)
	case isDummy(text), startsAsPath(text), isFileName(text):
		return possible
	case isRandom(text):
		return certain
	case isOneWord, isSmallNumber(text), len(text) < shortestFound, strings.Contains(text, "://"), isProse(text):
		return plausible
	case !strings.ContainsAny(text, "0123456789!") && namingOf(text) == password: // it names one, as in "db_password" and "#{DbPassword}#"
		return plausible
	}
	return certain
}

// isProse tells "ask the team" from a passphrase, whose words are drawn from a list that has none of these.
func isProse(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) > 1 && !strings.ContainsAny(text, "0123456789") && slices.ContainsFunc(words, proseWords.has)
}

// judgeLookAlike judges a text that passes for a reference by what is written out beside that: k7Qw2${abc}9xLm is a password.
func judgeLookAlike(text string, naming naming) certainty {
	isEnclosed := !strings.Contains(text, blank) && strings.ContainsAny(text[:1], "$`{<") && strings.ContainsAny(text[len(text)-1:], ")`}>")
	isNamed := isLetter(text[0]) && referencePrefixes.starts(text)
	if isEnclosed || isNamed || strings.HasPrefix(text, "@Microsoft") || isVariableName(text) {
		return harmless
	}
	literal := strings.ReplaceAll(text, blank, "")
	if placeholder := Placeholder(literal); placeholder != "" {
		literal = strings.ReplaceAll(literal, placeholder, "")
	}
	isWeak := naming == password && strings.ContainsAny(literal, "0123456789") && !strings.Contains(literal, " ")
	switch {
	case len(literal) < shortest, isDummy(literal), strings.ContainsAny(literal[:1], `/\`), startsAsPath(literal), isFileName(literal):
		return harmless
	case isRandom(literal):
		return plausible
	case isWeak:
		return possible
	}
	return harmless
}

func judgeLogin(account, word string) certainty {
	if all(word, isDigit) { // a port, or a group
		return harmless
	}
	if account == word {
		return min(judgePassword(word), possible)
	}
	return judgePassword(word)
}

// judgeEncoded looks inside Base64 and a URL's escapes.
func (s *scanner) judgeEncoded(text string, naming naming) certainty {
	if len(text) < 20 && naming != token {
		return harmless
	}
	plain := decoded(text)
	if plain == "" {
		return harmless
	}
	if account, word, ok := strings.Cut(plain, ":"); ok && naming == token && !strings.ContainsAny(account, " {") {
		hasPassword := len(word) >= shortest && !isDummy(word) && !isReference(word)
		if hasPassword || isRandom(account) {
			return certain // HTTP's Basic scheme
		}
	}
	if len(scan(s.inside(""), plain, certain)) > 0 {
		return certain
	}
	return harmless
}

// decoded returns the text that is encoded in another, or "".
func decoded(text string) string {
	if strings.HasPrefix(text, "%7B") {
		plain, _ := url.QueryUnescape(text)
		return plain
	}
	text = strings.TrimRight(strings.ReplaceAll(text, "%3D", "="), "=")
	if len(text) < 8 || !all(text, isBase64) {
		return ""
	}
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	bytes, err := encoding.DecodeString(text)
	if plain := string(bytes); err == nil && !strings.ContainsFunc(plain, isBinary) {
		return plain
	}
	return ""
}

func isBinary(r rune) bool {
	isControl := r < ' ' && r != '\n' && r != '\r' && r != '\t'
	return isControl || r == utf8.RuneError
}

var (
	referencePrefixes = listOf("$( {{ ${ <%= ` op: vault: arn: env: file: keychain: keyring: secret: secrets: secretref: ssm: kms: aws: gcp: azure:" +
		" pass: bw: sops: doppler: infisical: ref+ cmd: exec: encrypted: ENC[ ENC( @Microsoft.KeyVault process.env. os.environ")
	// publicPrefixes start keys that are meant to be given out, digests, and the examples in AWS's and Azurite's manuals.
	publicPrefixes = listOf("pk_live_ pk_test_ pk-lf- pk.eyJ phc_ sb_publishable_ pub_ pubkey- public- public_ ssh- ecdsa- age1 npub1 AAAAB3Nza AAAAC3Nza" +
		" -----BEGIN LS0tLS1CRUdJTiBDRVJU LS0tLS1CRUdJTiBQVUJM MIIBIjAN MFkwEwYH SHA256: sha256: sha256- sha384- sha512- sha512: MD5:" +
		" AKIAIOSFODNN7 wJalrXUtnFEMI Eby8vdM02xNOcqFl")
	idPrefixes = listOf("cli_ app_ org_ org- proj_ team_ acct_ asst_")
	dummyWords = listOf("passphrase passw0rd password passwd pass pwd secret postgresql postgres mysql mariadb mongodb mongo redis neo4j minio elastic rabbitmq" +
		" administrator admin root guest username user example sample dummy fake testing test demo default development dev localhost local" +
		" changeit changeme redacted insecure unused required optional token key api only not real none my your strong secure super some foo bar")
	proseWords     = listOf("the a an to in on of for from your our is ask see set")
	fileExtensions = listOf(".json .pem .key .pub .crt .cer .p8 .p12 .pfx .jks .ppk .txt .env .yaml .yml .toml .ini .db .gpg .asc .session .keytab")
)

// isReference reports whether a text stands for a value that is kept elsewhere, or for none.
func isReference(text string) bool {
	if strings.Contains(text, blank) || referencePrefixes.starts(text) || listed("true", "false", "null", "none").has(strings.ToLower(text)) {
		return true
	}
	if isVariableName(text) || all(text, oneOf("*.•")) {
		return true
	}
	// What is left of a value without its placeholder may still be a secret.
	placeholder := Placeholder(text)
	return placeholder != "" && !isRandom(strings.ReplaceAll(text, placeholder, " "))
}

// isVariableName reports whether a text is written as $name or A_NAME.
func isVariableName(text string) bool {
	name, hasSign := strings.CutPrefix(text, "$")
	if !model.IsName(name) {
		return false
	}
	inCapitals := strings.Contains(name, "_") && name == strings.ToUpper(name)
	isMarked := hasSign || inCapitals
	return isMarked && !isRandom(name)
}

func isPublic(text string) bool {
	isWalletAddress := len(text) == 42 && strings.HasPrefix(text, "0x")
	if isWalletAddress || publicPrefixes.starts(text) || strings.HasSuffix(text, ".apps.googleusercontent.com") {
		return true
	}
	if header, rest, ok := strings.Cut(text, "."); ok && strings.HasPrefix(header, "eyJ") {
		claims, _, _ := strings.Cut(rest, ".")
		return strings.Contains(decoded(claims), `"role":"anon"`) // Supabase's key for browsers
	}
	return false
}

// isDummy reports whether a text is made of the words that defaults and examples are, as in "postgres" and "my-secret-123".
func isDummy(text string) bool {
	if len(text) > longestName {
		return false
	}
	text = strings.ToLower(text)
	length := len(text)
	for _, word := range dummyWords {
		text = strings.ReplaceAll(text, word, "-")
	}
	left := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-_ .!@", r) }), "")
	const counting = " 1234567890 abcdefghijklmnop"
	isMostlyDummyWords := len(text) < length && len(left) < 3
	return isMostlyDummyWords || strings.Contains(counting, " "+left) || isCounting(left)
}

// isPath reports whether a text is the path of a file, or of a secret in a vault. Base64 has slashes too.
func isPath(text string) bool {
	folder, _, nested := strings.Cut(text, "/")
	isRelative := nested && isFolderName(folder) && !strings.Contains(folder, "@")
	return isRelative || startsAsPath(text) || isFileName(text) || strings.Contains(text, `\`)
}

func startsAsPath(text string) bool {
	hasDrive := len(text) > 2 && text[1] == ':' && strings.ContainsRune(`\/`, rune(text[2]))
	folder, _, nested := strings.Cut(text[1:], "/")
	isAbsolute := text[0] == '/' && nested && isFolderName(folder)
	return hasDrive || isAbsolute || listed("./", "../", "~/", `.\`, `..\`, `~\`, `\\`).starts(text)
}

func isFolderName(name string) bool {
	count, _ := surprises(name[:skip(name, 0, isAlphanumeric)])
	return len(name) >= 3 && name[1:] == strings.ToLower(name[1:]) && count <= 1+len(name)/8
}

func isFileName(text string) bool { return fileExtensions.ends(text) }
