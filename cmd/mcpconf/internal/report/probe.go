package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/live/probe"
)

// costliest returns the tools that the host gives to its model, costliest first, and what they cost together.
func costliest(t probe.Trial) (tools []launch.Tool, tokens int) {
	for _, tool := range t.Exposure.Tools {
		if tool.Allowed {
			tools = append(tools, tool)
			tokens += t.ContextTokens[tool.Name]
		}
	}
	slices.SortStableFunc(tools, func(a, b launch.Tool) int { return t.ContextTokens[b.Name] - t.ContextTokens[a.Name] })
	return tools, tokens
}

var statusColors = map[string]string{probe.OK: green, probe.Failed: red, probe.NeedsAuth: yellow, probe.Skipped: dim}

// ProbeText writes each server's outcome and what it offers, and a closing count.
func (s Style) ProbeText(w io.Writer, servers []probe.Trial) {
	counts := map[string]int{}
	total := 0
	for _, server := range servers {
		_, tokens := costliest(server)
		total += tokens
		counts[server.Status]++
		s.probed(w, server)
		fmt.Fprintln(w)
	}
	var parts []string
	for _, status := range []string{probe.OK, probe.Failed, probe.NeedsAuth, probe.Skipped} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	fmt.Fprintf(w, "Probed %s: %s.\n", diag.Count(len(servers), "server"), strings.Join(parts, ", "))
	if counts[probe.OK] > 1 && total > 0 {
		fmt.Fprintf(w, "Their tools take an estimated %s of context.\n", diag.Count(total, "token"))
	}
}

func (s Style) probed(w io.Writer, server probe.Trial) {
	fmt.Fprintf(w, "%s: %s", s.paint(bold, Plain(server.Launch.Name)), s.paint(statusColors[server.Status], server.Status))
	if server.Startup > 0 {
		fmt.Fprintf(w, ", started in %v", max(server.Startup.Round(time.Millisecond), time.Millisecond))
		if server.Launch.Timeout > 0 {
			fmt.Fprintf(w, " (%s allows %v)", server.Launch.HostName, server.Launch.Timeout)
		}
	}
	fmt.Fprintln(w)
	for _, line := range server.Lines {
		fmt.Fprintf(w, "  %s\n", Plain(line))
	}

	var tools []string
	for _, tool := range server.Exposure.Tools {
		switch {
		case !tool.Allowed:
			tools = append(tools, tool.Name+" (filtered out)")
		case tool.ExposedAs != tool.Name:
			tools = append(tools, tool.Name+" as "+tool.ExposedAs)
		default:
			tools = append(tools, tool.Name)
		}
	}
	if server.Status == probe.OK && tools == nil {
		fmt.Fprintln(w, "  no tools")
	}
	offers(w, "tool", tools, len(tools))
	contextCost(w, server)
	const most = 20 // some servers list every file that they can reach
	offers(w, "prompt", server.Prompts, most)
	offers(w, "resource", listOf(server.Resources, func(r probe.Resource) string { return r.URI }), most)
	for _, note := range server.Exposure.Notes {
		fmt.Fprintf(w, "  %s %s\n", s.paint(yellow, "note:"), Plain(note))
	}
}

func contextCost(w io.Writer, server probe.Trial) {
	const most = 3
	tools, tokens := costliest(server)
	if tokens == 0 {
		return
	}
	fmt.Fprintf(w, "  an estimated %s of context", diag.Count(tokens, "token"))
	if len(tools) > 1 {
		var costs []string
		for _, tool := range tools[:min(most, len(tools))] {
			costs = append(costs, fmt.Sprintf("%s (%d)", Plain(tool.Name), server.ContextTokens[tool.Name]))
		}
		fmt.Fprint(w, "; costliest: ", strings.Join(costs, ", "))
	}
	fmt.Fprintln(w)
}

func offers(w io.Writer, noun string, items []string, most int) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(w, "  %s\n", diag.Count(len(items), noun))
	for _, item := range items[:min(most, len(items))] {
		fmt.Fprintf(w, "    %s\n", Plain(item))
	}
	if len(items) > most {
		fmt.Fprintf(w, "    and %d more, which --format json lists\n", len(items)-most)
	}
}

// ProbeJSON writes the JSON report of "probe".
func ProbeJSON(w io.Writer, servers []probe.Trial) {
	type tool struct {
		Name          string `json:"name"`
		ExposedAs     string `json:"exposedAs"`
		Allowed       bool   `json:"allowed"`
		ContextTokens int    `json:"contextTokens"`
	}
	type server struct {
		Name             string   `json:"name"`
		Status           string   `json:"status"`
		Message          string   `json:"message"`
		StartupMs        int64    `json:"startupMs"`
		LimitMs          int64    `json:"limitMs"`
		WorkingTransport string   `json:"workingTransport,omitempty"`
		ContextTokens    int      `json:"contextTokens"`
		Tools            []tool   `json:"tools"`
		Prompts          []object `json:"prompts"`
		Resources        []object `json:"resources"`
		Notes            []string `json:"notes"`
	}
	out := []server{}
	for _, p := range servers {
		s := server{
			Name: p.Launch.Name, Status: p.Status, Message: p.Message(), WorkingTransport: string(p.WorkingTransport),
			StartupMs: (p.Startup + time.Millisecond - 1).Milliseconds(), LimitMs: p.Launch.Timeout.Milliseconds(),
			Notes: list(p.Exposure.Notes),
		}
		_, s.ContextTokens = costliest(p)
		s.Tools = listOf(p.Exposure.Tools, func(t launch.Tool) tool {
			return tool{t.Name, t.ExposedAs, t.Allowed, p.ContextTokens[t.Name]}
		})
		s.Prompts = listOf(p.Prompts, func(name string) object { return object{"name": name} })
		s.Resources = listOf(p.Resources, func(r probe.Resource) object { return object{"name": r.Name, "uri": r.URI} })
		out = append(out, s)
	}
	writeJSON(w, object{"servers": out})
}
