package proof

import (
	"flag"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

var depth = flag.Int("depth", 1, "the most faults and events in a world of TestExhaustiveAttack")

// promises are the invariants that guarded is meant to keep.
var promises = scenarios.Invariants()[:5]

func excused(s *scenarios.Scenario, h *history.History, v check.Violation) bool {
	return excuseOf(s, h, v) != ""
}

func spaceOf(t testing.TB, release string, changes ...scenarios.Change) *generate.Space {
	return spaceAround(t, nil, release, changes...)
}

func spaceAround(t testing.TB, s *scenarios.Scenario, release string, changes ...scenarios.Change) *generate.Space {
	of := scenarios.Change{Path: "autoscaler.release", Value: strconv.Quote(release)}
	space, err := generate.NewSpace(s, append(slices.Clone(changes), of)...)
	require.NoError(t, err)
	return space
}

func patchChange(name string) scenarios.Change {
	return scenarios.Change{Path: "autoscaler.patches", Value: "[" + name + "]"}
}

// attack searches the patched release for what has no excuse, and prints that shrunk.
func attack(t *testing.T, x *search.Search, cluster *scenarios.Scenario, changes ...scenarios.Change) {
	x.Space = spaceAround(t, cluster, *base, append(slices.Clone(changes), patchChange(*patch))...)
	x.Invariants, x.Excuses, x.Edit, x.Workers = promises, excused, flip(*without), runtime.GOMAXPROCS(0)
	r, err := x.Run(t.Context())
	require.NoError(t, err)
	t.Logf("%s %v: %d runs, %d findings", *base, changes, r.Runs, len(r.Found))
	for _, f := range r.Found {
		t.Errorf("%s, by %s, in %d runs:\n%s", f.Invariant, f.Cause, f.Runs, f.Scenario)
	}
}

// The guided search steers by the patched run, so it has no twin without the patch.
func TestGuidedAttack(t *testing.T) {
	for i, changes := range settings {
		own := *seed*uint64(len(settings)) + uint64(i) // AKS has some of these settings anyway
		attack(t, &search.Search{Seed: own, Runs: *runs / len(settings)}, nil, changes...)
	}
}

func TestAttackOnRealWorkloads(t *testing.T) {
	cluster := load(t, "testdata/cluster.yaml")
	attack(t, &search.Search{Seed: *seed, Runs: *runs / 10}, cluster)
	attack(t, exhaustive(), cluster)
}

func TestExhaustiveAttack(t *testing.T) { attack(t, exhaustive(), nil) }

func exhaustive() *search.Search {
	bounds := generate.DefaultBounds
	bounds.Depth = *depth
	return &search.Search{Method: search.Exhaustive, Bounds: bounds}
}
