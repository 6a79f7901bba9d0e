package evidence

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// A Span is the time for which one node was unneeded, or too little used but for a pod that could not be evicted.
type Span struct {
	Node int
	// Until is when a loop first missed it.
	From, Until time.Duration
	// Removed is when a scale-down first took the node in this span.
	Removed time.Duration
	// Tainted says that an earlier one had taken it, so that it held no pod all along.
	Tainted bool
	// Keeper is the workload of the pod that could not be evicted.
	Keeper int32
}

// UnneededSpans returns those of a pool, in order of their beginnings.
func (a *Activity) UnneededSpans(p *Pool) []Span {
	spans, removals := a.spans(p.Unneeded, 0), map[int][]time.Duration{}
	for _, r := range p.Removals {
		removals[r.Value] = append(removals[r.Value], r.At)
	}
	for i := range spans {
		s := &spans[i]
		times := removals[s.Node]
		j, _ := slices.BinarySearch(times, s.From)
		if j < len(times) && times[j] < s.Until {
			s.Removed = times[j]
		}
		if j > 0 {
			next := Index(p.Deletes, times[j-1])
			s.Tainted = next < len(p.Deletes) && p.Deletes[next].Ending != Refused
		}
	}
	return spans
}

// UndrainableSpans is UnneededSpans for nodes that a pod keeps.
func (a *Activity) UndrainableSpans(p *Pool) []Span {
	const recheck = 5*time.Minute + 30*time.Second // the log is silent about such a node meanwhile
	return a.spans(p.Undrainable, recheck)
}

// splitByFailedDrains takes the nodes whose drain a budget refused out of the unneeded ones, as they
// were not empty. Each is held from when it turned unneeded until its last refusal, or for good if
// no later scale-down gets a delete sent.
func (p *Pool) splitByFailedDrains(unneeded []Span) (free, held []Span) {
	last := map[int]*history.Remark{}
	for i := range p.FailedDrains {
		last[p.FailedDrains[i].VM] = &p.FailedDrains[i]
	}
	heldAt := map[int]int{}
	for _, s := range unneeded {
		refusal := last[s.Node]
		i, isHeld := heldAt[s.Node]
		switch {
		case refusal == nil || !isHeld && s.From > refusal.At:
			free = append(free, s)
		case !isHeld:
			heldAt[s.Node] = len(held)
			held = append(held, Span{
				Node: s.Node, From: s.From, Until: Forever, Removed: Forever, Keeper: refusal.Workload,
			})
		case s.Removed != Forever && s.Removed > refusal.At && Index(p.Deletes, s.Removed) < len(p.Deletes):
			held[i].Until, s.From, s.Tainted = refusal.At, refusal.At, false
			free = append(free, s)
		}
	}
	return free, held
}

func (a *Activity) spans(remarks []history.Remark, silence time.Duration) []Span {
	spans := make([]Span, 0, len(remarks))
	latest := map[int]int{}
	for _, r := range remarks {
		s := Span{Node: r.VM, From: r.At, Until: Forever, Removed: Forever, Keeper: r.Workload}
		if i := a.LoopAt(r.At); i < len(a.Loops) && a.Loops[i].At-r.At < SameLoop {
			s.From = a.Loops[i].At
		}
		for i := a.LoopAt(r.At+r.For+silence) + 1; i < len(a.Loops) && s.Until == Forever; i++ {
			if a.Loops[i].Complete {
				s.Until = a.Loops[i].At
			}
		}
		if i, found := latest[r.VM]; found && spans[i].Until >= s.From {
			spans[i].Until = max(spans[i].Until, s.Until)
			continue
		}
		latest[r.VM], spans = len(spans), append(spans, s)
	}
	return spans
}

// A Change is a loop in which spans begin or end.
type Change struct {
	At         time.Duration
	Begin, End []Span
}

// Changes returns them in order of time. A node that is tainted already makes none.
func Changes(spans []Span) []Change {
	byTime := map[time.Duration]Change{}
	for _, s := range spans {
		if !s.Tainted {
			byTime[s.From] = Change{s.From, append(byTime[s.From].Begin, s), byTime[s.From].End}
			byTime[s.Until] = Change{s.Until, byTime[s.Until].Begin, append(byTime[s.Until].End, s)}
		}
	}
	delete(byTime, Forever)
	return slices.SortedFunc(maps.Values(byTime), func(a, b Change) int { return cmp.Compare(a.At, b.At) })
}
