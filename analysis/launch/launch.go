// Package launch works out what a host would run or dial for each server, and
// under which names it would show their tools. It starts nothing.
package launch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Environment is what a host would find around it when it starts a server.
type Environment struct {
	// Variables are the host's own, as NAME=value.
	Variables []string
	// FromFiles are those of the host's settings and environment file, which package layer fills in.
	// BeatsShell is set when they win over Variables.
	FromFiles  []string
	BeatsShell bool
	// Inputs are the answers to a file's prompts, by id.
	Inputs map[string]string
	// Root is the project folder and Home the home folder, as the system spells them.
	Root, Home string
	// ReadFile reads an absolute path, as the system spells it.
	ReadFile func(name string) ([]byte, error)
}

// Launch is one server as its host would start or dial it.
type Launch struct {
	Name string
	// File holds the entry. It is nil for a server that is in no file.
	File *project.Document
	// HostName is the host's name for a person.
	HostName string
	// Summary is what will be run or contacted, with variables as written and secrets masked.
	Summary string
	// Skip says why the server is left out, and Failure why the host fails before starting anything.
	Skip, Failure string

	// With Fallback, the host tries SSE when HTTP fails.
	Transport model.Transport
	Fallback  bool
	// Timeout is the host's limit for starting, or zero when that is not known.
	Timeout time.Duration
	// TimeoutSetting names what lengthens that limit, or is "".
	TimeoutSetting string
	// Client is what the host demands of the server.
	Client host.Client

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

// Starts reports whether anything will be run or contacted.
func (l Launch) Starts() bool { return l.Skip == "" && l.Failure == "" }

// LookupEnv returns a variable of the server's environment.
func (l Launch) LookupEnv(name string) (string, bool) { return variablesOf(l.Env).lookup(name) }

// Resolve gives the variables of each server their values. The errors among findings become failures.
func Resolve(d *project.Document, around Environment, findings []diag.Finding) []Launch {
	fileFailure, failures := failuresOf(d, findings)
	scope := newScope(d, around)
	var launches []Launch
	for _, s := range d.Servers {
		r := &resolver{scope: scope, server: s, Launch: Launch{Failure: failures[s.Name]}, usedFromFiles: variables{}}
		r.resolve()
		fileFailure = cmp.Or(fileFailure, r.rejection)
		launches = append(launches, r.Launch)
	}
	for i := range launches {
		if launches[i].Starts() {
			launches[i].Failure = fileFailure
		}
	}
	for _, s := range d.Unloaded {
		failure := d.Host.Name + " does not look for servers where this one is written"
		launches = append(launches, Launch{Name: s.Name, File: d, HostName: d.Host.Name, Summary: Summary(s), Failure: failure})
	}
	return launches
}

// failuresOf returns the first error that costs every server, and the first of each server's own.
func failuresOf(d *project.Document, findings []diag.Finding) (file string, byServer map[string]string) {
	byServer = map[string]string{}
	if len(d.Tree.Problems) > 0 {
		return "the file does not parse: " + d.Tree.Problems[0].Message, byServer
	}
	for _, f := range findings {
		if f.Severity != diag.Error {
			continue
		}
		if file == "" && f.Effect == diag.RejectsFile {
			file = f.Message
		}
		if byServer[f.Server] == "" {
			byServer[f.Server] = f.Message
		}
	}
	return file, byServer
}

// A resolver builds the launch of one server.
type resolver struct {
	*scope
	Launch
	server *model.Server
	// rejection is set when a variable of this server costs the whole file.
	rejection string
	// usedFromFiles are the variables of the host's own files that the entry reads or the server inherits.
	usedFromFiles variables
}

func (r *resolver) resolve() {
	s := r.server
	r.Name = s.Name
	r.File = r.Document
	r.HostName = r.Host.Name
	r.Transport, r.Fallback = s.Transport, s.Fallback
	if r.Host.Process.HTTPFirst && s.Transport == model.SSE {
		r.Transport, r.Fallback = model.HTTP, true
	}
	r.Client = r.Host.Process.ClientFor(s)
	r.Secrets = append(literalSecrets(s, model.AnyRole&^model.Naming), r.inheritedSecrets...)
	r.Unset = r.unsetVariables()
	r.Skip = r.reasonToSkip()
	// A host that substitutes before it parses trips over the variables of a disabled server too.
	if r.Skip == "" || r.Host.Syntax.Substitutes {
		r.Timeout = r.startLimit()
		r.TimeoutSetting = r.startLimitSetting()
		r.Dir = r.workingFolder()
		if s.Transport.Remote() {
			r.remote()
		} else {
			r.local()
		}
	}
	if r.Skip != "" {
		r.Failure = ""
	}
	r.Summary = Summary(s) + filesClause(r.usedFromFiles)
}

func (r *resolver) reasonToSkip() string {
	s := r.server
	switch {
	case s.Excluded:
		return "the file's settings exclude it"
	case s.Disabled() || r.placeholder(model.Enabled) == "false":
		return "it is disabled"
	case r.Failure != "" || s.Node.Broken:
		return ""
	case s.Transport == model.WebSocket || s.Transport == model.GRPC:
		return "the " + string(s.Transport) + " transport cannot be probed"
	case s.Transport == model.NoTransport:
		return "this entry has nothing of its own to run or contact"
	case s.Transport.Remote() && s.Text(model.URL) == "" && r.Host.URLs.EmptyIsOpen:
		return "its URL is not filled in"
	}
	return ""
}

// placeholder returns the value of an unquoted variable that stands for a whole field, or "".
func (r *resolver) placeholder(role model.Role) string {
	field := r.server.Field(role)
	if field == nil || field.Node.Kind != syntax.Placeholder {
		return ""
	}
	text := r.expandText(field.Node.Text, role)
	if text == "" {
		r.reject("%s has no value", diag.Quote(field.Node.Text))
	}
	return text
}

func (r *resolver) startLimit() time.Duration {
	if field := r.server.Field(model.StartupTimeout); field != nil {
		if amount, err := strconv.Atoi(r.placeholder(model.StartupTimeout)); err == nil {
			return time.Duration(amount) * field.Unit
		}
		if !field.Invalid {
			return field.Duration
		}
	}
	if key := r.Host.Process.StartLimitKey; key.Path != "" {
		if field := r.server.Field(key.Role); field != nil && !field.Invalid {
			return field.Duration
		}
		if n := codec.At(r.Tree.Root, key.Path); n.Is(syntax.Number) && n.Float() > 0 {
			return time.Duration(n.Float() * float64(key.Unit))
		}
	}
	limit, _ := r.variables.lookup(r.Host.Process.StartLimitVariable)
	if amount, err := strconv.Atoi(limit); err == nil && amount > 0 {
		return time.Duration(amount) * time.Millisecond
	}
	return r.Host.Process.StartLimit
}

func (r *resolver) startLimitSetting() string {
	process := &r.Host.Process
	units := map[time.Duration]string{time.Second: "seconds", time.Millisecond: "milliseconds"}
	for _, b := range codec.Bindings(r.Host, r.server.Variant) {
		if b.Role == cmp.Or(process.StartLimitKey.Role, model.StartupTimeout) && !b.ReadOnly {
			return fmt.Sprintf("%q in the entry (in %s)", b.Path, units[b.Unit])
		}
	}
	if process.StartLimitVariable != "" {
		return "the variable " + process.StartLimitVariable + " (in milliseconds)"
	}
	return ""
}

func (r *resolver) workingFolder() string {
	folder := r.around.Root
	if r.Host.Vars.StartsInOwnFolder {
		folder = r.pluginFolder()
	}
	if r.Host.Process.Unanchored.Has(model.Command) {
		folder = filepath.VolumeName(folder) + string(filepath.Separator)
	}
	if cwd := r.server.Value(model.Cwd); cwd != nil {
		return within(folder, r.expand(cwd))
	}
	return folder
}

func (r *resolver) local() {
	r.Command = r.expand(r.server.Value(model.Command))
	for _, arg := range r.server.Values(model.Args) {
		r.Args = append(r.Args, r.expand(&arg))
	}
	r.setEnv(r.serverEnvironment())
	if r.Command == "" {
		r.fail("its command is empty")
	}
	r.refuseMalware()
}

// refuseMalware looks at the words as they would run, since a variable may hold the package.
func (l *Launch) refuseMalware() {
	l.Failure = cmp.Or(l.Failure, known.Refusal(model.Running(l.Command, l.Args)))
}

func (r *resolver) remote() {
	s := r.server
	r.URL = r.expand(s.Value(model.URL))
	r.Headers = map[string]string{}
	for _, header := range s.Values(model.Headers) {
		r.Headers[r.expandKey(&header)] = r.expand(&header)
	}
	for _, header := range s.Values(model.HeaderNames) {
		if value, ok := r.variable(header.Text); ok {
			r.Headers[header.Name] = value
		}
	}
	if name := s.Value(model.TokenName); name != nil {
		token, ok := r.variable(name.Text)
		if !ok {
			r.fail("the variable %s for its token is not set", quoted(name.Text))
		}
		r.Headers["Authorization"] = "Bearer " + token
	}
	if token := s.Value(model.Token); token != nil {
		if header, scheme, _ := r.Host.TokenHeader(token.Node); header != "" {
			r.Headers[header] = scheme + token.Text
		}
	}
	r.HeadersHelper = s.Text(model.HeadersHelper)
	if r.HeadersHelper != "" {
		r.setEnv(r.helperEnvironment())
	}
	if r.URL == "" {
		r.fail("its URL is empty")
	}
}

// fail keeps the first reason.
func (r *resolver) fail(format string, args ...any) {
	if r.Failure == "" {
		r.Failure = fmt.Sprintf(format, args...)
	}
}

// reject is fail for a fault that the host treats as it does an invalid entry.
func (r *resolver) reject(format string, args ...any) {
	on := &r.Host.On
	effect := on.BadServer
	if on.BadServerIn != nil && !r.Host.Syntax.Substitutes {
		effect = on.BadServerIn(r.server, effect)
	}
	fault := fmt.Sprintf(format, args...)
	subject := "server " + quoted(r.Name)
	consequence := effect.Consequence(r.Host.Name, subject)
	r.fail("%s", fault+consequence)
	if effect.LosesFile() && r.rejection == "" {
		r.rejection = "in " + subject + ", " + fault + consequence
	}
}

// within anchors a relative path at a folder.
func within(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// Direct completes the launch of a server that is in no file, given its command and arguments, or its URL and headers.
// These are taken as they are, since the user's shell has expanded them.
func Direct(h *host.Host, l Launch, around Environment) Launch {
	var entry map[string]any
	if l.URL == "" {
		entry = map[string]any{"command": l.Command, "args": l.Args}
		l.Name = model.ProgramName(l.Command)
		l.Transport = model.Stdio
		l.refuseMalware()
		l.Env = variablesOf(around.Variables).inherited(h.Process.Inherits).list()
	} else {
		entry = map[string]any{"url": l.URL, "headers": l.Headers}
		l.Name = "server"
		if address, err := url.Parse(l.URL); err == nil && address.Host != "" {
			l.Name = address.Host
		}
		l.Transport = model.HTTP
		l.Fallback = slices.ContainsFunc(h.Picks, func(pick host.Pick) bool { return pick.Fallback })
	}
	l.Dir = around.Root
	l.Timeout = h.Process.StartLimit
	l.HostName = h.Name
	if h == host.Generic {
		l.HostName = "probe"
	}

	// As an entry, it is shown and masked in the way of any other.
	text, _ := json.Marshal(entry)
	s := codec.DecodeServer(syntax.ParseJSON(string(text)).Root, host.Generic)
	l.Name = secret.Hide("", l.Name)
	l.Summary = Summary(s)
	l.Secrets = literalSecrets(s, model.AnyRole)
	l.Client = h.Process.ClientFor(s)
	return l
}
