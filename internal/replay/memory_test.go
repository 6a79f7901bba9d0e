package replay

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/scenarios"
)

// stuckDeletes is pools whose deletes fail for 90 days, so that their loop never pauses.
func stuckDeletes(t *testing.T, pools, failedVMs int, moreFaults string) *scenarios.Scenario {
	var text strings.Builder
	fmt.Fprintf(&text, `
duration: 90d
autoscaler: {release: 1.28.6}
workloads: [{name: web, replicas: %d, cpu: 3}]
faults: [{api: deleteInstances, effect: fail, after: 5s}, %s]
pools:
`, 10*pools, moreFaults)
	for i := range pools {
		fmt.Fprintf(&text, "  - {name: p%d, min: 1, max: 3000, vms: 10, failedVMs: %d}\n", i, failedVMs)
	}
	s, err := scenarios.Parse("stuck.yaml", []byte(text.String()))
	require.NoError(t, err)
	return s
}

func TestARunThatIsTooLargeIsRefused(t *testing.T) {
	s := stuckDeletes(t, 10, 1, "")
	_, err := Run(s, Options{Trace: true})
	require.ErrorContains(t, err, "passes the limit of 400 MB at ")
	assert.ErrorContains(t, err, "leave out the trace")

	_, after, _ := strings.Cut(err.Error(), " at ")
	at, err := time.ParseDuration(strings.Fields(after)[0])
	require.NoError(t, err)
	s.Duration = at - time.Minute
	h, err := Run(s, Options{Trace: true})
	require.NoError(t, err, "the advice works")
	assert.Equal(t, s.Duration, h.End)
}

// The limit rests on an estimate. A model that begins to keep more must tell the history.
func TestTheEstimateOfMemoryHolds(t *testing.T) {
	const limit = 20 << 20
	liveHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for name, s := range map[string]*scenarios.Scenario{
		"many calls":  stuckDeletes(t, 10, 1, ""),
		"large calls": stuckDeletes(t, 1, 1000, ""),
		"stale reads": stuckDeletes(t, 1, 1000, "{api: listVMs, effect: stale, after: 1m, from: 80d}"),
	} {
		before := liveHeap()
		w, err := Build(s, Options{})
		require.NoError(t, err)
		w.History.LimitMemory(limit, startingVMs(s))
		w.Engine.RunUntil(w.End())
		kept := liveHeap() - before
		require.True(t, w.Finish().OutOfMemory(), name)
		assert.Less(t, kept, limit*7/4, "%s: tables have room to spare, but no more than this", name)
	}
}
