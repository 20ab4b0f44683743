package plan

import (
	"maps"
	"slices"
	"time"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

// DefaultMinAge gives others the time to find a bad release.
const DefaultMinAge = 3 * 24 * time.Hour

// Pinning says what [Planner.Pin] does.
type Pinning struct {
	// Servers limits the plan to these.
	Servers []string
	// Update moves the pins that there are, instead of making those that are missing. Freeze also fixes the dependencies.
	Update, Freeze bool
	Now            time.Time
	MinAge         time.Duration
	// Answers are those to the Queries of an earlier plan. Without its answer, a package stays as it is.
	Answers map[Query]Release
}

// Query asks a registry for its newest stable release, or for an image's digest. Its texts have passed [model.Package.InRegistry].
type Query struct {
	Registry model.Operand
	// Range limits the choice, and may be a tag. Current is a version that is kept unless there is a later one.
	Name, Range, Current string
	// Until is the latest time of release, or zero.
	Until time.Time
	// Python is the version that has to run the package, if that is known. Folder is where the launcher would start.
	Python, Folder string
	// Address is that of the registry, if the entry names its own.
	Address string
}

// Release is the answer to a [Query]: a version or a digest, with what speaks against it, or else a failure.
type Release struct {
	Version, Failure string
	Warnings         []string
}

// Pin plans exact versions for the packages of the launch lines, or newer ones. It asks nobody:
// a first plan lists the Queries, and a second is given the answers. The error is for wrong options and unreadable files.
func (p Planner) Pin(pinning Pinning, options Scope) (Plan, error) {
	pinning.Now = pinning.Now.UTC().Truncate(time.Second)
	blocked := map[string]string{}
	for {
		run := &pinner{Planner: p, Pinning: pinning, blocked: blocked, lines: map[string][]*launchLine{}, told: map[PinResult]int{}}
		plan, err := run.plan(options)
		if err != nil || plan.IsRefused() {
			return plan, err
		}
		if !run.blockFlipped(plan) {
			plan.LeftOut = run.otherConfigs()
			return p.judge(plan), nil
		}
	}
}

// otherConfigs returns those under the project that have work to do and are out of the scope, such as a plugin's or a package's.
func (run *pinner) otherConfigs() (others []Destination) {
	if run.scope.User || run.scope.File != "" || len(run.scope.To)+len(run.Servers) > 0 {
		return nil
	}
	needsWork := func(d *project.Document, s *model.Server) bool {
		return slices.ContainsFunc(s.Packages(), func(pkg model.Package) bool {
			if run.Update {
				return pkg.IsPinned()
			}
			return run.Files.Floats(d, s, pkg)
		})
	}
	names, _ := run.Files.Files(run.scope.root, nil) // "check" tells of what cannot be read
	for _, name := range names {
		d := run.Files.Config(name)
		if d == nil || slices.ContainsFunc(run.opened, func(opened string) bool { return run.Files.SameFile(name, opened) }) {
			continue
		}
		if slices.ContainsFunc(d.Servers, func(s *model.Server) bool { return needsWork(d, s) }) {
			others = append(others, Destination{Host: d.Host.ID, Path: name})
		}
	}
	return others
}

// A pinner makes one attempt at a plan.
type pinner struct {
	Planner
	Pinning
	scope scope
	// opened are the files of the scope.
	opened []string
	// sections are the entries in the project's part of a user's file.
	sections []*layer.LoadedServer
	// blocked holds the servers that an allow or deny list keeps as they are, with the reason.
	blocked map[string]string
	// lines holds those that change, by their names in their files.
	lines  map[string][]*launchLine
	result Plan
	// told finds a result among those of the plan.
	told map[PinResult]int
}

func (run *pinner) plan(options Scope) (Plan, error) {
	holders, err := run.open(options)
	if err != nil || run.result.IsRefused() {
		return run.result, err
	}
	var names []string
	for _, h := range holders {
		names = append(names, run.pinAll(h, holders[0])...)
	}
	run.result.Servers = sortedSet(names)
	for _, name := range run.Servers {
		if !slices.Contains(names, name) {
			return Plan{Code: UnknownServer, Refusal: unknownName("there is no server", name, run.result.Servers, choices(run.result.Servers))}, nil
		}
	}
	edits := run.followLists()
	for _, h := range holders {
		h.takeEdits(edits)
		if len(h.steps) > 0 {
			target := h.finish()
			target.Updated = target.Removed // which a step with no source's server counts as
			target.Removed = nil
			run.result.Targets = append(run.result.Targets, target)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		run.result.Targets = append(run.result.Targets, run.spliced(file, edits[file], run.scope))
	}
	return run.result, nil
}

// open loads the configs that a removal would write.
func (run *pinner) open(options Scope) (holders []holder, err error) {
	if run.scope, err = run.Planner.scope(options); err != nil {
		return nil, err
	}
	run.result.Root = run.scope.root
	if !options.User {
		run.sections = run.inSections("", options)
	}
	oneFile := run.sections[:min(1, len(run.sections))] // which holds them all
	holders, run.result.Targets, err = run.openHolders(run.scope, oneFile, "")
	return holders, err
}

// pinAll adds a step for each launch line of a config that changes. It returns the names of all its servers.
func (run *pinner) pinAll(h, first holder) (names []string) {
	inSource := run.sourceServers(h, first)
	for _, f := range h.files {
		run.opened = append(run.opened, f.before.Path)
		for _, s := range f.before.Servers {
			isInSection := slices.ContainsFunc(run.sections, func(entry *layer.LoadedServer) bool { return entry.Entry.Node == s.Node })
			isInConfig := h.inSection == nil && f.before.servers[s.Name] == s
			if !isInSection && !isInConfig {
				continue
			}
			line := newLaunchLine(s.Name, f.before.Document, s)
			if spec, ok := inSource[s.Name]; ok {
				line.name = spec.Name
				line.isExcepted = slices.Contains(h.except, spec.Name) && !sameServer(codec.Meaning(s, h.dialect), spec)
			}
			names = append(names, line.name)
			if isChosen(run.Servers, line.name) && run.pinLine(line) {
				h.addStep(&step{name: s.Name, file: f, have: s, outcome: outcome{operations: []operation{line.rewrite}}})
			}
		}
	}
	return names
}

// sourceServers returns those of a sync's source, by the names that generating gives them in a config.
func (run *pinner) sourceServers(h, source holder) map[string]codec.Spec {
	if run.scope.synced == nil {
		return nil
	}
	var specs []codec.Spec
	for _, name := range slices.Sorted(maps.Keys(source.fileOf)) {
		specs = append(specs, codec.Meaning(source.fileOf[name].before.servers[name], source.dialect))
	}
	named := map[string]codec.Spec{}
	for i, name := range h.nameServers(specs) {
		named[name] = specs[i]
	}
	return named
}

// pinLine reports whether the line changes.
func (run *pinner) pinLine(line *launchLine) bool {
	for _, pkg := range line.server.Packages() {
		run.report(run.pinPackage(line, pkg), line.file.Path)
	}
	if len(line.edits)+len(line.followers) == 0 {
		return false
	}
	run.lines[line.server.Name] = append(run.lines[line.server.Name], line)
	return true
}

// report tells once of what is the same in several files.
func (run *pinner) report(pin Pin, path string) {
	i, isTold := run.told[pin.PinResult]
	if !isTold {
		i = len(run.result.Pins)
		run.told[pin.PinResult] = i
		run.result.Pins = append(run.result.Pins, pin)
	}
	run.result.Pins[i].Paths = append(run.result.Pins[i].Paths, path)
}
