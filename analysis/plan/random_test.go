package plan_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"time"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// inventor makes up servers in which every string has a mark of its own, so that it can be traced without decoding.
type inventor struct {
	*rand.Rand
	marks int
}

var markPattern = regexp.MustCompile(`(?i)zq\d+z`)

// secretPrefix starts each made-up credential.
const secretPrefix = "ghp_" + "Ab3dEf6hIj9kLm2nOp5qRs8t"

func newInventor(seed uint64) *inventor { return &inventor{Rand: rand.New(rand.NewPCG(seed, 4))} }

func (r *inventor) mark() string {
	r.marks++
	return fmt.Sprintf("ZQ%dZ", r.marks)
}

func (r *inventor) oneIn(n int) bool { return r.IntN(n) == 0 }

func variable(v model.Var) codec.Template { return codec.Template{{Text: "${}", Var: &v}} }

func (r *inventor) value() codec.Template {
	switch r.IntN(12) {
	case 0, 1:
		return codec.Variable(r.mark())
	case 2:
		return append(codec.Text("Bearer "), codec.Variable(r.mark())...)
	case 3:
		return variable(model.Var{Source: model.FromEnv, Name: r.mark(), Default: r.mark(), HasDefault: true})
	case 4:
		return append(variable(model.Var{Source: model.ProjectFolder}), codec.Text("/"+r.mark())...)
	case 5:
		return append(variable(model.Var{Source: model.HomeFolder}), codec.Text("/"+r.mark())...)
	case 6:
		return variable(model.Var{Source: model.FromFile, Name: "/run/" + r.mark()})
	case 7:
		return codec.Text(secretPrefix + fmt.Sprintf("Uv1w%08d", r.IntN(1e8)))
	case 8:
		return codec.Text(`é "` + r.mark() + `" \ #'`)
	}
	return codec.Text(r.mark())
}

func (r *inventor) spec(name string) codec.Spec {
	spec := codec.Spec{Name: name, Transport: []model.Transport{model.Stdio, model.Stdio, model.Stdio, model.HTTP, model.HTTP, model.SSE}[r.IntN(6)]}
	add := func(role model.Role, count int, item func() codec.Item) {
		setting := codec.Setting{Role: role, On: r.oneIn(2), Duration: time.Duration(1500+r.IntN(400)*500) * time.Millisecond}
		for range count {
			setting.Items = append(setting.Items, item())
		}
		if count > 0 {
			spec.Settings = append(spec.Settings, setting)
		}
	}
	word := func() codec.Item { return codec.Item{Value: codec.Text(r.mark())} }
	value := func() codec.Item { return codec.Item{Value: r.value()} }
	member := func() codec.Item {
		if name := r.mark(); r.oneIn(3) {
			return codec.Item{Name: name, Value: codec.Variable(name)}
		}
		return codec.Item{Name: r.mark(), Value: r.value()}
	}
	seldom := func() int { return max(0, r.IntN(6)-4) }
	if spec.Transport == model.Stdio {
		add(model.Command, 1, word)
		add(model.Args, r.IntN(4), value)
		add(model.Env, r.IntN(3), member)
		add(model.Cwd, seldom(), word)
		add(model.EnvFile, seldom(), word)
	} else {
		add(model.URL, 1, func() codec.Item {
			if address := codec.Text("https://example.com/" + r.mark()); r.oneIn(4) {
				return codec.Item{Value: append(address, codec.Variable(r.mark())...)}
			}
			return codec.Item{Value: codec.Text("https://example.com/" + r.mark())}
		})
		add(model.Headers, r.IntN(3), member)
		for _, role := range []model.Role{model.ClientID, model.ClientSecret, model.Scopes} {
			add(role, r.IntN(2), word)
		}
	}
	for _, role := range []model.Role{model.StartupTimeout, model.CallTimeout, model.Enabled, model.AllowTools, model.DenyTools, model.Description, model.Prefix} {
		add(role, seldom(), word)
	}
	return spec
}

var serverNames = []string{"plain", "two-words", "two_words", "Mixed Case", "a.b", "workspace", "日本"}

// config returns the files of a host that hold servers with those names, and the path that stands for them.
func (r *inventor) config(h *host.Host, folder string, names []string) (disk, string) {
	files, path := disk{}, pathFor(h, folder)
	var byName syntax.Members
	var list []any
	for i, name := range codec.NameServers(names, h) {
		entry := codec.Encode(r.spec(name), h, codec.EncodeOptions{CopySecrets: true})
		for entry.Skipped {
			entry = codec.Encode(r.spec(name), h, codec.EncodeOptions{CopySecrets: true})
		}
		if r.oneIn(5) {
			entry.Members = append(entry.Members, syntax.Member{Key: "remark", Value: r.mark()})
		}
		byName, list = append(byName, syntax.Member{Key: name, Value: entry.Members}), append(list, entry.Members)
		if h.Layout.Shape == host.Single {
			files[fmt.Sprintf("%s/%s%d.mcp.json", path, name, i)] = syntax.NewJSON(entry.Members)
		}
	}
	switch {
	case h.Layout.Shape == host.List:
		files[path] = syntax.NewJSON(syntax.Members{{Key: h.Layout.Key, Value: list}})
	case h.Syntax.TOML:
		files[path] = "# a comment\nmodel = 'x'\n\n" + syntax.NewTOML(syntax.Members{{Key: h.Layout.Key, Value: byName}})
	case h.Layout.Shape == host.Map:
		files[path] = syntax.NewJSON(syntax.Members{{Key: "theme", Value: "dark"}, {Key: h.Layout.Key, Value: byName}})
	}
	return files, path
}

func pathFor(h *host.Host, folder string) string {
	switch {
	case h.Layout.Shape == host.Single:
		return folder + "/definitions"
	case h.Syntax.TOML:
		return folder + "/config.toml"
	}
	return folder + "/config.json"
}
