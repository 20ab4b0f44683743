package analysis_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis/assist"
	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/fixture"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/syntax"
)

// eachConfig calls test for every config of every fixture and case.
func eachConfig(t *testing.T, test func(project fixture.Project, path string)) {
	for _, pattern := range []string{"*/examples/*.txtar", "../testdata/check/*.txtar"} {
		for _, fx := range fixture.All(t, pattern) {
			files := fx.Open()
			paths, _ := files.Files(".", files.Host)
			for _, path := range paths {
				test(fx.Project, path)
			}
		}
	}
	for _, v := range readVerdicts(t) {
		test(fixture.Project{Files: map[string]string{v.Path: v.Text}, Host: v.Host}, fixture.Path(v.Path))
	}
}

func launchesOf(project fixture.Project, path string, variables ...string) []launch.Launch {
	files := project.Open()
	d, err := files.Open(path)
	if err != nil {
		return nil
	}
	return layer.Loader{Files: files, User: files}.Launches(d, launch.Environment{Root: "/project", Home: "/home", Variables: variables})
}

func TestACommandThatChecksCleanArrivesUnsplit(t *testing.T) {
	tried := 0
	try := func(project fixture.Project, path string) {
		p := project.Checker()
		file, _ := p.Files.Open(path)
		found, _ := p.Check(path)
		if file.HostID() == host.Generic.ID { // check cannot know whether an unknown host splits a command
			return
		}
		planned, _ := project.Planner().Generate(path, plan.Options{To: []string{"kiro"}, Out: "-"})
		for _, target := range planned.Targets {
			tried++
			for _, loss := range target.Losses {
				flagged := slices.ContainsFunc(found, func(d diag.Finding) bool { return d.Pointer == loss.Pointer() })
				if strings.Contains(loss.Message, "is split") && !flagged {
					t.Errorf("%s is split, and check says nothing:\n%s", loss.Pointer(), file.Tree.Text)
				}
			}
		}
	}
	eachConfig(t, try)
	for _, command := range []string{"My Tools/run.sh", "my tools/server", "/opt/My App/run", `C:\Program Files\a.exe`, "${A:-a b}", "<your program>"} {
		text := `{"mcpServers": {"a": {"command": ` + syntax.Quote(command) + `}}}`
		try(fixture.Project{Files: map[string]string{".mcp.json": text, "my tools/server": ""}}, fixture.Path(".mcp.json"))
	}
	if tried < 100 {
		t.Errorf("only %d files were generated", tried)
	}
}

// sameFinding compares findings of two views, whose trees and functions are their own.
func sameFinding(a, b diag.Finding) bool {
	a.Node = nil
	b.Node = nil
	return reflect.DeepEqual(a, b)
}

func TestFindingsDoNotDependOnOrderOrCompany(t *testing.T) {
	eachConfig(t, func(project fixture.Project, path string) {
		// With Local nothing is remembered, and this machine adds only advice, but for an entry that needs the user's file.
		fresh := project
		fresh.Local = true
		want, _ := fresh.Checker().Check(path)

		// The same entries are first seen with no neighbours, with more of them, and among the project's other files.
		alone := fixture.Project{Files: map[string]string{fixture.Label(path): project.Text(path)}, Host: project.Host}
		for _, company := range []fixture.Project{alone.With("project/my tools/server", ""), alone} {
			_, _ = company.Checker().Check(path)
		}
		shared := project.Checker()
		for _, label := range slices.Backward(slices.Sorted(maps.Keys(project.Files))) {
			_, _ = shared.Check(fixture.Path(label))
		}
		got, _ := shared.Check(path)
		mayDiffer := func(d diag.Finding) bool {
			needsUsersFile := strings.Contains(d.Message, "~/") || strings.Contains(d.Message, "an extension")
			return isAdvice(d) || d.Rule == "nothing-to-run" && needsUsersFile
		}
		got = slices.DeleteFunc(got, mayDiffer)
		want = slices.DeleteFunc(want, mayDiffer)
		if !slices.EqualFunc(got, want, sameFinding) {
			t.Errorf("%s: in company %+v, and afresh %+v", path, got, want)
		}
	})
}

func TestAnEntryThatWasCleanIsJudgedAgainWhenItsSurroundingsChange(t *testing.T) {
	const usesInput = `"servers": {"a": {"command": "${input:k}"}}}`
	for label, pair := range map[string][2]map[string]string{
		".vscode/mcp.json": {
			{".vscode/mcp.json": `{"inputs": [{"type": "promptString", "id": "k", "description": "k"}], ` + usesInput},
			{".vscode/mcp.json": `{"inputs": [], ` + usesInput},
		},
		".mcp.json": {
			{".mcp.json": `{"mcpServers": {"a": {"command": "my tools/server"}}}`, "my tools/server": ""},
			{".mcp.json": `{"mcpServers": {"a": {"command": "my tools/server"}}}`},
		},
		".cursor/mcp.json": {
			{".cursor/mcp.json": `{"mcpServers": {"a": {"command": "npx", "args": ["a"]}}}`},
			{".cursor/mcp.json": `{"mcpServers": {"a": {"command": "npx", "args": ["a"]}}}`, ".mcpconf.json": `{"rules": {"unpinned-package": "error"}}`},
		},
	} {
		for errors, files := range pair {
			if found, _ := (fixture.Project{Files: files}).Checker().Check(fixture.Path(label)); countErrors(found) != errors {
				t.Errorf("%v: want %d errors, got %+v", files, errors, found)
			}
		}
	}
}

// checkFate compares what the server gets for a variable that is set with what check and hover say of it.
func checkFate(t *testing.T, project fixture.Project, path string, n *syntax.Node, v model.Var, offset int) (compared bool) {
	const value = "the-value"
	arrives := func(variables ...string) (n int) {
		for _, l := range launchesOf(project, path, variables...) {
			given := slices.Concat([]string{l.Command, l.URL, l.Dir}, l.Args, slices.Collect(maps.Values(l.Headers)))
			given = append(given, slices.DeleteFunc(l.Env, func(variable string) bool { return variable == v.Name+"="+value })...)
			n += strings.Count(strings.Join(given, " "), value)
		}
		return n
	}
	if strings.Count(project.Text(path), v.Name) > 1 || len(launchesOf(project, path)) == 0 {
		return false
	}
	files := project.Open()
	file := assist.Open(files, files, path, check.Summaries)
	if file == nil {
		return false
	}
	loader := layer.Loader{Files: files, User: files}
	if _, replaced := loader.Load(file.Host, file.Root).Variables()[v.Name]; replaced {
		return false // Claude Code's settings, for one, give it a value of their own
	}
	found, _ := project.Checker().Check(path)
	_, hover := file.Hover(offset)
	denies := func(text string) bool {
		return slices.ContainsFunc([]string{"as written", "always", "with nothing"}, func(words string) bool { return strings.Contains(text, words) })
	}
	checkDenies := slices.ContainsFunc(found, func(d diag.Finding) bool {
		return d.Pointer == n.Pointer() && denies(d.Message) && d.Rule != "unset-variable"
	})
	hoverAffirms := strings.Contains(hover, "takes it from its own environment")
	runs := !slices.ContainsFunc(launchesOf(project, path), func(l launch.Launch) bool { return l.Skip != "" || l.Failure != "" })
	switch got := arrives(v.Name+"="+value) > 0; {
	case checkDenies && !denies(hover), got && (checkDenies || denies(hover)):
		t.Errorf("%s in %s: arrives %t, check %+v, hover %q", v.Name, project.Text(path), got, found, hover)
	case hoverAffirms && runs && !got && (n.Parent.Key == "args" || n.Parent.Key == "headers"):
		t.Errorf("%s in %s does not arrive, and hover says %q", v.Name, project.Text(path), hover)
	}
	return hoverAffirms || checkDenies
}

func TestHoverCheckAndProbeGiveAVariableOneFate(t *testing.T) {
	compared := 0
	try := func(project fixture.Project, path string) {
		tree := syntax.ParseJSON(project.Text(path))
		for n := range tree.Root.All() {
			for _, v := range model.Scan(n.Str()) {
				if v.Source == model.FromEnv && !v.Doubtful && checkFate(t, project, path, n, v, tree.Inner(n, v.Start, v.End).Start+1) {
					compared++
				}
			}
		}
	}
	eachConfig(t, try)
	for _, h := range host.All {
		for _, variable := range []string{"${VAR}", "$VAR", "${env:VAR}", "{env:VAR}", "${VAR:-x}", "${NPM_TOKEN}", "${CLAUDE_CODE_OAUTH_TOKEN}"} {
			for _, entry := range []string{
				`"command": "a", "args": ["?"]`,
				`"command": "a", "env": {"K": "?"}`,
				`"type": "http", "url": "https://a.test", "headers": {"K": "?"}`,
			} {
				text := `{"` + h.Layout.Key + `": {"a": {` + strings.Replace(entry, "?", variable, 1) + `}}}`
				try(fixture.Project{Files: map[string]string{"a.json": text}, Host: h.ID}, fixture.Path("a.json"))
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d variables were compared", compared)
	}
}
