package rule

import (
	"fmt"
	"math"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var timeoutUnit = &Rule{
	ID:      "timeout-unit",
	Summary: "A timeout looks like one in the other unit: seconds, or milliseconds.",
	Server: func(p *Pass, s *model.Server) {
		for _, field := range s.Fields() {
			if field.Unit == 0 || field.Duration == 0 || p.Claimed(field.Node) {
				continue
			}
			n := field.Node
			amount := float64(field.Duration) / float64(field.Unit)
			ceiling := p.Host.On.TimeoutCeiling
			switch {
			case field.Unit == time.Millisecond && field.Duration < time.Second:
				p.Claim(n)
				reportTooShort(p, field, amount)
			case field.Unit == time.Second && field.Duration > time.Hour && math.Mod(amount, 1000) == 0:
				p.Claim(n)
				p.Warn(n, "%s is in seconds, so this is %.1f hours", diag.Label(n), field.Duration.Hours()).
					Advise("for %g seconds use %g", amount/1000, amount/1000).Set(Unsafe, fmt.Sprintf("Change to %g", amount/1000), amount/1000)
			case ceiling != 0 && field.Duration > ceiling:
				p.Claim(n)
				p.Warn(n, "%s cuts %s down to %g seconds", p.Host.Name, diag.Label(n), ceiling.Seconds())
			}
		}
	},
}

func reportTooShort(p *Pass, field model.Field, amount float64) {
	report := p.Warn
	outcome := fmt.Sprintf("this is only %g seconds", field.Duration.Seconds())
	switch {
	case p.neverStarts() && amount >= 100:
		return
	case p.neverStarts():
		report = p.Note
	case field.Duration < p.Host.On.TimeoutFloor:
		outcome = fmt.Sprintf("%s ignores a value under %d", p.Host.Name, p.Host.On.TimeoutFloor.Milliseconds())
	}
	var meant any = int(amount * 1000)
	if field.Node.Kind == syntax.String {
		meant = fmt.Sprint(meant)
	}
	report(field.Node, "%s is in milliseconds, and %s", diag.Label(field.Node), outcome).
		Advise("for %g seconds use %.0f", amount, amount*1000).Set(Unsafe, fmt.Sprintf("Change to %.0f", amount*1000), meant)
}
