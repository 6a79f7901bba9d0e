package fit

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
)

// An activity is what the autoscaler did, gathered from the remarks of a log or of a replay.
type activity struct {
	loops  []loop
	pools  []poolActivity
	starts []time.Duration
	// reloads has both the Reloaded and the ReloadFailed.
	reloads []history.Remark
	end     time.Duration
	// verbose says that it has the lines of -v 3, and so each call and its end.
	verbose bool
}

// A loop is an iteration, with those that follow it without a pause.
type loop struct {
	at, last             time.Duration
	begun, woken, tooNew bool
	awaits               bool // pods fit on nodes that are on their way
	complete             bool // it came as far as the search for unneeded nodes
	pods, unregistered   int
}

func (l *loop) waiting() bool { return l.pods > 0 || l.awaits || l.tooNew }

type poolActivity struct {
	sizes         []point // each change of the believed size, after its first value
	increases     []increase
	puts, deletes []call
	deleting      int // the highest id of the latest delete
	failedDeletes int
	// These are the pool's remarks on one topic each.
	renewals, backoffs, cleanups, absent, unneeded, removals, failedVMs, listFailures []history.Remark
}

type point struct {
	at    time.Duration
	value int
}

type increase struct {
	at            time.Duration
	loop          int
	from, to, max int
	awaits, toMin bool
}

// sameLoop is the longest silence within an iteration.
const sameLoop = 900 * time.Millisecond

func ofLoop(t history.Topic) bool {
	return history.Iteration <= t && t <= history.RemovingNode && !klog.IsSpan(t)
}

func newActivity(remarks []history.Remark, pools int) *activity {
	c := &activity{pools: make([]poolActivity, pools)}
	for _, r := range remarks {
		c.end = max(c.end, r.At)
		if ofLoop(r.Topic) {
			c.addToLoop(r)
		}
		switch r.Topic {
		case history.Starting:
			c.starts = append(c.starts, r.At)
		case history.Reloaded, history.ReloadFailed:
			c.reloads = append(c.reloads, r)
		case history.SizeKept, history.SizeRenewed:
			c.verbose = true
		}
		if r.Pool != history.NoPool {
			c.addToPool(&c.pools[r.Pool], r)
		}
	}
	return c
}

func (c *activity) addToLoop(r history.Remark) {
	if n := len(c.loops); n == 0 || r.At-c.loops[n-1].last > sameLoop && !c.loops[n-1].continuesWith(r) {
		c.loops = append(c.loops, loop{at: r.At})
	}
	l := &c.loops[len(c.loops)-1]
	if !l.begun && r.At-l.at < sameLoop { // the line that names its trigger comes a little before
		l.at, l.begun = r.At, r.Topic > history.Woken
	}
	switch l.last = r.At; r.Topic {
	case history.Woken:
		l.woken = true
	case history.Unregistered:
		l.unregistered = r.Count
	case history.PodsAwaitNodes:
		l.awaits = true
	case history.PodsTooNew:
		l.tooNew, l.complete = true, true
	case history.NoPods, history.NoOption:
		l.complete = true
	case history.PodsNeedNodes:
		l.pods = cmp.Or(l.pods, r.Count)
	}
}

// continuesWith reports whether a remark after a silence belongs to a slow iteration.
func (l *loop) continuesWith(r history.Remark) bool {
	return r.At-l.at < 4*time.Second && r.Topic > history.Woken && !l.complete || r.Topic == history.RemovingNode && l.complete
}

func (c *activity) addToPool(p *poolActivity, r history.Remark) {
	switch r.Topic {
	case history.SizeKept:
		p.believe(r.At, r.Size)
	case history.SizeRenewed:
		if r.From != -1 {
			p.believe(r.At, r.From)
		}
		p.believe(r.At, r.Size)
		p.renewals = append(p.renewals, r)
	case history.Growing, history.GrowingToMin:
		c.addIncrease(p, r)
	case history.BackingOff:
		p.backoffs = append(p.backoffs, r)
	case history.DeletingFailed:
		p.cleanups = append(p.cleanups, r)
	case history.DeletingAbsent:
		p.absent = append(p.absent, r)
	case history.Unneeded:
		p.unneeded = append(p.unneeded, r)
	case history.RemovingNode:
		// Two lines tell of each.
		if !slices.ContainsFunc(between(p.removals, r.At-sameLoop, forever), func(o history.Remark) bool { return o.VM == r.VM }) {
			p.removals = append(p.removals, r)
		}
	case history.VMFailed:
		p.failedVMs = append(p.failedVMs, r)
	case history.VMListFailed:
		p.listFailures = append(p.listFailures, r)
	case history.PutAccepted, history.PutRefused:
		p.puts = append(p.puts, newCall(r, r.Topic == history.PutRefused))
	case history.DeleteAccepted, history.DeleteRefused:
		r.VM = max(r.VM, p.deleting) // some releases name the ids only in the line before
		p.deletes = append(p.deletes, newCall(r, r.Topic == history.DeleteRefused))
	case history.DeleteFailed:
		p.failedDeletes++
	case history.Deleting:
		p.deleting = r.VM
	}
}

func (p *poolActivity) believe(at time.Duration, size int) {
	if n := len(p.sizes); n == 0 || p.sizes[n-1].value != size {
		p.sizes = append(p.sizes, point{at, size})
	}
}

// addIncrease takes the line that sets the size only where the plan's is missing.
func (c *activity) addIncrease(p *poolActivity, r history.Remark) {
	n, loop := len(p.increases), len(c.loops)-1
	if r.From == klog.Unknown {
		if n > 0 && p.increases[n-1].to == r.Size && r.At-p.increases[n-1].at < time.Minute {
			return
		}
		if r.From = r.Size - 1; len(p.sizes) > 0 {
			r.From = min(r.From, p.sizes[len(p.sizes)-1].value)
		}
	}
	p.increases = append(p.increases, increase{r.At, loop, r.From, r.Size, r.Max, c.loops[loop].awaits, r.Topic == history.GrowingToMin})
}

// sizesOfLoops returns the changes of the size with which each loop ends. Which sizes
// are logged between two loops, while deletes run side by side, is a matter of chance.
func (c *activity) sizesOfLoops(p *poolActivity) (changes []point) {
	if len(p.sizes) == 0 {
		return nil
	}
	size := p.sizes[0].value
	for i, s := range p.sizes {
		l := c.loopAt(s.at)
		if l < len(c.loops) && s.value != size && (i+1 == len(p.sizes) || c.loopAt(p.sizes[i+1].at) > l) {
			size, changes = s.value, append(changes, point{c.loops[l].at, s.value})
		}
	}
	return changes
}

// sizeAt returns the believed size just before an instant, as far as it is known.
func (p *poolActivity) sizeAt(at time.Duration) int {
	i, _ := slices.BinarySearchFunc(p.sizes, at, func(s point, at time.Duration) int { return cmp.Compare(s.at, at) })
	if len(p.sizes) == 0 {
		return klog.Unknown
	}
	return p.sizes[max(i-1, 0)].value
}

// loopAt returns the index of the first loop that has not ended by an instant.
func (c *activity) loopAt(at time.Duration) int {
	i, _ := slices.BinarySearchFunc(c.loops, at-sameLoop, func(l loop, at time.Duration) int { return cmp.Compare(l.last, at) })
	return i
}

// between returns the remarks from one instant until just before another.
func between(remarks []history.Remark, from, until time.Duration) []history.Remark {
	index := func(at time.Duration) int {
		i, _ := slices.BinarySearchFunc(remarks, at, func(r history.Remark, at time.Duration) int { return cmp.Compare(r.At, at) })
		return i
	}
	return remarks[index(from):index(max(from, until))]
}

// An unneededSpan is the time for which one node was unneeded.
type unneededSpan struct {
	node        int
	from, until time.Duration // until is when a loop first missed it
	last        time.Duration
}

func (c *activity) unneededSpans(p *poolActivity) []unneededSpan {
	spans := make([]unneededSpan, 0, len(p.unneeded))
	latest := map[int]int{}
	for _, r := range p.unneeded {
		s := unneededSpan{node: r.VM, from: r.At, last: r.At + r.For, until: forever}
		if i := c.loopAt(r.At); i < len(c.loops) && c.loops[i].at-r.At < sameLoop {
			s.from = c.loops[i].at
		}
		for i := c.loopAt(s.last) + 1; i < len(c.loops) && s.until == forever; i++ {
			if c.loops[i].complete {
				s.until = c.loops[i].at
			}
		}
		if i, found := latest[r.VM]; found && spans[i].until >= s.from {
			spans[i].last, spans[i].until = max(spans[i].last, s.last), max(spans[i].until, s.until)
			continue
		}
		latest[r.VM], spans = len(spans), append(spans, s)
	}
	return spans
}
