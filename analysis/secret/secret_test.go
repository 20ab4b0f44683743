package secret

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var (
	shapePattern     = regexp.MustCompile(`‹(\w+)(?::(\d+))?›`)
	characterPattern = regexp.MustCompile(`.`)
	encodedPattern   = regexp.MustCompile(`⟦(.*?)⟧`)
)

// fill makes up the text of each ‹kind:length›, and writes what is in ⟦ ⟧ as Base64, so that no file holds a token.
func fill(text string, chance *rand.Rand) string {
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabets := map[string]string{
		"alnum": digits + lower + upper, "digits": digits, "lower": lower, "letters": lower + upper, "UPPER": upper + digits,
		"hex": digits + "abcdef", "base64": digits + lower + upper + "+/", "urlsafe": digits + lower + upper + "-_",
	}
	text = strings.NewReplacer(
		"‹uuid›", "‹hex:8›-‹hex:4›-4‹hex:3›-a‹hex:3›-‹hex:12›", "‹jwt›", `⟦{"alg":"HS256","typ":"JWT"}⟧.⟦{"sub":"‹alnum:20›"}⟧.‹urlsafe:43›`,
		"‹BEGIN›", "-----BEGIN RSA PRIVATE"+" KEY-----", "‹END›", "-----END RSA PRIVATE"+" KEY-----",
	).Replace(text)
	text = shapePattern.ReplaceAllStringFunc(text, func(shape string) string {
		parts := shapePattern.FindStringSubmatch(shape)
		length, _ := strconv.Atoi(parts[2])
		made, alphabet := make([]byte, length), alphabets[parts[1]]
		for i := range made {
			made[i] = alphabet[chance.IntN(len(alphabet))]
		}
		return string(made)
	})
	return encodedPattern.ReplaceAllStringFunc(text, func(plain string) string {
		return base64.StdEncoding.EncodeToString([]byte(strings.Trim(plain, "⟦⟧")))
	})
}

// unmark takes the « » out of a text, and also returns it with asterisks for what they enclose.
func unmark(marked string) (text, masked string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		text += part
		if i%2 == 1 {
			part = characterPattern.ReplaceAllStringFunc(part, func(c string) string { return strings.Repeat("*", len(c)) })
		}
		masked += part
	}
	return text, masked
}

func rows(t *testing.T, file string) []string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(row string) bool { return row == "" || strings.HasPrefix(row, "# ") })
}

// Made-up text sometimes reads as words, so each row is drawn many times and may fail a few.
func TestFind(t *testing.T) {
	const draws, allowed = 50, 2
	for _, row := range rows(t, "testdata/find.txt") {
		chance, failures, example := rand.New(rand.NewPCG(1, 2)), 0, ""
		for range draws {
			text, want := unmark("{" + fill(row, chance) + "}")
			tree := syntax.ParseJSON(text)
			if len(tree.Problems) > 0 {
				t.Fatalf("%s: %s", row, tree.Problems[0].Message)
			}
			got := mask{[]byte(text)}
			for n := range tree.Root.All() {
				for _, match := range In(n) {
					span := tree.Inner(n, match.Start, match.End)
					got.hide(0, []Match{{Start: span.Start, End: span.End}})
				}
			}
			if string(got.text) != want {
				failures, example = failures+1, fmt.Sprintf("in   %s\ngot  %s\nwant %s", text, got.text, want)
			}
			for i, c := range []byte(Mask(text)) {
				if got.text[i] == '*' && c != '*' {
					t.Fatalf("a finding in %s is not masked: %s", text, Mask(text))
				}
			}
		}
		if failures > allowed {
			t.Errorf("%d of %d draws fail, as\n%s", failures, draws, example)
		}
	}
}

func TestMask(t *testing.T) {
	for _, row := range rows(t, "testdata/mask.txt") {
		text, want := unmark(strings.ReplaceAll(fill(row, rand.New(rand.NewPCG(1, 2))), "⏎", "\n"))
		if got := Mask(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestVariable(t *testing.T) {
	for _, c := range []struct {
		role             model.Role
		name, text, want string
	}{
		{model.Env, "API_KEY", "‹alnum:24› ", "API_KEY"},
		{model.Env, "AUTH_HEADER", "Bearer ‹alnum:24›", "AUTH_HEADER_TOKEN"},
		{model.Env, "DB_URL", "postgres://app:‹alnum:24›@db.example.com/shop", "DB_URL_PASSWORD"},
		{model.Args, "-e", "SERVICE_TOKEN=‹alnum:24›", "SERVICE_TOKEN"},
		{model.Args, "", "--api-key=‹alnum:24›", "ACME_DOCS_API_KEY"},
		{model.Args, "--acme-token", "‹alnum:24›", "ACME_TOKEN"},
		{model.Args, "", "-p‹alnum:24›", "ACME_DOCS_PASSWORD"},
		{model.Headers, "X-Api-Key", "‹alnum:24›", "ACME_DOCS_API_KEY"},
		{model.Headers, "Authorization", "Bearer ‹alnum:24›", "ACME_DOCS_TOKEN"},
		{model.URL, "url", "https://example.com/‹alnum:24›/mcp", "ACME_DOCS_TOKEN"},
	} {
		value := &model.Value{Role: c.role, Name: c.name, Text: fill(c.text, rand.New(rand.NewPCG(1, 2)))}
		if found := Find(c.name, value.Text); len(found) != 1 || Variable("acme-docs", value, found[0]) != c.want {
			t.Errorf("%s: found %v, want one for %s", c.text, found, c.want)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`{"API_KEY": "Bearer a://b:c@d?token=${A:-b}\`)
	f.Add(`-u a:b -pabc x/y@z:1 https://a/mcp/k3J9dLq2Zx8Vb5Nm7Rt1?a=b 'pwd'={a} “key”`)
	f.Fuzz(func(t *testing.T, text string) {
		if masked := Mask(text); len(masked) != len(text) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("Mask(%q) = %q", text, masked)
		}
		for _, name := range []string{"", "token", "password", "url"} {
			end := 0
			for _, match := range scan(origin{name: name}, text, possible) {
				if match.Start < end || match.End <= match.Start || match.End > len(text) {
					t.Fatalf("%q gives %+v", text, match)
				}
				end = match.End
			}
		}
	})
}

// BenchmarkRepeated shows that the time is linear: the rate is the same at both sizes.
func BenchmarkRepeated(b *testing.B) {
	for _, unit := range []string{
		"token=", "a://", "a:b@", " -p", "key=\\", "pwd={a", "${A:-", "-----BEGIN PRIVATE" + " KEY", "password=a ", "k3J9dLq2Zx8Vb5Nm7/",
		"https://a/mcp?key=a&", "token:'", "1", "key=a,", "user=a;", "\\",
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			text := `{"url": ` + syntax.Quote(strings.Repeat(unit, size/len(unit)))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Mask(text)
				}
			})
		}
	}
}

func BenchmarkEntry(b *testing.B) {
	tree := syntax.ParseJSON(`{"command": "npx", "args": ["-y", "@modelcontextprotocol/server-filesystem@1.2.3", "--root", "./docs"],
		"env": {"LOG_LEVEL": "debug", "API_KEY": "${API_KEY}"}, "url": "https://mcp.example.com/mcp"}`)
	for b.Loop() {
		for n := range tree.Root.All() {
			In(n)
		}
	}
}
