package plan

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
)

// standardOutput is the path of a target that is printed. It is planned as a new file.
const standardOutput = "-"

// request asks for one host's config. A "*" in the name of its place stands for one file for each server.
type request struct {
	project.Place
	// named is the host that was asked for, and host the one whose format is written for it.
	named, host *host.Host
	// user is set for a user-level file, and leavesProject when the source is not one.
	user, leavesProject bool
	// only limits the plan to these servers, and except leaves these out.
	only, except       []string
	prune, copySecrets bool
}

// isFolder reports whether the host keeps one file for each server.
func (r request) isFolder() bool {
	return r.host.Layout.Shape == host.Single && strings.Contains(path.Base(r.Path), "*")
}

// holds reports whether a file is the target, or is in its folder.
func (r request) holds(name string) bool {
	inFolder := r.isFolder() && path.Dir(r.Path) == path.Dir(name)
	return r.Path == name || inFolder
}

func (r request) selects(server string) bool {
	return isChosen(r.only, server) && !slices.Contains(r.except, server)
}

// requests says where each host's config goes. A target that is the source, or that of an earlier host, is passed over.
func (p Planner) requests(source *project.Document, options Options) ([]request, error) {
	hosts, err := p.targetHosts(source, options)
	if err != nil {
		return nil, err
	}
	var sync project.Sync
	if source.IsSyncSource() {
		sync = source.Settings.Sync()
	}
	if options.overridesSync() {
		sync.Except = nil
	}
	var all, requests []request
	for _, h := range hosts {
		own, err := p.requestsFor(h, source, options)
		isListed := len(options.To) == 0 && slices.Contains(sync.To, h.ID) && options.User == p.Files.ServesUser(source)
		if noFile, ok := errors.AsType[noFileError](err); ok && isListed { // no flag would mend the settings
			return nil, fmt.Errorf(`%s, so it cannot be under "sync.to" in %s`, noFile.fault, project.SettingsName)
		} else if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	for _, r := range all {
		prunedBySync := sync.Prune && r.File.Path != "" && r.user == p.Files.ServesUser(source) // a project has no say over the user's files
		r.only = options.Servers
		r.except = sync.Except[r.named.ID]
		r.copySecrets = options.CopySecrets
		r.prune = options.Prune || prunedBySync
		r.leavesProject = r.user && !p.Files.ServesUser(source)
		if !p.isSource(r, source) && !slices.ContainsFunc(requests, func(other request) bool { return other.Path == r.Path }) {
			requests = append(requests, r)
		}
	}
	return requests, nil
}

// isSource reports whether a target is the source itself, under its own name or through a link.
func (p Planner) isSource(r request, source *project.Document) bool {
	if r.isFolder() {
		return source.Host != nil && source.Host.ID == r.host.ID && p.Files.SameFile(path.Dir(r.Path), path.Dir(source.Path))
	}
	return p.Files.SameFile(r.Path, source.Path)
}

func (p Planner) targetHosts(source *project.Document, options Options) ([]*host.Host, error) {
	ids := options.To
	if owner := p.Files.Owner(options.Out); len(ids) == 0 && owner != nil {
		ids = []string{owner.ID}
	}
	if options.Out != "" && len(ids) != 1 {
		return nil, errors.New("--out takes one target; name its host with --to")
	}
	isProjectBelowHome := p.Files.AreUsers(source.Settings) && !source.User && !source.IsSyncSource()
	if len(ids) == 0 && !isProjectBelowHome {
		ids = source.Settings.Sync().To
	}
	if len(ids) == 0 {
		return slices.DeleteFunc(slices.Clone(host.All), func(h *host.Host) bool { return !h.Main }), nil
	}
	var existing []request
	if slices.Contains(ids, existingHosts) {
		existing = p.existing(source.TargetRoot(), options.User)
	}
	return hostsOf(ids, existing)
}

// noFileError says why there is no file to write for a host, and which flags would give one.
type noFileError struct {
	fault string
	// userHelps is set when --user would, and lacksOut for a command that has no --out.
	userHelps, lacksOut bool
}

func (e noFileError) Error() string {
	switch {
	case e.userHelps && e.lacksOut:
		return e.fault + "; use --user"
	case e.userHelps:
		return e.fault + "; use --user or --out"
	case e.lacksOut:
		return e.fault
	}
	return e.fault + "; use --out"
}

// requestsFor finds the files for one host: those that the settings give it, or else its own.
func (p Planner) requestsFor(h *host.Host, source *project.Document, options Options) ([]request, error) {
	root := source.TargetRoot()
	if options.named != "" {
		return []request{{Place: project.NamedPlace(root, options.named), named: h, host: h}}, nil
	}
	if options.Out == "" && !options.User {
		if named := slices.DeleteFunc(p.namedRequests(h, root), p.holdsOneServer); len(named) > 0 {
			return named, nil
		}
	}
	r, err := p.requestFor(h, source, options)
	return []request{r}, err
}

// namedRequests returns one for each place for servers that the settings give to a host with no fixed file.
func (p Planner) namedRequests(h *host.Host, root string) (requests []request) {
	for _, place := range p.Files.Named(h, root) {
		if d, err := p.Files.Load(place.Path, nil); err != nil || d.Host.Layout.Shape != host.None {
			requests = append(requests, request{Place: place, named: h, host: h})
		}
	}
	return requests
}

// holdsOneServer reports whether a file is one server's definition, and so has no room for another.
func (p Planner) holdsOneServer(r request) bool {
	d, err := p.Files.Load(r.Path, nil)
	return err == nil && d.Host != nil && d.Host.Layout.Shape == host.Single
}

// requestFor finds a host's own file.
func (p Planner) requestFor(h *host.Host, source *project.Document, options Options) (request, error) {
	r := request{named: h, host: h, user: options.User}
	if h.GeneratedAs != nil {
		r.host = h.GeneratedAs
	}
	switch atHome := p.Files.ServesUser(source); {
	case options.Out != "":
		return p.requestAt(r, options.Out)
	case options.AtDestinations && len(host.FilesOf(h)) == 0 && !atHome:
		return p.requestAt(r, p.searchFile(h, source))
	case options.AtDestinations:
		_, inProject := p.Files.Target(r.host, source.TargetRoot(), false)
		r.user = atHome || !inProject
	case atHome && !options.User:
		return r, noFileError{fault: "the source is one of your own files, and belongs to no project", userHelps: true}
	}
	var ok bool
	r.Place, ok = p.Files.Target(r.host, source.TargetRoot(), r.user)
	hasUserFile := h.GeneratedAs == nil && slices.ContainsFunc(host.FilesOf(h), host.File.User)
	switch {
	case r.user && !ok, r.user && !hasUserFile:
		return r, noFileError{fault: h.Name + " has no user-level file to write"}
	case !ok && hasUserFile:
		return r, noFileError{fault: h.Name + " has no file in a project", userHelps: true}
	case !ok:
		return r, noFileError{fault: h.Name + ` has no fixed name for its file, and "hosts" in .mcpconf.json names none`}
	}
	return r, nil
}

// requestAt aims a request at a path that is not taken from the host's declaration.
func (p Planner) requestAt(r request, name string) (request, error) {
	h := r.named
	if owner := p.Files.Owner(name); owner != nil && owner.ID != r.host.ID && !p.Files.MayRead(h, name) {
		return r, fmt.Errorf("that path belongs to %s, which would misread a config for %s; give --out another", owner.Name, h.Name)
	}
	usuallyUsers := len(host.FilesOf(h)) > 0 && host.FilesOf(h)[0].User()
	r.Path = name
	r.user = usuallyUsers || p.Files.IsUserFile(name, h)
	if h.Layout.Shape == host.Single && name != standardOutput && path.Ext(name) != ".json" {
		r.Path = path.Join(name, path.Base(host.FilesOf(h)[0].Path))
	}
	return r, nil
}

// searchFile chooses a file for a host that has no fixed one: "<id>.mcp.json",
// unless that is missing and the project has exactly one file of the host.
func (p Planner) searchFile(h *host.Host, source *project.Document) string {
	type key struct{ root string }
	configs := project.Remember(p.Files, key{source.Root}, func() []string {
		configs, _ := p.Files.Files(source.Root, nil) // what cannot be read cannot be a target
		return configs
	})
	own := slices.DeleteFunc(slices.Clone(configs), func(name string) bool {
		d, err := p.Files.Load(name, nil)
		return err != nil || d.Host.ID != h.ID
	})
	if usual := path.Join(source.Root, h.ID+".mcp.json"); len(own) != 1 || p.Files.Exists(usual) {
		return usual
	}
	return own[0]
}
