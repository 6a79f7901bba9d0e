// Package suggest finds the valid name that a user most likely meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work: no valid name comes near it.
const longest = 200

// Nearest returns the valid name closest to name, or "" if none is close.
// Letter case and separators do not count, and a tie goes to the earlier name.
func Nearest[S ~string](name string, valid []S) S {
	var best S
	if len(name) > longest {
		return best
	}
	typed := fold(name)
	bestScore := -1
	for _, v := range valid {
		if score, ok := distance(typed, fold(string(v))); ok && (bestScore < 0 || score < bestScore) {
			best, bestScore = v, score
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` to end an error with, or "" if no valid name is close.
func Hint[S ~string](name string, valid []S) string {
	if near := Nearest(name, valid); near != "" {
		return `; did you mean "` + string(near) + `"?`
	}
	return ""
}

// distance ranks every slip of the fingers before any name that was only cut short or added to.
func distance(typed, valid string) (score int, ok bool) {
	edits := levenshtein.ComputeDistance(typed, valid)
	shorter := min(len(typed), len(valid))
	switch {
	case swapped(typed, valid):
		return 1, true
	case edits < shorter && edits <= max(1, (shorter+1)/3):
		return edits, true
	case shorter >= 3 && (strings.Contains(valid, typed) || strings.Contains(typed, valid)):
		return longest + edits, true
	}
	return 0, false
}

// swapped reports whether a is b with two neighbouring letters exchanged.
func swapped(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := 0; i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(s))
}
