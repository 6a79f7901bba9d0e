package release

import (
	"math"
	"strconv"
	"strings"
)

// version is major.minor.patch in one number that sorts as releases do.
type version int32

// radix is the bound on each part of a version.
const radix = 1000

func (v version) minor() version { return v / radix }

func (v version) String() string {
	return strconv.Itoa(int(v/radix/radix)) + "." + strconv.Itoa(int(v/radix%radix)) + "." + strconv.Itoa(int(v%radix))
}

// span is the versions from one to another, both included.
type span struct{ from, to version }

// parseVersion reads "1.28.6" as that version, and "1.28" as its whole line.
func parseVersion(text string) (s span, ok bool) {
	parts := 0
	for part := range strings.SplitSeq(text, ".") {
		n, err := strconv.ParseUint(part, 10, 16)
		if parts++; err != nil || n >= radix || parts > 3 {
			return span{}, false
		}
		s.from = s.from*radix + version(n)
	}
	if parts == 2 {
		return span{s.from * radix, s.from*radix + radix - 1}, true
	}
	return span{s.from, s.from}, parts == 3
}

// spans is the value of an "in" tag.
type spans []span

var everyRelease = spans{{0, math.MaxInt32}}

// parseSpans reads a list written in this package, so a slip in it panics.
func parseSpans(list string) spans {
	must := func(text string) span {
		if text == "" {
			return everyRelease[0]
		}
		s, ok := parseVersion(text)
		if !ok {
			panic("release: bad version " + text + " in " + list)
		}
		return s
	}
	var all spans
	for _, item := range strings.FieldsFunc(list, func(r rune) bool { return r == ' ' || r == ',' }) {
		if named, ok := namedRanges[item]; ok {
			all = append(all, parseSpans(named)...)
			continue
		}
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		all = append(all, span{must(from).from, must(to).to})
	}
	return all
}

// parseIn is parseSpans, except that no list means every release.
func parseIn(list string) spans {
	if list == "" {
		return everyRelease
	}
	return parseSpans(list)
}

func (in spans) has(v version) bool {
	for _, s := range in {
		if s.from <= v && v <= s.to {
			return true
		}
	}
	return false
}
