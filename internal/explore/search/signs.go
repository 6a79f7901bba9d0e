package search

import (
	"math/bits"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A signature is a state that a run can reach, told so coarsely that there are a few thousand in all.
// Signatures know what the invariants measure, and no incident.
type signature struct {
	topic topic
	// figures are small numbers, whose meaning rests on the topic.
	figures [7]int8
	// heat counts the ways in which it is close to a violation.
	heat int8
	// rank is that of what the run needs, if the topic is ofCalm or ofFinding.
	rank  int8
	cause explain.Cause
}

// harm draws how much more may go wrong in a mutant. It keeps the calm runs calm, prolongs
// waits, and often tries for a finding with less.
func (s signature) harm(src generate.Source) generate.Harm {
	switch {
	case s.topic == ofWait, s.topic == ofStoppage,
		s.topic == ofFinding && !isAboutVMs(s.invariant()) && src.IntN(2) == 0:
		return generate.LastingHarm
	case s.topic != ofCalm && (s.topic != ofFinding || src.IntN(2) == 0):
		return generate.AnyHarm
	case s.rank == int8(NoFault.rank()) && src.IntN(5) < 3:
		return generate.OneHarm
	}
	return generate.NoHarm
}

// invariant returns the one that broke, if the topic is ofFinding.
func (s signature) invariant() scenarios.Invariant { return scenarios.Invariants()[s.figures[0]] }

func indexOf(name scenarios.Invariant) int { return slices.Index(scenarios.Invariants(), name) }

// isAboutVMs is true of the invariants that break without a long wait.
func isAboutVMs(name scenarios.Invariant) bool {
	return indexOf(name) <= indexOf(scenarios.NoUndrainedLoss)
}

const maxHeat = 9

// A topic is what a signature describes.
type topic uint8

const (
	ofSubtraction topic = iota
	ofWrite
	ofDrift
	ofDelete
	ofWait
	ofStoppage
	ofBranch
	// ofCalm is a write, a drift or a delete again, in a run that has at most one ordinary fault.
	ofCalm
	ofFinding
	topics
)

// leadsTo has the topics in which a run shows that it comes close to breaking an invariant.
var leadsTo = map[scenarios.Invariant][]topic{
	scenarios.SizeNotBelowMin:      {ofSubtraction, ofSubtraction, ofSubtraction},
	scenarios.SizeTracksCapacity:   {ofDrift},
	scenarios.ScaleUpNeverShrinks:  {ofDrift, ofWrite},
	scenarios.CapacityWithinBounds: {ofDrift, ofWrite},
	scenarios.NoUndrainedLoss:      {ofDelete},
	scenarios.PodsGetNodes:         {ofWait, ofWait},
	scenarios.AutoscalerStaysUp:    {ofStoppage},
}

// A sighting is a signature, and where in its run it showed.
type sighting struct {
	signature
	at   time.Duration
	pool int
}

// observer lists the signatures of one run.
type observer struct {
	h    *history.History
	seen []sighting
}

// see notes a signature with these figures, unless the run has shown it before.
func (o *observer) see(sig signature, e history.Entry, figures ...int) {
	s := sighting{sig, e.At, e.Pool}
	for i, n := range figures {
		s.figures[i] = int8(n)
	}
	for i := range o.seen {
		if o.seen[i].signature == s.signature {
			return
		}
	}
	o.seen = append(o.seen, s)
}

func within(n, lo, hi int) int { return min(max(n, lo), hi) }

// magnitude grows by one each time that a time doubles.
func magnitude(t, unit time.Duration) int { return bits.Len64(uint64(max(t, 0) / unit)) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (o *observer) observe(p play) {
	findings := p.found
	o.writes()
	o.drifts()
	o.deletes()
	rank := int8(needs(p.troubles).rank())
	if rank < int8(MoreThan.rank()) {
		for _, s := range o.seen {
			s.figures[len(s.figures)-1], s.topic, s.rank = int8(s.topic), ofCalm, rank
			o.seen = append(o.seen, s)
		}
	}
	o.subtractions()
	if !slices.ContainsFunc(findings, func(f found) bool { return f.Invariant == scenarios.PodsGetNodes }) {
		o.waits()
	}
	o.stoppages()
	o.branches()
	for _, f := range findings {
		sig := signature{topic: ofFinding, cause: f.Cause, rank: rank}
		o.see(sig, history.Entry{At: f.at, Pool: f.pool}, indexOf(f.Invariant))
	}
}

// subtractions: where the provider's own bookkeeping left the size, against the min and against the
// truth, and what came between the main loop's decision and the subtraction.
func (o *observer) subtractions() {
	for i := range o.h.Sizes {
		c := &o.h.Sizes[i]
		call := o.h.Call(c.Cause)
		if call == nil || c.To >= c.From {
			continue
		}
		state, d, least := o.h.StateAt(c.Pool, c.At), o.h.Decision(call.Cause), o.h.BoundsFor(c.Entry).Min
		spare, gap := within(c.To-least, -1, 1), within(c.To-int(state.Staying()), -1, 1)
		moved, late := within(c.From-d.Target, -1, 1), min(magnitude(c.At-d.At, 15*time.Second), 3)
		batch, heat := bit(c.From-c.To > 1), 0
		if spare >= 0 {
			heat = bit(spare == 0 && least > 0) + bit(gap < 0) + bit(moved < 0) + min(late, 2) + 4*batch
		}
		o.see(signature{topic: ofSubtraction, heat: int8(heat)}, c.Entry, spare, bit(least > 0),
			gap, moved, late, batch, bit(call.Troubled()))
	}
}

// writes: what the autoscaler sent, how wrong its size was then, and how close the pool came to its min.
func (o *observer) writes() {
	for i := range o.h.Calls {
		c := &o.h.Calls[i]
		d := o.h.Decision(c.Cause)
		if d == nil {
			continue
		}
		deleting := int(o.h.StateAt(c.Pool, c.At-time.Second).Deleting)
		o.see(signature{topic: ofWrite}, c.Entry, int(c.API), int(c.Outcome), int(d.Kind),
			within(d.Target-c.StayingBefore(), -1, 1),
			within(c.Active()-o.h.BoundsFor(c.Entry).Min, -1, 1), bit(deleting > 0))
	}
}

// drifts: why the believed size was wrong, which way, by how much and for how long.
func (o *observer) drifts() {
	const most = 6 // in each pool; to explain one is slow
	for pool := range o.h.Pools {
		samples, explained := o.h.Pools[pool].Samples, 0
		side := func(i int) int {
			if i == len(samples) || samples[i].CurSize == history.NoSize {
				return 0
			}
			return within(int(samples[i].CurSize-samples[i].Staying()), -1, 1)
		}
		for from, to := 0, 1; from < len(samples) && explained < most; from, to = to, to+1 {
			if side(from) == 0 {
				continue
			}
			for side(to) == side(from) {
				to++
			}
			until := o.h.End
			if to < len(samples) {
				until = samples[to].At
			}
			first, last := &samples[from], &samples[to-1]
			if until-first.At < 5*time.Second {
				continue
			}
			explained++
			o.see(signature{topic: ofDrift, cause: explain.DriftAt(o.h, pool, until-time.Second).Cause()},
				history.Entry{At: last.At, Pool: pool},
				side(from), min(magnitude(until-first.At, 40*time.Second), 4), bit(last.PendingPods > 0),
				within(int(last.CurSize-last.Staying()), -2, 2), bit(int(last.Staying()) <= o.h.Pools[pool].Min))
		}
	}
}

// deletes: VMs that are going, though their nodes are not tainted and could take pods.
func (o *observer) deletes() {
	for i := range o.h.Removals {
		r := &o.h.Removals[i]
		c := o.h.Call(r.Cause)
		if c == nil || r.By != history.Autoscaler {
			continue
		}
		last, kind := o.h.StateAt(r.Pool, r.At-time.Second), -1
		if d := o.h.Decision(c.Cause); d != nil {
			kind = int(d.Kind)
		}
		open := int(last.TaintedNodes) < len(r.IDs) && last.ReadyNodes > last.Staying()
		stopped := 0
		for _, s := range o.h.Spans {
			if s.StopsAutoscaler() && s.At < r.At && s.Until > c.At {
				stopped |= 1 << (s.Kind - history.Down)
			}
		}
		o.see(signature{topic: ofDelete}, c.Entry, kind, int(c.Outcome), bit(open), bit(r.Busy > 0), stopped)
	}
}

// waits: why the pods that waited longest did so.
func (o *observer) waits() {
	var longest *history.Wait
	for i := range o.h.Waits {
		if w := &o.h.Waits[i]; longest == nil || w.At-w.Since > longest.At-longest.Since {
			longest = w
		}
	}
	if longest == nil || longest.At-longest.Since < 15*time.Minute {
		return
	}
	hasRoom := func(pool int) bool { return !o.h.Pools[pool].IsFull(o.h.StateAt(pool, longest.At-time.Second)) }
	if o.h.End < 45*time.Minute || !slices.ContainsFunc(o.h.Workloads[longest.Workload].Pools, hasRoom) {
		return
	}
	reasons := explain.New(o.h).Wait(longest.Workload, period.Seconds(longest.Since, longest.At))
	length := min(int((longest.At-longest.Since)/(12*time.Minute)), 5)
	for i, r := range reasons[:min(len(reasons), 2)] {
		if c := r.Cause(); c != explain.PoolAtMax && c != explain.FitsNoPool && c != explain.Expendable {
			o.see(signature{topic: ofWait, cause: c}, history.Entry{At: longest.Since, Pool: r.Pool()}, length, i)
		}
	}
}

// stoppages: what kept the autoscaler from its work, and for how long.
func (o *observer) stoppages() {
	for i := range o.h.Spans {
		if s := &o.h.Spans[i]; s.Kind != history.Barred && s.Kind != history.Blind {
			o.see(signature{topic: ofStoppage}, s.Entry, int(s.Kind), int(s.Cause.Table),
				min(magnitude(min(s.Until, o.h.End)-s.At, 4*time.Minute), 4))
		}
	}
}

// branches: a run does not say when it took one, so they have no moment.
func (o *observer) branches() {
	for i, word := range o.h.Reached {
		for ; word != 0; word &= word - 1 {
			figures := [7]int8{int8(i), int8(bits.TrailingZeros64(word))}
			o.seen = append(o.seen, sighting{signature{topic: ofBranch, figures: figures}, o.h.End, 0})
		}
	}
}
