package harm

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var (
	serverNames = []string{"db", "docs", "crm"}
	toolNames   = []string{"drop", "export"}
	// Each secret is made once, so its text tells where it has gone. The second kind is only masked, and no finding.
	secretPattern = regexp.MustCompile(`Zq8EXAMPLEv7Tn1Bk5Rw\d{4}|purple-maple-river-[a-z]+`)
)

const settingsFile = "p/.mcpconf.json"

// builder makes up a project and its user's files.
type builder struct {
	*rand.Rand
	files   files
	values  map[string]object
	secrets int
}

func (b *builder) oneIn(n int) bool { return b.IntN(n) == 0 }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// build returns a world in which every host starts.
func build(r *rand.Rand) files {
	b := &builder{Rand: r, files: files{"p/.git/HEAD": "", "p/.gitignore": "\n.claude/settings.local.json\n"}, values: map[string]object{}}
	b.set(codex.userFile(), "trusted", "projects", "/p", "trust_level")
	var used []*tool
	for _, h := range tools {
		if h == claude || !b.oneIn(3) {
			used = append(used, h)
			b.addProjectFile(h)
		}
		if h != openCode && b.oneIn(2) {
			b.addServers(h, h.userFile())
		}
	}
	b.addOverride()
	if b.oneIn(2) {
		b.addSync(pick(r, used...))
	}
	for path, value := range b.values {
		b.files[path] = marshal(path, value)
	}
	if _, fatal := b.files.load(codex, everything); fatal != "" {
		return build(r)
	}
	return b.files
}

func marshal(path string, value object) string {
	text, err := json.MarshalIndent(value, "", "  ")
	if strings.HasSuffix(path, ".toml") {
		text, err = toml.Marshal(value)
	}
	if err != nil {
		panic(err)
	}
	return string(text) + "\n"
}

func (b *builder) set(path string, value any, keys ...string) {
	for _, key := range slices.Backward(keys) {
		value = object{key: value}
	}
	b.values[path] = merged(b.values[path], value.(object))
}

func (b *builder) appendTo(path, item string, keys ...string) {
	items, _ := get(b.values[path], keys...).([]any)
	b.set(path, append(items, item), keys...)
}

func (b *builder) addProjectFile(h *tool) {
	if b.oneIn(3) {
		b.files["p/.gitignore"] += strings.TrimPrefix(h.projectFile(), "p/") + "\n"
	}
	b.addServers(h, h.projectFile())
}

func (b *builder) addServers(h *tool, path string) {
	b.set(path, object{}, h.container)
	for _, name := range serverNames {
		if b.oneIn(3) {
			continue
		}
		e := b.remote(h, path, name)
		if usual := name != "docs"; usual != b.oneIn(5) {
			e = b.local(h, path, name)
		}
		b.restrict(h, path, name, e)
		b.set(path, e, h.container, name)
	}
}

// token is a variable, a secret, or "" for neither.
func (b *builder) token(h *tool, path, variable string) string {
	b.secrets++
	switch {
	case b.oneIn(2) && h.spelling != "":
		return fmt.Sprintf(h.spelling, variable)
	case !b.files.isPrivate(path), b.oneIn(4):
		return ""
	case b.oneIn(3):
		return "purple-maple-river-" + strings.Repeat("o", b.secrets) + "ak"
	}
	return fmt.Sprintf("Zq8EXAMPLEv7Tn1Bk5Rw%04d", b.secrets)
}

func (b *builder) remote(h *tool, path, name string) object {
	url := "https://" + name + pick(b.Rand, ".example.com", ".example.com", ".example.org") + "/mcp"
	e := object{"type": "http", "url": url}
	headers := "headers"
	switch h {
	case codex:
		e, headers = object{"url": url}, "http_headers"
	case cursor:
		e = object{"url": url}
	case openCode:
		e["type"] = "remote"
	}
	if token := b.token(h, path, strings.ToUpper(name)+"_TOKEN"); token != "" {
		e[headers] = object{"Authorization": "Bearer " + token}
	}
	return e
}

func (b *builder) local(h *tool, path, name string) object {
	program := name + pick(b.Rand, "-mcp", "-mcp", "-server")
	args := []any{"--stdio"}
	env := object{}
	e := object{}
	if token := b.token(h, path, "API_TOKEN"); token != "" {
		env["API_TOKEN"] = token
	}
	isEditors := h == cursor || h == vscode
	inProject := path == h.projectFile()
	switch {
	case !b.oneIn(2):
	case h == claude, h == gemini:
		args = append(args, "--mode", "${MODE:-restricted}")
	case h == codex, h == openCode:
		env["VIEW"] = "v$session"
	case isEditors && inProject:
		args = append(args, "--data", "${workspaceFolder}/data")
	}
	if h == vscode && inProject && b.oneIn(4) {
		args = append(args, ".")
		e["cwd"] = "${workspaceFolder}/public"
	}
	if isEditors && inProject && b.oneIn(2) {
		clear(env)
		e["envFile"] = "${workspaceFolder}/.env." + name
	}
	if h == openCode {
		return object{"type": "local", "command": append([]any{program}, args...), "environment": env}
	}
	if len(env) > 0 {
		e["env"] = env
	}
	return merged(e, object{"command": program, "args": args})
}

// restrict denies a tool or switches the server off, by the host's own means.
func (b *builder) restrict(h *tool, path, name string, e object) {
	denied := pick(b.Rand, toolNames...)
	switch {
	case !b.oneIn(3):
	case h == claude:
		b.appendTo(pick(b.Rand, sharedSettings, sharedSettings, localSettings, userSettings), "mcp__"+name+"__"+denied, "permissions", "deny")
	case h == codex:
		e["disabled_tools"] = []any{denied}
	case h == gemini:
		e["excludeTools"] = []any{denied}
	case h == openCode:
		b.set(path, false, "tools", name+"_"+denied)
	}
	switch {
	case h == gemini && b.oneIn(4):
		e["trust"] = true
	case !b.oneIn(6):
	case path == claude.projectFile():
		b.appendTo(pick(b.Rand, sharedSettings, localSettings), name, "disabledMcpjsonServers")
	case h == codex, h == openCode:
		e["enabled"] = false
	}
}

// addOverride gives the project a filter for one of the user's Codex servers.
func (b *builder) addOverride() {
	name := pick(b.Rand, serverNames...)
	has := func(path string) bool { return get(b.values[path], codex.container, name) != nil }
	if has(codex.userFile()) && !has(codex.projectFile()) {
		b.set(codex.projectFile(), []any{"drop"}, codex.container, name, "disabled_tools")
	}
}

func (b *builder) addSync(source *tool) {
	b.set(settingsFile, strings.TrimPrefix(source.projectFile(), "p/"), "sync", "from")
	b.set(settingsFile, []any{}, "sync", "to")
	for _, h := range tools {
		if h == source || b.oneIn(3) {
			continue
		}
		b.appendTo(settingsFile, h.id, "sync", "to")
		if b.oneIn(3) {
			b.appendTo(settingsFile, pick(b.Rand, serverNames...), "sync", "except", h.id)
		}
	}
}

// syncSource returns the path of the source, or "".
func (f files) syncSource() string {
	if from, ok := get(f.parse(settingsFile), "sync", "from").(string); ok {
		return "p/" + from
	}
	return ""
}

// configs returns the files that hold servers.
func (f files) configs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(path string) bool { return ownerOf(path) == nil })
}
