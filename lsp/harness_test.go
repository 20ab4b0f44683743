package lsp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mcpconf/analysis/live/disk"

	"github.com/tidwall/gjson"
)

// patience only turns a hang into a failure.
const patience = time.Minute

var binary string

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && standIns[os.Args[1]] != nil {
		standIns[os.Args[1]](os.Args[2:])
		return
	}
	folder, err := os.MkdirTemp("", "mcpconf-lsp-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder) //nolint:errcheck // only a temporary folder
	binary = filepath.Join(folder, "mcpconf.exe")
	m.Run()
}

// buildBinary builds the server with the race detector if the tests have it.
var buildBinary = sync.OnceValue(func() error {
	if built := os.Getenv("MCPCONF_TEST_BINARY"); built != "" { // under Wine there is no go command
		binary = built
		return nil
	}
	args := []string{"build", "-buildvcs=false", "-o", binary}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if output, err := exec.Command("go", append(args, "../cmd/mcpconf")...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
})

type object = map[string]any

// peer is the client's end of a connection.
type peer struct {
	t        testing.TB
	in       io.WriteCloser
	messages chan gjson.Result
	lastID   int
	// home and root are a scratch home folder and project.
	home, root string
	// folder is the workspace folder's URI, if there is one.
	folder any
	// wait returns the exit status, and log may be read after it.
	wait func() int
	log  bytes.Buffer
	// receive sees every message from the server that the test reads.
	receive func(gjson.Result)
}

func newPeer(t testing.TB) *peer {
	p := &peer{t: t, home: t.TempDir(), root: t.TempDir(), messages: make(chan gjson.Result, 1<<13), receive: func(gjson.Result) {}}
	if drive := os.Getenv("MCPCONF_TEST_DRIVE"); drive != "" { // a folder on another drive than the home folder
		var err error
		p.root, err = os.MkdirTemp(drive, "project")
		must(t, err)
		t.Cleanup(func() { must(t, os.RemoveAll(p.root)) })
	}
	return p
}

func (p *peer) environment() []string {
	return []string{
		"HOME=" + p.home, "USERPROFILE=" + p.home, "APPDATA=" + filepath.Join(p.home, "AppData", "Roaming"),
		"TMP=" + os.TempDir(), "PATH=" + p.home, "GORACE=atexit_sleep_ms=0", "XDG_STATE_HOME=" + p.t.TempDir(),
	}
}

// startBinary runs the built program.
func startBinary(t testing.TB, flags ...string) *peer {
	t.Helper()
	must(t, buildBinary())
	p := newPeer(t)
	command := exec.Command(binary, append([]string{"lsp", "--stdio"}, flags...)...)
	command.Env = p.environment()
	out, serverOut := io.Pipe()
	command.Stdout, command.Stderr = serverOut, &p.log
	var err error
	p.in, err = command.StdinPipe()
	must(t, err)
	must(t, command.Start())
	p.run(out, func() int {
		_ = command.Wait() // the status says it all
		_ = serverOut.Close()
		return command.ProcessState.ExitCode()
	})
	return p
}

// startInProcess is for what needs a stand-in for the machine. It fills in FS and Log.
func startInProcess(t testing.TB, options Options) *peer {
	p := newPeer(t)
	if options.FS == nil {
		options.FS = disk.FS{}
	}
	options.Log = &p.log
	options.StateFolder = t.TempDir()
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	p.in = in
	p.run(out, func() int {
		err := Serve(context.Background(), serverIn, serverOut, options)
		_ = serverOut.Close()
		if err != nil {
			return 1
		}
		return 0
	})
	return p
}

func (p *peer) run(out io.Reader, serve func() int) {
	status := make(chan int, 1)
	go func() { status <- serve() }()
	go func() {
		defer close(p.messages)
		for reader := bufio.NewReader(out); ; {
			body, err := readFrame(reader)
			if err != nil {
				return
			}
			p.messages <- gjson.ParseBytes(body)
		}
	}()
	p.wait = sync.OnceValue(func() int {
		select {
		case code := <-status:
			return code
		case <-time.After(patience):
			p.t.Error("the server did not exit")
			return -1
		}
	})
	p.t.Cleanup(func() {
		_ = p.in.Close()
		if p.wait() < 0 {
			return
		}
		if p.t.Failed() {
			p.t.Logf("the server's log:\n%s", &p.log)
		}
		if strings.Contains(p.log.String(), "DATA RACE") {
			p.t.Error("the server has a data race")
		}
	})
}

func (p *peer) write(raw string) {
	p.t.Helper()
	_, err := io.WriteString(p.in, raw)
	must(p.t, err)
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (p *peer) send(message object) {
	p.t.Helper()
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	must(p.t, err)
	p.write(frame(string(body)))
}

func (p *peer) notify(method string, params any) { p.send(object{"method": method, "params": params}) }

// begin sends a request without waiting for the answer.
func (p *peer) begin(method string, params any) int {
	p.lastID++
	p.send(object{"id": p.lastID, "method": method, "params": params})
	return p.lastID
}

// until reads messages up to the first that matches.
func (p *peer) until(what string, matches func(gjson.Result) bool) gjson.Result {
	p.t.Helper()
	for deadline := time.After(patience); ; {
		select {
		case message, ok := <-p.messages:
			if !ok {
				p.t.Fatalf("the server hung up before %s", what)
			}
			p.receive(message)
			if matches(message) {
				return message
			}
		case <-deadline:
			p.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (p *peer) untilMethod(method string) gjson.Result {
	p.t.Helper()
	return p.until(method, func(m gjson.Result) bool { return m.Get("method").Str == method })
}

func (p *peer) response(id int) gjson.Result {
	p.t.Helper()
	return p.until("an answer", func(m gjson.Result) bool { return !m.Get("method").Exists() && m.Get("id").Int() == int64(id) })
}

func (p *peer) call(method string, params any) gjson.Result {
	p.t.Helper()
	response := p.response(p.begin(method, params))
	if response.Get("error").Exists() {
		p.t.Fatalf("%s: %s", method, response.Get("error"))
	}
	return response.Get("result")
}

func (p *peer) errorCode(method string, params any) int64 {
	p.t.Helper()
	return p.response(p.begin(method, params)).Get("error.code").Int()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// symlink reads the link back, since Wine reports success and makes none.
func symlink(target, name string) error {
	err := os.Symlink(target, name)
	if err == nil {
		_, err = os.Readlink(name)
	}
	return err
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func contains(t testing.TB, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s lacks %q:\n%s", what, want, got)
	}
}
