package plan

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/record"
	"mcpconf/analysis/syntax"
)

// step is all that happens to one server.
type step struct {
	// spec is nil for a server that is removed, or that gets a newName.
	spec    *codec.Spec
	newName string
	// name is the server's in the target, and have its entry there, if any.
	name string
	file *targetFile
	have *model.Server
	// site is set for a server that was pasted into the target.
	site *pasteSite

	entry codec.Entry
	// needsPrune is set on a removal that only shows what pruning would do.
	needsPrune bool
	// ownLimits are the target's own filters that the server has been given, and sideEdits the steps that change a list for it.
	ownLimits []record.Part
	sideEdits []*step
	// carried are what the target held back of the server under an earlier name.
	carried []carriedLimits
	outcome
}

// outcome is the result of comparing a server with a target.
type outcome struct {
	operations []operation
	// differing holds the roles that the operations change in an entry that exists.
	differing model.Role
	losses    []codec.Loss
	// dropped are the parts that the operations take out of the entry, and own those that stay though the source never had them.
	dropped, own []record.Part
	// hasOwnValue is set when the entry keeps a value that the source could not give it again, such as a filled placeholder.
	hasOwnValue bool
	// isMoved is set when the entry gets another origin or program.
	isMoved bool
	// skipReason says why the server cannot be written.
	skipReason string
}

// merger merges a source into one target.
type merger struct {
	Planner
	request
	source *source
	// record holds what the source has had. It is nil without a sync.
	record record.Record
	// root is the folder that messages name the target from.
	root string
	// refusal says why the target cannot be merged into. There are no steps then.
	refusal string
	// unsaved takes the place of the file with its path.
	unsaved *project.Document
	// dialect is the declaration that the target is read by.
	dialect *host.Host
	files   []*targetFile
	steps   []*step
	// fileOf finds the file that has a server, and fileNames holds the names in use, in lower case.
	fileOf    map[string]*targetFile
	fileNames map[string]bool
	// fromSource holds the target's names for all the servers of the source.
	fromSource map[string]bool
	// pruneSettings is set when the user has asked for pruning. Init prunes only variables and headers.
	pruneSettings bool
	// unfiltered are the servers that the command lets go without their tool filters.
	unfiltered []string
	// isAmended is set when the judge has changed a step since the target was finished.
	isAmended bool
	// tooLarge is set when the result is past a limit.
	tooLarge bool
}

func (p Planner) newMerger(r request, from *source, root string) *merger {
	return &merger{
		Planner: p, request: r, source: from, record: p.recordFor(r, from), root: root, dialect: r.host, pruneSettings: r.prune,
		fileOf: map[string]*targetFile{}, fileNames: map[string]bool{},
	}
}

// label names the target in a message.
func (m *merger) label() string { return m.destination(m.request, m.root).Label }

// finish carries out the steps, unless the target has been refused already.
func (m *merger) finish() Target {
	to := m.destination(m.request, m.root)
	if m.refusal != "" {
		return Refused(to, InvalidTarget, m.refusal)
	}
	target := Target{Destination: to, IsNew: !slices.ContainsFunc(m.files, func(f *targetFile) bool { return !f.isNew })}
	for _, f := range m.files {
		if refusal := m.applyAndVerify(f); refusal != "" {
			return Refused(to, CannotMerge, m.inFile(f, refusal))
		}
		if f.change.Delete || len(f.change.Edits) > 0 {
			target.Changes = append(target.Changes, f.change)
		}
	}
	m.report(&target)
	target.merger = m
	target.ownLosses = len(target.Losses)
	return target
}

// planSteps loads the target and works out what happens to each server, without applying it.
func (m *merger) planSteps() error {
	err := m.open()
	if err == nil && m.refusal == "" {
		m.planServers()
		m.planRemovals()
	}
	return err
}

// planServers works out a step for each server of the source.
func (m *merger) planServers() {
	specs := m.specs()
	names := m.nameServers(m.source.specs)
	options := m.prepare(specs, names)
	unfiltered := m.allUnfiltered()
	carried := m.limitsOfRenamed(specs, names)
	for i := range specs {
		s := &step{spec: &specs[i], name: names[i], carried: carried[names[i]]}
		if !m.selects(s.spec.Name) {
			continue
		}
		s.file = m.fileFor(s.name)
		s.have = s.file.before.servers[s.name]
		options.Unfiltered = slices.Contains(unfiltered, s.spec.Name)
		m.planServer(s, options)
		m.addStep(s)
	}
}

func (m *merger) planServer(s *step, options codec.EncodeOptions) {
	isLifted := m.followSwitch(s)
	m.inheritLimits(s)
	m.keepOwnLimits(s)
	m.passOverDenied(s)
	m.encode(s, options)
	if !s.entry.Skipped {
		s.outcome = m.compare(s, s.file.before)
		m.inheritSettings(s, options.Unfiltered)
	}
	switch {
	case s.skipReason != "" && m.pruneSettings:
		m.withhold(s, s.skipReason)
	case !s.entry.Skipped:
		if isLifted && s.skipReason == "" {
			m.unlist(s, m.offList(s.name))
		}
	case s.have == nil:
	case m.pruneSettings, s.spec.Disabled() && m.prune, s.spec.Disabled() && m.losesEntry(s, options):
		s.operations = removal(s.have)
	}
}

// allUnfiltered adds the servers that the settings let go without their tool filters.
func (m *merger) allUnfiltered() []string {
	if m.source.Document == nil || !m.source.IsSyncSource() {
		return m.unfiltered
	}
	return slices.Concat(m.unfiltered, m.source.Settings.Sync().Unfiltered[m.named.ID])
}

// isSynced reports whether the settings have the target follow its source.
func (m *merger) isSynced() bool {
	if m.source.Document == nil || !m.source.IsSyncSource() || m.leavesProject {
		return false
	}
	hosts, _ := m.targetHosts(m.source.Document, Options{}) // the settings have their own findings
	return slices.Contains(hosts, m.named)
}

// prepare notes the names that the source's servers get in the target, and returns how to spell them there.
func (m *merger) prepare(specs []codec.Spec, names []string) codec.EncodeOptions {
	m.fromSource = map[string]bool{}
	for _, name := range names {
		m.fromSource[name] = true
	}
	for _, loss := range m.source.skipped {
		m.fromSource[loss.Server] = true
	}
	var others []codec.Spec
	for _, f := range m.files {
		f.before.index(names)
		for _, s := range f.before.Servers {
			if !m.fromSource[s.Name] {
				others = append(others, codec.Meaning(s, f.before.Host))
			}
		}
	}
	options := codec.EncodeOptions{
		CopySecrets:   m.copySecrets,
		User:          m.user,
		Private:       m.isPrivate(),
		LeavesProject: m.leavesProject,
		Typed:         m.source.Path == "",
		Patterns:      true,
		InEditor:      m.Files.InEditor,
		Inexact:       !m.keeps(ValuesArrive),
		Variables:     codec.NameVariables(specs, others),
	}
	if folder := cmp.Or(m.source.Root, m.Files.WorkingFolder); m.leavesProject && folder != "" {
		options.Folder = m.Files.Absolute(folder)
	} else if !m.user && m.source.Document != nil && m.source.TargetRoot() != m.source.Root {
		options.Folder = project.PathFrom(m.source.TargetRoot(), m.source.Root)
	}
	if m.isSynced() {
		options.UnfilteredBy = `list the server under "sync.unfiltered"` + m.Files.Advice(", or name it with --unfiltered", "")
	} else if !options.Typed && !options.InEditor {
		options.UnfilteredBy = "name the server with --unfiltered"
	}
	return options
}

// encode spells a step's server for the target.
func (m *merger) encode(s *step, options codec.EncodeOptions) {
	options.Name = s.name
	s.entry = codec.Encode(*s.spec, m.dialectFor(s), options)
	m.reportClashes(s)
}

// reportClashes tells of the keys of a new entry that the host honours only in part.
func (m *merger) reportClashes(s *step) {
	if m.keepsForOlderVersion(s) {
		s.entry.Losses = append(s.entry.Losses, m.keptForOlderVersion(s))
		return
	}
	for _, clash := range m.dialect.Clashes {
		key, _, _ := strings.Cut(clash.Key, ".")
		hasKey := slices.ContainsFunc(s.entry.Members, func(member syntax.Member) bool { return member.Key == key })
		switch {
		case !hasKey || clash.Note || !clashes(clash, readBack(s.entry, m.dialect)):
		case clash.InOwnOutput:
			loss := codec.NewLoss(codec.Skipped, s.spec.Node, "%s; it is left out", clash.Message)
			s.entry = codec.Entry{Name: s.name, Skipped: true, Losses: []codec.Loss{loss}}
		default:
			s.entry.Losses = append(s.entry.Losses, codec.NewLoss(codec.Approximated, s.spec.Node, "%s", clash.Message))
		}
	}
}

// readBack returns an entry as its host reads it, or nil if it is past a limit.
func readBack(entry codec.Entry, h *host.Host) *model.Server {
	tree := syntax.ParseJSON(syntax.NewJSON(entry.Members))
	if len(tree.Problems) > 0 {
		return nil
	}
	s := codec.DecodeServer(tree.Root, h)
	s.Name = entry.Name
	return s
}

// removes reports whether the step, if it changes anything, takes the server out of the target.
func (s *step) removes() bool { return s.spec == nil || s.entry.Skipped }

// skipped returns the loss that says why a step's server is not written, if it is not.
func (s *step) skipped() (codec.Loss, bool) {
	switch {
	case s.entry.Skipped:
		return s.entry.Losses[0], true
	case s.skipReason != "" && s.spec == nil:
		return codec.NewLoss(codec.Skipped, nil, "it is not removed: %s", s.skipReason), true
	case s.skipReason != "":
		return codec.NewLoss(codec.Skipped, s.spec.Node, "%s", s.skipReason), true
	}
	return codec.Loss{}, false
}

// isSettled reports whether the target already has a step's server as the source means it.
func (s *step) isSettled() bool {
	return s.have != nil && len(s.operations) == 0 && !s.entry.Skipped && s.skipReason == ""
}

// editStep is a change to a file that is about none of its entries.
func editStep(f *targetFile, edit operation) *step {
	return &step{file: f, outcome: outcome{operations: []operation{edit}}}
}

func (s *step) isEdit() bool { return s.spec == nil && s.have == nil }

func (m *merger) addStep(s *step) {
	m.steps = append(m.steps, s)
	s.file.steps = append(s.file.steps, s)
}

// isOwn reports whether only the target has a server. A part of a source says nothing about the rest.
func (m *merger) isOwn(v *snapshot, s *model.Server) bool {
	isOnlyFile := s.Node.Parent == nil && !m.isFolder()
	isCompared := m.source.whole && len(m.only) == 0 && m.selects(s.Name)
	return isCompared && s.Node.Within(v.Container) && !isOnlyFile && !m.fromSource[s.Name]
}

// stillStarts reports whether the target is left to start a server that the source disables.
func (m *merger) stillStarts(s *step) bool {
	if s.spec == nil || !s.spec.Disabled() || s.have == nil || len(s.operations) > 0 {
		return false
	}
	return !m.isOff(s.file.before.Document, s.have)
}

// isStale reports whether the target is left with an older entry for a server that is skipped.
func (s *step) isStale() bool {
	_, skipped := s.skipped()
	isOff := s.spec != nil && s.spec.Disabled() && s.entry.Skipped // then it only matters whether the target starts it
	return skipped && s.have != nil && len(s.operations) == 0 && !isOff
}

func removal(s *model.Server) []operation {
	return []operation{func(p *patch) { p.remove(s.Node) }}
}

func (m *merger) inFile(f *targetFile, message string) string {
	return inFile(m.Path, f.before.Path, message)
}
