package replay_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// These are what the whole released autoscaler did, and no recording shows.

func TestADeletesTimeLimitIncludesItsWaitForTheLock(t *testing.T) {
	r := replayOf(t, parse(t, `
duration: 15m
autoscaler: {release: 1.36.1}
pools: [{name: a, max: 10, vms: 10}]
faults: [{api: deleteInstances, effect: reset}]
`))
	// Each delete holds the lock for about a minute of retries. The others begin to wait once the first has ended.
	sent := map[int32]bool{}
	for _, c := range r.deletes() {
		if c.At < at("14m15s") {
			sent[c.IDs[0]] = true
		}
	}
	assert.InDelta(t, 5, len(sent), 1)
	first := r.decisions(history.ScaleDown)[:10]
	assert.False(t, slices.ContainsFunc(first, func(d history.Decision) bool { return d.Err == "" }), "all have failed")
	assert.True(t, strings.Contains(first[9].Err, "context deadline exceeded"), first[9].Err)
}

func TestATaintIsNotRepeatedAfterAReset(t *testing.T) {
	r := replayOf(t, parse(t, `
duration: 15m
autoscaler: {release: 1.31.5}
pools: [{name: a, min: 1, max: 2, vms: 2}]
faults: [{api: kubernetes, effect: reset, from: 10m9s, until: 10m13s}]
`))
	require.Len(t, r.deletes(), 1)
	between(t, "13m10s", "13m30s", r.deletes()[0].At, "after scale-down-delay-after-failure, the delete comes")
}

func TestAnExitNamesAnOutageThatIsStillOn(t *testing.T) {
	r := replayOf(t, parse(t, `
duration: 10m
pools: [{name: a, min: 1, max: 1, vms: 1}]
faults:
  - {api: kubernetes, effect: refuse, from: 1m, until: 9m}
  - {api: kubernetes, effect: refuse, from: 2m, until: 3m}
`))
	last := r.Exits[len(r.Exits)-1]
	require.Greater(t, last.At, at("3m"))
	assert.Equal(t, at("1m"), r.Entry(last.Cause).At)
}

func TestVMsThatAreDeletedTooSoonShowWithoutDecisions(t *testing.T) {
	s := parse(t, `
duration: 70m
pools: [{name: a, max: 1, vms: 0}]
workloads: [{replicas: 1, cpu: 3}]
faults: [{api: setCapacity, effect: slow, after: 35m}]
`)
	h := replayOf(t, s).History
	h.RealCode = history.RealAutoscaler
	for i := range h.Calls {
		h.Calls[i].Cause = history.Ref{}
	}
	verdict := check.Judge(s, h)
	assert.Contains(t, verdict.Broken(), scenarios.PodsGetNodes)
}
