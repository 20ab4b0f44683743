package doctor

import (
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/rule"
	"mcpconf/analysis/syntax"
)

// Options narrow an examination.
type Options struct {
	// Host is nil for every host that is in use, and Server empty for every server.
	Host   *host.Host
	Server string
}

// Examine looks at all that decides whether the servers work when their hosts start in a folder. It starts nothing.
func Examine(loader layer.Loader, folder string, options Options) *Report {
	hosts := host.All
	if options.Host != nil {
		hosts = []*host.Host{options.Host}
	}
	examined := make([]*examination, len(hosts))
	var running sync.WaitGroup
	for i, h := range hosts {
		running.Go(func() {
			if setup := loader.LoadIfUsed(h, folder, options.Host != nil); setup != nil {
				examined[i] = &examination{Setup: setup, loader: loader, options: options, explained: map[*layer.LoadedServer]bool{}}
				examined[i].run()
			}
		})
	}
	running.Wait()

	var all []keyed
	report := &Report{byKey: map[string]*Cause{}}
	for _, e := range slices.DeleteFunc(examined, func(e *examination) bool { return e == nil }) {
		report.Setups = append(report.Setups, e.Setup)
		report.Servers = append(report.Servers, e.hits(e.winners())...)
		all = append(all, e.found...)
	}
	slices.SortStableFunc(all, func(a, b keyed) int { return a.Level.Rank() - b.Level.Rank() })
	for _, found := range all {
		report.add(found.key, found.Cause)
	}
	report.addElsewhere(options)
	report.addLoose(loader, folder, options)
	return report
}

func (o Options) wants(name string) bool { return o.Server == "" || strings.EqualFold(o.Server, name) }

// An examination finds the causes in one host.
type examination struct {
	*layer.Setup
	loader  layer.Loader
	options Options
	found   []keyed
	// explained holds the entries whose loss a finding accounts for.
	explained map[*layer.LoadedServer]bool
}

// keyed is a cause with what it has in common with its like in other entries and hosts.
type keyed struct {
	key string
	Cause
}

func (e *examination) run() {
	if e.Fatal != "" { // nothing else matters until the host starts
		e.add(e.Fatal, Cause{Level: Fails, Message: e.Host.Name + " does not start: " + e.whyFatal()}, true, e.winners()...)
		return
	}
	entries := map[string][]*layer.LoadedServer{}
	for _, server := range e.Servers {
		entries[server.File.Location] = append(entries[server.File.Location], server)
	}
	seen := map[string]bool{}
	for _, f := range slices.Concat(e.Files, e.Unread()) {
		if !seen[f.Location] {
			e.examineFile(f, entries[f.Location])
		}
		seen[f.Location] = true
	}
	for _, server := range e.Servers {
		e.examineState(server)
	}
}

// whyFatal prefers the finding that has lost a file, as it also says what to write.
func (e *examination) whyFatal() string {
	for _, f := range e.Files {
		stopsHost := func(s *layer.LoadedServer) bool { return s.StopsHost && s.File == f }
		if f.Fault != e.Fatal && !slices.ContainsFunc(e.Servers, stopsHost) {
			continue
		}
		for _, finding := range e.findings(f) {
			if finding.Effect.LosesFile() {
				return f.At(finding.Span) + ": " + withoutOutcome(finding)
			}
		}
	}
	return e.Fatal
}

func withoutOutcome(finding diag.Finding) string {
	finding.Outcome = ""
	finding.Compose()
	return finding.Message
}

// winners names each server once.
func (e *examination) winners() []string {
	return namesOf(slices.DeleteFunc(slices.Clone(e.Servers), func(s *layer.LoadedServer) bool { return s.Winner != s }))
}

func namesOf(servers []*layer.LoadedServer) (names []string) {
	for _, s := range servers {
		names = append(names, s.Name)
	}
	return names
}

func (e *examination) hits(names []string) (hits []Server) {
	for _, name := range names {
		if e.options.wants(name) {
			hits = append(hits, serverOf(e.Setup, name))
		}
	}
	return hits
}

// add keeps a cause if it hits a server that is asked about or, with mayHideAny, may be why one is not seen.
func (e *examination) add(key string, cause Cause, mayHideAny bool, servers ...string) {
	cause.Hits = e.hits(servers)
	if cause.Hits == nil && mayHideAny {
		cause.Hits = []Server{serverOf(e.Setup, "")}
	}
	if cause.Hits != nil {
		e.found = append(e.found, keyed{key, cause})
	}
}

func placeOf(f *layer.LoadedFile, span syntax.Span) []Place {
	return []Place{{f.Location, f.Name, f.Tree.Line(span.Start)}}
}

// counts reports whether a mistake in an entry can matter: the host would run it, or has lost it.
func counts(s *layer.LoadedServer) bool {
	switch {
	case s.Winner.State == layer.Off, s.Entry.Disabled():
		return false
	case s.State == layer.Shadowed:
		return slices.Contains(s.Winner.Parts, s)
	case s.Winner.State == layer.Invalid || s.Winner == s:
		return true
	}
	// The host runs another entry of the name. That is as meant if this one is another host's, or a copy.
	return s.File.Own && !s.IsCopy()
}

func (e *examination) examineFile(f *layer.LoadedFile, entries []*layer.LoadedServer) {
	if f.Unreadable { // the trouble is ours, and may not be the host's
		e.add(f.Fault, Cause{Level: Warning, Message: f.Fault}, true)
		return
	}
	counting := slices.DeleteFunc(slices.Clone(entries), func(s *layer.LoadedServer) bool { return !counts(s) })
	isIdle := len(entries) > 0 && len(counting) == 0
	if isIdle && !f.Own {
		return
	}
	byNode := map[*syntax.Node]*layer.LoadedServer{}
	for _, s := range counting {
		byNode[s.Entry.Node] = s
	}
	isLost := false
	for _, finding := range e.findings(f) {
		losesFile := finding.Effect.LosesFile()
		if losesFile && isLost { // what follows a syntax error is often its echo
			continue
		}
		hit := hitBy(finding, counting, byNode)
		// What is said of an entry that does not count, such as another project's, is beside the point.
		isAboutFile := finding.Server == "" && !isIdle
		losesOthers := finding.Server == "" && finding.Stops != nil
		matters := len(hit) > 0 || losesFile || isAboutFile || losesOthers || finding.Brief != ""
		if matters && e.addFinding(f, finding, hit) && losesFile {
			isLost = true
		}
	}
	if f.Fault != "" && !isLost {
		e.add(f.Fault, Cause{Level: Fails, Message: f.Fault}, true, namesOf(counting)...)
		for _, s := range counting {
			e.explained[s] = true
		}
	}
}

// findings reads a file of the host's own as check does, and so for each of its versions.
func (e *examination) findings(f *layer.LoadedFile) []diag.Finding {
	if f.Document == nil {
		return nil
	}
	d := f.Document
	if own := e.loader.Files.Config(f.Location); own != nil && own.Host.ID == d.Host.ID && len(own.Host.Versions) > 0 {
		d = own
	}
	return check.Checker{Files: e.loader.Files, User: e.loader.User, Local: true}.Diagnose(d)
}

// hitBy returns the entry that a finding lies in, or else the lost ones that it lies around or takes down with their file.
func hitBy(finding diag.Finding, entries []*layer.LoadedServer, byNode map[*syntax.Node]*layer.LoadedServer) []*layer.LoadedServer {
	if finding.Effect.LosesFile() {
		return entries
	}
	for n := finding.Node; n != nil; n = n.Parent {
		if entry := byNode[n]; entry != nil {
			return []*layer.LoadedServer{entry}
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(s *layer.LoadedServer) bool {
		return s.State != layer.Invalid || finding.Server != "" || finding.Node == nil || !s.Entry.Node.Within(finding.Node)
	})
}

var levels = map[rule.Bearing]Level{rule.Stops: Fails, rule.Suspect: Warning, rule.Remark: Note}

// addFinding reports whether the finding is a cause.
func (e *examination) addFinding(f *layer.LoadedFile, finding diag.Finding, hit []*layer.LoadedServer) bool {
	bearing := rule.BearingOf(f.Document, finding)
	// A file of another host's, such as a .mcp.json that an editor reads too, is not written for this one.
	isBorrowed := !f.Own && e.options.Host == nil
	isBesideThePoint := isBorrowed && bearing != rule.Stops
	if bearing == rule.Unrelated || isBesideThePoint {
		return false
	}
	if finding.Advice == "" && len(finding.Fixes) > 0 { // an editor shows the fix, and a terminal needs its words
		title := finding.Fixes[0].Title
		if advice := strings.ToLower(title[:1]) + title[1:]; !strings.HasSuffix(finding.Message, advice) {
			finding.Advise(advice)
		}
	}
	cause := Cause{Level: levels[bearing], Rule: finding.Rule, Message: finding.Message, general: withoutOutcome(finding)}
	for _, s := range hit {
		mayBeWhy := finding.Effect.Fatal() || finding.Severity == diag.Error || finding.Node == s.Cause.Node
		if s.State != layer.Invalid || !mayBeWhy {
			continue
		}
		e.explained[s] = true
		// A fatal effect in a warning is that of only one of the host's versions.
		if !finding.Effect.Fatal() && s.Winner.State == layer.Invalid {
			cause.Level = Fails
		}
	}
	key := finding.Rule + finding.Fault
	if finding.Brief != "" && finding.Advice != "" { // one command mends them all
		key = finding.Advice
		cause.general = "the generated configs are out of date; " + finding.Advice
	}
	names := namesOf(hit)
	switch {
	case finding.Stops != nil:
		names = finding.Stops
	case finding.Brief != "" && names == nil:
		names = []string{finding.Server}
	}
	cause.Places = placeOf(f, finding.Span)
	e.add(key, cause, names == nil || finding.Effect.LosesFile(), names...)
	return true
}

// examineState tells what no finding does: why the host does not start an entry that is right in itself.
func (e *examination) examineState(s *layer.LoadedServer) {
	cause := Cause{Message: s.Reason}
	switch {
	case s.State == layer.Invalid && counts(s) && !e.explained[s]:
		cause.Level = Fails
	case s.State == layer.Pending:
		cause.Level = Pending
	case s.State == layer.Off:
		cause.Level = Off
	case s.State == layer.Shadowed && s.File.Own && !slices.Contains(s.Winner.Parts, s) && !s.IsCopy():
		cause.Level = Note
		cause.Message = s.Spot().String() + " is not used: " + s.Reason
	default:
		return
	}
	if s.Cause.File == nil && cause.Level == Fails { // otherwise the reason names the place
		cause.Places = placeOf(s.File, s.Entry.NameSpan)
	}
	e.add(cause.Message, cause, false, s.Name)
}
