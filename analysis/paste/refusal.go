package paste

import (
	"errors"
	"slices"
	"strings"

	"mcpconf/analysis/model"
)

// Refusal is the error for text that is understood, and gives no entry as it stands.
type Refusal struct {
	// Kind is how a message calls the text. It is empty for text that is no server at all.
	Kind string
	// Reason ends with what to do.
	Reason string
	// Lookup is the name under which a registry has the server, with any "@version".
	Lookup string
}

func (r *Refusal) Error() string { return r.Reason }

func lookUp(name string) error {
	return &Refusal{Kind: "a registry's name", Reason: `look it up with the quick fix, or with "mcpconf add"`, Lookup: name}
}

// RegistryName returns the name that a registry has to be asked for, if a text is one or links to one. Otherwise it returns "".
func RegistryName(text string) string {
	_, err := Read(text)
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Lookup
	}
	return ""
}

var (
	// webPage matches the address of a repository, of a package's or a directory's page, or of a file to download.
	webPage = lazily(`^https?://(?:(?:www\.)?(?:github\.com|bitbucket\.org|codeberg\.org|npmjs\.com|(?:pypi|nuget)\.org|hub\.docker\.com)(?:/|$)` +
		`|(?:www\.)?(?:smithery\.ai|glama\.ai/mcp|mcp\.so|pulsemcp\.com|mcpservers\.org|mcpmarket\.com)/servers?/` +
		`|gitlab\.com/(?:[^a]|a[^p]|ap[^i]|api[^/])|[^/?]+/(?:[^?]*\.(?:git|md|zip|mcpb|dxt)|(?:[^?]*/)?server\.json)$)`)
	setUpCommands = []string{"git clone", "brew tap", "go get", "cargo add", "docker build", "podman build"}
	sentence      = lazily(`^[A-Z][a-z]+(?: [\pL,']+){2,}[.:!]?$`)
)

// notServer returns a [Refusal] for words that are plainly no server's command or URL.
func notServer(words []string) error {
	const advice = "; give the server's command, URL or entry, which its README has"
	switch {
	case webPage().MatchString(words[0]):
		return &Refusal{Reason: "that is the address of a page or a file, and not of a server" + advice}
	case strings.Contains(words[0], "://") && !isURL(words[0]) && !strings.ContainsAny(words[0], " ${"):
		return &Refusal{Reason: "that is neither a server's URL nor an install link that is known" + advice}
	case sentence().MatchString(strings.Join(words, " ")):
		return &Refusal{Reason: "that is a sentence, and not a command" + advice}
	case installs(parseLine(words)), len(words) > 1 && slices.Contains(setUpCommands, words[0]+" "+words[1]):
		return &Refusal{Reason: "that line installs or sets up something, and starts no server; run it yourself" + advice}
	}
	return nil
}

func installs(line model.Line) bool {
	last := line.Last()
	var verbs []string
	for i, arg := range last.Args {
		isValue := i > 0 && strings.HasPrefix(last.Args[i-1].Text, "--")
		if !strings.HasPrefix(arg.Text, "-") && !isValue {
			verbs = append(verbs, arg.Text)
		}
	}
	verbs = append(verbs, "", "")
	isInstaller := slices.Contains(verbs[:2], "install") || slices.Contains([]string{"add-mcp", "install-mcp"}, line.Package().Name)
	managesServers := verbs[0] == "mcp" && slices.Contains(strings.Fields("list get remove enable disable login"), verbs[1])
	managesPlugins := slices.Contains([]string{"plugin", "plugins", "extensions"}, verbs[0]) && slices.Contains(verbs, "add")
	isSetUp := slices.Contains([]string{"cd", "curl", "wget"}, last.Program) || last.Word.Text == "/plugin"
	return last.Starts == model.Nothing || isInstaller || managesPlugins || managesServers || isSetUp
}
