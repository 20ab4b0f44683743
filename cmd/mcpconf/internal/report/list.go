package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"mcpconf/analysis/layer"
)

const (
	listWidth   = 100
	longestName = 32
	gap         = "  "
)

const cannotStart = "active, cannot start"

// stateOf does not call a server active without a word when it cannot start.
func stateOf(server layer.ListedServer) string {
	if server.Problem != "" {
		return cannotStart
	}
	return string(server.State)
}

var stateColors = map[string]string{cannotStart: red, "active": green, "pending": yellow, "invalid": red, "off": dim, "shadowed": dim, "-": dim}

// ListTable shows each server's state in each host, and then what needs saying.
func (s Style) ListTable(w io.Writer, listing layer.Listing) {
	states := map[string]map[string]string{}
	width := len("Server")
	var hosts []layer.ListedHost
	var empty []string
	for _, host := range listing.Hosts {
		for _, server := range slices.Backward(host.Servers) { // the first of a name counts
			if states[server.Group] == nil {
				states[server.Group] = map[string]string{}
			}
			states[server.Group][host.Host] = stateOf(server)
			width = max(width, columns(shorten(server.Group, longestName)))
		}
		if len(host.Servers) > 0 {
			hosts = append(hosts, host)
		} else {
			empty = append(empty, host.Name)
		}
	}
	for len(hosts) > 0 { // as many tables as it takes
		n := hostsThatFit(hosts, listWidth-width)
		s.table(w, hosts[:n], states, width)
		hosts = hosts[n:]
		if len(hosts) > 0 {
			fmt.Fprintln(w)
		}
	}
	if len(empty) > 0 {
		wrap(w, "", "No servers in "+strings.Join(empty, ", ")+".")
	}
	s.troubles(w, listing.Hosts, true)
	s.differences(w, listing.Differences)
	if name := firstInactive(listing.Hosts); name != "" {
		fmt.Fprintln(w)
		wrap(w, "", fmt.Sprintf(`For the reasons, run "mcpconf list --server %s" or "mcpconf list --host ID".`, name))
	}
}

func hostsThatFit(hosts []layer.ListedHost, room int) int {
	for i, host := range hosts {
		room -= len(gap) + columnWidth(host)
		if room < 0 {
			return i
		}
	}
	return len(hosts)
}

func columnWidth(host layer.ListedHost) int {
	if slices.ContainsFunc(host.Servers, func(server layer.ListedServer) bool { return server.Problem != "" }) {
		return max(columns(host.Name), len(cannotStart))
	}
	return max(columns(host.Name), len("pending"))
}

func (s Style) table(w io.Writer, hosts []layer.ListedHost, states map[string]map[string]string, width int) {
	row := func(name string, cell func(layer.ListedHost) (color, text string)) {
		line := name
		space := width - columns(name)
		for _, host := range hosts {
			color, text := cell(host)
			line += strings.Repeat(" ", max(space, 0)) + gap + s.paint(color, text)
			space = columnWidth(host) - columns(text)
		}
		fmt.Fprintln(w, line)
	}
	row("Server", func(host layer.ListedHost) (string, string) { return bold, host.Name })
	for _, name := range slices.Sorted(maps.Keys(states)) {
		row(shorten(name, longestName), func(host layer.ListedHost) (string, string) {
			state, ok := states[name][host.Host]
			if !ok {
				state = "-"
			}
			return stateColors[state], state
		})
	}
}

// firstInactive returns a name that is safe to put in a command, or "" when every server is active.
func firstInactive(hosts []layer.ListedHost) string {
	for _, host := range hosts {
		for _, server := range host.Servers {
			if server.State == layer.Active || server.State == layer.Shadowed {
				continue
			}
			if server.Name == "" || strings.Trim(strings.ToLower(server.Name), "abcdefghijklmnopqrstuvwxyz0123456789_.-") != "" {
				return "NAME"
			}
			return server.Name
		}
	}
	return ""
}

// troubles names the hosts that do not start, the files that do not count and, with notes, what else would surprise.
func (s Style) troubles(w io.Writer, hosts []layer.ListedHost, notes bool) {
	var lines []string
	for _, host := range hosts {
		if host.Fatal != "" {
			lines = append(lines, host.Name+" does not start: "+host.Fatal)
		}
		for _, file := range host.Files {
			if file.Reason != "" && file.Reason != host.Fatal {
				lines = append(lines, host.Name+": "+file.Reason)
			}
		}
		if !notes {
			continue
		}
		for _, server := range host.Servers {
			if problem := server.Name + ": " + server.Problem; server.Problem != "" && !slices.Contains(lines, problem) {
				lines = append(lines, problem)
			}
			if server.Note != "" {
				lines = append(lines, host.Name+", "+server.Name+": "+server.Note)
			}
		}
		for _, note := range host.Notes {
			lines = append(lines, host.Name+": "+note)
		}
	}
	s.section(w, "Notes", lines)
}

func (s Style) differences(w io.Writer, differences []layer.Difference) {
	lines := listOf(differences, func(d layer.Difference) string { return d.Server + ": " + d.Message })
	s.section(w, "Differences", lines)
}

func (s Style) section(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n", s.paint(bold, title))
	}
	for _, line := range lines {
		wrap(w, gap, line)
	}
}

// ListHost shows every entry of one host, and the files that it reads.
func (s Style) ListHost(w io.Writer, host layer.ListedHost) {
	if len(host.Servers) == 0 {
		fmt.Fprintf(w, "%s has no servers here.\n", host.Name)
	}
	for _, server := range host.Servers {
		s.entry(w, server.Name, server)
	}
	var files []string
	for _, file := range host.Files {
		if file.State == "read" {
			files = append(files, file.Name)
		} else {
			files = append(files, file.Name+" ("+file.State+")")
		}
	}
	s.section(w, "Files of "+host.Name+", the strongest first", files)
	if host.Unseen != "" {
		host.Notes = append(slices.Clone(host.Notes), host.Unseen)
	}
	host.Servers = nil // their notes are shown above
	s.troubles(w, []layer.ListedHost{host}, true)
}

// ListServer shows one server in every host.
func (s Style) ListServer(w io.Writer, listing layer.Listing, name string) {
	var lacking, unseen []string
	for _, host := range listing.Hosts {
		if len(host.Servers)+len(host.Elsewhere) == 0 {
			lacking = append(lacking, host.Name)
		}
		if host.Unseen != "" {
			unseen = append(unseen, host.Name+": "+host.Unseen)
		}
		for _, server := range host.Elsewhere {
			server.State = "not here"
			s.entry(w, host.Name, server)
		}
		for _, server := range host.Servers {
			s.entry(w, host.Name, server)
		}
	}
	if len(lacking) > 0 {
		wrap(w, "", fmt.Sprintf("No file of %s defines %q.", strings.Join(lacking, ", "), name))
	}
	s.troubles(w, listing.Hosts, false)
	s.differences(w, listing.Differences)
	if len(lacking) == len(listing.Hosts) {
		s.section(w, "Not seen", unseen)
	}
}

func (s Style) entry(w io.Writer, title string, server layer.ListedServer) {
	state := stateOf(server)
	fmt.Fprintf(w, "%s: %s, in %s\n", s.paint(bold, Plain(title)), s.paint(stateColors[state], state), Plain(server.From))
	for _, line := range []string{server.Quoted, server.Problem, server.Reason, server.Note} {
		if line != "" {
			wrap(w, gap, line)
		}
	}
}

// wrap breaks foreign text at spaces, and indents the lines after the first further.
func wrap(w io.Writer, indent, text string) {
	line := indent
	for i, word := range strings.Split(Plain(text), " ") {
		switch {
		case i == 0:
			line += word
		case columns(line)+1+columns(word) > listWidth:
			fmt.Fprintln(w, line)
			line = indent + gap + defuse(word)
		default:
			line += " " + word
		}
	}
	fmt.Fprintln(w, line)
}

func columns(text string) int { return utf8.RuneCountInString(text) }

func shorten(name string, width int) string {
	if letters := []rune(Plain(name)); len(letters) > width {
		return string(letters[:width-1]) + "…"
	}
	return Plain(name)
}

// ListJSON writes the JSON report of "list".
func ListJSON(w io.Writer, listing layer.Listing) {
	hosts, differences := []object{}, []object{}
	for _, host := range listing.Hosts {
		files := []object{}
		for _, file := range host.Files {
			files = append(files, object{"path": file.Name, "state": file.State, "reason": file.Reason})
		}
		hosts = append(hosts, object{
			"host": host.Host, "name": host.Name, "fatal": host.Fatal, "servers": listOf(host.Servers, serverJSON), "files": files,
			"notes": list(host.Notes), "unseen": host.Unseen, "elsewhere": listOf(host.Elsewhere, serverJSON),
		})
	}
	for _, d := range listing.Differences {
		differences = append(differences, object{"server": d.Server, "hosts": d.Hosts, "message": d.Message})
	}
	writeJSON(w, object{"hosts": hosts, "differences": differences})
}

func serverJSON(s layer.ListedServer) object {
	return object{
		"name": s.Name, "state": s.State, "from": s.From, "target": s.Target, "command": list(s.Command),
		"reason": s.Reason, "note": s.Note, "problem": s.Problem,
	}
}
