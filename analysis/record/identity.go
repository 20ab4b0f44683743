package record

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
)

// Identifies reports whether an entry runs a program, or dials an origin, that the server with these parts has had.
func (s Parts) Identifies(spec codec.Spec) bool {
	return slices.ContainsFunc(identitiesOf(spec), s.Has)
}

// Same reports whether two entries run one program, in any version, or dial one origin.
func Same(a, b codec.Spec) bool {
	others := identitiesOf(b)
	return slices.ContainsFunc(identitiesOf(a), func(part Part) bool { return slices.Contains(others, part) })
}

// identitiesOf hashes a server's program or origin. A variable with a default gives two, as a target may have either.
// The hashes are stored: a change to them leaves the servers that were dropped before it in the targets.
func identitiesOf(spec codec.Spec) (parts []Part) {
	for _, withDefaults := range []bool{false, true} {
		if name := identity(spec, withDefaults); name != "" {
			sum := sha256.Sum256([]byte(name))
			parts = append(parts, Part{Server, fmt.Sprintf("%x", sum[:4])})
		}
	}
	return parts
}

// identity is the same in every host's spelling, and for every version of a package.
func identity(spec codec.Spec, withDefaults bool) string {
	var words []model.Value
	for _, item := range slices.Concat(spec.Items(model.URL), spec.Items(model.Command), spec.Items(model.Args)) {
		words = append(words, model.Value{Text: neutral(item.Value, withDefaults), Node: item.Node})
	}
	if len(words) == 0 {
		return ""
	}
	if spec.Transport.Remote() {
		return origin(words[0].Text)
	}
	line := model.ParseLine(&words[0], words[1:])
	if args, isBridge := line.Bridge(); isBridge && len(args) > 0 {
		return origin(args[0].Text)
	}
	program := line.Last()
	name, operands := programOf(line)
	switch {
	case slices.Contains(runners, name):
		return name + " " + taskName(taskOf(operands))
	case program.Operand == nil || line.Package().Name != "":
		return name
	}
	return name + " " + model.ProgramName(program.Operand.Text)
}

// programOf returns the package or the program that a line ends in, with its words.
func programOf(line model.Line) (name string, operands []model.Value) {
	call := line.Last()
	switch pkg := line.Package(); {
	case pkg.Name != "":
		return pkg.Name, call.Args
	case call.Operand != nil:
		return call.Program, slices.Concat([]model.Value{*call.Operand}, call.Args)
	}
	return call.Program, call.Args
}

// TaskFile returns the path, less its version, of the file that a runner such as tsx or java is to run. It may be empty.
func TaskFile(line model.Line) string {
	name, operands := programOf(line)
	task := model.Slashed(taskOf(operands))
	if !slices.Contains(runners, name) || path.Ext(task) == "" || strings.Contains(task, "@") {
		return ""
	}
	return path.Join(path.Dir(task), taskName(task))
}

// runners are the programs and packages that are no server themselves, and run the one that an argument names.
var runners = strings.Fields("java dotnet go cargo make npm pnpm yarn tsx ts-node @smithery/cli")

var versionSuffix = lazy.Regexp(`(@|-v?\d+\.).*$`)

// taskName is "db" for "lib/db-1.2.jar".
func taskName(task string) string {
	return versionSuffix().ReplaceAllString(model.ProgramName(task), "")
}

// taskOf returns the argument that says what a runner is to run.
func taskOf(args []model.Value) string {
	for _, arg := range args {
		if arg.Text != "run" && !strings.HasPrefix(arg.Text, "-") {
			return arg.Text
		}
	}
	return ""
}

// neutral spells each variable as the placeholder that a host without variables gets.
func neutral(value codec.Template, withDefaults bool) string {
	var text strings.Builder
	for _, part := range value {
		switch v := part.Var; {
		case part.Secret != "":
			text.WriteString("<" + part.Secret + ">")
		case v == nil:
			text.WriteString(part.Text)
		case v.Source == model.ProjectFolder:
			text.WriteString(".")
		case v.HasDefault && withDefaults:
			text.WriteString(v.Default)
		default:
			text.WriteString("<" + model.NameFor(v.Name) + ">")
		}
	}
	return text.String()
}

// origin leaves out the credentials, the path and the query of a URL.
func origin(url string) string {
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		scheme, rest = "", url
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return strings.ToLower(scheme + "://" + rest[strings.LastIndex(rest, "@")+1:])
}
