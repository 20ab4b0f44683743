// Package doctor answers "why does my server not work here?". It has no rules of its own: it joins
// what each host loads with the findings of the files, and tells each cause once.
package doctor

import (
	"cmp"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/secret"
)

// Level is how badly a cause hits a server.
type Level string

// The levels.
const (
	Fails   Level = "fails"   // it is lost, or cannot start here
	Warning Level = "warning" // it starts, and may not do what was meant
	Pending Level = "pending" // it waits for approval or trust
	Off     Level = "off"
	Note    Level = "note" // an entry is not used here, which may be meant
	OK      Level = "ok"
)

// Rank is lowest for the worst level.
func (l Level) Rank() int { return slices.Index([]Level{Fails, Warning, Pending, Off, Note, OK}, l) }

// Report is what is wrong in one folder. It repeats no secret.
type Report struct {
	// Causes are in order, the worst first.
	Causes []*Cause
	// Servers has each name that a host has here.
	Servers []Server
	// Setups are those of the hosts that are in use.
	Setups []*layer.Setup

	byKey map[string]*Cause
}

// Server is one name in one host. Host is empty for a server that no host sees, and Name for a fault of a whole file.
type Server struct{ Host, HostName, Name string }

// Cause is one thing to put right, however many entries have it.
type Cause struct {
	Level Level
	// Rule is the id of the rule that found it, or "".
	Rule string
	// Message says what is wrong, and what to do.
	Message string
	Hits    []Server
	Places  []Place

	// general takes the place of Message when the entries differ in what comes of the fault.
	general string
}

// Place is a line of a file. Name is the file for a person, and Line is zero for all of it.
type Place struct {
	Path, Name string
	Line       int
}

// add joins a cause to the one that has the same key, if there is one. The first gives the level.
func (r *Report) add(key string, cause Cause) {
	known := r.byKey[key]
	if known == nil {
		r.byKey[key] = &cause
		at, _ := slices.BinarySearchFunc(r.Causes, cause.Level.Rank()+1, func(c *Cause, rank int) int { return cmp.Compare(c.Level.Rank(), rank) })
		r.Causes = slices.Insert(r.Causes, at, &cause)
		return
	}
	if known.Message != cause.Message {
		known.Message = cmp.Or(known.general, known.Message)
	}
	known.Hits = append(known.Hits, cause.Hits...)
	known.Places = append(known.Places, cause.Places...)
}

// Worst returns the gravest cause of each server that has one. A note is about an entry that is not used, and does not count.
func (r *Report) Worst() map[Server]*Cause {
	worst := map[Server]*Cause{}
	for _, cause := range slices.Backward(r.Causes) {
		for _, hit := range cause.Hits {
			if cause.Level != Note {
				worst[hit] = cause
			}
		}
	}
	return worst
}

// Has reports whether there is a cause of one of the levels.
func (r *Report) Has(levels ...Level) bool {
	return slices.ContainsFunc(r.Causes, func(cause *Cause) bool { return slices.Contains(levels, cause.Level) })
}

// IsPartial reports whether a file could not be read.
func (r *Report) IsPartial() bool {
	return slices.ContainsFunc(r.Setups, func(setup *layer.Setup) bool {
		return slices.ContainsFunc(setup.Files, func(f *layer.LoadedFile) bool { return f.Unreadable })
	})
}

// HostsWithout names the hosts that are in use, and have none of the servers.
func (r *Report) HostsWithout() []string {
	var names []string
	for _, setup := range r.Setups {
		isOwn := func(server Server) bool { return server.Host == setup.Host.ID }
		if !slices.ContainsFunc(r.Servers, isOwn) {
			names = append(names, setup.Host.Name)
		}
	}
	return names
}

// Nearest returns the name of a server that a name is a slip for, or "".
func (r *Report) Nearest(name string) string {
	var names []string
	for _, setup := range r.Setups {
		names = append(names, namesOf(setup.Servers)...)
	}
	return secret.Redact(diag.Nearest(name, names))
}

// Startable names the servers that a host would start, and of which nothing is known to fail.
func (r *Report) Startable(setup *layer.Setup) []string {
	worst := r.Worst()
	var names []string
	for _, s := range setup.Servers {
		server := serverOf(setup, s.Name)
		isSound := worst[server] == nil || worst[server].Level == Warning
		if s.State == layer.Active && isSound && slices.Contains(r.Servers, server) {
			names = append(names, s.Name)
		}
	}
	return names
}

// AddTrial adds what went wrong when a server was started.
func (r *Report) AddTrial(setup *layer.Setup, name string, level Level, message string) {
	r.add(message, Cause{Level: level, Message: message, Hits: []Server{serverOf(setup, name)}})
}

func serverOf(setup *layer.Setup, name string) Server {
	return Server{setup.Host.ID, setup.Host.Name, secret.Redact(name)}
}
