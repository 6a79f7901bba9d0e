package history

import (
	"iter"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/model/history/tick"
)

// NoSize is the curSize of a provider that has not read one.
const NoSize = -1

// Staying returns the VMs that are not being deleted.
func (s PoolState) Staying() int32 { return s.VMs - s.Deleting }

// SizeIsWrong reports whether curSize is outside all that Azure could truly give for the pool's size.
func (s PoolState) SizeIsWrong() bool {
	return s.CurSize < s.Staying() || s.CurSize > max(s.Capacity, s.VMs)
}

// SampleAt returns the index of the sample that holds at the end of the instant's second, or -1.
func (p *Pool) SampleAt(at time.Duration) int {
	return sort.Search(len(p.Samples), func(i int) bool { return p.Samples[i].At > at }) - 1
}

// StateAt returns a pool's state at the end of the instant's second.
func (h *History) StateAt(pool int, at time.Duration) PoolState {
	if i := h.Pools[pool].SampleAt(at); i >= 0 {
		return h.Pools[pool].Samples[i].PoolState
	}
	return PoolState{CurSize: NoSize}
}

// AzureAt returns a pool's capacity, and its VMs that were not being deleted, when a
// row was added. A call later in that second knows better than the second's sample.
func (h *History) AzureAt(e Entry) (capacity, vms int) {
	next := sort.Search(len(h.Calls), func(i int) bool { return h.Calls[i].Seq > e.Seq })
	for i := next; i < len(h.Calls) && h.Calls[i].At <= tick.End(e.At); i++ {
		if c := &h.Calls[i]; c.Pool == e.Pool {
			return c.CapacityBefore, c.StayingBefore()
		}
	}
	s := h.StateAt(e.Pool, e.At)
	return int(s.Capacity), int(s.Staying())
}

// SizesBack yields a change of size and those before it in its pool, newest first.
func (h *History) SizesBack(from Ref) iter.Seq2[Ref, *SizeChange] {
	return func(yield func(Ref, *SizeChange) bool) {
		for r := from; r.Table == Sizes && yield(r, &h.Sizes[r.Index]); {
			r = h.Sizes[r.Index].Previous
		}
	}
}

// IsFirstSize reports whether the change gave a process its first size for the pool.
func (h *History) IsFirstSize(c *SizeChange) bool {
	return c.Previous.Table == None || h.Sizes[c.Previous.Index].Reason == SizeForgotten
}

// SizeAt returns the change that gave the pool the size that it had at the instant.
func (h *History) SizeAt(pool int, at time.Duration) Ref {
	for r, c := range h.SizesBack(h.Size(pool)) {
		if c.At <= at {
			return r
		}
	}
	return Ref{}
}

// Call returns the call that ref names, or nil if it names something else.
func (h *History) Call(ref Ref) *Call {
	if ref.Table != Calls {
		return nil
	}
	return &h.Calls[ref.Index]
}

// Decision returns the decision that ref names, or nil if it names something else.
func (h *History) Decision(ref Ref) *Decision {
	if ref.Table != Decisions {
		return nil
	}
	return &h.Decisions[ref.Index]
}

// Since returns when a row began. Only a wait does so before its At.
func (h *History) Since(ref Ref) time.Duration {
	if ref.Table == Waits {
		return h.Waits[ref.Index].Since
	}
	return h.Entry(ref).At
}

// Until returns when a row ended. Only a span or a backoff does so after its At.
func (h *History) Until(ref Ref) time.Duration {
	switch ref.Table {
	case Spans:
		return h.Spans[ref.Index].Until
	case Backoffs:
		return h.Backoffs[ref.Index].Until
	default:
		return h.Entry(ref).At
	}
}

// ScalesUp reports whether the decision asks for more nodes.
func (d *Decision) ScalesUp() bool { return d.Kind == ScaleUp || d.Kind == ScaleUpToMin }

// CleansUp reports whether there is a decision, and it removes VMs that have no node.
func (d *Decision) CleansUp() bool {
	return d != nil && (d.Kind == RemoveUnregistered || d.Kind == RemoveFailed)
}

// StayingBefore returns the VMs that were not being deleted when the call landed.
func (c *Call) StayingBefore() int { return c.Leaves + c.Removes - c.Creates }

// Grows reports whether the call began to create VMs, or asked to start some.
func (c *Call) Grows() bool { return c.Creates > 0 || c.API == Start }

// Troubled reports whether the call did not succeed, or met a fault.
func (c *Call) Troubled() bool { return c.Outcome != Succeeded || c.Fault.Table != None }

// Created reports whether the VM is one of those that the call began to create.
func (c *Call) Created(id int32) bool { return c.FirstNew <= id && id < c.FirstNew+int32(c.Creates) }

// Shrinks reports whether the call is a scale-up of the autoscaler that removes
// VMs. A PUT whose decision is not on record, as from a client of the ARM
// endpoint, counts as one: the scale-set provider sends no other kind.
func (h *History) Shrinks(c *Call) bool {
	if c.API != SetCapacity || c.By != Autoscaler || c.Removes == 0 {
		return false
	}
	d := h.Decision(c.Cause)
	return d == nil || d.ScalesUp()
}

// Believed returns the size on which the autoscaler based a call, if it is known.
func (h *History) Believed(c *Call) (size int, ok bool) {
	d := h.Decision(c.Cause)
	switch {
	case c.API == SetCapacity && d != nil && d.ScalesUp():
		return c.Capacity - d.Nodes, true
	case c.API == Deallocate && d != nil:
		return d.Target, true
	case c.Size.Table == Sizes:
		return h.Sizes[c.Size.Index].To, true
	}
	return 0, false
}
