// Package imported words what an import adds to a result: its name, its clock, and what it did not know.
package imported

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/clock"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Name is what a picture or a page calls a scenario. The name that import gives to all would say nothing.
func Name(s *scenarios.Scenario) string {
	switch log := s.Log(); {
	case s.Name != "imported":
		return cmp.Or(s.Name, "scenario")
	case log == nil:
		return "Your cluster"
	case log.Start.IsZero():
		return "A replay of your log"
	default:
		return "A replay of your log of " + log.Began()
	}
}

// Clock returns that of a scenario's runs.
func Clock(s *scenarios.Scenario) clock.Clock {
	c := clock.Clock{End: s.Duration}
	if log := s.Log(); log != nil {
		c.Start = log.Start
	}
	return c
}

// FitAndGuesses says how the replay compared with the log and what was guessed, a sentence each.
func FitAndGuesses(s *scenarios.Scenario) (doubts []string) {
	if s.Imported == nil {
		return nil
	}
	if log := s.Log(); log != nil {
		doubts = append(doubts, fit(log))
		if log.Checksum != s.Checksum() {
			doubts = append(doubts, "It has been changed since, so this is not what the log shows.")
		}
	}
	if guesses := foldPaths(s.Imported.Guesses); len(guesses) > 0 {
		doubts = append(doubts, "Guessed at import: "+prose.List(guesses, 8)+".")
	}
	return doubts
}

func fit(log *scenarios.Log) string {
	text := "Imported from a log"
	if !log.Start.IsZero() {
		text += " that begins at " + log.Began()
	}
	if log.Compared == 0 {
		text += "; nothing in it could be compared with the replay"
	} else {
		text += fmt.Sprintf("; the replay follows %d of its %s", log.Followed, prose.Count(log.Compared, "event"))
	}
	if log.Difference != "" {
		text += fmt.Sprintf(". It departs from the log at %s, where %s. What comes after that is not seen in the log",
			prose.Clock(log.Departs), log.Difference)
	}
	return text + "."
}

var ofOneOfMany = regexp.MustCompile(`^(pools|workloads)\.[^.]+\.|^(events)\[\d+\]$`)

// foldPaths writes the paths that differ only in a name as one, and puts first those that matter most.
func foldPaths(paths []string) (folded []string) {
	general := func(path string) string {
		return ofOneOfMany.ReplaceAllStringFunc(path, func(part string) string {
			if m := ofOneOfMany.FindStringSubmatch(part); m[1] != "" {
				return m[1] + ".*."
			}
			return "some events"
		})
	}
	count := map[string]int{}
	for _, path := range paths {
		count[general(path)]++
	}
	for _, path := range paths {
		if count[general(path)] > 1 {
			path = general(path)
		}
		if !slices.Contains(folded, path) {
			folded = append(folded, path)
		}
	}
	rank := func(path string) int {
		return slices.IndexFunc(weightiest, func(r *regexp.Regexp) bool { return r.MatchString(path) })
	}
	slices.SortStableFunc(folded, func(a, b string) int { return rank(a) - rank(b) })
	return folded
}

var weightiest = []*regexp.Regexp{
	regexp.MustCompile(`^autoscaler\.release|^faults|events`), regexp.MustCompile(`\.(min|max)$`), regexp.MustCompile(``),
}
