package diag

// Effect is what a host does about a mistake.
type Effect uint8

// The effects. The zero value makes no claim about the host.
const (
	Unverified   Effect = iota
	Accepts             // no mistake in this host
	Tolerates           // against the host's rules, yet it works
	Ignores             // the setting is lost
	Unusable            // the server cannot work, however the host reacts
	FailsToStart        // the server is listed, and fails
	SkipsServer
	LoadsNothing
	RejectsFile
)

var effectNames = map[string]Effect{
	"unverified": Unverified, "tolerates": Tolerates, "ignores": Ignores,
	"fails-to-start": FailsToStart, "skips-server": SkipsServer, "loads-nothing": LoadsNothing, "rejects-file": RejectsFile,
}

// EffectNamed reads the "x-effect" annotation of a schema.
func EffectNamed(name string, otherwise Effect) Effect {
	if effect, ok := effectNames[name]; ok {
		return effect
	}
	return otherwise
}

// Fatal reports whether the server at fault does not run.
func (e Effect) Fatal() bool { return e >= Unusable }

// OrUnusable is e for a mistake that no host could get round.
func (e Effect) OrUnusable() Effect { return max(e, Unusable) }

// Severity is Error for a fatal effect, and otherwise Warning.
func (e Effect) Severity() Severity {
	if e.Fatal() {
		return Error
	}
	return Warning
}

// Consequence continues a sentence that names a mistake. Server is a phrase such as `server "db"`.
func (e Effect) Consequence(host, server string) string { return e.Link(e.Outcome(host, server)) }

// Outcome words the effect as a clause, or is empty when the effect makes no claim.
func (e Effect) Outcome(host, server string) string {
	switch e {
	case Tolerates:
		return host + " still loads it"
	case Ignores:
		return host + " ignores it"
	case Unusable:
		return server + " cannot work"
	case FailsToStart:
		return host + " cannot start " + server
	case SkipsServer:
		return host + " skips " + server
	case LoadsNothing:
		return host + " loads no servers from this file"
	case RejectsFile:
		return host + " rejects the whole file"
	}
	return ""
}

// Link makes an outcome fit to follow the mistake that has this effect.
func (e Effect) Link(outcome string) string {
	switch {
	case outcome == "":
		return ""
	case e == Tolerates:
		return ", though " + outcome
	}
	return ", so " + outcome
}

// LosesFile reports whether the other servers of the file are lost too.
func (e Effect) LosesFile() bool { return e >= LoadsNothing }
