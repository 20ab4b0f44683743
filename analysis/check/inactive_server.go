package check

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/layer"
)

var inactiveServer = &projectRule{
	ID:      "inactive-server",
	Summary: "Another file switches the server off or replaces it, or it waits for approval.",
	Run: func(p *pass) {
		for setup, entry := range p.layered() {
			n := entry.Entry.Node
			name := diag.Quote(entry.Name)
			isCausedHere := entry.Cause.File != nil && entry.Cause.File.Location == p.Path
			// Someone with no file of the host does not use it, and has nothing to approve.
			isUsed := slices.ContainsFunc(setup.Files, func(f *layer.LoadedFile) bool { return f.Personal })
			mayStart := entry.State == layer.Active || entry.State == layer.Pending
			switch {
			case p.Claimed(n):
			case entry.State == layer.Off && !isCausedHere:
				p.Claim(n)
				r := p.Note(n, "%s does not start server %s: %s", setup.Host.Name, name, entry.Reason)
				seeIn(r, entry.Cause, "it is switched off here")
			case entry.State == layer.Shadowed && entry.Winner.File.Location != p.Path && isReplaced(entry):
				p.Claim(n)
				r := p.Note(n, "%s does not use this entry of %s: %s", setup.Host.Name, name, entry.Reason)
				seeIn(r, entry.Winner.Spot(), "this entry is used")
			case isUsed && mayStart && entry.File.WaitsForTrust:
				p.Claim(n)
				p.Hint(n, "%s does not start server %s, as this folder is not trusted", setup.Host.Name, name).Advise("%s", setup.TrustAdvice())
			case isUsed && entry.State == layer.Pending:
				p.Claim(n)
				p.Hint(n, "%s does not start server %s: %s", setup.Host.Name, name, entry.Reason)
			}
		}
	},
}

// isReplaced reports whether the host runs something else than a shadowed entry says.
func isReplaced(entry *layer.LoadedServer) bool {
	winner := entry.Winner
	if entry.File.Source == winner.File.Source && entry.File.Source.Unordered {
		return false // which of the two wins is not known
	}
	used := layer.Copy{Host: winner.File.Host, Server: winner.Merged}
	written := layer.Copy{Host: entry.File.Host, Server: entry.Entry}
	isSwitchedOff := winner.State == layer.Off && !entry.Entry.Disabled()
	return winner.State == layer.Invalid || isSwitchedOff || len(layer.Differences([]*layer.Copy{&used, &written})) > 0
}
