package shape

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

func hasFormat(text, format string) bool {
	switch format {
	case "whatwg-url":
		return isURL(text)
	case "date-time":
		_, err := time.Parse(time.RFC3339, text)
		return err == nil && text[len("2006-01-02T15")] == ':' // Go also takes an hour of one digit
	}
	return true
}

// isURL comes close to JavaScript's URL parser, which refuses only a bad scheme, host or port.
// net/url would also refuse "https://${HOST}/". Where the details are unsure, the URL is accepted.
func isURL(text string) bool {
	parts := urlStart().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return false
	}
	scheme, host, port := strings.ToLower(parts[1]), parts[2], parts[3]
	if !slices.Contains([]string{"http", "https", "ws", "wss", "ftp"}, scheme) {
		return true
	}
	_, err := strconv.ParseUint(cmp.Or(port, "0"), 10, 16)
	return err == nil && host != "" && !strings.ContainsAny(host, " <>^|")
}

var urlStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*):[/\\]*(?:[^/\\?#]*@)?(\[[0-9A-Fa-f:.]+\]|[^/\\?#:]*):?([^/\\?#]*)`)
})
