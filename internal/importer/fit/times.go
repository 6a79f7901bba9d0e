package fit

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/scenarios"
)

// proposeTimes sets how long Azure and the nodes take.
func (t *trial) proposeTimes() {
	var creates, deletes, starts []time.Duration
	for i := range t.Pools {
		starts = append(starts, durations(t.Pools[i].Starts)...)
		creates, deletes = append(creates, durations(t.Pools[i].Puts)...), append(deletes,
			durations(t.Pools[i].Deletes)...)
	}
	set := func(path string, field *scenarios.Range, note string, options ...time.Duration) {
		if t.stated(path) {
			return
		}
		if len(options) == 0 {
			note = "Guess: the log does not show it."
		}
		d := pick(t, question{path, 0, always}, append(options, field.Min, field.Min/2, field.Min*3/2, field.Min*2)...)
		*field, t.notes[path] = scenarios.Exactly(d), note
	}
	azure := &t.s.Azure
	t.proposeAzure()
	set("azure.createTime", &azure.CreateTime, "From the log: how long its scale-ups took.", usualFirst(creates)...)
	if len(starts) > 0 {
		set("azure.startTime", &azure.StartTime, "From the log: how long its starts took.", usualFirst(starts)...)
	}
	// A PUT that removes VMs takes as long as a delete.
	shrinks := slices.DeleteFunc(slices.Clone(creates), func(d time.Duration) bool {
		return d == azure.CreateTime.Min || isNoisy(creates)
	})
	if slices.Sort(deletes); isNoisy(deletes) {
		deletes = usualFirst(deletes)
	}
	for i := range t.Pools {
		for _, c := range t.Pools[i].Deletes {
			if took := t.untilLoss(c); took > 0 {
				deletes = append(deletes, took)
			}
		}
	}
	set("azure.deleteTime", &azure.DeleteTime, "From the log: how long its removals took.",
		append(deletes, shrinks...)...)
	set("kubernetes.registerTime", &t.s.Kubernetes.RegisterTime,
		"From the log, to within an iteration: when new VMs ceased to be unregistered.",
		t.registerTimes(azure.CreateTime.Min, t.s.Kubernetes.RegisterTime.Min)...)
}

// proposeAzure settles how Azure and its client behave. A log shows the ends of operations as the
// provider learnt of them, so polling is added only where the time between the two has an effect.
func (t *trial) proposeAzure() {
	azure, retried, repeated, failed := &t.s.Azure, false, false, false
	for i := range t.Pools {
		for j, c := range t.Pools[i].Deletes {
			retried, failed = retried || c.Retried > 0, failed || c.Ending == evidence.Failed
			repeated = repeated || endedBy(t.Pools[i].Deletes[j:]) > 0
		}
	}
	switch {
	case t.stated("azure.client"):
	case retried, repeated && pick(t, question{"client", 0, always}, false, true):
		azure.Client, t.notes["azure.client"] = scenarios.SDK, "From the log: the client retries, or learns of a failure only at its next poll."
	default:
		azure.Client, t.notes["azure.client"] = scenarios.Instant, "The log's times include the client's polls and retries, so none are added."
	}
	t.polls = azure.Client == scenarios.SDK
	if failed && !t.stated("azure.survivorsCount") && pick(t, question{"survivors", 0, always}, false, true) {
		azure.SurvivorsCount, t.notes["azure.survivorsCount"] = false, bestFit
		t.complexity += settingCost
	}
}

// dropToleration has pods leave a node as it turns NotReady, since a log shows only when they
// left. Call settle after the replay: it puts the usual time back if no node turned NotReady.
func (t *trial) dropToleration() (settle func()) {
	const path = "kubernetes.tolerationTime"
	if t.stated(path) {
		return func() {}
	}
	usual := t.s.Kubernetes.TolerationTime
	t.s.Kubernetes.TolerationTime = 0
	return func() {
		turnsNotReady := func(e scenarios.Event) bool {
			return e.Do == scenarios.DoNotReady || e.Do == scenarios.DoEvict
		}
		stopsVMs := func(f scenarios.Fault) bool { return f.Leaves == scenarios.LeavesStopped }
		hasGhosts := t.s.Kubernetes.GhostTime > 0
		if hasGhosts || slices.ContainsFunc(t.s.Events, turnsNotReady) || slices.ContainsFunc(t.s.Faults, stopsVMs) {
			t.notes[path] = "The log shows only when pods left a NotReady node, so here they leave at once."
		} else {
			t.s.Kubernetes.TolerationTime = usual
		}
	}
}

// untilLoss returns how long after a delete that was answered with an error nodes went all the same, or 0.
func (t *target) untilLoss(c evidence.Call) time.Duration {
	for _, l := range t.losses {
		if took := t.Loops[l.loop].At - c.At + c.Retried; c.Ending == evidence.Refused &&
			took > 0 && took < 5*time.Minute {
			return took.Round(time.Second)
		}
	}
	return 0
}

func durations(calls []evidence.Call) (took []time.Duration) {
	for _, c := range calls {
		if c.Took > 0 && c.Took < timedOut && (c.Ending == evidence.Succeeded || c.Ending == evidence.Failed && c.VMs <= 0) {
			took = append(took, c.Took)
		}
	}
	return took
}

// isNoisy reports whether times vary by themselves, so that a difference is no sign of a fault.
func isNoisy(times []time.Duration) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(times)))) > 3
}

func usualFirst(times []time.Duration) []time.Duration {
	if len(times) == 0 {
		return nil
	}
	sorted := slices.Sorted(slices.Values(times))
	return append([]time.Duration{sorted[len(sorted)/2]}, sorted...)
}

// registerTimes returns the times that fit the first falls in the count of unregistered instances.
func (t *target) registerTimes(create, standard time.Duration) (times []time.Duration) {
	for _, at := range t.GrowTimes[:min(len(t.GrowTimes), 4)] {
		booted := second(at) + create
		for i := max(1, t.LoopAt(booted)); i < len(t.Loops) && t.Loops[i].At < booted+10*time.Minute; i++ {
			if l, before := &t.Loops[i], &t.Loops[i-1]; l.Unregistered < before.Unregistered {
				least, most := max(0, second(before.At)+time.Second-booted), max(0, second(l.At)-booted)
				if !before.Awaits || !l.Awaits || l.Unregistered > 0 { // or else the instances went, and did not register
					times = append(times, min(max(standard, least), most), least, second((least+most)/2), most)
				}
				break
			}
		}
	}
	if len(times) > 0 && times[0] > 3*time.Minute { // more likely something kept them
		return append([]time.Duration{standard}, times...)
	}
	return times
}
