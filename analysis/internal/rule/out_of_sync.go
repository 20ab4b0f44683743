package rule

var outOfSync = &Rule{
	ID:      "out-of-sync",
	Summary: `Generating from the source that "sync" names would change a server of this file.`,
	File: func(p *Pass) {
		for i := range p.options.Drift {
			p.keep(&p.options.Drift[i])
		}
	},
}
