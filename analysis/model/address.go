package model

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// IsLoopback reports whether an address, with or without its scheme, is this machine's own.
func IsLoopback(address string) bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, hostname(address))
}

// Network is how far traffic to an address travels.
type Network uint8

// The networks.
const (
	ThisMachine Network = iota
	Private
	Public
)

// NetworkOf judges an address by its text alone. One that cannot be read counts as this machine's.
func NetworkOf(address string) Network {
	name := strings.TrimSuffix(hostname(address), ".")
	endsIn := func(domains string) bool {
		return slices.ContainsFunc(words(domains), func(domain string) bool { return strings.HasSuffix("."+name, "."+domain) })
	}
	ip, err := netip.ParseAddr(name)
	isCarriers := netip.MustParsePrefix("100.64.0.0/10").Contains(ip) // VPNs use it too
	isShortName := err != nil && !strings.Contains(name, ".")
	switch {
	case name == "", ip.IsLoopback(), ip.IsUnspecified(), endsIn("localhost docker.internal containers.internal localtest.me lvh.me"):
		return ThisMachine
	case ip.IsPrivate(), ip.IsLinkLocalUnicast(), isCarriers, isShortName:
		return Private
	case endsIn("local localdomain internal intranet lan home home.arpa corp svc test ts.net"):
		return Private
	}
	return Public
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
