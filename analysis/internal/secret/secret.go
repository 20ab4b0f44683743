// Package secret finds credentials and placeholders in text, by their shape and by the name that they are given.
package secret

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/model"
)

// Match is a credential in a string.
type Match struct {
	Start, End int
	// Kind describes it: "a GitHub token", "a password".
	Kind string
	// Name is the key, option or parameter that it is the value of, if any.
	Name string
}

// Find returns the credentials in text, in order. Name is the key or the option that text is the value of.
func Find(name, text string) []Match { return find(name, text, looksRandom) }

func find(name, text string, plausible func(name, value string) bool) []Match {
	if len(text) < shortestPassword {
		return nil
	}
	var found []Match
	if IsName(name) {
		if start := schemeLength(text); plausible(name, text[start:]) {
			found = append(found, Match{start, len(text), kindOf(name, text[start:]), name})
		}
	}
	if len(found) == 0 {
		found = slices.Concat(defaults(name, text, plausible), assignments(text, plausible), passwordsInURLs(text, plausible), byShape(name, text))
	}
	slices.SortStableFunc(found, func(a, b Match) int { return a.Start - b.Start })
	kept := found[:0]
	for _, match := range found {
		if len(kept) == 0 || match.Start >= kept[len(kept)-1].End {
			kept = append(kept, match)
		}
	}
	return kept
}

// schemeLength measures a leading "Bearer " and the like.
func schemeLength(text string) int {
	for _, scheme := range []string{"bearer ", "basic ", "token ", "apikey "} {
		if len(text) >= len(scheme) && strings.EqualFold(text[:len(scheme)], scheme) {
			return len(scheme)
		}
	}
	return 0
}

// defaults finds the fallback of ${NAME:-fallback}, where the variable or the whole value is named as a secret.
func defaults(name, text string, plausible func(name, value string) bool) []Match {
	if !strings.Contains(text, "{") {
		return nil
	}
	var found []Match
	for _, v := range model.Scan(text) {
		holder, end := v.Name, v.End-1
		if !IsName(holder) {
			holder = name
		}
		if strings.HasSuffix(text[:end], v.Default) && IsName(holder) && plausible(holder, v.Default) {
			found = append(found, Match{end - len(v.Default), end, kindOf(holder, v.Default), holder})
		}
	}
	return found
}

// assignments finds NAME=value, Name: value and "name": "value" inside a string.
func assignments(text string, plausible func(name, value string) bool) []Match {
	var found []Match
	for at := 0; at < len(text); at++ {
		if text[at] != '=' && text[at] != ':' && text[at] != ' ' {
			continue
		}
		before := strings.TrimRight(text[max(0, at-80):at], `"'\`)
		name := before[strings.LastIndexFunc(before, func(r rune) bool { return !isWord(r) })+1:]
		if text[at] == ' ' && !strings.HasPrefix(name, "--") || !IsName(name) || strings.HasSuffix(before, "{"+name) {
			continue
		}
		start := len(text) - len(strings.TrimLeft(text[at+1:], ` "'\`))
		start += schemeLength(text[start:])
		end := len(text)
		if n := strings.IndexAny(text[start:], " \"'\\&;,\n"); n >= 0 {
			end = start + n
		}
		if plausible(name, text[start:end]) {
			found = append(found, Match{start, end, kindOf(name, text[start:end]), name})
		}
		at = max(at, end-1)
	}
	return found
}

// passwordsInURLs finds the password of scheme://user:password@host.
func passwordsInURLs(text string, plausible func(name, value string) bool) []Match {
	var found []Match
	for at := 0; ; {
		n := strings.Index(text[at:], "://")
		if n < 0 {
			return found
		}
		at += n + len("://")
		authority := text[at:]
		if end := strings.IndexAny(authority, "/ \"'"); end >= 0 {
			authority = authority[:end]
		}
		userEnd, hostStart := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		if userEnd < 0 || hostStart < userEnd {
			continue
		}
		if password := authority[userEnd+1 : hostStart]; plausible(urlPassword(authority[:userEnd], password, authority[hostStart+1:]), password) {
			found = append(found, Match{at + userEnd + 1, at + hostStart, "a password", "password"})
		}
	}
}

// urlPassword names a URL's password for the test of plausibility: one for this machine has to look random.
func urlPassword(user, password, host string) string {
	if user == password || strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "127.") || !strings.Contains(host, ".") {
		return "token"
	}
	return "password"
}

func kindOf(name, value string) string {
	if kind := shapeOf(value); kind != "" {
		return kind
	}
	if isPasswordName(name) {
		return "a password"
	}
	return "a credential"
}

func isWord(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}
