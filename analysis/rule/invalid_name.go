package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

var invalidName = &Rule{
	ID:      "invalid-name",
	Summary: "The host refuses the server's name, or the tool names made from it.",
	Server: func(p *Pass, s *model.Server) {
		if names := p.Host.Names; names.Fault != nil {
			if fault := names.Fault(s.Name); fault != "" {
				r := p.Report(s.Node, names.Effect, "the name %s %s", diag.Quote(s.Name), fault).At(s.NameSpan)
				for _, name := range []string{host.Replace(s.Name, "_-", '-'), s.Name + "-mcp"} {
					if names.Fault(name) == "" && s.Node.Parent.Get(name) == nil {
						r.Rename(Unsafe, name)
						break
					}
				}
			}
		}
		tools := p.Host.Tools
		taken := len(s.Name) + len(tools.Name) - len("{server}{tool}")
		if tools.Name != "" && tools.MaxLength > 0 && taken >= tools.MaxLength {
			p.Warn(s.Node, "the name leaves no room for a tool's within the %d characters that %s allows", tools.MaxLength, p.Host.Name).At(s.NameSpan)
		}
		if prefix := s.Value(model.Prefix); prefix != nil && !prefix.Dynamic() {
			if valid := host.Replace(prefix.Text, "_-", '_'); valid != prefix.Text {
				p.Warn(prefix.Node, "%s goes into tool names, which may hold only letters, digits, _ and -", diag.Label(prefix.Node)).
					ChangeTo(Unsafe, valid)
			}
		}
	},
}
