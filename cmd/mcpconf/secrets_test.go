//go:build unix

package main

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	shapePattern   = regexp.MustCompile(`‹(\w+):(\d+)›`)
	encodedPattern = regexp.MustCompile(`⟦(.*?)⟧`)
	compoundShapes = strings.NewReplacer(
		"‹uuid›", "‹hex:8›-‹hex:4›-4‹hex:3›-a‹hex:3›-‹hex:12›", "‹jwt›", `⟦{"alg":"HS256","typ":"JWT"}⟧.⟦{"sub":"‹alnum:20›"}⟧.‹alnum:43›`,
		"‹base64json›", `⟦{"apiKey": "‹alnum:40›"}⟧`, "‹base64:73›", "⟦‹alnum:73›⟧", "‹basic:5›", "⟦bob:‹alnum:5›⟧",
	)
)

// makeUp draws the text of each ‹kind:length›, so that no file holds a token.
func makeUp(text string, chance *rand.Rand) string {
	const digits, lower = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	alphabets := map[string]string{
		"alnum": digits + lower + strings.ToUpper(lower), "digits": digits, "lower": lower,
		"upper": strings.ToUpper(lower) + digits, "hex": digits + "abcdef", "x": "x",
	}
	text = shapePattern.ReplaceAllStringFunc(compoundShapes.Replace(text), func(shape string) string {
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

// A secret is found, never printed and never copied. A look-alike, which has no Secret, is left alone.
func TestSecretCases(t *testing.T) {
	data, err := os.ReadFile("../../testdata/secrets.jsonl")
	must(t, err)
	right, all := 0, 0
	for i, line := range slices.Collect(strings.Lines(string(data))) {
		var c struct{ ID, Path, Text, Secret string }
		must(t, json.Unmarshal([]byte(line), &c))
		t.Run(c.ID, func(t *testing.T) {
			all++
			s, chance := newSandbox(t), rand.New(rand.NewPCG(1, uint64(i)))
			secret := makeUp(c.Secret, chance)
			s.write(c.Path, makeUp(strings.ReplaceAll(c.Text, "‹SECRET›", secret), chance))
			s.run(s.command("check", c.Path))
			// A file that does not parse gets only its syntax error.
			if strings.Contains(s.stdout, "[literal-secret]") != (secret != "") && !strings.HasPrefix(c.ID, "broken-") {
				t.Errorf("with the secret %q, check prints\n%s", secret, s.stdout)
			}
			if secret = strings.TrimRight(secret, "="); secret != "" {
				s.wantKeptIn(c.Path, secret[max(0, len(secret)-10):])
			}
			if !t.Failed() {
				right++
			}
		})
	}
	t.Logf("%d of %d secrets and look-alikes handled right", right, all)
}

// wantKeptIn fails if a command prints the secret of a file, or writes it to another.
func (s *sandbox) wantKeptIn(source, secret string) {
	for _, line := range []string{"check .", "check --diff --unsafe-fixes", "check --format json", "list", "generate --dry-run " + source, "generate " + source} {
		s.run(s.command(strings.Fields(line)...))
		if printed := s.stdout + s.stderr; s.status > statusFindings || strings.Contains(printed, secret) {
			s.t.Errorf("%s exits with %d and prints\n%s", line, s.status, printed)
		}
	}
	must(s.t, filepath.WalkDir(s.folder, func(path string, _ os.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); path != filepath.Join(s.folder, source) && strings.Contains(string(text), secret) {
			s.t.Errorf("the secret is copied to %s", path)
		}
		return err
	}))
}
