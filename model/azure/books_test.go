package azure

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/proptest"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestMain(m *testing.M) {
	if !proptest.Deep() {
		proptest.Set("checks", "500")
	}
	proptest.Main(m)
}

func drawWorld(t *rapid.T) *world {
	sc := scenario(rapid.SliceOfN(rapid.IntRange(0, 6), 1, 2).Draw(t, "vms")...)
	for i := range sc.Pools {
		p := &sc.Pools[i]
		p.FailedVMs = rapid.IntRange(0, 1).Draw(t, "failed")
		p.Zones = scenarios.Zones{1, 2, 3}[:rapid.IntRange(0, 3).Draw(t, "zones")]
		p.EvictionPolicy = oneOf(t, scenarios.EvictDelete, scenarios.EvictDeallocate)
		p.ScaleInPolicy = oneOf(t, scenarios.ScaleInDefault, scenarios.ScaleInOldestVM)
	}
	a := &sc.Azure
	a.CreateTime, a.DeleteTime = scenarios.Range{Max: 90 * s}, scenarios.Range{Max: 90 * s}
	a.QuotaCores, a.SubnetAddresses = oneOf(t, 0, 58), oneOf(t, 0, 15)
	a.CapacityDrops = oneOf(t, scenarios.OnCompletion, scenarios.OnAccept)
	a.Preemption = oneOf(t, scenarios.PreemptNever, scenarios.PreemptByPut, scenarios.PreemptByAnyWrite)
	a.SurvivorsCount, a.FinishPreempted, a.UnhealthyFirst = oneOf(t, true, false), oneOf(t, false, true), oneOf(t,
		false, true)

	faults := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) scenarios.Fault {
		api := oneOf(t, scenarios.SetCapacity, scenarios.DeleteInstances)
		f := scenarios.Fault{API: api, Effect: oneOf(t, scenarios.Effects(api)...), Probability: scenarios.Always / 2}
		f.After, f.Count = &scenarios.Range{Max: 120 * s}, rapid.IntRange(0, 2).Draw(t, "count")
		if api == scenarios.DeleteInstances {
			f.Leaves, f.IDs = oneOf(t, "", scenarios.LeavesStopped, scenarios.LeavesUnseen), drawIDs(t)
		} else if f.Effect == scenarios.Fail || f.Effect == scenarios.Preempt {
			f.Leaves = oneOf(t, "", scenarios.LeavesNothing, scenarios.LeavesCapacity,
				scenarios.LeavesRunning, scenarios.LeavesSurvivors)
		}
		return f
	}), 0, 4).Draw(t, "faults")
	return newWorld(t, sc, append(faults, scenarios.Fault{API: scenarios.ListVMs, Effect: scenarios.Stale, After: after(s)})...)
}

func oneOf[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "choice") }

func drawIDs(t *rapid.T) []int32 { return rapid.SliceOfN(rapid.Int32Range(0, 12), 0, 4).Draw(t, "ids") }

func TestTheWorldKeepsItsBooks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		pool := func() int { return rapid.IntRange(0, len(w.sets)-1).Draw(t, "pool") }
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				pool, capacity := pool(), rapid.IntRange(0, 12).Draw(t, "capacity")
				w.SetCapacity(pool, capacity, 0, noCause)
				if call := w.lastCall(); call.Outcome != history.Rejected {
					require.Equal(t, capacity, w.Peek(pool).Capacity)
					require.Equal(t, capacity, call.Leaves)
				}
			},
			"delete": func(t *rapid.T) { w.DeleteInstances(pool(), drawIDs(t), false, noCause) },
			"evict":  func(t *rapid.T) { w.Evict(pool(), drawIDs(t), 1, noCause) },
			"wait": func(t *rapid.T) {
				w.until(w.engine.Now() + time.Duration(rapid.IntRange(1, 60).Draw(t, "seconds"))*s)
			},
			"read stale": func(t *rapid.T) {
				pool := pool()
				w.until(w.engine.Now())
				was := slices.Clone(w.sets[pool].list())
				w.until(w.engine.Now() + s)
				w.DeleteInstances(pool, drawIDs(t), false, noCause)
				read, _ := w.ListVMs(pool)
				require.Equal(t, show(was), show(read))
			},
			"": func(t *rapid.T) { w.audit(t) },
		})

		w.until(w.engine.Now() + time.Hour)
		w.audit(t)
		for _, op := range w.operations {
			call := w.history.Calls[op.call.Index]
			require.Equal(t, call.Outcome != history.Hung, op.Ended, "the call foretold the operation's end")
			require.Equal(t, call.Outcome == history.Failed, op.Err != nil && call.Outcome != history.LostReply)
		}
	})
}

// audit counts everything afresh, and holds it against the running totals and the history.
func (w *world) audit(t *rapid.T) {
	var vms int
	for pool := range w.sets {
		set := &w.sets[pool]
		var list []azureapi.VM
		var staying [scenarios.MaxZone + 1]int
		deleting, counted := 0, 0
		for _, v := range set.vms {
			if v.gone {
				continue
			}
			list = append(list, v.shown())
			if v.deleting() {
				deleting++
				op := w.operations[v.deletedBy-1]
				require.True(t, slices.Contains(op.main.ids, v.ID) || slices.Contains(op.hit.ids, v.ID),
					"VM %d is left behind", v.ID)
			} else {
				staying[v.Zone]++
			}
			if !v.uncounted {
				counted++
			}
			require.True(t, !v.uncounted || v.deleting() || !w.settings.SurvivorsCount,
				"VM %d stays but does not count", v.ID)
		}
		require.Equal(t, show(list), show(set.list()))
		require.True(t, slices.IsSortedFunc(list, func(a, b azureapi.VM) int { return cmp.Compare(a.ID, b.ID) }))
		require.Equal(t, staying, set.staying)

		want := history.PoolState{
			CurSize: -1, Capacity: int32(counted + set.unfilled), VMs: int32(len(list)), Deleting: int32(deleting),
		}
		require.Equal(t, want, *w.history.Sample(pool))
		sets, _ := w.ListScaleSets()
		require.Equal(t, int(want.Capacity), sets[pool].Capacity)
		require.Equal(t, len(list), w.vmsOnRecord(pool))
		vms += len(list)
	}
	require.Equal(t, int64(4*vms), w.limits.regular.used)
	quota, subnet := cmp.Or(w.settings.QuotaCores, 1000), cmp.Or(w.settings.SubnetAddresses, 1000)
	require.True(t, 4*vms <= quota && vms <= subnet, "%d VMs pass a limit", vms)
	require.Equal(t, 4*(vms+1) > quota || vms+1 > subnet, w.sets[0].barred != noCause)
}

// vmsOnRecord is how many VMs the pool has by the history alone.
func (w *world) vmsOnRecord(pool int) int {
	spec := w.sets[pool].spec
	vms := spec.VMs + spec.FailedVMs
	for _, call := range w.history.Calls {
		if call.Pool == pool {
			vms += call.Creates
		}
	}
	for _, removal := range w.history.Removals {
		deallocated := removal.Cause == noCause && spec.EvictionPolicy == scenarios.EvictDeallocate
		if removal.Pool == pool && !deallocated {
			vms -= len(removal.IDs)
		}
	}
	return vms
}

// The time for each VM should be about the same at every size.
func BenchmarkGrowAndDeleteOneByOne(b *testing.B) {
	for _, vms := range []int{500, 5000, 50_000} {
		b.Run(fmt.Sprint(vms), func(b *testing.B) {
			for b.Loop() {
				w := newWorld(b, scenario(0))
				w.observer = unobserved{w}
				for n := range vms {
					w.SetCapacity(0, n+1, 0, noCause)
				}
				for id := range int32(vms) {
					w.DeleteInstances(0, []int32{id}, false, noCause)
				}
				w.until(time.Hour)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*vms), "ns/VM")
		})
	}
}

// unobserved keeps no diary.
type unobserved struct{ *world }

func (unobserved) Booted(int, int32)                 {}
func (unobserved) Removed(int, []int32, history.Ref) {}
