// Package evidence is what a log shows, with no guess at its causes: the loops, the
// calls and what came of them, the sizes, and the pods and nodes that it names.
package evidence

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
)

// MaxSpan is how much of a log is used.
const MaxSpan = 30 * 24 * time.Hour

// A Timeline is a log on the regular beat of a replay.
type Timeline struct {
	Pace
	// Cut says that the log is longer than MaxSpan.
	Cut bool

	remarks []klog.Entry
	poolOf  []int
	pools   int
	moves   []move
}

// NewTimeline takes a log with at least one remark. PoolOf has, for each of its pools, an index
// below pools, or history.NoPool. The scan interval is measured unless it is stated.
func NewTimeline(log *klog.Log, poolOf []int, pools int, scan time.Duration, isStated bool) *Timeline {
	t := &Timeline{remarks: fromWholeIteration(log.Remarks), poolOf: poolOf, pools: pools}
	if i := slices.IndexFunc(t.remarks, func(r klog.Entry) bool { return r.At-t.remarks[0].At > MaxSpan }); i >= 0 {
		t.remarks, t.Cut = t.remarks[:i], true
	}
	loops := t.activity(0).Loops
	if t.Pace = measurePace(loops, scan, isStated); t.uneven {
		t.moves = alignLoops(loops, t.Period())
	}
	return t
}

// fromWholeIteration leaves out a log's first lines if they have one iteration's
// deletes without the line that says what they are for.
func fromWholeIteration(remarks []klog.Entry) []klog.Entry {
	begins := slices.IndexFunc(remarks, func(r klog.Entry) bool {
		return ofLoop(r.Topic) || r.Topic == history.Starting
	})
	var deletes []int
	for i, r := range remarks[:max(begins, 0)] {
		if history.Deleting <= r.Topic && r.Topic <= history.DeleteRefused {
			deletes = append(deletes, i)
		}
	}
	if n := len(deletes); n > 0 && remarks[deletes[n-1]].At-remarks[deletes[0]].At < SameLoop {
		return remarks[deletes[n-1]+1:]
	}
	return remarks
}

// all yields the remarks with the scenario's pools, and their times counted from zero.
func (t *Timeline) all(zero time.Duration) iter.Seq[*history.Remark] {
	return func(yield func(*history.Remark) bool) {
		deleting, latest := 0, -Forever
		var r history.Remark
		for _, e := range t.remarks {
			if r = e.Whole(); r.Pool != history.NoPool {
				if r.Pool = t.poolOf[r.Pool]; r.Pool == history.NoPool {
					r.Topic = history.NoTopic
				}
			}
			switch {
			case r.Topic == history.Deleting:
				deleting = r.Pool
			case r.Pool == history.NoPool && r.Topic > history.Deleting: // its early wordings name no pool
				r.Pool = deleting
			}
			if klog.IsSpan(r.Topic) {
				r.For = max(0, t.aligned(r.At+r.For)-t.aligned(r.At))
			}
			latest = max(latest, t.aligned(r.At))
			if r.At = latest - zero; !yield(&r) {
				return
			}
		}
	}
}

func (t *Timeline) activity(zero time.Duration) *Activity {
	a := &Activity{Pools: make([]Pool, t.pools), End: -Forever}
	for r := range t.all(zero) {
		a.add(r)
	}
	return a
}

// Evidence is a log as seen from one origin, in the replay's time.
type Evidence struct {
	*Activity
	*Timeline
	Origin
	// From is when the log begins.
	From time.Duration
	// Explicit says that the log would show pods that wait for nodes on their way.
	Explicit bool
	// GrowTimes are those of the scale-ups of all pools.
	GrowTimes []time.Duration
	// Unneeded and Undrainable have the spans of each pool.
	Unneeded, Undrainable [][]Span
}

// From returns the evidence for a replay that begins at an origin.
func (t *Timeline) From(o Origin) *Evidence {
	e := &Evidence{Activity: t.activity(o.zero), Timeline: t, Origin: o}
	e.From = e.End
	for r := range t.all(o.zero) {
		if r.Topic != history.Unneeded {
			e.From = min(e.From, r.At)
		}
		e.Explicit = e.Explicit || r.Topic == history.PodsAwaitNodes || r.Topic == history.Reloaded
	}
	e.endCalls()
	for i := range e.Pools {
		p := &e.Pools[i]
		e.completeMins(p)
		for _, g := range p.Increases {
			e.GrowTimes = append(e.GrowTimes, g.At)
		}
		free, held := p.splitByFailedDrains(e.UnneededSpans(p))
		e.Unneeded, e.Undrainable = append(e.Unneeded, free), append(e.Undrainable,
			append(e.UndrainableSpans(p), held...))
	}
	slices.Sort(e.GrowTimes)
	return e
}

// completeMins sees that a min was raised if the pool had been left below it until an edit.
func (e *Evidence) completeMins(p *Pool) {
	if len(p.Mins) == 0 || len(p.Sizes) == 0 {
		return
	}
	isEdit := func(x Exit) bool { return x.Reason == history.PoolEdited && p.SizeAt(x.At) < p.Mins[0].Value }
	if slices.ContainsFunc(Between(e.Exits, -Forever, p.Mins[0].At), isEdit) {
		p.Mins = slices.Insert(p.Mins, 0, Point{e.From, min(1, p.Sizes[0].Value)})
	}
}

// InLog turns a time of the replay into one of the log's remarks.
func (e *Evidence) InLog(at time.Duration) time.Duration {
	at += e.zero
	i, _ := slices.BinarySearchFunc(e.moves, at+1, func(m move, at time.Duration) int {
		return cmp.Compare(m.at+m.by, at)
	})
	if i > 0 {
		at -= e.moves[i-1].by
	}
	return at
}

// Clock shows a time of the replay as the log does.
func (e *Evidence) Clock(at time.Duration) string { return klog.Clock(e.InLog(at)) }

// Work is roughly the steps that one replay takes.
func (e *Evidence) Work() int64 {
	perLoop, steps := int64(len(e.Pools)), int64(len(e.remarks))
	for i := range e.Pools {
		p, largest := &e.Pools[i], 0
		for _, s := range p.Sizes {
			largest = max(largest, s.Value)
		}
		perLoop += int64(largest / 20)
		for _, r := range p.Unneeded {
			steps += int64(r.For/e.Period()) / 4
		}
	}
	return 1 + steps + perLoop*int64(max(0, e.End)/e.Period())
}
