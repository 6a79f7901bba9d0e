package azure

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

func TestIdleReadsAllocateNothing(t *testing.T) {
	sc := scenario(50, 50)
	sc.Azure.Throttling = scenarios.Throttling{Enabled: true, Reads: scenarios.Bucket{Size: 1000}}
	w := newWorld(t, sc, scenarios.Fault{API: scenarios.ListScaleSets, Effect: scenarios.Reject, From: time.Hour})
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		w.ListScaleSets()
		w.GetScaleSet(0)
		w.ListVMs(1)
	}))
}

func TestAStaleReadShowsThePast(t *testing.T) {
	w := newWorld(t, scenario(2),
		scenarios.Fault{API: scenarios.ListVMs, Effect: scenarios.Stale, After: after(100 * s)},
		scenarios.Fault{API: scenarios.GetScaleSet, Effect: scenarios.Stale, After: after(100 * s)})
	w.resize(3)
	w.delete(0)
	for _, c := range []struct {
		at       time.Duration
		capacity int
		vms      string
		fired    [2]int
	}{
		{99 * s, 2, "0 1", [2]int{1, 1}},
		{100 * s, 3, "0D 1 2C", [2]int{2, 2}},
		{160 * s, 2, "1 2C", [2]int{3, 2}},
		{190 * s, 2, "1 2", [2]int{3, 2}},
	} {
		w.until(c.at)
		vms, _ := w.ListVMs(0)
		set, _ := w.GetScaleSet(0)
		assert.Equal(t, c.vms, show(vms), c.at)
		assert.Equal(t, c.capacity, set.Capacity, c.at)
		assert.Equal(t, c.fired, [2]int{w.history.Faults[0].Fired, w.history.Faults[1].Fired}, c.at)
	}
}

func TestEachPoolOfAListHasItsOwnFault(t *testing.T) {
	w := newWorld(t, scenario(5, 6, 7),
		scenarios.Fault{API: scenarios.ListScaleSets, Effect: scenarios.Wrong, Pool: "a", Capacity: 1, Until: 20 * s},
		scenarios.Fault{API: scenarios.ListScaleSets, Effect: scenarios.Missing, Pool: "b", Times: 1},
		scenarios.Fault{API: scenarios.ListScaleSets, Effect: scenarios.Wrong, Pool: "c", Capacity: 7, Until: 10 * s},
		scenarios.Fault{API: scenarios.ListScaleSets, Effect: scenarios.Reject, Pool: "c", Until: 20 * s})
	list, reply := w.ListScaleSets()
	require.Nil(t, reply.Err)
	assert.Equal(t, 1, list[0].Capacity)
	assert.True(t, w.history.BadReads[list[0].Misread.Index].Lied)
	assert.True(t, list[1].Missing)
	assert.Equal(t, w.Peek(2), list[2], "a wrong figure that happens to be right is no lie")

	w.until(10 * s)
	_, reply = w.ListScaleSets()
	assert.NotNil(t, reply.Err, "one pool's refusal fails the whole list")

	w.until(20 * s)
	list, _ = w.ListScaleSets()
	assert.Equal(t, []azureapi.ScaleSet{w.Peek(0), w.Peek(1), w.Peek(2)}, list)
	assert.Equal(t, []history.Fault{{Fired: 1}, {Fired: 1}, {}, {Fired: 1, FirstFired: 10 * s}}, w.history.Faults)
	assert.Equal(t, []string{"0 0s-20s", "1 0s-0s", "-1 10s-20s"}, w.spans(history.Blind))
}

func TestAMissingScaleSetIsNotFound(t *testing.T) {
	w := newWorld(t, scenario(1), scenarios.Fault{API: scenarios.GetScaleSet, Effect: scenarios.Missing})
	_, reply := w.GetScaleSet(0)
	require.NotNil(t, reply.Err)
	assert.Equal(t, []any{404, azureapi.CodeResourceNotFound}, []any{reply.Err.Status, reply.Err.Code})
}

func TestPolls(t *testing.T) {
	sc := scenario(1)
	sc.Azure.PollRetryAfter = 25 * s
	w := newWorld(t, sc,
		scenarios.Fault{API: scenarios.Poll, Effect: scenarios.Slow, After: after(7 * s), Times: 1},
		scenarios.Fault{API: scenarios.Poll, Effect: scenarios.Hang, Times: 1})
	op, _ := w.SetCapacity(0, 2, 0, noCause)
	assert.Equal(t, 10*s, op.RetryAfter)
	for _, delay := range []time.Duration{7 * s, sim.Never, 0} {
		progress, reply := w.Poll(op.ID)
		assert.Equal(t, azureapi.Progress{RetryAfter: 25 * s}, progress)
		assert.Equal(t, delay, reply.Delay)
	}
	w.until(90 * s)
	progress, _ := w.Poll(op.ID)
	assert.True(t, progress.Ended)
	_, reply := w.Poll(op.ID + 1)
	assert.Equal(t, 404, reply.Err.Status)
	assert.Equal(t, 5, w.history.Reads.Polls)
	assert.Empty(t, w.spans(history.Blind))
}

// The figures are the example of Microsoft Learn's "Compute throttling limits".
func TestABucketOfTwelveThatGainsFour(t *testing.T) {
	sc := scenario(1, 1)
	sc.Azure.Throttling.Enabled = true
	w := newWorld(t, sc)
	refused := make([]int, 6)
	for minute, puts := range []int{0, 8, 0, 13, 5, 0} {
		w.until(time.Duration(minute)*time.Minute + 15*s + time.Millisecond)
		for range puts {
			if _, reply := w.SetCapacity(0, 1, 0, noCause); reply.Err != nil {
				refused[minute]++
				assert.Equal(t, []any{429, 45 * s}, []any{reply.Err.Status, reply.Err.RetryAfter})
			}
		}
	}
	assert.Equal(t, []int{0, 0, 0, 1, 1, 0}, refused)
	assert.Equal(t, []string{"0 3m15.001s-4m0s", "0 4m15.001s-5m0s"}, w.spans(history.Barred))
	assert.Equal(t, 4, w.Remaining(history.SetCapacity, 0)[2].Left)
	assert.Equal(t, 12, w.Remaining(history.SetCapacity, 1)[2].Left)
}

func TestListsShareOneBudgetOverAllPools(t *testing.T) {
	sc := scenario(1, 1)
	sc.Azure.Throttling = scenarios.Throttling{
		Enabled: true, Lists: scenarios.Bucket{Size: 900, Every: 30 * time.Minute},
	}
	w := newWorld(t, sc)
	for i := range 450 {
		w.until(time.Duration(i) * s)
		w.ListScaleSets()
		w.ListVMs(0)
	}
	assert.Empty(t, w.history.BadReads)
	w.until(600 * s)
	w.ListScaleSets()
	_, reply := w.ListVMs(1)
	require.NotNil(t, reply.Err)
	assert.Equal(t, []any{429, azureapi.CodeNotAllowed, 1200 * s},
		[]any{reply.Err.Status, reply.Err.Code, reply.Err.RetryAfter})
	_, reply = w.GetScaleSet(1)
	assert.Nil(t, reply.Err)
	w.until(1800 * s)
	assert.Equal(t, []azureapi.Budget{
		{Policy: azureapi.PolicyReads, Left: 250}, {Policy: "HighCostGetVMScaleSet", Left: 900},
	},
		w.Remaining(history.ListVMs, 0))
	assert.Equal(t, []string{"-1 10m0s-30m0s"}, w.spans(history.Blind))
}

func TestADeleteCostsATokenForEachVM(t *testing.T) {
	sc := scenario(9)
	sc.Azure.Throttling = scenarios.Throttling{
		Enabled: true, Deletes: scenarios.Bucket{Size: 4}, Writes: scenarios.Bucket{Size: 2},
	}
	w := newWorld(t, sc)
	refusal := func(ids ...int32) string {
		if _, reply := w.DeleteInstances(0, ids, false, noCause); reply.Err != nil {
			return reply.Err.Code + " " + reply.Err.Target
		}
		return ""
	}
	assert.Empty(t, refusal(0, 1, 2))
	assert.Equal(t, "OperationNotAllowed DeleteVMScaleSetVM", refusal(3, 4))
	assert.Empty(t, refusal(3), "a refusal costs nothing")
	assert.Equal(t, "SubscriptionRequestsThrottled subscription-writes", refusal(4))
	w.until(60 * s)
	assert.Empty(t, refusal(4, 5, 6, 7, 8), "a full bucket lets any delete pass")
}
