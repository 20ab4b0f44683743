package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"strings"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
)

// ciLevels are the severities that SARIF and GitHub know by the same name.
var ciLevels = map[string]string{"error": "error", "warning": "warning"}

// In a SARIF message, braces are placeholders and brackets are links.
var sarifText = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`, `\[`, `\\\[`, `\]`, `\\\]`)

// SARIF writes a SARIF 2.1.0 log.
func SARIF(w io.Writer, files []File, failures []Failure, rules []check.Rule, version string) {
	descriptors := []object{}
	for _, rule := range rules {
		descriptors = append(descriptors, object{
			"id":               rule.ID,
			"shortDescription": object{"text": rule.Summary},
			"fullDescription":  object{"text": rule.Summary},
			"help":             object{"text": rule.Page(), "markdown": rule.Page()},
		})
	}
	results := []object{}
	for _, file := range files {
		seen := map[string]int{}
		for _, d := range file.Diagnostics {
			others := []object{}
			for i, r := range d.Related {
				location := sarifLocation(r.Path, r.Range)
				location["id"] = i + 1
				location["message"] = sarifMessage(r.Message)
				others = append(others, location)
			}
			// The fingerprint survives lines that move, and holds none of the file's values.
			// It has a name of its own, as GitHub computes primaryLocationLineHash itself and warns of one that differs.
			identity := fmt.Sprintf("%x", sha256.Sum256([]byte(d.Rule+"\n"+d.Pointer+"\n"+d.Server)))[:16]
			seen[identity]++
			results = append(results, object{
				"ruleId":              d.Rule,
				"level":               cmp.Or(ciLevels[d.Severity], "note"),
				"message":             sarifMessage(d.Message),
				"locations":           []object{sarifLocation(file.Path, d.Range)},
				"relatedLocations":    others,
				"partialFingerprints": object{"mcpconfFinding/v1": fmt.Sprintf("%s:%d", identity, seen[identity])},
				"properties":          object{"host": file.Host, "pointer": d.Pointer},
			})
		}
	}
	notifications := []object{}
	for _, failure := range failures {
		notifications = append(notifications, object{"level": "error", "message": sarifMessage(failure.Message)})
	}
	writeJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "mcpconf", "version": version, "rules": descriptors}},
			"invocations": []object{{"executionSuccessful": len(failures) == 0, "toolExecutionNotifications": notifications}},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
		}},
	})
}

func sarifMessage(text string) object {
	return object{"text": sarifText.Replace(diag.Escape(text, diag.Invisible))}
}

func sarifLocation(path string, r region) object {
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": sarifURI(path)},
		"region":           object{"startLine": r.Start.Line, "startColumn": r.Start.Column, "endLine": r.End.Line, "endColumn": r.End.Column},
	}}
}

// sarifURI is relative, unless the file is on another drive than the working folder.
func sarifURI(path string) string {
	if hasDrive := strings.HasPrefix(path[min(1, len(path)):], ":/"); hasDrive || strings.HasPrefix(path, "/") {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
	}
	return (&url.URL{Path: path}).String()
}

var (
	githubMessage  = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes one workflow command for each diagnostic, and a closing count.
func GitHub(w io.Writer, files []File) {
	for _, file := range files {
		for _, d := range file.Diagnostics {
			start, end := d.Range.Start, d.Range.End
			where := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
			if start.Line == end.Line { // GitHub takes columns only within one line
				where += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
			}
			// The log shows only the message, so the place is repeated in it.
			fmt.Fprintf(w, "::%s file=%s,%s,title=%s::%s\n",
				cmp.Or(ciLevels[d.Severity], "notice"), githubProperty.Replace(Plain(file.Path)), where,
				githubProperty.Replace("mcpconf ("+d.Rule+")"), githubMessage.Replace(place(file.Path, d.Range)+" "+Plain(d.Message)))
		}
	}
	Summary(w, files)
}
