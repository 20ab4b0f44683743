package release

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/tidwall/gjson"

	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
)

// npm asks in the launcher's own folder, whose .npmrc counts.
func (a *asker) npm(query plan.Query) (plan.Release, error) {
	view := func(spec string, fields ...string) (gjson.Result, error) {
		words := append([]string{"npm", "view", spec, "--json", "name", "version", "deprecated"}, fields...)
		out, err := a.run(command{folder: query.Folder, env: registryAt(query.Address), words: words})
		return gjson.Parse(out.stdout), err
	}
	facts, err := view(query.Name, "dist-tags", "time", "versions")
	if err != nil {
		return plan.Release{}, err
	}
	config, configErr := a.run(command{folder: query.Folder, words: []string{"npm", "config", "list", "--json"}})
	settings := gjson.Parse(config.stdout).Map()
	query.Until = withOwnLimit(query.Until, settings)
	version, err := choose(query, facts)
	if err != nil {
		return plan.Release{}, err
	}
	release := plan.Release{Version: version}
	if facts.Get("version").Str != version {
		if facts, err = view(query.Name + "@" + version); err != nil {
			return release, err
		}
	}
	if message := facts.Get("deprecated").Str; message != "" {
		release.Warnings = append(release.Warnings, version+" is deprecated: "+message)
	}
	// An audit would send a private scope's name to the default registry.
	scope, _, _ := strings.Cut(query.Name, "/")
	query.Address = cmp.Or(settings[scope+":registry"].Str, query.Address)
	var advisories []string
	if configErr == nil {
		advisories, err = a.audit(query, version)
	}
	if err := cmp.Or(configErr, err); err != nil {
		advisories = []string{"its advisories were not checked: " + err.Error()}
	}
	release.Warnings = append(release.Warnings, advisories...)
	return release, nil
}

func registryAt(address string) []string {
	if address == "" {
		return nil
	}
	return []string{"npm_config_registry=" + address}
}

// withOwnLimit obeys the date or the waiting time in npm's configuration too, as npx would refuse a later release.
func withOwnLimit(until time.Time, settings map[string]gjson.Result) time.Time {
	limit := settings["before"].Time()
	if days := settings["min-release-age"].Float(); days > 0 {
		limit = time.Now().Add(-time.Duration(days * float64(24*time.Hour)))
	}
	if limit.IsZero() || limit.After(cmp.Or(until, time.Now())) {
		return until
	}
	return limit
}

// choose goes no higher than the tag, as npx does. A tag of its own may also mean pre-releases.
func choose(query plan.Query, facts gjson.Result) (string, error) {
	tags, dates := facts.Get("dist-tags").Map(), facts.Get("time").Map()
	tagged, isTag := tags[cmp.Or(query.Range, "latest")]
	fits := func(version *semver.Version) bool {
		isWanted := version.Prerelease() == "" || query.Range != ""
		return isWanted && model.CompareVersions(version.Original(), tagged.Str) <= 0
	}
	if !isTag {
		constraints, err := semver.NewConstraint(cmp.Or(query.Range, "*"))
		if err != nil {
			return "", fmt.Errorf("it has no tag %q", query.Range)
		}
		fits = constraints.Check
	}
	versions := facts.Get("versions") // the dates also list those that were withdrawn
	if !versions.Exists() {
		versions = facts.Get("time.@keys")
	}
	best := query.Current
	failure := errors.New("it has no stable release that fits")
	for _, text := range versions.Array() {
		version, err := semver.StrictNewVersion(text.Str)
		if err != nil || !fits(version) || model.CompareVersions(text.Str, best) <= 0 {
			continue
		}
		released, err := time.Parse(time.RFC3339, dates[text.Str].Str)
		isOldEnough := err == nil && !released.After(query.Until)
		if isOldEnough || query.Until.IsZero() {
			best = text.Str
		}
		failure = errTooNew
	}
	if best == "" {
		return "", failure
	}
	return best, nil
}

// audit writes the lock file itself: to make one, npm would fetch dependencies from Git, and might build them.
func (a *asker) audit(query plan.Query, version string) (advisories []string, err error) {
	scratch, err := os.MkdirTemp("", "mcpconf-audit-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	type object = map[string]any
	own := object{"dependencies": object{query.Name: version}}
	manifest, _ := json.Marshal(own)
	lock, _ := json.Marshal(object{"lockfileVersion": 3, "packages": object{"": own, "node_modules/" + query.Name: object{"version": version}}})
	prefix, _ := a.run(command{folder: query.Folder, words: []string{"npm", "prefix"}})
	settings, _ := os.ReadFile(filepath.Join(cmp.Or(strings.TrimSpace(prefix.stdout), query.Folder), ".npmrc"))
	for name, data := range map[string][]byte{"package.json": manifest, "package-lock.json": lock, ".npmrc": settings} {
		if err := os.WriteFile(filepath.Join(scratch, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	words := []string{"npm", "audit", "--package-lock-only", "--ignore-scripts", "--json"}
	out, err := a.run(command{folder: scratch, env: registryAt(query.Address), words: words})
	found := gjson.Get(out.stdout, "vulnerabilities")
	if !found.Exists() { // status 1 also stands for findings
		return nil, err
	}
	for _, via := range found.Map()[query.Name].Get("via").Array() {
		advisories = append(advisories, fmt.Sprintf("%s has a %s advisory: %s (%s)", version, via.Get("severity"), via.Get("title"), via.Get("url")))
	}
	return advisories, nil
}
