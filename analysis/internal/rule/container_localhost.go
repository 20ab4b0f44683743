package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/diag"
	"mcpconf/analysis/internal/known"
	"mcpconf/analysis/internal/model"
)

var containerLocalhost = &Rule{
	ID:      "container-localhost",
	Summary: `A container is given "localhost", which there is the container itself.`,
	Server: func(p *Pass, s *model.Server) {
		c := p.entry.line.Container()
		if c == nil || c.Starts != model.Image || c.Option("--pod", "--add-host") != nil {
			return
		}
		if network := c.Option("--network", "--net"); network != nil && (strings.ContainsAny(network.Value, "${") || strings.Contains(network.Value, ":") || network.Value == "host") {
			return
		}
		for _, option := range c.Passed() {
			if name, text, ok := strings.Cut(option.Value, "="); ok {
				p.checkLocalhost(c, option.ValueWord, name, text)
			} else if own := s.Named(model.Env, name); own != nil {
				p.checkLocalhost(c, own, name, own.Text)
			}
		}
		for i := range c.Args {
			name, text := c.Args[i].Option, c.Args[i].Text
			if strings.HasPrefix(text, "-") {
				name, text, _ = strings.Cut(text, "=")
			}
			p.checkLocalhost(c, &c.Args[i], name, text)
		}
	},
}

// ownAddressWords are in the names of settings that say where the server itself listens, or where a browser finds it.
var ownAddressWords = strings.Fields("LISTEN BIND REDIRECT CALLBACK ORIGIN ORIGINS CORS ALLOWED NO PUBLIC EXTERNAL")

func (p *Pass) checkLocalhost(c *model.Call, word *model.Value, name, text string) {
	words := strings.Split(model.NameFor(name), "_")
	// Without a scheme, only the host of something else is sure to be dialled, as in DB_HOST.
	namesOtherHost := len(words) > 1 && words[len(words)-1] == "HOST" && !slices.Contains(strings.Fields("MCP SERVER HTTP SSE FASTMCP APP TRANSPORT"), words[len(words)-2])
	address := strings.TrimPrefix(text, "jdbc:")
	if !strings.Contains(address, "://") && !namesOtherHost || !model.IsLoopback(address) || p.Claimed(word.Node) {
		return
	}
	_, port, _ := strings.Cut(address[strings.LastIndexAny(address, "@]")+1:], "localhost:")
	port, _, _ = strings.Cut(port, "/")
	published := slices.ContainsFunc(c.Options, func(o model.Option) bool {
		return (o.Name == "-p" || o.Name == "--publish") && port != "" && strings.Contains(o.Value, port)
	})
	server := known.Launched(p.entry.line.Package())
	if published || server != nil && server.ReachesLocalhost || slices.ContainsFunc(words, func(w string) bool { return slices.Contains(ownAddressWords, w) }) {
		return
	}
	outside := "host.docker.internal"
	if c.Program == "podman" {
		outside = "host.containers.internal"
	}
	p.WarnWord(word, "in a container this address is the container itself, and not this machine").
		Advise(`use %q, or "--network", "host"`, outside).FixLine(Unsafe, "Change to "+diag.Quote(outside), func(e *lineEditor) {
		for _, loopback := range []string{"localhost", "127.0.0.1", "[::1]"} {
			if at := strings.LastIndex(word.Text, loopback); at >= 0 {
				e.set(word, word.Text[:at]+outside+word.Text[at+len(loopback):])
				return
			}
		}
	})
}
