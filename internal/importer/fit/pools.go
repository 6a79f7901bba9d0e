package fit

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/scenarios"
)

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
		for _, g := range p.increases {
			seen, highest = append(seen, max(0, g.from), max(0, g.to)), max(highest, g.max)
		}
		slices.Sort(seen)
		if largest := seen[len(seen)-1]; highest >= 0 {
			set("max", &pool.Max, max(highest, pool.Min), "From the log's scale-up plans.")
		} else {
			options := []int{max(2*largest, 10), largest}
			// Pods that wait and get no scale-up show a pool that is full.
			if waits := slices.IndexFunc(t.loops, func(l loop) bool { return l.pods > 0 }); waits >= 0 && len(t.growTimes) == 0 {
				options = append([]int{max(0, p.sizeAt(t.loops[waits].at+1))}, options...)
			}
			set("max", &pool.Max, max(pool.Min, pick(t, question{"max", i, always}, options...)), "Guess: the log does not show it.")
		}
		// The minimum shows only where a fall of the size stops.
		most := min(pool.Max, p.highestMin())
		options := slices.DeleteFunc(append([]int{min(max(min(1, seen[0]), t.lowestMin(p)), most), seen[0], 0, most, seen[0] + 1, seen[0] + 2}, seen...), func(n int) bool { return n > most })
		if lift := slices.IndexFunc(p.increases, func(g increase) bool { return g.toMin }); lift >= 0 {
			options = []int{max(0, p.increases[lift].to)}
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
func (p *poolActivity) highestMin() int {
	most := math.MaxInt32
	for _, d := range p.deletes {
		if size := p.sizeAt(d.at + 1); size > 0 {
			most = min(most, max(size, p.sizeAt(d.at))-1)
		}
	}
	return most
}

// lowestMin follows from the same refusal: it is what keeps a clean-up from making any call.
func (e *evidence) lowestMin(p *poolActivity) int {
	for _, r := range p.cleanups {
		i, _ := slices.BinarySearchFunc(p.deletes, r.At, func(c call, at time.Duration) int { return cmp.Compare(c.at, at) })
		if e.verbose && r.At < e.end && (i == len(p.deletes) || p.deletes[i].at > r.At+e.period()/2) {
			return p.sizeAt(r.At + 1)
		}
	}
	return 0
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
		return p.sizes[0].value, "From the log: the first size that the autoscaler believes in it."
	}
	if len(p.increases) == 0 && len(p.deletes) == 0 && len(p.unneeded) == 0 {
		return klog.Unknown, ""
	}
	// Until the first plan, only deletes have changed the size.
	size, until := 1, forever
	if len(p.increases) > 0 {
		size, until = p.increases[0].from, p.increases[0].at
	}
	highest, next, drifting := 0, until, true
	for _, d := range slices.Backward(p.deletes) {
		if d.at > until || d.ending == refused {
			continue
		}
		// One that failed counts only if the size has not been read again since.
		if drifting, next = drifting && next-d.at < time.Minute, d.at; drifting || d.ending == succeeded {
			size += d.vms
		}
		highest = max(highest, d.highest+1)
	}
	unneeded := len(between(p.unneeded, -forever, min(until, e.from+time.Minute)))
	return max(size, highest, unneeded+1), "Guess: the log lacks the sizes of -v 3, so this rests on its plans and instance ids."
}

// failedAtStart counts the VMs that are found failed before anything could have made them so.
func (e *evidence) failedAtStart(pool int) int {
	p, until := &e.pools[pool], forever
	if len(p.increases) > 0 {
		until = p.increases[0].at
	}
	if len(p.deletes) > 0 {
		until = min(until, p.deletes[0].at)
	}
	ids := map[int]bool{}
	for _, r := range between(p.failedVMs, -forever, until+1) {
		ids[r.VM] = true
	}
	failed := len(ids)
	if cleanups := between(p.cleanups, -forever, until+1); len(cleanups) > 0 {
		return max(failed, cleanups[0].Count)
	}
	if absent := between(p.absent, -forever, until+1); failed == 0 && len(absent) > 0 {
		return absent[0].Count
	}
	if failed == 0 && e.atStart && len(e.pools) == 1 && len(e.loops) > 0 {
		return e.loops[0].unregistered
	}
	return failed
}
