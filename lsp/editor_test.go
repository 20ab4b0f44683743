package lsp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"go.lsp.dev/uri"
)

// editor stands in for a real one. It counts columns by itself, so that it checks the server's mapper.
type editor struct {
	*peer
	buffers map[string]*buffer // by URI
	// published counts the publications by URI, and diagnostics holds the last.
	published   map[string]int
	diagnostics map[string]gjson.Result
	shown       []string
	questions   []string
	// answer is the start of the choice that the user makes; with none, the question is dismissed.
	answer string
	// picks are the starts of the rows that the user takes from lists, and choices the last list.
	picks       []string
	choices     gjson.Result
	refuseEdits bool
	// whileAsking runs before a question is answered.
	whileAsking func()
	// answers are for the requests that a test takes on itself, by method.
	answers map[string]func(params gjson.Result) any
}

type buffer struct {
	text    string
	version int
	open    bool
}

// plugIn is what our own plug-ins add to the capabilities.
var plugIn = object{"mcpconfSave": true, "mcpconfInput": true, "mcpconfChoose": true, "mcpconfList": true}

func newEditor(t *testing.T) *editor { return connect(startBinary(t), plugIn) }

func connect(p *peer, experimental object) *editor {
	return connectWith(p, object{
		"workspace": object{"applyEdit": true, "workspaceEdit": object{"documentChanges": true}},
		"textDocument": object{
			"completion":     object{"completionItem": object{"snippetSupport": experimental != nil}},
			"hover":          object{"contentFormat": []string{"markdown"}},
			"rename":         object{"prepareSupport": true},
			"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
		},
		"window":       object{"workDoneProgress": true, "showMessage": object{}},
		"experimental": experimental,
	})
}

func connectWith(p *peer, capabilities object) *editor {
	e := &editor{peer: p, buffers: map[string]*buffer{}, published: map[string]int{}, diagnostics: map[string]gjson.Result{}}
	p.receive = e.handle
	e.call("initialize", object{"capabilities": capabilities, "rootUri": p.folder})
	e.notify("initialized", object{})
	return e
}

func (e *editor) handle(message gjson.Result) {
	params := message.Get("params")
	var result any
	switch message.Get("method").Str {
	case "":
		return
	case "textDocument/publishDiagnostics":
		e.published[params.Get("uri").Str]++
		e.diagnostics[params.Get("uri").Str] = params.Get("diagnostics")
	case "window/showMessage":
		e.shown = append(e.shown, params.Get("message").Str)
	case "window/showMessageRequest":
		e.questions = append(e.questions, params.Get("message").Str)
		if e.whileAsking != nil {
			e.whileAsking()
		}
		for _, action := range params.Get("actions").Array() {
			if e.answer != "" && strings.HasPrefix(action.Get("title").Str, e.answer) {
				result = action.Value()
			}
		}
	case "workspace/applyEdit":
		if !e.refuseEdits {
			e.apply(params.Get("edit"))
		}
		result = object{"applied": !e.refuseEdits}
	case methodSave:
		for _, u := range params.Get("uris").Array() {
			must(e.t, os.WriteFile(uri.URI(u.Str).FsPath(), []byte(e.buffers[u.Str].text), 0o600))
		}
		result = object{"uris": []string{}}
	case methodChoose:
		e.choices = params.Get("choices")
		if i := slices.IndexFunc(e.choices.Array(), func(c gjson.Result) bool { return len(e.picks) > 0 && strings.HasPrefix(c.Str, e.picks[0]) }); i >= 0 {
			result, e.picks = i, e.picks[1:]
		}
	case methodInput:
		result = "typed-by-the-user"
	}
	if answer := e.answers[message.Get("method").Str]; answer != nil {
		result = answer(params)
	}
	if id := message.Get("id"); id.Exists() {
		e.send(object{"id": id.Value(), "result": result})
	}
}

func (e *editor) path(name string) string { return filepath.Join(e.root, name) }
func (e *editor) uri(name string) string  { return string(uri.File(e.path(name))) }

func (e *editor) put(name, text string) {
	must(e.t, os.MkdirAll(filepath.Dir(e.path(name)), 0o700))
	must(e.t, os.WriteFile(e.path(name), []byte(text), 0o600))
}

// onDisk is empty for a missing file.
func (e *editor) onDisk(name string) string {
	text, _ := os.ReadFile(e.path(name))
	return string(text)
}

// open opens a file of the project without saving it, and returns its URI.
func (e *editor) open(name, text string) string { return e.openURI(e.uri(name), text) }

func (e *editor) openURI(u, text string) string {
	e.buffers[u] = &buffer{text: text, version: 1, open: true}
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": u, "languageId": "json", "version": 1, "text": text}})
	return u
}

// replace types over the first occurrence of old.
func (e *editor) replace(u, old, text string) {
	e.t.Helper()
	start := e.index(u, old)
	e.splice(u, start, start+len(old), text)
}

func (e *editor) index(u, part string) int {
	e.t.Helper()
	i := strings.Index(e.buffers[u].text, part)
	if i < 0 {
		e.t.Fatalf("no %q in:\n%s", part, e.buffers[u].text)
	}
	return i
}

func (e *editor) splice(u string, start, end int, text string) {
	b := e.buffers[u]
	change := object{"range": object{"start": positionIn(b.text, start), "end": positionIn(b.text, end)}, "text": text}
	b.text = b.text[:start] + text + b.text[end:]
	b.version++
	if b.open {
		e.notify("textDocument/didChange", object{"textDocument": object{"uri": u, "version": b.version}, "contentChanges": []object{change}})
	}
}

func (e *editor) apply(edit gjson.Result) {
	for _, change := range edit.Get("documentChanges").Array() {
		u, version := change.Get("textDocument.uri").Str, change.Get("textDocument.version")
		if b := e.buffers[u]; b != nil && b.open {
			equal(e.t, "version of the edit", int(version.Int()), b.version)
		} else {
			equal(e.t, "version of the edit", version.Raw, "null")
			text, err := os.ReadFile(uri.URI(u).FsPath())
			must(e.t, err)
			e.buffers[u] = &buffer{text: strings.TrimPrefix(string(text), "\uFEFF")}
		}
		e.applyTextEdits(u, change.Get("edits").Array())
	}
}

func (e *editor) applyTextEdits(u string, edits []gjson.Result) {
	before := e.buffers[u].text
	start := func(edit gjson.Result) int { return offsetIn(before, edit.Get("range.start")) }
	slices.SortStableFunc(edits, func(a, b gjson.Result) int { return start(a) - start(b) })
	for _, edit := range slices.Backward(edits) {
		e.splice(u, start(edit), offsetIn(before, edit.Get("range.end")), edit.Get("newText").Str)
	}
}

func positionIn(text string, offset int) object {
	line := text[strings.LastIndex(text[:offset], "\n")+1 : offset]
	return object{"line": strings.Count(text[:offset], "\n"), "character": len(utf16.Encode([]rune(line)))}
}

func offsetIn(text string, position gjson.Result) int {
	lines := strings.SplitAfter(text, "\n")
	line := position.Get("line").Int()
	units := utf16.Encode([]rune(lines[line]))[:position.Get("character").Int()]
	return len(strings.Join(lines[:line], "")) + len(string(utf16.Decode(units)))
}

// textAt returns what a range covers.
func (e *editor) textAt(u string, r gjson.Result) string {
	text := e.buffers[u].text
	return text[offsetIn(text, r.Get("start")):offsetIn(text, r.Get("end"))]
}

// at returns the parameters of a request about the place where part starts.
func (e *editor) at(u, part string) object {
	e.t.Helper()
	position := positionIn(e.buffers[u].text, e.index(u, part))
	return object{"textDocument": object{"uri": u}, "position": position, "range": object{"start": position, "end": position}, "context": object{}}
}

func whole(u string) object { return object{"textDocument": object{"uri": u}} }

// settle returns once the server has handled everything sent so far.
func (e *editor) settle() {
	e.t.Helper()
	e.call("textDocument/documentLink", whole("file:///not-open.json"))
}

// problems returns a file's current errors and warnings.
func (e *editor) problems(u string) []gjson.Result {
	e.t.Helper()
	e.settle()
	return e.diagnostics[u].Get("#(severity<=2)#").Array()
}

func (e *editor) wantProblems(u string, count int) []gjson.Result {
	e.t.Helper()
	problems := e.problems(u)
	if len(problems) != count {
		e.t.Fatalf("want %d problems, got %v in:\n%s", count, problems, e.buffers[u].text)
	}
	return problems
}

// action returns the first action at part whose title starts as given.
func (e *editor) action(u, part, title string) gjson.Result {
	e.t.Helper()
	actions := e.call("textDocument/codeAction", e.at(u, part))
	for _, action := range actions.Array() {
		if strings.HasPrefix(action.Get("title").Str, title) {
			return action
		}
	}
	e.t.Fatalf("no action %q among %s", title, actions.Get("#.title"))
	return gjson.Result{}
}

// perform carries out a code action or a lens.
func (e *editor) perform(action gjson.Result) {
	e.t.Helper()
	e.apply(action.Get("edit"))
	if command := action.Get("command"); command.Exists() {
		e.call("workspace/executeCommand", json.RawMessage(command.Raw))
	}
}

func (e *editor) allShown() string { return strings.Join(e.shown, "\n") }

// choose performs an action that ends in "...", and takes these rows from its lists.
func (e *editor) choose(u, part, title string, picks ...string) {
	e.t.Helper()
	e.picks, e.answer = picks, picks[0]
	e.perform(e.action(u, part, title))
}

func (e *editor) run(command string, args object) {
	e.t.Helper()
	e.call("workspace/executeCommand", object{"command": command, "arguments": []object{args}})
}

func (e *editor) lenses(u string) string {
	return titles(e.call("textDocument/codeLens", whole(u)).Get("#.command.title"))
}

func (e *editor) menu(params object) string {
	return titles(e.call("textDocument/codeAction", params).Get("#.title"))
}

func titles(list gjson.Result) string {
	var all []string
	for _, title := range list.Array() {
		all = append(all, title.Str)
	}
	return strings.Join(all, " | ")
}

// report reads the document that the last message points to.
func (e *editor) report() string {
	e.t.Helper()
	_, name, _ := strings.Cut(e.shown[len(e.shown)-1], " See ")
	text, err := os.ReadFile(name)
	must(e.t, err)
	return string(text)
}
