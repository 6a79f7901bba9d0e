package check

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// side is the way in which a believed size departs from the VMs that are not being deleted.
type side bool

const (
	tooLow  side = false
	tooHigh side = true
)

func (s side) holds(state history.PoolState) bool {
	if s == tooHigh {
		return state.CurSize > staying(state)
	}
	return state.CurSize < staying(state)
}

// drift is how a believed size came to be wrong. Two things can part it from
// Azure: a change of the size that Azure did not share, and a change in Azure
// that the size did not follow. Only the first has a Cause link, so the second
// is looked for in the time for which the samples show the two apart.
type drift struct {
	h    *history.History
	pool int
	side side
	interval
	// changes are those of the size that still bore on it, newest first.
	changes []history.Ref
	// missed are the calls and evictions of which it knew nothing, and the bad reads that kept it so.
	missed []history.Ref
}

// driftBehind explains the size on which the autoscaler based a call.
func driftBehind(h *history.History, c *history.Call) drift {
	if c.API == history.DeleteInstances {
		return driftOf(h, c.Pool, c.Size, c.At, tooHigh)
	}
	// While a PUT is on its way, a read can put the size right without helping it.
	size := c.Size
	if d := decisionOf(h, c.Cause); d != nil {
		for r, change := range sizesBack(h, c.Size) {
			if change.To == c.Capacity-d.Nodes {
				size = r
				break
			}
			if change.At < d.At {
				break
			}
		}
	}
	return driftOf(h, c.Pool, size, c.At, tooLow)
}

// driftOf explains the size that a change gave, as it stood at the instant.
func driftOf(h *history.History, pool int, size history.Ref, at time.Duration, s side) drift {
	d := drift{h: h, pool: pool, side: s, interval: interval{tick.Floor(at), at}}
	if size.Table != history.Sizes {
		// A provider that keeps no size reads it shortly before it writes.
		d.findMissed(d.from - time.Minute)
		return d
	}
	d.reachBack(at)
	var listAge time.Duration
	for r, c := range sizesBack(h, size) {
		call := callOf(h, c.Cause)
		if c.At < d.from && (call == nil || call.Ends < d.from) {
			break
		}
		d.changes = append(d.changes, r)
		if call == nil {
			// A read wipes out what came before, but it may be of a list that is a life old.
			if capacity, _ := azureAt(h, c.Entry); !isFirstSize(h, c) || c.To != capacity {
				listAge = h.Pools[pool].SizeLife
			}
			break
		}
		// Until the reply comes, Azure is ahead of the size, which can hide the gap.
		d.reachBack(call.At)
	}
	// Before its first read, a process has no size that could be wrong.
	for _, c := range sizesBack(h, size) {
		if isFirstSize(h, c) {
			d.from = max(d.from, tick.Floor(c.At))
			break
		}
	}
	if d.miscounted() {
		listAge = d.from // the call that began it can be any age
	}
	d.findMissed(d.from - listAge)
	return d
}

// reachBack takes in the time for which the size had been wrong just before the instant's second.
func (d *drift) reachBack(at time.Duration) {
	if at = tick.Floor(at); at > d.from {
		return
	}
	samples := d.h.Pools[d.pool].Samples
	for i := sampleAt(samples, at-1); i >= 0 && d.side.holds(samples[i].PoolState); i-- {
		d.from = samples[i].At
	}
}

// end returns when the size stopped being wrong, which may be long after the instant explained.
func (d *drift) end() time.Duration {
	samples := d.h.Pools[d.pool].Samples
	for _, s := range samples[max(0, sampleAt(samples, d.until)):] {
		if !d.side.holds(s.PoolState) {
			return max(s.At, d.until)
		}
	}
	return max(d.h.End, d.until)
}

func (d *drift) findMissed(from time.Duration) {
	h := d.h
	counted := map[history.Ref]bool{}
	for _, r := range d.changes {
		counted[h.Sizes[r.Index].Cause] = true
	}
	within := func(e history.Entry, until time.Duration) bool {
		return (e.Pool == d.pool || e.Pool == history.NoPool) && e.At <= d.until && until >= from
	}
	for i := range h.Calls {
		c, r := &h.Calls[i], ref(history.Calls, i)
		if c.At > d.until {
			break
		}
		if !within(c.Entry, max(c.At, c.Ends)) || counted[r] {
			continue
		}
		// What a PUT adds shows at once, however long its operation runs.
		if vms, _ := d.moves(c); vms > 0 && (c.At >= from || c.Creates == 0 || d.side == tooHigh) {
			d.missed = append(d.missed, r)
		}
	}
	for i, in := range h.Inputs {
		if in.Kind == history.Evict && d.side == tooHigh && within(in.Entry, in.At) {
			d.missed = append(d.missed, ref(history.Inputs, i))
		}
	}
	for i, r := range h.BadReads {
		if r.API <= history.GetScaleSet && (r.At >= d.from || !d.keepsSize()) && within(r.Entry, r.At) {
			d.missed = append(d.missed, ref(history.BadReads, i))
		}
	}
	d.missed = append(d.missed, spansDuring(h, d.interval, func(s *history.Span) bool {
		// Over a long time, slow reads of another pool count too: they hold up the one loop.
		return s.Kind == history.Blind && (within(s.Entry, s.Until) || d.length() > 3*h.Pools[d.pool].SizeLife)
	})...)
}

// moves returns by how many VMs a call that the size did not follow took Azure
// away from it, and the name for that.
func (d *drift) moves(c *history.Call) (vms int, cause string) {
	failed := c.Outcome == history.Failed && c.Ends <= d.until
	switch {
	case d.side == tooLow && failed && c.Removes > 0:
		return c.Removes, causeFailingDeletes
	case d.side == tooLow:
		vms, cause = c.Creates, causeStaleAfterScaleUp
	case failed && c.Creates > 0:
		return c.Creates, causeFailedScaleUp
	case failed && len(c.IDs) == 1:
		return 0, ""
	default:
		vms, cause = c.Removes, causeStaleAfterDeletes
	}
	switch {
	case c.By != history.Autoscaler && d.side == tooLow:
		cause = causeOutsideGrowth
	case c.By != history.Autoscaler:
		cause = causeOutsideShrink
	case c.Outcome == history.LostReply:
		cause = causeLostReply
	}
	return vms, cause
}

// retries returns the calls that were sent more than once during a long drift. Each
// holds its pool's lock, and the one loop waits for that, whichever pool it is.
func (d *drift) retries() (rows []history.Ref) {
	if d.length() <= 3*d.h.Pools[d.pool].SizeLife {
		return nil
	}
	refused := map[history.Ref]history.Ref{} // by decision
	for i, c := range d.h.Calls {
		if c.At > d.until {
			break
		}
		if earlier, again := refused[c.Cause]; again && c.At >= d.from && c.At > d.h.Entry(earlier).At {
			rows = append(rows, earlier, ref(history.Calls, i))
		}
		if c.Outcome == history.Rejected && c.Cause.Table == history.Decisions {
			refused[c.Cause] = ref(history.Calls, i)
		}
	}
	return rows
}

// subtracted reports whether the size was lowered for a delete while it was wrong.
func (d *drift) subtracted() bool {
	return slices.ContainsFunc(d.changes, func(r history.Ref) bool {
		c := &d.h.Sizes[r.Index]
		return c.Reason == history.SizeAfterDelete && c.At >= d.from
	})
}

// unread reports whether reads failed, lied or were slow at some time of the interval.
func (d *drift) unread(during interval) bool {
	return slices.ContainsFunc(d.missed, func(r history.Ref) bool {
		return (r.Table == history.BadReads || r.Table == history.Spans) && d.h.Entry(r).At <= during.until && endOf(d.h, r) >= during.from
	})
}

func (d *drift) keepsSize() bool { return d.h.Size(d.pool).Table != history.None }

// miscounted reports whether Azure's own capacity was as far from its VMs as the size was.
func (d *drift) miscounted() bool {
	s := stateAt(d.h, d.pool, d.until-time.Second)
	if !d.keepsSize() {
		return false
	}
	if d.side == tooHigh {
		return s.Capacity > s.VMs && s.CurSize <= s.Capacity
	}
	return s.Capacity < staying(s) && s.CurSize >= s.Capacity
}

// frozen reports whether the size stood still and wrong for three of its lives, in
// which nothing kept the provider from reading it.
func (d *drift) frozen() bool {
	patience, until := 3*d.h.Pools[d.pool].SizeLife, d.until
	for _, r := range d.changes {
		at := d.h.Entry(r).At
		if until-max(at, d.from) > patience {
			break
		}
		until = at
	}
	still := interval{until - patience, tick.Floor(until) - 1}
	if !d.keepsSize() || still.from <= d.from || d.unread(still) {
		return false
	}
	// A call that the client retries holds its pool's lock, and the loop waits for that, whichever pool it is.
	if slices.ContainsFunc(d.h.Calls, func(c history.Call) bool {
		return still.from <= c.At && c.At <= still.until && (c.Outcome == history.LostReply || c.Outcome == history.Rejected)
	}) {
		return false
	}
	samples := d.h.Pools[d.pool].Samples
	samples = samples[sampleAt(samples, still.from) : sampleAt(samples, still.until)+1]
	return !slices.ContainsFunc(samples, func(s history.Sample) bool { return !offTrack(s.PoolState) || s.CurSize != samples[0].CurSize })
}

// cause returns the kind of cause that accounts for the most VMs of the drift.
func (d drift) cause() string {
	switch {
	case d.miscounted() && d.side == tooHigh:
		return causeFailedScaleUp
	case d.miscounted():
		return causeUncounted
	case d.frozen():
		return causeFrozenSize
	}
	h, parts := d.h, map[string]int{}
	for _, r := range d.changes {
		c := &h.Sizes[r.Index]
		call := callOf(h, c.Cause)
		switch {
		case c.Cause.Table == history.BadReads:
			return causeWrongRead
		case c.Reason == history.SizeUnsent:
			return causeFailedScaleUp
		case call != nil:
			if call.API == history.DeleteInstances && d.side == tooLow {
				parts[causeUnseenDeletes] += len(call.IDs) - call.Removes
			}
			if call.Outcome == history.Failed && call.Ends <= d.until {
				vms, cause := d.moves(call)
				parts[cause] += vms
			}
		}
	}
	for _, r := range d.missed {
		switch r.Table {
		case history.Calls:
			vms, cause := d.moves(callOf(h, r))
			parts[cause] += vms
		case history.Inputs:
			parts[causeOutsideShrink] += h.Inputs[r.Index].To
		case history.BadReads:
			if h.BadReads[r.Index].Lied && !d.keepsSize() {
				return causeWrongRead
			}
		}
	}
	return largest(parts)
}

func largest(parts map[string]int) string {
	// The autoscaler's own healthy calls are in most stories, and explain one only if nothing else does.
	for _, rank := range [][]string{
		{causeFailingDeletes, causeUnseenDeletes, causeLostReply, causeOutsideGrowth, causeOutsideShrink, causeFailedScaleUp},
		{causeStaleAfterDeletes, causeStaleAfterScaleUp},
	} {
		if cause := slices.MaxFunc(rank, func(a, b string) int { return parts[a] - parts[b] }); parts[cause] > 0 {
			return cause
		}
	}
	return causeOther
}
