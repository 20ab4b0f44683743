package plan

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/project"
)

// trial is what one host loads before a plan and after it.
type trial struct {
	// Planner has the files before, and result those after.
	Planner
	result *project.Project
	of     audience
	// folder is where the host starts.
	folder                    string
	before, after             *layer.Setup
	limitsBefore, limitsAfter limits
	// targets are those of the plan that the host reads, and source is the path that they come from.
	targets []*Target
	source  string
	// renames is set when the plan gives a server a new name, and so edits the places that name it.
	renames bool
	// was and now hold what the host does with each name.
	was, now map[string]*layer.LoadedServer
}

// harm is something that a plan would do, and must not.
type harm struct {
	// server is empty when no one entry is the cause. Path is the written file that is, if that is known.
	server, path string
	// other is the file that the written one does not go with. It may be nil.
	other   *layer.LoadedFile
	message string
	// isAsked is set on a consequence of what the user asked for, which is only named.
	isAsked bool
	// mend is a further change that would avert it. It may be nil.
	mend func(*Plan)
}

// audience says whose files count in a trial.
type audience uint8

const (
	person audience = iota // all that are on this machine
	team                   // only the shared ones
	// teammate is person, with the targets taken as new: it shows what a team's files do to one person's, whoever wrote them.
	teammate
)

// minds reports whether a target can be the cause of a harm.
func (of audience) minds(t *Target) bool {
	return len(t.Changes) > 0 || slices.ContainsFunc(t.steps(), of.mindsStep)
}

func (of audience) mindsStep(s *step) bool {
	isTakenAsNew := of == teammate && s.have != nil
	return len(s.operations) > 0 || isTakenAsNew
}

// trials returns one for each host, and each version that may be in use, in which the plan can change more than it says.
func (p Planner) trials(plan *Plan, of audience) []*trial {
	trials := p.risks(plan, of)
	after := p.after(plan.Changes())
	after.User = p.userView()
	for _, t := range trials {
		t.result = after.Files
		t.after = after.find(t.before.Host, t.folder, of, plan.Source)
		t.was = winners(t.before)
		t.now = winners(t.after)
		t.limitsBefore = limitsIn(t.before, p.unlistedSettings(t.before, t.folder, of))
		t.limitsAfter = limitsIn(t.after, after.unlistedSettings(t.after, t.folder, of))
	}
	return trials
}

// risks begins the trials. It only lists files, and so is quick enough for a keystroke.
func (p Planner) risks(plan *Plan, of audience) (trials []*trial) {
	folder := p.startFolder(plan.Root)
	readers := p.readers(plan, of)
	renames := slices.ContainsFunc(plan.Targets, func(t Target) bool { return slices.ContainsFunc(t.steps(), (*step).renames) })
	for _, h := range host.All {
		if readers[h.ID] == nil {
			continue
		}
		for _, version := range p.versionsOf(h, folder) {
			t := &trial{Planner: p, of: of, folder: folder, targets: readers[h.ID], source: plan.Source, renames: renames}
			t.before = p.find(version, folder, of, plan.Source)
			if of == teammate {
				t.before.Files = slices.DeleteFunc(t.before.Files, t.isWritten)
			}
			if t.isRisky() {
				trials = append(trials, t)
			}
		}
	}
	return trials
}

// startFolder is where the hosts are taken to start. For the user's own files, that is the project that they are in, if any.
func (p Planner) startFolder(root string) string {
	home := p.Files.Home()
	if here := p.Files.WorkingFolder; here != "" && cmp.Or(root, home) == home {
		root = p.Files.ProjectRoot(here)
	}
	if root == home {
		return ""
	}
	return root
}

// readers returns the targets that each host reads, by its id. Some hosts read another's file too.
func (p Planner) readers(plan *Plan, of audience) map[string][]*Target {
	readers := map[string][]*Target{}
	isAtStake := false
	for i := range plan.Targets {
		t := &plan.Targets[i]
		owner := p.Files.Owner(t.Path)
		if owner == nil || host.ByID(owner.ID) == nil {
			continue
		}
		isJudged := of.minds(t) && t.isTeams() == (of != person)
		mayBeApproved := of == person && t.movesServer()
		isAtStake = isAtStake || isJudged || mayBeApproved
		for _, h := range append(host.OtherReaders(owner, host.File{Path: project.Relative(plan.Root, t.Path)}), owner) {
			readers[h.ID] = append(readers[h.ID], t)
		}
	}
	if !isAtStake {
		return nil
	}
	return readers
}

func (p Planner) versionsOf(h *host.Host, folder string) []*host.Host {
	if version, isKnown := (layer.Loader{Files: p.Files, ForCheck: true}).Version(h, folder); isKnown {
		return []*host.Host{version}
	}
	return h.Versions
}

// find lists a host's files. A team's source counts even if it is private.
func (p Planner) find(h *host.Host, folder string, of audience, source string) *layer.Setup {
	if of != team {
		return layer.Loader{Files: p.Files, User: p.userView(), ForCheck: true}.Find(h, folder)
	}
	setup := layer.Loader{Files: p.Files, ForCheck: true}.Find(h, folder)
	setup.Files = slices.DeleteFunc(setup.Files, func(f *layer.LoadedFile) bool { return f.Location != source && p.isPrivate(f) })
	return setup
}

func (p Planner) isPrivate(f *layer.LoadedFile) bool {
	return f.Personal || p.Files.IsPrivate(f.Location)
}

func winners(setup *layer.Setup) map[string]*layer.LoadedServer {
	setup.Resolve()
	byName := make(map[string]*layer.LoadedServer, len(setup.Servers))
	for _, server := range setup.Servers {
		byName[server.Name] = server.Winner
	}
	return byName
}

// isRisky reports whether the host reads another's file that is written, has a written name in another entry too, or sees a server renamed or moved.
// For most plans none is so, and verifying each file has said all.
func (t *trial) isRisky() bool {
	if !t.isInUse() {
		return false
	}
	steps := map[string]*step{}
	for _, target := range t.targets {
		isBorrowed := t.of.minds(target) && !t.owns(target)
		isRenamedIn := t.renames && t.owns(target)
		if isBorrowed || isRenamedIn || target.isFix || target.movesServer() {
			return true
		}
		for _, s := range target.steps() {
			if t.of.mindsStep(s) {
				steps[strings.ToLower(s.name)] = s
			}
		}
	}
	for _, f := range t.before.Files {
		if f.Document == nil || f.Location == t.source {
			continue
		}
		for _, entry := range f.Servers {
			s := steps[strings.ToLower(entry.Name)]
			if s == nil {
				continue
			}
			if s.name != entry.Name || s.file.before.Path != f.Location || !entry.Node.Within(f.Container) {
				return true
			}
		}
	}
	return false
}

func (t *trial) isInUse() bool { return t.before.InUse() || slices.ContainsFunc(t.targets, t.owns) }

// owns reports whether a target is a file of the host's own.
func (t *trial) owns(target *Target) bool { return t.Files.Owner(target.Path).ID == t.before.Host.ID }

// isWritten reports whether a file is one of the targets.
func (t *trial) isWritten(f *layer.LoadedFile) bool {
	return slices.ContainsFunc(t.targets, func(target *Target) bool { return target.Path == f.Location })
}

// stepIn returns the step for a server in the target that is at a file, or nil.
func (t *trial) stepIn(f *layer.LoadedFile, server string) *step {
	for _, target := range t.targets {
		if target.Path == f.Location {
			return target.stepFor(server)
		}
	}
	return nil
}

// fate is an entry that the host made a server of, and what it has for that server afterwards.
type fate struct {
	was, now *layer.LoadedServer
	// name is the server's afterwards. Now is nil if the host has none of that name.
	name      string
	isRenamed bool
}

func (t *trial) fates() (fates []fate) {
	for _, was := range t.before.Servers {
		f := fate{was: was, name: was.Name}
		if s := t.stepIn(was.File, was.Name); s != nil && s.renames() {
			f.name = s.newName
			f.isRenamed = true
			if slices.Contains(was.Winner.Parts, was) {
				f.was = was.Winner
			}
		}
		f.now = t.now[f.name]
		isLoaded := was == was.Winner || f.isRenamed
		isRepeat := f.isRenamed && slices.Contains(fates, f)
		if isLoaded && !isRepeat && was.State != layer.Invalid {
			fates = append(fates, f)
		}
	}
	return fates
}

// culprit returns the target that causes a harm, and its step if one does alone.
func (t *trial) culprit(h harm) (culprit *Target, cause *step) {
	for _, target := range t.targets {
		isElsewhere := h.path != "" && h.path != target.Path
		if isElsewhere || !t.of.minds(target) {
			continue
		}
		if s := target.stepFor(h.server); s != nil && t.of.mindsStep(s) {
			return target, s
		}
		if culprit == nil || target.IsNew {
			culprit = target
		}
	}
	return culprit, nil
}
