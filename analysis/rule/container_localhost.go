package rule

import (
	"net/url"
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

var containerLocalhost = &Rule{
	ID:      "container-localhost",
	Summary: `A container is given "localhost", which there is the container itself.`,
	Server: func(p *Pass, s *model.Server) {
		c := p.launchLine().Container()
		if c == nil || c.Starts != model.Image || c.Option("--pod", "--add-host") != nil || sharesNetwork(c) {
			return
		}
		if server := known.Launched(p.launchLine().Package()); server != nil && server.ReachesLocalhost {
			return
		}
		published := map[string]bool{}
		for _, option := range c.Options {
			if option.Name == "-p" || option.Name == "--publish" {
				for port := range strings.SplitSeq(option.Value, ":") {
					published[port] = true
				}
			}
		}
		check := func(word *model.Value, name, text string) {
			if dialsLoopback(name, text, published) && !p.Claimed(word.Node) {
				reportLocalhost(p, c, word)
			}
		}
		for _, option := range c.Passed() {
			if name, text, ok := strings.Cut(option.Value, "="); ok {
				check(option.ValueWord, name, text)
			} else if own := s.Named(model.Env, name); own != nil {
				check(own, name, own.Text)
			}
		}
		for i := range c.Args {
			name, text := c.Args[i].Option, c.Args[i].Text
			if strings.HasPrefix(text, "-") {
				name, text, _ = strings.Cut(text, "=")
			}
			check(&c.Args[i], name, text)
		}
	},
}

// sharesNetwork reports whether a container is on the machine's own network, another container's, or one that a variable names.
func sharesNetwork(c *model.Call) bool {
	network := c.Option("--network", "--net")
	if network == nil {
		return false
	}
	return network.Value == "host" || strings.ContainsAny(network.Value, ":${")
}

// ownAddressWords are in the names of settings that say where the server itself listens, or where a browser finds it.
var ownAddressWords = strings.Fields("LISTEN BIND REDIRECT CALLBACK ORIGIN ORIGINS CORS ALLOWED NO PUBLIC EXTERNAL")

// dialsLoopback reports whether a setting is the address of something else on this machine.
func dialsLoopback(name, text string, published map[string]bool) bool {
	address := strings.TrimPrefix(text, "jdbc:")
	words := strings.Split(model.NameFor(name), "_")
	if !model.IsLoopback(address) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(ownAddressWords, word) }) {
		return false
	}
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return !published[parsed.Port()]
	}
	// Without a scheme, only the host of something else is sure to be dialled, as in DB_HOST.
	last := len(words) - 1
	return last > 0 && words[last] == "HOST" && !slices.Contains(strings.Fields("MCP SERVER HTTP SSE FASTMCP APP TRANSPORT"), words[last-1])
}

func reportLocalhost(p *Pass, c *model.Call, word *model.Value) {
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
