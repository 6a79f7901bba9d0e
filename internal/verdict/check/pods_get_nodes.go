package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// podsGetNodes breaks when a pod waits too long while a pool could have grown for it.
type podsGetNodes struct{}

// PodPatience returns how long pods-get-nodes lets a pod wait, given the scenario's
// own bound, which may be 0, and the two flags on which the default rests.
func PodPatience(bound, provisionTime, longestBackoff time.Duration) time.Duration {
	return cmp.Or(bound, provisionTime+longestBackoff+5*time.Minute)
}

func (podsGetNodes) find(j *judge) {
	within := PodPatience(j.bound, j.h.ProvisionTime, j.h.LongestBackoff)
	var clock *growthClock // made at first use: few pods wait so long
	for i := range j.h.Waits {
		w := &j.h.Waits[i]
		wait := period.Seconds(w.Since, w.At)
		if wait.Length() <= within || j.h.Workloads[w.Workload].Expendable {
			continue
		}
		if clock == nil {
			clock = newGrowthClock(j)
		}
		if at, ok := clock.of(w.Workload).Passes(wait, within); ok {
			v := Violation{At: at, Row: history.Waits.Row(i), Since: wait.From, Within: within}
			v.Pool = clock.failedPool(v)
			j.report(v)
		}
	}
}

// growthClock runs for a workload while one of its pools could have had one more node.
type growthClock struct {
	*judge
	explainer *explain.Explainer
	pools     map[int]*period.Stopwatch
	workloads map[int]*period.Stopwatch
}

func newGrowthClock(j *judge) *growthClock {
	return &growthClock{j, explain.New(j.h), map[int]*period.Stopwatch{}, map[int]*period.Stopwatch{}}
}

func (c *growthClock) of(workload int) *period.Stopwatch {
	if c.workloads[workload] == nil {
		var open []period.Period
		for _, pool := range c.h.Workloads[workload].Pools {
			for _, p := range period.Outside(c.skewed(workload, pool)) {
				open = append(open, c.ofPool(pool).RunsWithin(p.Within(period.Of(0, c.h.End)))...)
			}
		}
		c.workloads[workload] = period.NewStopwatch(open)
	}
	return c.workloads[workload]
}

// skewed returns when the workload's spread ruled out every zone of the pool.
func (c *growthClock) skewed(workload, pool int) (periods []period.Period) {
	for i := range c.h.Spans {
		if s := &c.h.Spans[i]; s.Pool == pool && s.Template != nil && s.Template.Workload == workload &&
			s.Template.NoZoneHelps {
			periods = append(periods, period.OfRow(c.h, history.Spans.Row(i)))
		}
	}
	return periods
}

// ofPool runs while the pool is under its max and nothing bars it. It also pauses while Azure is
// slow to create VMs, unless the autoscaler throws them away before they come.
func (c *growthClock) ofPool(pool int) *period.Stopwatch {
	if c.pools[pool] == nil {
		excused := c.spansOf(pool, history.Barred)
		excused = slices.AppendSeq(excused, period.While(c.h, pool, c.h.Pools[pool].IsFull))
		var discarded []period.Period
		for i := range c.h.Calls {
			switch call := &c.h.Calls[i]; {
			case call.Pool != pool || !call.Grows() || call.Outcome != history.Succeeded:
			case c.explainer.DeletedTooSoon(call):
				// Those VMs fill the pool, but a full pool is no excuse for that either.
				discarded = append(discarded, period.Seconds(call.At, call.At+c.h.ProvisionTime))
			case call.Fault.Table == history.Faults:
				excused = append(excused, period.Seconds(call.At, call.Ends))
			}
		}
		c.pools[pool] = period.NewStopwatch(append(period.Outside(excused), discarded...))
	}
	return c.pools[pool]
}

// reason returns the main reason for the time on the clock.
func (c *growthClock) reason(v Violation) explain.Reason {
	workload := c.h.Waits[v.Row.Index].Workload
	return c.explainer.Wait(workload, c.of(workload).RunsWithin(period.Of(v.Since, v.At+time.Second))...)[0]
}

// failedPool returns the pool in which the trouble lay, or if it lay in none, one that could have grown.
func (c *growthClock) failedPool(v Violation) int {
	fits := c.h.Workloads[c.h.Waits[v.Row.Index].Workload].Pools
	if len(fits) > 1 {
		if pool := c.reason(v).Pool(); pool != history.NoPool {
			return pool
		}
	}
	return fits[slices.IndexFunc(fits, func(pool int) bool {
		return len(c.ofPool(pool).RunsWithin(period.Of(v.At, v.At+time.Second))) > 0
	})]
}

// waitsAsLong returns the waits of the violation's workload that had lasted at least as long as its own.
func waitsAsLong(h *history.History, v Violation) (rows []history.Ref) {
	for i, w := range h.Waits {
		if p := period.Seconds(w.Since, w.At); w.Workload == h.Waits[v.Row.Index].Workload &&
			p.From <= v.Since && p.Until > v.At {
			rows = append(rows, history.Waits.Row(i))
		}
	}
	return rows
}

func (podsGetNodes) words(h *history.History, v Violation) (message, label string) {
	n := 0
	for _, row := range waitsAsLong(h, v) {
		n += h.Waits[row.Index].Pods
	}
	pods, workload, within := prose.Count(n, "pod"), h.Workloads[h.Waits[v.Row.Index].Workload].Name, prose.Clock(v.Within)
	return fmt.Sprintf("%s of %s had waited for %s while a pool could have grown", pods, workload, within),
		fmt.Sprintf("%s waited over %s", pods, within)
}

func (podsGetNodes) gather(c *explain.Chain, h *history.History, v Violation) {
	c.AddReason(newGrowthClock(&judge{h: h}).reason(v))
	rows := waitsAsLong(h, v)
	c.Add(rows...)
	c.AddWait(rows[len(rows)-1]) // the reader will want to know what ended the wait, too
}

func (podsGetNodes) cause(h *history.History, v Violation) explain.Cause {
	return newGrowthClock(&judge{h: h}).reason(v).Cause()
}
