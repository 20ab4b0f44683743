package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/plan"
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
}

// GenerateText writes what needs action, then what became of each target, then what was left as it is.
func (s Style) GenerateText(w io.Writer, g Generation) {
	say := func(format string, args ...any) { fmt.Fprintln(w, Plain(fmt.Sprintf(format, args...))) }
	source := s.paint(bold, Plain(g.Name(g.Source)))
	switch {
	case g.Source == "":
	case g.Refusal != "":
		fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), source, Plain(g.Refusal))
		return
	case g.Sources != nil && len(g.Sources) == 0:
		say(`No .mcpconf.json under this folder sets "sync.from", so there is nothing to write.`)
		return
	case g.Sources != nil:
		say("From %s", g.names(g.Sources))
	case g.Command != "":
		fmt.Fprintf(w, "The source is %s (%s).\n", source, host.NameOf(g.Host))
	case len(g.Servers) == 0:
		fmt.Fprintf(w, "%s has no servers, so there is nothing to write.\n", source)
		return
	default:
		fmt.Fprintf(w, "From %s (%s): %s\n", source, host.NameOf(g.Host), Count(len(g.Servers), "server"))
	}
	for _, t := range g.Targets {
		if t.Action() == plan.ActionRefused {
			fmt.Fprintf(w, "%s %s: %s\n", s.paint(red, "Refused"), s.file(g, t), Plain(t.Refusal))
		}
	}
	losses := sortLosses(g)
	isCommon := func(loss foldedLoss) bool { return len(loss.paths) == len(g.Targets) && len(g.Targets) > 1 }
	if len(losses.urgent) > 0 {
		fmt.Fprintln(w, s.paint(bold, "Needs your attention:"))
	}
	for _, loss := range losses.urgent {
		if isCommon(loss) || g.Printed {
			s.loss(w, loss, "")
		} else {
			s.loss(w, loss, " in "+g.names(loss.paths))
		}
	}
	if len(losses.variables) > 0 {
		say("Set in the environment: %s", strings.Join(losses.variables, ", "))
	}
	for _, mention := range g.Mentions {
		say("%s:%d still names %s; edit it by hand", g.Name(mention.Path), mention.Line, g.Servers[0])
	}
	for _, t := range g.Targets {
		s.target(w, g, t)
		for _, loss := range losses.rest {
			if !isCommon(loss) && slices.Contains(loss.paths, t.Path) {
				s.loss(w, loss, "")
			}
		}
	}
	for i, loss := range slices.DeleteFunc(losses.rest, func(loss foldedLoss) bool { return !isCommon(loss) }) {
		if i == 0 {
			say("In each of them:")
		}
		s.loss(w, loss, "")
	}
	if len(g.Targets) == 0 && g.Command == "" {
		say(`There is no target but the source itself; name hosts with --to, or under "sync.to".`)
	}
	if len(losses.labelled) > 0 {
		say("Descriptions and labels are not carried over, for %s.", some(losses.labelled))
	}
	if losses.unlisted > 0 {
		say("Unchanged files have %s approximated or dropped; --dry-run lists them.", Count(losses.unlisted, "setting"))
	}
	g.tellOfRest(say)
}

// tellOfRest names what the command has left as it is.
func (g Generation) tellOfRest(say func(format string, args ...any)) {
	for _, c := range g.Conflicts {
		if len(c.Excepted) > 0 {
			hosts := make([]string, len(c.Excepted))
			for i, id := range c.Excepted {
				hosts[i] = host.NameOf(id)
			}
			say(`%s is under "sync.except" for %s: %s`, c.Server, strings.Join(hosts, ", "), c.Message)
		}
	}
	for _, t := range g.Targets {
		if len(t.OwnServers) > 0 {
			say("In %s, and not in the source: %s", g.Name(t.Path), strings.Join(t.OwnServers, ", "))
		}
	}
	var left []string
	for _, to := range g.LeftOut {
		left = append(left, to.Path)
	}
	switch {
	case len(left) == 0:
	case g.Command == "":
		say("Left out: %s; --to existing takes every host that has a file.", g.names(left))
	case g.Command == "remove" || g.Command == "rename":
		say("Left out, and still with %s: %s", g.Servers[0], g.names(left))
	default:
		say("Left out: %s", g.names(left))
	}
	if g.Next != "" {
		say("Next: %s.", g.Next)
	}
}

func (g Generation) names(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = g.Name(path)
	}
	return strings.Join(names, ", ")
}

func (s Style) file(g Generation, t plan.Target) string {
	if t.Host == "" || t.Host == "mcpconf" {
		return s.paint(bold, Plain(g.Name(t.Path)))
	}
	return fmt.Sprintf("%s (%s)", s.paint(bold, Plain(g.Name(t.Path))), host.NameOf(t.Host))
}

// touched names the entries that a target's changes touch.
func touched(t plan.Target) string {
	var parts []string
	for i, names := range [][]string{t.Added, t.Updated, t.Removed} {
		if len(names) > 0 {
			parts = append(parts, []string{"new", "changed", "removed"}[i]+": "+strings.Join(names, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

var (
	doneVerbs    = map[plan.Action]string{plan.ActionCreate: "Created", plan.ActionUpdate: "Updated", plan.ActionUnchanged: "Unchanged"}
	plannedVerbs = map[plan.Action]string{plan.ActionCreate: "Would create", plan.ActionUpdate: "Would update", plan.ActionUnchanged: "Unchanged"}
)

func (s Style) target(w io.Writer, g Generation, t plan.Target) {
	detail := ": " + Count(len(t.Servers), "server")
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

func (s Style) loss(w io.Writer, loss foldedLoss, where string) {
	subject := strings.TrimPrefix(loss.servers+where, " in ")
	if subject != "" {
		subject += ": "
	}
	fmt.Fprintf(w, "  %s %s\n", s.paint(yellow, loss.kind+":"), Plain(subject+loss.message))
}
