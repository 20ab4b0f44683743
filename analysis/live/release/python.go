package release

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
)

func (a *asker) python(query plan.Query) (plan.Release, error) {
	requirement := query.Name + query.Range
	if strings.IndexAny(query.Range, "<>=!~") != 0 && query.Range != "" { // as in "1.*"
		requirement = query.Name + "==" + query.Range
	}
	release, err := a.resolve(query, requirement, query.Until)
	if err == nil && uvHasOwnLimit() { // ours has overruled it, and uvx would refuse a later release
		release, err = a.resolve(query, query.Name+"<="+release.Version, time.Time{})
	}
	version, isVersion := model.ParseVersion(release.Version)
	switch {
	case err != nil:
	case !isVersion:
		err = errors.New("the answer holds no version")
	case !version.IsStable() && query.Range == "":
		err = errors.New("it has no stable release that is old enough")
	}
	if query.Current == "" {
		return release, err
	}
	if err == nil && model.CompareVersions(release.Version, query.Current) > 0 {
		return release, nil
	}
	// Only a version that is asked for by its number can be a yanked one.
	release, err = a.resolve(query, query.Name+"=="+query.Current, time.Time{})
	release.Version = query.Current
	return release, err
}

func uvHasOwnLimit() bool {
	home, _ := os.UserHomeDir()
	folder := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), os.Getenv("APPDATA"), filepath.Join(home, ".config"))
	settings, _ := os.ReadFile(cmp.Or(os.Getenv("UV_CONFIG_FILE"), filepath.Join(folder, "uv", "uv.toml")))
	return os.Getenv("UV_EXCLUDE_NEWER") != "" || strings.Contains(string(settings), "exclude-newer")
}

var (
	compiled = lazy.Regexp(`(?m)^[\w.-]+==(\S+)`)
	yanked   = lazy.Regexp(`is yanked.*`)
)

// resolve takes only wheels, since a source package may be built, which runs its code.
func (a *asker) resolve(query plan.Query, requirement string, until time.Time) (release plan.Release, err error) {
	uv := []string{"uv", "pip", "compile", "-", "--no-deps", "--no-header", "--no-annotate", "--only-binary", ":all:"}
	pip := []string{"install", "--dry-run", "--no-deps", "--ignore-installed", "--only-binary", ":all:", "-q", "--no-input", "--report", "-"}
	if !until.IsZero() {
		uv = append(uv, "--exclude-newer", until.Format(time.RFC3339))
		pip = append(pip, "--uploaded-prior-to", until.Format(time.RFC3339))
	}
	if query.Python != "" {
		uv = append(uv, "--python-version", query.Python)
	}
	env := []string{"UV_PYTHON_DOWNLOADS=never"}
	if query.Address != "" {
		env = append(env, "UV_DEFAULT_INDEX="+query.Address, "PIP_INDEX_URL="+query.Address)
	}
	out, err := a.run(command{folder: nowhere, input: requirement + "\n", words: uv, env: env})
	if match := compiled().FindStringSubmatch(out.stdout); match != nil {
		release.Version = match[1]
	}
	reason := yanked().FindString(out.stderr)
	for _, program := range []string{"pip", "pip3"} {
		if !errors.Is(err, errNotInstalled) {
			break
		}
		out, err = a.run(command{folder: nowhere, env: env, words: append(append([]string{program}, pip...), requirement)})
		release.Version = gjson.Get(out.stdout, "install.0.metadata.version").Str
		if gjson.Get(out.stdout, "install.0.is_yanked").Bool() {
			reason = "is yanked"
		}
	}
	switch {
	case err == nil:
	case errors.Is(err, errNotInstalled):
		err = errors.New("neither uv nor pip is installed")
	case strings.Contains(out.stderr, "was filtered by `exclude-newer`"):
		err = errTooNew
	case strings.Contains(out.stderr, "was not found in the package registry"):
		err = errors.New("uv: " + query.Name + " was not found in the package registry")
	}
	if reason != "" {
		release.Warnings = []string{release.Version + " " + reason}
	}
	return release, err
}
