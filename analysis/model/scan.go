package model

import (
	"iter"
	"slices"
	"strings"
)

// Scan finds the variables in text, in the syntax of every host at once.
func Scan(text string) []Var {
	likely := min(strings.Count(text, "{"), len(text)/len("${A}"))
	return slices.AppendSeq(slices.Grow([]Var(nil), likely), Variables(text))
}

// CountVariables is the length of what Scan returns, without the memory for it.
func CountVariables(text string) (count int) {
	for range Variables(text) {
		count++
	}
	return count
}

// Variables yields what Scan returns.
func Variables(text string) iter.Seq[Var] {
	return func(yield func(Var) bool) {
		inHome := text == "~" || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`)
		if inHome && !yield(Var{Form: Tilde, Source: HomeFolder, End: 1}) {
			return
		}
		s := scanner{text: text}
		for i := 0; i < len(text); i++ {
			if c := text[i]; c != '$' && c != '{' && c != '%' { // spares most characters a call
				continue
			}
			v := s.at(i)
			if v.Form == 0 {
				continue
			}
			v.Start = i
			if !yield(v) {
				return
			}
			i = v.End - 1
		}
	}
}

// A scanner remembers where the next closing brace and bracket are, so that a run of openers takes linear time.
type scanner struct {
	text           string
	brace, bracket int
}

// at returns the variable that starts at an offset, without its Start. Its Form is 0 if there is none.
func (s *scanner) at(offset int) Var {
	switch s.text[offset] {
	case '$':
		return s.dollar(offset)
	case '{':
		return s.curly(offset)
	case '%':
		return s.percent(offset)
	}
	return Var{}
}

// closer returns the offset of the next c after from, or the length of the text.
func (s *scanner) closer(c byte, known *int, from int) int {
	if *known <= from {
		*known = len(s.text)
		if n := strings.IndexByte(s.text[from+1:], c); n >= 0 {
			*known = from + 1 + n
		}
	}
	return *known
}

func (s *scanner) dollar(at int) Var {
	rest := s.text[at+1:]
	switch {
	case strings.HasPrefix(rest, "{"):
		return s.braced(at)
	case strings.HasPrefix(rest, "("):
		if end := s.closer(')', &s.bracket, at); end < len(s.text) && nameLength(rest[1:]) > 1 {
			return Var{Form: Shell, End: end + 1}
		}
		return Var{}
	}
	name := rest[:nameLength(rest)]
	if name == "" {
		return Var{}
	}
	end := at + 1 + len(name)
	if source, ok := prefixes[name]; ok && strings.HasPrefix(s.text[end:], ":") {
		after := s.text[end+1:]
		id := after[:len(after)-len(strings.TrimLeftFunc(after, isIDCharacter))]
		return Var{Form: Garbled, Source: source, Name: id, End: end + 1 + len(id)}
	}
	if known := builtIn[name]; known.Form == Plugin {
		return Var{Form: Bare, Source: known.Source, Name: name, End: end}
	}
	startsWord := at == 0 || strings.IndexByte(" =:/\"',;@", s.text[at-1]) >= 0
	endsWord := end == len(s.text) || strings.IndexByte(" :/\\\"',;@&-", s.text[end]) >= 0
	return Var{
		Form: Bare, Source: FromEnv, Name: name, End: end,
		Doubtful: !startsWord || !endsWord || len(name) < 3 || name != strings.ToUpper(name),
	}
}

func isIDCharacter(r rune) bool {
	if r > 'z' {
		return false
	}
	return r == '-' || r == '_' || isAlphanumeric(byte(r))
}

var prefixes = map[string]Source{"env": FromEnv, "input": FromInput}

func (s *scanner) braced(at int) Var {
	end := s.closer('}', &s.brace, at)
	body := s.text[at+2 : end]
	if end == len(s.text) {
		if name := strings.TrimPrefix(body, "env:"); IsName(name) {
			return Var{Form: Garbled, Source: FromEnv, Name: name, End: end}
		}
		return Var{}
	}
	v := classify(body)
	v.End = end + 1
	// Hosts stop at the first brace, but the author meant the one that balances.
	for open := strings.Count(body, "{"); open > 0 && v.Form.Has(Nested|Garbled); open-- {
		if next := s.closer('}', &s.brace, v.End-1); next < len(s.text) {
			v.End = next + 1
		}
	}
	if v.Form == Nested {
		v.Default = s.text[at+2+len(v.Name)+len(":-") : v.End-1]
	}
	return v
}

var builtIn = map[string]Var{
	"workspaceFolder":         {Form: Workspace, Source: ProjectFolder},
	"userHome":                {Form: UserHome, Source: HomeFolder},
	"workspaceFolderBasename": {Form: PathPart, Source: ProjectName},
	"pathSeparator":           {Form: PathPart, Source: Separator},
	"/":                       {Form: PathPart, Source: Separator},
	"workspaceRoot":           {Form: Editor, Source: ProjectFolder},
	"cwd":                     {Form: Editor, Source: ProjectFolder},
	"CLAUDE_PROJECT_DIR":      {Form: Plugin, Source: ProjectFolder},
	"CLAUDE_PLUGIN_ROOT":      {Form: Plugin},
	"CLAUDE_PLUGIN_DATA":      {Form: Plugin},
	"env:":                    {Form: EmptyEnv},

	"localWorkspaceFolder":             {Form: DevContainer, Source: ProjectFolder},
	"containerWorkspaceFolder":         {Form: DevContainer, Source: ProjectFolder},
	"localWorkspaceFolderBasename":     {Form: DevContainer, Source: ProjectName},
	"containerWorkspaceFolderBasename": {Form: DevContainer, Source: ProjectName},
	"devcontainerId":                   {Form: DevContainer},
}

func init() {
	for name := range strings.FieldsSeq(`execPath execInstallFolder file fileDirname fileBasename fileBasenameNoExtension
		fileExtname fileDirnameBasename fileWorkspaceFolder fileWorkspaceFolderBasename relativeFile relativeFileDirname
		lineNumber columnNumber selectedText`) {
		builtIn[name] = Var{Form: Editor}
	}
}

// classify reads what stands between "${" and "}".
func classify(body string) Var {
	if v, ok := builtIn[body]; ok {
		v.Name = body
		return v
	}
	name := body[:nameLength(body)]
	rest := body[len(name):]
	switch {
	case name == "":
		return garbled(body)
	case rest == "":
		return Var{Form: Braced, Source: FromEnv, Name: name}
	case strings.HasPrefix(rest, ":-"):
		v := Var{Form: BracedDefault, Source: FromEnv, Name: name, Default: rest[2:], HasDefault: true}
		if strings.Contains(rest, "${") {
			v.Form = Nested
		} else if builtIn[name].Form == Plugin && builtIn[name].Source == ProjectFolder {
			v.Source = ProjectFolder
		}
		return v
	case rest[0] == ':':
		if v := qualified(name, rest[1:]); v.Form != 0 {
			return v
		}
	case name == "user_config" && rest[0] == '.':
		return Var{Form: Plugin, Name: body}
	}
	return shellLike(name, rest)
}

// qualified reads ${kind:argument}.
func qualified(kind, argument string) Var {
	switch kind {
	case "env":
		if name, fallback, ok := strings.Cut(argument, ":"); ok {
			return Var{Form: EnvColonDefault, Source: FromEnv, Name: name, Default: strings.TrimPrefix(fallback, "-"), HasDefault: true}
		}
		if argument != strings.TrimSpace(argument) {
			return Var{Form: Garbled, Source: FromEnv, Name: strings.TrimSpace(argument)}
		}
		return Var{Form: EnvColon, Source: FromEnv, Name: argument}
	case "localEnv", "containerEnv":
		name, fallback, hasDefault := strings.Cut(argument, ":")
		return Var{Form: DevContainer, Source: FromEnv, Name: name, Default: fallback, HasDefault: hasDefault}
	case "input":
		return Var{Form: Prompt, Source: FromInput, Name: argument}
	case "file":
		return Var{Form: DollarFile, Source: FromFile, Name: argument}
	case "config", "command", "workspaceFolder", "workspaceFolderBasename", "extensionInstallFolder":
		return Var{Form: Editor, Name: kind + ":" + argument}
	}
	return Var{}
}

// shellLike reads ${NAME-default} and the other operators of a shell.
func shellLike(name, rest string) Var {
	operator := strings.TrimPrefix(rest, ":")
	if name != strings.ToUpper(name) || operator == "" || !strings.ContainsAny(operator[:1], "-=?+#%/") {
		return garbled(name + rest)
	}
	v := Var{Form: Shell, Name: name}
	switch operator[0] {
	case '-', '=':
		v.Source = FromEnv
		v.Default, v.HasDefault = operator[1:], true
	case '?':
		v.Source = FromEnv
	}
	return v
}

// garbled makes what it can of a body that no host reads.
func garbled(body string) Var {
	name := strings.Trim(body, "{ ")
	for _, prefix := range []string{"process.env.", "env.", "ENV:", "secrets."} {
		name = strings.TrimPrefix(name, prefix)
	}
	if known, ok := builtIn[name]; ok {
		return Var{Form: Garbled, Source: known.Source, Name: name}
	}
	if IsName(name) {
		return Var{Form: Garbled, Source: FromEnv, Name: name}
	}
	if name == "" {
		return Var{}
	}
	return Var{Form: Garbled}
}

func (s *scanner) curly(at int) Var {
	end := s.closer('}', &s.brace, at)
	if end == len(s.text) {
		return Var{}
	}
	body := s.text[at+1 : end]
	kind := body[:nameLength(body)]
	argument, hasArgument := strings.CutPrefix(body[len(kind):], ":")
	v := Var{Name: argument, End: end + 1}
	switch {
	case body == "workspaceFolder" || body == "userHome":
		return Var{Form: Garbled, Source: builtIn[body].Source, Name: body, End: v.End}
	case !hasArgument || argument == "":
		return Var{}
	case kind == "env":
		v.Form, v.Source = Curly, FromEnv
		name, fallback, hasDefault := strings.Cut(argument, ":")
		name = strings.TrimSpace(name)
		if name != argument {
			v.Form = CurlyDefault
			v.Name = name
			v.Default, v.HasDefault = strings.TrimPrefix(fallback, "-"), hasDefault
		}
	case kind == "file":
		v.Form, v.Source = CurlyFile, FromFile
		if strings.Contains(argument, "{env:") {
			if outer := s.closer('}', &s.brace, end); outer < len(s.text) {
				v.Name = s.text[at+len("{file:") : outer]
				v.End = outer + 1
			}
		}
	case kind == "ENV":
		v.Form, v.Source = Garbled, FromEnv
	case kind == "input":
		v.Form, v.Source = Garbled, FromInput
	}
	return v
}

func (s *scanner) percent(at int) Var {
	rest := s.text[at+1:]
	name := rest[:nameLength(rest)]
	if len(name) < 3 || !strings.HasPrefix(rest[len(name):], "%") || name != strings.ToUpper(name) {
		return Var{}
	}
	// Two hex digits are a URL's escape, as in %C3%A9.
	if strings.Trim(name[:2], "0123456789ABCDEF") == "" && !strings.Contains(name, "_") {
		return Var{}
	}
	return Var{Form: Percent, Source: FromEnv, Name: name, End: at + len(name) + 2}
}
