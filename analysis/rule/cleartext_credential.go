package rule

import (
	"net/url"
	"slices"
	"strings"

	"mcpconf/analysis/model"
	"mcpconf/analysis/secret"
)

var cleartextCredential = &Rule{
	ID:      "cleartext-credential",
	Summary: "A credential is sent to another machine without encryption.",
	Server: func(p *Pass, s *model.Server) {
		args, isBridge := p.launchLine().Bridge()
		if !isBridge {
			checkCleartext(p, s.Value(model.URL), func() bool { return sendsCredential(s) })
			return
		}
		sendsHeader := func(arg model.Value) bool {
			name, value, _ := strings.Cut(arg.Text, ":")
			return arg.Option == "--header" && isCredential(name, value)
		}
		at := slices.IndexFunc(args, func(arg model.Value) bool { return strings.Contains(arg.Text, "://") && arg.Option != "--header" })
		if at >= 0 && slices.ContainsFunc(args, func(arg model.Value) bool { return arg.Text == "--allow-http" }) {
			checkCleartext(p, &args[at], func() bool { return slices.ContainsFunc(args, sendsHeader) })
		}
	},
}

func checkCleartext(p *Pass, address *model.Value, sendsCredential func() bool) {
	if address == nil || !hasAnyPrefix(strings.ToLower(address.Text), "http://", "ws://") {
		return
	}
	scheme, rest, _ := strings.Cut(address.Text, "://")
	user, machine, hasUser := strings.Cut(rest[:strings.IndexAny(rest+"/", "/?#")], "@")
	if !hasUser {
		machine = user
	}
	machine, _, _ = strings.Cut(machine, ":$") // a port may be a variable
	network := model.NetworkOf(machine)
	if network == model.ThisMachine || strings.ContainsAny(machine, "${%") || p.Claimed(address.Node) || isRefusedInTheClear(p) {
		return
	}
	if !hasUser && !queryHasCredential(rest) && !sendsCredential() {
		return
	}
	report := p.Warn
	if network == model.Private {
		report = p.Note
	}
	report(address.Node, "the credential is sent in the clear, so anyone on the way can read it").On(address).Advise("use %ss", scheme).
		FixLine(Unsafe, "Change to "+scheme+"s", func(e *lineEditor) { e.set(address, scheme+"s://"+rest) })
}

// isRefusedInTheClear reports whether the host sends nothing, which has its own finding.
func isRefusedInTheClear(p *Pass) bool {
	return p.Host.URLs.SecureOnly && p.entry.server.Transport.Remote()
}

func isCredential(name, value string) bool { return secret.IsName(name) && value != "" }

func queryHasCredential(address string) bool {
	_, query, _ := strings.Cut(address, "?")
	parameters, _ := url.ParseQuery(query)
	for name := range parameters {
		if isCredential(name, parameters.Get(name)) {
			return true
		}
	}
	return false
}

// sendsCredential reports whether the entry gives a remote server one of its own.
func sendsCredential(s *model.Server) bool {
	for value := range s.Strings(model.Headers | model.HeaderNames | model.Token | model.TokenName | model.HeadersHelper) {
		if !value.Role.Has(model.Headers|model.HeaderNames) || isCredential(value.Name, value.Text) {
			return true
		}
	}
	return false
}
