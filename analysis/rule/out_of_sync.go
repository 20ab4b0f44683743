package rule

var outOfSync = &Rule{
	ID:      "out-of-sync",
	Summary: `Generating from the source that "sync" names would change a server of this file.`,
	Project: func(p *Pass) {
		for _, f := range p.planner.Drift(p.Document, p.lasting()) {
			p.keep(&f)
		}
	},
}
