package simtest_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/explore/shrink"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

func TestTheWorldKeepsItsBooks(t *testing.T) {
	worlds, ctx := simtest.Scenarios(recorded), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		if s := worlds.Draw(t, "scenario"); audit(s) != nil {
			s = shrink.Scenario(ctx, s, shrink.Options{
				Replays: 500,
				Keeps:   func(s *scenarios.Scenario) bool { return audit(s) != nil },
			})
			t.Fatalf("%v\n%s", audit(s), s.YAML())
		}
	})
}

// audit holds the figures of a replay against each other, at each second in which one changed.
func audit(s *scenarios.Scenario) error {
	h, err := replay.Run(s, replay.Options{})
	if err != nil {
		return err
	}
	b := books{s, h}
	for _, at := range b.changes() {
		for _, check := range []func(time.Duration) error{b.vms, b.capacity, b.limits, b.pods} {
			if err := check(at); err != nil {
				return fmt.Errorf("at %v: %w", at, err)
			}
		}
	}
	return b.waits()
}

type books struct {
	s *scenarios.Scenario
	h *history.History
}

func (b books) changes() []time.Duration {
	var times []time.Duration
	for _, p := range b.h.Pools {
		for _, sample := range p.Samples {
			times = append(times, sample.At)
		}
	}
	for _, w := range b.h.Workloads {
		for _, d := range w.Demand {
			times = append(times, d.At)
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// latest returns the last of the rows that is not after the time.
func latest[T any](rows []T, at time.Duration, timeOf func(T) time.Duration) T {
	i, _ := slices.BinarySearchFunc(rows, at+1, func(row T, at time.Duration) int {
		return int(max(-1, min(1, timeOf(row)-at)))
	})
	return rows[i-1]
}

func (b books) pool(i int, at time.Duration) history.PoolState {
	return latest(b.h.Pools[i].Samples, at, func(s history.Sample) time.Duration { return s.At }).PoolState
}

func (b books) demand(i int, at time.Duration) history.Demand {
	return latest(b.h.Workloads[i].Demand, at, func(d history.Demand) time.Duration { return d.At })
}

// vms: each VM was there at the start or made by a call, and each that is gone has a removal.
func (b books) vms(at time.Duration) error {
	for i, p := range b.s.Pools {
		want, stopped := p.VMs+p.FailedVMs, 0
		for _, c := range b.h.Calls {
			if c.Pool == i && c.At < at+time.Second {
				want += c.Creates
			}
		}
		for _, r := range b.h.Removals {
			if r.Pool == i && r.At < at+time.Second {
				want -= len(r.IDs)
				if r.Cause.Table == history.Inputs && p.EvictionPolicy == scenarios.EvictDeallocate {
					stopped += len(r.IDs)
				}
			}
		}
		now := b.pool(i, at)
		if int(now.VMs) != want+stopped {
			return fmt.Errorf("pool %s has %+v, but its calls and removals leave %d VMs", p.Name, now, want+stopped)
		}
		if now.Deleting < 0 || now.Deleting > now.VMs || now.ReadyNodes < 0 ||
			now.ReadyNodes > now.VMs || now.TaintedNodes < 0 {
			return fmt.Errorf("pool %s has more nodes or deletes than VMs: %+v", p.Name, now)
		}
	}
	return nil
}

// capacity lies between the VMs that stay and those listed, unless the scenario says otherwise.
func (b books) capacity(at time.Duration) error {
	unfilled := slices.ContainsFunc(b.s.Faults, func(f scenarios.Fault) bool {
		return f.Leaves == scenarios.LeavesCapacity
	})
	for i, p := range b.s.Pools {
		now := b.pool(i, at)
		if now.Capacity < 0 || now.Capacity > now.VMs && !unfilled ||
			now.Capacity < now.VMs-now.Deleting && b.s.Azure.SurvivorsCount {
			return fmt.Errorf("the capacity of pool %s does not fit its VMs: %+v", p.Name, now)
		}
	}
	return nil
}

func (b books) limits(at time.Duration) error {
	vms, cores := 0, map[bool]int{} // by whether they are Spot
	for i, p := range b.s.Pools {
		n := int(b.pool(i, at).VMs)
		vms += n
		cores[p.Spot && !b.s.Azure.SpotSharesQuota] += n * int(p.Cores())
	}
	past := func(used, limit int) bool { return limit > 0 && used > limit }
	az := b.s.Azure
	if past(cores[false], az.QuotaCores) || past(cores[true], az.SpotQuotaCores) || past(vms, az.SubnetAddresses) {
		return fmt.Errorf("%d VMs with %d regular and %d Spot cores are past a limit", vms, cores[false], cores[true])
	}
	return nil
}

// nodesForPods is how many of a pool's nodes can have pods at most.
func (b books) nodesForPods(pool int, at time.Duration) int32 {
	k := b.s.Kubernetes
	if k.TolerationTime == 0 {
		return b.pool(pool, at).ReadyNodes
	}
	nodes := b.pool(pool, at).VMs
	for _, r := range b.h.Removals {
		if since := at - r.At.Truncate(time.Second); r.Pool == pool && 0 <= since && since < k.GhostTime {
			nodes += int32(len(r.IDs))
		}
	}
	return nodes
}

// pods: those that are bound fit on the nodes, and each pool shows those that wait for it.
func (b books) pods(at time.Duration) error {
	var free scenarios.MilliCPU
	pending := make([]int32, len(b.s.Pools))
	for i, w := range b.s.Workloads {
		if w.Kind == scenarios.DaemonSet {
			continue
		}
		d := b.demand(i, at)
		if d.Pending < 0 || d.Pending > d.Replicas {
			return fmt.Errorf("workload %s has %+v", w.Name, d)
		}
		free -= scenarios.MilliCPU(d.Replicas-d.Pending) * w.CPU
		for pool, p := range b.s.Pools {
			if len(w.Pools) == 0 || slices.Contains(w.Pools, p.Name) {
				pending[pool] += d.Pending
			}
		}
	}
	for i, p := range b.s.Pools {
		now := b.pool(i, at)
		if free += scenarios.MilliCPU(b.nodesForPods(i, at)) * p.CPU; now.PendingPods != pending[i] {
			return fmt.Errorf("pool %s shows %d pending pods, and its workloads have %d",
				p.Name, now.PendingPods, pending[i])
		}
	}
	if free < 0 {
		return fmt.Errorf("the bound pods need %dm more CPU than the nodes have", -free)
	}
	return nil
}

// waits: the pods' own waits add up to the time that the samples show them pending.
func (b books) waits() error {
	var waited, shown time.Duration
	for _, w := range b.h.Waits {
		waited += time.Duration(w.Pods) * (w.At.Truncate(time.Second) - w.Since.Truncate(time.Second))
	}
	for _, w := range b.h.Workloads {
		until := b.h.End
		for _, d := range slices.Backward(w.Demand) {
			shown, until = shown+time.Duration(d.Pending)*(until-d.At), d.At
		}
	}
	if waited != shown {
		return fmt.Errorf("the pods waited %v in all, but were pending for %v", waited, shown)
	}
	return nil
}
