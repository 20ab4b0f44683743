package analysis

import (
	"errors"
	"slices"

	"mcpconf/analysis/mention"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
)

// Scope says which configs a server is added to, removed from or renamed in. By default those are the
// sync source and its targets or, without a sync, every config that the project has in a host's own place.
type Scope struct {
	// Folder is the project's root, or any folder in it.
	Folder string
	// To names the hosts instead, as in [GenerateOptions].
	To []string
	// User takes the user-level configs.
	User bool
	// File is a config to take as well or, with Alone, instead. One of the user's own is always taken alone.
	File  string
	Alone bool
}

// NewServer describes what to add: Text, or else Words, or else the well-known server of that Name.
type NewServer struct {
	// Name may be empty, for the text's own or one made from the package or the URL.
	// Text is anything that can be pasted into a config, and may hold several servers.
	Name, Text string
	// Words are a URL, or a program and its arguments. Env holds "NAME=value", and Headers "Name: value".
	Words, Env, Headers []string
	// Transport is told from the words when it is empty.
	Transport string
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
}

// Mention is a place outside the entries that names a server, such as a permission. Its Line counts from 1.
type Mention struct {
	Path string
	Line int
}

// InitOptions say what [Project.Init] decides.
type InitOptions struct {
	// From is the source. When it is empty, that is "sync.from" of the settings, or else the config with most servers.
	From string
	// Winners holds, by server, the id of the host whose copy all are to get. Any other conflict keeps its copies.
	Winners map[string]string
	// CopySecrets writes literal secrets as they are, instead of as variables.
	CopySecrets bool
}

// Conflict is a server whose copies differ.
type Conflict struct {
	Server, Message string
	// Hosts are those whose copy can win; there is a choice if they are several.
	// Excepted are those that keep their own copy, under "sync.except".
	Hosts, Excepted []string
}

// AddServer plans new entries. A project with no config gets a .mcp.json. The error is for wrong input and unreadable files.
func (p *Project) AddServer(server NewServer, scope Scope) (Plan, error) {
	return exportPlan(p.planner().Add(plan.NewServer(server), plan.Scope(scope)))
}

// RemoveServer plans the removal of a server's entries.
func (p *Project) RemoveServer(name string, scope Scope) (Plan, error) {
	return exportPlan(p.planner().Rename(name, "", plan.Scope(scope)))
}

// RenameServer plans a new name for a server, in its entries and wherever else the project's files name it.
func (p *Project) RenameServer(name, newName string, scope Scope) (Plan, error) {
	if newName == "" {
		return Plan{}, errors.New("the new name is empty")
	}
	return exportPlan(p.planner().Rename(name, newName, plan.Scope(scope)))
}

// DisableServer plans to switch a server off in its entries. Where the host has no switch, the target has a loss.
func (p *Project) DisableServer(name string, scope Scope) (Plan, error) {
	return exportPlan(p.planner().Disable(name, plan.Scope(scope)))
}

// CreateConfig plans a config with no servers for a host, in a folder's project or, if the host has none there, for the user.
// Its one target is unchanged when the config exists.
func (p *Project) CreateConfig(id, folder string) (Plan, error) {
	return exportPlan(p.planner().Create(id, folder))
}

// ServerName is a place where the name of a server is written: its entry, which is a Definition, or a mention.
type ServerName struct {
	Name, Path string
	Span       Span
	Definition bool
}

// ServerNames returns every such place in the project of a file.
func (p *Project) ServerNames(path string) []ServerName {
	d := p.config(path)
	if d == nil {
		return nil
	}
	var names []ServerName
	for _, config := range append([]*project.Document{d}, p.files.Siblings(d)...) {
		for _, s := range config.Servers {
			names = append(names, ServerName{s.Name, config.Path, Span(s.NameSpan), true})
		}
	}
	for _, m := range mention.All(p.files, d.Root, p.files.AtHome(d)) {
		if !m.Slip {
			names = append(names, ServerName{m.Server, m.Path, Span(m.Span), false})
		}
	}
	return slices.DeleteFunc(names, func(n ServerName) bool { return secret.Redact(n.Name) != n.Name })
}

// Init plans to make one config of a folder's project the source of the others. Its targets are that config and the settings.
func (p *Project) Init(folder string, options InitOptions) (Plan, error) {
	return exportPlan(p.planner().Init(folder, plan.InitOptions(options)))
}
