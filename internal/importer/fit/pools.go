package fit

import (
	"math"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/scenarios/vmsize"
)

func (t *trial) proposePools() {
	for i, facts := range t.in.Log.Pools {
		if pool := t.in.PoolOf[i]; pool != history.NoPool {
			t.describeNodes(pool, &facts)
		}
	}
	for i := range t.Pools {
		p, pool := &t.Pools[i], &t.s.Pools[i]
		set := func(key string, field *int, propose func() (int, string)) {
			if path := "pools." + pool.Name + "." + key; !t.stated(path) {
				*field, t.notes[path] = propose()
			}
		}
		t.proposeSpot(i)
		size, note := t.startSize(i)
		if size != klog.Unknown {
			failed := max(0, min(size, t.failedAtStart(i)))
			set("vms", &pool.VMs, func() (int, string) { return max(0, size-failed-pool.DeallocatedVMs), note })
			if failed > 0 {
				set("failedVMs", &pool.FailedVMs, func() (int, string) {
					return failed, "From the log: they had failed before any scale-up in it."
				})
			}
		}
		if !t.stated("pools." + pool.Name + ".min") {
			pool.Min = 0
		}
		seen := sizesSeen(p, pool.VMs+pool.FailedVMs)
		set("max", &pool.Max, func() (int, string) {
			n, note := t.proposeMax(i, seen)
			return max(n, pool.Min), note
		})
		set("min", &pool.Min, func() (int, string) {
			n, note := t.proposeMin(i, seen)
			return min(n, pool.Max), note
		})
		if size == klog.Unknown && !t.in.Counted[pool.Name] {
			set("vms", &pool.VMs, func() (int, string) { return pool.Min, "Guess: the log does not show it." })
		}
	}
}

// describeNodes takes what the log says of a pool's VMs and nodes, where no file does.
func (t *trial) describeNodes(pool int, facts *klog.Pool) {
	p := &t.s.Pools[pool]
	path := "pools." + p.Name + "."
	usual := scenarios.NewPool("")
	if p.VMSize == "" && p.CPU == usual.CPU && p.Memory == usual.Memory && !t.stated(path+"cpu") {
		t.describeSize(pool, facts)
	}
	if facts.Spot && !p.Spot && !p.Deallocates() && !t.stated(path+"spot") {
		p.Spot, t.notes[path+"spot"] = true, "From the log: its template has the label or taint of Spot VMs."
	}
	if facts.Deallocates && !p.Spot && t.s.Autoscaler.OnAKS() && !t.stated(path+"scaleDownMode") {
		p.ScaleDownMode, t.notes[path+"scaleDownMode"] = scenarios.ScaleDownDeallocate, "From the log."
		if facts.Parked > 0 && !t.stated(path+"deallocatedVMs") {
			p.DeallocatedVMs, t.notes[path+"deallocatedVMs"] = facts.Parked, "From the log: its first count of them."
		}
	}
	for _, taint := range facts.Taints {
		isKnown := slices.ContainsFunc(p.Taints, func(other scenarios.Taint) bool { return other.Key == taint.Key })
		if !isKnown && !t.stated(path+"taints") && t.in.CanShow(taint.Pair()) && len(t.in.Base.Workloads) == 0 {
			p.Taints, t.notes[path+"taints"] = append(p.Taints, taint), "From the log."
			name, value := scenarios.TaintTag(taint)
			setTag(p, name, value)
		}
	}
}

func setTag(p *scenarios.Pool, name, value string) {
	if p.Tags == nil {
		p.Tags = map[string]string{}
	}
	p.Tags[name] = value
}

func (t *trial) describeSize(pool int, facts *klog.Pool) {
	p := &t.s.Pools[pool]
	path := "pools." + p.Name + "."
	if size, known := vmsize.Lookup(facts.VMSize); known {
		p.VMSize, t.notes[path+"vmSize"] = size.Name, "From the log: the label of its template."
		p.CPU, p.Memory, p.GPUs = t.s.Allocatable(p)
		delete(t.notes, path+"cpu")
		return
	}
	for _, c := range t.Pools[pool].Puts {
		if vms := t.Pools[pool].AskedAt(c.At); c.Limit != history.NoLimit && c.Required > 0 &&
			c.Required%vms == 0 && c.Required/vms < 1000 {
			p.CPU, t.notes[path+"cpu"] = scenarios.MilliCPU(1000*c.Required/vms), "From the log: the quota that each VM asks for."
			return
		}
	}
}

// sizesSeen returns them in ascending order.
func sizesSeen(p *evidence.Pool, start int) []int {
	seen := []int{start}
	for _, s := range p.Sizes {
		seen = append(seen, max(0, s.Value))
	}
	for _, g := range p.Increases {
		seen = append(seen, max(0, g.From), max(0, g.To))
	}
	slices.Sort(seen)
	return slices.Compact(seen)
}

func (t *trial) proposeMax(pool int, seen []int) (n int, note string) {
	p, largest := &t.Pools[pool], seen[len(seen)-1]
	switch {
	case len(p.Maxes) > 0:
		return p.Maxes[0].Value, "From the log."
	case len(p.AtMax) > 0 && len(p.Sizes) > 0:
		return max(0, p.SizeAt(p.AtMax[0].At+1)),
			"From the log: at this size the pool is passed over, as it has reached its max."
	}
	options := []int{max(2*largest, 10), largest}
	// Pods that wait and get no scale-up show a pool that is full, unless they would not fit it.
	waits := slices.IndexFunc(t.Loops, func(l evidence.Loop) bool {
		return l.Complete && slices.ContainsFunc(l.Pending, func(pods evidence.Pods) bool {
			return t.misfit(pods.Workload, pool) == history.Fits
		})
	})
	if waits >= 0 && len(p.Increases) == 0 && len(p.Sizes) > 0 {
		options = slices.Insert(options, 0, max(0, p.SizeAt(t.Loops[waits].At+1)))
	}
	if len(p.Mins) > 0 {
		for i := range options {
			options[i] = max(options[i], p.Mins[0].Value)
		}
	}
	return pick(t, question{"max", pool, always}, options...), "Guess: the log does not show it."
}

func (t *trial) proposeMin(pool int, seen []int) (n int, note string) {
	p := &t.Pools[pool]
	if len(p.Mins) > 0 {
		return max(0, p.Mins[0].Value), "From the log."
	}
	if len(p.AtMin) > 0 && len(p.Sizes) > 0 {
		return max(0, p.SizeAt(p.AtMin[0].At+1)),
			"From the log: at this size its nodes are passed over, as it has reached its min."
	}
	// Else the minimum shows only where a fall of the size stops.
	most := min(t.s.Pools[pool].Max, highestMin(p))
	likely := min(max(min(1, seen[0]), t.lowestMin(p)), most)
	options := append([]int{likely, seen[0], 0, most, seen[0] + 1, seen[0] + 2}, seen...)
	options = slices.DeleteFunc(options, func(n int) bool { return n > most })
	return pick(t, question{"min", pool, always}, options...), "Guess: the log does not state it, but fits this."
}

// highestMin follows from the provider's refusal of any delete at the minimum.
func highestMin(p *evidence.Pool) int {
	most := math.MaxInt32
	for _, d := range p.Deletes {
		if size := p.SizeAt(d.At + 1); size > 0 {
			most = min(most, max(size, p.SizeAt(d.At))-1)
		}
	}
	return most
}

// lowestMin follows from the same refusal: it is what keeps a clean-up from making any call.
func (t *target) lowestMin(p *evidence.Pool) int {
	for _, r := range p.Cleanups {
		if t.Verbose && r.At < t.End && len(evidence.Between(p.Deletes, r.At, r.At+t.Period()/2)) == 0 {
			return p.SizeAt(r.At + 1)
		}
	}
	return 0
}

func (t *target) startSize(pool int) (size int, note string) {
	p := &t.Pools[pool]
	if size, drifted := t.Drifted[pool]; drifted {
		return size, "Guess: the log begins in the middle of a drift, so this rests on a later size or the highest instance id."
	}
	if len(p.Sizes) > 0 {
		return p.Sizes[0].Value, "From the log: the first size that the autoscaler believes in it."
	}
	if len(p.Increases)+len(p.Deletes)+len(p.Unneeded)+len(p.Undrainable)+len(p.AtMin) == 0 {
		return klog.Unknown, ""
	}
	// Until the first plan, only deletes have changed the size.
	size, until := 1, forever
	if len(p.Increases) > 0 {
		size, until = p.Increases[0].From, p.Increases[0].At
	}
	if len(p.AtMin) > 0 && p.AtMin[0].At < until && p.AtMin[0].Size >= 0 {
		size, until = p.AtMin[0].Size, p.AtMin[0].At
	}
	highest, next, drifting := 0, until, true
	for _, d := range slices.Backward(p.Deletes) {
		if d.At > until || d.Ending == evidence.Refused {
			continue
		}
		// One that failed counts only if the size has not been read again since.
		if drifting, next = drifting && next-d.At < time.Minute, d.At; drifting || d.Ending == evidence.Succeeded {
			size += d.VMs
		}
		highest = max(highest, d.Highest+1)
	}
	idle := 0
	for _, s := range slices.Concat(t.Unneeded[pool], t.Undrainable[pool]) {
		if s.From < min(until, t.From+time.Minute) {
			idle++
		}
	}
	if idle > 0 {
		size = max(size, idle+1)
	}
	return max(size, highest), "Guess: the log lacks the sizes of -v 3, so this rests on its plans and instance ids."
}

// failedAtStart counts the VMs that are found failed before anything could have made them so.
func (t *target) failedAtStart(pool int) int {
	p, until := &t.Pools[pool], forever
	if len(p.Increases) > 0 {
		until = p.Increases[0].At
	}
	if len(p.Deletes) > 0 {
		until = min(until, p.Deletes[0].At)
	}
	ids := map[int]bool{}
	for _, r := range p.FailedVMs {
		if r.At <= until {
			ids[r.VM] = true
		}
	}
	switch failed := len(ids); {
	case evidence.Index(p.Cleanups, until+1) > 0:
		return max(failed, p.Cleanups[0].Value)
	case failed > 0:
		return failed
	case evidence.Index(p.Absent, until+1) > 0:
		return p.Absent[0].Value
	case t.AtStart && len(t.Pools) == 1 && len(t.Loops) > 0 && t.Loops[0].At <= until:
		return t.Loops[0].FirstUnregistered
	}
	return 0
}
