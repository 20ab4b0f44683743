package report

import (
	"cmp"
	"io"
	"net/url"
	"strings"

	"mcpconf/analysis"
)

type object = map[string]any

var (
	sarifLevels = map[string]string{"error": "error", "warning": "warning"}
	// In a SARIF message, braces are placeholders and brackets are links.
	sarifText = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`, `\[`, `\\\[`, `\]`, `\\\]`)
)

// SARIF writes a SARIF 2.1.0 log.
func SARIF(w io.Writer, files []File, rules []analysis.RuleInfo, version string) {
	descriptors := []object{}
	for _, rule := range rules {
		descriptors = append(descriptors, object{
			"id":               rule.ID,
			"shortDescription": object{"text": rule.Summary},
			"help":             object{"text": rule.Page, "markdown": rule.Page},
		})
	}
	results := []object{}
	for _, file := range files {
		for _, d := range file.Diagnostics {
			others := []object{}
			for i, r := range d.Related {
				location := sarifLocation(r.Path, r.Range)
				location["id"], location["message"] = i+1, sarifMessage(r.Message)
				others = append(others, location)
			}
			results = append(results, object{
				"ruleId":           d.Rule,
				"level":            cmp.Or(sarifLevels[d.Severity], "note"),
				"message":          sarifMessage(d.Message),
				"locations":        []object{sarifLocation(file.Path, d.Range)},
				"relatedLocations": others,
				"properties":       object{"host": file.Host, "pointer": d.Pointer},
			})
		}
	}
	writeJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "mcpconf", "version": version, "rules": descriptors}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	})
}

func sarifMessage(text string) object {
	return object{"text": sarifText.Replace(escape(text, invisible))}
}

func sarifLocation(path string, r region) object {
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: path}).String()},
		"region":           object{"startLine": r.Start.Line, "startColumn": r.Start.Column, "endLine": r.End.Line, "endColumn": r.End.Column},
	}}
}
