package diag

import (
	"math/bits"
	"strings"
)

// Fold drops what people vary without meaning anything by it: case, separators and stray spaces.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' || r == '\u00a0' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// Nearest returns the candidate that word is most likely a slip for, or "".
func Nearest(word string, candidates []string) string {
	word = Fold(word)
	best := ""
	least := 2 // a candidate must take fewer slips than this
	if len(word) >= 9 {
		least = 3
	}
	own := letterSet(word)
	for _, candidate := range candidates {
		if bits.OnesCount64(own^letterSet(candidate)) > 2*max(least-1, 0) { // each slip loses a letter, gains one, or both
			continue
		}
		folded := Fold(candidate)
		if abs(len(folded)-len(word)) >= least {
			continue
		}
		// Short words that differ in a letter are just other words: "cmd" and "cwd".
		isOtherWord := len(word) <= 4 && len(word) == len(folded) && !sameLetters(word, folded)
		if d := distance(word, folded); d < least && len(word) > 2 && !isOtherWord {
			best, least = candidate, d
		}
	}
	return best
}

// OneEditApart reports whether two words differ, once folded, by one letter or one swap.
func OneEditApart(a, b string) bool {
	if bits.OnesCount64(letterSet(a)^letterSet(b)) > 2 { // an edit loses a letter, gains one, or both
		return false
	}
	a, b = Fold(a), Fold(b)
	return abs(len(a)-len(b)) <= 1 && distance(a, b) == 1
}

// letterSet has a bit for each ASCII letter or digit in a word, whatever its case.
func letterSet(word string) (set uint64) {
	for i := range len(word) {
		c := word[i] | 0x20 // in lower case
		isLetter := 'a' <= c && c <= 'z'
		isDigit := '0' <= word[i] && word[i] <= '9'
		if isLetter || isDigit {
			set |= 1 << ((c - '0') % 64)
		}
	}
	return set
}

func abs(n int) int { return max(n, -n) }

func sameLetters(a, b string) bool { return strings.Trim(a, b) == "" && strings.Trim(b, a) == "" }

// distance counts insertions, removals, replacements and swaps of neighbours.
func distance(a, b string) int {
	size := len(b) + 1
	rows := append(make([]int, 0, 64), make([]int, 3*size)...) // on the stack, for words of usual length
	twoAbove, above, row := rows[:size], rows[size:2*size], rows[2*size:]
	for j := range above {
		above[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			cost := 1
			if a[i-1] == b[j-1] {
				cost = 0
			}
			row[j] = min(above[j]+1, row[j-1]+1, above[j-1]+cost)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
		twoAbove, above, row = above, row, twoAbove
	}
	return above[len(b)]
}
