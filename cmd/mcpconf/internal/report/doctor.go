package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/doctor"
)

var levelColors = map[doctor.Level]string{doctor.Fails: red, doctor.Warning: yellow, doctor.Pending: yellow, doctor.Off: dim, doctor.Note: dim}

// DoctorText tells each cause, and then in one line what is well. Asked is the one server that it is about, or "".
func (s Style) DoctorText(w io.Writer, found *doctor.Report, asked string, probed bool) {
	// Every failure is told. The rest get what is left of a screen, and less of it when nothing fails.
	room := 7
	if found.Has(doctor.Fails, doctor.Warning) {
		room = 20
	}
	var untold []doctor.Server
	for _, cause := range found.Causes {
		if room <= 0 && cause.Level != doctor.Fails && asked == "" {
			untold = append(untold, cause.Hits...)
			continue
		}
		lines := s.causeLines(cause)
		room -= len(lines)
		fmt.Fprintln(w, strings.Join(lines, "\n"))
	}
	if untold != nil {
		fmt.Fprintf(w, "There is more to say of %s; run \"mcpconf doctor --server NAME\".\n", who(untold))
	}

	worst := found.Worst()
	well := slices.DeleteFunc(slices.Clone(found.Servers), func(server doctor.Server) bool { return worst[server] != nil })
	closing := "Nothing was started; to try that, add --probe."
	if probed {
		closing = "Each was started, and answered."
	}
	// Someone may have put a server in one host's file, and look for it in another host.
	if lacking := found.HostsWithout(); lacking != nil {
		closing = "None in " + diag.List(lacking, "or") + ". " + closing
	}
	switch {
	case len(well) > 0:
		fmt.Fprintf(w, "%s %s. %s\n", s.paint(green, "ok:"), who(well), closing)
	case len(found.Causes) > 0:
	case asked != "" && found.Nearest(asked) != "":
		fmt.Fprintf(w, "No host has a server %s here; did you mean %s?\n", Plain(diag.Quote(asked)), Plain(diag.Quote(found.Nearest(asked))))
	case asked != "":
		fmt.Fprintf(w, "No host has a server %s here; \"mcpconf list\" shows those that they have.\n", Plain(diag.Quote(asked)))
	default:
		fmt.Fprintln(w, `No host has a server for this folder; "mcpconf add" adds one.`)
	}
}

// causeLines gives a fault a line for whom it hits, and one for what it is. What may be meant takes one line.
func (s Style) causeLines(cause *doctor.Cause) []string {
	head := s.paint(levelColors[cause.Level], string(cause.Level)+":") + " " + who(cause.Hits)
	places := distinct(cause.Places, func(place doctor.Place) string {
		if place.Line == 0 {
			return place.Name
		}
		return place.Name + ":" + strconv.Itoa(place.Line)
	})
	if len(places) > 3 {
		places = append(places[:2], fmt.Sprintf("%d more", len(places)-2))
	}
	if places != nil {
		head += " (" + Plain(diag.List(places, "and")) + ")"
	}
	if cause.Level != doctor.Fails && cause.Level != doctor.Warning {
		return []string{head + ": " + Plain(cause.Message)}
	}
	lines := []string{head}
	for line := range strings.SplitSeq(cause.Message, "\n") {
		lines = append(lines, gap+Plain(line))
	}
	return lines
}

// who words some servers and their hosts: "db and docs in Cursor; docs in Zed". Hosts that have the same ones share a clause.
func who(servers []doctor.Server) string {
	hostName := func(s doctor.Server) string { return s.HostName }
	var lists []string
	hostsOf := map[string][]string{}
	for _, name := range distinct(servers, hostName) {
		others := func(s doctor.Server) bool { return s.HostName != name || s.Name == "" }
		names := diag.Some(distinct(slices.DeleteFunc(slices.Clone(servers), others), func(s doctor.Server) string { return s.Name }))
		if hostsOf[names] == nil {
			lists = append(lists, names)
		}
		hostsOf[names] = append(hostsOf[names], name)
	}
	clauses := listOf(lists, func(names string) string {
		hosts := diag.List(hostsOf[names], "and")
		if names == "" || hosts == "" {
			return names + hosts
		}
		return names + " in " + hosts
	})
	return Plain(strings.Join(clauses, "; "))
}

// distinct converts each item, and keeps the first of each result.
func distinct[T any, U comparable](items []T, convert func(T) U) []U {
	var kept []U
	seen := map[U]bool{}
	for _, item := range items {
		if result := convert(item); !seen[result] {
			seen[result] = true
			kept = append(kept, result)
		}
	}
	return kept
}

// DoctorJSON writes the JSON report of "doctor".
func DoctorJSON(w io.Writer, found *doctor.Report) {
	named := func(hits []doctor.Server, name func(doctor.Server) string) []string {
		return list(slices.DeleteFunc(distinct(hits, name), func(name string) bool { return name == "" }))
	}
	causes := listOf(found.Causes, func(cause *doctor.Cause) object {
		places := distinct(cause.Places, func(place doctor.Place) doctor.Place { return place })
		return object{
			"level": cause.Level, "rule": cause.Rule, "message": cause.Message,
			"servers": named(cause.Hits, func(s doctor.Server) string { return s.Name }),
			"hosts":   named(cause.Hits, func(s doctor.Server) string { return s.Host }),
			"places":  listOf(places, func(place doctor.Place) object { return object{"path": place.Name, "line": place.Line} }),
		}
	})
	worst := found.Worst()
	servers := listOf(found.Servers, func(s doctor.Server) object {
		level := doctor.OK
		if cause := worst[s]; cause != nil {
			level = cause.Level
		}
		return object{"name": s.Name, "host": s.Host, "level": level}
	})
	writeJSON(w, object{"causes": causes, "servers": servers})
}
