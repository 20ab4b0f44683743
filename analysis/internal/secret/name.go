package secret

import (
	"slices"
	"strings"

	"mcpconf/analysis/internal/model"
)

var (
	secretWords   = []string{"TOKEN", "SECRET", "KEY", "APIKEY", "PAT", "AUTH", "AUTHORIZATION", "CREDENTIAL", "CREDENTIALS", "COOKIE", "BEARER", "JWT"}
	passwordWords = []string{"PASSWORD", "PASSWD", "PASS", "PWD", "PASSPHRASE"}
	// A name that ends in one of these is about a secret, and does not hold it.
	aboutWords = []string{
		"FILE", "PATH", "DIR", "VAR", "VARS", "NAME", "ID", "URL", "URI", "REF", "TYPE", "MODE", "METHOD", "HEADER", "ENDPOINT",
		"DOMAIN", "HOST", "ARN", "USER", "USERNAME", "EMAIL", "PROVIDER", "SCOPE", "SCOPES", "COMMAND", "ENV", "PREFIX", "AUDIENCE",
	}
	publicWords = []string{"PUBLIC", "PUBLISHABLE", "ANON", "PROJECT", "SPACE", "FILE", "PARTITION", "PRIMARY", "CACHE"}
)

// IsName reports whether a key, header or option is named as one that holds a secret.
func IsName(name string) bool {
	if len(name) < 3 || len(name) > 80 || !mentionsSecret(name) {
		return false
	}
	words := strings.Split(model.NameFor(name), "_")
	if slices.Contains(aboutWords, words[len(words)-1]) {
		return false
	}
	for i, word := range words {
		if word == "KEY" && i > 0 && slices.Contains(publicWords, words[i-1]) {
			return false
		}
		if slices.Contains(secretWords, word) || slices.Contains(passwordWords, word) || strings.HasSuffix(word, "TOKEN") || strings.HasSuffix(word, "PASSWORD") {
			return true
		}
	}
	return false
}

// mentionsSecret is a quick test that spares most names the splitting into words.
func mentionsSecret(name string) bool {
	for i := 0; i+3 <= len(name); i++ {
		switch string([]byte{name[i] | 0x20, name[i+1] | 0x20, name[i+2] | 0x20}) {
		case "tok", "sec", "key", "pat", "aut", "cre", "coo", "bea", "jwt", "pas", "pwd":
			return true
		}
	}
	return false
}

// isPublicKey reports whether a name is that of a key which is meant to be given out.
func isPublicKey(name string) bool {
	return slices.ContainsFunc(publicWords, func(word string) bool { return strings.HasSuffix(name, word+"_KEY") })
}

func isPasswordName(name string) bool {
	return slices.ContainsFunc(strings.Split(model.NameFor(name), "_"), func(word string) bool {
		return slices.Contains(passwordWords, word) || strings.HasSuffix(word, "PASSWORD")
	})
}

const (
	shortestPassword = 4
	shortestToken    = 16
)

// isLiteral reports whether a value is written out, and is no reference to something kept elsewhere.
func isLiteral(value string) bool {
	if len(value) < shortestPassword || strings.Contains(value, "://") || strings.Contains(value, "{{") {
		return false
	}
	return !slices.ContainsFunc(model.Scan(value), func(v model.Var) bool { return !v.Doubtful || v.End-v.Start == len(value) })
}

// looksRandom reports whether a value under a secret's name is likely to be a real one.
func looksRandom(name, value string) bool {
	isPath := strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") || strings.Contains(value, `\`) && !isPasswordName(name) ||
		strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 || strings.HasSuffix(value, ".json") || strings.HasSuffix(value, ".pem")
	if !isLiteral(value) || isPath || strings.Contains(value, " ") || Placeholder(value) != "" {
		return false
	}
	if isPasswordName(name) {
		lower := strings.ToLower(value)
		isDefault := slices.ContainsFunc([]string{"password", "passwd", "secret", "postgres", "admin", "example", "test"}, func(word string) bool {
			return len(value) < len(word)+6 && strings.Contains(lower, word)
		})
		return len(value) >= 8 && !isDefault && strings.ContainsAny(value, "0123456789!#%&*+?@^") && value != model.NameFor(value) || isMixed(value)
	}
	return len(value) >= shortestToken && isMixed(value)
}
