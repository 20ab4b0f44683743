package codec

import (
	"math"
	"time"

	"mcpconf/analysis/model"
)

var limited = map[model.Role]string{model.StartupTimeout: "start-up", model.CallTimeout: "tool calls"}

// timeout writes one of the two limits. Either host may have one key for both, a key for each, or a key for only one.
func (e *encoder) timeout(setting *Setting, b Binding, bound bool) {
	label := e.spec.label(setting.Node)
	otherRole := model.Timeouts &^ setting.Role
	other := e.spec.Setting(otherRole)
	otherKey, otherBound := e.binding(otherRole)
	oneInSource := other != nil && other.Node == setting.Node
	length := setting.Duration
	switch {
	case !bound && oneInSource && otherBound:
		e.lose(Approximated, setting.Node, "%s limits only %s in %s, and not %s", label, limited[otherRole], e.host.Name, limited[setting.Role])
		return
	case !bound && oneInSource && setting.Role == model.StartupTimeout:
		return // said once, for the calls
	case !bound:
		e.lose(Dropped, setting.Node, "%s has no counterpart in %s, which keeps its own limit", label, e.host.Name)
		return
	case otherKey.Path != b.Path:
	case other == nil:
		e.lose(Approximated, setting.Node, "%s also limits %s in %s; check that it is long enough for that", label, limited[otherRole], e.host.Name)
	case other.Duration > length:
		e.lose(Approximated, setting.Node, "%s grows to %s, as %s has one limit for start-up and tool calls", label, other.Duration, e.host.Name)
		return
	case oneInSource && setting.Role == model.StartupTimeout:
		return
	}

	if ceiling := e.host.On.TimeoutCeiling; ceiling > 0 {
		length = min(length, ceiling)
	}
	amount := Amount(max(length, e.host.On.TimeoutFloor), b)
	if written := time.Duration(math.Round(amount * float64(b.Unit))); (written - setting.Duration).Abs() >= time.Millisecond {
		e.lose(Approximated, setting.Node, "%s becomes %s, the nearest that %s takes", label, written, e.host.Name)
	}
	e.put(b.Keys, b.Number(amount))
}

// Amount returns the number that a key takes for a length of time: a whole one, as not every host reads fractions.
func Amount(length time.Duration, b Binding) float64 {
	amount := max(1, math.Ceil(float64(length.Round(time.Millisecond))/float64(b.Unit)))
	if b.Schema == nil {
		return amount
	}
	if b.Schema.Minimum != nil {
		amount = max(amount, *b.Schema.Minimum)
	}
	if b.Schema.Maximum != nil {
		amount = min(amount, *b.Schema.Maximum)
	}
	return amount
}
