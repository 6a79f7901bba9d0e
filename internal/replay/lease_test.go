package replay_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/history"
)

func TestANewPodWaitsOutTheOldLease(t *testing.T) {
	const longLease = "autoscaler: {flags: {leader-elect-lease-duration: 90s, leader-elect-renew-deadline: 60s}}"
	for _, c := range []struct{ name, events, rest, earliest, latest string }{
		{"by default", "{at: 5m, do: restart}", "", "5m15s", "5m19s"},
		{"a long lease", "{at: 5m, do: restart}", longLease, "6m30s", "6m34s"},
		{"the same pod", "{at: 5m, do: restart, samePod: true}", longLease, "5m", "5m"},
		{"no leader election", "{at: 5m, do: restart}", "autoscaler: {flags: {leader-elect: false}}", "5m", "5m"},
		{
			"a container that restarts while it waits begins again",
			"{at: 5m, do: restart}, {at: 6m, do: restart, samePod: true}", longLease, "7m30s", "7m34s",
		},
		{
			"an outage while it waits delays it, and does not end it",
			"{at: 5m, do: restart}", "faults: [{api: kubernetes, effect: refuse, from: 5m5s, until: 7m}]", "7m", "7m5s",
		},
		{
			"the old pod released a lease that it had lost",
			"{at: 5m, do: restart}", "faults: [{api: kubernetes, effect: drop, from: 4m45s, until: 4m59s}]", "5m", "5m",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := replayOf(t, parse(t, `
duration: 10m
pools: [{name: workers, min: 1, max: 10, vms: 2}]
workloads: [{name: web, replicas: 2, cpu: 3}]
events: [`+c.events+`, {at: 5m1s, do: scale, replicas: 3}]
`+c.rest))
			down := r.spans(history.Down)
			require.NotEmpty(t, down)
			up := down[len(down)-1].Until
			assert.LessOrEqual(t, down[0].At, at("5m"))
			between(t, c.earliest, c.latest, up, "it is down until it has the lease")
			require.Len(t, r.puts(), 1)
			assert.Greater(t, r.puts()[0].At, up)
		})
	}
}
