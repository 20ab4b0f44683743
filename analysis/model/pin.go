package model

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcpconf/analysis/lazy"
)

// Nothing that matches these can be taken for an option, a path or a shell's syntax.
var (
	namePatterns = map[Operand]func() *regexp.Regexp{
		NPM:   lazy.Regexp(`^(@\w[\w.-]*/)?\w[\w.-]*$`),
		PyPI:  lazy.Regexp(`^\w[\w.-]*$`),
		Image: lazy.Regexp(`^\w[\w.-]*(:\d+)?(/\w[\w.-]*)*$`),
	}
	tagPattern   = lazy.Regexp(`^(\w[\w.+-]*)?$`)
	rangePattern = lazy.Regexp(`^[\w<>=~^*!][\w<>=~^*!|,.+ -]*$`)
	archives     = words(".tgz .tar .gz .bz2 .xz .zst .tbz .txz .tlz .lz .lzma .zip .whl .py")
)

// InRegistry reports whether the package is a plain name in its registry, which is safe to hand to a program that looks it up.
func (p Package) InRegistry() bool {
	isRange := p.Registry != Image && rangePattern().MatchString(p.Version)
	isVersion := isRange || tagPattern().MatchString(p.Version)
	isArchive := slices.Contains(archives, strings.ToLower(path.Ext(p.Spec))) || slices.Contains(archives, strings.ToLower(path.Ext(p.Name)))
	return namePatterns[p.Registry]().MatchString(p.Name) && isVersion && !isArchive
}

// PinnedTo returns Spec with an exact version, or for an image with a digest.
func (p Package) PinnedTo(version string) string {
	switch {
	case p.Registry == Image:
		return p.Name + ":" + cmp.Or(p.Version, "latest") + "@" + version // the tag says what to follow
	case p.Registry == NPM:
		return p.Name + "@" + version
	case p.Call.Program == "pipx", p.Program != nil, strings.ContainsAny(p.Spec, "=<>"):
		return p.Name + p.Extras + "==" + version
	}
	return p.Name + p.Extras + "@" + version
}

var (
	registryOption    = lazy.Regexp(`registry$|^--reg$|userconfig$|^--tag$|index(-url)?$|find-links$|config-file$`)
	registryVariables = map[Operand]func() *regexp.Regexp{
		NPM:  lazy.Regexp(`(?i)^(npm|bun|yarn)_.*(registry|registry_server|userconfig)$`),
		PyPI: lazy.Regexp(`^(UV|PIP)_.*(INDEX|INDEX_URL|FIND_LINKS|CONFIG_FILE)$`),
	}
	// onlyRegistry holds the settings that name the one registry to ask.
	onlyRegistry = words("--registry npm_config_registry -i --index-url --default-index uv_default_index uv_index_url")
	plainAddress = lazy.Regexp(`^https?://[^\s${}]+$`)
)

// OwnRegistry returns the option or variable by which an entry says where its package comes from, or "".
// The address is empty unless that setting is all there is to know.
func (s *Server) OwnRegistry(pkg Package) (setting, address string) {
	if pkg.Registry == Image {
		return "", ""
	}
	settings := s.registrySettings(pkg)
	if len(settings) == 0 {
		return "", ""
	}
	first := settings[0]
	if len(settings) == 1 && slices.Contains(onlyRegistry, strings.ToLower(first.Name)) {
		address = plainAddress().FindString(first.Value)
	}
	return first.Name, address
}

func (s *Server) registrySettings(pkg Package) (settings []Option) {
	for _, option := range pkg.Call.allOptions() {
		isShort := pkg.Registry == PyPI && slices.Contains(words("-i -f"), option.Name)
		isForPip := option.Name == "--pip-args" && strings.Contains(option.Value, "://")
		if isShort || isForPip || registryOption().MatchString(option.Name) {
			settings = append(settings, option)
		}
	}
	for value := range s.Strings(Env | Args | EnvNames) {
		assignments := words(value.Text) // as in a script
		if value.Name != "" {
			assignments = []string{value.Name + "=" + value.Text}
		}
		for _, assignment := range assignments {
			if name, text, _ := strings.Cut(assignment, "="); registryVariables[pkg.Registry]().MatchString(name) {
				settings = append(settings, Option{Name: name, Value: text})
			}
		}
	}
	return settings
}

// AgeLimit is a launcher's own option that hides recent releases.
type AgeLimit struct {
	Option
	// Until is the last moment that it lets through. It is zero if the option cannot be read.
	Until time.Time
	// Date is that moment as it is written. It is empty for a waiting time.
	Date string
}

var (
	datePattern = lazy.Regexp(`(\d{4}-\d\d-\d\d)(T[\d:.]+(Z|[+-][\d:]+))?`)
	waitPattern = lazy.Regexp(`(?i)^P?T?(\d+) ?(h|d|w|)[a-z]{0,4}$`)
	// waitUnits holds the unit of each option's bare number, and those that uv spells out.
	waitUnits = map[string]time.Duration{
		"--min-release-age": 24 * time.Hour, "--minimum-release-age": time.Second, "--config.minimum-release-age": time.Minute,
		"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour,
	}
)

// AgeLimit returns the call's limit, or nil.
func (c *Call) AgeLimit(now time.Time) *AgeLimit {
	for _, option := range c.allOptions() {
		isForPip := option.Name == "--pip-args" && strings.Contains(option.Value, "--uploaded-prior-to")
		isLimit := slices.Contains(words("--before --enjoy-by --exclude-newer"), option.Name) || waitUnits[option.Name] != 0
		if !isLimit && !isForPip {
			continue
		}
		limit := &AgeLimit{Option: option}
		if date := datePattern().FindStringSubmatch(option.Value); date != nil {
			limit.Date = date[0]
			limit.Until, _ = time.Parse(time.RFC3339, date[1]+cmp.Or(date[2], "T00:00:00Z"))
		} else if wait := waitPattern().FindStringSubmatch(option.Value); wait != nil {
			count, _ := strconv.Atoi(wait[1])
			limit.Until = now.Add(-time.Duration(count) * cmp.Or(waitUnits[strings.ToLower(wait[2])], waitUnits[option.Name]))
		}
		return limit
	}
	return nil
}

func (c *Call) allOptions() []Option { return slices.Concat(c.Earlier, c.Options) }

func (c *Call) has(name string) bool {
	return slices.ContainsFunc(c.allOptions(), func(o Option) bool { return o.Name == name })
}

// IsFrozen reports whether the call keeps the dependencies as they were at some date.
func (c *Call) IsFrozen() bool {
	limit := c.AgeLimit(time.Time{})
	hasDate := limit != nil && limit.Date != ""
	return hasDate || slices.ContainsFunc(c.allOptions(), func(o Option) bool { return o.Value == "time-based" })
}

// Freezing returns the option that keeps a package's dependencies as they were at a date, and the word that it goes after.
// The option is empty if the launcher has none, or the call uses it otherwise.
func (c *Call) Freezing(date string) (option string, after *Value) {
	after = cmp.Or(c.Subcommand, c.Word)
	switch {
	case c.Program == "pnpm" && !c.has("--config.resolution-mode"):
		return "--config.resolution-mode=time-based", c.Word // which goes by the package's own date
	case c.AgeLimit(time.Time{}) != nil:
	case c.Program == "npx", c.Program == "npm":
		return "--before=" + date, after
	case c.Program == "uvx", c.Program == "uv":
		return "--exclude-newer=" + date, after
	case c.Program == "pipx" && !c.has("--pip-args"):
		return "--pip-args=--uploaded-prior-to=" + date, after
	}
	return "", nil
}
