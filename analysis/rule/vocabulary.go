package rule

import (
	"slices"
	"strings"
	"sync"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
)

// foreign is a key as some host, or common usage, means it.
type foreign struct {
	host.Key
	// nested is set on a key that is found only inside another.
	nested bool
}

// foreignKeys holds the keys of every host's entries, by name. The first host to have a key says what it means.
var foreignKeys = sync.OnceValue(func() map[string]foreign {
	keys := map[string]foreign{}
	add := func(name string, key foreign) {
		earlier, ok := keys[name]
		isShallower := earlier.nested && !key.nested
		if !ok || isShallower {
			keys[name] = key
		}
	}
	for name, role := range usage {
		add(name, foreign{Key: host.Key{Role: role}})
	}
	for role, names := range filterWords {
		for name := range strings.FieldsSeq(names) {
			add(name, foreign{Key: host.Key{Role: role}, nested: true})
		}
	}
	// People paste from the hosts that they run, and seldom from a library or a generator.
	isLibrary := func(h *host.Host) bool { return len(host.FilesOf(h)) == 0 || h.Layout.Shape == host.Single }
	hosts := slices.DeleteFunc(slices.Clone(host.All), isLibrary)
	hosts = append(hosts, slices.DeleteFunc(slices.Clone(host.All), func(h *host.Host) bool { return !isLibrary(h) })...)
	for _, h := range hosts {
		for _, key := range h.Keys {
			name := key.Path[strings.LastIndex(key.Path, ".")+1:]
			own := codec.Variant(h, "stdio").Property(name)
			isHidden := own != nil && own.Hidden && key.Unit == 0
			if key.On == "" && !isHidden {
				add(name, foreign{key, name != key.Path})
			}
		}
	}
	for _, h := range hosts {
		for _, variant := range []*shape.Schema{codec.Variant(h, "stdio"), codec.Variant(h, "remote")} {
			for _, name := range variant.Keys() {
				if !variant.Property(name).Hidden && name != "name" && name != "id" {
					add(name, foreign{})
				}
			}
		}
	}
	return keys
})

// usage holds the keys that people write though they are no host's, or mean different things in different ones.
var usage = map[string]model.Role{
	"cmd": model.Command, "executable": model.Command, "arguments": model.Args, "envs": model.Env, "envVars": model.Env,
	"endpoint": model.URL, "uri": model.URL, "baseUrl": model.URL, "workingDirectory": model.Cwd, "workingDir": model.Cwd,
	"transportType": model.Type, "enabledTools": model.AllowTools, "allowedTools": model.AllowTools,
	"denied": model.DenyTools, "blocked": model.DenyTools, "excluded": model.DenyTools,
	"oauth": model.ClientID | model.Scopes, "auth": model.ClientID | model.Scopes,
}

// filterWords are what people call the two lists inside an object of tool filters.
var filterWords = map[model.Role]string{
	model.AllowTools: "allow allowlist whitelist include included only",
	model.DenyTools:  "deny denylist blacklist block blocklist exclude reject disallowed",
}
