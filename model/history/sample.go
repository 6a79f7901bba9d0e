package history

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Sample is a pool's state at the end of the second At, and until the next sample.
type Sample struct {
	At time.Duration
	PoolState
}

// PoolState is the numbers of a pool.
type PoolState struct {
	CurSize      int32 // -1 while the provider has none
	Capacity     int32 // Azure's sku.capacity
	VMs          int32 // listed, in any state
	Deleting     int32 // those of them that are being deleted, whether that shows or not
	ReadyNodes   int32
	PendingPods  int32 // those that may run in the pool
	TaintedNodes int32
	Parked       int32 // the VMs of a pool in Deallocate mode that are deallocated or deallocating
	Edits        int32 // how many of the pool's Edits have been made
}

// Sample returns the pool's state in this second, for the caller to change at once.
func (h *History) Sample(pool int) *PoolState {
	p, now := &h.Pools[pool], h.engine.Now()
	n := len(p.Samples)
	if n > 0 && now-p.Samples[n-1].At < time.Second {
		return &p.Samples[n-1].PoolState
	}
	switch second := tick.Floor(now); {
	case n == 0:
		p.Samples = append(roomy(p.Samples), Sample{second, PoolState{CurSize: -1}})
	case n > 1 && p.Samples[n-1].PoolState == p.Samples[n-2].PoolState:
		p.Samples[n-1].At = second // that second changed nothing in the end
	default:
		h.keepLine(sampleBytes)
		p.Samples = append(roomy(p.Samples), Sample{second, p.Samples[n-1].PoolState})
	}
	return &p.Samples[len(p.Samples)-1].PoolState
}

// Demand is a workload's state at the end of the second At, and until the next one.
type Demand struct {
	At       time.Duration
	Replicas int32
	Pending  int32
	// Load is the concurrent requests, and Needed the replicas that they call for.
	// Both are 0 without a pod autoscaler.
	Load, Needed int32
}

// Demand returns the workload's state in this second, for the caller to change at once.
func (h *History) Demand(workload int) *Demand {
	w, second := &h.Workloads[workload], tick.Floor(h.engine.Now())
	n := len(w.Demand)
	if n == 0 {
		w.Demand = append(roomy(w.Demand), Demand{At: second})
	} else if last := w.Demand[n-1]; last.At != second {
		last.At = second
		h.Keep(sampleBytes)
		w.Demand = append(roomy(w.Demand), last)
	}
	return &w.Demand[len(w.Demand)-1]
}

// Finish closes the record of a run whose last second began at end.
func (h *History) Finish(end time.Duration) {
	h.End, h.engine, h.memory.limit = end, nil, 0
	for i := range h.Pools {
		p := &h.Pools[i]
		if n := len(p.Samples); n > 1 && p.Samples[n-1].PoolState == p.Samples[n-2].PoolState {
			p.Samples = p.Samples[:n-1]
		}
	}
}
