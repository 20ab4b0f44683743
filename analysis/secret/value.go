package secret

import (
	"encoding/base64"
	"net/url"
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
	if end-start < shortest || s.least == certain && (end-start < shortestFound || s.text[end-1] == blank[0]) {
		return
	}
	naming := namingOf(name)
	if length := schemeLength(name, s.text[start:end]); length > 0 && naming != password {
		start, naming = start+length, token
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
		sure, kind = max(sure, judgePassword(text)), aPassword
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
		if shape := shapeOf(text); shape != "" {
			kind = shape
		}
		s.add(sure, start, end, kind, name)
	}
}

// isAccount reports whether account:word is a login, of which only the word is secret. A token may have a colon of its own.
func isAccount(account, word string, naming naming) bool {
	if strings.HasPrefix(word, "//") || isReference(account+":") || len(account) == 1 || strings.ContainsAny(account, ` "{=/`) {
		return false
	}
	isName := !isRandom(account) && !all(account, isDigit) && len(word) >= shortest
	return naming == user || naming == token && isName
}

func isOneRandomWord(text string) bool {
	return isOpaque(text) && strings.Count(text, "-")+strings.Count(text, "_")+strings.Count(text, "/") < len(text)/10 && !isPublic(text) && !isPath(text)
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
	if isCommon || isAuthorization || scheme == "bearer" && !strings.Contains(text[end+1:], " ") {
		return skip(text, end, oneOf(" "))
	}
	return 0
}

func judgeToken(text string) certainty {
	isSetting := len(text) < 8 && all(text, isDigit) || listed("oauth", "oauth2", "basic", "bearer", "header", "include", "omit").has(text)
	switch {
	case isSetting, isReference(text), strings.Contains(text, "://"):
		return harmless
	case isPublic(text), isPath(text), isDummy(text):
		return possible
	case text[0] == '{': // JSON, which has its own names
		return possible
	case text[0] == '[' && len(text) >= 2*shortestUnnamed && all(text, oneOf("[0123456789, ]")): // a key as a list of bytes
		return certain
	case len(text) >= shortestToken && isRandom(text), len(text) >= 24 && all(text, isDigit) && strings.Trim(text, text[:1]) != "":
		return certain
	}
	return plausible
}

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
	if isID := isUUID(text) && name != "-k" || all(text, isLower) || idPrefixes.starts(text); isID {
		return plausible
	}
	return certain
}

func judgePassword(text string) certainty {
	isOneWord := all(text, isLetter) && len(text) < 12 || all(text, isDigit) && len(text) < 8
	switch {
	case len(text) < shortest, isReference(text):
		return harmless
	case isDummy(text), startsAsPath(text), isFileName(text):
		return possible
	case isRandom(text):
		return certain
	case isOneWord, len(text) < shortestFound, strings.Contains(text, "://"):
		return plausible
	case !strings.ContainsAny(text, "0123456789!") && namingOf(text) == password: // it names one, as in "db_password" and "#{DbPassword}#"
		return plausible
	}
	return certain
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
		if isRandom(account) || len(word) >= shortest && !isDummy(word) && !isReference(word) {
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
	isBinary := func(r rune) bool { return r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' }
	if plain := string(bytes); err == nil && !strings.ContainsFunc(plain, isBinary) {
		return plain
	}
	return ""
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
	fileExtensions = listOf(".json .pem .key .pub .crt .cer .p8 .p12 .pfx .jks .ppk .txt .env .yaml .yml .toml .ini .db .gpg .asc .session .keytab")
)

// isReference reports whether a text stands for a value that is kept elsewhere, or for none.
func isReference(text string) bool {
	if strings.Contains(text, blank) || referencePrefixes.starts(text) || listed("true", "false", "null", "none").has(strings.ToLower(text)) {
		return true
	}
	name := strings.TrimPrefix(text, "$")
	isVariable := model.IsName(name) && (name != text || name == strings.ToUpper(name) && strings.Contains(name, "_"))
	if isVariable && !isRandom(name) {
		return true
	}
	// What is left of a value without its placeholder may still be a secret.
	placeholder := Placeholder(text)
	return placeholder != "" && !isRandom(strings.ReplaceAll(text, placeholder, " ")) || all(text, oneOf("*.•"))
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
	return strings.Contains(counting, " "+left) || len(text) < length && len(left) < 3 || isCounting(left)
}

// isPath reports whether a text is the path of a file, or of a secret in a vault. Base64 has slashes too.
func isPath(text string) bool {
	folder, _, nested := strings.Cut(text, "/")
	return startsAsPath(text) || isFileName(text) || strings.Contains(text, `\`) || nested && isFolderName(folder) && !strings.Contains(folder, "@")
}

func startsAsPath(text string) bool {
	hasDrive := len(text) > 2 && text[1] == ':' && (text[2] == '\\' || text[2] == '/')
	folder, _, nested := strings.Cut(text[1:], "/")
	return hasDrive || listed("./", "../", "~/", `.\`, `..\`, `~\`, `\\`).starts(text) || text[0] == '/' && nested && isFolderName(folder)
}

func isFolderName(name string) bool {
	count, _ := surprises(name[:skip(name, 0, isAlphanumeric)])
	return len(name) >= 3 && name[1:] == strings.ToLower(name[1:]) && count <= 1+len(name)/8
}

func isFileName(text string) bool { return fileExtensions.ends(text) }
