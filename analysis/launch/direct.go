package launch

import (
	"encoding/json"
	"net/url"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
	"mcpconf/analysis/syntax"
)

// Direct completes the launch of a server that is in no file, given its command and arguments, or its URL and headers.
// These are taken as they are, since the user's shell has expanded them.
func Direct(h *host.Host, l Launch, around Environment) Launch {
	var entry map[string]any
	if l.URL == "" {
		entry = map[string]any{"command": l.Command, "args": l.Args}
		l.Name = model.ProgramName(l.Command)
		l.Transport = model.Stdio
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
	l.Client = clientOf(h, s)
	return l
}
