package project

import (
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
)

// hostNames are the names of the hosts' files and of the folders on the way to them.
var hostNames = sync.OnceValues(func() (files, folders map[string]bool) {
	files, folders = map[string]bool{}, map[string]bool{}
	add := func(pattern string) {
		elements := strings.Split(pattern, "/")
		files[elements[len(elements)-1]] = true
		if strings.HasPrefix(pattern, ".") && len(elements) > 1 {
			folders[elements[0]] = true
		}
	}
	for _, h := range host.Owners {
		for _, file := range host.FilesOf(h) {
			add(file.Known)
		}
		for _, stray := range h.Strays {
			add(stray.Path)
		}
	}
	return files, folders
})

// Files finds the configs under a folder, in order. What cannot be read is named in the error, and the rest are still returned.
func (p *Project) Files(folder string, as *host.Host) ([]string, error) {
	s := search{project: p, as: as}
	s.running.SetLimit(2 * runtime.GOMAXPROCS(0))
	s.folder(folder, p.Settings(folder), p.ignoreRules(folder), false)
	_ = s.running.Wait() // the errors are in errs
	slices.Sort(s.found)
	slices.SortFunc(s.errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return s.found, errors.Join(s.errs...)
}

// A search walks folders in parallel. It follows no link to a folder, so it cannot loop.
type search struct {
	project *Project
	as      *host.Host
	running errgroup.Group

	mutex sync.Mutex
	found []string
	errs  []error
}

func (s *search) folder(folder string, settings *Settings, rules *ignoreFile, inHostFolder bool) {
	entries, err := readFolder(s.project.FS, folder)
	if err != nil {
		s.report("", err)
		return
	}
	for _, entry := range entries {
		switch entry.Name() {
		case SettingsName:
			settings = s.project.Settings(folder)
		case ".gitignore":
			rules = s.project.readIgnoreFile(folder, path.Join(folder, ".gitignore"), rules)
		}
	}
	_, hostFolders := hostNames()
	hasGlobs := settings.root.Get("hosts") != nil
	inMCPFolder := strings.Contains(strings.ToLower(path.Base(folder)), "mcp")
	for _, entry := range entries {
		base := entry.Name()
		if !entry.IsDir() {
			isHostJSON := inHostFolder && path.Ext(base) == ".json"
			isHostData := inHostFolder && mayBeMisnamed(base)
			isMCPJSON := inMCPFolder && path.Ext(base) == ".json" && !isPackageFile(base)
			isLikely := isHostData || isMCPJSON
			if isLikely || mayBeConfig(base) || isHostJSON || hasGlobs {
				s.file(path.Join(folder, base), entry, settings, isLikely)
			}
			continue
		}
		name := path.Join(folder, base)
		mayHoldConfigs := base == "settings" || strings.HasPrefix(base, "mcp")
		isHostSubfolder := inHostFolder && mayHoldConfigs // such as .kiro/settings
		ofHost := hostFolders[base] || isHostSubfolder
		// People ignore a host's folder because it is personal; its config is still theirs to check.
		switch {
		case isPassedOver(base) || settings.excludes(name):
		case !ofHost && rules.ignores(name, true):
			s.tracked(name)
		default:
			s.descend(name, settings, rules, ofHost)
		}
	}
}

// descend searches a folder in another goroutine, or in this one when all are busy.
func (s *search) descend(folder string, settings *Settings, rules *ignoreFile, inHostFolder bool) {
	started := s.running.TryGo(func() error {
		s.folder(folder, settings, rules, inHostFolder)
		return nil
	})
	if !started {
		s.folder(folder, settings, rules, inHostFolder)
	}
}

// tracked finds the configs that git shares although their folder is ignored.
func (s *search) tracked(folder string) {
	for _, name := range s.project.trackedFrom(folder + "/") {
		if !mayBeConfig(path.Base(name)) || slices.ContainsFunc(strings.Split(name[len(folder):], "/"), isPassedOver) {
			continue
		}
		if info, err := fs.Stat(s.project.FS, name); err == nil {
			s.file(name, fs.FileInfoToDirEntry(info), s.project.Settings(path.Dir(name)), false)
		}
	}
}

// isPassedOver holds for the folders with others' files, and with those that tests need to be as they are.
func isPassedOver(base string) bool {
	switch name := strings.Trim(strings.ToLower(base), "_"); name {
	case ".git", "node_modules", "testdata", "test-data", "test_data", "snapshots":
		return true
	default:
		return strings.HasSuffix(strings.TrimSuffix(name, "s"), "fixture")
	}
}

// isPackageFile holds for the JSON files of a server's own source, which may be large.
func isPackageFile(base string) bool {
	return strings.HasPrefix(base, "package") || strings.HasPrefix(base, "tsconfig")
}

func mayBeConfig(name string) bool {
	files, _ := hostNames()
	return files[name] || files["*"+path.Ext(name)] || hasConfigLikeName(name)
}

func hasConfigLikeName(name string) bool {
	isJSON := strings.HasSuffix(name, ".json") || strings.HasSuffix(name, ".jsonc")
	isTelling := strings.Contains(name, "mcp") || strings.HasPrefix(name, "agent") || strings.Contains(diag.Fold(name), "desktopconfig")
	return isJSON && isTelling
}

// file opens one that a host owns, that has a telling name, or that its folder makes likely.
func (s *search) file(name string, entry fs.DirEntry, settings *Settings, isLikely bool) {
	owner := s.project.Owner(name)
	stray := strayAt(name).stray
	hasOwner := owner != nil || settings.hostOf(name) != nil
	worthReading := isLikely || hasOwner || stray != nil || hasConfigLikeName(entry.Name())
	if !worthReading || settings.excludes(name) {
		return
	}
	if !entry.Type().IsRegular() {
		// A pipe would block, and a link may lead to one or nowhere.
		if info, err := fs.Stat(s.project.FS, name); err != nil || !info.Mode().IsRegular() {
			return
		}
	}
	d, err := s.project.Load(name, nil)
	if err != nil {
		s.report("", err)
		return
	}
	if d.Silent() {
		return
	}
	if !hasOwner || s.isForChosenHost(d) {
		s.report(name, nil)
	}
}

func (s *search) isForChosenHost(d *Document) bool {
	return s.as == nil || d.Host.ID == s.as.ID || d.Host == host.Settings || s.project.MayRead(s.as, d.Path)
}

func (s *search) report(name string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err != nil {
		s.errs = append(s.errs, err)
	} else {
		s.found = append(s.found, name)
	}
}

// readFolder is fs.ReadDir without the sorting.
func readFolder(fsys fs.FS, folder string) ([]fs.DirEntry, error) {
	file, err := fsys.Open(folder)
	if err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	if dir, ok := file.(fs.ReadDirFile); ok {
		entries, err = dir.ReadDir(-1)
	}
	return entries, errors.Join(err, file.Close())
}
