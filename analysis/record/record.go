// Package record reads and writes the list of what a sync's source has had.
// Comparing two files cannot tell "deleted in the source" from "added in the target"; the record can.
//
// The format is stored in people's repositories, so every later release has to read it. docs/sync.md describes it.
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcpconf/analysis/lazy"
	"mcpconf/analysis/syntax"
)

// FileName is that of the record, which lies beside the settings.
const FileName = ".mcpconf.record"

const (
	// No kind is called "record", so no other line looks like the heading.
	heading = "mcpconf record "
	version = 1
)

// Record holds the parts that each server has had, by its name in the source.
type Record map[string]Parts

// Add notes parts of a server.
func (r Record) Add(server string, parts ...Part) {
	if r[server] == nil {
		r[server] = Parts{}
	}
	for _, part := range parts {
		r[server].add(part)
	}
}

// Clone returns a copy that can be changed.
func (r Record) Clone() Record {
	clone := Record{}
	for server, parts := range r {
		clone[server] = maps.Clone(parts)
	}
	return clone
}

// Parse reads a record. Lines may come in any order and more than once, as after git's union merge.
func Parse(text string) (Record, error) {
	if len(text) > syntax.MaxSize {
		return nil, errors.New("is too large; delete the lines of servers that are long gone")
	}
	r := Record{}
	hasHeading := false
	var fault error
	for i, line := range strings.Split(strings.ReplaceAll(text, "\ufeff", ""), "\n") {
		line = strings.TrimSpace(line)
		rest, isHeading := strings.CutPrefix(line, heading)
		number, _ := strconv.Atoi(rest)
		switch {
		case line == "":
		case isHeading && number > version:
			return nil, fmt.Errorf("has version %d of its format, from a newer mcpconf; upgrade", number)
		case isHeading && number == version:
			hasHeading = true
		case strings.HasPrefix(line, "<<<<<<<"):
			return nil, fmt.Errorf("has a merge conflict at line %d; keep the lines of both sides, and delete the markers", i+1)
		case !r.addLine(line) && fault == nil:
			fault = fmt.Errorf("has a mistake at line %d; repair or delete that line", i+1)
		}
	}
	if !hasHeading {
		return nil, fmt.Errorf("does not start with %q; restore it from git, or delete it", heading+strconv.Itoa(version))
	}
	if fault != nil {
		return nil, fault
	}
	return r, nil
}

var (
	linePattern = sync.OnceValue(func() *regexp.Regexp {
		const word = `("(?:[^"\\]|\\.)*"|[^\s"]+)`
		return regexp.MustCompile(`^` + word + `\s+([a-z-]+)(?:\s+` + word + `)?$`)
	})
	plainWord = lazy.Regexp(`^[\w.*/@:-]+$`)
)

func (r Record) addLine(line string) (ok bool) {
	words := linePattern().FindStringSubmatch(line)
	if words == nil {
		return false
	}
	kind := Kind(words[2])
	server, serverOK := unquote(words[1])
	name, nameOK := unquote(words[3])
	if !serverOK || !nameOK || nouns[kind] == "" || kind.isNamed() != (words[3] != "") {
		return false
	}
	r.Add(server, Part{kind, name})
	return true
}

func unquote(word string) (text string, ok bool) {
	if !strings.HasPrefix(word, `"`) {
		return word, true
	}
	err := json.Unmarshal([]byte(word), &text)
	return text, err == nil
}

func quote(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return strings.ReplaceAll(syntax.Quote(text), "\ufeff", `\ufeff`)
}

// String returns the text of the file.
func (r Record) String() string {
	lines := []string{heading + strconv.Itoa(version)}
	for server, parts := range r {
		for _, part := range parts {
			line := quote(server) + " " + string(part.Kind)
			if part.Kind.isNamed() {
				line += " " + quote(part.Name)
			}
			lines = append(lines, line)
		}
	}
	slices.Sort(lines[1:])
	return strings.Join(lines, "\n") + "\n"
}
