package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/secret"
)

// Generation is the outcome of a command that writes configs.
type Generation struct {
	plan.Plan
	// Command is empty for "generate".
	Command string
	// Sources are those of a plan for several, whose Source is the folder above them.
	Sources []string
	// Name spells a path of the plan.
	Name func(path string) string
	// Written is set when the changes were made, and Next then says what to do.
	Written bool
	Next    string
	// Diffs asks for the diff of each change.
	Diffs bool
	// EveryLoss asks also for the losses that an unchanged target has had since it was written.
	EveryLoss bool
	// Printed is set when the only target goes to standard output.
	Printed bool
	// Ignored are the new files of the project that git ignores.
	Ignored []string
}

// say writes one line that may hold foreign text.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, Plain(fmt.Sprintf(format, args...)))
}

// GenerateText writes what needs action, then what became of each target, then what was left as it is.
func (s Style) GenerateText(w io.Writer, g Generation) {
	if !s.source(w, g) {
		return
	}
	for _, t := range g.Targets {
		if t.Action() == plan.ActionRefused {
			fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), s.file(g, t), Plain(t.Refusal))
		}
	}
	g.pins(w)
	losses := sortLosses(g)
	if g.Command != "add" {
		s.urgent(w, g, losses)
	}
	for _, t := range g.Targets {
		s.target(w, g, t)
		for _, loss := range losses.rest {
			if !g.isCommon(loss) && slices.Contains(loss.paths, t.Path) {
				s.loss(w, loss, "")
			}
		}
	}
	common := slices.DeleteFunc(losses.rest, func(loss foldedLoss) bool { return !g.isCommon(loss) })
	if len(common) > 0 {
		say(w, "In each of them:")
	}
	for _, loss := range common {
		s.loss(w, loss, "")
	}
	for _, change := range g.Record {
		s.record(w, g, change)
	}
	if len(g.Targets) == 0 && g.Command == "" {
		say(w, `There is no target but the source itself; name hosts with --to, or under "sync.to".`)
	}
	if len(losses.labelled) > 0 {
		say(w, "Descriptions and labels are not carried over, for %s.", diag.Some(losses.labelled))
	}
	if losses.unlisted > 0 {
		say(w, "Unchanged files have %s approximated or dropped; --dry-run lists them.", diag.Count(losses.unlisted, "setting"))
	}
	if g.Registry != "" && g.Refusal == "" {
		say(w, "The record is from %s", g.Registry)
	}
	if g.Command == "add" { // it ends with what is left to do
		s.urgent(w, g, losses)
		s.findings(w, g)
	}
	g.tellOfRest(w)
}

// source writes the opening line, and reports whether there is more to say.
func (s Style) source(w io.Writer, g Generation) bool {
	source := s.paint(bold, Plain(g.Name(g.Source)))
	switch {
	case g.Source == "":
	case g.Refusal != "":
		fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), source, Plain(g.Refusal))
		return false
	case g.Sources != nil && len(g.Sources) == 0:
		say(w, `No .mcpconf.json under this folder sets "sync.from", so there is nothing to write.`)
		return false
	case g.Sources != nil:
		say(w, "From %s", g.names(g.Sources))
	case g.Command != "":
		fmt.Fprintf(w, "The source is %s (%s).\n", source, host.NameOf(g.Host))
	case len(g.Servers) == 0 && len(g.Targets) == 0:
		fmt.Fprintf(w, "%s has no servers, so there is nothing to write.\n", source)
		return false
	default:
		fmt.Fprintf(w, "From %s (%s): %s\n", source, host.NameOf(g.Host), diag.Count(len(g.Servers), "server"))
	}
	return true
}

// urgent writes what the user has to do by hand.
func (s Style) urgent(w io.Writer, g Generation, losses sortedLosses) {
	if len(losses.urgent) > 0 {
		fmt.Fprintln(w, s.paint(bold, "Needs your attention:"))
	}
	for _, loss := range losses.urgent {
		if g.isCommon(loss) || g.Printed {
			s.loss(w, loss, "")
		} else {
			s.loss(w, loss, g.names(loss.paths))
		}
	}
	if g.RecordFault != "" {
		say(w, "%s.", g.RecordFault)
	}
	for _, note := range g.Notes {
		say(w, "%s", note)
	}
	if len(losses.variables) > 0 {
		say(w, "Set in the environment: %s", strings.Join(losses.variables, ", "))
	}
	for _, mention := range g.Mentions {
		say(w, "%s:%d still names %s; edit it by hand", g.Name(mention.Path), mention.Line, g.Servers[0])
	}
}

// isCommon reports whether each of several targets has a loss.
func (g Generation) isCommon(loss foldedLoss) bool {
	return len(g.Targets) > 1 && len(loss.paths) == len(g.Targets)
}

// tellOfRest names what the command has left as it is.
func (g Generation) tellOfRest(w io.Writer) {
	for _, c := range g.Conflicts {
		if len(c.Excepted) > 0 {
			hosts := listOf(c.Excepted, host.NameOf)
			say(w, `%s is under "sync.except" for %s: %s`, c.Server, strings.Join(hosts, ", "), c.Message)
			ConflictValues(w, c)
		}
	}
	for _, t := range g.Targets {
		if own := slices.Concat(t.OwnServers, partsOf(t.OwnParts)); len(own) > 0 && g.Command == "" {
			say(w, "In %s, and not in the source: %s", g.Name(t.Path), strings.Join(own, ", "))
		}
	}
	if len(g.Ignored) > 0 {
		say(w, "Ignored by git, so your team will not get it from you: %s", g.names(g.Ignored))
	}
	left := listOf(g.LeftOut, func(to plan.Destination) string { return to.Path })
	switch {
	case len(left) == 0:
	case g.Command == "":
		say(w, "Left out: %s; --to existing takes every host that has a file.", g.names(left))
	case g.Command == "remove" || g.Command == "rename":
		say(w, "Left out, and still with %s: %s", g.Servers[0], g.names(left))
	case g.Command == "pin" || g.Command == "update":
		say(w, "Left out: %s; --file takes one of those.", g.names(left))
	default:
		say(w, "Left out: %s", g.names(left))
	}
	if g.Next != "" {
		say(w, "Next: %s.", g.Next)
	}
}

// ConflictValues writes a line for each copy of a server that has settings of its own.
func ConflictValues(w io.Writer, c plan.Conflict) {
	for _, h := range host.All {
		if values := c.Values[h.ID]; len(values) > 0 {
			say(w, "  in %s: %s", h.Name, strings.Join(values, ", "))
		}
	}
}

func (g Generation) names(paths []string) string { return strings.Join(listOf(paths, g.Name), ", ") }

func (s Style) file(g Generation, t plan.Target) string {
	if t.Host == "" || t.Host == "mcpconf" {
		return s.paint(bold, Plain(g.Name(t.Path)))
	}
	return fmt.Sprintf("%s (%s)", s.paint(bold, Plain(g.Name(t.Path))), host.NameOf(t.Host))
}

// touched names the entries that a target's changes touch.
func touched(t plan.Target) string {
	var parts []string
	add := func(label string, names []string) {
		if len(names) > 0 {
			parts = append(parts, label+": "+strings.Join(names, ", "))
		}
	}
	add("new", t.Added)
	add("changed", t.Updated)
	add("removed", slices.Concat(t.Removed, partsOf(t.RemovedParts)))
	return strings.Join(parts, "; ")
}

func partsOf(parts []plan.ServerPart) []string { return listOf(parts, plan.ServerPart.String) }

func recordAction(change plan.Change) plan.Action {
	if change.Create {
		return plan.ActionCreate
	}
	return plan.ActionUpdate
}

func (s Style) record(w io.Writer, g Generation, change plan.Change) {
	verb := plannedVerbs[recordAction(change)]
	if g.Written {
		verb = s.paint(green, doneVerbs[recordAction(change)])
	}
	detail := ""
	if change.Create {
		detail = ", which lists what the source has had"
	}
	if change.Create && !slices.ContainsFunc(g.Targets, func(t plan.Target) bool { return t.User }) {
		detail += "; commit it"
	}
	fmt.Fprintf(w, "%s %s%s\n", verb, s.paint(bold, Plain(g.Name(change.Path))), detail)
}

var (
	doneVerbs    = map[plan.Action]string{plan.ActionCreate: "Created", plan.ActionUpdate: "Updated", plan.ActionUnchanged: "Unchanged"}
	plannedVerbs = map[plan.Action]string{plan.ActionCreate: "Would create", plan.ActionUpdate: "Would update", plan.ActionUnchanged: "Unchanged"}
)

func (s Style) target(w io.Writer, g Generation, t plan.Target) {
	detail := ": " + diag.Count(len(t.Servers), "server")
	switch {
	case g.Command == "rename" && len(t.Added) > 0:
		detail = ": " + t.Removed[0] + " is now " + t.Added[0]
	case g.Command != "" && touched(t) == "":
		detail = ""
	case g.Command != "":
		detail = ", " + touched(t)
	case t.Action() == plan.ActionUpdate:
		detail += " (" + touched(t) + ")"
	}
	switch {
	case t.Action() == plan.ActionRefused:
	case g.Printed:
		fmt.Fprintf(w, "For %s%s\n", host.NameOf(t.Host), Plain(detail))
	case g.Written:
		fmt.Fprintf(w, "%s %s%s\n", s.paint(green, doneVerbs[t.Action()]), s.file(g, t), Plain(detail))
	default:
		fmt.Fprintf(w, "%s %s%s\n", plannedVerbs[t.Action()], s.file(g, t), Plain(detail))
	}
}

func (s Style) loss(w io.Writer, loss foldedLoss, files string) {
	subject := cmp.Or(loss.servers, files)
	if loss.servers != "" && files != "" {
		subject = loss.servers + " in " + files
	}
	if subject != "" {
		subject += ": "
	}
	fmt.Fprintf(w, "  %s %s\n", s.paint(yellow, string(loss.kind)+":"), Plain(subject+loss.message))
}

func partJSON(part plan.ServerPart) object {
	return object{"server": part.Server, "kind": part.Kind, "name": secret.Redact(part.Name)}
}

// GenerateJSON writes the JSON report of a command that writes configs.
func GenerateJSON(w io.Writer, g Generation) {
	type loss struct {
		Server  string `json:"server"`
		Kind    string `json:"kind"`
		Pointer string `json:"pointer"`
		Message string `json:"message"`
	}
	type file struct {
		Path    string    `json:"path"`
		Host    string    `json:"host"`
		Servers []string  `json:"servers"`
		Refusal string    `json:"refusal,omitempty"`
		Code    plan.Code `json:"refusalCode,omitempty"`
	}
	type target struct {
		file
		Action       string   `json:"action"`
		Added        []string `json:"added"`
		Updated      []string `json:"updated"`
		Removed      []string `json:"removed"`
		Own          []string `json:"ownServers"`
		Started      []string `json:"stillStarted"`
		Stale        []string `json:"stale"`
		RemovedParts []object `json:"removedParts"`
		OwnParts     []object `json:"ownParts"`
		Losses       []loss   `json:"losses"`
		Variables    []string `json:"variables"`
		Diff         string   `json:"diff,omitempty"`
		Text         string   `json:"text,omitempty"`
	}

	targets := []target{}
	for _, t := range g.Targets {
		out := target{
			file:   file{g.Name(t.Path), t.Host, list(t.Servers), t.Refusal, t.Code},
			Action: string(t.Action()),
			Added:  list(t.Added), Updated: list(t.Updated), Removed: list(t.Removed),
			Own: list(t.OwnServers), Started: list(t.StillStarted), Stale: list(t.Stale),
			RemovedParts: listOf(t.RemovedParts, partJSON), OwnParts: listOf(t.OwnParts, partJSON),
			Losses: []loss{}, Variables: list(t.Variables),
		}
		for _, l := range t.Losses {
			out.Losses = append(out.Losses, loss{l.Server, string(l.Kind), l.Pointer(), l.Message})
		}
		for _, change := range t.Changes {
			if g.Diffs {
				out.Diff += Unified(g.Name(change.Path), change)
			}
			if g.Printed {
				out.Text += change.After
			}
		}
		targets = append(targets, out)
	}
	leftOut := listOf(g.LeftOut, func(to plan.Destination) object {
		return object{"path": g.Name(to.Path), "host": to.Host}
	})
	report := object{"targets": targets, "written": g.Written, "leftOut": leftOut, "ignored": listOf(g.Ignored, g.Name)}
	report["notes"] = list(g.Notes)
	report["records"] = listOf(g.Record, func(c plan.Change) object { return object{"path": g.Name(c.Path), "action": recordAction(c)} })
	if g.RecordFault != "" {
		report["recordFault"] = g.RecordFault
	}
	switch g.Command {
	case "add":
		g.addToJSON(report)
	case "pin", "update":
		report["pins"] = listOf(g.Pins, g.pinObject)
	case "init":
		report["differences"] = listOf(g.Conflicts, func(c plan.Conflict) object {
			return object{"server": c.Server, "hosts": list(c.Hosts), "excepted": list(c.Excepted), "message": c.Message, "values": c.Values}
		})
	case "remove", "rename":
		report["mentions"] = listOf(g.Mentions, func(m plan.Mention) object {
			return object{"path": g.Name(m.Path), "line": m.Line}
		})
	}
	if g.Sources != nil {
		report["sources"] = listOf(g.Sources, g.Name)
	}
	if g.Source != "" {
		report["source"] = file{g.Name(g.Source), g.Host, list(g.Servers), g.Refusal, g.Code}
	} else if g.Refusal != "" {
		report["refusal"] = g.Refusal
		report["refusalCode"] = g.Code
	}
	writeJSON(w, report)
}
