package known

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestRowsHoldOnlyKnownFields(t *testing.T) {
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.DisallowUnknownFields()
	var servers []*Server
	if err := decoder.Decode(&servers); err != nil || !reflect.DeepEqual(servers, All()) {
		t.Errorf("the rows differ from what the index finds: %v", err)
	}
	for _, server := range All() {
		for _, name := range slices.Concat([]string{server.Package, server.URL, server.Misnamed}, server.Aliases, server.Retired) {
			if name != "" && Named(name) != server {
				t.Errorf("%s does not lead to %s", name, server.Name)
			}
		}
		for _, name := range slices.Concat(server.Conflicts...) {
			if option, _ := server.option(name); option == nil || option.Name != name {
				t.Errorf("%s has a conflict with %s, which it does not list", server.Name, name)
			}
		}
	}
}

func TestOfferedServersAgreeWithTheirFacts(t *testing.T) {
	names := map[string]bool{}
	for _, server := range Offered() {
		if names[server.Name] || server.Description == "" || server.Archived {
			t.Errorf("%s is repeated, undescribed or archived", server.Name)
		}
		names[server.Name] = true
		wanted := []string{cmp.Or(server.Package, server.URL)}
		for _, variable := range server.Env {
			if variable.Required {
				wanted = append(wanted, variable.Name)
			}
		}
		for _, want := range wanted {
			if !strings.Contains(string(server.Entry), `"`+want+`"`) {
				t.Errorf("the entry of %s lacks %q", server.Name, want)
			}
		}
	}
	if len(names) < 30 {
		t.Errorf("only %d servers are offered", len(names))
	}
}

func TestReplacement(t *testing.T) {
	for url, want := range map[string]string{
		"https://mcp.linear.app/sse":       "https://mcp.linear.app/mcp",
		"https://mcp.neon.tech/sse/?ro=1":  "https://mcp.neon.tech/mcp?ro=1",
		"https://mcp.linear.app/mcp":       "",
		"https://mcp.atlassian.com/v1/sse": "",
		"":                                 "",
	} {
		if got := Named(url).Replacement(url); got != want {
			t.Errorf("%q is replaced by %q", url, got)
		}
	}
}

// BenchmarkFirstLookup is what the catalogue adds to the start, for a file that launches a known server.
func BenchmarkFirstLookup(b *testing.B) {
	for b.Loop() {
		_, byName := buildIndex()
		byName["@playwright/mcp"]()
	}
}
