package evidence

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
)

// Ending is what came of a call.
type Ending uint8

// The endings.
const (
	Unseen Ending = iota // the log does not show its end
	Succeeded
	Failed
	Refused
)

// A Call is a PUT or a delete, and what came of it.
type Call struct {
	At, Took     time.Duration
	Ending       Ending
	VMs, Highest int
	// Parks says that a delete is a deallocation.
	Parks bool
	// Retried is for how long before its refusal, At, the client had been sending it.
	Retried time.Duration
	Failure
	name int // what the line at its end calls it
}

// Failure is what Azure said. If that names a Limit, it may give the numbers too; else they are klog.Unknown.
type Failure struct {
	Status                  int
	Code                    string
	Limit                   history.Limit
	Allowed, Used, Required int
}

func (p *Pool) addCall(r *history.Remark) {
	c := Call{
		At: r.At, VMs: r.Count, Highest: r.VM, name: r.Operation, Parks: r.Parks,
		Failure: Failure{r.Status, r.Code, r.Limit, r.Max, r.From, r.Size},
	}
	switch r.Topic {
	case history.PutRefused, history.DeleteRefused, history.StartRefused:
		c.Ending = Refused
	case history.PutFailed, history.DeleteFailed, history.StartFailed:
		c.Ending = Failed
	case history.PutDone, history.DeleteDone, history.StartDone:
		c.Ending = Succeeded
	}
	switch r.Topic {
	case history.PutAccepted, history.PutRefused:
		p.Puts = append(p.Puts, c)
	case history.PutDone, history.PutFailed:
		p.putEnds = append(p.putEnds, c)
	case history.StartAccepted, history.StartRefused:
		p.Starts = append(p.Starts, c)
	case history.StartDone, history.StartFailed:
		p.startEnds = append(p.startEnds, c)
	case history.Deleting:
		p.deleting = Point{r.At, r.VM}
	case history.DeleteSent:
		p.sent = append(p.sent, c)
	case history.DeleteAccepted, history.DeleteRefused:
		c.Highest = max(c.Highest, p.deleting.Value) // some releases name the ids only in the line before
		if c.Ending == Refused && p.deleting.At > 0 && c.At-p.deleting.At > 5*time.Second {
			c.Retried = c.At - p.deleting.At
		}
		p.Deletes = append(p.Deletes, c)
	case history.DeleteDone, history.DeleteFailed:
		if p.deleteEnds = append(p.deleteEnds, c); c.Ending == Failed {
			p.FailedDeletes++
		}
	}
}

func (c *Call) end(line Call) {
	c.Ending, c.Failure = line.Ending, line.Failure
	c.Took = (line.At - c.At + time.Second - 1).Truncate(time.Second)
}

// longestWatch is a little more than any release waits for an operation.
const longestWatch = 32 * time.Minute

// endCalls gives each call of a log its end.
func (a *Activity) endCalls() {
	for i := range a.Pools {
		if p := &a.Pools[i]; len(p.Deletes) == 0 {
			p.Deletes = p.sent
		}
	}
	if !a.Verbose {
		a.assumeCalls()
	}
	for i := range a.Pools {
		p := &a.Pools[i]
		a.endSeries(p.Puts, p.putEnds, false)
		a.endSeries(p.Deletes, p.deleteEnds, true)
		a.endSeries(p.Starts, p.startEnds, true)
		p.sent, p.putEnds, p.deleteEnds, p.startEnds = nil, nil, nil, nil
	}
}

// endSeries sorts calls by their names, where the log has both lines of each.
func (a *Activity) endSeries(calls, ends []Call, areNamed bool) {
	nameOf := func(c *Call) int {
		if areNamed && a.Verbose {
			return c.name
		}
		return klog.Unknown
	}
	begun, ended := map[int][]*Call{}, map[int][]Call{}
	for i := range calls {
		if c := &calls[i]; c.Ending != Refused {
			begun[nameOf(c)] = append(begun[nameOf(c)], c)
		}
	}
	for _, c := range ends {
		ended[nameOf(&c)] = append(ended[nameOf(&c)], c)
	}
	for name, list := range begun { // no series touches another, so their order is of no account
		if a.Verbose {
			a.pair(list, ended[name], areNamed)
		} else {
			pairFailures(list, ended[name])
		}
	}
}

// pair takes operations of one name to end in the order in which they began. Among
// deletes that overlap, those that fail are taken to have begun first.
func (a *Activity) pair(calls []*Call, ends []Call, failuresFirst bool) {
	var open []*Call
	var seen []Call
	settle := func() {
		if failuresFirst {
			slices.SortStableFunc(seen, func(a, b Call) int { return cmp.Compare(b.Ending, a.Ending) })
		}
		for _, r := range seen {
			if i := slices.IndexFunc(open, func(o *Call) bool { return o.Ending == Unseen }); i >= 0 &&
				open[i].At <= r.At {
				open[i].end(r)
				open = open[i+1:]
			}
		}
		open, seen = nil, nil
	}
	for _, r := range ends {
		for ; len(calls) > 0 && calls[0].At < r.At; calls = calls[1:] {
			open = append(open, calls[0])
		}
		// The end of one that began before a restart, or too long ago, will never be logged.
		if lost := func(o *Call) bool { return r.At-o.At > longestWatch || a.WatchedUntil(o.At) < r.At }; len(open) > len(seen) && lost(open[len(seen)]) {
			rest := slices.DeleteFunc(slices.Clone(open[len(seen):]), lost)
			settle()
			open = rest
		}
		if len(seen) < len(open) {
			seen = append(seen, r)
		}
		if len(seen) == len(open) {
			settle()
		}
	}
	settle()
}

// WatchedUntil returns when the log of the process that made a call ends.
func (a *Activity) WatchedUntil(at time.Duration) time.Duration {
	if i, _ := slices.BinarySearch(a.Starts, at+1); i < len(a.Starts) {
		return a.Starts[i]
	}
	return a.End
}

// assumeCalls stands in for the lines that -v 2 lacks: each decision is a call.
func (a *Activity) assumeCalls() {
	const afterTaint = 5 * time.Second
	for i := range a.Pools {
		p := &a.Pools[i]
		var puts, deletes []Call
		for _, g := range p.Increases {
			puts = append(puts, Call{At: g.At})
		}
		for _, r := range slices.Concat(p.Cleanups, p.Absent) {
			deletes = append(deletes, Call{At: r.At, VMs: r.Value, Highest: klog.Unknown})
		}
		for _, r := range p.Removals {
			if known := Between(p.Deletes, r.At, r.At+longestWatch); slices.ContainsFunc(known, func(c Call) bool { return c.Highest == r.Value }) {
				continue
			}
			deletes = append(deletes, Call{At: r.At + afterTaint, VMs: 1, Highest: klog.Unknown})
		}
		p.Puts, p.Deletes = withAssumed(p.Puts, puts), withAssumed(p.Deletes, deletes)
	}
}

// withAssumed adds the assumed calls of those times at which no call is known.
func withAssumed(known, assumed []Call) []Call {
	all := slices.Clone(known)
	for _, a := range assumed {
		i := Index(known, a.At-SameLoop)
		if i == len(known) || known[i].At > a.At+2*time.Second {
			all = append(all, a)
		}
	}
	slices.SortStableFunc(all, func(a, b Call) int { return cmp.Compare(a.At, b.At) })
	return all
}

// pairFailures is for a log that shows only failures. Every other call has succeeded.
// A failure belongs to the latest call that is open or to the oldest, whichever
// makes them take more alike.
func pairFailures(calls []*Call, ends []Call) {
	pairs := func(oldest bool) (paired []*Call, unlike time.Duration) {
		var open []*Call
		rest, last := calls, time.Duration(0)
		for _, r := range ends {
			for ; len(rest) > 0 && rest[0].At < r.At; rest = rest[1:] {
				open = append(open, rest[0])
			}
			var c *Call
			switch n := len(open); {
			case n > 0 && oldest:
				c, open = open[0], open[1:]
			case n > 0:
				c, open = open[n-1], open[:n-1]
			}
			if paired = append(paired, c); c != nil {
				unlike, last = unlike+(r.At-c.At-last).Abs(), r.At-c.At
			}
		}
		return paired, unlike
	}
	paired, unlike := pairs(false)
	if other, otherUnlike := pairs(true); otherUnlike < unlike {
		paired = other
	}
	for i, c := range paired {
		if c != nil {
			c.end(ends[i])
			c.Highest = ends[i].Highest
		}
	}
	for _, c := range calls {
		c.Ending = max(c.Ending, Succeeded)
	}
}
