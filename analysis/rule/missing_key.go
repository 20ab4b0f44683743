package rule

import (
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

var missingKey = everywhere("missing-key", "A key that the host requires is missing.", func(p *Pass, v *validation) {
	s := p.entry.server
	typeKey, _ := p.Host.Key(model.Type)
	// All that one object lacks is one mistake.
	var objects []*syntax.Node
	missing := map[*syntax.Node][]string{}
	for fault := range p.faults(v, shape.MissingKey) {
		isTransportKey := p.isTargetKey(fault.Key) || fault.Key == typeKey.Path
		ofTransport := s != nil && fault.Node == s.Node && isTransportKey
		isRootKey := s == nil && fault.Node.Parent == nil && fault.Key == p.Host.Layout.Key
		if ofTransport || isRootKey {
			continue
		}
		if missing[fault.Node] == nil {
			objects = append(objects, fault.Node)
		}
		missing[fault.Node] = append(missing[fault.Node], fault.Key)
	}
	for _, object := range objects {
		r := p.Report(object, p.effectAt(object), "%s lacks %s", diag.Label(object), diag.List(diag.QuoteAll(missing[object]), "and"))
		if id := object.Get("id"); id.Is(syntax.String) && slices.Equal(missing[object], []string{"description"}) {
			r.Fix(Unsafe, `Add a "description"`, func(e *syntax.Editor) { e.Add(object, "description", id.Text) })
		}
	}
})
