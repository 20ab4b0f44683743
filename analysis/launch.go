package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/rule"
)

// Environment is what a host would find around it when it starts a server.
type Environment struct {
	// Variables are the host's own, as NAME=value.
	Variables []string
	// Inputs are the answers to a file's prompts, by id.
	Inputs map[string]string
	// Root is the project folder and Home the home folder, as the system spells them.
	Root, Home string
	// ReadFile reads an absolute path, as the system spells it.
	ReadFile func(name string) ([]byte, error)
}

// Input is a value that the host asks the user for.
type Input struct {
	ID, Description, Default string
	Password                 bool
	Options                  []string
	// Servers are those that use it.
	Servers []string
}

// Launch is one server as its host would start or dial it.
type Launch struct {
	Name string
	// HostName is the host's name for a person.
	HostName string
	// Summary is what will be run or contacted, with variables as written and secrets masked.
	Summary string
	// Skip says why the server is left out, and Failure why the host fails before starting anything.
	Skip, Failure string

	// Transport is "stdio", "http" or "sse". With Fallback, the host tries SSE when HTTP fails.
	Transport string
	Fallback  bool
	// Timeout is the host's limit for starting, or zero when that is not known.
	Timeout time.Duration
	// Client is what the host demands of the server.
	Client Client

	Command string
	Args    []string
	// Env is the server's whole environment, as NAME=value.
	Env []string
	Dir string

	URL     string
	Headers map[string]string
	// HeadersHelper is a shell command, to be run in Dir with Env, that prints more headers as a JSON object.
	HeadersHelper string

	// Secrets are the values that no output may repeat.
	Secrets []string
	// Unset names the variables that the entry uses and that have neither a value nor a default.
	Unset []string
}

// Client says what a host demands of a server. It is zero for a host of which that is not known.
type Client = struct {
	// Protocol is the newest version of MCP that the host speaks.
	Protocol string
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

// Exposure is how a host presents the tools of one server to its model.
type Exposure struct {
	Tools []Tool
	// Notes name tools that collide or are too long, and filters that match nothing.
	Notes []string
}

// Tool is one tool of a server.
type Tool struct {
	Name, ExposedAs string
	Allowed         bool
}

// Inputs lists the prompts that the servers of a file use.
func (p *Project) Inputs(path string) []Input {
	d := p.config(path)
	if d == nil {
		return nil
	}
	var inputs []Input
	for _, input := range launch.Inputs(d) {
		inputs = append(inputs, Input(input))
	}
	return inputs
}

// Resolve gives a file's variables their values by its host's rules. Nothing else in this package sees such values.
func (p *Project) Resolve(path string, environment Environment) ([]Launch, error) {
	d, err := p.load(path)
	if err != nil || d.Silent() {
		return nil, err
	}
	var launches []Launch
	for _, l := range launch.Resolve(d, launch.Environment(environment), rule.CheckFile(p.files, d, rule.Options{AsHost: true})) {
		launches = append(launches, Launch(l))
	}
	return launches, nil
}

// ResolveFolder is Resolve for all that the host of [Options.Host] loads when it starts in a folder.
// It has one launch for each name that [Project.List] gives.
func (p *Project) ResolveFolder(folder string, environment Environment) ([]Launch, error) {
	h, err := p.chosenHost()
	if h == nil {
		return nil, cmp.Or(err, errors.New("no host is chosen"))
	}
	version, _ := p.loader().Version(h, folder)
	var launches []Launch
	for _, l := range p.loader().Load(version, folder).Launches(launch.Environment(environment)) {
		launches = append(launches, Launch(l))
	}
	return launches, nil
}

// ResolveDirect is [Project.Resolve] for a server that is in no file. Of the given launch it takes Command and Args,
// or URL and Headers, and expands nothing in them. The host is that of [Options], if there is one.
func (p *Project) ResolveDirect(given Launch, environment Environment) (Launch, error) {
	h, err := p.chosenHost()
	if err != nil {
		return Launch{}, err
	}
	return Launch(launch.Direct(cmp.Or(h, host.Generic), launch.Launch(given), launch.Environment(environment))), nil
}

// Expose applies a file's prefixes and filters to the tools that its servers offer. Both maps are by server name.
func (p *Project) Expose(path string, tools map[string][]string) map[string]Exposure {
	d := p.config(path)
	if d == nil {
		return nil
	}
	exposures := map[string]Exposure{}
	for server, e := range launch.Expose(d, tools) {
		exposure := Exposure{Notes: e.Notes}
		for _, tool := range e.Tools {
			exposure.Tools = append(exposure.Tools, Tool(tool))
		}
		exposures[server] = exposure
	}
	return exposures
}

// SwitchTransport returns the fix that makes a remote server use "http" or "sse", if its host lets the file say so.
func (p *Project) SwitchTransport(path, server, transport string) (Fix, bool) {
	d := p.config(path)
	if d == nil {
		return Fix{}, false
	}
	edits, spelling := launch.Switch(d, server, model.Transport(transport))
	if len(edits) == 0 {
		return Fix{}, false
	}
	return Fix{Title: fmt.Sprintf("Switch to the %q transport", spelling), Edits: exportEdits(edits)}, true
}

// config loads a file that some host reads, or returns nil.
func (p *Project) config(path string) *project.Document {
	d, err := p.load(path)
	if err != nil || d.Host == nil || d.Stray != nil {
		return nil
	}
	return d
}
