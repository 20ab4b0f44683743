package model

// Role is what a field means, whatever key a host keeps it under. Roles combine into sets with |.
type Role uint32

// The roles.
const (
	Type Role = 1 << iota
	Command
	Args
	Env
	EnvFile
	Cwd
	URL
	Headers
	HeadersHelper
	Enabled
	StartupTimeout
	CallTimeout
	AllowTools
	DenyTools
	Approve // tools that run unasked, or trust in the whole server
	ClientID
	ClientSecret
	Scopes
	CallbackPort
	RedirectURI
	Description
	Prefix // put before each tool's name
	Token  // a credential that the host sends as a header

	// A host that expands nothing may take the names of variables instead.
	EnvNames    // variables passed on to the server
	HeaderNames // headers, each with the variable that holds its value
	TokenName   // the variable that holds a bearer token
)

// Sets of roles.
const (
	AnyRole = ^Role(0)
	// Launching holds what is needed to start or dial a server.
	Launching = Command | Args | Env | URL | Headers
	Timeouts  = StartupTimeout | CallTimeout
	OAuth     = ClientID | ClientSecret | Scopes | CallbackPort | RedirectURI
	// Naming holds the roles whose values are names of variables.
	Naming = EnvNames | HeaderNames | TokenName
	// Expandable holds the roles in which people write variables.
	Expandable = Launching | EnvFile | Cwd | ClientID | ClientSecret | Scopes | RedirectURI | Prefix | Token | Naming
)

// Has reports whether the two sets share a role.
func (r Role) Has(other Role) bool { return r&other != 0 }
