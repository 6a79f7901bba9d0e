package infer

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/klog"
	"github.com/azscalesim/azscalesim/internal/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	fastDeleteKey = "enableFastDeleteOnFailedProvisioning"
	listLifeKey   = "vmssCacheTTL"
	bestFit       = "Guess: the log does not state it, and the replay follows the log best with this."
)

func (t *trial) chooseSettings() error {
	a := &t.s.Autoscaler
	r := pick(t, question{"release", 0, always}, t.in.Releases...)
	a.Release = r.Name
	given, err := release.Resolve(a.Release, a.Flags, a.Config, a.Patches)
	if err != nil {
		return err
	}
	if !t.in.FlagsKnown {
		t.chooseFlags(r, &given.Flags)
	}
	t.chooseConfig(r, given)
	if t.own > time.Millisecond && !t.stated("autoscaler.loopTime") {
		a.LoopTime, t.notes["autoscaler.loopTime"] = t.own, "From the log: the usual time between iterations, less the scan interval."
	}
	t.settings, err = release.Resolve(a.Release, a.Flags, a.Config, a.Patches)
	return err
}

func (t *trial) stated(path string) bool { return t.in.Stated[strings.ToLower(path)] }

// set gives a flag or config key a value, unless it is stated or the release lacks it.
func (t *trial) set(r *release.Release, section, name, value, note string) {
	into, one := &t.s.Autoscaler.Flags, map[string]string{name: value}
	lacks := func() bool { return len(r.Warnings(one, nil)) > 0 }
	if section == "config" {
		into, lacks = &t.s.Autoscaler.Config, func() bool { return len(r.Warnings(nil, one)) > 0 }
	}
	if _, stated := (*into)[name]; stated || lacks() {
		return
	}
	if *into == nil {
		*into = map[string]string{}
	}
	(*into)[name], t.notes["autoscaler."+section+"."+name] = value, note
}

func (t *trial) chooseFlags(r *release.Release, given *release.Flags) {
	if t.scan != given.ScanInterval {
		t.set(r, "flags", "scan-interval", short(t.scan), "From the log: the time between iterations.")
	}
	if frequent := t.in.Log.Triggered; frequent && !given.FrequentLoops {
		t.set(r, "flags", "frequent-loops-enabled", "true", "From the log: it says what triggers each iteration.")
	}
	var untilRemoval, afterAdd, absent, provision, backoffs []time.Duration
	for i := range t.pools {
		p := &t.pools[i]
		if slices.ContainsFunc(p.grows, func(g grow) bool { return g.toMin }) {
			t.set(r, "flags", "enforce-node-group-min-size", "true", "From the log: a pool is lifted to its minimum.")
		}
		for _, s := range t.spells[i] {
			if s.removed != forever {
				untilRemoval = append(untilRemoval, s.removed-s.from)
			}
		}
		for _, removal := range p.removals {
			afterAdd = append(afterAdd, t.sinceGrows(removal.At, 1)...)
		}
		for _, late := range slices.Concat(p.absent, p.backoffs) {
			provision = append(append(provision, t.sinceGrows(late.At, 3)...), late.At)
		}
		if len(p.absent) > 0 {
			absent = append(absent, t.unregisteredFor(p.absent[0].At))
		}
		if len(p.backoffs) > 0 && t.atStart {
			backoffs = append(backoffs, p.backoffs[0].For+10*time.Second) // a slow call uses some up
		}
	}
	// Something that came sooner than the default allows shows a shorter time. A longer one only the replay can show.
	duration := func(name string, standard time.Duration, atMost, others []time.Duration) {
		options := []time.Duration{standard}
		if bounds := wholeMinutes(atMost); len(bounds) > 0 && bounds[0] < standard {
			options = []time.Duration{bounds[0], standard}
		}
		options = append(options, wholeMinutes(slices.Concat(atMost, others))...)
		if d := pick(t, question{name, 0, always}, options...); d != standard {
			t.set(r, "flags", name, short(d), bestFit)
		}
	}
	duration("scale-down-unneeded-time", given.UnneededTime, untilRemoval, nil)
	duration("scale-down-unready-time", given.UnreadyTime, nil, untilRemoval)
	duration("scale-down-delay-after-add", given.DelayAfterAdd, afterAdd, nil)
	duration("max-node-provision-time", given.MaxProvisionTime, absent, provision)
	if first := wholeMinutes(backoffs); len(first) > 0 && first[0] != given.InitialBackoff {
		t.set(r, "flags", "initial-node-group-backoff-duration", short(first[0]), "From the log: the length of the first backoff.")
	}
}

// wholeMinutes returns, in order, the times that may be a flag's value and a part of an iteration.
func wholeMinutes(times []time.Duration) (whole []time.Duration) {
	for _, d := range slices.Sorted(slices.Values(times)) {
		if d = (d + sameLoop).Truncate(time.Minute); d > 0 && d <= 2*time.Hour {
			whole = append(whole, d)
		}
	}
	return slices.Compact(whole)
}

// unregisteredFor returns for how long, by an instant, there had been unregistered
// instances; forever, if the log does not show that begin.
func (e *evidence) unregisteredFor(at time.Duration) time.Duration {
	for i := min(e.loopAt(at), len(e.loops)) - 1; i >= 0; i-- {
		if l := &e.loops[i]; l.unregistered == 0 && l.complete && i+1 < len(e.loops) {
			return at - e.loops[i+1].at
		}
	}
	if e.atStart {
		return at
	}
	return forever
}

// sinceGrows returns how long before an instant the last n scale-ups were.
func (e *evidence) sinceGrows(at time.Duration, n int) (since []time.Duration) {
	i, _ := slices.BinarySearch(e.growTimes, at-sameLoop)
	for _, grown := range e.growTimes[max(0, i-n):i] {
		since = append(since, at-grown)
	}
	return since
}

func (t *trial) chooseConfig(r *release.Release, given *release.Settings) {
	if life := t.listLife(); life > 0 && life != given.Config.ListLife {
		t.set(r, "config", listLifeKey, strconv.Itoa(int(life/time.Second)), "From the log: it says when the next refresh is due.")
	}
	if t.fastDelete() && !given.FailedVMIsCreateError {
		t.set(r, "config", fastDeleteKey, "true", "From the log: failed VMs are deleted as creation errors, which this release does only with this.")
	}
	if pick(t, question{"strict", 0, always}, false, true) {
		t.set(r, "config", "strictCacheUpdates", "true", bestFit)
	}
	if life := pick(t, question{"VM list", 0, always}, "", "30", "60", "120", "600"); life != "" {
		t.set(r, "config", "vmssVmsCacheTTL", life, bestFit)
	}
}

// listLife returns how long a list of scale sets lasts, or 0 if the log does not say.
func (e *evidence) listLife() time.Duration {
	for _, r := range e.reloads {
		if r.For > 0 {
			return r.For.Round(5 * time.Second) // the list itself took some of it
		}
	}
	return 0
}

func (e *evidence) fastDelete() bool {
	return slices.ContainsFunc(e.pools, func(p poolCourse) bool {
		return len(p.cleanups) > 0 || len(p.failedVMs) > 0 && p.failedVMs[0].B == 1
	})
}

func (t *trial) choosePools() {
	for i := range t.pools {
		p, pool := &t.pools[i], &t.s.Pools[i]
		set := func(key string, field *int, value int, note string) {
			if path := "pools." + pool.Name + "." + key; !t.stated(path) {
				*field, t.notes[path] = value, note
			}
		}
		if size, note := t.startSize(i); size != klog.Unknown {
			failed := min(size, t.failedAtStart(i))
			set("vms", &pool.VMs, max(0, size-max(failed, 0)), note)
			if failed > 0 {
				set("failedVMs", &pool.FailedVMs, failed, "From the log: they had failed before any scale-up in it.")
			}
		}
		seen, highest := []int{pool.VMs + pool.FailedVMs}, klog.Unknown
		for _, s := range p.sizes {
			seen = append(seen, max(0, s.value))
		}
		for _, g := range p.grows {
			seen, highest = append(seen, max(0, g.from), max(0, g.to)), max(highest, g.max)
		}
		slices.Sort(seen)
		if largest := seen[len(seen)-1]; highest >= 0 {
			set("max", &pool.Max, max(highest, pool.Min), "From the log's scale-up plans.")
		} else {
			set("max", &pool.Max, max(pool.Min, pick(t, question{"max", i, always}, max(2*largest, 10), largest)), "Guess: the log does not show it.")
		}
		// The minimum shows only where a fall of the size stops.
		most := min(pool.Max, p.highestMin())
		options := slices.DeleteFunc(append([]int{min(1, seen[0], most), seen[0], 0, most, seen[0] + 1, seen[0] + 2}, seen...), func(n int) bool { return n > most })
		if lift := slices.IndexFunc(p.grows, func(g grow) bool { return g.toMin }); lift >= 0 {
			options = []int{max(0, p.grows[lift].to)}
		}
		if !t.stated("pools." + pool.Name + ".min") {
			set("min", &pool.Min, min(pool.Max, pick(t, question{"min", i, always}, options...)), "Guess: the log does not state it, but fits this.")
		}
	}
	if t.in.OwnWorkloads {
		return
	}
	t.s.Workloads = Workloads(t.s.Pools)
	t.notes["workloads"] = WorkloadsNote
}

// highestMin follows from the provider's refusal of any delete at the minimum.
func (p *poolCourse) highestMin() int {
	most := math.MaxInt32
	for _, d := range p.deletes {
		if size := p.sizeAt(d.at + 1); size > 0 {
			most = min(most, max(size, p.sizeAt(d.at))-1)
		}
	}
	return most
}

// WorkloadsNote explains [Workloads].
const WorkloadsNote = "Guess: each pool has pods of its own, and one pod stands for a busy node."

// Workloads keeps each node of the pools busy.
func Workloads(pools []scenarios.Pool) []scenarios.Workload {
	workloads := make([]scenarios.Workload, len(pools))
	for i, p := range pools {
		workloads[i] = scenarios.Workload{Name: p.Name, Replicas: p.VMs, CPU: max(1, p.CPU*3/4), Pools: []string{p.Name}}
	}
	return workloads
}

func (e *evidence) startSize(pool int) (size int, note string) {
	p := &e.pools[pool]
	if size, drifted := e.sizes[pool]; drifted {
		return size, "Guess: the log begins in the middle of a drift, so this rests on a later size or the highest instance id."
	}
	if len(p.sizes) > 0 {
		return p.sizes[0].value, "From the log: the first size that it shows."
	}
	if len(p.grows) == 0 && len(p.deletes) == 0 && len(p.unneeded) == 0 {
		return klog.Unknown, ""
	}
	// Until the first plan, only deletes have changed the size.
	size, until := 1, forever
	if len(p.grows) > 0 {
		size, until = p.grows[0].from, p.grows[0].at
	}
	gone, highest := 0, 0
	for _, d := range p.deletes {
		if d.at < until && d.ending == succeeded {
			gone += d.vms
		} else if d.at < until {
			highest = max(highest, d.highest+1)
		}
	}
	return max(size+gone, highest, len(between(p.unneeded, -forever, min(until, e.from+time.Minute)))+1), "Guess: the log lacks the sizes of -v 3, so this rests on its plans and instance ids."
}

// failedAtStart counts the VMs that are found failed before anything could have made them so.
func (e *evidence) failedAtStart(pool int) int {
	p, until := &e.pools[pool], forever
	if len(p.grows) > 0 {
		until = p.grows[0].at
	}
	if len(p.deletes) > 0 {
		until = min(until, p.deletes[0].at)
	}
	ids := map[int]bool{}
	for _, r := range between(p.failedVMs, -forever, until+1) {
		ids[r.A] = true
	}
	failed := len(ids)
	if cleanups := between(p.cleanups, -forever, until+1); len(cleanups) > 0 {
		return max(failed, cleanups[0].A)
	}
	if absent := between(p.absent, -forever, until+1); failed == 0 && len(absent) > 0 {
		return absent[0].A
	}
	if failed == 0 && e.atStart && len(e.pools) == 1 && len(e.loops) > 0 {
		return e.loops[0].unregistered
	}
	return failed
}

// chooseTimes sets how long Azure and the nodes take. The log shows the ends of
// operations as the provider learnt of them, so no client's polling is added.
func (t *trial) chooseTimes() {
	var creates, deletes []time.Duration
	for i := range t.pools {
		creates, deletes = append(creates, durations(t.pools[i].puts)...), append(deletes, durations(t.pools[i].deletes)...)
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

func durations(calls []call) (took []time.Duration) {
	for _, c := range calls {
		if c.took > 0 && c.took < timedOut && (c.ending == succeeded || c.ending == failed && c.vms <= 0) {
			took = append(took, c.took)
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
func (e *evidence) registerTimes(create, standard time.Duration) (times []time.Duration) {
	for _, at := range e.growTimes[:min(len(e.growTimes), 4)] {
		booted := second(at) + create
		for i := max(1, e.loopAt(booted)); i < len(e.loops) && e.loops[i].at < booted+10*time.Minute; i++ {
			if l, before := &e.loops[i], &e.loops[i-1]; l.unregistered < before.unregistered {
				least, most := max(0, second(before.at)+time.Second-booted), max(0, second(l.at)-booted)
				if !before.awaits || !l.awaits || l.unregistered > 0 { // or else the instances went, and did not register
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

// short writes a time as people do: 10m, not 10m0s.
func short(d time.Duration) string {
	text := d.String()
	for _, zero := range [...]string{"m0s", "h0m"} {
		if strings.HasSuffix(text, zero) {
			text = text[:len(text)-2]
		}
	}
	return text
}
