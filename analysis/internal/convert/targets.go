package convert

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/internal/host"
	"mcpconf/analysis/internal/project"
)

// Options say what [Planner.Generate] writes.
type Options struct {
	// To lists host ids. When empty, it is "sync.to" of the settings, or else the main hosts.
	To []string
	// Servers limits the plan to these servers of the source.
	Servers []string
	// Prune removes the servers, variables and headers that only a target has.
	Prune bool
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
	// User writes each host's user-level file.
	User bool
	// Out is the path of the only target. With "-", the target is planned as a new file of that name.
	Out string
}

// overrulesSync reports whether the options name both the hosts and the servers, and so leave the settings nothing to choose.
func (o Options) overrulesSync() bool {
	return len(o.Servers) > 0 && (len(o.To) > 0 || o.Out != "")
}

// request is for the config of one host, which may be written as another's.
type request struct {
	Request
	id   string
	file host.File
}

// requests says where each host's config goes. A target that is the source, or that of an earlier host, is passed over.
func (p Planner) requests(from *Source, options Options) ([]request, error) {
	d := from.Document
	hosts, err := p.targetHosts(d, options)
	if err != nil {
		return nil, err
	}
	if p.Files.AtHome(d) && !options.User && options.Out == "" {
		return nil, errors.New("the source is one of your own files, and belongs to no project; use --user or --out")
	}
	sync := d.Settings.Sync()
	if !inSync(sync, from) {
		sync = project.Sync{}
	}
	if options.overrulesSync() {
		sync.Except = nil
	}
	var requests []request
	for _, h := range hosts {
		r, err := p.place(h, d.Root, options)
		if err != nil {
			return nil, err
		}
		r.Only, r.Except, r.Prune, r.CopySecrets = options.Servers, sync.Except[h.ID], options.Prune || sync.Prune && !options.User && options.Out == "", options.CopySecrets
		r.LeavesProject = r.User && !p.Files.AtHome(d)
		isSource := r.Path == d.Path || r.isFolder() && path.Dir(r.Path) == path.Dir(d.Path) && d.Host != nil && d.Host.ID == h.ID
		if !isSource && !slices.ContainsFunc(requests, func(other request) bool { return other.Path == r.Path }) {
			requests = append(requests, r)
		}
	}
	return requests, nil
}

// inSync reports whether the source is that of the settings, or a part of it.
func inSync(sync project.Sync, from *Source) bool {
	return sync.From != "" && (sync.From == from.Document.Path || project.Relative(sync.From, from.Document.Path) != from.Document.Path)
}

func (p Planner) targetHosts(d *project.Document, options Options) ([]*host.Host, error) {
	ids := options.To
	if owner := p.Files.Owner(options.Out); len(ids) == 0 && owner != nil {
		ids = []string{owner.ID}
	}
	if options.Out != "" && len(ids) != 1 {
		return nil, errors.New("--out takes one target; name its host with --to")
	}
	if len(ids) == 0 {
		ids = d.Settings.Sync().To
	}
	if len(ids) == 0 {
		return slices.DeleteFunc(slices.Clone(host.All), func(h *host.Host) bool { return !h.Main }), nil
	}
	hosts := make([]*host.Host, len(ids))
	for i, id := range ids {
		if hosts[i] = host.ByID(id); hosts[i] == nil {
			return nil, fmt.Errorf("unknown host %q", id)
		}
	}
	return hosts, nil
}

// place finds the file for one host.
func (p Planner) place(h *host.Host, root string, options Options) (request, error) {
	r := request{id: h.ID, Request: Request{Host: h, Path: options.Out, Fresh: options.Out == "-", User: options.User}}
	if h.GeneratedAs != nil {
		r.Host = h.GeneratedAs
	}
	if options.Out != "" {
		if owner := p.otherOwner(options.Out, h); owner != nil {
			return r, fmt.Errorf("that path belongs to %s, which would misread a config for %s; give --out another", owner.Name, h.Name)
		}
		r.User = len(h.Files) > 0 && h.Files[0].User() || slices.Contains(p.Files.Places(h, "", true), options.Out)
		if h.Layout.Shape == host.Single && !r.Fresh && path.Ext(r.Path) != ".json" {
			r.Path = path.Join(r.Path, path.Base(h.Files[0].Path))
		}
		return r, nil
	}
	target, ok := p.Files.Target(r.Host, root, options.User)
	switch hasOwn := h.GeneratedAs == nil && slices.ContainsFunc(h.Files, host.File.User); {
	case options.User && (!ok || !hasOwn):
		return r, fmt.Errorf("%s has no user-level file to write; use --out", h.Name)
	case !ok && hasOwn:
		return r, fmt.Errorf("%s has no file in a project; use --user or --out", h.Name)
	case !ok:
		return r, fmt.Errorf("%s has no fixed name for its file; use --out", h.Name)
	}
	r.Path, r.file = target.Path, target.File
	return r, nil
}

// otherOwner returns the host that a path belongs to, unless h reads a file there too.
func (p Planner) otherOwner(name string, h *host.Host) *host.Host {
	owner := p.Files.Owner(name)
	if owner == nil || owner.ID == h.ID || h.GeneratedAs != nil && owner.ID == h.GeneratedAs.ID {
		return nil
	}
	reader := p.Files.Parse(name, "{}", nil).Host // the settings may give the path away
	shares := func(file host.File) bool { return strings.HasSuffix("/"+name, "/"+file.Path) }
	if reader != nil && reader.ID == h.ID || slices.ContainsFunc(h.Files, shares) {
		return nil
	}
	return owner
}

// isFolder reports whether the host keeps one file for each server.
func (r request) isFolder() bool {
	return r.Host.Layout.Shape == host.Single && strings.Contains(path.Base(r.Path), "*")
}
