package known

import (
	"strings"
	"testing"
)

func TestOfferedServersAgreeWithTheirFacts(t *testing.T) {
	names := map[string]bool{}
	for _, server := range Offered() {
		if names[server.Name] || server.Description == "" || server.Archived {
			t.Errorf("%s is repeated, undescribed or archived", server.Name)
		}
		names[server.Name] = true
		for _, want := range append([]string{server.Package}, server.Needs...) {
			if want != "" && !strings.Contains(string(server.Entry), `"`+want+`"`) {
				t.Errorf("the entry of %s lacks %q", server.Name, want)
			}
		}
	}
	if len(names) < 30 {
		t.Errorf("only %d servers are offered", len(names))
	}
}

func TestLookups(t *testing.T) {
	if server, ok := Package("@modelcontextprotocol/server-brave-search"); !ok || !server.Archived || server.Instead == "" {
		t.Errorf("an archived package gives %+v, %v", server, ok)
	}
	if _, ok := Package(""); ok {
		t.Error("the empty name is a package")
	}
	if name, _ := Misnamed("@modelcontextprotocol/server-git"); name != "mcp-server-git" {
		t.Errorf("the git server is %q", name)
	}
	for url, want := range map[string]string{
		"https://mcp.linear.app/sse":      "https://mcp.linear.app/mcp",
		"https://mcp.neon.tech/sse/?ro=1": "https://mcp.neon.tech/mcp?ro=1",
		"https://mcp.linear.app/mcp":      "",
	} {
		if got, ok := RetiredURL(url); got != want || ok != (want != "") {
			t.Errorf("RetiredURL(%q) = %q, %v", url, got, ok)
		}
	}
}
