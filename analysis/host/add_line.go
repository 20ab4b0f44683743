package host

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

var scopeOption = AddOption{Names: "-s --scope"}
