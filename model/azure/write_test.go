package azure

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestTheStartIsOnRecord(t *testing.T) {
	sc := scenario(2)
	sc.Pools[0].FailedVMs = 1
	w := newWorld(t, sc)
	assert.Equal(t, "3: 0 1 2F", w.state())
	assert.Equal(t, history.PoolState{CurSize: -1, Capacity: 3, VMs: 3}, w.history.Pools[0].Samples[0].PoolState)
	require.Len(t, w.history.Mishaps, 1)
	assert.Equal(t, history.FailedAtStart, w.history.Mishaps[0].Kind)
	assert.Equal(t, []int32{2}, w.history.Mishaps[0].IDs)
	assert.False(t, w.CanRegister(0, 2))
}

func TestAPutCreatesVMsOnAWholeSecond(t *testing.T) {
	w := newWorld(t, scenario(1))
	w.until(10*s + time.Millisecond)
	before, _ := w.ListVMs(0)
	op := w.resize(3)
	assert.Equal(t, "3: 0 1C 2C", w.state())
	assert.Equal(t, azureapi.ScaleSet{Capacity: 3, ETag: 2, Provisioning: azureapi.Updating}, w.Peek(0))
	w.until(100*s - 1)
	assert.False(t, op.Ended)
	w.until(100 * s)
	assert.Equal(t, azureapi.Progress{Ended: true, ETag: 2}, op.Progress)
	assert.Equal(t, azureapi.Succeeded, w.Peek(0).Provisioning)
	assert.Equal(t, []string{"1m40s booted 1", "1m40s booted 2"}, w.diary)
	assert.Equal(t, "0", show(before), "a list is never written to again")
	assert.Equal(t, 2, w.lastCall().Creates)
	assert.Equal(t, 100*s, w.lastCall().Ends)
}

func TestNewVMsCanBeListedLate(t *testing.T) {
	for delay, want := range map[time.Duration][3]string{
		30 * s:  {"2: 0", "2: 0 1C", "2: 0 1"},
		600 * s: {"2: 0", "2: 0", "2: 0 1"},
	} {
		sc := scenario(1)
		sc.Azure.ListDelay = delay
		w := newWorld(t, sc)
		w.resize(2)
		for i, at := range []time.Duration{29 * s, 30 * s, 90 * s} {
			w.until(at)
			assert.Equal(t, want[i], w.state())
		}
	}
}

func TestALowerPutRemovesTheHighestIDs(t *testing.T) {
	sc := scenario(4)
	sc.Pools[0].FailedVMs = 1
	w := newWorld(t, sc)
	w.delete(3)
	w.until(10 * s)
	w.SetCapacityFromOutside(0, 2, noCause)
	assert.Equal(t, "2: 0 1 2D 3D 4D", w.state())
	call := w.lastCall()
	assert.Equal(t, []int{5, 2, 1, 2}, []int{call.CapacityBefore, call.Removes, call.RemovesWorking, call.Leaves})
	w.until(70 * s)
	assert.Equal(t, "2: 0 1", w.state())
	assert.Equal(t, []string{"1m0s autoscaler removed [3]", "1m10s outside removed [2 4]"}, w.diary)
	removal := w.history.Removals[1]
	assert.Equal(t, history.Removal{Entry: removal.Entry, By: history.Outside, IDs: []int32{2, 4}, Busy: 2, Pods: 4},
		removal)
	assert.Equal(t, history.Ref{Table: history.Calls, Index: 1}, removal.Cause)
}

func TestADeletePassesOverVMsThatAreGoneOrGoing(t *testing.T) {
	w := newWorld(t, scenario(3))
	w.delete(2)
	assert.False(t, w.CanRegister(0, 2))
	w.until(30 * s)
	second := w.delete(9, 2, 1, 1)
	assert.Equal(t, 1, w.lastCall().Removes)
	assert.Equal(t, []int32{9, 2, 1, 1}, w.lastCall().IDs)
	w.until(60 * s)
	assert.Equal(t, "2: 0 1D", w.state())
	w.until(90 * s)
	assert.True(t, second.Ended)
	w.resize(2)
	assert.Equal(t, "2: 0 3C", w.state(), "ids are never reused")
}

func TestCapacityAroundAFailedDelete(t *testing.T) {
	for name, c := range map[string]struct {
		change        func(*scenarios.Azure)
		put           bool
		during, later string
	}{
		"by default":       {func(*scenarios.Azure) {}, false, "2: 0 1D", "2: 0 1"},
		"with a PUT":       {func(*scenarios.Azure) {}, true, "2: 0 1D 2C", "3: 0 1 2C"},
		"onAccept":         {func(a *scenarios.Azure) { a.CapacityDrops = scenarios.OnAccept }, false, "1: 0 1D", "2: 0 1"},
		"survivors do not": {func(a *scenarios.Azure) { a.SurvivorsCount = false }, false, "2: 0 1D", "1: 0 1"},
	} {
		t.Run(name, func(t *testing.T) {
			sc := scenario(2)
			c.change(&sc.Azure)
			w := newWorld(t, sc, scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail})
			w.delete(1)
			if c.put {
				w.resize(2)
			}
			assert.Equal(t, c.during, w.state())
			w.until(60 * s)
			assert.Equal(t, c.later, w.state())
			w.resize(4)
			assert.Equal(t, "4: 0 1 2C 3C", w.state(), "a PUT counts every VM that stays")
		})
	}
}

func TestRefusedWritesChangeNothing(t *testing.T) {
	sc := scenario(2)
	sc.Azure.RejectUnknownIDs = true
	w := newWorld(t, sc)
	_, unknown := w.DeleteInstances(0, []int32{1, 7}, false, noCause)
	_, negative := w.SetCapacity(0, -1, 0, noCause)
	_, huge := w.SetCapacity(0, maxCapacity+1, 0, noCause)
	_, stale := w.SetCapacity(0, 3, 7, noCause)
	for i, reply := range []azureapi.Reply{unknown, negative, huge, stale} {
		require.NotNil(t, reply.Err)
		assert.Equal(t, []int{400, 400, 400, 412}[i], reply.Err.Status)
		assert.Equal(t, history.Rejected, w.history.Calls[i].Outcome)
	}
	assert.Contains(t, unknown.Err.Message, "not an active Virtual Machine Scale Set VM instanceId")
	assert.Equal(t, "2: 0 1", w.state())
	assert.Equal(t, azureapi.ETag(1), w.Peek(0).ETag)
}

func TestWhatMovesTheETag(t *testing.T) {
	for moves, want := range map[bool]azureapi.ETag{true: 4, false: 2} {
		sc := scenario(3)
		sc.Azure.DeletesMoveETag = moves
		w := newWorld(t, sc)
		_, reply := w.SetCapacity(0, 4, 1, noCause)
		require.Nil(t, reply.Err)
		w.delete(0)
		w.Evict(0, nil, 1, noCause)
		w.until(time.Hour)
		assert.Equal(t, want, w.Peek(0).ETag)
	}
}

func TestAForcedDeleteCanBeFaster(t *testing.T) {
	sc := scenario(2)
	sc.Azure.ForceDeleteTime = after(10 * s)
	w := newWorld(t, sc)
	w.delete(0)
	w.DeleteInstances(0, []int32{1}, true, noCause)
	w.until(time.Hour)
	assert.Equal(t, []string{"10s autoscaler removed [1]", "1m0s autoscaler removed [0]"}, w.diary)
}

func TestANewerWriteDisplacesADelete(t *testing.T) {
	put, del := func(w *world) { w.resize(3) }, func(w *world) { w.delete(0) }
	for name, c := range map[string]struct {
		by        scenarios.Preemption
		finish    bool
		write     func(*world)
		displaced bool
		end       string
	}{
		"never":             {scenarios.PreemptNever, false, put, false, "3: 0 2 3"},
		"a PUT":             {scenarios.PreemptByPut, false, put, true, "3: 0 1 2"},
		"not a delete":      {scenarios.PreemptByPut, false, del, false, "0: "},
		"a delete":          {scenarios.PreemptByAnyWrite, false, del, true, "1: 1"},
		"work that is done": {scenarios.PreemptByPut, true, put, true, "3: 0 2 3"},
	} {
		t.Run(name, func(t *testing.T) {
			sc := scenario(2)
			sc.Azure.Preemption, sc.Azure.FinishPreempted = c.by, c.finish
			w := newWorld(t, sc)
			op := w.delete(1)
			w.until(20 * s)
			c.write(w)
			w.until(time.Hour)
			assert.Equal(t, c.end, w.state())
			if call := w.history.Calls[0]; c.displaced {
				assert.Equal(t, azureapi.CodePreempted, op.Err.Code)
				assert.Contains(t, op.Err.Message, azureapi.MessagePreempted)
				assert.Equal(t, []any{history.Failed, 20 * s, azureapi.CodePreempted},
					[]any{call.Outcome, call.Ends, call.Code})
			} else {
				assert.Nil(t, op.Err)
				assert.Equal(t, history.Succeeded, call.Outcome)
			}
		})
	}
}

func TestEviction(t *testing.T) {
	for policy, want := range map[scenarios.EvictionPolicy][2]string{
		scenarios.EvictDelete:     {"3: 0 3D 4C", "0s azure removed [1 2]"},
		scenarios.EvictDeallocate: {"5: 0 1- 2- 3D 4C", "0s stopped [1 2]"},
	} {
		sc := scenario(4)
		sc.Pools[0].EvictionPolicy = policy
		w := newWorld(t, sc)
		w.resize(5)
		w.delete(3)
		w.Evict(0, nil, 2, noCause)
		w.Evict(0, []int32{2, 4, 9}, 0, noCause) // none of these runs
		assert.Equal(t, want[0], w.state())
		assert.Equal(t, want[1:], w.diary)
		require.Len(t, w.history.Removals, 1)
		assert.Equal(t, history.Azure, w.history.Removals[0].By)
		assert.Equal(t, 2, w.history.Removals[0].Busy)
		assert.False(t, w.CanRegister(0, 2))
	}
}

// The figures are those of kubernetes/autoscaler#2607, with one pool of 2 cores beside it.
func TestTheQuotaIsAllOrNothing(t *testing.T) {
	sc := scenario(123, 1)
	sc.Pools[0].CPU, sc.Pools[1].CPU, sc.Azure.QuotaCores = 7820, 1900, 1000
	w := newWorld(t, sc)
	_, reply := w.SetCapacity(0, 132, 0, noCause)
	require.NotNil(t, reply.Err)
	assert.Equal(t, []any{409, azureapi.CodeNotAllowed}, []any{reply.Err.Status, reply.Err.Code})
	assert.Contains(t, reply.Err.Message, "Quota increase. Limit: 1000, in use: 986, asked for: 72.")
	assert.Empty(t, w.spans(history.Barred), "one more would fit")

	w.until(10 * s)
	w.resize(124)
	w.delete(0)
	w.SetCapacityFromOutside(0, 124, noCause)
	assert.Equal(t, history.Rejected, w.lastCall().Outcome, "a VM holds its cores until it is gone")
	w.until(time.Hour)
	assert.Equal(t, []string{"0 10s-1m10s"}, w.spans(history.Barred))
}

func TestTheSubnetIsShared(t *testing.T) {
	sc := scenario(2, 2)
	sc.Azure.SubnetAddresses = 5
	w := newWorld(t, sc)
	w.resize(3)
	_, reply := w.SetCapacity(1, 3, 0, noCause)
	require.NotNil(t, reply.Err)
	assert.Equal(t, []any{400, "SubnetIsFull"}, []any{reply.Err.Status, reply.Err.Code})
	assert.Equal(t, []string{"0 0s-", "1 0s-"}, w.spans(history.Barred))
}

// The zones and both orders are those of Microsoft Learn's "Use custom scale-in policies".
func TestScaleInPolicies(t *testing.T) {
	for policy, want := range map[scenarios.ScaleInPolicy][]int32{
		scenarios.ScaleInOldestVM: {2, 3, 1, 4, 6, 5},
		scenarios.ScaleInNewestVM: {11, 10, 9, 8, 5, 7},
		scenarios.ScaleInDefault:  {11, 10, 9, 8, 5, 7},
	} {
		set := scaleSet{spec: &scenarios.Pool{ScaleInPolicy: policy}, nextID: 1}
		for _, zone := range []int{3, 2, 1, 1, 1, 2, 3, 3, 2, 1, 2} {
			set.spec.Zones = scenarios.Zones{zone}
			set.add(1, azureapi.Succeeded, azureapi.Running)
		}
		assert.Equal(t, want, set.victims(6, false), policy)
	}
}

func TestNewVMsEvenOutTheZones(t *testing.T) {
	sc := scenario(5)
	sc.Pools[0].Zones = scenarios.Zones{3, 1, 2}
	w := newWorld(t, sc)
	w.delete(1, 4)
	w.resize(7)
	var zones []uint8
	for _, v := range w.sets[0].list() {
		zones = append(zones, v.Zone)
	}
	assert.Equal(t, []uint8{1, 2, 3, 1, 2, 2, 2, 3, 1}, zones)
}

func TestUnhealthyVMsCanGoFirst(t *testing.T) {
	for first, want := range map[bool]string{false: "2: 0 1F 2D 3D", true: "2: 0 1D 2 3D"} {
		sc := scenario(1)
		sc.Pools[0].FailedVMs, sc.Azure.UnhealthyFirst = 1, first
		w := newWorld(t, sc)
		w.resize(4)
		w.until(90 * s)
		w.resize(2)
		assert.Equal(t, want, w.state())
	}
}

func TestEachPoolDrawsItsOwnTimes(t *testing.T) {
	ends := func(seed uint64, otherPool bool) (ends []time.Duration) {
		sc := scenario(0, 0)
		sc.Seed, sc.Azure.CreateTime = seed, scenarios.Range{Min: 60 * s, Max: 180 * s}
		w := newWorld(t, sc)
		for n := range 20 {
			if otherPool {
				w.SetCapacity(1, n, 0, noCause)
			}
			w.resize(n)
			end := w.lastCall().Ends
			require.True(t, 60*s <= end && end <= 180*s && end%s == 0, end)
			ends = append(ends, end)
		}
		return ends
	}
	assert.Equal(t, ends(1, false), ends(1, true))
	assert.NotEqual(t, ends(1, false), ends(2, false))
}
