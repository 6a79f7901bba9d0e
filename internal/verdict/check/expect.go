package check

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Surprises says how a verdict departs from what was expected, and is empty if it
// does not. With no expect, no violation is expected.
func Surprises(expect *scenarios.Expect, v Verdict) []string {
	if expect == nil {
		expect = &scenarios.Expect{}
	}
	var surprises []string
	broken := v.Broken()
	for _, inv := range invariants {
		switch got, want := slices.Contains(broken, inv.name), slices.Contains(expect.Violates, inv.name); {
		case got && !want:
			surprises = append(surprises, fmt.Sprintf("%s broke, and was expected to hold", inv.name))
		case want && !got:
			surprises = append(surprises, fmt.Sprintf("%s held, and was expected to break", inv.name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(expect.Scores)) {
		if got, want := v.Scores.Get(name), expect.Scores[name]; math.Round(got*100) != math.Round(want*100) {
			surprises = append(surprises, fmt.Sprintf("%s is %s, and was expected to be %s",
				name, prose.Number(got), prose.Number(want)))
		}
	}
	return surprises
}
