package model

import (
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/syntax"

	"github.com/google/shlex"
)

// HoldsCommandLine reports whether the command is a program with arguments, and not a path with spaces in it.
func (s *Server) HoldsCommandLine() bool {
	command := s.Text(Command)
	if !IsCommandLine(command) {
		return false
	}
	return !HasSeparator(command) || s.HasFile == nil || !s.HasFile(Slashed(path.Join(s.Text(Cwd), command)))
}

// IsCommandLine is [Server.HoldsCommandLine] by the text alone.
func IsCommandLine(text string) bool {
	words := Fields(text)
	if len(words) < 2 || strings.HasPrefix(words[0], "<") || strings.HasPrefix(words[0], "$(") {
		return false
	}
	first, rest := words[0], strings.Join(words[1:], " ")
	if startsOthers(first) && !strings.Contains(rest, `\`) || path.Ext(first) == ".exe" {
		return true
	}
	// Folders are capitalised, as in "My Tools/run.sh", and programs seldom are.
	mayBeFolder := HasSeparator(rest) && first != strings.ToLower(first) && !strings.ContainsAny(first, "=$")
	if !HasSeparator(first) && !mayBeFolder {
		return true
	}
	return slices.ContainsFunc(words[1:], func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return len(option) > 1 && option[0] == '-' && !HasSeparator(option)
	})
}

func startsOthers(command string) bool {
	_, ok := LauncherNamed(ProgramName(command))
	return ok
}

// Fields splits text at its spaces, other than those inside a variable.
func Fields(text string) []string {
	if !strings.Contains(text, " ") {
		return []string{text}
	}
	words := strings.FieldsFunc(protectVariables(text), func(r rune) bool { return r == ' ' })
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], protectedSpace, " ")
	}
	return words
}

const protectedSpace = "\x00"

func protectVariables(text string) string {
	protected := []byte(text)
	for _, v := range Scan(text) {
		copy(protected[v.Start:], strings.ReplaceAll(text[v.Start:v.End], " ", protectedSpace))
	}
	return string(protected)
}

// Split splits a command line as a shell would, keeping each variable whole. It returns nil for a line that needs a shell.
func Split(line string) []string {
	// Backslashes are more often a Windows path's than escapes.
	words, err := shlex.Split(strings.NewReplacer(`\`, `\\`, "#", `\#`).Replace(protectVariables(line)))
	if err != nil || strings.Contains(line, "'") && strings.ContainsAny(line, `\#`) || slices.ContainsFunc(words, isOperator) {
		return nil
	}
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], protectedSpace, " ")
	}
	return words
}

// isOperator reports whether a shell takes a word for a pipe, a separator or a redirection.
func isOperator(word string) bool {
	return word != "" && strings.Trim(word, "&|;<>") == "" || strings.HasPrefix(strings.TrimLeft(word, "12&"), ">")
}

func isOperatorWord(word Value) bool { return isOperator(word.Text) }

// lastCommand returns the words after the last "&&" or ";", and none if another operator comes later.
func lastCommand(words []Value) []Value {
	for i, word := range slices.Backward(words) {
		if word.Text == "&&" || word.Text == ";" {
			return words[i+1:]
		} else if isOperatorWord(word) {
			return nil
		}
	}
	return words
}

// IsAssignment reports whether a word is NAME=value.
func IsAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && IsName(name)
}

// SplitsCertainly reports whether a command line can mean only the program and the arguments that its spaces divide.
func SplitsCertainly(line string) bool {
	words := Split(line)
	if len(words) < 2 || IsAssignment(words[0]) || strings.ContainsAny(line, "\"'`\\;|*\t\n") || strings.Contains(line, "$(") {
		return false
	}
	// "My Files/data" may be the rest of a path that the word before it begins.
	for i, word := range words[1:] {
		continuesPath := !strings.ContainsAny(word[:1], "-/~.$@{%") && !strings.Contains(word, ":")
		afterFolder := HasSeparator(words[i]) && path.Ext(words[i]) == "" && words[i][0] != '@' && !startsOthers(words[i])
		endsProgram := i == 0 && HasSeparator(word) && !startsOthers(words[0])
		if continuesPath && (afterFolder || endsProgram) {
			return false
		}
	}
	return true
}

// scriptWords returns the last command of a script, where that is plain to see. Assignments before it make it one of "env".
func scriptWords(script *Value) []Value {
	text, start := script.Text, 0
	for _, separator := range []string{"&&", ";"} {
		if at := strings.LastIndex(text, separator); at >= 0 {
			start = max(start, at+len(separator))
		}
	}
	inQuotes := strings.Count(text[:start], `"`)%2 == 1 || strings.Count(text[:start], "'")%2 == 1
	if inQuotes || strings.ContainsAny(text, "\n`(|") || strings.Contains(text, " #") {
		return nil
	}
	var values []Value
	for _, word := range Split(text[start:]) {
		v := Value{Role: script.Role, Text: word, Node: script.Node, Vars: Scan(word), InScript: true}
		if len(v.Vars) == 0 && strings.Contains(word, "$") { // "$@" and the like
			v.Vars = []Var{{Form: Shell, End: len(word), Delegated: true}}
		}
		if at := strings.Index(text[start:], word); at >= 0 && (script.Span != syntax.Span{} || !script.InScript) {
			v.Span = syntax.Span{Start: script.Span.Start + start + at, End: script.Span.Start + start + at + len(word)}
			start += at + len(word)
		}
		if last := len(values) - 1; last < 0 && IsAssignment(word) {
			values = append(values, Value{Text: "env", Node: script.Node, InScript: true})
		} else if last >= 0 && IsBareOption(values[last].Text) {
			v.Option = values[last].Text
		}
		values = append(values, v)
	}
	return values
}
