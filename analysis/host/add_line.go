package host

import (
	"slices"
	"strings"
)

// AddLine is a command with which a host adds a server to its own config. READMEs often give one in place of JSON.
type AddLine struct {
	// Host is filled in by [AddLines].
	Host *Host
	// Command is the program with the words that always follow it. A name comes next, and then a command or a URL.
	Command string
	// JSON is set when the server is given as an entry. Without a name before it, the entry holds its own.
	JSON    bool
	Options []AddOption
	// OptionsFirst is set when every word after the server's program is an argument of that program.
	OptionsFirst bool
}

// AddOption is an option of an AddLine.
type AddOption struct {
	// Names are its spellings, with spaces between them.
	Names string
	// Key is where the value goes in the host's entry, with dots. It is empty for an option that is not about the server.
	Key string
	// Switch is set when it takes no value, and Many when it takes several in a row.
	Switch, Many bool
	// Scope is set when its value says whose config is written, such as "user".
	Scope bool
	// Name is set when its value is the server's name.
	Name bool
}

// AddLines lists those of all hosts. They follow each program's --help, and Gemini CLI's source.
var AddLines = func() (lines []AddLine) {
	for _, h := range All {
		for _, line := range h.AddLines {
			line.Host = h
			lines = append(lines, line)
		}
	}
	return lines
}()

var scopeOption = AddOption{Names: "-s --scope", Scope: true}

// OtherAddLine reads "mcp add" after any other program, with the options that the hosts have in common.
// Amazon Q and Kiro give the name and the command as options.
var OtherAddLine = AddLine{Host: Generic, Command: "mcp add", Options: usualAddOptions(
	AddOption{Names: "--name", Name: true}, AddOption{Names: "--command", Key: "command"}, AddOption{Names: "--args", Key: "args"},
	AddOption{Names: "--force", Switch: true},
)}

func usualAddOptions(more ...AddOption) []AddOption {
	return append(more, scopeOption,
		AddOption{Names: "-t --transport --type", Key: "type"}, AddOption{Names: "--url", Key: "url"},
		AddOption{Names: "-e --env", Key: "env"}, AddOption{Names: "-H --header", Key: "headers"})
}

// otherLinks are those of LM Studio and goose, whose configs are not read.
var otherLinks = []string{"lmstudio://add_mcp", "goose://extension", "https://block.github.io/goose/extension"}

// linkEndings are those of the links of many tools, and of the sites that redirect to them.
var linkEndings = []string{"/mcp/install", "/mcp-install", "/install-mcp"}

// IsLink reports whether an address is some tool's install link.
func IsLink(address string) bool {
	start, _, _ := strings.Cut(address, "?")
	start = strings.TrimSuffix(start, "/")
	isAddress := strings.Contains(start, "://") && !strings.ContainsAny(start, ` "(<[`)
	if isAddress && slices.ContainsFunc(linkEndings, func(ending string) bool { return strings.HasSuffix(start, ending) }) {
		return true
	}
	fits := func(pattern string) bool { return Matches(pattern, start) }
	return slices.ContainsFunc(otherLinks, fits) || slices.ContainsFunc(All, func(h *Host) bool { return slices.ContainsFunc(h.Links, fits) })
}
