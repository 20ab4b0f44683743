package model

import (
	"slices"
	"strings"
)

// preparers are the programs that scripts run before a server. None is one, unless it starts a container or another program.
var preparers = words(`cd pushd export env set unset source . eval ulimit umask trap test [ true echo printf sleep
	mkdir rm cp mv ln touch chmod chcp git nvm fnm docker podman docker-compose podman-compose`)

// MayCleanUp reports whether the line ends in a command that follows what may be the server, and so may be meant to end at once.
func (l Line) MayCleanUp() bool {
	for i, c := range l {
		runsScript := c.Inner || c.hasShell
		endsInExec := i+1 < len(l) && l[i+1].Program == "exec" // which marks the server
		if !runsScript || endsInExec {
			continue
		}
		commands := strings.Split(strings.ReplaceAll(c.script(), "&&", ";"), ";")
		if slices.ContainsFunc(commands[:len(commands)-1], mayServe) {
			return true
		}
	}
	return false
}

// script returns the text that a shell or a wrapper runs.
func (c *Call) script() string {
	var texts []string
	if c.Operand != nil {
		texts = append(texts, c.Operand.Text)
	}
	if c.Starts == Program { // a shell keeps the rest for itself
		for _, arg := range c.Args {
			texts = append(texts, arg.Text)
		}
	}
	return strings.Join(texts, " ")
}

func mayServe(command string) bool {
	command, _, _ = strings.Cut(command, ">") // without its redirections
	values := scriptWords(&Value{Text: command})
	if len(values) == 0 {
		return false
	}
	line := ParseLine(&values[0], values[1:])
	if c := line.Container(); c != nil {
		return !c.LacksInput() && c.Detach() == nil
	}
	c := line.Last()
	return c.Starts != Nothing && !slices.Contains(preparers, c.Program)
}
