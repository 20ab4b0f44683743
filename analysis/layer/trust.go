package layer

import (
	"maps"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// applyTrust marks the files that wait for trust.
func (s *Setup) applyTrust() {
	trust := s.Layers.Trust
	if trust == nil || s.loader.User == nil || s.folder == "" || s.trustsAll() {
		return
	}
	answers := s.answers()
	for _, f := range s.Files {
		if trust.ForAll {
			f.WaitsForTrust = !s.trusts(answers, s.folder)
		} else if !f.Personal {
			f.WaitsForTrust = !s.trusts(answers, f.folder)
		}
		f.waits = f.WaitsForTrust && !s.loader.ForCheck
		f.Untrusted = f.waits && !f.Personal
	}
}

func (s *Setup) trustsAll() bool {
	trust := s.Layers.Trust
	if s.isTrue(trust.Variable) {
		return true
	}
	for _, f := range s.Files {
		if f.Unreadable && f.Source == trust.In {
			return true // the answer cannot be known
		}
		if trust.Setting == "" || !f.Personal || !f.Source.Fatal {
			continue
		}
		if asks := valueAt(s.section(f), trust.Setting); asks.Is(syntax.Bool) {
			return !asks.IsTrue()
		}
	}
	return false
}

// answers returns what the user has said of each folder.
func (s *Setup) answers() map[string]bool {
	trust := s.Layers.Trust
	answers := map[string]bool{}
	for _, f := range slices.Backward(s.Files) {
		holdsAnswers := f.Source == trust.In || slices.Contains(trust.Also, f.Source)
		if holdsAnswers && f.Fault == "" {
			maps.Copy(answers, s.answersIn(f))
		}
	}
	return answers
}

func (s *Setup) answersIn(f *LoadedFile) map[string]bool {
	trust := s.Layers.Trust
	type key struct{ *project.Document }
	return project.Remember(f.view, key{f.Document}, func() map[string]bool {
		answers := map[string]bool{}
		for written, trusted := range trust.Read(valueAt(f.Tree.Root, trust.Key)) {
			answers[s.loader.Files.Locate(written, f.Location)] = trusted
		}
		return answers
	})
}

func (s *Setup) trusts(answers map[string]bool, folder string) bool {
	for _, asked := range s.answering(folder) {
		trusted, known := answers[asked]
		if !known { // a host knows a folder that was entered through a link by its real path
			trusted, known = answers[s.realPath(asked)]
		}
		if known {
			return trusted
		}
	}
	return false
}

// answering lists the folders whose answer holds for one, the first that has an answer winning.
func (s *Setup) answering(folder string) []string {
	switch covers := s.Layers.Trust.Covers; {
	case covers == host.RootOnly:
		return []string{folder, s.root, s.mainCheckout()}
	case covers == host.ToRepository && s.inRepository:
		return append(project.Upwards(folder, s.root), s.mainCheckout())
	case s.Layers.Trust.Worktrees && s.inRepository:
		return append(project.Upwards(folder, "."), project.Upwards(s.mainCheckout(), ".")...)
	}
	return project.Upwards(folder, ".")
}

// TrustAdvice says how to trust the folder.
func (s *Setup) TrustAdvice() string {
	advice := "start " + s.Host.Name + " here and trust it"
	if names := s.userPaths(s.Layers.Trust.In); len(names) > 0 {
		advice += ", which it records in " + s.nameOf(names[0])
	}
	return advice
}

func (s *Setup) waitForTrust(server *LoadedServer) {
	server.set(Pending, Spot{}, "this folder is not trusted; %s", s.TrustAdvice())
}
