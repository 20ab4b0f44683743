package paste

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// nameFor makes a name out of what a server starts or contacts.
func nameFor(s *model.Server) string {
	line := s.Line()
	if s.HoldsCommandLine() {
		line = parseLine(model.Texts(model.Lex(s.Text(model.Command), model.Loose)))
	}
	address := s.Text(model.URL)
	if args, ok := line.Bridge(); ok {
		if i := slices.IndexFunc(args, func(arg model.Value) bool { return isURL(arg.Text) }); i >= 0 {
			address = args[i].Text
		}
	}
	if address != "" {
		return cmp.Or(nameOfURL(address), "remote")
	}
	for _, text := range namesIn(line, s.Values(model.Args)) {
		// The last element says most: "@scope/name", "registry/owner/image", "project/dist/index.js".
		for _, element := range slices.Backward(strings.Split(model.Slashed(text), "/")) {
			if name := telling(element); name != "" {
				return name
			}
		}
	}
	return "server"
}

// namesIn returns the words of a line that may name its server, the best first.
func namesIn(line model.Line, args []model.Value) []string {
	last := line.Last()
	if pkg := line.Package(); pkg.Word != nil {
		name, _, _ := strings.Cut(pkg.Name, "[") // Python's extras
		return []string{name}
	}
	var names []string
	if last.Name == "" && !slices.Contains(runtimes, last.Program) {
		names = append(names, last.Program)
	}
	if last.Operand != nil {
		names = append(names, last.Operand.Text)
	}
	for _, arg := range args {
		if slices.Contains([]string{"-m", "--directory", "--project"}, arg.Option) {
			names = append(names, arg.Text)
		}
	}
	for _, arg := range last.Args {
		if !strings.HasPrefix(arg.Text, "-") && !model.IsAssignment(arg.Text) {
			names = append(names, arg.Text)
		}
	}
	return names
}

var (
	extensions = strings.Fields(".js .mjs .cjs .ts .py .rb .php .sh .jar .dll .git .csproj")
	// fillers are dropped from any name, as in "notes-mcp". One of folders is no name by itself, as in "notes/dist/index.js".
	fillers = strings.Fields("mcp server servers modelcontextprotocol")
	folders = strings.Fields("index main cli app src dist build lib bin out target run exec stdio path to workspacefolder tool c v1 v2")
)

// telling returns a word of a command without what every server has in its name.
func telling(word string) string {
	word = strings.ToLower(word)
	if slices.Contains(extensions, path.Ext(word)) {
		word = strings.TrimSuffix(word, path.Ext(word))
	}
	parts := strings.Fields(host.Replace(word, "", ' '))
	name := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return slices.Contains(fillers, part) }), "-")
	if slices.Contains(folders, name) {
		return ""
	}
	return name
}

// nameOfURL returns the label before the top-level domain, or the one before that of a hosting service.
func nameOfURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	hostname := parsed.Hostname()
	if model.IsLoopback(address) {
		return "local"
	}
	if strings.Trim(hostname, "0123456789.") == "" || strings.Contains(hostname, ":") {
		return ""
	}
	labels := strings.Split(hostname, ".")
	if len(labels) > 1 {
		labels = labels[:len(labels)-1]
	}
	for _, label := range slices.Backward(labels) {
		if name := telling(label); name != "" && !slices.Contains(sharedDomains, name) {
			return name
		}
	}
	return telling(labels[len(labels)-1])
}

var sharedDomains = strings.Fields("co com org ac www api workers vercel netlify fly onrender herokuapp azurewebsites hf")
