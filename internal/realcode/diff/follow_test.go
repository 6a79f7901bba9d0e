package diff

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

func parse(t *testing.T, text string) *scenarios.Scenario {
	s, err := scenarios.Parse("", []byte(text))
	require.NoError(t, err)
	return s
}

// byChance stands in for a whole autoscaler: it is the model, with every free choice made at random.
func byChance(t *testing.T, s *scenarios.Scenario, seed uint64) *history.History {
	luck := make(sim.Luck, s.Duration/sim.LuckStretch+1)
	reseed(rand.New(rand.NewPCG(seed, 1)), luck)
	h, err := replay.Run(s, replay.Options{Luck: luck})
	require.NoError(t, err)
	h.RealCode = history.RealAutoscaler
	return h
}

func TestLuckChangesOnlyTheAutoscalersChoices(t *testing.T) {
	s := parse(t, `
duration: 12m
azure: {createTime: 1m..5m}
pools: [{name: a, min: 4, max: 9, vms: 5}]
events: [{at: 1m, do: setCapacity, capacity: 6}]
`)
	deleted, created := map[int32]bool{}, map[time.Duration]bool{}
	for seed := range uint64(20) {
		h := byChance(t, s, seed)
		created[h.Calls[0].Ends], deleted[h.Calls[1].IDs[0]] = true, true
	}
	assert.Len(t, created, 1, "the world is the same")
	assert.Greater(t, len(deleted), 3, "any of the empty nodes may go first")
}

// retriedDeletes queue up behind one another, so the jitter of each retry moves all that follow.
const retriedDeletes = `
duration: 8m
autoscaler: {release: 1.36.1, flags: {scale-down-unneeded-time: 10s}}
pools: [{name: a, min: 1, max: 9, vms: 5}, {name: b, min: 1, max: 9, vms: 5}]
faults: [{api: deleteInstances, effect: reset, until: 4m}]
`

func TestTheModelFollowsAnyRunOfItself(t *testing.T) {
	s, partedAtFirst := parse(t, retriedDeletes), 0
	fixed, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	for seed := range uint64(8) {
		theirs := byChance(t, s, seed)
		if firstParting(countedActsOf(theirs), countedActsOf(fixed), fixed.End) != nil {
			partedAtFirst++
		}
		parting, err := Run(s, theirs)
		require.NoError(t, err)
		assert.Nil(t, parting, "seed %d", seed)
	}
	assert.GreaterOrEqual(t, partedAtFirst, 4, "or the scenario leaves too little to chance")
}

func TestNoLuckMakesUpForOtherCode(t *testing.T) {
	s := parse(t, retriedDeletes)
	other := s.Clone()
	other.Autoscaler.Release = "1.31.5" // which does not retry
	parting, err := Run(s, byChance(t, other, 1))
	require.NoError(t, err)
	require.NotNil(t, parting)
	assert.Contains(t, parting.Describe("autoscaler", "1.36.1"), "on the deletes of pool")
}

func TestTheSameWritesWithAnotherVerdictPart(t *testing.T) {
	s := parse(t, "{duration: 1m, pools: [{name: a, min: 1, max: 9, vms: 1}]}")
	broke := []check.Violation{{Invariant: scenarios.SizeNotBelowMin, At: 30 * time.Second}}
	closest, err := follow(s, byChance(t, s, 1), broke)
	require.NoError(t, err)
	assert.Equal(t, `the autoscaler and the model of 1.36.1 part at 30s, on size-not-below-min, after all writes alike:
  autoscaler: 30s it breaks
  model:      nothing more`, closest.parting.Describe("autoscaler", "1.36.1"))
}
