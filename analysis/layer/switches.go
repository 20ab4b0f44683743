package layer

import (
	"cmp"
	"path"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// setting is one switch, with its values in all the files where it counts, the strongest first.
type setting struct {
	*host.Switch
	values []Spot
	picks  host.Picker
}

func (s *Setup) readSwitches() {
	isLocked := false
	for _, f := range s.Files {
		section := s.section(f)
		for _, declared := range f.Source.Switches {
			value := valueAt(section, declared.Key)
			if declared.Flat {
				value = section.Get(declared.Key)
			}
			// Claude Code obeys the rejections of a folder that is not trusted, but not its approvals.
			turnsDown := declared.Does != host.Approves && declared.Does != host.ApprovesAll && s.needsApproval()
			isIgnored := f.Untrusted && !turnsDown
			switch {
			case value == nil || isIgnored:
			case declared.Does == host.LocksAllows:
				isLocked = isLocked || value.IsTrue()
			case declared.Does == host.Allows && isLocked && !f.Source.Managed:
			case declared.Match == nil || value.IsCollection(), declared.AnyValue && f.Source.Managed:
				s.addValue(declared, Spot{f, value})
			}
		}
	}
	for _, setting := range s.switches {
		items := setting.items()
		limitsNothing := setting.Does == host.Restricts && len(items) == 0
		if setting.Match != nil && !limitsNothing {
			setting.picks = setting.Match(items)
		}
	}
}

func (setting *setting) items() []*syntax.Node {
	if setting.Does == host.Restricts {
		return commonItems(setting.values)
	}
	var items []*syntax.Node
	for _, value := range setting.values {
		items = append(items, value.Node.Children...)
		if !value.Node.IsCollection() {
			items = append(items, value.Node)
		}
	}
	return items
}

func (s *Setup) needsApproval() bool {
	return slices.ContainsFunc(s.Layers.Sources, func(source *host.Source) bool { return source.NeedsApproval })
}

func (s *Setup) addValue(declared *host.Switch, value Spot) {
	i := slices.IndexFunc(s.switches, func(known *setting) bool { return known.Switch == declared })
	if i < 0 {
		i = len(s.switches)
		s.switches = append(s.switches, &setting{Switch: declared})
	}
	s.switches[i].values = append(s.switches[i].values, value)
}

func commonItems(lists []Spot) []*syntax.Node {
	items := slices.Clone(lists[0].Node.Children)
	for _, list := range lists[1:] {
		names := map[string]bool{}
		for _, item := range list.Node.Children {
			names[item.Text] = true
		}
		items = slices.DeleteFunc(items, func(item *syntax.Node) bool { return !names[item.Text] })
	}
	return items
}

// EmptyLimit returns the lists that were meant to limit the servers, when they have no name in common and so limit nothing.
func (s *Setup) EmptyLimit() []Spot {
	if setting := s.setting(host.Restricts); setting != nil && setting.picks == nil {
		return setting.values
	}
	return nil
}

func (s *Setup) setting(does host.Action) *setting {
	if i := slices.IndexFunc(s.switches, func(known *setting) bool { return known.Does == does }); i >= 0 {
		return s.switches[i]
	}
	return nil
}

// pick returns the item of a setting that picks a server, or nil.
func (s *Setup) pick(setting *setting, server *LoadedServer) *syntax.Node {
	if setting == nil || setting.picks == nil {
		return nil
	}
	return setting.picks(host.Subject{Name: server.Name})
}

func (s *Setup) applyApprovals(server *LoadedServer) {
	all := s.setting(host.ApprovesAll)
	rejects := s.setting(host.Rejects)
	if item := s.pick(rejects, server); item != nil {
		server.obey(s.switchedOff(rejects, item))
		return
	}
	approvesAll := all != nil && all.values[0].Node.IsTrue()
	switch {
	case s.loader.User == nil || approvesAll || s.pick(s.setting(host.Approves), server) != nil:
	case server.File.waits:
		s.waitForTrust(server)
	default:
		server.set(Pending, Spot{}, "it is not approved; approve it when %s asks, or %s", s.Host.Name, s.howToApprove())
	}
}

// howToApprove names the host's command, or the list of approved names in the project's strongest file for it.
func (s *Setup) howToApprove() string {
	for _, source := range s.Layers.Sources {
		for _, declared := range source.Switches {
			switch {
			case declared.Does != host.Approves:
			case declared.Undo != "":
				return declared.Undo
			case source.In == host.GitRoot:
				return "add its name to " + diag.Quote(declared.Key) + " in " + s.nameOf(path.Join(s.root, source.Paths[0]))
			}
		}
	}
	return ""
}

func (server *LoadedServer) obey(verdict Verdict) {
	if verdict.Reason != "" {
		server.set(Off, verdict.Cause, "%s", verdict.Reason)
	}
}

// applySwitches comes after the merge, so no weaker entry takes the place of one that it switches off.
func (s *Setup) applySwitches(server *LoadedServer) { server.obey(s.Verdict(server, nil)) }

func (setting *setting) listWithout(name string) Spot {
	i := slices.IndexFunc(setting.values, func(list Spot) bool {
		return setting.Does == host.Allows || !slices.Contains(texts(list.Node), name)
	})
	return setting.values[max(i, 0)]
}

func (s *Setup) switchedOff(setting *setting, item *syntax.Node) Verdict {
	cause := Spot{s.FileOf(item), item}
	where := cause.String()
	if setting.Key != "" {
		where = diag.Quote(setting.Key) + " at " + where
	}
	return Verdict{where + " switches it off; " + cause.remedy(cmp.Or(setting.Undo, "take it out there to start it")), cause}
}
