package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// deepestInclude is git's own limit, which also ends a loop.
const deepestInclude = 10

// gitConfig returns git's settings for a checkout, by "section.key" in lower case. Those of the user count only when Local is set.
func (p *Project) gitConfig(r repository) map[string]string {
	return Remember(p, r, func() map[string]string {
		var files []string
		if home := p.Home(); p.Local && home != "" {
			files = []string{path.Join(p.gitFolder(), "config"), path.Join(home, ".gitconfig")}
			if moved := p.Folder("GIT_CONFIG_GLOBAL"); moved != "" {
				files = []string{moved}
			}
		}
		settings := map[string]string{}
		for _, file := range append(files, path.Join(r.common, "config")) {
			p.readGitConfig(r, file, settings, 0)
		}
		return settings
	})
}

func (p *Project) gitFolder() string {
	return path.Join(cmp.Or(p.Folder("XDG_CONFIG_HOME"), path.Join(p.Home(), ".config")), "git")
}

func (p *Project) readGitConfig(r repository, file string, settings map[string]string, depth int) {
	text, _ := p.Read(file)
	var section, condition string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if header, rest, ok := strings.Cut(line, "]"); ok && line[0] == '[' {
			section, condition, _ = strings.Cut(header[1:], " ")
			line = rest
		}
		name, written, hasValue := strings.Cut(line, "=")
		key := strings.ToLower(section + "." + gitValue(name))
		value := "true"
		if hasValue {
			value = gitValue(written)
		}
		settings[key] = value
		includes := key == "include.path"
		if key == "includeif.path" {
			includes = p.isGitDir(r, gitValue(condition))
		}
		if includes && p.Local && depth < deepestInclude {
			p.readGitConfig(r, p.gitPath(path.Dir(file), value), settings, depth+1)
		}
	}
}

// gitValue takes off the quotes and the comment.
func gitValue(written string) string {
	parts := strings.Split(written, `"`)
	for i := 0; i < len(parts); i += 2 {
		if comment := strings.IndexAny(parts[i], "#;"); comment >= 0 {
			parts = append(parts[:i], parts[i][:comment])
		}
	}
	return strings.ReplaceAll(strings.TrimSpace(strings.Join(parts, "")), `\\`, `\`)
}

// isGitDir judges the condition of an "includeIf". One about a branch or a remote is taken to be false.
func (p *Project) isGitDir(r repository, condition string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	glob := "**/" + strings.TrimSuffix(pattern, "/")
	if strings.HasPrefix(pattern, "~/") || p.Locate(pattern, r.top) != "" {
		glob = p.gitPath(r.top, pattern)
	}
	if strings.HasSuffix(pattern, "/") {
		glob += "/**"
	}
	if kind == "gitdir/i" {
		return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(r.own))
	}
	return kind == "gitdir" && doublestar.MatchUnvalidated(glob, r.own)
}

// ignoresCase reports whether git takes upper and lower case for the same in a folder, as it does on macOS and Windows.
func (p *Project) ignoresCase(folder string) bool {
	r, ok := p.repositoryOf(folder)
	return ok && slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(p.gitConfig(r)["core.ignorecase"]))
}
