package model

import "slices"

// Calls returns every program that an entry may start: in any wrapper, in any step of a script, and among another program's arguments.
func (s *Server) Calls() []*Call {
	if s.HoldsCommandLine() { // some hosts split it
		return splitLine(*s.Value(Command), s.Values(Args)).calls(mostCalls)
	}
	return s.Line().calls(mostCalls)
}

// splitLine parses a command line that is written as one string.
func splitLine(line Value, args []Value) Line {
	return ParseLine(&Value{Text: "cmd"}, slices.Concat([]Value{{Text: "/c"}, line}, args))
}

func (l Line) calls(depth int) (all []*Call) {
	if len(l) == 0 || depth == 0 {
		return nil
	}
	for i := range l {
		all = append(all, &l[i])
		for _, step := range l[i].Steps {
			if len(step.Words) > 0 {
				all = append(all, ParseLine(&step.Words[0], step.Words[1:]).calls(depth-1)...)
			}
		}
		if l[i].Steps != nil {
			return all // the rest of the line is the last step
		}
	}
	return append(all, l.Last().wrapped().calls(depth-1)...)
}

var (
	fetchers = words("npx npm bunx bun pnpm pnpx yarn uvx uv pipx docker podman")
	// mentioners take a program's name, and do not start it.
	mentioners = words("echo printf which where type command hash test [ pgrep pkill grep")
)

// wrapped returns the launch that a program has among its arguments, as in "op run -- npx notes" and `supergateway --stdio "npx notes"`.
func (c *Call) wrapped() Line {
	if c.Starts == Image || c.Starts == Nothing || slices.Contains(mentioners, c.Program) { // an image has its own packages
		return nil
	}
	previous := ""
	for i, arg := range c.Args {
		if previous == "--stdio" && IsCommandLine(arg.Text) {
			return splitLine(arg, nil)
		}
		isOptionsValue := IsBareOption(previous) && previous != "--" // as in "--runner npx"
		if !isOptionsValue && slices.Contains(fetchers, ProgramName(arg.Text)) {
			return ParseLine(&c.Args[i], c.Args[i+1:])
		}
		previous = arg.Text
	}
	return nil
}
