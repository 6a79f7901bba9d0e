package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// missingNodes tells why a pool had fewer Ready nodes than the autoscaler counted on.
func (e *Explainer) missingNodes(pool int) timeline {
	if t, ok := e.missing[pool]; ok {
		return t
	}
	var broken []obstacle
	troubled, healthy := e.starts(pool)
	for i := range e.h.Calls {
		switch c := &e.h.Calls[i]; {
		case c.Pool != pool || c.Creates == 0 || c.Outcome == history.Rejected:
		case c.Troubled():
			troubled = append(troubled, e.creation(history.Calls.Row(i)))
		default:
			healthy = append(healthy, e.creation(history.Calls.Row(i)))
		}
	}
	for i, m := range e.h.Mishaps {
		if m.Pool == pool && m.Kind != history.IDMismatch {
			broken = append(broken, e.mishap(history.Mishaps.Row(i)))
		}
	}
	undeleted := obstacle{cause: FailingDeletes, pool: pool, say: func(at time.Duration) string {
		s := e.h.StateAt(pool, at)
		return fmt.Sprintf("%s had %s that the autoscaler had tainted and not managed to delete",
			e.pool(pool), prose.Count(int(s.TaintedNodes-s.Deleting), "node"))
	}}
	unready := obstacle{cause: UnhealthyNodes, pool: pool, say: func(at time.Duration) string {
		s := e.h.StateAt(pool, at)
		return fmt.Sprintf("%s had %s with no Ready node",
			e.pool(pool), prose.Count(int(s.Active()-s.ReadyNodes), "VM"))
	}}
	e.missing[pool] = layered(troubled, healthy, broken, e.upgrades(pool),
		e.while(e.wrongSize(pool), TooHigh.holds),
		e.while(undeleted, func(s history.PoolState) bool { return s.TaintedNodes > s.Deleting }),
		e.while(unready, func(s history.PoolState) bool { return s.Active() > s.ReadyNodes }))
	return e.missing[pool]
}

// creation is the time for which the VMs of an accepted PUT were on their way, or seemed to be.
func (e *Explainer) creation(row history.Ref) obstacle {
	c := e.h.Call(row)
	var lastGone time.Duration
	for id := c.FirstNew; c.Created(id); id++ {
		lastGone = max(lastGone, e.goneAfter(c.Entry, id))
	}
	gpuTime := e.h.Pools[c.Pool].GPUTime
	p := period.Seconds(c.At, min(min(c.Ends, e.h.End)+e.h.RegisterTime+gpuTime, lastGone))
	if m, ok := e.mishapOfCall[row]; ok {
		return e.mishap(m).during(p)
	}
	o := obstacle{Period: p, cause: SlowProvisioning, pool: c.Pool, row: row}
	takes := c.Ends - c.At + e.h.RegisterTime
	switch {
	case c.Outcome == history.Failed:
		return e.failure(row).during(p)
	case c.Outcome == history.Hung:
		o.cause, o.say = NodesNeverCome, saying(fmt.Sprintf("Azure never finished creating the new VMs of %s",
			e.pool(c.Pool)))
	case e.DeletedTooSoon(c):
		o.say = saying(fmt.Sprintf("the new VMs of %s needed longer than max-node-provision-time, %s, so the autoscaler deleted them before they were up",
			e.pool(c.Pool), prose.Clock(e.h.ProvisionTime)))
	case takes > e.h.ScaleUpTime || takes > e.h.ProvisionTime:
		o.say = saying(fmt.Sprintf("Azure took %s to create the new VMs of %s",
			prose.Clock((c.Ends - c.At).Round(time.Second)), e.pool(c.Pool)))
		if 2*e.h.RegisterTime > takes {
			o.say = saying(fmt.Sprintf("the new VMs of %s were slow to join the cluster", e.pool(c.Pool)))
		}
	case takes+gpuTime > e.h.ProvisionTime:
		o.say = saying(fmt.Sprintf("the new nodes of %s needed %s to get their GPUs",
			e.pool(c.Pool), prose.Clock(gpuTime)))
	default:
		o.cause, o.say = Provisioning, saying(fmt.Sprintf("new nodes were on their way to %s", e.pool(c.Pool)))
	}
	return o
}

// DeletedTooSoon reports whether the autoscaler cleared away a VM of the call, which had nothing wrong with it,
// before it had become a node.
func (e *Explainer) DeletedTooSoon(c *history.Call) bool {
	for id := c.FirstNew; c.Created(id); id++ {
		row, gone := e.removalOf[vm{c.Pool, id}]
		if _, broken := e.mishapOf[vm{c.Pool, id}]; !gone || broken {
			continue
		}
		removal := &e.h.Removals[row.Index]
		call := e.h.Call(removal.Cause)
		if call == nil || !slices.Contains(removal.Unused, id) {
			continue
		}
		// The decisions of a whole real autoscaler cannot be seen, but it has no other reason to delete so early.
		unseen := e.h.RealCode == history.RealAutoscaler && call.By == history.Autoscaler
		if e.h.Decision(call.Cause).CleansUp() || unseen && call.At < c.Ends+e.h.RegisterTime {
			return true
		}
	}
	return false
}

// failure is a PUT that Azure refused, or whose operation failed.
func (e *Explainer) failure(row history.Ref) obstacle {
	c := e.h.Call(row)
	o := obstacle{cause: causeOfFailure(c), pool: c.Pool, row: row}
	format, ok := map[Cause]string{
		Quota:             "the core quota had no room for the new VMs of %s",
		SpotQuota:         "the Spot quota had no room for the new VMs of %s",
		Subnet:            "the subnet had no addresses for the new VMs of %s",
		Throttling:        "Azure throttled the scale-up of %s",
		AllocationFailure: "Azure could not allocate the new VMs of %s",
		LostReply:         "the reply to the scale-up of %s was lost",
	}[o.cause]
	if !ok {
		format = "the scale-up of %s failed"
	}
	o.say = saying(fmt.Sprintf(format, e.pool(c.Pool)) + aside(c.Code))
	return o
}

// mishap is the time for which VMs that had gone wrong were listed.
func (e *Explainer) mishap(row history.Ref) obstacle {
	m := &e.h.Mishaps[row.Index]
	o := obstacle{Period: period.Seconds(m.At, m.At), cause: FailedVMs, pool: m.Pool, row: row}
	for _, id := range m.IDs {
		o.Until = max(o.Until, e.goneAfter(m.Entry, id))
	}
	switch call := e.h.Call(m.Cause); {
	case m.Kind == history.FailedToCreate && call != nil:
		o.cause, o.say = causeOfFailure(call), e.failure(m.Cause).say
	case m.Kind == history.FailedToStart:
		o.cause, o.say = FailedStart, e.failedStart(m.Cause).say
	case m.Kind == history.NeverRegisters && call != nil && call.API == history.Start:
		o.cause, o.say = FailedStart, saying("parked VMs of "+e.pool(m.Pool)+" started, and never became Ready")
	case m.Kind == history.NeverRegisters:
		o.cause, o.say = NodesNeverCome, saying(fmt.Sprintf("new VMs of %s came up and never joined the cluster",
			e.pool(m.Pool)))
	case m.Kind == history.LeftStopped:
		o.say = saying(fmt.Sprintf("%s had stopped VMs, which counted in its size", e.pool(m.Pool)))
	default:
		o.say = saying(fmt.Sprintf("%s had failed VMs, which counted in its size", e.pool(m.Pool)))
	}
	return o
}

func (e *Explainer) wrongSize(pool int) obstacle {
	return obstacle{cause: WrongSize, pool: pool, say: func(at time.Duration) string {
		s := e.h.StateAt(pool, at)
		return fmt.Sprintf("the autoscaler believed that %s had %s, while it had %d",
			e.pool(pool), prose.Count(int(s.CurSize), "VM"), s.Staying())
	}}
}

// backoff tells a backoff by what led to it. Once that has passed, the backoff is the only reason left.
func (e *Explainer) backoff(row history.Ref) []obstacle {
	b, whole := &e.h.Backoffs[row.Index], period.OfRow(e.h, row)
	root := e.rootOfBackoff(b)
	passed := min(whole.Until, max(whole.From, e.passedAt(root)))
	lasting, left := root.during(period.Of(whole.From, passed)), root.during(period.Of(passed, whole.Until))
	lasting.say = func(at time.Duration) string { return root.say(at) + ", and the pool was in backoff" }
	left.cause, left.row, left.say = Backoff, row, func(at time.Duration) string {
		return fmt.Sprintf("%s was in backoff after a failure that had passed: %s",
			e.pool(b.Pool), root.say(b.At-time.Second))
	}
	return []obstacle{lasting, left}
}

func (e *Explainer) rootOfBackoff(b *history.Backoff) obstacle {
	calls := e.callsOf[b.Cause]
	switch {
	case b.Cause.Table == history.Mishaps:
		return e.mishap(b.Cause)
	case b.Reason == history.IncreaseFailed && b.Cause.Table == history.Decisions && len(calls) > 0:
		return e.failure(calls[len(calls)-1])
	case b.Reason == history.IncreaseFailed:
		o := obstacle{cause: FailedScaleUp, pool: b.Pool, row: b.Cause}
		text := fmt.Sprintf("the scale-up of %s failed before it reached Azure", e.pool(b.Pool))
		if d := e.h.Decision(b.Cause); d != nil {
			text += aside(d.Err)
		}
		o.say = saying(text)
		return o
	}
	// A VM that failed to come can outlast the request for it, and the other way round.
	for _, call := range slices.Backward(calls) {
		if c := e.h.Call(call); c.Creates > 0 && c.Outcome != history.Rejected {
			if o := e.creation(call); o.cause != Provisioning {
				return o
			}
		}
	}
	if o, ok := e.missingNodes(b.Pool).at(b.At - time.Second); ok && o.cause != Provisioning {
		return o
	}
	return e.neverCame(b.Pool)
}

func (e *Explainer) neverCame(pool int) obstacle {
	return obstacle{cause: NodesNeverCome, pool: pool, say: saying(fmt.Sprintf("the autoscaler counted on nodes in %s that did not come", e.pool(pool)))}
}

// passedAt returns when a new scale-up would no longer have met the obstacle, if the history shows that.
func (e *Explainer) passedAt(o obstacle) time.Duration {
	row := o.row
	if row.Table == history.None && o.Length() > 0 {
		return o.Until // a state of the pool
	}
	if row.Table == history.Mishaps {
		row = e.h.Entry(row).Cause
	}
	call, until := e.h.Call(row), e.h.End
	if call == nil {
		return until
	}
	if call.Fault.Table == history.Faults {
		until = min(until, e.h.Faults[call.Fault.Index].Until)
	}
	if bar, ok := e.barred(o.pool).at(call.At); ok {
		until = min(until, bar.Until)
	}
	return until
}

// barred is the time in which a fault, a limit or throttling kept the pool from one more VM.
func (e *Explainer) barred(pool int) timeline {
	if _, ok := e.bars[pool]; !ok {
		e.bars[pool] = timeline{}
		for _, p := range layered(e.held(history.Barred, []int{pool}, e.plainly("", ""))).periods() {
			e.bars[pool] = append(e.bars[pool], obstacle{Period: p})
		}
	}
	return e.bars[pool]
}

// Waste tells why the VMs of a removal, which had been bought, went before they were nodes.
func (e *Explainer) Waste(row history.Ref) Reason {
	removal := &e.h.Removals[row.Index]
	id, call := removal.Unused[0], e.h.Call(removal.Cause)
	o := obstacle{pool: removal.Pool, row: row}
	m, broken := e.mishapOf[vm{removal.Pool, id}]
	switch {
	case broken:
		o = e.mishap(m)
	case call == nil || !e.h.Decision(call.Cause).CleansUp():
		o.cause, o.say = CauseOfLoss(e.h, row), saying(Remover(e.h, row))
	default:
		o = e.neverCame(removal.Pool)
		if bought := e.boughtBy(removal.Pool, id); bought.Table == history.Calls {
			o = e.creation(bought)
		}
	}
	return Reason{h: e.h, longest: o}
}

// boughtBy returns the call that created a VM.
func (e *Explainer) boughtBy(pool int, id int32) history.Ref {
	creations := e.creationsOf[pool] // their ids ascend
	i, found := slices.BinarySearchFunc(creations, id, func(row history.Ref, id int32) int {
		if c := e.h.Call(row); !c.Created(id) {
			return cmp.Compare(c.FirstNew, id)
		}
		return 0
	})
	if !found {
		return history.Ref{}
	}
	return creations[i]
}
