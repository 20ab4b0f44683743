package host

import (
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// All lists the hosts, the main ones first. Where two claim one path or content, the earlier wins.
var All = []*Host{
	claudeCode, cursor, vscode, opencode,
	agenstra, objectstack, strands,
	claudeDesktop, gemini, codex, copilot, windsurf, zed, cline, roo, kiro, amazonQ, junie, visualStudio,
	antigravity, qwen, kilo, trae, amp, crush, kimi, droid,
}

// ByID returns the host or the generic reader with that id, or nil.
func ByID(id string) *Host {
	if id == Generic.ID {
		return Generic
	}
	if i := slices.IndexFunc(All, func(h *Host) bool { return h.ID == id }); i >= 0 {
		return All[i]
	}
	return nil
}

// RootKeys lists the keys under which any host keeps its servers.
var RootKeys = sync.OnceValue(func() []string {
	var keys []string
	for _, h := range All {
		if key := h.Layout.Key; key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
})

// URLKeys lists the keys of an entry under which any host keeps a URL.
var URLKeys = sync.OnceValue(func() []string {
	var keys []string
	for _, h := range All {
		for _, key := range h.Keys {
			if key.Role == model.URL && !strings.Contains(key.Path, ".") && !slices.Contains(keys, key.Path) {
				keys = append(keys, key.Path)
			}
		}
	}
	return keys
})

// What many declarations have in common.
var (
	strictJSON = Syntax{
		Comments: diag.RejectsFile, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile,
		Empty: diag.RejectsFile, Blank: diag.RejectsFile,
	}
	lenientJSON = Syntax{
		Comments: diag.Accepts, TrailingCommas: diag.Accepts, BOM: diag.Accepts,
		Empty: diag.Accepts, Blank: diag.Accepts,
	}

	typeKey     = Key{Path: "type", Role: model.Type}
	commandKey  = Key{Path: "command", Role: model.Command}
	argsKey     = Key{Path: "args", Role: model.Args}
	envKey      = Key{Path: "env", Role: model.Env}
	envFileKey  = Key{Path: "envFile", Role: model.EnvFile}
	cwdKey      = Key{Path: "cwd", Role: model.Cwd}
	urlKey      = Key{Path: "url", Role: model.URL}
	headersKey  = Key{Path: "headers", Role: model.Headers}
	enabledKey  = Key{Path: "enabled", Role: model.Enabled}
	disabledKey = Key{Path: "disabled", Role: model.Enabled, Negated: true}

	// byPresence is for hosts that need no type, and try both remote transports.
	byPresence = []Pick{
		{Has: "command", Is: model.Stdio, Writes: true},
		{Has: "url", Is: model.HTTP, Fallback: true, Writes: true},
	}
	// byServerURL is byPresence for hosts whose own key is "serverUrl".
	byServerURL = []Pick{
		{Has: "command", Is: model.Stdio, Writes: true},
		{Has: "serverUrl", Is: model.HTTP, Fallback: true, Writes: true},
		{Has: "url", Is: model.HTTP, Fallback: true},
	}
)

// byType returns the picks for the three usual types, followed by more.
func byType(more ...Pick) []Pick {
	return append([]Pick{
		{Type: "stdio", Is: model.Stdio, Writes: true},
		{Type: "http", Is: model.HTTP, Writes: true},
		{Type: "sse", Is: model.SSE, Writes: true},
	}, more...)
}

// usualKeys returns more, followed by the keys that nearly every host has.
func usualKeys(more ...Key) []Key {
	return append(more, typeKey, commandKey, argsKey, envKey, urlKey, headersKey)
}

func key(path string, role model.Role) Key { return Key{Path: path, Role: role} }

func milliseconds(path string, role model.Role) Key {
	return Key{Path: path, Role: role, Unit: time.Millisecond}
}

func seconds(path string, role model.Role) Key { return Key{Path: path, Role: role, Unit: time.Second} }

func (k Key) readOnly() Key {
	k.ReadOnly = true
	return k
}

// dialect returns a copy of a declaration with some changes.
func dialect(base Host, change func(*Host)) *Host {
	change(&base)
	return &base
}

// with is a Clash condition: the entry has that key too.
func with(key string) func(*model.Server) bool {
	return func(s *model.Server) bool { return s.Node.Get(key) != nil }
}

func always(*model.Server) bool { return true }

func remove(e *syntax.Editor, key *syntax.Node) { e.Remove(key) }

func rename(to string) func(*syntax.Editor, *syntax.Node) {
	return func(e *syntax.Editor, key *syntax.Node) { e.Rename(key, to) }
}

// refuses is a Names.Fault that finds the same fault in each of some names.
func refuses(fault string, names ...string) func(string) string {
	return func(name string) string {
		if slices.Contains(names, name) {
			return fault
		}
		return ""
	}
}

// Replace turns each character of name that is neither an ASCII letter or digit nor in keep into with.
func Replace(name, keep string, with rune) string {
	return strings.Map(func(r rune) rune {
		isAlphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
		isPlain := isAlphanumeric && r <= unicode.MaxASCII
		if isPlain || strings.ContainsRune(keep, r) {
			return r
		}
		return with
	}, name)
}

func toolPrefix(name string) string { return Replace(name, "_-", '_') }

// Matches reports whether a name fits a pattern with at most one "*".
func Matches(pattern, name string) bool {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	if !wild {
		return name == pattern
	}
	return strings.HasPrefix(name, prefix) && strings.HasSuffix(name[len(prefix):], suffix)
}
