package scenarios

import (
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// The limits, which docs/scenarios.md states. They keep each count within 32 bits,
// each sum within 64, and each run finite. They may be raised, never lowered.
const (
	maxDuration = 90 * 24 * time.Hour
	maxTime     = 3650 * 24 * time.Hour // any other time
	minLoopTime = time.Millisecond

	maxPools     = 5_000
	maxWorkloads = 10_000
	maxEvents    = 25_000
	maxFaults    = 5_000
	maxSettings  = 500   // flags, config keys, patches or sidecars; labels, taints, tags or tolerations
	maxName      = 1_000 // bytes

	maxVariants      = 200
	maxChanges       = 100    // in one variant
	maxChangeValues  = 10_000 // in one variant
	maxVariantValues = 300_000

	maxPoolSize   = 1_000_000
	maxVMs        = 1_000_000
	maxPods       = 5_000_000
	maxRequests   = 1_000_000
	maxPodsOnNode = 2_000 // so that the slots of all nodes fit 32 bits
	maxGPUs       = 1_000
	maxPrice      = 1_000_000_000
	maxCPU        = MilliCPU(100_000_000)
	maxMemory     = Bytes(64 << 40)
	minMemory     = Bytes(1 << 20) // of a node: less is a unit left out
	maxTotalMiB   = 1 << 40

	maxLoopWork   = 2_000_000_000 // loops × (pools + workloads + faults)
	maxEventTotal = 100_000_000   // of the replicas, capacities and counts of all events
)

// lengths refuses lists that are too long to look into.
func (v *validator) lengths() bool {
	s, before := v.s, len(v.flaws)
	for _, list := range [...]struct {
		key         string
		length, max int
	}{
		{"pools", len(s.Pools), maxPools},
		{"workloads", len(s.Workloads), maxWorkloads},
		{"events", len(s.Events), maxEvents},
		{"faults", len(s.Faults), maxFaults},
		{"variants", len(s.Variants), maxVariants},
		{"kubernetes.mesh.sidecars", len(s.Kubernetes.Mesh.Sidecars), maxSettings},
		{"autoscaler.flags", len(s.Autoscaler.Flags), maxSettings},
		{"autoscaler.config", len(s.Autoscaler.Config), maxSettings},
		{"autoscaler.patches", len(s.Autoscaler.Patches), maxSettings},
	} {
		if list.length > list.max {
			v.fail(list.key, "%d items are past the limit of %d", list.length, list.max)
		}
	}
	return len(v.flaws) == before
}

// totals bounds the sums and products of values that are each within their own limits.
func (v *validator) totals(settings *release.Settings) {
	s := v.s
	var vms, room, nodeMiB, pods, podMiB, asked int64
	for i := range s.Pools {
		p := &s.Pools[i]
		start := int64(max(p.VMs+p.FailedVMs+p.Parked(), p.Min))
		vms += start
		room += max(0, int64(p.Max)-start)
		nodeMiB += max(start, int64(p.Max)) * int64(p.Memory>>20)
	}
	peaks := make([]int, len(s.Workloads)+len(s.Pools))
	replicas, capacities := peaks[:len(s.Workloads)], peaks[len(s.Workloads):]
	for i := range s.Events {
		e := &s.Events[i]
		asked += int64(e.Replicas + e.Capacity + e.Count)
		switch e.Do {
		case DoScale:
			w := v.workloads.index(e.Workload)
			replicas[w] = max(replicas[w], e.Replicas)
		case DoSetBounds, DoUpgrade:
			p := v.pools.index(e.Pool)
			capacities[p] = max(capacities[p], e.mostAdded(&s.Pools[p]))
		case DoSetCapacity:
			p := v.pools.index(e.Pool)
			capacities[p] = max(capacities[p], e.Capacity-s.Pools[p].VMs)
		}
	}
	for i := range s.Workloads {
		peak := int64(max(replicas[i], s.Workloads[i].Replicas))
		for _, step := range s.Workloads[i].Load { // the oldest pod autoscaler wants a pod for each request
			peak, asked = max(peak, int64(step.Requests)), asked+int64(step.Requests)
		}
		pods += peak
		podMiB += peak * int64(s.Workloads[i].Memory>>20)
	}
	for i, grown := range capacities {
		vms += int64(grown)
		nodeMiB += int64(grown) * int64(s.Pools[i].Memory>>20)
	}
	if vms += min(room, pods); vms > maxVMs {
		v.fail("pools", "together they can reach %d VMs, which is past the limit of %d", vms, maxVMs)
	}
	if pods > maxPods {
		v.fail("workloads", "together they can reach %d pods, which is past the limit of %d", pods, maxPods)
	}
	if nodeMiB > maxTotalMiB {
		v.fail("pools", "the memory of all their VMs is past the limit of 1Ei")
	}
	if podMiB > maxTotalMiB {
		v.fail("workloads", "the memory of all their pods is past the limit of 1Ei")
	}
	if asked > maxEventTotal {
		v.fail("events", "their replicas, capacities and counts add up to %d, which is past the limit of %d",
			asked, maxEventTotal)
	}
	v.loops(settings.Flags.ScanInterval)
}

func (v *validator) loops(interval time.Duration) {
	s := v.s
	loops := int64(s.Duration / (min(interval, maxTime) + s.Autoscaler.LoopTime))
	things := len(s.Pools) + len(s.Workloads) + len(s.Faults)
	if loops*int64(things) > maxLoopWork {
		v.fail("duration", "%d loops over %d pools, workloads and faults are past the limit of %d for their product; shorten the run, or raise scan-interval",
			loops, things, maxLoopWork)
	}
}
