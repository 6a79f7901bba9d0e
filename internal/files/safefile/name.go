package safefile

import (
	"regexp"
	"strings"
	"unicode"
)

// maxNameBytes leaves room for a suffix within the usual limit of 255.
const maxNameBytes = 160

// device matches the names that Windows keeps for itself, with any extension.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// Name turns a user's text into the stem of a file name that stays in its folder
// on any system. Different texts can give the same name.
func Name(text string) string {
	var b strings.Builder
	for _, r := range text {
		if b.Len() >= maxNameBytes {
			break
		}
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '.' && r != '_' {
			r = '-'
		}
		b.WriteRune(r)
	}
	name := strings.Trim(b.String(), ".-")
	switch {
	case name == "":
		return "scenario"
	case device.MatchString(name):
		return "_" + name
	}
	return name
}
