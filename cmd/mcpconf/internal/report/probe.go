package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis"
)

// Probed is one server after a probe.
type Probed struct {
	Name, Status, Message string
	// Startup is zero if the server never answered, and Limit if the host's is not known.
	Startup, Limit   time.Duration
	HostName         string
	WorkingTransport string
	analysis.Exposure
	// ContextTokens has an estimate for each tool, by name.
	ContextTokens map[string]int
	Prompts       []string
	Resources     []Resource
}

// costliest returns the tools that the host gives to its model, costliest first, and what they cost together.
func (p Probed) costliest() (tools []analysis.Tool, tokens int) {
	for _, tool := range p.Tools {
		if tool.Allowed {
			tools, tokens = append(tools, tool), tokens+p.ContextTokens[tool.Name]
		}
	}
	slices.SortStableFunc(tools, func(a, b analysis.Tool) int { return p.ContextTokens[b.Name] - p.ContextTokens[a.Name] })
	return tools, tokens
}

// Resource is one resource of a server.
type Resource struct {
	Name string `json:"name"`
	URI  string `json:"uri"`
}

var statusColors = map[string]string{"ok": green, "failed": red, "needs-auth": yellow, "skipped": dim}

// ProbeText writes each server's outcome and what it offers, and a closing count.
func (s Style) ProbeText(w io.Writer, servers []Probed) {
	counts, total := map[string]int{}, 0
	for _, server := range servers {
		_, tokens := server.costliest()
		total += tokens
		counts[server.Status]++
		s.probed(w, server)
		fmt.Fprintln(w)
	}
	var parts []string
	for _, status := range []string{"ok", "failed", "needs-auth", "skipped"} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	fmt.Fprintf(w, "Probed %s: %s.\n", Count(len(servers), "server"), strings.Join(parts, ", "))
	if counts["ok"] > 1 && total > 0 {
		fmt.Fprintf(w, "Their tools take an estimated %s of context.\n", Count(total, "token"))
	}
}

func (s Style) probed(w io.Writer, server Probed) {
	fmt.Fprintf(w, "%s: %s", s.paint(bold, Plain(server.Name)), s.paint(statusColors[server.Status], server.Status))
	if server.Startup > 0 {
		fmt.Fprintf(w, ", started in %v", max(server.Startup.Round(time.Millisecond), time.Millisecond))
		if server.Limit > 0 {
			fmt.Fprintf(w, " (%s allows %v)", server.HostName, server.Limit)
		}
	}
	fmt.Fprintln(w)
	for line := range strings.Lines(server.Message) {
		fmt.Fprintf(w, "  %s\n", Plain(strings.TrimSuffix(line, "\n")))
	}

	var tools, resources []string
	for _, tool := range server.Tools {
		switch {
		case !tool.Allowed:
			tools = append(tools, tool.Name+" (filtered out)")
		case tool.ExposedAs != tool.Name:
			tools = append(tools, tool.Name+" as "+tool.ExposedAs)
		default:
			tools = append(tools, tool.Name)
		}
	}
	for _, resource := range server.Resources {
		resources = append(resources, resource.URI)
	}
	if server.Status == "ok" && tools == nil {
		fmt.Fprintln(w, "  no tools")
	}
	offers(w, "tool", tools, len(tools))
	contextCost(w, server)
	const most = 20 // some servers list every file that they can reach
	offers(w, "prompt", server.Prompts, most)
	offers(w, "resource", resources, most)
	for _, note := range server.Notes {
		fmt.Fprintf(w, "  %s %s\n", s.paint(yellow, "note:"), Plain(note))
	}
}

func contextCost(w io.Writer, server Probed) {
	const most = 3
	tools, tokens := server.costliest()
	if tokens == 0 {
		return
	}
	fmt.Fprintf(w, "  an estimated %s of context", Count(tokens, "token"))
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
	fmt.Fprintf(w, "  %s\n", Count(len(items), noun))
	for _, item := range items[:min(most, len(items))] {
		fmt.Fprintf(w, "    %s\n", Plain(item))
	}
	if len(items) > most {
		fmt.Fprintf(w, "    and %d more, which --format json lists\n", len(items)-most)
	}
}

// ProbeJSON writes the JSON report of "probe".
func ProbeJSON(w io.Writer, servers []Probed) {
	type tool struct {
		Name          string `json:"name"`
		ExposedAs     string `json:"exposedAs"`
		Allowed       bool   `json:"allowed"`
		ContextTokens int    `json:"contextTokens"`
	}
	type server struct {
		Name             string     `json:"name"`
		Status           string     `json:"status"`
		Message          string     `json:"message"`
		StartupMs        int64      `json:"startupMs"`
		LimitMs          int64      `json:"limitMs"`
		WorkingTransport string     `json:"workingTransport,omitempty"`
		ContextTokens    int        `json:"contextTokens"`
		Tools            []tool     `json:"tools"`
		Prompts          []object   `json:"prompts"`
		Resources        []Resource `json:"resources"`
		Notes            []string   `json:"notes"`
	}
	out := []server{}
	for _, p := range servers {
		s := server{
			Name: p.Name, Status: p.Status, Message: p.Message, WorkingTransport: p.WorkingTransport,
			StartupMs: (p.Startup + time.Millisecond - 1).Milliseconds(), LimitMs: p.Limit.Milliseconds(),
			Tools: []tool{}, Prompts: []object{}, Resources: list(p.Resources), Notes: list(p.Notes),
		}
		_, s.ContextTokens = p.costliest()
		for _, t := range p.Tools {
			s.Tools = append(s.Tools, tool{t.Name, t.ExposedAs, t.Allowed, p.ContextTokens[t.Name]})
		}
		for _, name := range p.Prompts {
			s.Prompts = append(s.Prompts, object{"name": name})
		}
		out = append(out, s)
	}
	writeJSON(w, object{"servers": out})
}
