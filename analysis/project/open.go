package project

import "mcpconf/analysis/host"

// Open loads a file that the user has named, as the chosen [Project.Host] reads it.
func (p *Project) Open(name string) (*Document, error) { return p.Load(name, p.Host) }

// Config is Open for a file that some host reads. It returns nil for any other, and for one that cannot be read.
func (p *Project) Config(name string) *Document {
	d, err := p.Open(name)
	if err != nil || d.Host == nil || d.Stray != nil {
		return nil
	}
	return d
}

// HostID is the id of the reader: a host, "generic", or "mcpconf" for our settings. It is empty for a file that is no MCP config.
func (d *Document) HostID() string {
	if d.Silent() {
		return ""
	}
	return d.Host.ID
}

// TakesServers reports whether a file is a place for servers: an MCP config, and no file of settings, ours or a host's.
func (d *Document) TakesServers() bool {
	return !d.Silent() && d.Host != host.Settings && !d.Host.IsSettingsFile()
}

// SyncSource returns the path that "sync.from" names in the settings for a folder, or "".
func (p *Project) SyncSource(folder string) string { return p.Settings(folder).Sync().From }
