package secret

import (
	"slices"
	"strings"

	"mcpconf/analysis/model"
)

// naming is what the name of a key, header, option or parameter says about its value.
type naming uint8

const (
	neutral    naming = iota
	identifier        // it is public, or about a secret: TENANT_ID, TOKEN_URL, PUBLIC_KEY
	user              // it may be user:password
	hinted            // it could be a credential: -k, KEY_OPENAI
	token
	password
)

const longestName = 80

var (
	// These make a name a secret's wherever they stand, also at the end of words that run together.
	passwordWords = listOf("PASSWORD PASSWD PASSPHRASE PASSCODE MNEMONIC")
	tokenWords    = listOf("TOKEN SECRET APIKEY CREDENTIAL AUTHORIZATION BEARER")
	// These have other meanings, and count in full only as the last word.
	lastPasswordWords = listOf("PASS PWD PW DBPASS PGPASS SSHPASS")
	lastTokenWords    = listOf("KEY PAT AUTH OAUTH AUTHENTICATION CRED COOKIE JWT SIG SIGNATURE SESSIONID JSESSIONID PHPSESSID" +
		" SALT PEPPER SEED HMAC LICENSE SAS PSK SK TOTP")
	// These stand before PASSWORD or PASS in the name of a switch, or of another kind of pass.
	notPasswords = listOf("NO USE ASK SKIP PROMPT REQUIRE ENABLE DISABLE ALLOW FIRST SECOND MULTI")
	// These follow a name without changing what it is a name of.
	qualifiers = listOf("B64 BASE64 HEX JSON PEM RAW VALUE STRING DATA CONTENT HEADER PROD PRODUCTION STAGING DEV TEST LIVE OLD NEW")
	// A name that ends in one of these does not hold a secret, whatever else it says.
	identifierWords = listOf("ID UUID GUID SID NAME FILE FILENAME PATH DIR FOLDER VAR VARIABLE ENV URL URI REF TYPE MODE METHOD ENDPOINT" +
		" DOMAIN HOST ARN EMAIL PROVIDER SCOPE COMMAND CMD HELPER PREFIX AUDIENCE ISSUER TENANT CLIENT VAULT STORE RING ALIAS LABEL VERSION" +
		" HASH SHA SHA1 SHA256 SHA512 MD5 DIGEST CHECKSUM INTEGRITY FINGERPRINT THUMBPRINT COMMIT REVISION CERT CERTIFICATE CA PUBKEY" +
		" ADDRESS CONTRACT MINT ACCOUNT PROJECT WORKSPACE ORG ORGANIZATION TEAM PROFILE REGION BUCKET DATABASE TABLE FIELD COLUMN MODEL" +
		" LENGTH SIZE LIMIT COUNT TTL TIMEOUT EXPIRY EXPIRATION POLICY PATTERN REGEX FORMAT ALGORITHM PROMPT SOURCE LOCATION DESCRIPTION")
	// These stand before KEY or TOKEN in the name of one that is meant to be given out, or that opens nothing.
	publicWords = listOf("PUB SITE HOST PROJECT SPACE ISSUE FILE OBJECT PARTITION SORT CACHE IDEMPOTENCY KMS PAGE NEXT CONTINUATION" +
		" INSTRUMENTATION FLAG REPO BOARD")
)

// IsName reports whether a key, header or option is named as one that holds a secret.
func IsName(name string) bool { return namingOf(name) >= token }

func namingOf(name string) naming {
	switch name {
	case "", "command", "args", "type", "url", "-y", "-e", "PWD", "OLDPWD":
		return neutral
	case "-u", "-U":
		return user
	case "-p", "-P", "-k", "-K", "-t", "-a", "-w", "-s":
		return hinted
	}
	if len(name) > longestName || strings.HasPrefix(name, "--no-") {
		return neutral
	}
	words := wordsOf(name)
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	isKey := last == "KEY" || last == "TOKEN"
	switch {
	case before == "API" && last == "HASH", before == "SECRET" && last == "ID" && slices.Contains(words, "VAULT"):
		return token // Telegram's, and that of Vault's AppRole
	case last == "CODE" && listed("ACCESS", "AUTH").has(before):
		return token
	case last == "USER" || last == "USERNAME" || last == "LOGIN":
		return user
	case last == "SESSION", before == "SESSION" && last == "ID":
		return hinted
	case identifierWords.has(last), isKey && publicWords.has(before), last == "KEY" && slices.Contains(words, "GPG"):
		return identifier
	case slices.ContainsFunc(words, listed("PUBLIC", "PUBLISHABLE", "ANON", "PUBLICKEY").has):
		return identifier
	case last == "PHRASE" && listed("PASS", "SEED", "RECOVERY", "SECRET", "MNEMONIC").has(before):
		return password
	case lastPasswordWords.has(last), passwordWords.ends(last):
		if notPasswords.has(before) {
			return token // which has to look random
		}
		return password
	case lastTokenWords.has(last), strings.HasSuffix(last, "KEY"):
		return token
	case slices.ContainsFunc(words, tokenWords.ends), slices.ContainsFunc(words, passwordWords.ends):
		return token
	}
	for i, word := range words {
		if word == "KEY" && i > 0 && listed("API", "ACCESS", "PRIVATE").has(words[i-1]) {
			return token
		}
	}
	if slices.ContainsFunc(words, lastTokenWords.has) || listed("CODE", "ACCESS", "API", "AK", "BYPASS").has(last) {
		return hinted
	}
	return neutral
}

// wordsOf splits a name into words in capitals and in the singular, without the numbers and qualifiers at its end.
func wordsOf(name string) []string {
	words := strings.Split(model.NameFor(name), "_")
	for i, word := range words {
		if !identifierWords.has(word) && !qualifiers.has(word) {
			word = strings.TrimRight(word, "0123456789")
		}
		if len(word) > 3 && !strings.HasSuffix(word, "SS") {
			word = strings.TrimSuffix(word, "S")
		}
		words[i] = word
	}
	saysNothing := func(word string) bool { return len(word) < 2 || qualifiers.has(word) }
	for last := len(words) - 1; last > 0 && saysNothing(words[last]); last-- {
		words = words[:last]
	}
	return words
}

// Variable names the environment variable for a secret in a value of a server.
// A name that the entry does not give starts with the server's, so that two servers do not share one.
func Variable(server string, value *model.Value, match Match) string {
	what := strings.TrimPrefix(model.NameFor(match.Name), "X_")
	switch {
	case IsName(what) && !strings.Contains(what, "AUTHORIZATION") && what != "BEARER":
	case match.Kind == aPassword:
		what = "PASSWORD"
	default:
		what = "TOKEN"
	}
	if value.Role == model.Env && model.IsName(value.Name) {
		if strings.TrimSpace(value.Text) == strings.TrimSpace(value.Text[match.Start:match.End]) {
			return value.Name
		}
		if match.Name == value.Name {
			what = "TOKEN"
		}
		return model.NameFor(value.Name) + "_" + what
	}
	if value.Role.Has(model.Command|model.Args) && match.Name == what {
		return what // as in docker's -e NAME=value
	}
	server = model.NameFor(server)
	if vendor, _, _ := strings.Cut(server, "_"); strings.HasPrefix(what, vendor+"_") {
		return what
	}
	return server + "_" + what
}
