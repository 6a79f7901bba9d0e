package fit

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
)

type ending uint8

const (
	unseen ending = iota // the log does not show its end
	succeeded
	failed
	refused
)

// A call is a PUT or a delete, and what came of it.
type call struct {
	at, took     time.Duration
	ending       ending
	vms, highest int
	name         int // what the line at its end calls it
	status       int
	code         string
}

func newCall(r history.Remark, wasRefused bool) call {
	c := call{at: r.At, vms: r.Count, highest: r.VM, name: r.Operation}
	if wasRefused {
		c.ending, c.status, c.code = refused, r.Status, r.Code
	}
	return c
}

func (c *call) end(r history.Remark) {
	c.ending, c.status, c.code = succeeded, r.Status, r.Code
	c.took = (r.At - c.at + time.Second - 1).Truncate(time.Second)
	if r.Topic == history.PutFailed || r.Topic == history.DeleteFailed {
		c.ending = failed
	}
}

// longestWatch is a little more than any release waits for an operation.
const longestWatch = 32 * time.Minute

// endCalls gives each call of a log its end.
func (c *activity) endCalls(remarks []history.Remark) {
	if !c.verbose {
		c.assumeCalls()
	}
	type series struct {
		pool, name int
		put        bool
	}
	ends := map[series][]history.Remark{}
	for _, r := range remarks {
		switch key := (series{r.Pool, klog.Unknown, r.Topic == history.PutDone || r.Topic == history.PutFailed}); {
		case key.put:
			ends[key] = append(ends[key], r)
		case r.Topic == history.DeleteDone || r.Topic == history.DeleteFailed:
			if c.verbose {
				key.name = r.Operation
			}
			ends[key] = append(ends[key], r)
		}
	}
	calls := map[series][]*call{}
	for i := range c.pools {
		for put, list := range map[bool][]call{true: c.pools[i].puts, false: c.pools[i].deletes} {
			for j := range list {
				key := series{i, klog.Unknown, put}
				if !put && c.verbose {
					key.name = list[j].name
				}
				if list[j].ending != refused {
					calls[key] = append(calls[key], &list[j])
				}
			}
		}
	}
	for key, list := range calls { // no series touches another, so their order is of no account
		if c.verbose {
			c.pair(list, ends[key], !key.put)
		} else {
			pairFailures(list, ends[key])
		}
	}
}

// pair takes operations of one name to end in the order in which they began. Among
// deletes that overlap, those that fail are taken to have begun first.
func (c *activity) pair(calls []*call, ends []history.Remark, failuresFirst bool) {
	var open []*call
	var seen []history.Remark
	settle := func() {
		if failuresFirst {
			slices.SortStableFunc(seen, func(a, b history.Remark) int { return cmp.Compare(b.Topic, a.Topic) })
		}
		for _, r := range seen {
			if i := slices.IndexFunc(open, func(o *call) bool { return o.ending == unseen }); i >= 0 && open[i].at <= r.At {
				open[i].end(r)
				open = open[i+1:]
			}
		}
		open, seen = nil, nil
	}
	for _, r := range ends {
		for ; len(calls) > 0 && calls[0].at < r.At; calls = calls[1:] {
			open = append(open, calls[0])
		}
		// The end of one that began before a restart, or too long ago, will never be logged.
		if lost := func(o *call) bool { return r.At-o.at > longestWatch || c.watchedUntil(o.at) < r.At }; len(open) > len(seen) && lost(open[len(seen)]) {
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

// watchedUntil returns when the log of the process that made a call ends.
func (c *activity) watchedUntil(at time.Duration) time.Duration {
	if i, _ := slices.BinarySearch(c.starts, at+1); i < len(c.starts) {
		return c.starts[i]
	}
	return c.end
}

// assumeCalls stands in for the lines that -v 2 lacks: each decision is a call.
func (c *activity) assumeCalls() {
	const afterTaint = 5 * time.Second
	for i := range c.pools {
		p := &c.pools[i]
		var puts, deletes []call
		for _, g := range p.increases {
			puts = append(puts, call{at: g.at})
		}
		for _, r := range slices.Concat(p.cleanups, p.absent) {
			deletes = append(deletes, call{at: r.At, vms: r.Count, highest: klog.Unknown})
		}
		for _, r := range p.removals {
			deletes = append(deletes, call{at: r.At + afterTaint, vms: 1, highest: klog.Unknown})
		}
		p.puts, p.deletes = withAssumed(p.puts, puts), withAssumed(p.deletes, deletes)
	}
}

// withAssumed adds the assumed calls of those times at which no call is known.
func withAssumed(known, assumed []call) []call {
	all := slices.Clone(known)
	for _, a := range assumed {
		i, _ := slices.BinarySearchFunc(known, a.at-sameLoop, func(c call, at time.Duration) int { return cmp.Compare(c.at, at) })
		if i == len(known) || known[i].at > a.at+2*time.Second {
			all = append(all, a)
		}
	}
	slices.SortStableFunc(all, func(a, b call) int { return cmp.Compare(a.at, b.at) })
	return all
}

// pairFailures is for a log that shows only failures. Every other call has succeeded.
// A failure belongs to the latest call that is open or to the oldest, whichever
// makes them take more alike.
func pairFailures(calls []*call, ends []history.Remark) {
	pairs := func(oldest bool) (paired []*call, unlike time.Duration) {
		var open []*call
		rest, last := calls, time.Duration(0)
		for _, r := range ends {
			for ; len(rest) > 0 && rest[0].at < r.At; rest = rest[1:] {
				open = append(open, rest[0])
			}
			var c *call
			switch n := len(open); {
			case n > 0 && oldest:
				c, open = open[0], open[1:]
			case n > 0:
				c, open = open[n-1], open[:n-1]
			}
			if paired = append(paired, c); c != nil {
				unlike, last = unlike+(r.At-c.at-last).Abs(), r.At-c.at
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
			c.highest = ends[i].VM
		}
	}
	for _, c := range calls {
		c.ending = max(c.ending, succeeded)
	}
}
