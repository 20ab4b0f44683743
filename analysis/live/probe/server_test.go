package probe

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcpconf/analysis/launch"
)

// The test binary is also the server: PROBE_TEST_SERVER names what it does.
func TestMain(m *testing.M) {
	if behaviour := os.Getenv("PROBE_TEST_SERVER"); behaviour != "" {
		misbehave(behaviour)
		serve(behaviour)
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func launchOf(t *testing.T, behaviour string, env ...string) launch.Launch {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return launch.Launch{
		Name: "test", HostName: "Acme", Transport: "stdio", Command: self, Dir: t.TempDir(),
		Env: append(env, "PROBE_TEST_SERVER="+behaviour, "GORACE=atexit_sleep_ms=0"),
	}
}

func misbehave(behaviour string) {
	switch behaviour {
	case "exit":
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 100_000)+"\x1b[31mbad key\x1b[0m", os.Getenv("VALUE"))
		os.Exit(3)
	case "stray":
		fmt.Println("Listening with", os.Getenv("VALUE"))
	case "modern":
		serveModern()
	case "glued":
		fmt.Print("Loading...")
	case "http-mode":
		fmt.Println("Loading\nServer running at http://localhost:3000/mcp")
		time.Sleep(time.Minute)
	case "usage":
		fmt.Println("Usage: server KEY, not", os.Getenv("VALUE"))
		os.Exit(2)
	case "slow":
		time.Sleep(50 * time.Millisecond)
	case "hang":
		time.Sleep(time.Minute)
	case "flood-line":
		flood(os.Stdout, strings.Repeat("x", 1<<16))
	case "flood-logs":
		flood(os.Stdout, strings.Repeat("log\n", 1000))
	case "flood-requests":
		for id := 0; ; id++ {
			fmt.Printf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`+"\n", id)
		}
	case "flood-stderr":
		flood(os.Stderr, strings.Repeat("log\n", 1000))
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
		child := exec.Command(os.Args[0])
		child.Env, child.Stdout, child.Stderr = []string{"PROBE_TEST_SERVER=hang"}, os.Stdout, os.Stderr
		if os.Getenv("DETACH") != "" {
			detach(child)
		}
		if child.Start() != nil || os.WriteFile("pids", fmt.Appendln(nil, os.Getpid(), child.Process.Pid), 0o600) != nil {
			os.Exit(9)
		}
		switch os.Getenv("THEN") {
		case "exit":
			os.Exit(4)
		case "serve":
			serve("")
		}
		time.Sleep(time.Minute)
	}
}

func flood(file *os.File, text string) {
	for {
		fmt.Fprint(file, text)
	}
}

func serve(behaviour string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ Cursor string }
		}
		if json.Unmarshal(lines.Bytes(), &request) == nil && request.ID != nil {
			if behaviour == "pings" {
				fmt.Println(`{"jsonrpc":"2.0","id":"p","method":"ping"}`)
				if !lines.Scan() || !strings.Contains(lines.Text(), `"id":"p","result":{}`) {
					os.Exit(6)
				}
			}
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, answer(behaviour, request.Method, request.Params.Cursor))
		}
	}
	fmt.Println("Goodbye")
}

func answer(behaviour, method, cursor string) string {
	switch behaviour + " " + method {
	case "refuse initialize":
		return `"error":{"code":-32000,"message":"no licence for ` + os.Getenv("VALUE") + `"}`
	case "endless tools/list":
		return `"result":{"tools":[],"nextCursor":"` + cursor + `x"}`
	case "null tools/list":
		return `"result":{"tools":[null]}`
	case "crash tools/list":
		os.Exit(5)
	case "mute tools/list":
		time.Sleep(time.Minute)
	case "no-prompts prompts/list", "refuse server/discover", "stray server/discover":
		return `"error":{"code":-32601,"message":"Method not found"}`
	case "mirror tools/list":
		folder, _ := os.Getwd()
		seen := fmt.Sprint(os.Args[1:], os.Getenv("VALUE"), "|", os.Getenv("PROBE_TEST_OWN"), "|", folder)
		return `"result":{"tools":[{"name":` + strconv.Quote(seen) + `,"inputSchema":{"type":"object"}}]}`
	}
	switch method + cursor {
	case "initialize":
		return `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"prompts":{},"resources":{}},"serverInfo":{"name":"t","version":"1"}}`
	case "tools/list":
		return `"result":{"tools":[{"name":"first","inputSchema":{"type":"object"}}],"nextCursor":"2"}`
	case "tools/list2":
		return `"result":{"tools":[{"name":"second","inputSchema":{"type":"object"}}]}`
	case "prompts/list":
		return `"result":{"prompts":[{"name":"greet"}]}`
	case "resources/list":
		return `"result":{"resources":[{"name":"notes","uri":"note://` + os.Getenv("VALUE") + `"}]}`
	}
	panic("the probe sent " + method)
}
