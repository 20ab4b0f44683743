package plan

// Code is the kind of a refusal, spelt as in reports. Programs go by it, as the words may change.
type Code string

// The codes.
const (
	InvalidSource Code = "invalid-source"
	PrivateSource Code = "private-source"
	InvalidTarget Code = "invalid-target" // the file is broken, or takes no servers
	CannotMerge   Code = "cannot-merge"
	NotWritable   Code = "not-writable" // the file is read-only, locked, a link that leads away, or has just changed
	Harmful       Code = "harmful"
	UnknownServer Code = "unknown-server"
	ServerRefused Code = "server-refused" // the server, or its name, cannot be used as asked
)

// Refused returns a target to which nothing may be written.
func Refused(to Destination, code Code, why string) Target {
	return Target{Destination: to, Refusal: why, Code: code}
}

// refused returns a plan of which nothing may be written. With no reason, it is not refused.
func (p Plan) refused(code Code, why string) Plan {
	if why != "" {
		p.Refusal = why
		p.Code = code
	}
	return p
}
