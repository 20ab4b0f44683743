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
	entry := map[string]any{"command": l.Command, "args": l.Args}
	l.Name, l.Transport = model.ProgramName(l.Command), string(model.Stdio)
	l.Env = variablesOf(around).inherited(h.Process.Inherits).list()
	if l.URL != "" {
		entry = map[string]any{"url": l.URL, "headers": l.Headers}
		fallsBack := slices.ContainsFunc(h.Picks, func(pick host.Pick) bool { return pick.Fallback })
		l.Name, l.Transport, l.Fallback, l.Env = "server", string(model.HTTP), fallsBack, nil
		if address, err := url.Parse(l.URL); err == nil && address.Host != "" {
			l.Name = address.Host
		}
	}
	// As an entry, it is shown and masked in the way of any other.
	text, _ := json.Marshal(entry)
	s := codec.DecodeServer(syntax.ParseJSON(string(text)).Root, host.Generic)
	l.Name, l.Summary, l.Secrets = secret.Hide("", l.Name), Summary(s), literalSecrets(s, model.AnyRole)
	l.Dir, l.Timeout, l.Client = around.Root, h.Process.StartLimit, clientOf(h, s)
	if l.HostName = h.Name; h == host.Generic {
		l.HostName = "probe"
	}
	return l
}
