package check

import (
	"iter"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// noSize is the curSize of a provider that has not read one.
const noSize = -1

// staying returns the VMs that are not being deleted.
func staying(s history.PoolState) int32 { return s.VMs - s.Deleting }

// sampleAt returns the index of the sample that holds at the end of the instant's second, or -1.
func sampleAt(samples []history.Sample, at time.Duration) int {
	return sort.Search(len(samples), func(i int) bool { return samples[i].At > at }) - 1
}

func stateAt(h *history.History, pool int, at time.Duration) history.PoolState {
	samples := h.Pools[pool].Samples
	if i := sampleAt(samples, at); i >= 0 {
		return samples[i].PoolState
	}
	return history.PoolState{CurSize: noSize}
}

// azureAt returns a pool's capacity, and its VMs that were not being deleted, when a
// row was added. A call later in that second knows better than the second's sample.
func azureAt(h *history.History, e history.Entry) (capacity, vms int) {
	next := sort.Search(len(h.Calls), func(i int) bool { return h.Calls[i].Seq > e.Seq })
	for i := next; i < len(h.Calls) && h.Calls[i].At <= tick.End(e.At); i++ {
		if c := &h.Calls[i]; c.Pool == e.Pool {
			return c.CapacityBefore, stayingBefore(c)
		}
	}
	s := stateAt(h, e.Pool, e.At)
	return int(s.Capacity), int(staying(s))
}

// stayingBefore returns the VMs that were not being deleted when the call landed.
func stayingBefore(c *history.Call) int { return c.Leaves + c.Removes - c.Creates }

// stretches yields each unbroken time in which the pool's state met the condition.
func stretches(h *history.History, pool int, holds func(history.PoolState) bool) iter.Seq[interval] {
	return func(yield func(interval) bool) {
		samples := h.Pools[pool].Samples
		for i := 0; i < len(samples); i++ {
			if !holds(samples[i].PoolState) {
				continue
			}
			stretch := interval{samples[i].At, h.End}
			for i++; i < len(samples); i++ {
				if !holds(samples[i].PoolState) {
					stretch.until = samples[i].At
					break
				}
			}
			if !yield(stretch) {
				return
			}
		}
	}
}

// sizesBack yields a change of size and those before it in its pool, newest first.
func sizesBack(h *history.History, from history.Ref) iter.Seq2[history.Ref, *history.SizeChange] {
	return func(yield func(history.Ref, *history.SizeChange) bool) {
		for r := from; r.Table == history.Sizes && yield(r, &h.Sizes[r.Index]); {
			r = h.Sizes[r.Index].Previous
		}
	}
}

// isFirstSize reports whether the change gave a process its first size for the pool.
func isFirstSize(h *history.History, c *history.SizeChange) bool {
	return c.Previous.Table == history.None || h.Sizes[c.Previous.Index].Reason == history.SizeForgotten
}

// sizeAt returns the change that gave the pool the size that it had at the instant.
func sizeAt(h *history.History, pool int, at time.Duration) history.Ref {
	for r, c := range sizesBack(h, h.Size(pool)) {
		if c.At <= at {
			return r
		}
	}
	return history.Ref{}
}

// spansDuring returns the spans of a sort that held at some instant of the interval, its end included.
func spansDuring(h *history.History, during interval, wanted func(*history.Span) bool) []history.Ref {
	var rows []history.Ref
	for i := range h.Spans {
		if s := &h.Spans[i]; s.At <= during.until && s.Until >= during.from && wanted(s) {
			rows = append(rows, ref(history.Spans, i))
		}
	}
	return rows
}

// callOf returns the call that ref names, or nil if it names something else.
func callOf(h *history.History, r history.Ref) *history.Call {
	if r.Table != history.Calls {
		return nil
	}
	return &h.Calls[r.Index]
}

// decisionOf returns the decision that ref names, or nil if it names something else.
func decisionOf(h *history.History, r history.Ref) *history.Decision {
	if r.Table != history.Decisions {
		return nil
	}
	return &h.Decisions[r.Index]
}

func scalesUp(d *history.Decision) bool {
	return d.Kind == history.ScaleUp || d.Kind == history.ScaleUpToMin
}

func cleansUp(d *history.Decision) bool {
	return d != nil && (d.Kind == history.RemoveUnregistered || d.Kind == history.RemoveFailed)
}

// shrinks reports whether the call is a scale-up of the autoscaler that removes
// VMs. A PUT whose decision is not on record, as from a client of the ARM
// endpoint, counts as one: the scale-set provider sends no other kind.
func shrinks(h *history.History, c *history.Call) bool {
	if c.API != history.SetCapacity || c.By != history.Autoscaler || c.Removes == 0 {
		return false
	}
	d := decisionOf(h, c.Cause)
	return d == nil || scalesUp(d)
}

// believed returns the size on which the autoscaler based a call, if it is known.
func believed(h *history.History, c *history.Call) (size int, ok bool) {
	d := decisionOf(h, c.Cause)
	switch {
	case c.API == history.SetCapacity && d != nil && scalesUp(d):
		return c.Capacity - d.Nodes, true
	case c.Size.Table == history.Sizes:
		return h.Sizes[c.Size.Index].To, true
	}
	return 0, false
}
