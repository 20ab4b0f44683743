package model

import (
	"path"
	"slices"
	"strings"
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
	if !strings.Contains(text, " ") || strings.HasPrefix(strings.TrimSpace(text), "<") {
		return false
	}
	words := Texts(Lex(text, Loose))
	if len(words) == 1 && len(words[0]) < len(text) { // all of it is in quotes
		return IsCommandLine(words[0])
	}
	if len(words) < 2 || strings.HasPrefix(words[0], "$(") {
		return false
	}
	first, rest := words[0], strings.Join(words[1:], " ")
	isLauncher := startsOthers(first) && !strings.Contains(rest, `\`)
	if isLauncher || path.Ext(first) == ".exe" {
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

// Split returns the words of a command line in a config. It returns nil for a line that needs a shell.
func Split(line string) []string {
	lexemes := Lex(line, Loose)
	if slices.ContainsFunc(lexemes, func(lexeme Lexeme) bool { return lexeme.Kind != Word }) {
		return nil
	}
	return Texts(lexemes)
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
		followsPath := afterFolder || endsProgram
		if continuesPath && followsPath {
			return false
		}
	}
	return true
}
