package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/lazy"
)

// Version is a release's number, in npm's spelling or in Python's.
type Version struct {
	numbers []int
	// label follows the numbers, as in "-beta.1", "rc1" and ".post2".
	label string
}

var (
	versionPattern = lazy.Regexp(`^v?(\d+(?:\.\d+)*)(-[\w.-]+|\.?(?:a|b|rc|dev|post)[\w.]*)?(?:\+[\w.-]+)?$`)
	labelParts     = lazy.Regexp(`\d+|[a-zA-Z]+`)
)

// ParseVersion reports false for a range, a tag or any other text.
func ParseVersion(text string) (Version, bool) {
	match := versionPattern().FindStringSubmatch(text)
	if match == nil {
		return Version{}, false
	}
	version := Version{label: match[2]}
	for part := range strings.SplitSeq(match[1], ".") {
		number, _ := strconv.Atoi(part)
		version.numbers = append(version.numbers, number)
	}
	return version, true
}

// IsStable reports false for a pre-release.
func (v Version) IsStable() bool { return v.stage() >= 0 }

// stage orders a pre-release, its release and a post-release.
func (v Version) stage() int {
	switch {
	case v.label == "":
		return 0
	case strings.HasPrefix(v.label, ".post"):
		return 1
	}
	return -1
}

// CompareVersions orders two versions. Text that is none comes first.
func CompareVersions(a, b string) int {
	first, _ := ParseVersion(a)
	second, _ := ParseVersion(b)
	size := max(len(first.numbers), len(second.numbers))
	padded := func(v Version) []int { return append(v.numbers, make([]int, size-len(v.numbers))...) }
	return cmp.Or(
		slices.Compare(padded(first), padded(second)),
		cmp.Compare(first.stage(), second.stage()),
		slices.CompareFunc(labelParts().FindAllString(first.label, -1), labelParts().FindAllString(second.label, -1), compareLabelParts),
	)
}

func compareLabelParts(a, b string) int {
	if a[0] <= '9' && b[0] <= '9' && len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return cmp.Compare(a, b)
}
