package check

import "mcpconf/analysis/diag"

// ineffectivePattern looks only at the texts that name a known server: others may be for tools from elsewhere.
var ineffectivePattern = &projectRule{
	ID: "ineffective-filter",
	Run: func(p *pass) {
		for _, m := range p.mentions() {
			if m.Wildcard {
				p.Warn(m.Node, "%s takes exact names here, so %s matches no server", p.Host.Name, diag.Quote(m.Text()))
			} else if m.Meant != "" && !m.Slip {
				r := p.Warn(m.Node, "as it is written, %s never matches server %s", diag.Quote(m.Text()), diag.Quote(m.Server))
				offerMeant(r, m, "use %s")
			}
		}
	},
}
