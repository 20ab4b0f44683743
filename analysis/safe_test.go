package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcpconf/analysis/fixture"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

// A draft is a config in which the author has put aside all that says "parked", and made some plain slips.
type draft struct {
	*rand.Rand
	host *host.Host
}

func (d draft) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d draft) parkedKey(key string) string {
	return d.oneOf("_"+key, "__"+key, key+"_", "//"+key, "// "+key, "#"+key, "x-"+key, "$"+key, "-"+key, "."+key,
		"disabled"+strings.ToUpper(key[:1])+key[1:], key+"_old", key+"2", key+".bak", "no"+key)
}

const validText = "Q:\nWhat is it? "

func (d draft) entry(program string, more ...string) string {
	members := slices.Clone(more)
	members = append(members, d.oneOf(
		`"command": "`+program+`"`, `"comand": "`+program+`"`, `"command": ["`+program+`"]`, `"command": "`+program+` --flag"`,
		`"cmd": "`+program+`"`, `"command": " `+program+`"`, `"transport": {"command": "`+program+`"}`, `"url": "https://`+program+`.test/mcp"`,
	))
	for _, member := range []string{
		d.oneOf(`"type": "local"`, `"type": "stdio"`), `"args": [` + syntax.Quote(validText) + `]`,
		fmt.Sprintf(`%q: ["--parked"]`, d.parkedKey("args")),
		fmt.Sprintf(`%q: {"parked": "1"}`, d.parkedKey(d.oneOf("env", "environment", "headers"))),
	} {
		if d.IntN(2) == 0 {
			members = append(members, member)
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func (d draft) text() string {
	key := d.oneOf(d.host.Layout.Key, d.host.Layout.Key, "mcpServers", "servers", "mcpservers")
	live, parked := `"a": `+d.entry("live"), `{"b": `+d.entry("parked")+`}`
	switch d.IntN(6) {
	case 0:
		return fmt.Sprintf(`{%q: %s}`, d.parkedKey(key), parked)
	case 1:
		return fmt.Sprintf(`{%q: {%s}, %q: %s}`, d.oneOf(key, "mcpServer"), d.oneOf(live, ""), d.parkedKey(key), parked)
	case 2:
		return fmt.Sprintf(`{%q: {%q: %s}}`, d.oneOf("disabled", "later", "examples"), key, parked)
	case 3:
		group := d.oneOf(`"disabled": `+parked, `"later": `+parked, fmt.Sprintf(`"_off": {%q: %s}`, key, parked))
		return fmt.Sprintf(`{%q: {%s, %s}}`, key, live, group)
	case 4:
		return fmt.Sprintf(`{%q: {"b": %s}}`, key, d.entry("parked", d.oneOf(`"disabled": true`, `"enabled": false`, `"disabled": "true"`)))
	}
	return fmt.Sprintf(`{%q: {%s}}`, key, live)
}

// started lists what the host would run, contact and pass on.
func started(project fixture.Project, path string) string {
	var words []string
	for _, l := range launchesOf(project, path) {
		if l.Skip == "" && l.Failure == "" {
			words = slices.Concat(words, []string{l.Command, l.URL, fmt.Sprint(l.Headers)}, l.Args, l.Env)
		}
	}
	return strings.Join(words, " ")
}

func TestNoSafeFixStartsOrPassesWhatWasParked(t *testing.T) {
	random, path := rand.New(rand.NewPCG(11, 0)), fixture.Path("config.json")
	hosts := slices.DeleteFunc(slices.Clone(host.All), func(h *host.Host) bool { return h.Layout.Shape != host.Map || h.Syntax.TOML })
	repaired := 0
	for range 4000 {
		d := draft{random, hosts[random.IntN(len(hosts))]}
		project := fixture.Project{Files: map[string]string{"config.json": d.text()}, Host: d.host.ID}
		change, err := project.Checker().Fix(path, false)
		if err != nil {
			t.Fatal(err)
		}
		before, after := started(project, path), started(project.With(path, change.After), path)
		if strings.Contains(after, "parked") && !strings.Contains(before, "parked") {
			t.Errorf("%s now gets %q:\n%s\n%s", d.host.Name, after, change.Before, change.After)
		}
		if valid := syntax.Quote(validText); strings.Count(change.After, valid) != strings.Count(change.Before, valid) {
			t.Errorf("a valid string is changed:\n%s\n%s", change.Before, change.After)
		}
		if strings.Contains(after, "live") && !strings.Contains(before, "live") {
			repaired++
		}
	}
	if repaired < 100 {
		t.Errorf("only %d plain slips were repaired", repaired)
	}
}
