package analysis_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
)

// An archive is a whole disk, and "@started" has the servers that the real host started there. .ci/hosts/loads.test.mjs writes that.
func TestListAgreesOnPluginsAndPolicy(t *testing.T) {
	files, _ := filepath.Glob("../testdata/loads/*.txtar")
	if len(files) == 0 {
		t.Fatal("no set-ups")
	}
	tag := regexp.MustCompile(`^(?:rec |http://[^/]+/)([\w-]+)`)
	run := scored(t, "set-ups with plugins and policy listed right")
	for _, file := range files {
		run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			fsys := fstest.MapFS{"home/project/.git/HEAD": {}}
			for _, section := range archive.Files {
				fsys[section.Name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(string(section.Data), "<root>", ""))}
			}
			id, _, _ := strings.Cut(filepath.Base(file), "_")
			servers := loaderOf(fsys, machineWith(map[string]string{})).List("home/project", host.ByID(id)).Hosts[0].Servers
			var active []string
			for _, s := range servers {
				t.Log(s.Name, s.State, s.Reason)
				if s.State == layer.Active {
					active = append(active, tag.FindStringSubmatch(s.Target)[1])
				}
			}
			slices.Sort(active)
			if want := strings.Fields(string(fsys["@started"].Data)); !slices.Equal(active, want) {
				t.Errorf("active are %v, and the host starts %v", active, want)
			}
		})
	}
}
