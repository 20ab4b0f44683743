package plan_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

func TestDocsTable(t *testing.T) {
	const name, begin, end = "../../docs/generate.md", "<!-- generated from the declarations -->\n", "<!-- end -->\n"
	page, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatal("the page has no place for the table")
	}
	fresh := before + begin + tables() + end + after
	if *update {
		err = os.WriteFile(name, []byte(fresh), 0o644)
	} else if fresh != string(page) {
		err = fmt.Errorf("the table is stale; run go generate ./analysis\n%s", udiff.Unified("is", "should be", string(page), fresh))
	}
	if err != nil {
		t.Error(err)
	}
}

func tables() string {
	var variables, settings strings.Builder
	row := func(table *strings.Builder, cells ...string) {
		table.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	header := func(table *strings.Builder, cells ...string) {
		row(table, cells...)
		table.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
	}
	header(&variables, "Host", "Variable", "In", "Default", "Project folder", "Home", "Input", "File")
	header(&settings, "Host", "Transports", "Switch", "Folder", "Start-up limit", "Call limit", "Allow-list", "Deny-list", "OAuth client")
	for _, h := range host.All {
		if h.GeneratedAs != nil {
			continue
		}
		spell := func(v model.Var) string {
			text, _ := h.Vars.Spell(v, model.Env)
			return code(text)
		}
		plain := model.Var{Source: model.FromEnv, Name: "X"}
		row(&variables, h.Name, spell(plain), fieldsWith(h, plain), spell(model.Var{Source: model.FromEnv, Name: "X", Default: "d", HasDefault: true}),
			spell(model.Var{Source: model.ProjectFolder}), spell(model.Var{Source: model.HomeFolder}),
			spell(model.Var{Source: model.FromInput, Name: "id"}), spell(model.Var{Source: model.FromFile, Name: "/path"}))

		cells := []string{h.Name, transports(h)}
		for _, role := range []model.Role{model.Enabled, model.Cwd, model.StartupTimeout, model.CallTimeout, model.AllowTools, model.DenyTools, model.ClientID} {
			key, _ := h.Key(role)
			cell := code(key.Path)
			if key.Unit != 0 {
				cell += " (" + strings.TrimPrefix(key.Unit.String(), "1") + ")"
			} else if role.Has(model.AllowTools|model.DenyTools) && h.Tools.PatternKey != "" {
				cell = "top-level " + code(h.Tools.PatternKey)
			}
			cells = append(cells, cell)
		}
		row(&settings, cells...)
	}
	return variables.String() + "\n" + settings.String()
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func fieldsWith(h *host.Host, v model.Var) string {
	var fields []string
	roles := []model.Role{model.Command, model.Args, model.Env, model.Cwd, model.URL, model.Headers, model.EnvNames, model.HeaderNames, model.TokenName}
	for _, role := range roles {
		key, has := h.Key(role)
		if _, expands := h.Vars.Spell(v, role); has && (expands || role.Has(model.Naming)) {
			fields = append(fields, key.Path[strings.LastIndex(key.Path, ".")+1:])
		}
	}
	return strings.Join(fields, ", ")
}

func transports(h *host.Host) string {
	var names []string
	for _, transport := range []model.Transport{model.Stdio, model.HTTP, model.SSE, model.WebSocket, model.GRPC} {
		if _, ok := h.Writer(transport); ok {
			names = append(names, string(transport))
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}
