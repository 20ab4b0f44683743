package assist

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// launchWords offers what can stand at the cursor in a command, its arguments or a URL.
func (f *File) launchWords(at *site, server *model.Server) []offer {
	role := cmp.Or(roleOf(server, at.parent), roleOf(server, at.node))
	if role == model.URL {
		return knownNames(func(s *known.Server) string { return s.URL })
	}
	if !role.Has(model.Command | model.Args | model.Cwd | model.EnvFile) {
		return nil
	}
	// The line is read as far as the cursor, to see what the next word would be.
	var before []model.Value
	for _, word := range slices.Concat(server.Values(model.Command), server.Values(model.Args)) {
		commandOfArgs := word.Role == model.Command && role == model.Args // "command" may be written below "args"
		comesFirst := commandOfArgs || word.Node.Span.End <= at.offset
		if word.Node != at.node && comesFirst {
			before = append(before, word)
		}
	}
	paths := f.projectPaths(at.node.Str())
	switch {
	case role.Has(model.Cwd | model.EnvFile):
		return paths
	case len(before) == 0 || at.parent.Kind != syntax.Array:
		return append(launcherNames(), paths...)
	}
	line := model.ParseLine(&before[0], append(before[1:], model.Value{Text: "next"}))
	c, pkg := line.Last(), line.Package()
	isNext := func(word *model.Value) bool { return word != nil && word.Node == nil }
	switch described := known.Launched(pkg); {
	case isNext(c.Word):
		return launcherNames()
	case isNext(pkg.Word):
		return knownNames(func(s *known.Server) string {
			if !s.In(pkg.Registry) {
				return ""
			}
			return s.Package
		})
	case isNext(c.Operand) && c.Subcommands != nil && c.Starts == 0:
		return subcommands(c)
	case described != nil && isNext(pkg.Program):
		return wordOffers("a program of the package", described.Programs...)
	case described != nil:
		return append(serverWords(described, pkg.Args, server.Line().Package().Args, at.node), paths...)
	}
	return paths
}

func wordOffers(detail string, words ...string) []offer {
	offers := make([]offer, len(words))
	for i, word := range words {
		offers[i] = offer{label: word, kind: "value", detail: detail, value: word}
	}
	return offers
}

func launcherNames() (offers []offer) {
	for name := range strings.FieldsSeq("npx uvx docker node python uv bunx pnpm pipx") {
		launcher, _ := model.LauncherNamed(name)
		offers = append(offers, offer{label: name, kind: "value", documentation: launcher.About, value: name})
	}
	return offers
}

func subcommands(c *model.Call) (offers []offer) {
	for _, name := range slices.Sorted(maps.Keys(c.Subcommands)) {
		if inner := c.Subcommands[name]; inner.About != "" || inner.Subcommands["run"] != nil {
			offers = append(offers, offer{label: name, kind: "value", documentation: inner.About, value: name})
		}
	}
	return offers
}

func knownNames(nameOf func(*known.Server) string) (offers []offer) {
	for _, server := range known.All() {
		if name := nameOf(server); name != "" && !server.Archived {
			offers = append(offers, wordOffers(server.Description, name)...)
		}
	}
	return offers
}

// serverWords offers the last of the words before the cursor: a value, a word that is required, or an option that the line lacks.
func serverWords(server *known.Server, before, all []model.Value, typing *syntax.Node) (offers []offer) {
	if given := server.Read(before).Options; len(given) > 0 {
		last := given[len(given)-1]
		valueIsNext := last.ValueWord != nil && last.ValueWord.Node == nil
		if valueIsNext && last.Known != nil && last.Known.Takes != "optional" {
			return wordOffers(last.Known.Description, last.Known.Values...)
		}
	}
	all = slices.DeleteFunc(slices.Clone(all), func(word model.Value) bool { return word.Node == typing })
	for _, word := range server.Requires.Words {
		if !slices.ContainsFunc(all, func(arg model.Value) bool { return arg.Text == word }) {
			offers = wordOffers("needed to serve MCP", word)
			break
		}
	}
	given := server.Read(all)
	for _, option := range server.Options {
		if strings.HasPrefix(typing.Str(), option.Name+"=") {
			for _, value := range option.Values {
				offers = append(offers, wordOffers(option.Description, option.Name+"="+value)...)
			}
		} else if !option.Hidden && given.Find(option.Name) == nil && !slices.Contains(server.Requires.Words, option.Name) {
			offers = append(offers, wordOffers(option.Description, option.Name)...)
		}
	}
	return offers
}

// projectPaths offers what is in the project's folder that the text so far names.
func (f *File) projectPaths(typed string) (offers []offer) {
	prefix := typed[:strings.LastIndexByte(typed, '/')+1]
	folder := prefix
	if vars := model.Scan(prefix); len(vars) == 1 && vars[0].Start == 0 && vars[0].Source == model.ProjectFolder {
		folder = "." + prefix[vars[0].End:]
	}
	if prefix == "" || f.User || model.IsAbsolute(folder) {
		return nil
	}
	const most = 200
	entries, _ := fs.ReadDir(f.Files.FS, path.Join(f.Root, folder)) // a folder that is not there holds nothing
	for _, entry := range entries[:min(len(entries), most)] {
		if name := entry.Name(); entry.IsDir() && name != ".git" {
			offers = append(offers, wordOffers("a folder of the project", prefix+name+"/")...)
		} else if !entry.IsDir() {
			offers = append(offers, wordOffers("a file of the project", prefix+name)...)
		}
	}
	return offers
}
