package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpconf/analysis/lazy"
)

const (
	asked = `(?:key|token|secret|password|id|url|path|value|name|string)`

	// The same in Spanish, Portuguese, French, Italian, German, Dutch and Turkish.
	askedAbroad = `(?:api[-_ ]?key|key|token|secret[oa]?|password|clave|contrase[nñ]a|usu[aá]rio|chave|senha|cl[eé]f?|jeton|mot[-_ ]de[-_ ]passe` +
		`|chiave|schl(?:ü|ue)ssel|passwort|sleutel|wachtwoord|anahtar\pL*)`
	yourAbroad = `(?:tu|seu|sua|votre|ton|tuo|tua|dein(?:e|en)?|ihre?|jouw|uw)`
	hereAbroad = `(?:aqu[ií]|ici|qui|hier|buraya)`

	// In Chinese, Japanese, Korean and Russian.
	askedInScript = `(?:key|token|secret|密钥|密鑰|秘钥|金鑰|令牌|密码|密碼|用户名|路径|キー|トークン|パスワード|키|토큰|비밀번호|ключ|токен|пароль)`
	yourInScript  = `(?:你的|您的|请填写|请输入|替换为|在此|这里|あなたの|ここに|여기에|당신의|ваш|твой)`

	elided = `(?:\.\.\.|…)`
)

// Each pattern has the placeholder in its one group. They are compiled on first use, which most files never come to.
var placeholders = []struct {
	// hints are texts in lower case, one of which the pattern needs.
	hints   []string
	pattern func() *regexp.Regexp
}{
	{[]string{"<"}, lazily(`(?:^|[^A-Za-z?])(<\pL[\pL0-9 _./-]{1,60}>)`)},
	{[]string{"<"}, lazily(`(?:^|^Bearer |[=:/])(<[A-Z]>)(?:$|[@:/&])`)}, // what a variable of one letter becomes
	{strings.Fields("your here repl chan path inse ente past user"), lazily(
		`(?i)(?:^|[^a-z0-9])(your[-_ ][a-z][a-z0-9_ -]*[a-z0-9]|your(?:user|api)?` + asked +
			`|[a-z_-]*` + asked + `[-_](?:goes[-_])?here|(?:replace|change)[-_]?(?:me|this|with[a-z_-]*)` +
			`|(?:insert|enter|paste)[-_][a-z_-]*` + asked + `|path[/\\_-]to|users[/\\]username)(?:$|[^a-z])`)},
	{[]string{"xxx", "placeholder"}, lazily(`(?i)(?:^|[-_ =:])(x{3,}|placeholder)$`)},
	{[]string{"todo", "["}, lazily(`^(?:Bearer )?(TODO|\[[A-Z][A-Z_ -]{3,}\])$`)},
	// A value that is left out or cut short. "./..." is Go's, and "main...HEAD" Git's.
	{[]string{"...", "…"}, lazily(`(?:^|^Bearer |^[\w-]+=|://)(` + elided + `|(?:eyJ|AIza|AKIA)[\w-]{0,40}` + elided + `)$`)},
	{[]string{"...", "…"}, lazily(`^(?:Bearer |[\w-]+=)?((?:[a-z]{2,8}[-_])(?:[a-z0-9]{2,8}[-_]){0,2}(?:\w{0,8}[A-Z0-9]\w{0,8})?` + elided + `)$`)},
	{[]string{"***", "•••"}, lazily(`(?:^|^Bearer |^[\w-]+=|:)([*•]{3,}|[A-Za-z][\w-]{1,15}(?:[-_][*•]{3}|[*•]{4})[*•]*\w{0,4})(?:$|@)`)},
	{[]string{"://user"}, lazily(`(?i)://(user(?:name)?:(?:pass(?:word|wd)?|pwd))@`)},
	{strings.Fields("tu_ tu- tuo tua seu sua votre ton_ ton- dein ihr uw_ uw-"), lazily(
		`(?i)(?:^|[ =:/])((?:(?:il|la|o|a)[-_ ])?` + yourAbroad + `[-_ ](?:\pL+[-_ ]){0,2}` + askedAbroad + `(?:[-_ ]\pL+)*)(?:$|[@:/&])`)},
	{strings.Fields("aqu _ici -ici _qui -qui hier buraya"), lazily(
		`(?i)(?:^|[ =:/])((?:\pL+[-_])*` + askedAbroad + `[-_ ](?:\pL+[-_ ]){0,2}` + hereAbroad + `)(?:$|[@:/&])`)},
	{strings.Fields("的 请 替 此 这 の ここ 여기 당신 ваш твой"), lazily(
		`(?i)(?:^|[ =:/_-])(` + yourInScript + `[\pL_ -]{0,16}` + askedInScript + `\pL{0,4})(?:$|[@:/&])`)},
}

func lazily(pattern string) func() *regexp.Regexp {
	return lazy.Regexp(pattern)
}

// Placeholder returns the part of text that stands in for a value still to be filled in, or "".
func Placeholder(text string) string {
	visible := Visible(text)
	if strings.Contains(visible, "</") {
		return ""
	}
	lower := strings.ToLower(visible)
	var has [256]bool
	for i := range len(lower) {
		has[lower[i]] = true
	}
	isThere := func(hint string) bool { return has[hint[0]] && has[hint[len(hint)-1]] && strings.Contains(lower, hint) }
	for _, p := range placeholders {
		if !slices.ContainsFunc(p.hints, isThere) {
			continue
		}
		if match := p.pattern().FindStringSubmatchIndex(visible); match != nil {
			return text[offsetIn(text, match[2]) : offsetIn(text, match[3]-1)+1]
		}
	}
	return ""
}

// IsInvisible reports whether a character shows as nothing, like the zero-width spaces that web pages put into long words.
func IsInvisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

// Visible returns text without its invisible characters.
func Visible(text string) string {
	if !strings.ContainsFunc(text, IsInvisible) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, IsInvisible), "")
}

// offsetIn returns where a byte of the visible text is in the whole.
func offsetIn(text string, offset int) int {
	for i, r := range text {
		if i <= offset && IsInvisible(r) {
			offset += utf8.RuneLen(r)
		}
	}
	return offset
}
