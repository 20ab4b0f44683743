package analysis

// SyncSource returns the path that "sync.from" names in the settings for a folder, or "".
func (p *Project) SyncSource(folder string) string { return p.files.Settings(folder).Sync().From }

// SetUpSync returns the change to the settings that makes the file the source of the project's other configs.
func (p *Project) SetUpSync(source string) (Change, error) {
	d, err := p.load(source)
	if err != nil {
		return Change{}, err
	}
	change, err := p.planner().SetUpSync(d)
	return exportChange(change), err
}

// Ignore returns the change to the settings that silences a diagnostic of the file.
func (p *Project) Ignore(name string, diagnostic Diagnostic) (Change, error) {
	d, err := p.load(name)
	if err != nil {
		return Change{}, err
	}
	change, err := p.planner().Ignore(d, diagnostic.Rule, diagnostic.Server)
	return exportChange(change), err
}

// SyncError describes a mistake that leaves in doubt what "sync" asks for in a folder, or returns nil.
func (p *Project) SyncError(folder string) error {
	return p.planner().SyncError(p.files.Settings(folder))
}
