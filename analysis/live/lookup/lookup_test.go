package lookup

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// standIn answers as .ci/registry shows the real server to, and has some names that misbehave.
func standIn(w http.ResponseWriter, r *http.Request) {
	name := "com.example/notes"
	notes := `{"server": {"name": "` + name + `", "version": "1.1.0"}}`
	switch strings.TrimPrefix(r.URL.EscapedPath(), "/v0.1/servers") {
	case "/com.example%2Fnotes/versions/latest", "/com.example%2Fnotes/versions/1.1.0", "/com.example%2Fother/versions/latest":
		fmt.Fprint(w, notes)
	case "":
		if strings.Contains(name, strings.ToLower(r.FormValue("search"))) {
			fmt.Fprint(w, `{"servers": [`+notes+`]}`)
		}
	case "/com.example%2Fpage/versions/latest":
		fmt.Fprint(w, "<html>")
	case "/com.example%2Fdown/versions/latest":
		w.WriteHeader(http.StatusBadGateway)
	default:
		http.NotFound(w, r)
	}
}

func TestAsk(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(standIn))
	defer server.Close()
	for name, want := range map[string]string{
		"com.example/notes":       `record: {"server"`,
		"com.example/notes@1.1.0": `record: {"server"`,
		"com.example/notes@2":     `has no version 2 of com.example/notes; the newest is "1.1.0"`,
		"com.example/ntoes":       `has no server com.example/ntoes; did you mean "com.example/notes"?`,
		"org.acme/notes":          `did you mean "com.example/notes"?`,
		"org.acme/wiki":           "has no server org.acme/wiki; check the name",
		"com.example/other":       "its answer is not the record that was asked for",
		"com.example/page":        "its answer is not the JSON of an MCP registry",
		"com.example/down":        "it answers with status 502",
	} {
		answer, err := Ask(t.Context(), strings.Replace(server.URL, "://", "://me:hunter2@", 1)+"/v0.1/", name)
		got := fmt.Sprint("record: ", answer.Record, answer.Refusal, answer.Registry, err)
		if !strings.Contains(got, want) || !strings.Contains(got, server.URL) || strings.Contains(got, "hunter2") {
			t.Errorf("%s\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestAskWithNoAnswer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(standIn))
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	if _, err := Ask(late, server.URL, "com.example/notes"); !strings.Contains(fmt.Sprint(err), "did not answer within 12s") {
		t.Error("too late: ", err)
	}
	server.Close()
	if _, err := Ask(t.Context(), server.URL, "com.example/notes"); !strings.Contains(fmt.Sprint(err), "cannot be reached") {
		t.Error("closed: ", err)
	}
}
