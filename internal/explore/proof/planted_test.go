package proof

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// conditions are those of 1.36.1's provider that keep its size true, or cope with a wrong one.
var conditions = []string{
	"RefusedIncreaseIsTakenBack", "FailedDeleteExpiresSize", "FailedDeleteReloads", "SizeHasFloor",
	"SpotSizeFromGet", "GetReplacesListed", "HasInstanceSeesDeleting",
	// The search was never tuned on these.
	"SpotSizeLifeOverflows", "FailedGetIsLost", "FailedIncreaseExpiresVMs", "DeleteTopsUpVMs",
	"FailedReloadExpiresList",
}

// BenchmarkPlanted turns over one rule of guarded or one condition of the provider, and reports the
// median number of runs until a search finds that out. Run it with -benchtime 1x.
func BenchmarkPlanted(b *testing.B) {
	const seeds, limit = 5, 5000
	measure := func(fault string, space *generate.Space) {
		for _, method := range []search.Method{search.Guided, search.Blind} {
			b.Run(fmt.Sprint(fault, "/", method), func(b *testing.B) {
				var took []int
				for missed := 0; len(took) < seeds && missed <= seeds/2; {
					x := &search.Search{Space: space, Method: method, Seed: *seed + uint64(len(took)), Runs: limit}
					if took = append(took, runsUntilFound(b, x, fault)); took[len(took)-1] > limit {
						missed++
					}
				}
				slices.Sort(took)
				b.ReportMetric(float64(took[len(took)-1-seeds/2]), "runs") // one more than the limit if it was missed
			})
		}
	}
	for _, rule := range rules() {
		measure(rule.Name, spaceOf(b, *base, append(slices.Clone(settings[1]), patchChange(guarded))...))
	}
	for _, name := range conditions {
		measure(name, spaceOf(b, *base, settings[1]...))
	}
}

// runsUntilFound counts the runs up to the first that breaks an invariant which holds without the fault.
func runsUntilFound(t testing.TB, x *search.Search, fault string) int {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	x.Invariants, x.Edit, x.Workers = promises, flip(fault), 1
	x.Excuses = func(s *scenarios.Scenario, _ *history.History, v check.Violation) bool {
		if slices.Contains(play(s, "").Broken(), v.Invariant) {
			return true
		}
		stop()
		return false
	}
	r, err := x.Count(ctx)
	require.NoError(t, err)
	if len(r.Found) == 0 {
		return x.Runs + 1
	}
	return r.Runs
}

func TestAPlantedFaultIsFound(t *testing.T) {
	x := func() *search.Search {
		return &search.Search{Space: spaceOf(t, "1.36.1", patchChange(guarded)), Seed: 1, Runs: 500}
	}
	require.LessOrEqual(t, runsUntilFound(t, x(), "DeleteCountsFirst"), 500)
	require.Greater(t, runsUntilFound(t, x(), ""), 500, "nothing was planted")
}
