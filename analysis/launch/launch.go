// Package launch works out what a host would run or dial for each server, and
// under which names it would show their tools. It starts nothing.
package launch

import (
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// Environment is what a host would find around it. The facade's type of this name documents the fields.
type Environment struct {
	Variables  []string
	Inputs     map[string]string
	Root, Home string
	ReadFile   func(name string) ([]byte, error)
}

// Launch is one server as its host would start or dial it. The facade's type of this name documents the fields.
type Launch struct {
	Name, HostName, Summary string
	Skip, Failure           string

	Transport string
	Fallback  bool
	Timeout   time.Duration
	Client    host.Client

	Command   string
	Args, Env []string
	Dir       string

	URL           string
	Headers       map[string]string
	HeadersHelper string

	Secrets []string
	Unset   []string
}

// Resolve gives the variables of each server their values. The errors among findings become failures.
func Resolve(d *project.Document, around Environment, findings []diag.Finding) []Launch {
	fileFailure, failures := failuresOf(d, findings)
	scope := newScope(d, around)
	var launches []Launch
	for _, s := range d.Servers {
		r := &resolver{scope: scope, server: s, Launch: Launch{Failure: failures[s.Name]}}
		r.resolve()
		if r.rejection != "" && fileFailure == "" {
			fileFailure = r.rejection
		}
		launches = append(launches, r.Launch)
	}
	for i := range launches {
		if l := &launches[i]; l.Skip == "" && l.Failure == "" {
			l.Failure = fileFailure
		}
	}
	for _, s := range d.Unloaded {
		failure := d.Host.Name + " does not look for servers where this one is written"
		launches = append(launches, Launch{Name: s.Name, HostName: d.Host.Name, Summary: Summary(s), Failure: failure})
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
}

func (r *resolver) resolve() {
	s, process := r.server, &r.Host.Process
	r.Name, r.HostName, r.Summary = s.Name, r.Host.Name, Summary(s)
	r.Transport, r.Fallback = string(s.Transport), s.Fallback
	if process.HTTPFirst && s.Transport == model.SSE {
		r.Transport, r.Fallback = string(model.HTTP), true
	}
	r.Secrets = append(literalSecrets(s, model.AnyRole&^model.Naming), r.inheritedSecrets...)
	r.Client, r.Unset = clientOf(r.Host, s), r.unsetVariables()
	r.Skip = r.reasonToSkip()
	// A host that substitutes before it parses trips over the variables of a disabled server too.
	if r.Skip == "" || r.Host.Syntax.Substitutes {
		r.Timeout, r.Dir = r.startLimit(), r.workingFolder()
		if s.Transport.Remote() {
			r.remote()
		} else {
			r.local()
		}
	}
	if r.Skip != "" {
		r.Failure = ""
	}
}

func clientOf(h *host.Host, s *model.Server) host.Client {
	client := h.Process.Client
	client.NoLogin = h.Process.SkipsLogin != nil && h.Process.SkipsLogin(s)
	return client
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
	if amount, err := strconv.Atoi(r.variables.value(r.Host.Process.StartLimitVariable)); err == nil && amount > 0 {
		return time.Duration(amount) * time.Millisecond
	}
	return r.Host.Process.StartLimit
}

func (r *resolver) workingFolder() string {
	folder := r.around.Root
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
	r.Env = r.serverEnvironment().list()
	if r.Command == "" {
		r.fail("its command is empty")
	}
}

func (r *resolver) remote() {
	s := r.server
	r.URL, r.Headers = r.expand(s.Value(model.URL)), map[string]string{}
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
	if r.HeadersHelper = s.Text(model.HeadersHelper); r.HeadersHelper != "" {
		r.Env = r.helperEnvironment().list()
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
	fault, subject := fmt.Sprintf(format, args...), "server "+quoted(r.Name)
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
