package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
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
	var pools, workloads []*stopwatch // each is made at first use: few pods wait so long
	for i := range j.h.Waits {
		w := &j.h.Waits[i]
		wait := seconds(w.Since, w.At)
		if wait.length() <= within {
			continue
		}
		if pools == nil {
			pools, workloads = make([]*stopwatch, len(j.h.Pools)), make([]*stopwatch, len(j.h.Workloads))
		}
		fits := j.h.Workloads[w.Workload].Pools
		if workloads[w.Workload] == nil {
			var open []interval
			for _, pool := range fits {
				if pools[pool] == nil {
					pools[pool] = newStopwatch(roomToGrow(j, pool))
				}
				open = append(open, pools[pool].runs...)
			}
			workloads[w.Workload] = newStopwatch(open)
		}
		if at, ok := workloads[w.Workload].passes(wait, within); ok {
			pool := fits[slices.IndexFunc(fits, func(pool int) bool { return pools[pool].runsAt(at) })]
			j.report(Violation{Pool: pool, At: at, Row: ref(history.Waits, i), Since: wait.from, Within: within})
		}
	}
}

// roomToGrow returns the time in which the pool was under its max, and nothing barred it.
func roomToGrow(j *judge, pool int) []interval {
	full := func(s history.PoolState) bool { return int(s.Capacity) >= j.h.Pools[pool].Max }
	return outside(slices.AppendSeq(j.spansOf(pool, history.Barred), stretches(j.h, pool, full)))
}

func (podsGetNodes) words(h *history.History, v Violation) (message, label string) {
	w := &h.Waits[v.Row.Index]
	pods := prose.Count(w.Pods, "pod")
	return fmt.Sprintf("%s of %s had waited for %s in which a pool could have grown", pods, h.Workloads[w.Workload].Name, prose.Clock(v.Within)),
		fmt.Sprintf("%s waited over %s", pods, prose.Clock(v.Within))
}

// waitScope is where and when to look for what kept pods waiting.
type waitScope struct {
	interval
	pools []int
}

func scopeOf(h *history.History, v Violation) waitScope {
	return waitScope{interval{v.Since, v.At}, h.Workloads[h.Waits[v.Row.Index].Workload].Pools}
}

func (s waitScope) touches(e history.Entry, until time.Duration) bool {
	return e.At <= s.until && until >= s.from && (e.Pool == history.NoPool || slices.Contains(s.pools, e.Pool))
}

// obstacles returns the spans and backoffs that stood in the pods' way.
func (s waitScope) obstacles(h *history.History) []history.Ref {
	rows := spansDuring(h, s.interval, func(span *history.Span) bool {
		// A bar on one of several pools does not stop the clock.
		partial := span.Kind == history.Barred && span.Pool != history.NoPool && len(s.pools) > 1
		return s.touches(span.Entry, span.Until) && !ofOtherClient(span) && !partial && span.Kind != history.LoopsFailing && span.Kind != history.LoopBlocked
	})
	for i, b := range h.Backoffs {
		if s.touches(b.Entry, b.Until) {
			rows = append(rows, ref(history.Backoffs, i))
		}
	}
	return rows
}

// drift returns the size behind an obstacle, if it rests on one that was too high.
func (s waitScope) drift(h *history.History, obstacle history.Ref) (drift, bool) {
	e := h.Entry(obstacle)
	if d := decisionOf(h, e.Cause); d != nil {
		e.Pool, e.Cause = d.Pool, d.Cause
	}
	if e.Cause.Table != history.Sizes || e.Pool == history.NoPool {
		return drift{}, false
	}
	at := max(e.At, min(s.until, endOf(h, obstacle)-time.Second))
	if !tooHigh.holds(stateAt(h, e.Pool, at)) {
		return drift{}, false
	}
	return driftOf(h, e.Pool, sizeAt(h, e.Pool, at), at, tooHigh), true
}

// worst returns the longest obstacle of the kind that took the most time, if there is one.
func (s waitScope) worst(h *history.History) history.Ref {
	length := func(row history.Ref) time.Duration { return s.overlap(interval{h.Entry(row).At, endOf(h, row)}) }
	spent, longest, worst := map[string]time.Duration{}, map[string]history.Ref{}, ""
	for _, row := range s.obstacles(h) {
		kind, held := causeOfObstacle(h, row), length(row)
		if kind == "" {
			continue
		}
		if spent[kind] == 0 || held > length(longest[kind]) {
			longest[kind] = row
		}
		// The loop states no reason while a read blocks it. If it did state one, that is the better.
		if row.Table == history.Spans && h.Spans[row.Index].Kind == history.Blind {
			held /= 4
		}
		if spent[kind] += held; spent[kind] > spent[worst] {
			worst = kind
		}
	}
	return longest[worst]
}

func (podsGetNodes) gather(c *chain, v Violation) {
	h, scope := c.h, scopeOf(c.h, v)
	if d, ok := scope.drift(h, scope.worst(h)); ok {
		c.addDrift(d)
	}
	// The reader will want to know what ended the wait, too.
	scope.until = h.Waits[v.Row.Index].At
	c.add(v.Row)
	for _, obstacle := range scope.obstacles(h) {
		c.add(obstacle)
		c.addReadsDuring(obstacle)
	}
	for i, d := range h.Decisions {
		if d.Kind != history.ScaleDown && scope.touches(d.Entry, d.At) {
			c.addDecision(ref(history.Decisions, i))
		}
	}
	for i, m := range h.Mishaps {
		if scope.touches(m.Entry, m.At) {
			c.add(ref(history.Mishaps, i))
		}
	}
}

func (podsGetNodes) cause(h *history.History, v Violation) string {
	scope := scopeOf(h, v)
	worst := scope.worst(h)
	if worst.Table == history.None {
		return causeOther
	}
	if d, ok := scope.drift(h, worst); ok {
		return d.cause()
	}
	return causeOfObstacle(h, worst)
}

// causeOfObstacle is empty for what only stops the clock, or leads to another obstacle.
func causeOfObstacle(h *history.History, row history.Ref) string {
	if row.Table == history.Backoffs {
		return causeBackoff
	}
	switch span := &h.Spans[row.Index]; span.Kind {
	case history.AwaitingNodes, history.NoTemplate, history.NoGroup, history.TemplateTooSmall:
		return causeNodesNeverCome
	case history.BelievedAtMax:
		if poolWasFull(h, span) {
			return ""
		}
		return causeNodesNeverCome
	case history.Blind:
		return causeFailedReads
	case history.PoolUnhealthy, history.ClusterUnhealthy:
		return causeUnhealthy
	case history.ClusterAtLimit:
		return causeClusterLimit
	case history.LoopCutShort:
		switch d := decisionOf(h, span.Cause); {
		case d == nil:
			return causeFailedReads
		case d.Kind == history.DecreaseTarget:
			return causeNodesNeverCome
		}
		return causeCleanUp
	case history.Down:
		if span.Cause.Table == history.None {
			return "" // a first start that hangs
		}
		return causeRestart
	case history.StaleView:
		return causeOutage
	default:
		return ""
	}
}

// poolWasFull reports whether a pool that was believed to be at its max was so until the belief ended.
func poolWasFull(h *history.History, s *history.Span) bool {
	last := max(s.At, min(s.Until, h.End)-time.Minute)
	return int(stateAt(h, s.Pool, last).Capacity) >= h.Pools[s.Pool].Max
}
