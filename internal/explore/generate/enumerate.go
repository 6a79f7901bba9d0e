package generate

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Bounds say which worlds an exhaustive search replays.
type Bounds struct {
	// VMs is the most that run in the pool at the start.
	VMs int
	// Depth is the most faults and events in one world.
	Depth int
	// Span is for how long after a write things may happen, and how long a fault of writes lasts.
	Span time.Duration
}

// DefaultBounds have a Span that covers a delete, and then a life of the cached size.
var DefaultBounds = Bounds{VMs: 3, Depth: 2, Span: 2 * time.Minute}

// Starts returns the worlds in which nothing happens, from which all others within the bounds follow.
func (sp *Space) Starts(b Bounds) (starts []*scenarios.Scenario) {
	add := func(s scenarios.Scenario) {
		sp.finish(&s)
		starts = append(starts, &s)
	}
	if sp.clusterGiven {
		add(*sp.base)
		return starts
	}
	for vms := 1; vms <= b.VMs; vms++ {
		for _, start := range []struct{ pods, failed int }{{vms - 1, 0}, {vms + 1, 0}, {vms, 2}} {
			s, p := *sp.base, scenarios.NewPool("a")
			p.Min, p.Max, p.VMs, p.FailedVMs = 1, vms+start.failed+2, vms, start.failed
			s.Pools, s.Workloads = []scenarios.Pool{p}, []scenarios.Workload{{Name: "web", Replicas: start.pods, CPU: 3000}}
			add(s)
		}
	}
	return starts
}

// Describe states the bounds as Starts and Steps keep them.
func (sp *Space) Describe(b Bounds) []string {
	start := "the cluster that was given"
	if !sp.clusterGiven {
		start = fmt.Sprintf("one pool with a min of 1 and up to %s, one pod to a node: with a node to spare, "+
			"a node short, or two failed VMs more", prose.Count(b.VMs, "VM"))
	}
	span := prose.Clock(b.Span)
	return []string{
		"start: " + start,
		fmt.Sprintf("then: each sequence of up to %d faults and events in the first %s",
			b.Depth, prose.Clock(busyPhase)),
		"when: at the start, and in each iteration from the one before a write to Azure until " + span + " after it",
		"faults: each effect, on each write for " + span + " and once on each read; a cut from the API server for 30s",
		"events: a node's worth of pods more, or no pods; another writer adds or removes a VM; a node fails or is evicted; a restart",
	}
}

// A Step is one more fault or event, at each of the times at which it can come.
type Step struct {
	fault *scenarios.Fault
	// event returns it for a time, unless it would change nothing then.
	event func(at time.Duration) (scenarios.Event, bool)
	times []time.Duration
}

// Steps lists what can happen next in a scenario with that history, from a time on.
func (sp *Space) Steps(b Bounds, s *scenarios.Scenario, h *history.History, since time.Duration) (steps []Step) {
	k, times := sp.kinds.possibleIn(s), sp.iterations(b, h, since, 0)
	for _, of := range k.faults {
		for pool := range s.Pools {
			steps = append(steps, faultSteps(b, of, s, h, pool, times)...)
		}
	}
	add := func(do scenarios.Action, times []time.Duration, fill func(*scenarios.Event) bool) {
		if slices.Contains(k.actions, do) {
			steps = append(steps, Step{times: times, event: func(at time.Duration) (scenarios.Event, bool) {
				e := scenarios.Event{At: at, Do: do}
				return e, fill(&e)
			}})
		}
	}
	d := drawer{s: s}
	for i := range s.Workloads {
		if w := &s.Workloads[i]; isScaled(w) {
			_, perNode := d.room(w)
			add(scenarios.DoScale, times, func(e *scenarios.Event) bool {
				*e = d.scaleEvent(w, e.At, replicasAt(s, i, e.At)+perNode)
				return true
			})
			// A fall in demand matters when its nodes are due.
			add(scenarios.DoScale, sp.iterations(b, h, since, sp.unneededTime), func(e *scenarios.Event) bool {
				*e = d.scaleEvent(w, e.At, 0)
				return replicasAt(s, i, e.At) > 0
			})
		}
	}
	for pool := range s.Pools {
		name := nameInFile(s, pool)
		for _, by := range []int{1, -1} {
			add(scenarios.DoSetCapacity, times, func(e *scenarios.Event) bool {
				e.Pool, e.Capacity = name, int(h.StateAt(pool, e.At).Staying())+by
				return e.Capacity >= 0
			})
		}
		oneNode := func(e *scenarios.Event) bool {
			e.Pool, e.Count = name, 1
			return e.Do == scenarios.DoNotReady || s.Pools[pool].Spot
		}
		add(scenarios.DoNotReady, times, oneNode)
		add(scenarios.DoEvict, times, oneNode)
	}
	add(scenarios.DoRestart, times, func(*scenarios.Event) bool { return true })
	return steps
}

func nameInFile(s *scenarios.Scenario, pool int) string {
	if len(s.Pools) == 1 {
		return ""
	}
	return s.Pools[pool].Name
}

// iterations returns the times that lie around the run's writes, or so much earlier. The first is since.
func (sp *Space) iterations(b Bounds, h *history.History, since, earlier time.Duration) []time.Duration {
	scan := max(sp.settings.Flags.ScanInterval, time.Second)
	times := []time.Duration{since}
	for i := range h.Calls {
		write := h.Calls[i].At - earlier
		for at := (write - time.Second).Truncate(scan); at <= min(write+b.Span, busyPhase); at += scan {
			if at > times[len(times)-1] {
				times = append(times, at)
			}
		}
	}
	return times
}

// faultSteps has a step for each effect of the api in the pool.
func faultSteps(b Bounds, of apiFaults, s *scenarios.Scenario, h *history.History, pool int, times []time.Duration) (steps []Step) {
	effects, ofAllPools := of.effects, of.api == scenarios.KubernetesAPI || of.api == scenarios.ListScaleSets
	switch {
	case of.api == scenarios.KubernetesAPI:
		effects = effects[:1] // within 30s they differ in little
	case of.api == scenarios.GetScaleSet && h.Reads.GetScaleSet == 0, of.api == scenarios.Poll && h.Reads.Polls == 0:
		return nil
	case of.api.IsWrite():
		since := times[0]
		times = nil
		for _, w := range NewPlayed(s, h).writes {
			if w.api == of.api && w.pool == pool && w.at >= since {
				times = append(times, w.at.Truncate(time.Second))
			}
		}
		times = slices.Compact(times)
	}
	for _, effect := range effects {
		f := typicalFault(b, of.api, effect)
		if !ofAllPools || effect == scenarios.Wrong || effect == scenarios.Missing {
			f.Pool = nameInFile(s, pool)
		} else if pool > 0 {
			continue
		}
		steps = append(steps, Step{fault: &f, times: times})
	}
	return steps
}

// typicalFault is the one form of a fault that is enumerated, if it begins at 0.
func typicalFault(b Bounds, api scenarios.API, effect scenarios.Effect) scenarios.Fault {
	f := scenarios.NewFault(api, effect)
	switch {
	case api == scenarios.KubernetesAPI:
		f.Until = 30 * time.Second
	case api.IsWrite():
		f.Until = b.Span
	default:
		f.Times = 1
	}
	after := func(t time.Duration) { f.After = &scenarios.Range{Min: t, Max: t} }
	switch effect {
	case scenarios.Reject:
		f.Code = "OperationNotAllowed" // which no client tries again, as it does a reset
	case scenarios.Fail, scenarios.Preempt:
		after(5 * time.Second)
	case scenarios.Slow, scenarios.Stale:
		after(b.Span)
	}
	return f
}

// Take calls visit with s and the step, at each of its times in turn. Visit returns the history
// of that world, or nil to end. It also learns when the step came.
func (sp *Space) Take(s *scenarios.Scenario, step Step, visit func(*scenarios.Scenario, time.Duration) *history.History) {
	met := time.Duration(-1) // when the fault last met a call
	for _, at := range step.times {
		next := *s
		if step.fault != nil {
			f := *step.fault
			if f.From = at; f.Until > 0 {
				f.Until += at
			} else if at <= met {
				continue // it would meet the same read again
			}
			next.Faults = append([]scenarios.Fault{f}, s.Faults...)
		} else if e, ok := step.event(at); ok {
			next.Events = append(slices.Clone(s.Events), e)
		} else {
			continue
		}
		sp.finish(&next)
		h := visit(&next, at)
		if h == nil || step.fault != nil && step.fault.Until == 0 && h.Faults[0].Fired == 0 {
			return
		}
		if step.fault != nil {
			met = h.Faults[0].FirstFired
		}
	}
}
