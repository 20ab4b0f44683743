package plan

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"mcpconf/analysis/host"
	"mcpconf/analysis/project"
)

// existingHosts stands, in a list of hosts, for those that have a file.
const existingHosts = "existing"

// Scope says which configs a server is added to, removed from or renamed in. By default those are the
// sync source and its targets or, without a sync, every config that the project has in a host's own place.
type Scope struct {
	// Folder is the project's root, or any folder in it.
	Folder string
	// To names the hosts instead, as in [Options].
	To []string
	// User takes the user-level configs.
	User bool
	// File is a config to take as well or, with Alone, instead. One of the user's own is always taken alone.
	File  string
	Alone bool
}

// scope is the configs that a server is added to, removed from or renamed in.
type scope struct {
	Scope
	root     string
	requests []request
	// synced holds the requests for the source and the targets of a sync. The others are then for their hosts' further files.
	synced []request
}

// scope adds the file that the options name to the usual configs, or takes it alone.
func (p Planner) scope(options Scope) (scope, error) {
	if options.File == "" {
		return p.usualScope(options)
	}
	d, err := p.Files.Load(options.File, nil)
	if err != nil || d.Host == nil {
		return scope{}, cmp.Or(err, fmt.Errorf("%s is no MCP config", path.Base(options.File)))
	}
	h := cmp.Or(host.ByID(d.Host.ID), d.Host)
	own := request{Place: project.Place{Path: d.Path, File: d.File}, named: h, host: h, user: d.User}
	if d.Source() != d.Path {
		own.Path = path.Join(d.Source(), path.Base(host.FilesOf(h)[0].Path))
	}
	options.User = p.Files.AtHome(d)
	if options.Alone || options.User {
		options.To = []string{h.ID}
		return scope{Scope: options, root: d.Root, requests: []request{own}}, nil
	}
	s, err := p.usualScope(options)
	s.requests = p.distinct(append(s.requests, own))
	return s, err
}

// usualScope finds the configs of the hosts that are named, or else the sync source and its targets, or else all that exist.
func (p Planner) usualScope(options Scope) (scope, error) {
	s := scope{Scope: options}
	var err error
	if s.root, err = p.rootOf(options.Folder, options.User); err != nil {
		return s, err
	}
	s.requests = p.existing(s.root, s.User)
	if len(s.To) > 0 {
		return s, p.chooseHosts(&s)
	}
	settings := p.SyncSettings(s.root)
	sync := settings.Sync()
	if err := p.SyncError(settings); err != nil || sync.From == "" {
		return s, err
	}
	source, first, err := p.sourceAt(settings, sync.From, s.root)
	if err != nil {
		return s, err
	}
	targets, err := p.requests(source, Options{User: s.User})
	if !s.User {
		s.root = source.TargetRoot()
	}
	s.synced = append([]request{first}, targets...)
	s.requests = slices.Clone(s.synced)
	for _, r := range p.leftOut(s.root, s.User, s.synced) {
		if s.User || slices.ContainsFunc(s.synced, func(other request) bool { return other.host == r.host }) {
			s.requests = append(s.requests, r)
		}
	}
	return s, err
}

// rootOf returns the project that a folder is in, or the home folder for the user's files.
func (p Planner) rootOf(folder string, user bool) (string, error) {
	switch root, home := p.Files.ProjectRoot(folder), p.Files.Home(); {
	case user:
		return home, nil
	case root == home:
		return "", errors.New("your home folder is no project; go to one" + p.Files.Advice(", or use --user", ""))
	default:
		return root, nil
	}
}

func (p Planner) chooseHosts(s *scope) error {
	existing := s.requests
	hosts, err := hostsOf(s.To, existing)
	s.requests = nil
	for _, h := range hosts {
		own := slices.DeleteFunc(slices.Clone(existing), func(r request) bool { return r.named != h })
		if len(own) == 0 {
			var err error
			own, err = p.requestsFor(h, &project.Document{Root: s.root}, Options{User: s.User})
			var noFile noFileError
			if errors.As(err, &noFile) {
				noFile.lacksOut = true
				return noFile
			} else if err != nil {
				return err
			}
		}
		s.requests = append(s.requests, own...)
	}
	s.requests = p.distinct(s.requests)
	return err
}

// hostsOf looks up ids, among which existingHosts stands for the hosts of those requests.
func hostsOf(ids []string, existing []request) ([]*host.Host, error) {
	var hosts []*host.Host
	for _, id := range ids {
		if h := host.ByID(id); h != nil {
			hosts = append(hosts, h)
			continue
		} else if id != existingHosts {
			return nil, fmt.Errorf("unknown host %q", id)
		}
		for _, r := range existing {
			if r.host.GeneratedAs == nil {
				hosts = append(hosts, r.host)
			}
		}
	}
	return hosts, nil
}

// existing returns a request for each config that a project, or the user, has in a host's own place or one that the settings name.
func (p Planner) existing(root string, user bool) []request {
	var found []request
	for _, h := range host.All {
		if !user {
			found = append(found, slices.DeleteFunc(p.namedRequests(h, root), func(r request) bool { return !p.Files.Exists(r.Path) })...)
		}
		for _, place := range p.Files.Places(h, root, user) {
			for _, name := range p.Files.Glob(place.Path) {
				r := request{Place: place, named: h, host: h, user: user}
				if !r.isFolder() {
					r.Path = name
				}
				if d, err := p.Files.Load(name, nil); err == nil && d.Host != nil && d.Host.ID != h.ID {
					r.host = cmp.Or(host.ByID(d.Host.ID), h)
					r.named = r.host
				}
				found = append(found, r)
			}
		}
	}
	return p.distinct(found)
}

// distinct keeps one request for each file: that for the file itself, rather than for a link to it.
func (p Planner) distinct(requests []request) []request {
	var kept []request
	for _, r := range requests {
		file := p.Files.RealPath(r.Path)
		switch i := slices.IndexFunc(kept, func(other request) bool { return p.Files.RealPath(other.Path) == file }); {
		case i < 0:
			kept = append(kept, r)
		case kept[i].Path != r.Path && path.Join(p.Files.RealPath(path.Dir(r.Path)), path.Base(r.Path)) == file:
			kept[i] = r
		}
	}
	return kept
}

// onePerHost keeps the first of each host's files, which has the last word. Those that the settings name are each read alone.
func onePerHost(requests []request) []request {
	var kept []request
	for _, r := range requests {
		if r.File.Source == project.NamedSource || !slices.ContainsFunc(kept, func(other request) bool { return other.host == r.host }) {
			kept = append(kept, r)
		}
	}
	return kept
}

// sourceAt returns a source's document, and the request to write to it.
func (p Planner) sourceAt(settings *project.Settings, name, root string) (*project.Document, request, error) {
	from, err := p.readFor(settings, name, nil)
	if err != nil {
		for _, h := range host.All { // a host's own place may be empty so far
			if place, ok := p.Files.Target(h, root, false); ok && project.Contains(name, place.Path) && len(p.Files.Glob(place.Path)) == 0 {
				return p.Files.Parse(place.Path, "", h), request{Place: place, named: h, host: h}, nil
			}
		}
		return nil, request{}, err
	}
	if from.Host == nil || host.ByID(from.Host.ID) == nil {
		return nil, request{}, fmt.Errorf("%s is no MCP config", path.Base(name))
	}
	h := host.ByID(from.Host.ID)
	r := request{Place: project.Place{Path: name, File: from.File}, named: h, host: h, user: p.Files.AtHome(from.Document)}
	if from.File.User() && !r.user {
		r.File = host.File{} // a copy in the project, which the place of the user's own does not describe
	}
	if from.Path != name {
		r.Path = path.Join(path.Dir(from.Path), path.Base(host.FilesOf(h)[0].Path))
	}
	return from.Document, r, nil
}

// leftOut returns the configs that exist, and that none of the requests is for.
func (p Planner) leftOut(root string, user bool, requests []request) []request {
	return slices.DeleteFunc(p.existing(root, user), func(r request) bool {
		return slices.ContainsFunc(requests, func(other request) bool { return p.Files.SameFile(r.Path, other.Path) })
	})
}
