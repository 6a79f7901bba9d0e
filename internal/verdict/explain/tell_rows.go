package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

func (e *Explainer) inputs(ins []*history.Input) string {
	first := ins[0]
	to := func(in *history.Input) int { return in.To }
	switch first.Kind {
	case history.Scale:
		return fmt.Sprintf("the replicas of %s went from %d to %s",
			e.h.Workloads[first.Workload].Name, first.From, numbers(ins, to))
	case history.Load:
		return fmt.Sprintf("the load on %s went from %d to %s concurrent requests",
			e.h.Workloads[first.Workload].Name, first.From, numbers(ins, to))
	case history.OutsideWrite:
		return fmt.Sprintf("someone else resized the scale set from %d to %s", first.From, numbers(ins, to))
	case history.NotReady:
		return prose.Count(sum(ins, to), "node") + " went NotReady"
	case history.Ready:
		return prose.Count(sum(ins, to), "node") + " became Ready again"
	case history.Evict:
		return "Azure evicted " + prose.Count(sum(ins, to), "Spot VM")
	case history.SetBounds:
		last := ins[len(ins)-1]
		return fmt.Sprintf("the pool was edited%s, to a min of %d and a max of %d", times(len(ins)), last.From, last.To)
	case history.Upgrade:
		return fmt.Sprintf("AKS began to upgrade %s, with a surge of %d", prose.Count(first.From, "node"), first.To)
	case history.UpgradeEnded:
		return UpgradeEnd(first)
	default:
		return "the scenario called for a restart" + times(len(ins))
	}
}

func (e *Explainer) badReads(reads []*history.BadRead) string {
	r := reads[0]
	who := prose.Count(len(reads), r.API.String()+" call")
	if len(reads) == 1 {
		who = "a " + r.API.String() + " call"
	}
	if r.Lied {
		summary := ""
		if r.Cause.Table == history.Faults {
			summary = ": " + e.h.Faults[r.Cause.Index].Summary
		}
		return who + " got an answer that was not true" + aside(e.fault(r.Cause)+summary)
	}
	if r.Code == azureapi.CodeTimeout {
		return who + " timed out" + aside(e.fault(r.Cause))
	}
	if r.Cause.Table == history.None {
		// by Azure, or by the client's own rate limit
		return who + prose.Plural(len(reads), " was", " were") + " throttled" + aside(r.Code)
	}
	if r.Cause.Table == history.BadReads {
		return "the client held back " + who + ", as Azure had told it to wait" + aside(r.Code)
	}
	return who + " failed" + aside(e.fault(r.Cause), r.Code)
}

// throttled reports whether Azure, or the client's own rate limit, refused the read.
func throttled(r *history.BadRead) bool {
	injected := r.Cause.Table == history.Faults
	return r.Code == azureapi.CodeTooManyRequests || !injected && r.Code != azureapi.CodeTimeout
}

func (e *Explainer) sizes(changes []*history.SizeChange) string {
	first := changes[0]
	to := numbers(changes, func(c *history.SizeChange) int { return c.To })
	moved := fmt.Sprintf("the believed size went from %d to %s", first.From, to)
	if e.h.IsFirstSize(first) {
		moved = "the believed size started at " + to
	}
	switch first.Reason {
	case history.SizeUnsent:
		return moved + ", a capacity that the provider had written into its own cache and Azure never accepted"
	case history.SizeAfterDelete:
		return moved + ", as a delete was subtracted"
	case history.SizeAfterIncrease:
		return moved + ", the capacity that was sent"
	case history.SizeForgotten:
		return "the believed size was lost with the process" + times(len(changes))
	}
	switch capacity, staying := e.h.AzureAt(first.Entry); {
	case first.Cause.Table == history.BadReads:
		return fmt.Sprintf("%s on such an answer, while Azure had %d", moved, capacity)
	case first.To != capacity:
		return fmt.Sprintf("%s, read from a cached list, while Azure's capacity was %d", moved, capacity)
	case capacity > staying:
		return fmt.Sprintf("%s, Azure's capacity, although only %s not being deleted",
			moved, prose.Count(staying, "VM")+prose.Plural(staying, " was", " were"))
	}
	return moved + ", read from Azure"
}

func (e *Explainer) mishaps(mishaps []*history.Mishap) string {
	vms := vmNames(slices.Concat(each(mishaps, func(m *history.Mishap) []int32 { return m.IDs })...))
	why := aside(each(mishaps, func(m *history.Mishap) string { return e.fault(m.Cause) })...)
	switch mishaps[0].Kind {
	case history.FailedAtStart:
		return vms + " had failed before the run began, and still counted in the capacity"
	case history.FailedToCreate:
		return vms + " failed to provision" + why + ", and still counted in the capacity"
	case history.FailedToStart:
		return vms + " failed to start" + why + ", and as a failed VM no longer counted as parked"
	case history.NeverRegisters:
		return vms + " came up, but would never join the cluster" + why
	case history.LeftStopped:
		return vms + " stopped, and stayed in the scale set" + why
	default:
		return "Kubernetes and the provider spelled the ID of " + vms +
			" differently, so the autoscaler could not match machine and node"
	}
}

func (e *Explainer) removals(rs []*history.Removal) string {
	vms := sum(rs, func(r *history.Removal) int { return len(r.IDs) })
	busy := sum(rs, func(r *history.Removal) int { return r.Busy })
	pods := prose.Count(sum(rs, func(r *history.Removal) int { return r.Pods }), "pod")
	went := [...]string{
		history.Autoscaler: " went", history.Azure: " went, taken by Azure", history.Outside: " went, removed by someone else",
	}[rs[0].By]
	if rs[0].Parked {
		went = prose.Plural(vms, " was parked", " were parked")
	} else if byUpgrade(e.h, e.h.Call(rs[0].Cause)) {
		went = " went, removed by AKS's upgrade"
	}
	if surge := sum(rs, func(r *history.Removal) int { return r.Surge }); surge > 0 {
		went += fmt.Sprintf(" (%s of the upgrade)", prose.Count(surge, "surge node"))
	}
	text := fmt.Sprintf("%s%s, %d of them busy, with %s still running", prose.Count(vms, "VM"), went, busy, pods)
	switch busy {
	case 0:
		return prose.Count(vms, "idle VM") + went
	case vms:
		text = fmt.Sprintf("%s%s, with %s still running", prose.Count(vms, "busy VM"), went, pods)
	}
	if untainted(e.h, rs[0]) {
		text += ". The to-be-deleted taint had come off while the delete ran, so pods were placed there again"
	}
	return text
}

func (e *Explainer) backoffs(bs []*history.Backoff) string {
	why := [...]string{
		history.IncreaseFailed:  "a scale-up had failed",
		history.RequestTimedOut: "the nodes of a scale-up had not come within max-node-provision-time",
		history.CreationFailed:  "VMs had failed to provision",
	}[bs[0].Reason]
	lengths := each(bs, func(b *history.Backoff) string { return prose.Clock((b.Until - b.At).Round(time.Second)) })
	return fmt.Sprintf("the pool was backed off%s for %s, as %s", times(len(bs)), shorten(lengths), why)
}

func (e *Explainer) spans(spans []*history.Span) string {
	var spells string
	if apart := period.Union(each(spans, func(s *history.Span) period.Period { return period.Seconds(s.At, min(s.Until, e.h.End)) })); len(apart) > 1 {
		var total time.Duration
		for _, i := range apart {
			total += i.Length()
		}
		spells = fmt.Sprintf("%d times, %s in all", len(apart), prose.Clock(total))
	}
	s, fault := spans[0], ""
	if s.Cause.Table == history.Faults {
		fault = e.fault(s.Cause) + ": " + e.h.Faults[s.Cause.Index].Summary
	}
	text := e.condition(s) + aside(fault, spells)
	switch {
	case s.Kind == history.Barred:
		text += ". This time is not held against the autoscaler"
	case s.Kind == history.AwaitingNodes && s.Cause.Table == history.Decisions:
		text += ". It gives them max-node-provision-time, " + prose.Clock(e.h.ProvisionTime)
	}
	return text
}

func (e *Explainer) condition(s *history.Span) string {
	const waited = "the autoscaler added no nodes, as "
	client := "the autoscaler"
	if OfOtherClient(s) {
		client = fmt.Sprintf("the client %q", s.Client)
	}
	switch s.Kind {
	case history.Blind:
		return "reads of Azure could not be relied on"
	case history.Barred:
		if s.Cause.Table == history.None {
			return limits[s.Limit] + " barred the pool from one more VM"
		}
		return "Azure would not give the pool a working VM"
	case history.Down:
		if s.Cause.Table == history.None {
			return "the autoscaler had not finished starting"
		}
		return "no autoscaler ran"
	case history.Outage:
		if s.Cause.Table == history.None {
			return client + " was cut off from the API server: its sidecar intercepts that address, which leads out of the cluster"
		}
		if s.Cause.Table == history.Calls {
			return "a scale operation cut " + client + " off from the API server"
		}
		return client + " was cut off from the API server"
	case history.StaleView:
		return client + " had no current view of the cluster"
	case history.Spinning:
		return "the main loop ran with no pause"
	case history.LoopsFailing:
		return "every loop ended in an error"
	case history.LoopBlocked:
		return "one loop did not end, so the autoscaler did nothing else"
	case history.PodsDelayed:
		return waited + "the pods were younger than new-pod-scale-up-delay"
	case history.AwaitingNodes:
		if s.Cause.Table == history.Decisions {
			return waited + "it was waiting for those that it had asked for"
		}
		return waited + "it believed in more VMs than it saw nodes, and took the rest to be on their way"
	case history.NoTemplate:
		return waited + e.lacksTemplate(s.Pool) + ", which fails every scale-up"
	case history.PassedOver:
		return waited + e.lacksTemplate(s.Pool)
	case history.NoGroup:
		return waited + "a MachineDeployment with no replicas and no capacity annotations that the release reads is not a node group"
	case history.WrongTemplate:
		return fmt.Sprintf("the autoscaler added no nodes for %s: %s",
			e.h.Workloads[s.Template.Workload].Name, e.wrongTemplate(s.Pool, s.Template))
	case history.BelievedAtMax:
		if poolWasFull(e.h, s) {
			return waited + "the pool was at its maximum"
		}
		return waited + "it believed the pool to be at its maximum"
	case history.ClusterAtLimit:
		return waited + "the cluster was at max-nodes-total, cores-total, memory-total or gpu-total"
	case history.PoolUnhealthy:
		return waited + "too many of the pool's nodes were missing or not ready"
	case history.ClusterUnhealthy:
		return "the autoscaler did nothing, as more nodes were not ready than max-total-unready-percentage allows"
	}
	text := "each loop ended before it came to scale-up"
	if d := e.h.Decision(s.Cause); d != nil {
		return text + ", once it had tried to " + aim([]*history.Decision{d})
	}
	if s.Cause.Table == history.BadReads {
		return text + ", as a read of Azure had failed"
	}
	return text
}

func (e *Explainer) waits(waits []*history.Wait) string {
	all, left := sum(waits, func(w *history.Wait) int { return w.Pods }), 0
	for _, w := range waits {
		if w.At >= e.h.End {
			left += w.Pods
		}
	}
	text := fmt.Sprintf("%s of %s waited for a node", prose.Count(all, "pod"), e.h.Workloads[waits[0].Workload].Name)
	switch left {
	case 0:
		return text
	case all:
		return text + " until the run ended"
	}
	return fmt.Sprintf("%s, %d of them until the run ended", text, left)
}

// tell says why the size was not put right, if it was wrong for long enough to ask.
func (d *Drift) tell() string {
	if d.Length() < time.Second {
		return ""
	}
	life := d.h.Pools[d.pool].SizeLife
	last := d.h.StateAt(d.pool, d.Until-time.Second)
	text := "The believed size stayed too low"
	if d.side == TooHigh {
		text = "The believed size stayed too high"
	}
	switch {
	case d.miscounted() && d.side == TooHigh:
		return text + ": Azure's own capacity counted VMs that it had failed to create."
	case d.miscounted():
		return text + ": Azure's own capacity left out VMs whose delete had failed."
	case d.frozen() && d.h.Pools[d.pool].SizeLifeOverflows:
		return text + ": this release never reads a Spot pool's size again, as a unit error makes its cache last for centuries."
	case d.frozen():
		return fmt.Sprintf("%s. It should be read again after %s, but it did not change.", text, prose.Clock(life))
	case d.side == TooLow && d.subtracted() && d.Length() > life:
		return fmt.Sprintf("%s. It is read again when it is %s old, but each delete restarts that timer.",
			text, prose.Clock(life))
	case d.unread(period.Of(d.Until-2*life, d.Until)):
		return text + ", for want of a good read."
	case d.side == TooHigh && last.CurSize <= last.Capacity:
		return "The believed size still counted VMs that were being deleted, as Azure's capacity does until a delete ends."
	case len(d.retries()) > 0:
		return text + ". The loop, which reads it, waited meanwhile for calls that the client tried again."
	case d.Length() > 3*life:
		return text + ". No read put it right in that time."
	}
	return fmt.Sprintf("%s. The provider trusts a size for %s before it reads again.", text, prose.Clock(life))
}

// poolWasFull reports whether a pool that was believed to be at its max was so until the belief ended.
func poolWasFull(h *history.History, s *history.Span) bool {
	last := max(s.At, min(s.Until, h.End)-time.Minute)
	return h.Pools[s.Pool].IsFull(h.StateAt(s.Pool, last))
}
