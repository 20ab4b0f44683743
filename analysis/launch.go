package analysis

import (
	"fmt"
	"time"

	"mcpconf/analysis/internal/launch"
	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/project"
	"mcpconf/analysis/internal/rule"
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
