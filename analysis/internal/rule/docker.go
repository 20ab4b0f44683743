package rule

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/model"
	"mcpconf/analysis/internal/syntax"
)

// dockerRun is a "docker run" taken apart.
type dockerRun struct {
	// options are those before the image, with short ones unclustered.
	options []dockerOption
	run     *model.Value
	image   *model.Value
	after   []model.Value
}

type dockerOption struct {
	name, value string
	// in holds the name, and valueIn the value.
	in, valueIn *model.Value
}

// These options take no value. Every other does.
var dockerSwitches = strings.Fields(`-i -t -d -P -q --interactive --tty --detach --rm --init --privileged --read-only --publish-all --quiet
	--no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket --help --replace --env-host --no-hosts
	--http-proxy --tls-verify --rmi --rootfs --read-only-tmpfs --passwd --unsetenv-all`)

func parseDockerRun(call model.Invocation) (dockerRun, bool) {
	if call.Program != "docker" && call.Program != "podman" {
		return dockerRun{}, false
	}
	args := call.Args
	if len(args) > 0 && args[0].Text == "container" {
		args = args[1:]
	}
	if len(args) == 0 || args[0].Text != "run" {
		return dockerRun{}, false
	}
	d := dockerRun{run: &args[0]}
	for i := 1; i < len(args); i++ {
		arg := &args[i]
		if strings.Contains(arg.Text, " ") && !strings.Contains(arg.Text, "=") {
			break // several arguments in one
		}
		if !strings.HasPrefix(arg.Text, "-") {
			d.image, d.after = arg, args[i+1:]
			// A variable followed by options may be an option itself.
			return d, !arg.Dynamic() || len(d.after) == 0
		}
		for _, option := range unclustered(arg) {
			if option.valueIn == nil && !slices.Contains(dockerSwitches, option.name) && i+1 < len(args) {
				i++
				option.value, option.valueIn = args[i].Text, &args[i]
			}
			d.options = append(d.options, option)
		}
	}
	return dockerRun{}, false
}

func unclustered(arg *model.Value) []dockerOption {
	if strings.HasPrefix(arg.Text, "--") {
		name, value, hasValue := strings.Cut(arg.Text, "=")
		if hasValue {
			return []dockerOption{{name, value, arg, arg}}
		}
		return []dockerOption{{name: name, in: arg}}
	}
	var options []dockerOption
	for i := 1; i < len(arg.Text); i++ {
		name, rest := "-"+arg.Text[i:i+1], arg.Text[i+1:]
		if rest != "" && (rest[0] == '=' || !slices.Contains(dockerSwitches, name)) {
			return append(options, dockerOption{name, strings.TrimPrefix(rest, "="), arg, arg})
		}
		options = append(options, dockerOption{name: name, in: arg})
	}
	return options
}

// option returns the first option with one of the names that is not set to false.
func (d dockerRun) option(names ...string) (dockerOption, bool) {
	i := slices.IndexFunc(d.options, func(o dockerOption) bool { return slices.Contains(names, o.name) && o.value != "false" })
	if i < 0 {
		return dockerOption{}, false
	}
	return d.options[i], true
}

// insertBefore adds arguments before another.
func insertBefore(e *syntax.Editor, arg *model.Value, words ...string) {
	for _, word := range words {
		e.Insert(arg.Node.Parent, position(arg.Node), "", word)
	}
}
