package replay_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestALoopThatNeverPausesShowsAndDoesNotStopTheClock(t *testing.T) {
	// Each iteration deletes the failed VM again and adds one for the pod, which cancel out.
	r := replayOf(t, parse(t, `{duration: 1h, autoscaler: {config: {enableFastDeleteOnFailedProvisioning: true}}, azure: {client: instant},
		pools: [{max: 50, vms: 5, failedVMs: 1}], workloads: [{replicas: 5, cpu: 3}], events: [{at: 33s, do: scale, replicas: 6}],
		faults: [{api: deleteInstances, effect: fail, after: 20m, leaves: unseen}]}`))
	assert.NotEmpty(t, r.spans(history.Spinning))
	assert.Equal(t, time.Hour, r.End)
	assert.Less(t, len(r.puts()), 5000)
}

func TestShortBurstsThatUseUpTheCreditShowToo(t *testing.T) {
	// Every 20 s, 50 pods take an iteration each.
	s := parse(t, `{duration: 9m, autoscaler: {flags: {max-nodes-per-scaleup: 1}}, azure: {client: instant}, pools: [{max: 2000}], workloads: [{cpu: 3}]}`)
	for i := range 25 {
		s.Events = append(s.Events, scenarios.Event{
			At: time.Duration(i) * 20 * time.Second, Do: scenarios.DoScale, Replicas: 50 * (i + 1),
		})
	}
	spins := replayOf(t, s).spans(history.Spinning)
	require.NotEmpty(t, spins)
	between(t, "6m", "8m", spins[0].At, "the credit runs out")
}

func TestRoomThatOneNodeCannotUseIsLeftForTheNext(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 15m,
		pools: [{name: two, max: 1, vms: 1, maxPods: 2}, {name: one, max: 1, vms: 1, maxPods: 1}, {name: gap, max: 1, vms: 1, maxPods: 2}],
		workloads: [{name: small, replicas: 3, cpu: 500m}, {name: large, replicas: 1, cpu: 3, pools: [gap]}]}`))
	require.Len(t, r.deletes(), 1)
	assert.Equal(t, 1, r.deletes()[0].Pool)
}

func TestAStartThatHangsShowsAsDown(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 1h, autoscaler: {release: 1.30.3}, pools: [{max: 1, spot: true}],
		faults: [{api: getScaleSet, effect: hang}]}`))
	assert.Len(t, r.spans(history.Down), 1)
	assert.Empty(t, r.Exits)
}

func TestTheRandomExpanderFollowsTheSeed(t *testing.T) {
	s := parse(t, `{duration: 1m, autoscaler: {release: 1.28.6}, pools: [{name: a, max: 9}, {name: b, max: 9}],
		workloads: [{replicas: 6, cpu: 3}]}`)
	chosen := map[int]int{}
	for s.Seed = 0; s.Seed < 100; s.Seed++ {
		chosen[replayOf(t, s).puts()[0].Pool]++
	}
	assert.InDelta(t, 50, chosen[0], 15)
}
