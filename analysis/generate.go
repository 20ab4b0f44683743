package analysis

// GenerateOptions say what [Project.Generate] writes.
type GenerateOptions struct {
	// To lists host ids. When empty, it is "sync.to" of the settings, or else the main hosts.
	To []string
	// Servers limits the plan to these servers of the source.
	Servers []string
	// Prune removes the servers, variables and headers that only a target has.
	Prune bool
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
	// User writes each host's user-level file.
	User bool
	// Out is the path of the only target. With "-", the target is planned as a new file of that name.
	Out string
}

// Plan is what generating would do. Nothing may be written unless Refusal is
// empty and no target is refused.
type Plan struct {
	// Source is the path of the file or folder, Host its host, and Servers the names in it.
	Source, Host string
	Servers      []string
	// Refusal says why the source cannot be used.
	Refusal string
	Targets []Target
}

// Target is the plan for one host.
type Target struct {
	Host string
	// Path is the file, or the folder for a host that keeps one file for each server.
	Path string
	// Action is "create", "update", "unchanged" or "refused".
	Action string
	// Refusal says why a target is refused.
	Refusal string
	// Servers are those of the source that the target holds afterwards.
	Servers []string
	Losses  []Loss
	// Variables are the environment variables that the user now has to set.
	Variables []string
	Changes   []Change
}

// Loss is something that does not arrive as it left.
type Loss struct {
	Server string
	// Kind is "approximated", "dropped", "manual" or "skipped".
	Kind string
	// Pointer is the JSON pointer of the setting in the source.
	Pointer string
	Message string
}

// Destination is a host that a file can be generated for.
type Destination struct {
	Host, Name string
	// Path is where the host's config goes; Label is the same for a person: ".cursor/mcp.json", "~/.codeium/windsurf/mcp_config.json".
	Path, Label string
	// User is set for a host with no project file, whose Path is the user-level one.
	Main, Exists, User bool
}

// Generate plans other hosts' configs from a file, or from an Agenstra folder.
// The error is for wrong options and unreadable files.
func (p *Project) Generate(source string, options GenerateOptions) (Plan, error) {
	return Plan{}, errPending
}

// Destinations lists every other host that the file can be generated for, without planning anything.
func (p *Project) Destinations(source string) []Destination { return nil }

// SyncSource returns the path that "sync.from" names in the settings for a folder, or "".
func (p *Project) SyncSource(folder string) string { return "" }

// SetUpSync returns the change to the settings that makes the file the source of the project's other configs.
func (p *Project) SetUpSync(source string) (Change, error) { return Change{}, errPending }
