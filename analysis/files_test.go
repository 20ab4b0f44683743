package analysis_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

// computer is a system on which the variables that move the hosts' files are all set, or none is.
type computer struct {
	os    string
	moved bool
}

var computers = []computer{{"linux", false}, {"linux", true}, {"darwin", false}, {"windows", false}, {"windows", true}}

func (c computer) folder(variable string) string {
	isUsual := variable == "HOME" || strings.HasSuffix(variable, "APPDATA")
	if isUsual || c.moved {
		return "user/" + strings.ToLower(variable)
	}
	return ""
}

func (c computer) open(texts map[string]string) *project.Project {
	fsys := fstest.MapFS{"p/.git/HEAD": {}, "p/.agenstra/metadata.json": {Data: []byte("{}")}}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return &project.Project{FS: fsys, Machine: project.Machine{OS: c.os, Folder: c.folder}}
}

// oneServer holds a server "db" in the layout of each host.
var oneServer = []string{
	`{"mcpServers": {"db": {"command": "db-mcp"}}}`,
	`{"servers": {"db": {"command": "db-mcp"}}}`,
	`{"mcp": {"db": {"type": "local", "command": ["db-mcp"]}}}`,
	`{"mcp": {"db": {"type": "stdio", "command": "db-mcp"}}}`,
	`{"context_servers": {"db": {"command": "db-mcp"}}}`,
	`{"amp.mcpServers": {"db": {"command": "db-mcp"}}}`,
	`{"id": "db", "type": "local", "command": ["db-mcp"]}`,
	"[mcp_servers.db]\ncommand = \"db-mcp\"\n",
}

func versionsOf(h *host.Host) []*host.Host {
	if len(h.Versions) > 0 {
		return h.Versions
	}
	return []*host.Host{h}
}

// loadsFrom reports whether a host starts "db" from that file, or will once the user agrees.
func loadsFrom(files *project.Project, h *host.Host, name string) bool {
	setup := layer.Loader{Files: files, User: files}.Load(h, "p")
	return slices.ContainsFunc(setup.Servers, func(s *layer.LoadedServer) bool {
		mayStart := s.State == layer.Active || s.State == layer.Pending
		return mayStart && s.Name == "db" && s.File.Location == name
	})
}

func TestEveryListedFileIsFoundByCheckAndRemove(t *testing.T) {
	for _, c := range computers {
		for _, h := range host.All {
			for _, version := range versionsOf(h) {
				t.Run(fmt.Sprint(c, version.Name), func(t *testing.T) { c.checkSources(t, version) })
			}
		}
	}
}

func (c computer) checkSources(t *testing.T, h *host.Host) {
	for _, source := range host.LayersOf(h).Sources {
		isWholeFile := source.In != host.Variable && source.ByProject == ""
		if !source.Servers || source.Managed || source.Unlisted || !isWholeFile {
			continue
		}
		for _, pattern := range c.open(nil).PathsOf(source, "p") {
			c.checkFile(t, h, strings.Replace(pattern, "*", "db", 1), source.In == host.UserFolder)
		}
	}
}

func (c computer) checkFile(t *testing.T, h *host.Host, name string, user bool) {
	i := slices.IndexFunc(oneServer, func(text string) bool { return loadsFrom(c.open(map[string]string{name: text}), h, name) })
	if i < 0 {
		t.Errorf("list shows no server from %s", name)
		return
	}
	files := c.open(map[string]string{name: oneServer[i]})
	found := files.UserFiles()
	if !user {
		found, _ = files.Files("p", nil) // all of it can be read
	}
	if !slices.Contains(found, name) {
		t.Errorf("check does not find %s", name)
	}
	// Visual Studio's servers in .mcp.json are, with no solution beside it, a mistake in Claude Code's file.
	if h.TakesOver != nil && !loadsFrom(files, files.Owner(name), name) {
		return
	}
	removal, err := plan.Planner{Files: files}.Remove("db", plan.Scope{Folder: "p", User: user})
	if !slices.ContainsFunc(removal.Changes(), func(change plan.Change) bool { return change.Path == name }) {
		t.Errorf("remove does not change %s: %s, %v", name, removal.Refusal, err)
	}
}

func TestEveryGeneratedFileIsListed(t *testing.T) {
	for _, c := range computers {
		for _, h := range host.All {
			for _, user := range []bool{false, true} {
				t.Run(fmt.Sprint(c, h.Name, user), func(t *testing.T) { c.checkTargets(t, h, user) })
			}
		}
	}
}

// checkTargets generates where the host has no file, and then beside each that it may have.
func (c computer) checkTargets(t *testing.T, h *host.Host, user bool) {
	const source = "p/source.mcp.json"
	empty := c.open(nil)
	_, hasTarget := empty.Target(h, "p", user)
	isRefused := user && h.GeneratedAs != nil
	if !hasTarget || isRefused {
		return
	}
	setups := []map[string]string{{source: oneServer[0]}}
	for _, place := range empty.Places(h, "p", user) {
		if h.Layout.Shape != host.Single {
			name := strings.Replace(place.Path, "*", "one", 1)
			setups = append(setups, map[string]string{source: oneServer[0], name: emptyConfig(name)})
		}
	}
	for _, texts := range setups {
		generated, err := plan.Planner{Files: c.open(texts)}.Generate(source, plan.Options{To: []string{h.ID}, User: user})
		if err != nil || len(generated.Changes()) != 1 {
			t.Errorf("with %v, generate gives %+v, %v", texts, generated, err)
			continue
		}
		change := generated.Changes()[0]
		texts[change.Path] = change.After
		for _, version := range versionsOf(h) {
			if !loadsFrom(c.open(texts), version, change.Path) {
				t.Errorf("%s does not load %s", version.Name, change.Path)
			}
		}
	}
}

func emptyConfig(name string) string {
	if path.Ext(name) == ".toml" {
		return "\n"
	}
	return "{}\n"
}

// A secret in such a file is still shared with the team.
func TestFileThatAVariableNamesStaysTheProjects(t *testing.T) {
	const name = "p/custom.json"
	files := computer{os: "linux"}.open(map[string]string{name: `{"$schema": "https://opencode.ai/config.json"}`})
	files.Machine.Folder = func(variable string) string {
		return map[string]string{"HOME": "home", "OPENCODE_CONFIG": name}[variable]
	}
	d, err := files.Load(name, nil)
	if err != nil || d.User || d.Root != "p" {
		t.Errorf("got %+v, %v", d, err)
	}
}
