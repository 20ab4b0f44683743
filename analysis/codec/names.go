package codec

import (
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// Variables names the environment variables that stand in for secrets, inputs
// and files, so that no server gets a value that is meant for another.
type Variables struct {
	names map[string]string
	// meanings holds, by name, what a variable of that name would be taken for, or ambiguous.
	meanings map[string]string
}

const ambiguous = "?"

// systemVariables are set on most machines already, to something else.
var systemVariables = strings.Fields("PATH HOME USER USERNAME LOGNAME PWD SHELL LANG TERM TMP TEMP HOST HOSTNAME DISPLAY EDITOR")

// IsSystemVariable reports whether a variable is set on most machines already.
func IsSystemVariable(name string) bool { return slices.Contains(systemVariables, name) }

// NameVariables chooses the names for the servers of a source. Others are servers that will stand beside them.
func NameVariables(specs, others []Spec) *Variables {
	v := &Variables{names: map[string]string{}, meanings: map[string]string{}}
	for _, name := range systemVariables {
		v.note(name, Variable(name).Meaning())
	}
	for _, spec := range slices.Concat(others, specs) {
		for part := range spec.Parts() {
			if part.Var != nil && part.Var.Source == model.FromEnv {
				v.note(part.Var.Name, identity(part))
			}
		}
	}
	for _, spec := range specs {
		for part := range spec.Parts() {
			if name := suggestion(part); name != "" {
				v.note(name, identity(part))
			}
		}
	}
	numbers := numbering{}
	for _, spec := range specs {
		v.nameStandIns(spec, numbers)
	}
	for _, spec := range specs {
		v.notePassedOn(spec)
	}
	return v
}

// nameStandIns gives a name to each part of a server that needs a variable, and has none yet.
func (v *Variables) nameStandIns(spec Spec, numbers numbering) {
	for part := range spec.Parts() {
		name, id := suggestion(part), identity(part)
		if name == "" || v.names[id] != "" {
			continue
		}
		if prefix := model.NameFor(spec.Name) + "_"; v.meanings[name] != id && !strings.HasPrefix(name, prefix) {
			name = prefix + name
		}
		// A name that two secrets ask for goes to neither, since a target may already use it for one of them.
		name = numbers.unique(name, func(name string) bool { return v.meanings[name] == "" || v.meanings[name] == id })
		v.names[id] = name
		v.meanings[name] = id
	}
}

// notePassedOn notes the keys of a server's environment: Codex can only pass a variable on, so it reads one under the key's name.
func (v *Variables) notePassedOn(spec Spec) {
	for _, item := range spec.Items(model.Env) {
		if len(item.Value) != 1 {
			continue
		}
		if part := item.Value[0]; part.Var != nil || part.Secret != "" {
			v.note(item.Name, identity(part))
		}
	}
}

func (v *Variables) note(name, meaning string) {
	if known := v.meanings[name]; known != "" && known != meaning {
		meaning = ambiguous
	}
	v.meanings[name] = meaning
}

// standIn names the variable for a part that is none, or returns "".
func (v *Variables) standIn(part Part) string {
	if v != nil && v.names[identity(part)] != "" {
		return v.names[identity(part)]
	}
	return suggestion(part)
}

// Name returns the variable that a host is to read a secret from, in that field.
func (v *Variables) Name(part Part, h *host.Host, role model.Role) string {
	if part.Var != nil {
		return h.Vars.Unwithheld(part.Secret, role)
	}
	return h.Vars.Unwithheld(v.standIn(part), role)
}

// canHold reports whether a variable with that name would be taken for nothing but the part.
func (v *Variables) canHold(name string, part Part) bool {
	return v == nil || v.meanings[name] == "" || v.meanings[name] == identity(part)
}

func identity(part Part) string {
	switch {
	case part.Var == nil:
		return part.Secret + "=" + part.Text
	case part.Var.Source == model.FromEnv:
		return Variable(part.Var.Name).Meaning()
	}
	return part.Meaning()
}

func suggestion(part Part) string {
	v := part.Var
	switch {
	case v == nil:
		return part.Secret
	case v.Source == model.FromInput, v.Source == model.FromEnv && !model.IsName(v.Name):
		return model.NameFor(v.Name)
	case v.Source == model.FromFile:
		return model.NameFor(strings.TrimSuffix(path.Base(strings.ReplaceAll(v.Name, `\`, "/")), ".txt"))
	case v.Form == model.Plugin && strings.Contains(v.Name, "."):
		return model.NameFor(path.Ext(v.Name)) // an option that the user is asked for
	}
	return ""
}

// Parts yields the text and the variables of every setting.
func (s *Spec) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for _, setting := range s.Settings {
			for _, item := range setting.Items {
				for _, part := range item.Value {
					if !yield(part) {
						return
					}
				}
			}
		}
	}
}

// numbering remembers the last number that each name got, so that many of one name take linear time.
type numbering map[string]int

// unique returns the name, or else the name with a number, that is free.
func (last numbering) unique(name string, free func(string) bool) string {
	candidate := name
	for !free(candidate) {
		last[name]++
		candidate = name + "_" + strconv.Itoa(last[name]+1)
	}
	return candidate
}

// NameServers returns, for each name, one that the host accepts and tells from the others. A name that can stay, stays.
func NameServers(names []string, h *host.Host) []string {
	return NameServersBeside(names, h, func(int, string) bool { return false })
}

// NameServersBeside is NameServers for a file with other servers. IsHeld reports whether one has a name that the i-th would be respelt to.
func NameServersBeside(names []string, h *host.Host, isHeld func(i int, name string) bool) []string {
	fold := h.Names.Fold
	if fold == nil {
		fold = func(name string) string { return name }
	}
	given := make([]string, len(names))
	taken := map[string]bool{}
	var changed []int
	for i, name := range names {
		given[i] = fitName(name, h.Names)
		if given[i] == name && !taken[fold(name)] {
			taken[fold(name)] = true
		} else {
			changed = append(changed, i)
		}
	}
	numbers := numbering{}
	for _, i := range changed {
		given[i] = numbers.unique(given[i], func(name string) bool { return !taken[fold(name)] && !isHeld(i, name) })
		taken[fold(given[i])] = true
	}
	return given
}

func fitName(name string, rules host.Names) string {
	if rules.Fit != nil {
		return rules.Fit(name)
	}
	if rules.Fault == nil || rules.Fault(name) == "" {
		return name
	}
	name = host.Replace(name, "_-", '_')
	if rules.Fault(name) != "" {
		return name + "_mcp"
	}
	return name
}
