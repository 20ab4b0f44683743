package lsp

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcpconf/analysis/host"
)

// mark is in every planted secret, and in nothing else.
const mark = "Zq8v"

// plantings are the ways to put a secret into a string, whose old text is %[1]s.
var plantings = []string{
	"ghp_" + mark + "7Tn1Bk5Rw9Yd2Xc4Vb6Nm8Lk0Jh3" + mark,
	"%[1]s " + mark + "7Tn1Bk5Rw9Yd2Xc4" + mark,
	"--password=" + mark + "-tiger",
	"%[1]s --token " + mark + "tiger",
	"postgres://app:" + mark + "tiger@db.example.com/shop",
	"https://example.com/a/long/path/that/a/message/cuts/mcp?key=" + mark + "7Tn1Bk5Rw9Yd2Xc4" + mark,
	"${DB_PASSWORD:-" + mark + "tiger}",
	`{\"password\": \"` + mark + ` tiger\"}`,
}

// breakages are the ordinary slips around a string, which is given with its quotes.
var breakages = []func(before, value, after string) string{
	func(before, value, after string) string { return before + value + after },
	func(before, value, after string) string {
		return strings.TrimRight(before, ":=, ") + " " + value + after
	},
	func(before, value, after string) string { return before + value[:len(value)-1] + after },
	func(before, value, after string) string { return before + value[1:] + after },
	func(before, value, after string) string {
		return before + "“" + value[1:len(value)-1] + "”" + after
	},
	func(before, value, after string) string { return before + "'" + value[1:len(value)-1] + "'" + after },
	func(before, value, after string) string { return before + "[" + value + "]" + after },
	func(before, value, after string) string { return before + value + "," + after },
	func(before, value, _ string) string { return before + value },
}

var quoted = regexp.MustCompile(`"[^"\n]*"`)

type plantedFile struct{ name, text string }

// plantedFiles puts a secret into each string of a full config of a host, once as it is and once with a slip.
func plantedFiles(t *testing.T, host string, chance *rand.Rand) []plantedFile {
	fixture, err := os.ReadFile("../testdata/generate/host-" + host + ".txtar")
	must(t, err)
	var files []plantedFile
	for _, section := range strings.Split(string(fixture), "\n== ")[1:] {
		name, text, _ := strings.Cut(section, "\n")
		for _, at := range quoted.FindAllStringIndex(text, -1) {
			before, old, after := text[:at[0]], text[at[0]+1:at[1]-1], text[at[1]:]
			isKey := strings.HasPrefix(after, ":") || strings.HasSuffix(before, "servers.")
			if isName := strings.HasSuffix(before, `"name": `) || strings.HasSuffix(before, `"id": `); isKey || isName {
				continue
			}
			for _, breakage := range []int{0, 1 + chance.IntN(len(breakages)-1)} {
				value := `"` + strings.ReplaceAll(plantings[chance.IntN(len(plantings))], "%[1]s", old) + `"`
				_, inFolder, _ := strings.Cut(name, "/")
				files = append(files, plantedFile{fmt.Sprintf("%d/%s", len(files), inFolder), breakages[breakage](before, value, after)})
			}
		}
	}
	return files
}

func TestAPlantedSecretIsInNoOutput(t *testing.T) {
	for i, h := range host.All {
		t.Run(h.ID, func(t *testing.T) {
			t.Parallel()
			files := plantedFiles(t, h.ID, rand.New(rand.NewPCG(12, uint64(i))))
			if len(files) < 6 {
				t.Fatalf("only %d files", len(files))
			}
			e := newEditor(t)
			var names []string
			for _, file := range files {
				e.put(file.name, file.text)
				names = append(names, file.name)
			}
			for _, flags := range []string{"--local", "--format json", "--format sarif", "--format github", "--diff --unsafe-fixes"} {
				e.wantNoSecret("check --host "+h.ID+" "+flags, names...)
			}
			for j, file := range files {
				// Each string comes twice, whole and with a slip. The two commands take turns at them.
				commands := []string{"generate --dry-run --to cursor,codex,zed", "probe"}
				if j%4 == 0 {
					folder, _, _ := strings.Cut(file.name, "/")
					e.wantNoSecret("list", folder)
				}
				e.wantNoSecret(commands[(j+j/4)%2]+" --host "+h.ID, file.name)
				e.browse(file)
			}
		})
	}
}

func (e *editor) wantNoSecret(command string, names ...string) {
	run := exec.Command(binary, append(strings.Fields(command), names...)...)
	run.Dir, run.Env = e.root, e.environment()
	out, err := run.CombinedOutput()
	if len(out) == 0 || strings.Contains(string(out), "unknown flag") {
		e.t.Fatalf("%s: %v: %s", command, err, out)
	}
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, mark) {
			e.t.Errorf("%s prints %s", command, line)
		}
	}
}

// newText is exempt: an edit has to spell the text that it moves.
var newText = regexp.MustCompile(`"newText":"(?:[^"\\]|\\.)*"`)

// browse makes each request that shows something of a file.
func (e *editor) browse(file plantedFile) {
	e.receive = func(message gjson.Result) {
		if strings.Contains(newText.ReplaceAllString(message.Raw, ""), mark) {
			e.t.Errorf("for\n%s\nthe server sends %s", file.text, message.Raw)
		}
		e.handle(message)
	}
	u := e.open(file.name, file.text)
	for _, method := range []string{"documentSymbol", "documentLink", "codeLens"} {
		e.call("textDocument/"+method, whole(u))
	}
	secret := strings.Index(file.text, mark)
	owner := max(strings.LastIndex(file.text[:secret], `": {`), strings.LastIndex(file.text[:secret], "]\n"), 1) - 1
	for _, offset := range []int{secret, owner} {
		position := positionIn(file.text, offset)
		params := object{"textDocument": object{"uri": u}, "position": position, "range": object{"start": position, "end": position}, "context": object{}}
		for _, method := range []string{"hover", "completion", "codeAction"} {
			e.call("textDocument/"+method, params)
		}
	}
	e.response(e.begin(methodPreview, object{"uri": u, "hosts": []string{"kiro"}}))
	e.notify("textDocument/didClose", whole(u))

	// A new file beside it is offered its servers.
	folder, _, _ := strings.Cut(file.name, "/")
	sibling := e.open(folder+"/.roo/mcp.json", `{"mcpServers": {}}`)
	if offers := e.call("textDocument/completion", e.at(sibling, "}}")); strings.Contains(offers.Raw, mark) {
		e.t.Errorf("beside\n%s\nthe server offers the secret", file.text)
	}
	e.notify("textDocument/didClose", whole(sibling))
}

func TestTheFirstFixMovesASecretToAnIgnoredFile(t *testing.T) {
	const secret = "EXAMPLE" + mark + "7Tn1Bk5Rw9Yd2"
	const entry = `{"db": {"command": "db-mcp", "env": {"MODE": "a", "API_KEY": "` + secret + `"}}}`
	for _, c := range []struct {
		config, text, reference, store, stored string
		existing                               map[string]string
	}{
		{".mcp.json", `{"mcpServers": ` + entry + `}`, `"${API_KEY}"`, ".claude/settings.local.json", `"API_KEY": "` + secret + `"`, nil},
		{".mcp.json", `{"mcpServers": ` + entry + `}`, `"${API_KEY}"`, ".claude/settings.local.json", `{"env": {"A": "b", "API_KEY": "` + secret,
			map[string]string{".claude/settings.local.json": `{"env": {"A": "b"}}`, ".gitignore": "dist"}},
		{".vscode/mcp.json", `{"servers": ` + entry + `}`, `{"MODE": "a"}, "envFile": "${workspaceFolder}/.env.mcp.db"`,
			".env.mcp.db", "API_KEY=" + secret + "\n", nil},
		{".cursor/mcp.json", `{"mcpServers": ` + strings.Replace(entry, `"env"`, `"envFile": "${workspaceFolder}/.env", "env"`, 1) + `}`,
			`{"MODE": "a"}`, ".env", "A=b\nAPI_KEY=" + secret, map[string]string{".env": "A=b", ".gitignore": ".env\n"}},
		{".gemini/settings.json", `{"mcpServers": ` + entry + `}`, `"${API_KEY}"`, ".env", "API_KEY=" + secret, nil},
		{".gemini/settings.json", `{"mcpServers": ` + entry + `}`, `"${API_KEY}"`, ".gemini/.env", "API_KEY=" + secret, map[string]string{".gemini/.env": "A=b\n"}},
		{"opencode.json", `{"mcp": {"db": {"type": "remote", "url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ` + secret + `"}}}}`,
			`"Bearer {file:.secrets/DB_TOKEN}"`, ".secrets/DB_TOKEN", secret + "\n", nil},
		{"opencode.json", `{"mcp": {"servers": {"db": {"type": "local", "command": ["x"], "environment": {"API_KEY": "` + secret + `"}}}}}`,
			`"{file:.secrets/API_KEY}"`, ".secrets/API_KEY", secret + "\n", nil},
	} {
		t.Run(c.config+" "+c.store, func(t *testing.T) {
			e := newEditor(t)
			for name, text := range c.existing {
				e.put(name, text)
			}
			e.put(c.config, c.text)
			u := e.open(c.config, c.text)
			first := e.action(u, secret, "")
			contains(t, "title", first.Get("title").Str, "Move the secret to "+c.store)
			e.perform(first)
			contains(t, "config", e.onDisk(c.config), c.reference)
			contains(t, "store", e.onDisk(c.store), c.stored)
			contains(t, "message", e.allShown(), "Any other host that has this server needs it")
			e.wantProblems(u, 0)
			if ignored := c.existing[".gitignore"]; strings.Contains(ignored, c.store) {
				equal(t, ".gitignore", e.onDisk(".gitignore"), ignored)
			} else {
				contains(t, ".gitignore", "\n"+e.onDisk(".gitignore"), "\n/"+c.store+"\n")
			}
			if info, err := os.Stat(e.path(c.store)); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
				t.Errorf("the store is not private: %v, %v", info, err)
			}
		})
	}
}

func TestASecretIsNotMovedWhereItWouldDoHarm(t *testing.T) {
	const secret = "EXAMPLE" + mark + "7Tn1Bk5Rw9Yd2"
	for name, prepare := range map[string]func(e *editor){
		"over another value": func(e *editor) { e.put(".env", "API_KEY=other\n") },
		"through a link": func(e *editor) {
			e.put("README", "")
			if symlink("README", e.path(".env")) != nil {
				e.t.Skip("no links here")
			}
		},
		"in front of the user's own file": func(e *editor) { must(e.t, os.WriteFile(filepath.Join(e.home, ".env"), nil, 0o600)) },
		"into a tracked file": func(e *editor) {
			e.put(".env", "A=b\n")
			for _, command := range []string{"init", "add .env"} {
				git := exec.Command("git", strings.Fields(command)...)
				if git.Dir, git.Env = e.root, []string{"HOME=" + e.home}; git.Run() != nil {
					e.t.Skip("no git here")
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t)
			prepare(e)
			u := e.open(".gemini/settings.json", `{"mcpServers": {"db": {"command": "db-mcp", "env": {"API_KEY": "`+secret+`"}}}}`)
			contains(t, "first fix", e.action(u, secret, "").Get("title").Str, "Replace with")
		})
	}
}
