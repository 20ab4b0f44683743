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
		if !c.Inner && !c.hasShell || i+1 < len(l) && l[i+1].Program == "exec" {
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
	for i := 0; i < len(c.Args) && c.Starts == Program; i++ { // a shell keeps the rest for itself
		texts = append(texts, c.Args[i].Text)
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
		isAttached := c.Terminal != NeedsInput || c.Option("-i", "--interactive") != nil
		return isAttached && c.Option("-d", "--detach") == nil
	}
	c := line.Last()
	return c.Starts != Nothing && !slices.Contains(preparers, c.Program)
}
