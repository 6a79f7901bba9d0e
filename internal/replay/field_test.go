package replay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/history"
)

// eachVariant replays some variants of a built-in, each in a subtest. "" is the built-in itself.
func eachVariant(t *testing.T, name string, variants []string, test func(*testing.T, run)) {
	t.Helper()
	for _, v := range variants {
		t.Run(v, func(t *testing.T) { test(t, replayOf(t, variant(t, name, v))) })
	}
}

// longestWait returns the longest time for which a pod was pending.
func (r run) longestWait() time.Duration {
	var longest time.Duration
	for _, w := range r.Waits {
		longest = max(longest, w.At-w.Since)
	}
	return longest
}

// firstPut returns the autoscaler's first PUT to a pool.
func (r run) firstPut(t *testing.T, pool string) history.Call {
	t.Helper()
	puts := r.puts()
	i := slices.IndexFunc(puts, func(c history.Call) bool { return r.Pools[c.Pool].Name == pool })
	require.NotEqual(t, -1, i, "no PUT to %s", pool)
	return puts[i]
}

func TestLaterReleasesRemoveVMsToo(t *testing.T) {
	for name, believed := range map[string]int{"size-drift-scale-down": 48, "size-drift-unseen": 47} {
		r := replayOf(t, builtin(t, name))
		put := r.firstPut(t, "workers")
		assert.Equal(t, believed, r.Sizes[put.Size.Index].To, name)
		assert.Equal(t, believed+5, put.Capacity, name)
		assert.Equal(t, 81-believed, put.RemovesWorking, name)

		assert.Zero(t, replayOf(t, variant(t, name, "strict")).firstPut(t, "workers").Removes, name)
	}
}

func TestSizeDriftWithRemovalsThatFail(t *testing.T) {
	r := replayOf(t, variant(t, "size-drift", "removals-fail"))
	put := r.firstPut(t, "workers")
	assert.Equal(t, 53, put.Capacity)
	assert.Equal(t, 33, put.Removes)
	assert.Equal(t, history.Failed, put.Outcome)
	assert.Equal(t, "CannotAllocateRemainingVMsInAvailabilitySet", put.Code)
	assert.EqualValues(t, 54, r.state("8m").ReadyNodes, "one of the 33 survives")
}

func TestZeroRead(t *testing.T) {
	eachVariant(t, "zero-read", []string{"", "release-1.36.1", "etag-and-strict"}, func(t *testing.T, r run) {
		assert.Len(t, r.BadReads, 1)
		put := r.firstPut(t, "gpu")
		assert.Equal(t, 0, r.Sizes[put.Size.Index].To)
		assert.Equal(t, 1, put.Capacity)
		assert.Equal(t, 89, put.RemovesWorking)
		assert.EqualValues(t, 1, r.state("6m40s").ReadyNodes)
	})
	assert.Equal(t, []int{91}, capacities(replayOf(t, variant(t, "zero-read", "true-read")).puts()))

	r := replayOf(t, variant(t, "zero-read", "no-demand"))
	assert.EqualValues(t, 0, r.state("5m30s").CurSize)
	assert.EqualValues(t, 90, r.state("6m30s").CurSize)
	assert.Empty(t, r.Calls)
}

func TestSpotSizeFrozen(t *testing.T) {
	frozen := []string{"", "release-1.28.7", "release-1.29.5", "release-1.30.3", "release-1.31.1"}
	eachVariant(t, "spot-size-frozen", frozen, func(t *testing.T, r run) {
		want := history.PoolState{CurSize: 9, Capacity: 7, VMs: 7, ReadyNodes: 7, PendingPods: 2}
		assert.Equal(t, want, r.state("3m"))
		assert.Equal(t, want, r.state("1h"))
		assert.Empty(t, r.Calls)
		assert.Equal(t, 1, r.Reads.GetScaleSet, "the size is read only at the start")
	})
	cured := []string{"release-1.28.6", "release-1.30.4", "release-1.31.2", "refresh-period-set"}
	eachVariant(t, "spot-size-frozen", cured, func(t *testing.T, r run) {
		assert.Equal(t, []int{9}, capacities(r.puts()))
		assert.Equal(t, history.PoolState{CurSize: 9, Capacity: 9, VMs: 9, ReadyNodes: 9}, r.state("6m"))
	})
}

func TestSizeMinusOne(t *testing.T) {
	r := replayOf(t, builtin(t, "size-minus-one"))
	require.Len(t, r.Exits, 1)
	assert.Equal(t, history.Panicked, r.Exits[0].Reason)
	fatal := r.Sizes[r.Exits[0].Cause.Index]
	assert.Equal(t, history.SizeAfterDelete, fatal.Reason)
	assert.Equal(t, -1, fatal.To)
	assert.Equal(t, history.PoolState{CurSize: 2, Capacity: 2, VMs: 2, ReadyNodes: 2},
		r.state("10m"), "the next process cleans up")

	cured := []string{"release-1.33.5", "release-1.34.4", "release-1.35.2", "release-1.36.0", "strict"}
	eachVariant(t, "size-minus-one", cured, func(t *testing.T, r run) {
		assert.Equal(t, 2, r.Faults[0].Fired, "the same two deletes fail")
		assert.Empty(t, r.Exits)
		for _, size := range r.Sizes {
			assert.GreaterOrEqual(t, size.To, 0)
		}
	})
}

func TestPreemptedDelete(t *testing.T) {
	// again returns how long after its preemption the delete was sent again.
	again := func(t *testing.T, r run) time.Duration {
		deletes := r.deletes()
		require.Len(t, deletes, 2)
		assert.Equal(t, "OperationPreempted", deletes[0].Code)
		assert.Equal(t, deletes[0].IDs, deletes[1].IDs)
		return deletes[1].At - deletes[0].Ends
	}
	eachVariant(t, "preempted-delete", []string{"", "by-scale-up"}, func(t *testing.T, r run) {
		between(t, "14m", "15m", again(t, r), "a new scale-down comes")
		assert.Len(t, r.decisions(history.ScaleDown), 2)
		assert.EqualValues(t, 1, r.state("25m").TaintedNodes)
	})
	eachVariant(t, "preempted-delete", []string{"release-1.34.4", "release-1.36.0"}, func(t *testing.T, r run) {
		between(t, "0s", "30s", again(t, r), "the next poll brings the second delete")
		assert.Len(t, r.decisions(history.ScaleDown), 1, "the provider sends it by itself")
		assert.EqualValues(t, 3, r.state("12m").VMs)
	})
}

func TestLateAllocationFailure(t *testing.T) {
	for name, want := range map[string]struct {
		from, to string
		backoffs []history.BackoffReason
	}{
		"":                       {"15m", "15m20s", []history.BackoffReason{history.RequestTimedOut}},
		"shorter-provision-time": {"5m", "5m20s", []history.BackoffReason{history.RequestTimedOut}},
		"fails-at-once":          {"0s", "11s", []history.BackoffReason{history.IncreaseFailed}},
		"fast-delete":            {"20s", "1m", []history.BackoffReason{history.CreationFailed}},
		"release-1.36.1":         {"45m", "45m20s", nil},
	} {
		r := replayOf(t, variant(t, "late-allocation-failure", name))
		first, second := r.firstPut(t, "preferred"), r.firstPut(t, "fallback")
		assert.Equal(t, "OverconstrainedAllocationRequest", first.Code, name)
		between(t, want.from, want.to, second.At-first.At, name+": the second pool is tried")
		assert.Equal(t, 3, second.Creates, name)
		var reasons []history.BackoffReason
		for _, b := range r.Backoffs {
			reasons = append(reasons, b.Reason)
		}
		assert.Equal(t, want.backoffs, reasons, name)
	}
}

func TestQuotaAllOrNothing(t *testing.T) {
	eachVariant(t, "quota-all-or-nothing", []string{"", "release-1.28.6"}, func(t *testing.T, r run) {
		assert.Equal(t, []int{131, 131, 131, 131, 131}, capacities(r.puts()))
		for _, put := range r.puts() {
			assert.Equal(t, history.Rejected, put.Outcome)
			assert.Equal(t, "OperationNotAllowed", put.Code)
		}
		var minutes []int
		for _, b := range r.Backoffs {
			minutes = append(minutes, int((b.Until-b.At).Round(time.Minute)/time.Minute))
		}
		assert.Equal(t, []int{5, 10, 20, 30, 30}, minutes)
		assert.EqualValues(t, 122, r.state("70m").VMs)
		assert.Empty(t, r.spans(history.Barred), "one VM would fit all along")
	})
	for name, ready := range map[string]int32{"max-fits-quota": 123, "quota-raised": 131} {
		r := replayOf(t, variant(t, "quota-all-or-nothing", name))
		assert.Equal(t, ready, r.state("4m").ReadyNodes, name)
		assert.Empty(t, r.Backoffs, name)
	}
}

func TestFailedVMsAtMin(t *testing.T) {
	eachVariant(t, "failed-vms-at-min", []string{"", "release-1.28.6"}, func(t *testing.T, r run) {
		assert.Empty(t, r.Calls)
		assert.Contains(t, r.decisions(history.RemoveFailed)[0].Err, "minimum")
		assert.Equal(t, history.PoolState{CurSize: 5, Capacity: 5, VMs: 5, ReadyNodes: 3, PendingPods: 2},
			r.state("1h"))
	})
	healed := history.PoolState{CurSize: 5, Capacity: 5, VMs: 5, ReadyNodes: 5}
	cured := []string{"lower-min", "force-delete", "force-delete-1.32.3", "force-delete-1.33.1", "force-delete-1.34.0", "release-1.36.1"}
	eachVariant(t, "failed-vms-at-min", cured, func(t *testing.T, r run) {
		require.Len(t, r.deletes(), 1)
		assert.Equal(t, []int32{3, 4}, r.deletes()[0].IDs)
		assert.Equal(t, healed, r.state("5m"))
	})

	r := replayOf(t, variant(t, "failed-vms-at-min", "no-fast-delete"))
	between(t, "17m", "18m", r.longestWait(), "the pods get nodes")
	assert.Equal(t, healed, r.state("20m"))
}

func TestThrottledSubscription(t *testing.T) {
	eachVariant(t, "throttled-subscription", []string{"", "release-1.36.1"}, func(t *testing.T, r run) {
		require.NotEmpty(t, r.BadReads)
		between(t, "16m", "17m", r.BadReads[0].At, "nine lists an iteration spend the 900")
		assert.NotEmpty(t, r.spans(history.LoopCutShort))
		between(t, "30m", "30m30s", r.firstPut(t, "a").At, "the scale-up comes with the refill")
	})
	r := replayOf(t, variant(t, "throttled-subscription", "default-cache-lives"))
	assert.Empty(t, r.BadReads)
	between(t, "18m3s", "18m20s", r.firstPut(t, "a").At, "the scale-up comes")
}

func TestOutsideReset(t *testing.T) {
	r := replayOf(t, builtin(t, "outside-reset"))
	require.Len(t, r.Removals, 1)
	assert.Equal(t, history.Outside, r.Removals[0].By)
	assert.Equal(t, 17, r.Removals[0].Busy)
	assert.Equal(t, []int{20, 20}, capacities(r.puts()))
	assert.EqualValues(t, 3, r.state("12m").ReadyNodes)
	assert.Equal(t, history.PoolState{CurSize: 20, Capacity: 20, VMs: 20, ReadyNodes: 20}, r.state("15m"))

	r = replayOf(t, variant(t, "outside-reset", "no-edit"))
	assert.Empty(t, r.Removals)
	assert.Equal(t, []int{20}, capacities(r.puts()))
}

func TestGhostSpotNodes(t *testing.T) {
	eachVariant(t, "ghost-spot-nodes", []string{"", "release-1.36.1"}, func(t *testing.T, r run) {
		unhealthy := r.spans(history.ClusterUnhealthy)
		require.Len(t, unhealthy, 1)
		between(t, "2m3s", "2m14s", unhealthy[0].At, "the cluster turns unhealthy")
		assert.GreaterOrEqual(t, unhealthy[0].Until, r.End)
		assert.Empty(t, r.Calls)
	})
	eachVariant(t, "ghost-spot-nodes", []string{"higher-percentage", "nodes-go", "four-evicted"},
		func(t *testing.T, r run) {
			assert.Empty(t, r.spans(history.ClusterUnhealthy))
			between(t, "2m", "3m", r.longestWait(), "the pods get nodes")
		})
}
