package secret

import (
	"slices"
	"strings"
)

// shapes are the prefixes that issuers give their credentials, with the least length of a real one.
var shapes = []struct {
	kind     string
	length   int
	prefixes wordList
}{
	{"a GitHub token", 30, listOf("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_")},
	{"a GitLab token", 24, listOf("glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941")},
	{"an Anthropic key", 30, listOf("sk-ant-")},
	{"an OpenAI key", 30, listOf("sk-proj- sk-svcacct- sk-admin-")},
	{"a Stripe key", 24, listOf("sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_")},
	{"a Slack token", 24, listOf("xoxb- xoxp- xoxa- xoxc- xoxd- xoxe- xoxe. xoxo- xoxr- xoxs- xapp-")},
	{"an AWS key", 100, listOf("ABSK bedrock-api-key-")},
	{"a Google key", 35, listOf("AIza GOCSPX- ya29.")},
	{"a Supabase token", 30, listOf("sbp_ sb_secret_")},
	{"a Context7 key", 30, listOf("ctx7sk-")},
	{"a Figma token", 30, listOf("figd_ figu_")},
	{"an npm token", 36, listOf("npm_")},
	{"a Notion token", 36, listOf("ntn_")},
	{"a Linear key", 36, listOf("lin_api_ lin_oauth_")},
	{"a Sentry token", 36, listOf("sntrys_ sntryu_")},
	{"an Atlassian token", 32, listOf("ATATT ATCTT ATBB")},
	{"a Grafana token", 36, listOf("glsa_ glc_ eyJrIjoi")},
	{"a Hugging Face token", 32, listOf("hf_ api_org_")},
	{"a Shopify token", 36, listOf("shpat_ shpca_ shppa_ shpss_")},
	{"a Vault token", 28, listOf("hvs. hvb. hvr.")},
	{"a private key", 60, listOf("AGE-SECRET-KEY-1 nsec1 xprv")},
	{anyKey, 20, listOf("LTAI NRAK- NRII- NRAA- FLWSECK sm_aat_ sm_pat_ sm_sat_ sq0atp- sq0csp- dckr_pat_ dckr_oat_ whsec_ tskey-")},
	{anyKey, 30, listOf("sk- sk_ sk.eyJ fc- re_ r8_ rnd_ napi_ pplx- tvly- gsk_ xai- csk- nvapi- pcsk_ jina_ lsv2_ e2b_ exa_ phx_ phs_ pypi- rubygems_" +
		" dop_v1_ doo_v1_ dor_v1_ dapi dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit. PMAK- PMAT- pscale_ pul- pnu_ rdme_ sgp_ squ_ sqp_ sqa_" +
		" nfp_ nfc_ nfo_ vcp_ vck_ fo1_ fm1a_ fm1r_ fm2_ HRKU- CCIPAT_ CFPAT- bkua_ apify_api_ xkeysib- xsmtpsib- tfp_ p8e- ico- dnkey-" +
		" duffel_ shippo_ fio-u- tk-us- CLOJARS_ dt0c01. dt0s16. sha256~ ops_eyJ A3- API- s-s4t2 xaat- xapt- waka_ rpa_ tgp_v1_ sbp_v0_" +
		" access-sandbox- access-development- access-production- scauth_ authress_ pat. sat. cfut_ cfat_ 4b1d")},
	{anyKey, 56, listOf("SG. EZAK EZTK AKCp cmVmd EAAA EAAB EAAC EAAG EAAM sl. v1.0- AQED ZXlK AAAAAAAAAAAAAAAAAAAAA")},
}

const (
	shortestShape = 20
	anyKey        = "an API key"
	webToken      = "a JSON web token"
	twilioKey     = "a Twilio key"
)

// keyWords tell the tokens of other issuers, as in acme_sk_…, from their ids, as in acme_proj_….
var keyWords = listOf("sk pat key apikey secret token live")

func inToken(c byte) bool { return isWord(c) || c == '.' || c == '~' }

// words finds the credentials that give themselves away wherever they stand. Any other random word could be one.
func (s *scanner) words() {
	text := s.text
	for start := 0; start+shortestMasked <= len(text); start++ {
		end := skip(text, start, inToken)
		if word := strings.TrimRight(text[start:end], "."); len(word) >= shortestMasked && mayBeToken(word) {
			end = max(end, s.word(start, start+len(word)))
		}
		start = end
	}
}

func mayBeToken(word string) bool { return isRandom(word) || endsInLongRun(word) }

// endsInLongRun reports whether a word ends as tokens do and names do not. After a telling prefix, that need not look random.
func endsInLongRun(word string) bool {
	run := word[skipBack(word, len(word), isAlphanumeric):]
	return len(run) >= 30 && strings.Trim(run, run[:1]) != "" && Placeholder(word) == ""
}

// word judges a random word, and returns where it ends with the rest of its Base64.
func (s *scanner) word(start, end int) int {
	text := s.text
	word := text[start:end]
	kind := shapeOf(word)
	digits := skipBack(text, max(0, start-1), isDigit)
	switch {
	case start-digits > 6 && text[start-1] == ':' && len(word) == 35 && word[0] == 'A':
		start = digits
		kind = "a Telegram token"
	case len(word) == 32 && start >= 35 && text[start-1] == ':' && shapeOf(text[start-35:start-1]) == twilioKey: // the secret after the key's id
		kind = twilioKey
	case strings.HasSuffix(text[:start], "1//") && len(word) >= 40 && word[0] == '0':
		start -= len("1//")
		kind = "a Google token"
	}
	if before := text[max(0, start-len("/bot")):start]; !strings.Contains(before, "/") {
		end = skip(text, end, func(c byte) bool { return isBase64(c) || c == '%' })
	}
	isPin := isHexNumber(word) && listed("@", "#", "sha256:").ends(text[:start])
	name := s.name
	if start > 0 && text[start-1] == '=' {
		_, name = nameBefore(text, start-1)
	}
	isOpen := isPublic(word) || namingOf(name) == identifier
	namesIssuer := kind != webToken && kind != aCredential
	isMeantToBeOpen := isOpen && !namesIssuer // a GitHub token is a secret even under CLIENT_ID
	switch {
	case isPin:
	case kind == "" && strings.HasSuffix(text[:start], "://") && strings.Contains(word, "."): // a host's name
	case kind == "" && s.least == certain: // a word of no known shape is only masked
	case kind == "" && !isRandom(word):
	case kind != "" && !isPublic(word) && !isMeantToBeOpen:
		s.add(certain, start, end, kind, "")
	case isOpen || isUUID(word) || isPath(text[:min(len(text), longestName)]):
		s.add(possible, start, end, aCredential, "")
	default:
		s.add(plausible, start, end, aCredential, "")
	}
	return end
}

// shapeOf names the kind of credential that a word has the form of, or returns "".
func shapeOf(word string) string {
	if len(word) < shortestShape || !all(word, func(c byte) bool { return inToken(c) || isBase64(c) }) {
		return ""
	}
	isDigest := all(word, isHex)
	for _, shape := range shapes {
		isStart := func(prefix string) bool {
			rest, ok := strings.CutPrefix(word, prefix)
			if !ok {
				return false
			}
			if isRandom(rest) {
				return true
			}
			return shape.kind != anyKey && endsInLongRun(word)
		}
		if len(word) >= shape.length && !isDigest && slices.ContainsFunc(shape.prefixes, isStart) {
			return shape.kind
		}
	}
	return shapeByParts(word)
}

// shapeByParts knows the credentials that a prefix alone does not give away.
func shapeByParts(word string) string {
	dotted := strings.SplitN(word, ".", 4)
	parts := strings.FieldsFunc(word[:min(len(word), 2*longestName)], func(r rune) bool { return r == '_' || r == '-' })
	labels := parts[:max(0, slices.IndexFunc(parts, func(part string) bool { return len(part) >= 8 }))]
	isLabelled := len(labels) <= 4 && slices.ContainsFunc(labels, keyWords.has) && !slices.ContainsFunc(labels, listed("pk", "pub", "public", "id").has)
	switch {
	case strings.HasPrefix(word, "eyJ") && len(dotted) >= 3 && len(word) >= 60:
		return webToken
	case len(word) == 20 && listed("AKIA", "ASIA", "ABIA", "ACCA").has(word[:4]) && word == strings.ToUpper(word):
		return "an AWS key"
	case word[4:6] == "Q~" && len(word) >= 37:
		return "an Azure client secret"
	case len(dotted) == 3 && dotted[1] == "atlasv1":
		return "a Terraform token"
	case len(dotted) == 3 && len(dotted[0]) >= 23 && len(dotted[1]) >= 6 && len(dotted[1]) <= 7 && len(dotted[2]) >= 27 && isOpaque(dotted[2]):
		return "a Discord token"
	case len(dotted) == 2 && strings.HasPrefix(word, "pat") && len(dotted[0]) == 17 && isHexNumber(dotted[1]):
		return "an Airtable token"
	case len(word) == 34 && strings.HasPrefix(word, "SK") && isHexNumber(word[2:]):
		return twilioKey
	case len(word) > 35 && isHexNumber(word[:32]) && strings.HasPrefix(word[32:], "-us") && all(word[35:], isDigit):
		return "a Mailchimp key"
	case strings.HasSuffix(word, "_mmk"):
		return anyKey
	case isLabelled && len(dotted) == 1 && len(word) >= 30 && isRandom(word[len(strings.Join(labels, "_")):]):
		return aCredential
	}
	return ""
}

func inBlockLabel(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' }

// keyBlocks finds private keys in PEM's armour. A key file in JSON counts as a whole, since it is set as a whole.
func (s *scanner) keyBlocks() {
	const begin, dashes = "-----BEGIN ", "-----"
	text := s.text
	for at := 0; ; {
		n := strings.Index(text[at:], begin)
		if n < 0 {
			return
		}
		start := at + n
		at = skip(text, start+len(begin), inBlockLabel)
		if !strings.Contains(text[start:at], "PRIVATE KEY") {
			continue
		}
		body := skip(text, at, oneOf("-"))
		at = len(text)
		if n := strings.Index(text[body:], dashes); n >= 0 {
			at = body + n
		}
		if !isRandom(text[body:at]) {
			continue
		}
		if strings.HasPrefix(text[at:], dashes+"END") {
			at = skip(text, skip(text, at+len(dashes), inBlockLabel), oneOf("-"))
		}
		if isKeyFile := strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && s.node != nil; isKeyFile {
			start, at = 0, len(text)
		}
		if all(text[at:], oneOf(" \r\n")) {
			at = len(text)
		}
		s.add(certain, start, at, "a private key", "private key")
	}
}
