package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Wait returns why pods of a workload were pending in these periods, which have some
// length. The main reason comes first, which as a rule is the one that accounts for the most time.
func (e *Explainer) Wait(workload int, during ...period.Period) []Reason {
	// Most workloads that fit the same pools wait for the same reasons.
	w := &e.h.Workloads[workload]
	key := fmt.Sprint(w.Pools)
	if len(w.Pools) == 0 || w.Expendable || len(e.spansOf[history.WrongTemplate]) > 0 {
		key = "of " + w.Name
	}
	if e.waitsIn[key] == nil {
		e.waitsIn[key] = e.obstaclesToPods(workload)
	}
	reasons := e.waitsIn[key].reasons(e.h, during)
	// A pod that needs one zone waits for batch after batch of nodes, which come up in the others.
	zone := slices.IndexFunc(reasons, func(r Reason) bool { return r.longest.cause == TemplateZone })
	if zone > 0 && reasons[0].longest.cause == Provisioning {
		reasons = slices.Concat(reasons[zone:zone+1], reasons[:zone], reasons[zone+1:])
	}
	return reasons
}

// obstaclesToPods has an obstacle for each instant of the run. What stops the whole autoscaler
// comes first, then a pool that failed, and only then one that stood by at its max.
func (e *Explainer) obstaclesToPods(workload int) timeline {
	w := &e.h.Workloads[workload]
	switch {
	case len(w.Pools) == 0:
		return layered([]obstacle{e.fitsNoPool(w)})
	case w.Expendable:
		return layered(e.always(Expendable, history.NoPool,
			"its priority is below expendable-pods-priority-cutoff, so the autoscaler buys no node for it"))
	}
	pools := w.Pools
	wrongTemplates, skewed := e.templateMisfits(workload)
	var backoffs, awaited, onTheirWay, full, missing, idle []obstacle
	for i, b := range e.h.Backoffs {
		if slices.Contains(pools, b.Pool) {
			backoffs = append(backoffs, e.backoff(history.Backoffs.Row(i))...)
		}
	}
	for _, o := range e.held(history.AwaitingNodes, pools, e.awaitingNodes) {
		if o.cause == Provisioning {
			onTheirWay = append(onTheirWay, o)
		} else {
			awaited = append(awaited, o)
		}
	}
	for _, pool := range pools {
		missing = append(missing, e.missingNodes(pool)...)
		full = append(full, e.while(e.atMax(pool), e.h.Pools[pool].IsFull)...)
		idle = append(idle, e.idleScaleUps(pool)...)
	}
	return layered(
		e.stoppages(),
		e.whileAll(pools, wrongTemplates, skewed),
		e.held(history.ClusterAtLimit, pools,
			e.plainly(ClusterLimit, "the cluster was at max-nodes-total, cores-total, memory-total or gpu-total")),
		awaited,
		backoffs,
		idle,
		e.held(history.PoolUnhealthy, pools, e.poolUnhealthy),
		e.held(history.LoopCutShort, pools, e.plainly(FailedReads, "the autoscaler could not read the size of %s")),
		e.held(history.NoTemplate, nil, e.noTemplate(", which fails every scale-up")),
		e.held(history.NoGroup, pools, e.plainly(NoTemplate, "%s had no replicas and no capacity annotations that the release reads, so it was no node group")),
		onTheirWay,
		e.held(history.PassedOver, pools, e.noTemplate("")),
		wrongTemplates,
		e.held(history.BelievedAtMax, pools, e.believedAtMax),
		e.held(history.PodsDelayed, pools,
			e.plainly(ScaleUpDelay, "the pods were younger than new-pod-scale-up-delay")),
		// The rest is for the time of which the main loop said nothing.
		slices.DeleteFunc(missing, func(o obstacle) bool {
			return !slices.Contains([]Cause{Provisioning, SlowProvisioning, FailedStart}, o.cause)
		}),
		e.whileAll(pools, full),
		e.betweenLoops(),
		e.always(NoScaleUp, history.NoPool, "the autoscaler asked for no node"),
	)
}

// whileAll keeps of the obstacles the time in which all the pools had one.
func (e *Explainer) whileAll(pools []int, layers ...[]obstacle) (kept []obstacle) {
	obstacles := slices.Concat(layers...)
	if len(obstacles) == 0 {
		return nil
	}
	var free []period.Period
	for _, pool := range pools {
		var own []period.Period
		for _, o := range obstacles {
			if o.pool == pool {
				own = append(own, o.Period)
			}
		}
		free = append(free, period.Outside(own)...)
	}
	all := layered(layers...)
	for _, p := range period.Outside(free) {
		kept = append(kept, all.within(p)...)
	}
	return kept
}

func (e *Explainer) awaitingNodes(o obstacle) []obstacle {
	why := layered(e.missingNodes(o.pool).within(o.Period), []obstacle{e.neverCame(o.pool).during(o.Period)})
	for i, part := range why {
		why[i].say = func(at time.Duration) string {
			text := part.say(at)
			if slices.Contains([]Cause{FailedVMs, FailedStart, FailingDeletes, WrongSize, UnhealthyNodes}, part.cause) {
				text += ", and the autoscaler took the missing nodes to be on their way"
			}
			if e.h.Pools[o.pool].IsFull(e.h.StateAt(o.pool, at)) {
				text += fmt.Sprintf("; the pool was also at its max of %d", e.h.BoundsAt(o.pool, at).Max)
			}
			return text
		}
	}
	return why
}

func (e *Explainer) poolUnhealthy(o obstacle) []obstacle {
	o.cause, o.say = UnhealthyNodes, saying(fmt.Sprintf("too many nodes of %s were missing or not Ready",
		e.pool(o.pool)))
	return e.throughMissingNodes(o, "%s, so the pool counted as unhealthy and got no scale-up")
}

// throughMissingNodes tells an obstacle by why its pool's nodes were missing, where that is known.
// The format puts that into the obstacle's own words.
func (e *Explainer) throughMissingNodes(o obstacle, format string) []obstacle {
	why := layered(e.missingNodes(o.pool).within(o.Period), []obstacle{o})
	for i, part := range why {
		why[i].say = func(at time.Duration) string { return fmt.Sprintf(format, part.say(at)) }
	}
	return why
}

func (e *Explainer) believedAtMax(o obstacle) []obstacle {
	pool := &e.h.Pools[o.pool]
	if _, ok := e.falselyFull[o.pool]; !ok {
		wrong := e.wrongSize(o.pool)
		say := wrong.say
		wrong.say = func(at time.Duration) string { return say(at) + ", and so took it to be at its max" }
		e.falselyFull[o.pool] = e.while(wrong, func(s history.PoolState) bool {
			most := pool.BoundsIn(s).Max
			return int(s.CurSize-s.Parked) >= most && int(s.Active()) < most
		})
	}
	return layered(e.falselyFull[o.pool].within(o.Period), []obstacle{e.atMax(o.pool).during(o.Period)})
}

func (e *Explainer) atMax(pool int) obstacle {
	return obstacle{cause: PoolAtMax, pool: pool, say: func(at time.Duration) string {
		text := fmt.Sprintf("%s was at its max of %d", e.pool(pool), e.h.BoundsAt(pool, at).Max)
		switch s := e.h.StateAt(pool, at); {
		case s.Active() > s.ReadyNodes:
			text += fmt.Sprintf(", counting %s with no Ready node", prose.Count(int(s.Active()-s.ReadyNodes), "VM"))
		case s.TaintedNodes > s.Deleting:
			text += fmt.Sprintf(", counting %s that the autoscaler had tainted for deletion",
				prose.Count(int(s.TaintedNodes-s.Deleting), "node"))
		}
		return text
	}}
}

// betweenLoops is the whole run, if the main loop is so rare that this alone can keep pods waiting.
func (e *Explainer) betweenLoops() []obstacle {
	if e.h.ScanInterval < time.Minute {
		return nil
	}
	return e.always(ScanInterval, history.NoPool, "the autoscaler looked only every "+prose.Clock(e.h.ScanInterval))
}

// AddWait takes in the end of a wait, all that stood in the pods' way, and what the autoscaler tried meanwhile.
func (c *Chain) AddWait(row history.Ref) {
	h, wait := c.h, period.OfRow(c.h, row)
	pools := h.Workloads[h.Waits[row.Index].Workload].Pools
	touches := func(e history.Entry, until time.Duration) bool {
		return e.At <= tick.End(wait.Until) && until >= wait.From && (e.Pool == history.NoPool || slices.Contains(pools, e.Pool))
	}
	c.Add(row)
	for i := range h.Spans {
		s := &h.Spans[i]
		// A bar on one of several pools leaves the others. The state of the loop has its own rows.
		partial := s.Kind == history.Barred && s.Pool != history.NoPool && len(pools) > 1
		if s.Template != nil && (s.Template.Workload != h.Waits[row.Index].Workload || s.Template.NoZoneHelps) {
			continue
		}
		if touches(s.Entry, s.Until) && !OfOtherClient(s) && !partial && s.Kind != history.LoopsFailing {
			c.Add(history.Spans.Row(i))
			c.addReadsDuring(history.Spans.Row(i))
		}
	}
	for i, b := range h.Backoffs {
		if touches(b.Entry, b.Until) {
			c.Add(history.Backoffs.Row(i))
		}
	}
	for i, d := range h.Decisions {
		forThem := d.InVain != nil && d.InVain.Workload == h.Waits[row.Index].Workload
		if forThem || d.Kind != history.ScaleDown && touches(d.Entry, d.At) {
			c.addDecision(history.Decisions.Row(i))
		}
	}
	for i, m := range h.Mishaps {
		if touches(m.Entry, m.At) {
			c.Add(history.Mishaps.Row(i))
		}
	}
}
