package plan

import (
	"fmt"
	"path"
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/model"
	"mcpconf/analysis/rule"
)

// harmsToHost finds where a host would stop, lose a server or run one differently.
func harmsToHost(t *trial) []harm {
	if harms := slices.Concat(t.hiddenSource(), t.rejectedFiles(), t.stops()); len(harms) > 0 {
		return harms // whatever else is lost follows from these
	}
	harms := t.mixedServers()
	for _, f := range t.fates() {
		if h := t.changeTo(f); h.message != "" {
			harms = append(harms, h)
		}
	}
	return harms
}

func (t *trial) hiddenSource() (harms []harm) {
	for _, f := range t.before.Files {
		if f.Location == t.source && t.isHidden(f) {
			const message = "%s would read this file instead of the source; to serve both hosts, move the source to %s"
			harms = append(harms, harm{path: path.Join(f.Root, f.File.HiddenBy), message: fmt.Sprintf(message, t.before.Host.Name, f.File.HiddenBy)})
		}
	}
	return harms
}

// isHidden reports whether the plan makes a file that the host reads instead of this one.
func (t *trial) isHidden(f *layer.LoadedFile) bool {
	if f.Document == nil || f.File.HiddenBy == "" {
		return false
	}
	hider := path.Join(f.Root, f.File.HiddenBy)
	return !t.Files.Exists(hider) && t.result.Exists(hider)
}

// rejectedFiles finds the entries for which a host that the project uses would reject another host's file.
func (t *trial) rejectedFiles() (harms []harm) {
	isProjects := func(f *layer.LoadedFile) bool { return f.Own && !f.Personal && !f.Source.General }
	for _, f := range t.after.Files {
		if f.Fault == "" || f.Document == nil || !t.isWritten(f) {
			continue
		}
		i := slices.IndexFunc(t.before.Files, func(old *layer.LoadedFile) bool { return old.Location == f.Location })
		wasRejected := i >= 0 && t.before.Files[i].Fault != ""
		isNeeded := i >= 0 || slices.ContainsFunc(t.after.Files, isProjects)
		if wasRejected || !isNeeded {
			continue
		}
		for _, finding := range rule.CheckAsHost(t.result, f.Document) {
			if finding.Effect.LosesFile() {
				message := fmt.Sprintf("%s reads this file too, and would reject it: %s; %s", t.after.Host.Name, finding.Fault, t.ownFileAdvice(f))
				harms = append(harms, harm{server: finding.Server, path: f.Location, message: message})
			}
		}
	}
	return harms
}

// ownFileAdvice looks for a place of the file's owner that the other host does not read.
func (t *trial) ownFileAdvice(f *layer.LoadedFile) string {
	for _, file := range host.FilesOf(t.Files.Owner(f.Location)) {
		if !file.User() && path.Base(file.Path) == path.Base(f.Location) && host.ReaderOf(t.after.Host, file.Path) == nil {
			return "keep the file as " + file.Path + " instead, and generate again"
		}
	}
	return "change that in the source"
}

func (t *trial) stops() (harms []harm) {
	for _, now := range t.after.Servers {
		was := t.was[now.Name]
		if !now.StopsHost || was != nil && was.StopsHost {
			continue
		}
		other := t.otherPart(now).File
		message := "%s merges the entries of %s in this file and in %s, and would not start; rename or remove the one in %s"
		if len(now.Parts) < 2 {
			message = "%s would not start, as the entry of %s in %s would be left with nothing to run; rename or remove the one in %s first"
		}
		harms = append(harms, harm{server: now.Name, other: other, message: fmt.Sprintf(message, t.after.Host.Name, diag.Quote(now.Name), other.Name, other.Name)})
	}
	return harms
}

// otherPart returns an entry of a server that the plan does not write, or else its strongest.
func (t *trial) otherPart(server *layer.LoadedServer) *layer.LoadedServer {
	for _, part := range server.Parts {
		if !t.isWritten(part.File) {
			return part
		}
	}
	return server
}

// mixedServers finds those that a merge by key would start with the arguments, or in the folder, of another program.
func (t *trial) mixedServers() (harms []harm) {
	for _, now := range t.after.Servers {
		if len(now.Parts) < 2 || now.State == layer.Invalid || !differ(t.was[now.Name], now) {
			continue
		}
		for _, part := range now.Parts {
			gives := func(role model.Role) bool {
				field := now.Merged.Field(role)
				return field != nil && field.Node.Within(part.Entry.Node)
			}
			isOther := part.Entry.Transport != model.NoTransport && !sameServer(entrySpec(part), mergedSpec(now))
			if isOther && slices.ContainsFunc([]model.Role{model.Args, model.Cwd}, gives) {
				harms = append(harms, t.clash(now.Name, t.otherPart(now), "%s would merge this entry with a different server of that name in %s"))
			}
		}
	}
	return harms
}

// changeTo describes what becomes of a server, unless that is what was asked for.
func (t *trial) changeTo(f fate) harm {
	was, now := f.was, f.now
	isLost := now == nil || now.State == layer.Invalid
	s := t.stepIn(was.File, was.Name)
	isRemoved := s != nil && !f.isRenamed && s.removes()
	switch {
	case isRemoved, isSwitchedOff(was):
	case isLost && t.isHidden(was.File):
		const message = "%s would read this file instead of %s, and lose its servers; move those to %s first"
		return harm{other: was.File, message: fmt.Sprintf(message, t.after.Host.Name, was.File.Name, was.File.File.HiddenBy)}
	case isLost:
		return t.clash(was.Name, was, "%s would no longer load a server of %s")
	case f.isRenamed:
		return t.changeByRenaming(f)
	case t.isWritten(was.File) && now.File.Location == was.File.Location && now.Name == was.Name:
	case now.File.Own && now.Name == was.Name && t.stepIn(now.File, now.Name) != nil:
		if !sameServer(mergedSpec(was), mergedSpec(now)) && !t.isWritten(was.File) {
			const message = "in this project, %s runs it instead of a different server of that name in %s; rename that one to have both"
			return harm{server: now.Name, isAsked: true, message: fmt.Sprintf(message, t.after.Host.Name, was.File.Name)}
		}
	case now.File.Location != was.File.Location || now.Name != was.Name:
		if differ(was, now) && !differInLauncherOnly(was, now) {
			return t.clash(was.Name, was, "%s would take this entry instead of its own, different one in %s")
		}
	}
	return harm{}
}

func (t *trial) changeByRenaming(f fate) harm {
	switch other := t.otherPart(f.now); {
	case f.now.State == layer.Off:
		return harm{server: f.name, message: fmt.Sprintf("%s would not start it under that name: %s", t.after.Host.Name, f.now.Reason)}
	case !t.isWritten(other.File):
		return t.clash(f.name, other, "%s has an entry with the new name in %s")
	case f.was == f.was.Winner && differ(f.was, f.now):
		return t.clash(f.name, t.otherPart(f.was), "%s would no longer merge it with the entry in %s")
	}
	return harm{}
}

// clash words a harm that takes a host's name and that of another entry's file.
func (t *trial) clash(server string, other *layer.LoadedServer, format string) harm {
	message := fmt.Sprintf(format, t.after.Host.Name, other.File.Name) + "; rename or remove the entry there"
	return harm{server: server, other: other.File, message: message}
}

// differ reports whether a host runs two servers differently, whatever their names. The first may be nil.
func differ(was, now *layer.LoadedServer) bool {
	if was == nil {
		return true
	}
	copyOf := func(s *layer.LoadedServer) *layer.Copy {
		return &layer.Copy{Host: s.File.Host, Server: codec.DecodeServer(s.Merged.Node, s.File.Host)}
	}
	old, next := copyOf(was), copyOf(now)
	next.Name = old.Name
	return len(layer.Differences([]*layer.Copy{old, next})) > 0
}

// differInLauncherOnly reports whether two servers are one package with the same arguments, and the first is given nothing else.
func differInLauncherOnly(was, now *layer.LoadedServer) bool {
	old, next := was.Merged.Line().Package(), now.Merged.Line().Package()
	isBare := old.Name != "" && was.Merged.Line().Container() == nil && len(was.Merged.Values(model.Env)) == 0
	return isBare && old.Name == next.Name && slices.Equal(texts(old.Args), texts(next.Args))
}

func entrySpec(s *layer.LoadedServer) codec.Spec  { return codec.Meaning(s.Entry, s.File.Host) }
func mergedSpec(s *layer.LoadedServer) codec.Spec { return codec.Meaning(s.Merged, s.File.Host) }
