package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/known"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/secret"
)

// PinState is what becomes of a package, spelt as in reports.
type PinState string

// The states.
const (
	PinChanged  PinState = "changed"
	PinCurrent  PinState = "current"  // it is pinned, and stays so
	PinUnpinned PinState = "unpinned" // nobody was asked
	PinSkipped  PinState = "skipped"
	PinFailed   PinState = "failed" // it could not be looked up
)

// PinResult is what becomes of one package of one server. From and To are versions, ranges or digests.
type PinResult struct {
	Server, Package, From, To string
	State                     PinState
	Reason                    string
	// Floats is set when each start may still run something new.
	Floats bool
}

// Pin is a result, with the files that it holds for and what speaks against the version.
type Pin struct {
	PinResult
	Paths, Warnings []string
}

// PinLines words what becomes of the packages, for a person.
func (p Plan) PinLines() (lines []string) {
	for _, pin := range p.Pins {
		lines = append(lines, pin.lines()...)
	}
	switch {
	case lines != nil, p.IsRefused():
		return lines
	case len(p.Pins) == 0:
		return []string{"No server here fetches a package or an image."}
	}
	return []string{"Everything is pinned, and nothing is to change."}
}

// lines is empty for a pin that stays, and has no warning.
func (pin Pin) lines() (lines []string) {
	subject := pin.Server + ": " + pin.Package
	switch {
	case pin.State == PinChanged && pin.From == pin.To:
		lines = append(lines, fmt.Sprintf("%s %s, with its dependencies frozen", subject, pin.To))
	case pin.State == PinChanged:
		lines = append(lines, fmt.Sprintf("%s %s -> %s", subject, cmp.Or(pin.From, "(any)"), pin.To))
	case pin.State == PinUnpinned:
		lines = append(lines, subject+" is not pinned")
	case pin.State == PinSkipped:
		lines = append(lines, subject+" is left as it is: "+pin.Reason)
	case pin.State == PinFailed:
		lines = append(lines, subject+" could not be looked up: "+pin.Reason)
	case pin.Warnings != nil:
		lines = append(lines, subject+" stays at "+pin.From)
	}
	for _, warning := range pin.Warnings {
		lines = append(lines, "  warning: "+warning)
	}
	return lines
}

func (pin Pin) with(state PinState, reason string) Pin {
	pin.State = state
	pin.Reason = secret.Redact(reason)
	return pin
}

// pinPackage decides about one package, and edits its line.
func (run *pinner) pinPackage(line *launchLine, pkg model.Package) Pin {
	pin := Pin{PinResult: PinResult{Server: line.name, Package: pkg.Name, From: cmp.Or(pkg.Digest, pkg.Version), State: PinCurrent}}
	if !pkg.InRegistry() {
		pin.Package = secret.Hide("", pkg.Spec) // a URL may hold a password
		pin.From = ""
	}
	if pkg.IsLocal() || run.Files.RunsInstalled(line.file, line.server, pkg) {
		return pin
	}
	pin.Floats = run.Files.Floats(line.file, line.server, pkg)
	limit := pkg.Call.AgeLimit(run.Now)
	needsAnswer := pkg.IsPinned() == run.Update
	switch obstacle := run.obstacle(line, pkg, limit); {
	case run.Update && pin.Floats:
		return pin.with(PinUnpinned, "")
	case !needsAnswer && !run.Freeze:
		return pin
	case obstacle != "":
		return pin.with(PinSkipped, obstacle)
	case !needsAnswer:
		pin.To = pin.From
		return run.freeze(line, pkg, pin, run.Now) // the version may be newer than the minimum age
	}
	query := run.query(line, pkg, limit)
	release, isAnswered := run.Answers[query]
	switch {
	case !isAnswered:
		run.result.Queries = append(run.result.Queries, query)
		return pin.with(PinUnpinned, "")
	case release.Failure != "":
		return pin.with(PinFailed, release.Failure)
	}
	pin.Warnings = slices.Clone(release.Warnings)
	if release.Version == pin.From {
		return pin
	}
	return run.move(line, pkg, pin, release.Version, cmp.Or(query.Until, run.Now))
}

// move writes a version that was released by a certain time.
func (run *pinner) move(line *launchLine, pkg model.Package, pin Pin, version string, releasedBy time.Time) Pin {
	moved := pkg
	moved.Version = version
	if malware := known.Malware(moved); malware != nil {
		return pin.with(PinSkipped, "in version "+version+", "+malware.Listing())
	}
	line.replace(pkg.Word, pkg.Spec, pkg.PinnedTo(version))
	// A date before the release would be fatal, so the two move together.
	if limit := pkg.Call.AgeLimit(run.Now); limit != nil && limit.Date != "" && limit.Until.Before(releasedBy) {
		line.replace(limit.ValueWord, limit.Date, releasedBy.Format(time.RFC3339))
	}
	pin.To = version
	pin.Floats = false
	return run.freeze(line, pkg, pin.with(PinChanged, ""), releasedBy)
}

func (run *pinner) freeze(line *launchLine, pkg model.Package, pin Pin, date time.Time) Pin {
	if !run.Freeze || pkg.Call.IsFrozen() || pkg.Registry == model.Image { // a digest covers all
		return pin
	}
	if option, after := pkg.Call.Freezing(date.Format(time.RFC3339)); after != nil && line.insert(after, option) {
		return pin.with(PinChanged, "")
	}
	pin.Warnings = append(pin.Warnings, "its dependencies are not frozen, as this "+pkg.Call.Name+" line can take no date")
	return pin
}

// misnaming holds the rules whose findings say that a word is not the package that was meant.
var misnaming = []string{"malicious-package", "invalid-package", "wrong-registry", "unknown-package", "placeholder"}

// obstacle says why a package is neither looked up nor changed, or returns "".
func (run *pinner) obstacle(line *launchLine, pkg model.Package, limit *model.AgeLimit) string {
	for _, f := range rule.CheckAsHost(run.Files, line.file) {
		isMisnamed := f.Node == pkg.Word.Node && f.Severity.Fails() && slices.Contains(misnaming, f.Rule)
		isMisread := f.Server == line.server.Name && f.Rule == "launcher-option" && f.Effect.Fatal()
		if isMisnamed || isMisread {
			return f.Message
		}
	}
	setting, address := line.server.OwnRegistry(pkg)
	switch {
	case run.blocked[line.name] != "":
		return run.blocked[line.name]
	case line.isExcepted:
		return `"sync.except" keeps this host's own entry` + run.Files.Advice("; name the host with --to", "")
	case pkg.Word.Dynamic():
		return "it is written with a variable"
	case !pkg.InRegistry():
		return "it is not from a registry, so it has no releases to choose from; " + byHand(pkg)
	case setting != "" && address == "":
		return diag.Quote(setting) + " chooses its registry; set that in npm's or uv's own configuration, or write the version yourself"
	case pkg.Registry == model.Image && pkg.Version == "" && run.Update:
		return "it has no tag to follow; write one before the digest"
	case pkg.Call.Option("--pull") != nil && pkg.Call.Option("--pull").Value == "never":
		return "the image is never pulled"
	case !isEditable(pkg.Word), limit != nil && !isEditable(limit.ValueWord):
		return "quotes break it up"
	case limit != nil && limit.Until.IsZero():
		return "the value of " + diag.Quote(limit.Name) + " is not understood"
	}
	return ""
}

func byHand(pkg model.Package) string {
	if pkg.Registry == model.NPM {
		return `end a Git URL in "#COMMIT" or "#TAG" yourself`
	}
	return `end a Git URL in "@COMMIT" or "@TAG" yourself`
}

var pythonVersion = lazy.Regexp(`3\.\d+`)

func (run *pinner) query(line *launchLine, pkg model.Package, limit *model.AgeLimit) Query {
	query := Query{Registry: pkg.Registry, Name: pkg.Canonical(), Range: pkg.Version}
	switch {
	case pkg.Registry == model.Image:
		return query
	case run.Update:
		query.Current = pkg.Version
		query.Range = ""
	case pkg.Version == "latest":
		query.Range = ""
	}
	if run.MinAge > 0 {
		query.Until = run.Now.Add(-run.MinAge)
	}
	// The launcher's own limit holds too, but for a date that moves along.
	if limit != nil && limit.Until.Before(cmp.Or(query.Until, run.Now)) {
		if limit.Date == "" || !run.Update {
			query.Until = limit.Until.UTC()
		}
	}
	_, query.Address = line.server.OwnRegistry(pkg)
	query.Folder = line.file.Root
	if cwd := path.Join(query.Folder, line.server.Text(model.Cwd)); run.Files.Exists(cwd) {
		query.Folder = cwd
	}
	if python := pkg.Call.Option("-p", "--python"); python != nil && pkg.Registry == model.PyPI {
		query.Python = pythonVersion().FindString(python.Value)
	} else if strings.HasPrefix(pkg.Call.Program, "uv") {
		query.Python = "3.13" // uv fetches a newer Python where the machine's own is too old
	}
	return query
}
