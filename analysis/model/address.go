package model

import (
	"net/url"
	"slices"
	"strings"
)

// IsLoopback reports whether an address, with or without its scheme, is this machine's own.
func IsLoopback(address string) bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, hostname(address))
}

// BridgeRefuses reports whether mcp-remote needs "--allow-http" for a URL. It knows this machine by two names only.
func BridgeRefuses(address string) bool {
	if !strings.HasPrefix(address, "http://") {
		return false
	}
	name := hostname(address)
	return name != "localhost" && name != "127.0.0.1"
}

func hostname(address string) string {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}
