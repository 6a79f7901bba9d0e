package explain

import (
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// Idleness is the state of a VM that runs no pod.
type Idleness uint8

// The states, of which each has its own way out of the cluster.
const (
	EmptyNode Idleness = iota
	UnreadyNode
	NoNode
)

// Idle returns why VMs of a pool that ran no pod were not removed in the period, which has
// some length. The reason that accounts for the most time comes first.
func (e *Explainer) Idle(pool int, state Idleness, during period.Period) []Reason {
	key := idleKey{pool, state}
	if e.idleIn[key] == nil {
		e.idleIn[key] = e.obstaclesToRemoval(pool, state)
	}
	return e.idleIn[key].reasons(e.h, []period.Period{during})
}

type idleKey struct {
	pool  int
	state Idleness
}

func (e *Explainer) obstaclesToRemoval(pool int, state Idleness) timeline {
	var bySettings []obstacle
	switch flags, own := &e.h.ScaleDown, &e.h.Pools[pool].ScaleDown; {
	case state == NoNode: // its removal is no scale-down
	case flags.Off:
		bySettings = e.always(ScaleDownOff, pool, "scale-down-enabled is false")
	case flags.KeepsUnready && state == UnreadyNode:
		bySettings = e.always(ScaleDownOff, pool, "scale-down-unready-enabled is false")
	case own.KeepsEmpty && own.DaemonSetShare > 0:
		bySettings = e.always(DaemonSets, pool, fmt.Sprintf(
			"DaemonSets alone request %d%% of a node, so it never falls below scale-down-utilization-threshold", own.DaemonSetShare))
	case own.KeepsEmpty:
		bySettings = e.always(UtilizationThreshold, pool,
			"scale-down-utilization-threshold is 0, and this release removes a node only if it is below that")
	}
	atMin := e.wrongSize(pool)
	say := atMin.say
	atMin.say = func(at time.Duration) string { return say(at) + ", and so took it to be at its min" }
	var cooldowns []obstacle
	if state != NoNode {
		cooldowns = e.cooldowns()
	}
	return layered(
		bySettings,
		e.failedDeletes(pool),
		e.stoppages(),
		e.upgrades(pool),
		e.while(atMin, func(s history.PoolState) bool {
			least := e.h.Pools[pool].BoundsIn(s).Min
			return s.CurSize != history.NoSize && int(s.CurSize-s.Parked) <= least && int(s.Active()) > least
		}),
		cooldowns,
		e.always(NoScaleDown, pool, "the autoscaler did not try to remove any"),
	)
}

// failedDeletes lasts from each delete that did not succeed until the pool's next delete.
func (e *Explainer) failedDeletes(pool int) (failed []obstacle) {
	open := false
	for i := range e.h.Calls {
		c := &e.h.Calls[i]
		if c.Pool != pool || !c.API.ScalesDown() || c.By != history.Autoscaler {
			continue
		}
		p := period.Seconds(c.At, e.h.End)
		if last := len(failed) - 1; open && c.Outcome == e.h.Call(failed[last].row).Outcome {
			continue
		} else if open {
			failed[last].Until = p.From
		}
		if open = c.Outcome != history.Succeeded && c.Outcome != history.LostReply; !open {
			continue
		}
		o := obstacle{Period: p, cause: FailingDeletes, pool: pool, row: history.Calls.Row(i)}
		o.say = saying(fmt.Sprintf("deletes in %s failed%s", e.pool(pool), aside(c.Code)))
		if c.API == history.Deallocate {
			o.cause = FailingDeallocates
			o.say = saying(fmt.Sprintf("deallocations in %s did not succeed%s", e.pool(pool), aside(c.Code)))
		} else if c.Outcome == history.Hung {
			o.cause, o.say = UnseenDeletes, saying(fmt.Sprintf("deletes in %s never ended", e.pool(pool)))
		}
		failed = append(failed, o)
	}
	return failed
}

func (e *Explainer) cooldowns() (all []obstacle) {
	for i, d := range e.h.Decisions {
		if d.ScalesUp() {
			all = append(all, obstacle{
				Period: period.Seconds(d.At, d.At+e.h.ScaleDown.DelayAfterAdd), cause: Cooldown, pool: history.NoPool,
				row: history.Decisions.Row(i), say: saying("scale-ups kept coming, and each holds scale-down off for scale-down-delay-after-add"),
			})
		}
	}
	return all
}

// BlockerCause names what keeps a node from being drained.
func BlockerCause(kind history.BlockerKind) Cause {
	switch kind {
	case history.NotEnoughPdb, history.PdbUsedUp, history.EvictionRefused:
		return DisruptionBudget
	case history.NotReplicated:
		return BarePod
	case history.UnmovableKubeSystemPod:
		return SystemPod
	case history.NotSafeToEvictAnnotation:
		return NotSafeToEvict
	case history.LocalStorageRequested:
		return LocalStorage
	default:
		return MinReplicas
	}
}

// Blocked returns why an underused node was not drained.
func (e *Explainer) Blocked(b *history.Blocked) Reason {
	var why string
	switch name := e.h.Workloads[b.Workload].Name; b.Kind {
	case history.NotEnoughPdb:
		why = fmt.Sprintf("the budget of %s allows no eviction", name)
	case history.PdbUsedUp:
		why = fmt.Sprintf("other nodes use up the budget of %s first", name)
	case history.EvictionRefused:
		why = fmt.Sprintf("the budget of %s refuses an eviction, so each drain fails", name)
	case history.NotReplicated:
		why = fmt.Sprintf("%s is a bare pod, which nothing would replace", name)
	case history.UnmovableKubeSystemPod:
		why = fmt.Sprintf("%s is in kube-system and has no budget", name)
	case history.NotSafeToEvictAnnotation:
		why = fmt.Sprintf("%s is marked as not safe to evict", name)
	case history.LocalStorageRequested:
		why = fmt.Sprintf("%s has local storage", name)
	default:
		why = fmt.Sprintf("%s has fewer replicas than min-replica-count", name)
	}
	o := obstacle{Period: period.Seconds(b.Since, b.Until), cause: BlockerCause(b.Kind), pool: b.Pool, detail: why}
	o.say = saying("such a node stays because " + why)
	return Reason{o.Length(), e.h, o}
}
