package analysis_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"mcpconf/analysis/fixture"
)

func TestATypoIsNotTakenForPastedText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, v := range readVerdicts(t) {
		if v.Expect != "clean" || v.Text == "" {
			continue
		}
		for range 10 {
			at := random.IntN(len(v.Text))
			at += max(0, strings.IndexAny(v.Text[at:], `{}[]",:=`))
			text := v.Text[:at] + []string{"", "", ",", "}", "{", `"`}[random.IntN(6)] + v.Text[at+1:]
			project := fixture.Project{Files: map[string]string{v.Path: text}, Host: v.Host}
			if found, _ := project.Checker().Check(fixture.Path(v.Path)); countRule(found, "pasted-text") > 0 {
				t.Errorf("%s is taken for pasted text:\n%s", v.ID, text)
			}
		}
	}
}

func TestPastedTextIsNoServerAndItsFixSaysWhatIsLeft(t *testing.T) {
	const text = `{"mcpServers": {
  "notes": {"command": "notes-mcp"},
  gemini mcp add --trust -e MAPS_API_KEY=EXAMPLEq8Zr4Tn2Wv6Yb1Xc5Kd9 maps npx -y maps-mcp
}}`
	p, path := fixture.Project{Files: map[string]string{".mcp.json": text}}.Checker(), fixture.Path(".mcp.json")
	if file, _ := p.Files.Open(path); len(file.Servers) != 1 || file.Servers[0].Name != "notes" {
		t.Errorf("the servers are %+v", file.Servers)
	}
	found, _ := p.Check(path)
	const title = `Write it as server "maps", without "trust" (then set MAPS_API_KEY)`
	if len(found) != 1 || len(found[0].Fixes) != 1 || found[0].Fixes[0].Title != title || found[0].Fixes[0].Safe {
		t.Errorf("the findings are %+v", found)
	}
}
