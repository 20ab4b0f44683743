package harm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// This file says what six hosts load. It uses none of the product's code, so that the two cannot share a mistake.

type (
	object = map[string]any
	// files are the texts of a disk, by path. The project is in "p", and the home folder is "home".
	files map[string]string
)

// tool is a host.
type tool struct {
	id, container string
	// paths are the files that it takes servers from, the strongest first. The first is its own in a project, and the last the user's.
	paths []string
	// merges is set if entries of one name are merged key by key. Otherwise the strongest is taken whole.
	merges bool
	// variable matches what it expands, with the name and any default.
	variable *regexp.Regexp
	// spelling is the format of a variable.
	spelling string
}

var (
	editorVariable = regexp.MustCompile(`\$\{env:(\w+)()\}`)
	claude         = &tool{"claude-code", "mcpServers", []string{"p/.mcp.json", "home/.claude.json"}, false,
		regexp.MustCompile(`\$\{(\w+)(?::-([^}]*))?\}`), "${%s}"}
	cursor = &tool{"cursor", "mcpServers", []string{"p/.cursor/mcp.json", "home/.cursor/mcp.json"}, false, editorVariable, "${env:%s}"}
	vscode = &tool{"vscode", "servers", []string{"p/.vscode/mcp.json", "p/.mcp.json", "home/.config/Code/User/mcp.json"}, false, editorVariable, "${env:%s}"}
	gemini = &tool{"gemini-cli", "mcpServers", []string{"p/.gemini/settings.json", "home/.gemini/settings.json"}, false,
		regexp.MustCompile(`\$\{?(\w+)(?::-([^}]*))?\}?`), "${%s}"}
	codex    = &tool{"codex", "mcp_servers", []string{"p/.codex/config.toml", "home/.codex/config.toml"}, true, regexp.MustCompile(`(\x00)()`), ""}
	openCode = &tool{"opencode", "mcp", []string{"p/opencode.json", "home/.config/opencode/opencode.json"}, true,
		regexp.MustCompile(`\{env:(\w+)()\}`), "{env:%s}"}
	tools = []*tool{claude, cursor, vscode, gemini, codex, openCode}
)

const (
	sharedSettings = "p/.claude/settings.json"
	localSettings  = "p/.claude/settings.local.json"
	userSettings   = "home/.claude/settings.json"
)

func (h *tool) projectFile() string { return h.paths[0] }
func (h *tool) userFile() string    { return h.paths[len(h.paths)-1] }

// ownerOf returns the host whose own file this is, or nil.
func ownerOf(path string) *tool {
	for _, h := range tools {
		if path == h.projectFile() || path == h.userFile() {
			return h
		}
	}
	return nil
}

func (f files) isPrivate(path string) bool {
	name, inProject := strings.CutPrefix(path, "p/")
	return !inProject || slices.Contains(strings.Fields(strings.ReplaceAll(f["p/.gitignore"], "\n/", "\n")), name)
}

var parsed = map[string]object{}

func (f files) parse(path string) object {
	text, ok := f[path]
	if !ok || parsed[text] != nil {
		return parsed[text]
	}
	unmarshal := json.Unmarshal
	if strings.HasSuffix(path, ".toml") {
		unmarshal = toml.Unmarshal
	}
	value := object{}
	if err := unmarshal([]byte(text), &value); err != nil {
		panic(fmt.Sprintf("%s: %v\n%s", path, err, text))
	}
	parsed[text] = value
	return value
}

func get(value any, keys ...string) any {
	for _, key := range keys {
		members, _ := value.(object)
		value = members[key]
	}
	return value
}

// texts returns a string, or those of a list.
func texts(value any) (all []string) {
	if text, ok := value.(string); ok {
		return []string{text}
	}
	items, _ := value.([]any)
	for _, item := range items {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

// entry is a server as it is written.
type entry object

func (f files) entries(path string) map[string]entry {
	found := map[string]entry{}
	members, _ := get(f.parse(path), ownerOf(path).container).(object)
	for name, value := range members {
		found[name], _ = value.(object)
	}
	return found
}

func (e entry) words() []string {
	if e["type"] == "remote" { // whatever a merge has left of a command
		return nil
	}
	return slices.Concat(texts(e["command"]), texts(e["args"]))
}

// program is the command or the URL, or "" for an entry that only adjusts another.
func (e entry) program() string {
	return append(slices.Concat(e.words(), texts(e["url"]), texts(e["httpUrl"])), "")[0]
}

func (e entry) env(name string) string {
	text, _ := cmp.Or(get(e["env"], name), get(e["environment"], name)).(string)
	return text
}

// option returns the argument after a flag.
func (e entry) option(flag string) string {
	words := e.words()
	if i := slices.Index(words, flag); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return ""
}

func (e entry) String() string { return fmt.Sprint(object(e)) }

// expand returns what the server gets where no variable is set.
func (h *tool) expand(text string) string { return h.variable.ReplaceAllString(text, "$2") }

// server is what a host makes of a name.
type server struct {
	entry
	// path is the strongest file that has it.
	path   string
	off    bool
	denied []string
}

// load returns a host's servers by name, or why it does not start. It sees only the files that pass the test.
func (f files) load(h *tool, sees func(path string) bool) (servers map[string]server, fatal string) {
	servers = map[string]server{}
	for _, path := range slices.Backward(h.paths) {
		for name, e := range f.entries(path) {
			if h.merges {
				e = merged(servers[name].entry, e)
			}
			if sees(path) {
				servers[name] = server{entry: e, path: path}
			}
		}
	}
	for name, s := range servers {
		isBoth := s.entry["command"] != nil && s.entry["url"] != nil
		isBroken := isBoth || s.program() == ""
		if h == codex && isBroken {
			fatal = fmt.Sprintf("%s is %v", name, s.entry)
		}
		s.off = s.entry["enabled"] == false || s.entry["disabled"] == true
		s.denied = slices.Concat(texts(s.entry["disabled_tools"]), texts(s.entry["excludeTools"]))
		f.applySettings(h, name, &s, sees)
		servers[name] = s
	}
	return servers, fatal
}

func merged(low, high object) object {
	result := object{}
	maps.Copy(result, low)
	for key, value := range high {
		if members, ok := value.(object); ok {
			below, _ := low[key].(object)
			value = merged(below, members)
		}
		result[key] = value
	}
	return result
}

// applySettings adds the switches and denials that stand outside the entry.
func (f files) applySettings(h *tool, name string, s *server, sees func(path string) bool) {
	paths := h.paths
	if h == claude {
		paths = []string{sharedSettings, localSettings, userSettings}
	}
	for _, path := range paths {
		if !sees(path) {
			continue
		}
		settings := f.parse(path)
		isRejected := s.path == claude.projectFile() && slices.Contains(texts(settings["disabledMcpjsonServers"]), name)
		s.off = s.off || isRejected || slices.Contains(texts(get(settings, "mcp", "excluded")), name)
		for _, tool := range toolNames {
			byRule := slices.Contains(texts(get(settings, "permissions", "deny")), "mcp__"+name+"__"+tool)
			if byRule || get(settings, "tools", name+"_"+tool) == false || get(settings, "permission", name+"_"+tool) == "deny" {
				s.denied = append(s.denied, tool)
			}
		}
	}
}

func everything(string) bool { return true }
