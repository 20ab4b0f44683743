package report

import (
	"io"

	"mcpconf/analysis/plan"
)

// pins writes what becomes of each package, under "pin" and "update".
func (g Generation) pins(w io.Writer) {
	isAboutPins := g.Command == "pin" || g.Command == "update"
	if !isAboutPins || g.Refusal != "" {
		return
	}
	for _, line := range g.PinLines() {
		say(w, "%s", line)
	}
}

func (g Generation) pinObject(pin plan.Pin) object {
	return object{
		"server": pin.Server, "package": pin.Package, "from": pin.From, "to": pin.To, "state": pin.State, "reason": pin.Reason,
		"warnings": list(pin.Warnings), "paths": listOf(pin.Paths, g.Name),
	}
}
