package rule

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

var wrongTransport = &Rule{
	ID:      "wrong-transport",
	Summary: "The transport is spelt as the host does not know it, or contradicts the entry.",
	Server: func(p *Pass, s *model.Server) {
		field := s.Field(model.Type)
		if field == nil && s.Transport == model.HTTP && !s.Fallback && s.URLEndsIn("/sse") {
			hintAtSSE(p, s)
		}
		if field == nil || !field.Node.Is(syntax.String) {
			return
		}
		typed := field.Node
		said := model.TransportNamed(typed.Text)
		schema := p.entry.variant.At(s.Node, typed)
		if schema == nil || len(schema.Enum) == 0 {
			return
		}
		valid := slices.ContainsFunc(schema.Enum, func(value shape.EnumValue) bool { return value.Text == typed.Text })
		fitsEntry := s.Transport == model.NoTransport || said.Remote() == s.Transport.Remote()
		agrees := said != model.NoTransport && fitsEntry
		meant := s.Transport
		if agrees {
			meant = said
		}
		const contradicts = "%s is %s, but the entry is that of a %s server"
		var r *Report
		switch {
		case valid && s.Transport == model.NoTransport && !s.Guessed:
			return
		case !valid:
			r = p.Report(typed, p.effectAt(typed), "%s is not a transport that %s knows", diag.Quote(typed.Text), p.Host.Name)
		case !agrees && s.Guessed:
			r = p.Report(typed, p.Host.On.BadServer.OrUnusable(), contradicts, diag.Label(typed), diag.Quote(typed.Text), kindOf(s))
		case !agrees:
			r = p.Warn(typed, contradicts, diag.Label(typed), diag.Quote(typed.Text), kindOf(s))
		default:
			hintAtEndpoint(p, s, typed)
			return
		}
		p.Claim(typed)
		if p.Host.On.BadType != "" {
			r.Advise("%s", p.Host.On.BadType)
		}
		if spelling, ok := p.spellTransport(meant); ok {
			r.Advise("use %s", diag.Quote(spelling)).ChangeTo(Safety(agrees), spelling)
		} else {
			r.Advise("use %s", schema.TypeWords())
		}
	},
}

func kindOf(s *model.Server) string {
	if s.Transport.Remote() {
		return "remote"
	}
	return "local"
}

// hintAtEndpoint goes by a convention; only connecting can tell.
func hintAtEndpoint(p *Pass, s *model.Server, typed *syntax.Node) {
	var other model.Transport
	switch {
	case s.Transport == model.SSE && s.URLEndsIn("/mcp"):
		other = model.HTTP
	case s.Transport == model.HTTP && !s.Fallback && s.URLEndsIn("/sse"):
		other = model.SSE
	default:
		return
	}
	if spelling, ok := p.spellTransport(other); ok && spelling != typed.Text {
		p.Hint(typed, "a URL with this ending usually wants %s; %s can tell", diag.Quote(spelling), p.Files.Advice("mcpconf probe", `"Test"`)).
			ChangeTo(Unsafe, spelling)
	}
}

// hintAtSSE is for an entry without a type, of a host that has no SSE at all.
func hintAtSSE(p *Pass, s *model.Server) {
	if _, hasSSE := p.Host.Writer(model.SSE); !hasSSE && p.Host.On.UnknownKey != diag.Unverified && !p.Host.Process.HTTPFirst {
		p.Hint(s.Value(model.URL).Node, "a URL with this ending usually speaks SSE, which %s does not", p.Host.Name).
			Advise(`use the server's other URL, which often ends in "/mcp", or bridge it with mcp-remote`)
	}
}
