package probe

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"mcpconf/analysis/launch"
)

const (
	secret = "s3cret/value+42"
	// brief is the limit for a server that never answers.
	brief = time.Second
)

func expect(t *testing.T, result Result, status string, phrases ...string) {
	t.Helper()
	if result.Status != status {
		t.Errorf("status %q, want %q; message:\n%s", result.Status, status, result.Message())
	}
	for _, phrase := range phrases {
		if !strings.Contains(result.Message(), phrase) {
			t.Errorf("the message lacks %q:\n%s", phrase, result.Message())
		}
	}
	output := strings.Join(result.Output, "\n")
	result.Output = nil
	if all := fmt.Sprint(result); strings.Contains(all+output, "s3cret") || len(all) > 4000 || len(output) > 2*tailSize {
		t.Errorf("the result repeats a secret or is too long: %.4000s", all)
	}
}

func TestListsEveryPage(t *testing.T) {
	launch := launchOf(t, "plain", "VALUE="+secret)
	launch.Secrets = []string{secret}
	got := Run(t.Context(), launch, Options{})
	want := Result{
		Status: OK, Startup: max(got.Startup, 1),
		Tools: []string{"first", "second"}, Prompts: []string{"greet"}, Resources: []Resource{{"notes", "note://***"}},
		ContextTokens: map[string]int{"first": 10, "second": 10},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestPassesOnlyWhatTheLaunchSays(t *testing.T) {
	t.Setenv("PROBE_TEST_OWN", "ours")
	launch := launchOf(t, "mirror", "VALUE=v")
	launch.Env = append(launch.Env, "PATH="+filepath.Dir(launch.Command))
	launch.Command, launch.Args = filepath.Base(launch.Command), []string{"a b", "$HOME"}
	launch.Dir, _ = filepath.EvalSymlinks(launch.Dir)
	got := Run(t.Context(), launch, Options{})
	if want := []string{"[a b $HOME]v||" + launch.Dir}; !reflect.DeepEqual(got.Tools, want) {
		t.Errorf("got %+v, want the tools %q", got, want)
	}
}

func TestNamesTheCause(t *testing.T) {
	for _, test := range []struct {
		behaviour, status string
		limit             time.Duration
		phrases           []string
	}{
		{"exit", Failed, 0, []string{"exited before it answered (exit status 3)", "stderr ends with", "  bad key ***"}},
		{"crash", Failed, 0, []string{"exited before it listed its tools (exit status 5)"}},
		{"refuse", Failed, 0, []string{"handshake failed", "no licence for ***"}},
		{"stray", OK, 0, []string{"stdout", "Listening with ***"}},
		{"glued", Failed, 3 * brief, []string{"stdout", "Loading...{"}},
		{"hang", Failed, brief, []string{"no answer within 1s, which is Acme's limit"}},
		{"http-mode", Failed, 3 * brief, []string{"started in HTTP mode", "its stdout ends with:\n  Loading\n  Server running at"}},
		{"usage", Failed, 0, []string{"exited before it answered", "its stdout ends with:\n  Usage: server KEY, not ***"}},
		{"pings", OK, 0, nil},
		{"mute", Failed, 3 * brief, []string{"did not list its tools"}},
		{"endless", Failed, 0, []string{"does not end within 1000 pages"}},
		{"null", OK, 0, nil},
		{"no-prompts", OK, 0, []string{"prompts could not be listed"}},
		{"flood-line", Failed, 0, []string{"floods"}},
		{"flood-logs", Failed, 0, []string{"floods", "not MCP"}},
		{"flood-requests", Failed, 0, []string{"floods"}},
		{"flood-stderr", Failed, brief, []string{"timed out"}},
	} {
		t.Run(test.behaviour, func(t *testing.T) {
			t.Parallel()
			launch := launchOf(t, test.behaviour, "VALUE="+secret)
			launch.Secrets, launch.Timeout = []string{secret}, cmp.Or(test.limit, time.Minute)
			expect(t, Run(t.Context(), launch, Options{}), test.status, test.phrases...)
		})
	}
}

func TestSaysItListens(t *testing.T) {
	for output, want := range map[string]bool{
		"INFO: Uvicorn running on http://0.0.0.0:8000 (Press CTRL+C to quit)": true,
		"MCP Streamable HTTP Server listening on port 3001":                   true,
		"Listening on \x1b[1mhttp://localhost:8931\x1b[0m":                    true,
		"serving on :8080": true,
		"Knowledge Graph MCP Server running on stdio":         false,
		"started at 12:30:01, using https://example.com:8443": false,
		"cannot connect to localhost:5432":                    false,
	} {
		if got := saysItListens(output); got != want {
			t.Errorf("saysItListens(%q) = %v", output, got)
		}
	}
}

func TestNamesUnsetVariablesOfAFailure(t *testing.T) {
	for behaviour, want := range map[string]bool{"exit": true, "plain": false} {
		launch := launchOf(t, behaviour)
		launch.Unset = []string{"ACME_KEY"}
		message := Run(t.Context(), launch, Options{}).Message()
		if strings.Contains(message, "\nit uses the variable ACME_KEY, which is not set\nits stderr") != want {
			t.Errorf("%s: %s", behaviour, message)
		}
	}
}

func TestSlowerThanTheHostAllows(t *testing.T) {
	launch := launchOf(t, "slow")
	launch.Timeout = time.Millisecond
	result := Run(t.Context(), launch, Options{Timeout: time.Minute})
	expect(t, result, Failed, "Acme gives up after 1ms")
	if len(result.Tools) != 2 {
		t.Errorf("tools %q, want both", result.Tools)
	}
}

func TestNoProgram(t *testing.T) {
	program := filepath.Join(t.TempDir(), "notes.exe")
	if err := os.WriteFile(program, []byte("text\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	expect(t, Run(t.Context(), launch.Launch{Transport: "stdio", Command: program}, Options{}), Failed, "is not a program")
}

func TestNeverStarted(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "data.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for phrase, launch := range map[string]launch.Launch{
		`"no-such-program" was not found on PATH`: {Command: "no-such-program"},
		`"./***" was not found`:                   {Command: "./" + secret, Dir: folder, Secrets: []string{secret}},
		"working folder does not exist":           {Command: "go", Dir: filepath.Join(folder, "missing")},
		"a variable is unset":                     {Command: "go", Failure: "a variable is unset"},
	} {
		launch.Transport = "stdio"
		expect(t, Run(t.Context(), launch, Options{}), Failed, phrase)
	}
	expect(t, Run(t.Context(), launch.Launch{Transport: "stdio", Command: "./data.txt", Dir: folder}, Options{}), Failed, `"./data.txt"`)
	expect(t, Run(t.Context(), launch.Launch{Transport: "stdio", Command: "go", Skip: "it is disabled"}, Options{}), Skipped, "disabled")
}

func TestMask(t *testing.T) {
	const token = "Zq8EXAMPLEv7Tn1Bk5Rw9Yd2"
	var s secrets
	for _, value := range []string{"dev", `a "quoted" s3cret`, "Bearer tok-s3cret", "line-one-s3cret\nline-two-s3cret", "", token, "/srv/project/data"} {
		s.add(value)
	}
	for text, want := range map[string]string{
		"dev is a device":                                                   "*** is a device",
		`{"k":"a \"quoted\" s3cret"}`:                                       `{"k":"***"}`,
		"?k=a+%22quoted%22+s3cret":                                          "?k=***",
		"bad token tok-s3cret":                                              "bad token ***",
		"> line-two-s3cret":                                                 "> ***",
		"key " + token[:11] + " is bad":                                     "key *** is bad",
		"key " + token[:4] + "..." + token[20:] + " is bad":                 "key *** is bad",
		"key ****" + token[20:]:                                             "key ******",
		"hex " + hex.EncodeToString([]byte(token)):                          "hex ***",
		"got " + base64.StdEncoding.EncodeToString([]byte(token)):           "got ***",
		"Basic " + base64.StdEncoding.EncodeToString([]byte("user:"+token)): "Basic dXNlcjpa***=",
		"Basic " + base64.StdEncoding.EncodeToString([]byte("ann:"+token)):  "Basic YW5uOlpx***==",
		"no file in /srv/project/logs":                                      "no file in /srv/project/logs",
	} {
		if got := s.line(text); got != want {
			t.Errorf("line(%q) = %q, want %q", text, got, want)
		}
	}
	if got := s.mask("tok-s3cret and tok-s3cret", 4, 22); got != "*** and ***" {
		t.Errorf("a cut through secrets gives %q", got)
	}
}
