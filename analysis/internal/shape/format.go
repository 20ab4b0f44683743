package shape

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

func stringFormat(valid func(string) bool) func(any) bool {
	return func(value any) bool {
		text, ok := value.(string)
		return !ok || valid(text)
	}
}

// isDateTime accepts YYYY-MM-DDThh:mm:ss[.fraction]Z.
func isDateTime(text string) bool {
	const layout = "2006-01-02T15:04:05"
	text, utc := strings.CutSuffix(text, "Z")
	whole, fraction, dotted := strings.Cut(text, ".")
	_, err := time.Parse(layout, whole)
	// Parse alone would also take a one-digit hour, and a fraction after a comma.
	return utc && err == nil && len(whole) == len(layout) && (!dotted || isDigits(fraction))
}

var dropLineSpace = strings.NewReplacer("\t", "", "\n", "", "\r", "")

// isURL accepts what JavaScript's URL parser does, which differs from net/url
// in both directions. It gives international domain names the benefit of the doubt.
func isURL(text string) bool {
	text = dropLineSpace.Replace(strings.TrimFunc(text, func(r rune) bool { return r <= ' ' }))
	scheme, rest, found := strings.Cut(text, ":")
	if !found || !isScheme(scheme) {
		return false
	}
	switch strings.ToLower(scheme) {
	case "http", "https", "ws", "wss", "ftp":
		return isAuthority(before(strings.TrimLeft(rest, `/\`), `/\?#`), isDomain)
	case "file":
		return true
	}
	rest, found = strings.CutPrefix(rest, "//")
	authority := before(rest, "/?#")
	return !found || authority == "" || isAuthority(authority, isOpaqueHost)
}

func isScheme(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return text != "" && strings.Contains(letters, text[:1]) && strings.Trim(text, letters+"0123456789+-.") == ""
}

func isAuthority(text string, isName func(string) bool) bool {
	host := text[strings.LastIndex(text, "@")+1:]
	if colon := strings.LastIndex(host, ":"); colon > strings.LastIndex(host, "]") {
		port := host[colon+1:]
		if _, err := strconv.ParseUint(port, 10, 16); err != nil && port != "" {
			return false
		}
		host = host[:colon]
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		address, err := netip.ParseAddr(host[1 : len(host)-1])
		return err == nil && address.Is6() && address.Zone() == ""
	}
	return host != "" && isName(host)
}

func isOpaqueHost(host string) bool { return !strings.ContainsAny(host, "\x00 #/:<>?@[\\]^|") }

func isDomain(host string) bool {
	host, err := url.PathUnescape(host)
	if err != nil || !utf8.ValidString(host) || !isOpaqueHost(host) || strings.Contains(host, "%") || strings.ContainsFunc(host, unicode.IsControl) {
		return false
	}
	labels := strings.Split(strings.TrimSuffix(host, "."), ".")
	last := labels[len(labels)-1]
	if _, numeric := addressPart(last); numeric || isDigits(last) {
		return isIPv4(labels)
	}
	return true
}

// isIPv4 also accepts the short forms, where the last part fills the remaining bytes.
func isIPv4(parts []string) bool {
	if len(parts) > 4 {
		return false
	}
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 8 * (4 - i)
		}
		if value, ok := addressPart(part); !ok || value>>bits != 0 {
			return false
		}
	}
	return true
}

// addressPart reads a decimal, octal or hexadecimal number.
func addressPart(text string) (uint64, bool) {
	base := 10
	if digits, hex := strings.CutPrefix(strings.ToLower(text), "0x"); hex {
		text, base = "0"+digits, 16
	} else if strings.HasPrefix(text, "0") {
		base = 8
	}
	value, err := strconv.ParseUint(text, base, 64)
	return value, err == nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func before(text, stops string) string {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}
