package model

import "bytes"

// Form is one way to write a variable. Forms combine into sets with |.
type Form uint32

// The forms.
const (
	Braced        Form = 1 << iota // ${NAME}
	BracedDefault                  // ${NAME:-default}
	Bare                           // $NAME
	EnvColon                       // ${env:NAME}
	Curly                          // {env:NAME}
	CurlyFile                      // {file:path}
	DollarFile                     // ${file:path}
	Prompt                         // ${input:id}
	Workspace                      // ${workspaceFolder}
	UserHome                       // ${userHome}
	PathPart                       // ${workspaceFolderBasename}, ${pathSeparator}, ${/}
	Editor                         // ${config:name}, ${command:id}, ${file} and the rest of VS Code's
	Plugin                         // ${CLAUDE_PLUGIN_ROOT}, ${CLAUDE_PROJECT_DIR}, ${user_config.name}
	Percent                        // %NAME%
	Tilde                          // a leading ~
	DevContainer                   // ${localEnv:NAME}, ${containerWorkspaceFolder} and the rest of devcontainer.json's
	Shell                          // $(command), ${NAME-default}, ${NAME:?message}
	Nested                         // ${A:-${B}}

	// No host reads the rest.
	EnvColonDefault // ${env:NAME:-default}
	CurlyDefault    // {env:NAME:-default}, {env: NAME}
	EmptyEnv        // ${env:}
	Garbled         // {workspaceFolder}, ${env.NAME}, ${ NAME }, $input:id
)

// AnyForm is the set of all forms.
const AnyForm = ^Form(0)

// Has reports whether the two sets share a form.
func (f Form) Has(other Form) bool { return f&other != 0 }

// Source is where a variable's value comes from.
type Source uint8

// The sources.
const (
	Opaque Source = iota // something that only its own host knows
	FromEnv
	FromInput
	FromFile
	ProjectFolder
	ProjectName
	HomeFolder
	Separator
)

// Var is one variable in a string, in any host's syntax.
type Var struct {
	Form   Form
	Source Source
	// Name is that of the environment variable, the input's id or the file's path.
	Name       string
	Default    string
	HasDefault bool
	// Start and End are offsets in the decoded string.
	Start, End int

	// Doubtful is set on a $word that may be part of a password or a pattern.
	Doubtful bool
	// Foreign is set when neither the host nor the started program expands it.
	Foreign bool
	// Delegated is set when the host leaves it for the started program, such as a shell, to expand.
	Delegated bool
}

// Expanded reports whether the host itself gives the variable its value.
func (v Var) Expanded() bool { return !v.Foreign && !v.Delegated }

// IsName reports whether text is a portable name for an environment variable.
func IsName(text string) bool { return text != "" && nameLength(text) == len(text) }

// NameFor makes a variable's name out of any words: "api-key" and "apiKey" give API_KEY.
func NameFor(words string) string {
	name := make([]byte, 0, len(words)+4)
	for i := range len(words) {
		c := words[i]
		startsHump := isUpper(c) && i > 0 && isLower(words[i-1])
		boundary := startsHump || !isAlphanumeric(c)
		if boundary && len(name) > 0 && name[len(name)-1] != '_' {
			name = append(name, '_')
		}
		if isLower(c) {
			c -= 'a' - 'A'
		}
		if isAlphanumeric(c) {
			name = append(name, c)
		}
	}
	name = bytes.TrimSuffix(name, []byte("_"))
	if len(name) == 0 || isDigit(name[0]) {
		return "MCP_" + string(name)
	}
	return string(name)
}

func nameLength(text string) int {
	if text != "" && isDigit(text[0]) {
		return 0
	}
	for i := range len(text) {
		if c := text[i]; c != '_' && !isAlphanumeric(c) {
			return i
		}
	}
	return len(text)
}

func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return isUpper(c) || isLower(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
