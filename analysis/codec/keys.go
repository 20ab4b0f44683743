package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
)

// IsRootKey reports whether key is some host's root key, or a slip for one.
func IsRootKey(key string) bool {
	if slices.Contains(host.RootKeys(), key) {
		return true
	}
	key = diag.Fold(host.Replace(key, "", -1))
	return slices.ContainsFunc(host.RootKeys(), func(root string) bool {
		// Short words that are one letter apart are other words, such as "server".
		isSlip := len(root) > len("servers") && diag.Nearest(key, []string{root}) != ""
		return isSlip || key == diag.Fold(host.Replace(root, "", -1)) || key == root+"s"
	})
}

var parkingWords = strings.Fields("DISABLED INACTIVE OFF PARKED UNUSED OLD BACKUP BAK ARCHIVED DEPRECATED EXAMPLE EXAMPLES COMMENTED")

// IsMarked reports whether a key has punctuation added so that no host reads it, as "_args" and "//note" do.
func IsMarked(key string) bool {
	return strings.Trim(key, "_-$/#!.*~") != key || strings.HasPrefix(key, "x-") || strings.HasPrefix(key, "x_")
}

// IsParked reports whether the name of a server, or of a group of them, says that it is not in use.
func IsParked(key string) bool {
	isParkingWord := func(word string) bool { return slices.Contains(parkingWords, word) }
	return IsMarked(key) || slices.ContainsFunc(strings.Split(model.NameFor(key), "_"), isParkingWord)
}

// IsMeantOff reports whether the author has parked an entry, or switched it off in any host's spelling.
func IsMeantOff(s *model.Server) bool {
	says := func(key, text string) bool { return s.Node.Get(key) != nil && s.Node.Get(key).Text == text }
	return IsParked(s.Name) || says("enabled", "false") || says("disabled", "true")
}
