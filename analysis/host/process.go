package host

import (
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

// Inheritance is how much of the host's environment a server gets.
type Inheritance uint8

// The kinds of inheritance.
const (
	InheritsAll       Inheritance = iota
	InheritsBasics                // HOME, PATH, USER and the like
	InheritsNoSecrets             // all but names such as *TOKEN* and *KEY*
)

var (
	// basics are what the MCP SDKs pass on by default, on Unix and on Windows.
	basics = strings.Fields(`HOME LOGNAME PATH SHELL TERM USER APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT
		PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE`)
	credentialWords = strings.Fields("TOKEN SECRET PASSWORD PASSWD KEY AUTH CREDENTIAL CREDS PRIVATE CERT")
)

// Passes reports whether a variable of the host's own environment reaches a server.
func (i Inheritance) Passes(name string) bool {
	switch i {
	case InheritsBasics:
		return slices.Contains(basics, name)
	case InheritsNoSecrets:
		return !slices.ContainsFunc(credentialWords, func(word string) bool { return strings.Contains(strings.ToUpper(name), word) })
	}
	return true
}

// Start is who starts the servers of a file, and how.
type Start uint8

// The ways of starting.
const (
	Undocumented Start = iota // a shell may come between
	Directly                  // the host runs the command itself, without a shell
	ByOthers                  // the tool only writes the configs of hosts that run it
	Never                     // nothing is known to start the servers
)

// Failure is the effect of an entry that passes the host's checks and cannot work.
func (s Start) Failure() diag.Effect {
	switch s {
	case Directly:
		return diag.FailsToStart
	case Never:
		return diag.Unverified
	}
	return diag.Unusable
}

// BadCommand is the effect of a command that only a shell could run.
func (s Start) BadCommand() diag.Effect {
	if s == Undocumented {
		return diag.Unverified
	}
	return s.Failure()
}

// Process says how the host starts a local server.
type Process struct {
	Start    Start
	Inherits Inheritance
	// StartLimit is how long the host waits by default, or zero when that is not known.
	StartLimit time.Duration
	// ProjectVariable is set to the project folder for the server.
	ProjectVariable string
	// DroppedEnv lists the names that the host removes from an entry's environment.
	DroppedEnv []string
	// Unanchored holds the roles in which a relative path does not start from the project.
	Unanchored model.Role
	// StartLimitVariable overrides StartLimit, in milliseconds.
	StartLimitVariable string
	// StartLimitKey, in the root of a file, overrides StartLimit. An entry's own key with its Role overrides that.
	StartLimitKey Key
	// Desktop is set when the host is usually started without a shell, and so with a shorter PATH.
	Desktop bool
	// AppendsPath is set when an entry's PATH goes after the inherited one, and does not replace it.
	AppendsPath bool
	// OneLineEnvValues is set when a quoted value in an environment file ends with its line.
	OneLineEnvValues bool
	// Client is what the host demands of a server's answers.
	Client Client
	// SkipsLogin reports whether an entry makes the host fail where it would offer a login.
	SkipsLogin func(s *model.Server) bool
	// Elsewhere is set when the servers run in a container, so that what this machine lacks says nothing.
	Elsewhere bool
	// HTTPFirst is set when even a server that is declared as SSE is tried with Streamable HTTP first.
	HTTPFirst bool
	Helper    Helper
}

// Helper says what the command that prints a server's headers finds in its environment.
type Helper struct {
	// NameVariable and URLVariable are set to those of the server.
	NameVariable, URLVariable string
	// NamesKey is the key of an entry that lists more variables to pass on.
	NamesKey  string
	NoSecrets bool
}

// ClientFor returns what the host demands of one server.
func (p *Process) ClientFor(s *model.Server) Client {
	const newest = "2026-07-28"
	client := p.Client
	client.NoLogin = p.SkipsLogin != nil && p.SkipsLogin(s)
	if chosen := s.Node.Get(client.ProtocolKey).Str(); chosen == "auto" || chosen == newest {
		client.Protocol = newest
		client.Pinned = chosen == newest
	}
	return client
}

// Client says what a host demands of a server. It is zero for a host of which that is not known.
type Client struct {
	// Protocol is the newest version of MCP that the host speaks.
	Protocol string
	// ProtocolKey is the key with which an entry chooses: "legacy", which is Protocol, "auto", or the one version to speak.
	ProtocolKey string
	// Pinned is set when this entry has the host speak nothing but Protocol.
	Pinned bool
	// ChecksHandshake is set when an invalid answer to "initialize" fails the server.
	ChecksHandshake bool
	// An invalid tool is left out, or fails its server. RepairsTools is set when a list of tools
	// may have null for an optional field, and true or false for the schema of a property.
	DropsInvalidTools, FailsOnInvalidTool, RepairsTools bool
	// FollowsEmptyCursor is set when an empty "nextCursor" ends no list, even before MCP 2026-07-28 demanded that.
	// EndsAtRepeatedCursor is set when one that was seen before ends the list, and does not fail it.
	FollowsEmptyCursor, EndsAtRepeatedCursor bool
	// A host logs in on status 401, and on a 403 that asks for more scope. LogsInOnAny403 is set when
	// it does so on every 403, and NoLogin when this entry keeps it from logging in at all.
	LogsInOnAny403, NoLogin bool
}
