package rule

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var invalidURL = &Rule{
	ID:      "invalid-url",
	Summary: "The host cannot connect to this URL.",
	Server:  eachValue(model.URL, checkURL),
}

func checkURL(p *Pass, s *model.Server, value *model.Value) {
	if s.Transport == model.GRPC { // an address, in no one form
		return
	}
	n := value.Node
	demands := p.Host.URLs
	invalid := p.failure()
	if demands.Validated {
		invalid = p.Host.On.BadServer
	}
	if value.Dynamic() && value.Vars[0].Start == 0 {
		if demands.ParsedFirst.Fatal() {
			p.Report(n, demands.ParsedFirst, "the URL is checked before its variables are expanded").
				Advise(`start it with "https://", and keep variables for the host and the path`)
		}
		return
	}
	scheme, rest, found := strings.Cut(value.Text, "://")
	if !found {
		reportNoScheme(p, value, invalid)
		return
	}
	scheme = strings.ToLower(scheme)
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	switch {
	case slices.Contains(demands.Schemes, scheme):
	case !fitsTransport(scheme, s.Transport, demands.Strict):
		r := p.Report(n, p.failure(), "the scheme %s does not fit the %s transport", diag.Quote(scheme), s.Transport).Within(0, len(scheme))
		if meant := diag.Nearest(scheme, []string{"https", "http"}); meant != "" && meant != scheme {
			r.Replace(Unsafe, "Change to "+diag.Quote(meant), meant)
		}
	case demands.PortVariable && strings.Contains(authority, ":$"):
		p.Report(n, demands.ParsedFirst, "the URL is checked before its variables are expanded, and a variable is no valid port")
	case !value.Dynamic() && !isAuthority(authority):
		p.Report(n, invalid, "the URL has no valid host and port")
	case s.Transport == model.WebSocket && !value.Dynamic() && strings.Contains(rest, "#"):
		p.Report(n, p.failure(), `a WebSocket URL cannot have a "#" part`)
	case demands.SecureOnly && scheme == "http" && !value.Dynamic() && !model.IsLoopback(authority):
		p.Report(n, diag.SkipsServer, "plain http is allowed only to localhost").Within(0, len(scheme)).Replace(Unsafe, `Change to "https"`, "https")
	}
}

func reportNoScheme(p *Pass, value *model.Value, effect diag.Effect) {
	scheme, rest, _ := strings.Cut(value.Text, ":")
	rest = strings.TrimLeft(model.Slashed(rest), "/")
	wrongSlashes := isWebScheme(scheme) && isAuthority(rest)
	isLocalhost := p.entry.server.Transport == model.HTTP && strings.HasPrefix(value.Text, "localhost:")
	takesLocalhost := isLocalhost && p.Host.URLs.BareLocalhost
	takesSlashes := wrongSlashes && p.Host.URLs.LooseSlashes
	if p.neverStarts() || takesLocalhost || takesSlashes {
		effect = diag.Tolerates
	}
	r := p.Report(value.Node, effect, `the URL does not start with "https://" or "http://"`)
	if wrongSlashes {
		r.Set(Unsafe, "Correct the slashes", scheme+"://"+rest)
	} else if authority, _, _ := strings.Cut(value.Text, "/"); isAuthority(authority) && !strings.HasPrefix(authority, "http") {
		r.Set(Unsafe, "Add the scheme", withScheme(value.Text))
	}
}

func fitsTransport(scheme string, transport model.Transport, exactly bool) bool {
	switch {
	case transport != model.WebSocket:
		return isWebScheme(scheme)
	case isWebScheme(scheme):
		return !exactly
	}
	return scheme == "ws" || scheme == "wss"
}

func isWebScheme(scheme string) bool { return scheme == "http" || scheme == "https" }

func isAuthority(authority string) bool {
	parsed, err := url.Parse("http://" + authority[strings.LastIndexByte(authority, '@')+1:])
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	port, err := strconv.Atoi(cmp.Or(parsed.Port(), "0"))
	return err == nil && port <= math.MaxUint16
}

func withScheme(address string) string {
	if model.IsLoopback(address) {
		return "http://" + address
	}
	return "https://" + address
}
