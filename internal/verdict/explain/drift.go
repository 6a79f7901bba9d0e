package explain

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Side is the way in which a believed size departs from the VMs that are not being deleted.
type Side bool

// The sides.
const (
	TooLow  Side = false
	TooHigh Side = true
)

func (s Side) holds(state history.PoolState) bool {
	if s == TooHigh {
		return state.CurSize > state.Staying()
	}
	return state.CurSize < state.Staying()
}

// Drift is how a believed size came to be wrong. Two things can part it from
// Azure: a change of the size that Azure did not share, and a change in Azure
// that the size did not follow. Only the first has a Cause link, so the second
// is looked for in the time for which the samples show the two apart.
type Drift struct {
	h    *history.History
	pool int
	side Side
	period.Period
	// changes are those of the size that still bore on it, newest first.
	changes []history.Ref
	// missed are the calls and evictions of which it knew nothing, and the bad reads that kept it so.
	missed []history.Ref
	// ofParked, if set, is what went wrong between the size and a target that leaves parked VMs out.
	ofParked Cause
}

// DriftBehind explains the size on which the autoscaler based a call.
func DriftBehind(h *history.History, c *history.Call) Drift {
	if c.API.ScalesDown() {
		d := DriftOf(h, c.Pool, c.Size, c.At, TooHigh)
		if c.API == history.Deallocate && d.Cause() == WrongSize {
			d.ofParked = ParkedMiscounted
		}
		return d
	}
	if leftOutParked(h, c) > 0 {
		return Drift{h: h, pool: c.Pool, Period: period.Of(c.At, c.At), ofParked: ParkedLeftOut}
	}
	// While a PUT is on its way, a read can put the size right without helping it.
	size := c.Size
	if d := h.Decision(c.Cause); d != nil {
		for r, change := range h.SizesBack(c.Size) {
			if change.To == c.Capacity-d.Nodes {
				size = r
				break
			}
			if change.At < d.At {
				break
			}
		}
	}
	return DriftOf(h, c.Pool, size, c.At, TooLow)
}

// DriftAt explains a size that was wrong at the end of a second.
func DriftAt(h *history.History, pool int, second time.Duration) Drift {
	end := tick.End(second)
	return DriftOf(h, pool, h.SizeAt(pool, end), end, Side(TooHigh.holds(h.StateAt(pool, second))))
}

// DriftOf explains the size that a change gave, as it stood at the instant.
func DriftOf(h *history.History, pool int, size history.Ref, at time.Duration, s Side) Drift {
	d := Drift{h: h, pool: pool, side: s, Period: period.Of(tick.Floor(at), at)}
	if size.Table != history.Sizes {
		// A provider that keeps no size reads it shortly before it writes.
		d.findMissed(d.From - time.Minute)
		return d
	}
	d.reachBack(at)
	var listAge time.Duration
	for r, c := range h.SizesBack(size) {
		call := h.Call(c.Cause)
		if c.At < d.From && (call == nil || call.Ends < d.From) {
			break
		}
		d.changes = append(d.changes, r)
		if call == nil {
			// A read wipes out what came before, but it may be of a list that is a life old.
			if capacity, _ := h.AzureAt(c.Entry); !h.IsFirstSize(c) || c.To != capacity {
				listAge = h.Pools[pool].SizeLife
			}
			break
		}
		// Until the reply comes, Azure is ahead of the size, which can hide the gap.
		d.reachBack(call.At)
	}
	// Before its first read, a process has no size that could be wrong.
	for _, c := range h.SizesBack(size) {
		if h.IsFirstSize(c) {
			d.From = max(d.From, tick.Floor(c.At))
			break
		}
	}
	if d.miscounted() {
		listAge = d.From // the call that began it can be any age
	}
	d.findMissed(d.From - listAge)
	return d
}

// reachBack takes in the time for which the size had been wrong just before the instant's second.
func (d *Drift) reachBack(at time.Duration) {
	if at = tick.Floor(at); at > d.From {
		return
	}
	samples := d.h.Pools[d.pool].Samples
	for i := d.h.Pools[d.pool].SampleAt(at - 1); i >= 0 && d.side.holds(samples[i].PoolState); i-- {
		d.From = samples[i].At
	}
}

// end returns when the size stopped being wrong, which may be long after the instant explained.
func (d *Drift) end() time.Duration {
	samples := d.h.Pools[d.pool].Samples
	for _, s := range samples[max(0, d.h.Pools[d.pool].SampleAt(d.Until)):] {
		if !d.side.holds(s.PoolState) {
			return max(s.At, d.Until)
		}
	}
	return max(d.h.End, d.Until)
}

func (d *Drift) findMissed(from time.Duration) {
	h := d.h
	counted := map[history.Ref]bool{}
	for _, r := range d.changes {
		counted[h.Sizes[r.Index].Cause] = true
	}
	within := func(e history.Entry, until time.Duration) bool {
		return (e.Pool == d.pool || e.Pool == history.NoPool) && e.At <= d.Until && until >= from
	}
	for i := range h.Calls {
		c, r := &h.Calls[i], history.Calls.Row(i)
		if c.At > d.Until {
			break
		}
		if !within(c.Entry, max(c.At, c.Ends)) || counted[r] {
			continue
		}
		// What a PUT adds shows at once, however long its operation runs.
		if vms, _ := d.moves(c); vms > 0 && (c.At >= from || c.Creates == 0 || d.side == TooHigh) {
			d.missed = append(d.missed, r)
		}
	}
	for i, in := range h.Inputs {
		if in.Kind == history.Evict && d.side == TooHigh && within(in.Entry, in.At) {
			d.missed = append(d.missed, history.Inputs.Row(i))
		}
	}
	for i, r := range h.BadReads {
		if r.API <= history.GetScaleSet && (r.At >= d.From || !d.keepsSize()) && within(r.Entry, r.At) {
			d.missed = append(d.missed, history.BadReads.Row(i))
		}
	}
	d.missed = append(d.missed, d.Spans(h, func(s *history.Span) bool {
		return s.Kind == history.Blind && (within(s.Entry, s.Until) || d.Length() > 3*h.Pools[d.pool].SizeLife)
	})...)
}

// moves returns by how many VMs a call that the size did not follow took Azure
// away from it, and the name for that.
func (d *Drift) moves(c *history.Call) (vms int, cause Cause) {
	failed := c.Outcome == history.Failed && c.Ends <= d.Until
	switch {
	case d.side == TooLow && failed && c.Removes > 0:
		return c.Removes, FailingDeletes
	case d.side == TooLow:
		vms, cause = c.Creates, StaleAfterScaleUp
	case failed && c.Creates > 0:
		return c.Creates, FailedScaleUp
	case failed && len(c.IDs) == 1:
		return 0, ""
	default:
		vms, cause = c.Removes, StaleAfterDeletes
	}
	switch {
	case c.By != history.Autoscaler && d.side == TooLow:
		cause = OutsideGrowth
	case c.By != history.Autoscaler:
		cause = OutsideShrink
	case c.Outcome == history.LostReply:
		cause = LostReply
	}
	return vms, cause
}

// retries returns the calls that were sent more than once during a long drift. Each
// holds its pool's lock, and the one loop waits for that, whichever pool it is.
func (d *Drift) retries() (rows []history.Ref) {
	if d.Length() <= 2*d.h.Pools[d.pool].SizeLife { // the lives of the list and of the size explain that much
		return nil
	}
	refused := map[history.Ref]history.Ref{} // by decision
	for i, c := range d.h.Calls {
		if c.At > d.Until {
			break
		}
		if earlier, again := refused[c.Cause]; again && c.At >= d.From && c.At > d.h.Entry(earlier).At {
			rows = append(rows, earlier, history.Calls.Row(i))
		}
		if c.Outcome == history.Rejected && c.Cause.Table == history.Decisions {
			refused[c.Cause] = history.Calls.Row(i)
		}
	}
	return rows
}

// subtracted reports whether the size was lowered for a delete while it was wrong.
func (d *Drift) subtracted() bool {
	return slices.ContainsFunc(d.changes, func(r history.Ref) bool {
		c := &d.h.Sizes[r.Index]
		return c.Reason == history.SizeAfterDelete && c.At >= d.From
	})
}

// unread reports whether reads failed, lied or were slow at some time of the interval.
func (d *Drift) unread(during period.Period) bool {
	return slices.ContainsFunc(d.missed, func(r history.Ref) bool {
		return (r.Table == history.BadReads || r.Table == history.Spans) && d.h.Entry(r).At <= during.Until && d.h.Until(r) >= during.From
	})
}

func (d *Drift) keepsSize() bool { return d.h.Size(d.pool).Table != history.None }

// miscounted reports whether Azure's own capacity was as far from its VMs as the size was.
func (d *Drift) miscounted() bool {
	s := d.h.StateAt(d.pool, d.Until-time.Second)
	if !d.keepsSize() {
		return false
	}
	if d.side == TooHigh {
		return s.Capacity > s.VMs && s.CurSize <= s.Capacity
	}
	return s.Capacity < s.Staying() && s.CurSize >= s.Capacity
}

// frozen reports whether the size stood still and wrong for three of its lives, in
// which nothing kept the provider from reading it.
func (d *Drift) frozen() bool {
	patience, until := 3*d.h.Pools[d.pool].SizeLife, d.Until
	for _, r := range d.changes {
		at := d.h.Entry(r).At
		if until-max(at, d.From) > patience {
			break
		}
		until = at
	}
	still := period.Of(until-patience, tick.Floor(until)-1)
	if !d.keepsSize() || still.From <= d.From || d.unread(still) {
		return false
	}
	// A call that the client retries holds its pool's lock, and the loop waits for that, whichever pool it is.
	if slices.ContainsFunc(d.h.Calls, func(c history.Call) bool {
		return still.From <= c.At && c.At <= still.Until && (c.Outcome == history.LostReply || c.Outcome == history.Rejected)
	}) {
		return false
	}
	samples := d.h.Pools[d.pool].Samples
	samples = samples[d.h.Pools[d.pool].SampleAt(still.From) : d.h.Pools[d.pool].SampleAt(still.Until)+1]
	return !slices.ContainsFunc(samples, func(s history.Sample) bool {
		return !s.SizeIsWrong() || s.CurSize != samples[0].CurSize
	})
}

// Cause returns the kind of cause that accounts for the most VMs of the drift.
func (d Drift) Cause() Cause {
	switch {
	case d.ofParked != "":
		return d.ofParked
	case d.miscounted() && d.side == TooHigh:
		return FailedScaleUp
	case d.miscounted():
		return Uncounted
	case d.frozen():
		return FrozenSize
	}
	h, parts := d.h, map[Cause]int{}
	for _, r := range d.changes {
		c := &h.Sizes[r.Index]
		call := h.Call(c.Cause)
		switch {
		case c.Cause.Table == history.BadReads:
			return WrongRead
		case c.Reason == history.SizeUnsent:
			return FailedScaleUp
		case call != nil:
			if call.API == history.DeleteInstances && d.side == TooLow {
				parts[UnseenDeletes] += len(call.IDs) - call.Removes
			}
			if call.Outcome == history.Failed && call.Ends <= d.Until {
				vms, cause := d.moves(call)
				parts[cause] += vms
			}
		}
	}
	for _, r := range d.missed {
		switch r.Table {
		case history.Calls:
			vms, cause := d.moves(h.Call(r))
			parts[cause] += vms
		case history.Inputs:
			parts[OutsideShrink] += h.Inputs[r.Index].To
		case history.BadReads:
			if h.BadReads[r.Index].Lied && !d.keepsSize() {
				return WrongRead
			}
		}
	}
	return largest(parts)
}

func largest(parts map[Cause]int) Cause {
	// The autoscaler's own healthy calls are in most stories, and explain one only if nothing else does.
	for _, rank := range [][]Cause{
		{FailingDeletes, UnseenDeletes, LostReply, OutsideGrowth, OutsideShrink, FailedScaleUp},
		{StaleAfterDeletes, StaleAfterScaleUp},
	} {
		if cause := slices.MaxFunc(rank, func(a, b Cause) int { return parts[a] - parts[b] }); parts[cause] > 0 {
			return cause
		}
	}
	return WrongSize
}
