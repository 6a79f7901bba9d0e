package simtest_test

import (
	"flag"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

var (
	recorded   = simtest.Releases("1.36.1", "1.28.6", "1.30.3", "1.31.5", "1.34.5", "1.35.0", "1.35.2")
	fastDelete = simtest.Set("autoscaler.config.enableFastDeleteOnFailedProvisioning", "true")
	strict     = simtest.Set("autoscaler.config.strictCacheUpdates", "true")
)

// holds is the property that the invariants hold in every scenario of the generator.
func holds(worlds *rapid.Generator[*scenarios.Scenario], invariants ...scenarios.Invariant) func(*rapid.T) {
	return func(t *rapid.T) { simtest.Run(t, worlds.Draw(t, "scenario")).Holds(t, invariants...) }
}

func TestWithoutFaultsTheSizeNeverGoesBelowMin(t *testing.T) {
	// Failed VMs are a fault too, only one that came before the run. So are lost nodes.
	healthy := func(name string) *rapid.Generator[scenarios.Pool] {
		return simtest.Pool(name).Filter(func(p scenarios.Pool) bool { return p.FailedVMs == 0 })
	}
	worlds := simtest.Scenarios(recorded, simtest.Pools(healthy("a"), healthy("b")), simtest.Faults(),
		simtest.Without("setCapacity", "evict", "notReady", "restart"))
	rapid.Check(t, holds(worlds, scenarios.SizeNotBelowMin))
}

func TestGuardedKeepsTheSizeUnderAnyAzureFault(t *testing.T) {
	guarded := []simtest.Option{recorded, fastDelete, simtest.Set("autoscaler.patches", "[guarded]")}
	rapid.Check(t, holds(simtest.Scenarios(guarded...), scenarios.SizeNotBelowMin, scenarios.SizeTracksCapacity))

	// No provider stands up to two reads that lie alike, or to a shrink just before a delete.
	worlds := simtest.Scenarios(append(guarded, simtest.Without("wrong", "do:setCapacity", "evict"))...)
	rapid.Check(t, holds(worlds, scenarios.ScaleUpNeverShrinks, scenarios.CapacityWithinBounds))
}

// setFlag gives one of rapid's flags a value for the length of a test.
func setFlag(t *testing.T, name, value string) {
	old := flag.Lookup(name).Value.String()
	require.NoError(t, flag.Set(name, value))
	t.Cleanup(func() { require.NoError(t, flag.Set(name, old)) })
}

func TestReleasedCodeHasCounterexamples(t *testing.T) {
	setFlag(t, "rapid.checks", "20000")
	setFlag(t, "rapid.shrinktime", "0s") // which leaves the shrinking to Holds, and the clock out of it
	deletes := []simtest.Option{simtest.Faults("deleteInstances"), simtest.Without("setCapacity")}
	for _, c := range []struct {
		release   string
		options   []simtest.Option
		invariant scenarios.Invariant
	}{
		{"1.28.6", deletes, scenarios.SizeNotBelowMin},
		{"1.28.6", deletes, scenarios.ScaleUpNeverShrinks},
		{"1.28.6", deletes, scenarios.NoUndrainedLoss},
		{"1.30.3", nil, scenarios.SizeTracksCapacity},
		{"1.31.5", append(deletes, fastDelete), scenarios.AutoscalerStaysUp},
		{"1.36.1", append(deletes, fastDelete), scenarios.SizeNotBelowMin},
		{"1.36.1", []simtest.Option{simtest.Faults()}, scenarios.ScaleUpNeverShrinks},
		{"1.36.1", []simtest.Option{simtest.Faults(), strict}, scenarios.CapacityWithinBounds},
	} {
		t.Run(c.release+" "+string(c.invariant), func(t *testing.T) {
			worlds := simtest.Scenarios(append(c.options, simtest.Releases(c.release))...)
			said := failure(func(t *transcript) { rapid.Check(t, holds(worlds, c.invariant)) })
			require.Contains(t, said, string(c.invariant)+" is broken")

			s := printedScenario(t, said)
			assert.Equal(t, c.release, s.Autoscaler.Release)
			assert.Contains(t, s.Expect.Violates, c.invariant)
			assert.LessOrEqual(t, len(s.Faults)+len(s.Events), 5)
			simtest.Run(t, s).Breaks(t, c.invariant)
		})
	}
}

// printedScenario reads the scenario out of a failure's text, as its reader would.
func printedScenario(t *testing.T, said string) *scenarios.Scenario {
	_, rest, _ := strings.Cut(said, "scenario.yaml:\n")
	text, _, found := strings.Cut(rest, "and run: simrun run scenario.yaml")
	require.True(t, found, said)
	s, err := scenarios.Parse("", []byte(text))
	require.NoError(t, err, said)
	return s
}

func TestAScenarioSurvivesWritingAndReading(t *testing.T) {
	worlds := simtest.Scenarios(recorded, fastDelete)
	rapid.Check(t, func(t *rapid.T) {
		s := worlds.Draw(t, "scenario")
		read, err := scenarios.Parse("", s.YAML())
		require.NoError(t, err)
		require.Equal(t, s, read)
	})
}

func TestAReplayRepeatsWithOrWithoutATrace(t *testing.T) {
	worlds := simtest.Scenarios(recorded)
	rapid.Check(t, func(t *rapid.T) {
		s := worlds.Draw(t, "scenario")
		before := s.Clone()
		digest := func(o replay.Options) string {
			h, err := replay.Run(s, o)
			require.NoError(t, err)
			return h.Digest()
		}
		first := digest(replay.Options{})
		require.Equal(t, first, digest(replay.Options{}), "%s", s.YAML())
		require.Equal(t, first, digest(replay.Options{Trace: true}), "%s", s.YAML())
		require.Equal(t, first, digest(replay.Options{PlainSnapshot: true}), "%s", s.YAML())
		require.Equal(t, before, s, "a replay leaves its scenario alone")
	})
}

// The property that docs/search.md shows, with rapid's default of 100 cases.
func TestTheManualsPropertyFailsByDefault(t *testing.T) {
	setFlag(t, "rapid.checks", "100")
	setFlag(t, "rapid.shrinktime", "0s")
	worlds := simtest.Scenarios(simtest.Releases("1.28.6", "1.31.5"), simtest.Faults("deleteInstances"))
	failed := 0
	for seed := range *manualSeeds {
		// rapid numbers its cases from the seed on, so those of close seeds would be the same.
		setFlag(t, "rapid.seed", strconv.Itoa((seed+1)*1_000_000))
		said := failure(func(t *transcript) {
			rapid.Check(t, func(t *rapid.T) {
				if simtest.Run(t, worlds.Draw(t, "scenario")).Broke(scenarios.SizeNotBelowMin) {
					t.Fatal("broken")
				}
			})
		})
		if strings.Contains(said, "broken") {
			failed++
		}
	}
	t.Logf("it failed on %d seeds of %d", failed, *manualSeeds)
	assert.GreaterOrEqual(t, 20*failed, 19**manualSeeds)
}

var manualSeeds = flag.Int("seeds", 20, "on how many seeds to try the manual's property")
