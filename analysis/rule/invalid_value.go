package rule

import (
	"fmt"
	"math"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

var invalidValue = everywhere("invalid-value", "A value is outside what the host accepts.", func(p *Pass, v *validation) {
	for fault := range p.faults(v, shape.BadValue, shape.OutOfRange) {
		n := fault.Node
		if n.IsEmpty() && p.entry.server != nil && p.isTargetKey(n.Key) && n.Parent == p.entry.server.Node {
			continue // it has nothing to run
		}
		p.Claim(n)
		r := p.Report(n, p.effectAt(n), "%s must be %s", diag.Label(n), fault.Expect)
		if fault.Kind == shape.OutOfRange {
			if number, ok := inRange(n.Float(), fault.Schema); ok {
				r.Set(Unsafe, fmt.Sprintf("Change to %v", number), number)
			}
			continue
		}
		for _, text := range respellings(n.Str(), fault.Schema) {
			if text != "" && len(fault.Schema.Check(&syntax.Node{Kind: syntax.String, Text: text}, nil)) == 0 {
				r.ChangeTo(Safety(len(fault.Schema.Enum) > 0 && strings.EqualFold(text, n.Text)), text)
				break
			}
		}
	}
})

func inRange(number float64, schema *shape.Schema) (float64, bool) {
	switch {
	case schema.Maximum == nil || number <= *schema.Maximum:
		return 0, false // a zero or a negative number was not meant as the least
	case schema.Unit == "seconds" && math.Mod(number, 1000) == 0 && number/1000 <= *schema.Maximum:
		return number / 1000, true
	}
	return *schema.Maximum, true
}

var typeSynonyms = map[string]string{"integer": "number", "int": "number", "float": "number", "bool": "boolean"}

// respellings lists what an invalid string may have been meant as.
func respellings(text string, schema *shape.Schema) []string {
	if len(schema.Enum) > 0 {
		var choices []string
		for _, value := range schema.Enum {
			choices = append(choices, value.Text)
		}
		return []string{diag.Nearest(text, choices), typeSynonyms[text]}
	}
	for _, layout := range []string{time.RFC3339Nano, time.DateOnly, "2006-01-02T15:04:05"} {
		if moment, err := time.Parse(layout, text); err == nil {
			return []string{moment.UTC().Format(time.RFC3339Nano)}
		}
	}
	if text == "" || len(model.Scan(text)) > 0 || strings.Contains(text, "://") {
		return nil
	}
	return []string{strings.ToLower(model.NameFor(text)), withScheme(text)}
}
