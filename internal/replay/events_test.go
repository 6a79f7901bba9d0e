package replay_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/history"
)

func TestReadyPassesOverANodeWhoseVMHasStopped(t *testing.T) {
	r := replayOf(t, parse(t, `
duration: 1m
pools: [{name: a, max: 3, vms: 3, spot: true, evictionPolicy: Deallocate}]
events:
  - {at: 10s, do: notReady, ids: [0]}
  - {at: 10s, do: evict, ids: [2]}
  - {at: 20s, do: ready, count: 3}
`))
	assert.EqualValues(t, 1, r.state("15s").ReadyNodes)
	assert.EqualValues(t, 2, r.state("25s").ReadyNodes)
}

func TestASlowReadBlindsAllPoolsUntilItsReplyOrARestart(t *testing.T) {
	const world = `
duration: 20m
azure: {client: instant}
pools: [{name: a, max: 1, vms: 1, spot: true}, {name: b, max: 1, vms: 1}]
faults: [{api: getScaleSet, effect: slow, pool: a, from: 1s, times: 1, after: 8m}]
`
	for events, until := range map[string]string{"": "9m", "events: [{at: 2m, do: restart}]": "2m"} {
		spans := replayOf(t, parse(t, world+events)).spans(history.Blind)
		last := spans[len(spans)-1]
		assert.Equal(t, history.NoPool, last.Pool)
		assert.Equal(t, at(until), last.Until.Truncate(at("1s")))
	}
}
