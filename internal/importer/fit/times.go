package fit

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/scenarios"
)

// proposeTimes sets how long Azure and the nodes take. The log shows the ends of
// operations as the provider learnt of them, so no client's polling is added.
func (t *trial) proposeTimes() {
	var creates, deletes []time.Duration
	for i := range t.Pools {
		creates, deletes = append(creates, durations(t.Pools[i].Puts)...), append(deletes, durations(t.Pools[i].Deletes)...)
	}
	set := func(path string, field *scenarios.Range, note string, options ...time.Duration) {
		if t.stated(path) {
			return
		}
		if len(options) == 0 {
			note = "Guess: the log does not show it."
		}
		d := pick(t, question{path, 0, always}, append(options, field.Min, field.Min/2, field.Min*3/2)...)
		*field, t.notes[path] = scenarios.Exactly(d), note
	}
	azure := &t.s.Azure
	if !t.stated("azure.client") {
		azure.Client, t.notes["azure.client"] = scenarios.Instant, "The log's times include the client's polls and retries, so none are added."
	}
	set("azure.createTime", &azure.CreateTime, "From the log: how long its scale-ups took.", usualFirst(creates)...)
	// A PUT that removes VMs takes as long as a delete.
	shrinks := slices.DeleteFunc(slices.Clone(creates), func(d time.Duration) bool { return d == azure.CreateTime.Min || isNoisy(creates) })
	if slices.Sort(deletes); isNoisy(deletes) {
		deletes = usualFirst(deletes)
	}
	set("azure.deleteTime", &azure.DeleteTime, "From the log: how long its removals took.", append(deletes, shrinks...)...)
	set("kubernetes.registerTime", &t.s.Kubernetes.RegisterTime, "From the log, to within an iteration: when new VMs ceased to be unregistered.",
		t.registerTimes(azure.CreateTime.Min, t.s.Kubernetes.RegisterTime.Min)...)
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
		turnsNotReady := func(e scenarios.Event) bool { return e.Do == scenarios.DoNotReady || e.Do == scenarios.DoEvict }
		stopsVMs := func(f scenarios.Fault) bool { return f.Leaves == scenarios.LeavesStopped }
		hasGhosts := t.s.Kubernetes.GhostTime > 0
		if hasGhosts || slices.ContainsFunc(t.s.Events, turnsNotReady) || slices.ContainsFunc(t.s.Faults, stopsVMs) {
			t.notes[path] = "The log shows only when pods left a NotReady node, so here they leave at once."
		} else {
			t.s.Kubernetes.TolerationTime = usual
		}
	}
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
