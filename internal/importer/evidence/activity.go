package evidence

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
)

// An Activity is what the autoscaler did, gathered from the remarks of a log or of a replay.
type Activity struct {
	Loops  []Loop
	Pools  []Pool
	Starts []time.Duration
	Exits  []Exit
	// Reloads are the lists of scale sets, also those that failed.
	Reloads []Read
	End     time.Duration
	// Verbose says that it has the lines of -v 3, and so each call and its end.
	Verbose bool
	// NamesPods says that it has the lines that tell whether pods need nodes.
	NamesPods bool
	// NamesDeletes says that it has the line of a delete's call, though perhaps no sizes.
	NamesDeletes bool

	// pending has the pods that the latest iteration named, and is open until another remark comes.
	pending []Pods
	open    bool
}

// An Exit is the last line of a process.
type Exit struct {
	At     time.Duration
	Reason history.ExitReason
	// Next is the index of the start that follows it. Times cannot tell, as a process may exit as it starts.
	Next int
}

// A Loop is an iteration, with those that follow it without a pause.
type Loop struct {
	// At is when it begins, and first and last are the times of its lines.
	At, first, last time.Duration
	// Pending are the pods that need new nodes in its first iteration.
	Pending []Pods
	// Found counts all pending pods, and Awaiting those that fit on nodes that are on their way. Few logs give these.
	Found, Awaiting int
	// Unregistered counts instances with no node, in its last iteration and in its first.
	Unregistered, FirstUnregistered int

	Woken, TooNew, Awaits, Unhealthy bool
	// WokenTwice says that pods woke a second iteration at once, as a burst of them does.
	WokenTwice bool
	// Complete says that it came as far as the search for unneeded nodes.
	Complete bool
	begun    bool
}

// Pods are so many of one workload.
type Pods struct {
	Workload int32
	Count    int
}

// Waiting reports whether the loop saw pending pods.
func (l *Loop) Waiting() bool { return len(l.Pending) > 0 || l.Awaits || l.TooNew }

// Blind reports whether the loop ended before it looked at the pods.
func (l *Loop) Blind() bool { return !l.Complete && !l.Waiting() }

// LongestBlindness returns the longest time in which every loop was blind.
func (a *Activity) LongestBlindness() (from, until time.Duration) {
	since := Forever
	note := func(end time.Duration) {
		if since != Forever && end-since > until-from {
			from, until = since, end
		}
	}
	for i := range a.Loops {
		if l := &a.Loops[i]; !l.Blind() {
			note(l.At)
			since = Forever
		} else {
			since = min(since, l.At)
		}
	}
	note(a.End)
	return from, until
}

// Pool is the activity in one.
type Pool struct {
	// Sizes has each change of the believed size, after its first value. So have Mins and Maxes for the bounds.
	Sizes, Mins, Maxes    []Point
	Renewals              []Renewal
	Increases             []Increase
	Puts, Deletes, Starts []Call
	// FailedDeletes counts the lines that end one, whether or not its beginning was seen.
	FailedDeletes             int
	ListFailures, GetFailures []Read
	// Cleanups and Absent count the VMs that were deleted as failed and as unregistered. Removals name nodes.
	Cleanups, Absent, Removals []Point
	// These are the pool's remarks on one topic each.
	Backoffs, Unneeded, Undrainable, FailedDrains, FailedVMs, Missing, AtMin, AtMax []history.Remark

	deleting                       Point // the highest id of the latest delete
	sent                           []Call
	putEnds, deleteEnds, startEnds []Call
}

// A Point is a number at an instant.
type Point struct {
	At    time.Duration
	Value int
}

// A Renewal is a size that was taken from Azure's list.
type Renewal struct {
	At       time.Duration
	From, To int
}

// A Read is a call that changes nothing. Life is how long a list of scale sets is good for, if the log says so.
type Read struct {
	At, Life time.Duration
	Failed   bool
	Status   int
	Code     string
}

// An Increase is a scale-up.
type Increase struct {
	At       time.Duration
	Loop     int
	From, To int
	// Capped says that it goes up to the max, so the pods may need more.
	Capped, ToMin bool
	Pending       []Pods
}

// SameLoop is the longest silence within an iteration.
const SameLoop = 900 * time.Millisecond

// Forever is later than any log ends.
const Forever = time.Duration(1 << 62)

func ofLoop(t history.Topic) bool {
	return history.Iteration <= t && t <= history.RemovingNode && !klog.IsSpan(t)
}

// add takes remarks in order of time. Spans may come after all others.
func (a *Activity) add(r *history.Remark) {
	a.End = max(a.End, r.At)
	if klog.IsSpan(r.Topic) {
		a.End = max(a.End, r.At+r.For)
	}
	if ofLoop(r.Topic) {
		a.addToLoop(r)
	}
	switch r.Topic {
	case history.Starting:
		a.Starts = append(a.Starts, r.At)
	case history.Exiting:
		a.Exits = append(a.Exits, Exit{r.At, r.Exit, len(a.Starts)})
	case history.Reloaded, history.ReloadFailed:
		a.Reloads = append(a.Reloads, readOf(r))
	case history.SizeKept, history.SizeRenewed:
		a.Verbose = true
	case history.Deleting:
		a.NamesDeletes = true
	}
	if r.Pool != history.NoPool && r.Pool < len(a.Pools) {
		a.addToPool(&a.Pools[r.Pool], r)
	}
}

func readOf(r *history.Remark) Read {
	return Read{r.At, r.For, r.Topic != history.Reloaded, r.Status, r.Code}
}

func (a *Activity) addToLoop(r *history.Remark) {
	if n := len(a.Loops); n == 0 || r.At-a.Loops[n-1].last > SameLoop && !a.Loops[n-1].continuesWith(r) {
		a.Loops, a.pending, a.open = append(a.Loops, Loop{At: r.At, first: r.At}), nil, false
	}
	l := &a.Loops[len(a.Loops)-1]
	if !l.begun && r.At-l.At < SameLoop { // the line that names its trigger comes a little before
		l.At, l.begun = r.At, r.Topic > history.Woken
	}
	isFirst := len(l.Pending) == 0 && !l.Complete // iteration of the loop
	switch l.last = r.At; r.Topic {
	case history.Iteration:
		l.Found = cmp.Or(l.Found, max(0, r.Count))
	case history.Woken:
		l.Woken, l.WokenTwice = true, l.Woken
	case history.Unregistered:
		if l.Unregistered = r.Count; isFirst {
			l.FirstUnregistered = r.Count
		}
	case history.Unhealthy:
		l.Unhealthy = true
	case history.PodsAwaitNodes:
		if isFirst {
			l.Awaits, l.Awaiting = true, max(l.Awaiting, r.Count)
		}
	case history.PodsTooNew:
		l.TooNew, l.Complete = true, true
	case history.NoPods, history.NoOption:
		l.Complete, a.NamesPods = true, true
	case history.PodsNeedNodes:
		a.addPods(l, r)
	}
	a.open = r.Topic == history.PodsNeedNodes
}

// addPods counts the pods that a log does not name as those that it named last.
func (a *Activity) addPods(l *Loop, r *history.Remark) {
	isFirst := len(l.Pending) == 0 || a.open && &l.Pending[0] == &a.pending[0]
	if a.NamesPods = true; !a.open {
		a.pending = nil
	}
	i := slices.IndexFunc(a.pending, func(p Pods) bool { return p.Workload == r.Workload })
	if r.Workload == klog.NoWorkload {
		i = len(a.pending) - 1
	}
	if i < 0 {
		i, a.pending = len(a.pending), append(a.pending, Pods{Workload: r.Workload})
	}
	if a.pending[i].Count += r.Count; isFirst {
		l.Pending = a.pending
	}
}

// continuesWith reports whether a remark after a silence belongs to a slow iteration.
func (l *Loop) continuesWith(r *history.Remark) bool {
	if l.Complete {
		return r.Topic == history.RemovingNode
	}
	return r.At-l.At < 4*time.Second && r.Topic > history.Woken
}

func (a *Activity) addToPool(p *Pool, r *history.Remark) {
	switch r.Topic {
	case history.SizeKept:
		change(&p.Sizes, r.At, r.Size)
	case history.SizeRenewed:
		if r.From != -1 {
			change(&p.Sizes, r.At, r.From)
		}
		change(&p.Sizes, r.At, r.Size)
		p.Renewals = append(p.Renewals, Renewal{r.At, r.From, r.Size})
	case history.Growing, history.GrowingToMin:
		change(&p.Maxes, r.At, r.Max)
		if a.addIncrease(p, r); r.Topic == history.GrowingToMin {
			change(&p.Mins, r.At, r.Size)
		}
	case history.Bounded:
		change(&p.Mins, r.At, r.Count)
		change(&p.Maxes, r.At, r.Max)
	case history.AtMin:
		change(&p.Mins, r.At, r.Count)
		p.AtMin = append(p.AtMin, *r)
	case history.AtMax:
		p.AtMax = append(p.AtMax, *r)
	case history.BackingOff:
		p.Backoffs = append(p.Backoffs, *r)
	case history.DeletingFailed:
		p.Cleanups = append(p.Cleanups, Point{r.At, r.Count})
	case history.DeletingAbsent:
		p.Absent = append(p.Absent, Point{r.At, r.Count})
	case history.RemovingNode: // two lines tell of each
		if !slices.ContainsFunc(Between(p.Removals, r.At-SameLoop, Forever), func(o Point) bool { return o.Value == r.VM }) {
			p.Removals = append(p.Removals, Point{r.At, r.VM})
		}
	case history.Unneeded:
		p.Unneeded = append(p.Unneeded, *r)
	case history.Undrainable:
		p.Undrainable = append(p.Undrainable, *r)
	case history.DrainFailed:
		p.FailedDrains = append(p.FailedDrains, *r)
	case history.VMFailed:
		p.FailedVMs = append(p.FailedVMs, *r)
	case history.SetMissing:
		p.Missing = append(p.Missing, *r)
	case history.VMListFailed:
		p.ListFailures = append(p.ListFailures, readOf(r))
	case history.GetFailed:
		p.GetFailures = append(p.GetFailures, readOf(r))
	default:
		p.addCall(r)
	}
}

func change(points *[]Point, at time.Duration, value int) {
	if n := len(*points); value != klog.Unknown && (n == 0 || (*points)[n-1].Value != value) {
		*points = append(*points, Point{at, value})
	}
}

// addIncrease takes the line that sets the size only where the plan's is missing.
func (a *Activity) addIncrease(p *Pool, r *history.Remark) {
	n, from := len(p.Increases), r.From
	if from == klog.Unknown {
		if n > 0 && p.Increases[n-1].To == r.Size && r.At-p.Increases[n-1].At < time.Minute {
			return
		}
		if from = r.Size - 1; len(p.Sizes) > 0 {
			from = min(from, p.Sizes[len(p.Sizes)-1].Value)
		}
	}
	p.Increases = append(p.Increases, Increase{
		At: r.At, Loop: len(a.Loops) - 1, From: from, To: r.Size,
		Capped: r.Size == r.Max, ToMin: r.Topic == history.GrowingToMin, Pending: a.pending,
	})
}

// SizesOfLoops returns the changes of the size with which each loop ends. Which sizes
// are logged between two loops, while deletes run side by side, is a matter of chance.
func (a *Activity) SizesOfLoops(p *Pool) (changes []Point) {
	if len(p.Sizes) == 0 {
		return nil
	}
	size := p.Sizes[0].Value
	for i, s := range p.Sizes {
		l := a.LoopAt(s.At)
		if l < len(a.Loops) && s.Value != size && (i+1 == len(p.Sizes) || a.LoopAt(p.Sizes[i+1].At) > l) {
			size, changes = s.Value, append(changes, Point{a.Loops[l].At, s.Value})
		}
	}
	return changes
}

// SizeAt returns the believed size just before an instant, or klog.Unknown.
func (p *Pool) SizeAt(at time.Duration) int {
	if len(p.Sizes) == 0 {
		return klog.Unknown
	}
	return p.Sizes[max(Index(p.Sizes, at)-1, 0)].Value
}

// AskedAt returns how many VMs the scale-up of an instant asked for.
func (p *Pool) AskedAt(at time.Duration) int {
	if i := Index(p.Increases, at+1); i > 0 {
		return max(1, p.Increases[i-1].To-p.Increases[i-1].From)
	}
	return 1
}

// LoopAt returns the index of the first loop that has not ended by an instant.
func (a *Activity) LoopAt(at time.Duration) int {
	i, _ := slices.BinarySearchFunc(a.Loops, at-SameLoop,
		func(l Loop, at time.Duration) int { return cmp.Compare(l.last, at) })
	return i
}

type timed interface{ time() time.Duration }

func (p Point) time() time.Duration    { return p.At }
func (r Renewal) time() time.Duration  { return r.At }
func (r Read) time() time.Duration     { return r.At }
func (g Increase) time() time.Duration { return g.At }
func (c Call) time() time.Duration     { return c.At }
func (e Exit) time() time.Duration     { return e.At }

// Index returns that of the first item at or after an instant.
func Index[T timed](list []T, at time.Duration) int {
	i, _ := slices.BinarySearchFunc(list, at, func(item T, at time.Duration) int {
		return cmp.Compare(item.time(), at)
	})
	return i
}

// Between returns the items from one instant until just before another.
func Between[T timed](list []T, from, until time.Duration) []T {
	return list[Index(list, from):Index(list, max(from, until))]
}

// A Listener gathers the activity of a replay.
type Listener struct {
	activity Activity
	spans    klog.Journal
}

// Listen returns a Listener for so many pools.
func Listen(pools int) *Listener { return &Listener{activity: Activity{Pools: make([]Pool, pools)}} }

// Hear takes the next remark.
func (l *Listener) Hear(r history.Remark) {
	if klog.IsSpan(r.Topic) {
		l.spans.Add(r)
	} else {
		l.activity.add(&r)
	}
}

// Activity ends the listening.
func (l *Listener) Activity() *Activity {
	for _, e := range l.spans.Entries() {
		r := e.Whole()
		l.activity.add(&r)
	}
	return &l.activity
}
