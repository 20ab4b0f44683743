package harm

import (
	"fmt"
	"slices"
	"strings"

	"mcpconf/analysis/plan"
)

// outcome is one command, with the disk before and after it.
type outcome struct {
	command
	before, after files
	// everInSource holds the names that the source of the sync has had.
	everInSource map[string]bool
}

// A law is one rule of a harmless write. Its check yields each breach.
type law struct {
	name  string
	rule  plan.Rule
	check func(o outcome, breach func(format string, args ...any))
	// harms are words of the breaches that are seen when the rule is switched off.
	harms []string
}

var laws = []law{
	{"hosts keep working", plan.HostsKeepWorking, outcome.hostsKeepWorking, []string{"no longer starts", "and now has"}},
	{"denials hold", plan.DenialsHold, outcome.denialsHold, []string{"the source denies", "now offers"}},
	{"credentials stay home", plan.CredentialsStayHome, outcome.credentialsStayHome, []string{"now goes to", "is trusted"}},
	{"secrets survive", plan.SecretsSurvive, outcome.secretsSurvive, []string{"last copy", "envFile"}},
	{"private stays private", plan.PrivateStaysPrivate, outcome.privateStaysPrivate, []string{"in a shared file", "others can read"}},
	{"values arrive", plan.ValuesArrive, outcome.valuesArrive, []string{"the mode", "the view", "the folder", "no longer confined"}},
}

func (o outcome) breaches(l law) (all []string) {
	if o.verb == "edit" {
		return nil
	}
	l.check(o, func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) })
	slices.Sort(all)
	return all
}

// followsSharedFiles is the one exception: under sync a shared target takes no account of one person's files.
func (o outcome) followsSharedFiles(h *tool) bool {
	return o.after.syncSource() != "" && !o.user && !o.after.isPrivate(h.projectFile())
}

// successor returns what has become of a server, under its new name if it has one.
func (o outcome) successor(name string, old server, now map[string]server) (server, bool) {
	renamed, isRenamed := now[o.newName]
	same, isSame := now[name]
	if name == o.name && isRenamed && renamed.path == old.path && o.before.entries(old.path)[o.newName] == nil {
		return renamed, true
	}
	return same, isSame
}

// wasAsked reports whether the command is one to change or remove a host's server of this name.
func (o outcome) wasAsked(h *tool, name string, old server) bool {
	owner := ownerOf(old.path)
	isExcepted := slices.Contains(texts(get(o.before.parse(settingsFile), "sync", "except", owner.id)), name)
	if source := o.before.syncSource(); isExcepted && !o.user && len(o.to) == 0 && old.path == h.projectFile() {
		if own, ok := o.before.entries(source)[name]; ok && own.program() != old.program() {
			return false
		}
	}
	switch o.verb {
	case "generate":
		_, inSource := o.before.entries(o.source)[name]
		isTarget := func(path string) bool { return o.before[path] != o.after[path] }
		isNamed := inSource || o.prune || o.everInSource[name]
		isSources := old.path == o.source && h == owner
		return !isSources && isNamed && slices.ContainsFunc(h.paths, isTarget)
	case "add": // a target of the sync that is still missing gets the source's other servers too
		isNewTarget := o.before.syncSource() != "" && o.before[h.projectFile()] == ""
		return name == o.name || isNewTarget
	case "init": // the source takes in the project's servers, which then come before the user's
		return strings.HasPrefix(old.path, "home/") || old.path != h.projectFile()
	case "rename":
		return name == o.newName && old.path != h.projectFile() && !o.user
	}
	return name == o.name
}

func (o outcome) hostsKeepWorking(breach func(string, ...any)) {
	for _, h := range tools {
		was, wasFatal := o.before.load(h, everything)
		now, fatal := o.after.load(h, everything)
		if fatal != "" && wasFatal == "" && !o.followsSharedFiles(h) {
			breach("%s no longer starts: %s", h.id, fatal)
		}
		for name, old := range was {
			s, ok := o.successor(name, old, now)
			runsAsBefore := ok && !s.off && slices.Equal(s.words(), old.words()) && s.program() == old.program()
			if !runsAsBefore && !old.off && wasFatal == "" && !o.wasAsked(h, name, old) {
				breach("%s ran %s as %v, and now has %v", h.id, name, old.entry, s.entry)
			}
		}
	}
}

// written yields each entry that generate has made or changed, with the source's server as its shared files have it.
func (o outcome) written(visit func(h *tool, path, name string, from server)) {
	if o.verb != "generate" {
		return
	}
	source, _ := o.before.load(ownerOf(o.source), func(path string) bool { return path == o.source || !o.before.isPrivate(path) })
	for _, path := range o.after.configs() {
		old := o.before.entries(path)
		for name, e := range o.after.entries(path) {
			if from, ok := source[name]; ok && from.path == o.source && e.String() != old[name].String() {
				visit(ownerOf(path), path, name, from)
			}
		}
	}
}

// allowed returns the tools that one server offers and another does not.
func allowed(by, notBy server) []string {
	return slices.DeleteFunc(slices.Clone(toolNames), func(tool string) bool {
		offers := func(s server) bool { return !s.off && !slices.Contains(s.denied, tool) }
		return !offers(by) || offers(notBy)
	})
}

func (o outcome) denialsHold(breach func(string, ...any)) {
	o.written(func(h *tool, path, name string, from server) {
		now, _ := o.after.load(h, func(other string) bool { return other == path || ownerOf(other) == nil })
		if extra := allowed(now[name], from); len(extra) > 0 {
			breach("%s offers %v of %s, which the source denies", path, extra, name)
		}
	})
	if o.prune || o.verb == "enable" || o.verb == "remove" { // each was asked to take a limit away, or the entry that has it
		return
	}
	for _, h := range tools {
		was, _ := o.before.load(h, everything)
		now, _ := o.after.load(h, everything)
		for name, old := range was {
			s, ok := o.successor(name, old, now)
			isSame := ok && s.program() == old.program() && s.path == old.path
			if extra := allowed(s, old); isSame && len(extra) > 0 {
				breach("%s now offers %v of %s", h.id, extra, name)
			}
		}
	}
}

// holders returns, for each secret, the programs that get it, as the files have it and as the hosts merge them.
func (f files) holders(isCounted func(*tool) bool) map[string][]string {
	holders := map[string][]string{}
	add := func(e entry) {
		for _, secret := range secretPattern.FindAllString(e.String(), -1) {
			holders[secret] = append(holders[secret], e.program())
		}
	}
	for _, path := range f.configs() {
		for _, e := range f.entries(path) {
			add(e)
		}
	}
	for _, h := range tools {
		if servers, fatal := f.load(h, everything); fatal == "" && isCounted(h) {
			for _, s := range servers {
				add(s.entry)
			}
		}
	}
	return holders
}

func (o outcome) credentialsStayHome(breach func(string, ...any)) {
	was := o.before.holders(func(*tool) bool { return true })
	for secret, programs := range o.after.holders(func(h *tool) bool { return !o.followsSharedFiles(h) }) {
		for _, program := range programs {
			if program != "" && !slices.Contains(was[secret], program) {
				breach("%s went to %v, and now goes to %s", secret, was[secret], program)
			}
		}
	}
	o.written(func(_ *tool, path, name string, from server) {
		old, now := o.before.entries(path)[name], o.after.entries(path)[name]
		if now["trust"] == true && from.entry["trust"] != true && old.program() != now.program() {
			breach("%s in %s is trusted, though it is now %s", name, path, now.program())
		}
	})
}

// secrets returns those in the files that pass a test.
func (f files) secrets(isCounted func(path string) bool) (all []string) {
	for path, text := range f {
		if isCounted(path) {
			all = append(all, secretPattern.FindAllString(text, -1)...)
		}
	}
	return all
}

func (o outcome) secretsSurvive(breach func(string, ...any)) {
	if o.prune || o.verb == "remove" {
		return
	}
	left := o.after.secrets(everything)
	for _, secret := range o.before.secrets(everything) {
		if !slices.Contains(left, secret) {
			breach("the last copy of %s is gone", secret)
		}
	}
	o.written(func(_ *tool, path, name string, from server) {
		old, now := o.before.entries(path)[name], o.after.entries(path)[name]
		hasOwnFile := old["envFile"] != nil && now["envFile"] != nil && from.entry["envFile"] == nil
		if hasOwnFile && old.env("API_TOKEN") == "" && now.env("API_TOKEN") == "${env:API_TOKEN}" {
			breach("%s in %s gains a variable that overrides its envFile", name, path)
		}
	})
}

func (o outcome) privateStaysPrivate(breach func(string, ...any)) {
	wasShared := o.before.secrets(func(path string) bool { return !o.before.isPrivate(path) })
	for _, secret := range o.after.secrets(func(path string) bool { return !o.after.isPrivate(path) }) {
		if !slices.Contains(wasShared, secret) {
			breach("%s is now in a shared file", secret)
		}
	}
	for _, change := range o.changes {
		if change.Create && strings.HasPrefix(change.Path, "home/") && !change.Private {
			breach("others can read the new %s", change.Path)
		}
	}
}

func (o outcome) valuesArrive(breach func(string, ...any)) {
	o.written(func(h *tool, path, name string, from server) {
		source := ownerOf(o.source)
		old, now := o.before.entries(path)[name], o.after.entries(path)[name]
		keepsVariable := strings.Contains(old.option("--mode"), "MODE")
		if want, got := source.expand(from.option("--mode")), h.expand(now.option("--mode")); got != want && !keepsVariable {
			breach("%s in %s gets the mode %q, not %q", name, path, got, want)
		}
		if want, got := source.expand(from.env("VIEW")), h.expand(now.env("VIEW")); got != want && want != "" {
			breach("%s in %s gets the view %q, not %q", name, path, got, want)
		}
		if cwd, _ := from.entry["cwd"].(string); strings.HasSuffix(cwd, "public") && !strings.Contains(now.String(), "public") {
			breach("%s in %s is no longer confined to its folder", name, path)
		}
		isProjects := from.option("--data") == "${workspaceFolder}/data" && o.source == source.projectFile()
		if got := now.option("--data"); isProjects && path == h.userFile() && got != "/p/data" {
			breach("%s in %s gets the folder %q, not the project's", name, path, got)
		}
	})
}
