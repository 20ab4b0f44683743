package secret

import (
	"slices"
	"strings"
)

// shapes are the prefixes that issuers give their credentials, with the least length of a real one.
var shapes = []struct {
	prefixes []string
	length   int
	kind     string
}{
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, 30, "a GitHub token"},
	{[]string{"glpat-"}, 24, "a GitLab token"},
	{[]string{"sk-ant-"}, 30, "an Anthropic key"},
	{[]string{"sk-proj-", "sk-svcacct-"}, 30, "an OpenAI key"},
	{[]string{"sk_live_", "sk_test_", "rk_live_", "rk_test_"}, 24, "a Stripe key"},
	{[]string{"xoxb-", "xoxp-", "xoxa-", "xoxc-", "xoxd-", "xapp-"}, 24, "a Slack token"},
	{[]string{"AKIA", "ASIA"}, 20, "an AWS key"},
	{[]string{"AIza"}, 35, "a Google key"},
	{[]string{"sbp_", "sb_secret_"}, 30, "a Supabase token"},
	{[]string{"ctx7sk-"}, 30, "a Context7 key"},
	{[]string{"figd_"}, 30, "a Figma token"},
	{[]string{"npm_"}, 36, "an npm token"},
	{[]string{"ntn_"}, 36, "a Notion token"},
	{[]string{"lin_api_"}, 36, "a Linear key"},
	{[]string{"sntrys_", "sntryu_"}, 36, "a Sentry token"},
	{[]string{"ATATT"}, 40, "an Atlassian token"},
	{[]string{"sk-", "sk_", "fc-", "hf_", "napi_", "pplx-", "tvly-", "gsk_", "xai-", "pypi-", "dop_v1_", "shpat_", "glsa_", "phx_"}, 32, anyKey},
}

const (
	shortestShape = 20
	anyKey        = "an API key"
	webToken      = "a JSON web token"
)

// byShape finds the credentials that their prefix gives away.
func byShape(name, text string) []Match {
	var found []Match
	if at := strings.Index(text, "PRIVATE KEY-----"); at >= 0 && len(text)-at > 80 {
		return []Match{{max(0, strings.Index(text, "-----BEGIN")), len(text), "a private key", name}}
	}
	for start := 0; start+shortestShape <= len(text); {
		end := start
		for end < len(text) && (isWord(rune(text[end])) || text[end] == '.' && strings.HasPrefix(text[start:], "eyJ")) {
			end++
		}
		if kind := shapeOf(text[start:end]); kind != "" && (kind != webToken || !isPublicKey(name)) {
			found = append(found, Match{start, end, kind, name})
		}
		start = end + 1
	}
	return found
}

func shapeOf(word string) string {
	if len(word) < shortestShape {
		return ""
	}
	if strings.HasPrefix(word, "eyJ") && strings.Count(word, ".") == 2 && len(word) >= 60 {
		return webToken
	}
	for _, shape := range shapes {
		for _, prefix := range shape.prefixes {
			rest, ok := strings.CutPrefix(word, prefix)
			if !ok || len(word) < shape.length || Placeholder(word) != "" {
				continue
			}
			// Ordinary names start with the short prefixes too, as in "sk-learn" and "npm_config".
			telling := shape.kind != anyKey && !slices.Contains([]string{"npm_", "AKIA", "ASIA"}, prefix)
			if isMixed(rest) || telling && strings.Trim(rest, rest[:1]) != "" {
				return shape.kind
			}
		}
	}
	return ""
}

// isMixed reports whether text has a run that changes between digits and the two cases as words do not.
func isMixed(text string) bool {
	changes, run, previous := 0, 0, 0
	for i := range len(text) {
		class := 0
		switch c := text[i]; {
		case '0' <= c && c <= '9':
			class = 1
		case 'a' <= c && c <= 'z':
			class = 2
		case 'A' <= c && c <= 'Z':
			class = 3
		}
		if run++; class == 0 {
			run = 0
		} else if previous != 0 && class != previous && (previous != 3 || class != 2) {
			changes++
		}
		if previous = class; changes >= 2 && run >= 12 || changes >= 5 && run >= 4 {
			return true
		}
	}
	return false
}
