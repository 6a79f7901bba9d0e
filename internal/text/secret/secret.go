// Package secret recognizes credentials and account IDs by the names that they are given.
package secret

import "regexp"

const words = `(?i)(?:secret|password|token|subscription|tenant|(?:client|identity|principal|object)[_-]?id)`

var (
	name       = regexp.MustCompile(words)
	assignment = regexp.MustCompile(`(?s)(` + words + `[\w-]*["']?[\s:=]).+`)
)

// IsName reports whether a key or variable is named as if its value were a secret.
func IsName(key string) bool { return name.MatchString(key) }

// Hide cuts the text where a secret would begin: "clientSecret=abc" gives "clientSecret=…".
// It is for quoting input that could not be understood, where the end of a value is not known.
func Hide(text string) string { return assignment.ReplaceAllString(text, "${1}…") }
