package check

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/rule"
)

// partialEntry judges the entries without a command or URL that may only add to an entry in the user's file.
var partialEntry = &projectRule{
	ID: "nothing-to-run",
	Run: func(p *pass) {
		for _, s := range p.Servers {
			if p.MayBePartial(s) && !s.Node.Broken && !p.hasError(s.Name) {
				judgePartial(p, s)
			}
		}
	},
}

func judgePartial(p *pass, s *model.Server) {
	entry := p.layers()[0].ServerAt(s.Node)
	isOfPluginThatIsOff := entry != nil && entry.Winner.State == layer.Off
	isCompleted := entry != nil && entry.Winner.Merged.Transport != model.NoTransport
	if isCompleted || isOfPluginThatIsOff {
		return
	}
	p.SetServer(s)
	defer p.SetServer(nil)
	const lacks = `there is no "command" or "url"`
	then := p.NoTarget().Link(p.Outcome(p.NoTarget(), "server "+diag.Quote(s.Name)))
	other := rule.UsualUserFile(p.Host)
	adjusts := host.LayersOf(p.Host).AdjustsPlugins()
	if adjusts {
		other = "an extension"
	}
	switch {
	case adjusts && p.userFiles() == nil && s.Field(model.Args) == nil:
		p.Note(s.Node, "this entry only adjusts the server of an extension%s for anyone who lacks that", then)
	case adjusts && p.userFiles() != nil:
		p.Report(s.Node, p.NoTarget(), "%s, here or in an extension that is on", lacks).Advise("add one, or install the extension")
	case entry != nil && p.userFiles() != nil:
		p.Report(s.Node, p.NoTarget(), "%s, here or in %s", lacks, other).Advise("add one, or remove the entry").Remove(rule.Unsafe)
	case len(s.Node.Children) == 1 && s.Field(model.Enabled) != nil:
		p.Note(s.Node, "this entry is only a switch%s for anyone whose %s does not define the server", then, other)
	default:
		p.Warn(s.Node, "%s%s unless %s defines the server", lacks, then, other)
	}
}
