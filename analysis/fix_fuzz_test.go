package analysis_test

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/fixture"
)

var scalarOrKey = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\b(?:true|false|null|\d+)\b`)

// crossed replaces a few keys and values of one case with those of others, and reads it as any host.
func crossed(random *rand.Rand, verdicts []verdict) verdict {
	pick := func() verdict { return verdicts[random.IntN(len(verdicts))] }
	v := pick()
	for range 1 + random.IntN(3) {
		places := scalarOrKey.FindAllStringIndex(v.Text, -1)
		pieces := append(scalarOrKey.FindAllString(pick().Text, -1), "null", "[]", "{}", "7", "true", `""`)
		if len(places) > 0 {
			at := places[random.IntN(len(places))]
			v.Text = v.Text[:at[0]] + pieces[random.IntN(len(pieces))] + v.Text[at[1]:]
		}
	}
	if other := pick(); random.IntN(2) == 0 {
		v.Host, v.Path = other.Host, other.Path
	}
	return v
}

func FuzzFixes(f *testing.F) {
	verdicts := readVerdicts(f)
	for seed := range uint64(30) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for range 50 {
			v := crossed(random, verdicts)
			checkFixesDoNoHarm(t, fixture.Project{Files: map[string]string{v.Path: v.Text}, Host: v.Host}, fixture.Path(v.Path))
		}
	})
}

func checkFixesDoNoHarm(t *testing.T, project fixture.Project, path string) {
	text := project.Text(path)
	check := func(text string) []diag.Finding {
		found, _ := project.With(path, text).Checker().Check(path)
		return found
	}
	found := check(text)
	if countRule(found, "syntax-error") > 0 {
		return
	}
	for _, d := range found {
		for _, fix := range d.Fixes {
			if after := applyFix(text, fix); after == text || countRule(check(after), "syntax-error") > 0 {
				t.Errorf("%s: %q turns\n%s\ninto\n%s", project.Host, fix.Title, text, after)
			}
		}
	}
	change, _ := project.Checker().Fix(path, true)
	if again, _ := project.With(path, change.After).Checker().Fix(path, true); len(again.Edits) > 0 {
		t.Errorf("%s: fixes do not settle on\n%s", project.Host, text)
	}
}
