package rule

import (
	"fmt"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

// Bearing is what a finding means for whether a server works on this machine.
type Bearing uint8

// The bearings.
const (
	Unrelated Bearing = iota // a matter of style or of risk
	Remark                   // it is usually meant
	Suspect                  // it may be why the server does not do what was meant
	Stops                    // the server is lost, or cannot start
)

// bearings holds the rules whose severity says too little, or too much. What this machine lacks is only advice to check,
// and what rests on a third party's server only a warning.
var bearings = map[string]map[diag.Severity]Bearing{
	"missing-program":       {diag.Info: Stops, diag.Hint: Suspect},
	"wrong-interpreter":     {diag.Info: Stops, diag.Hint: Suspect},
	"missing-file":          {diag.Info: Stops},
	"unset-variable":        {diag.Info: Stops, diag.Hint: Remark},
	"missing-variable":      {diag.Info: Stops, diag.Warning: Stops},
	"launcher-in-arguments": {diag.Warning: Stops},
	"wrong-registry":        {diag.Warning: Stops},
	"invalid-package":       {diag.Warning: Stops},
	"conflicting-arguments": {diag.Warning: Stops},
	"missing-client":        {diag.Info: Suspect},
	"unknown-package":       {diag.Hint: Suspect},
	"missing-argument":      {diag.Warning: Stops},
	"leaves-stdio":          {diag.Warning: Stops},
	"placeholder":           {diag.Warning: Stops},
	"relative-path":         {diag.Warning: Stops, diag.Info: Suspect},
	"npm-banner":            {diag.Hint: Suspect},
	"wrong-transport":       {diag.Hint: Suspect},
	"unexpanded-tilde":      {diag.Info: Suspect},
	"misspelled-server":     {diag.Info: Suspect},
	"out-of-sync":           {diag.Info: Suspect},
	"container-localhost":   {diag.Info: Suspect, diag.Hint: Suspect},
	LimitExceeded:           {diag.Info: Suspect, diag.Hint: Suspect},
	"shared-file":           {diag.Warning: Unrelated}, // the other host has its own findings
	"literal-secret":        {diag.Warning: Unrelated},
	"archived-server":       {diag.Warning: Unrelated},
	"vulnerable-package":    {diag.Warning: Unrelated},
	"cleartext-credential":  {diag.Warning: Unrelated},
	"piped-download":        {diag.Warning: Unrelated},
	"privileged-container":  {diag.Warning: Unrelated},
	"unpinned-package":      {diag.Warning: Unrelated},
}

// OnThisMachine are the options that find all that stops each server here, for [BearingOf] to judge.
var OnThisMachine = Options{Local: true, AsHost: true, EachServer: true}

// Then says what comes of the fault, where no effect does.
func (r *Report) Then(format string, args ...any) *Report {
	if r.finding.Fault != "" { // otherwise nobody will read it
		r.finding.Outcome = fmt.Sprintf(format, args...)
	}
	return r
}

// Stops names the servers that are lost or cannot start, where the severity does not say so.
func (r *Report) Stops(servers ...string) *Report {
	r.finding.Stops = servers
	return r
}

// warnOfExit is for a word that makes one version of a third party's server exit.
func (p *Pass) warnOfExit(word *model.Value, format string, args ...any) *Report {
	return p.WarnWord(word, format, args...).Stops(p.entry.server.Name)
}

// BearingOf judges a finding that has the severity which its rule gave it.
// The settings can silence a guess, but not what the host does.
func BearingOf(d *project.Document, f diag.Finding) Bearing {
	bearing, isListed := bearings[f.Rule][f.Severity]
	isSilenced := d.Settings.Severity(f.Rule) == diag.Off || d.Settings.Ignores(f.Rule, d.Path, f.Server)
	switch {
	case isSilenced && f.Severity != diag.Error:
		return Unrelated
	case f.IsHarmless:
		return Unrelated
	case len(f.Stops) > 0:
		return Stops
	case isListed:
		return bearing
	case f.Severity == diag.Error:
		return Stops
	case f.Severity == diag.Warning:
		return Suspect
	}
	return Unrelated
}
