package kube

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/scenarios/vmsize"
)

func shapesOf(s *scenarios.Scenario) *kubeapi.Shapes {
	shapes := &kubeapi.Shapes{
		Pools:     make([]kubeapi.Pool, len(s.Pools)),
		Workloads: make([]kubeapi.Workload, len(s.Workloads)),
	}
	all, restricted := make([]int, len(s.Pools)), false
	for i := range s.Pools {
		all[i], shapes.Pools[i] = i, poolShape(i, &s.Pools[i])
		restricted = restricted || len(s.Pools[i].Taints) > 0
	}
	hasDaemonSets := false
	for i := range s.Workloads {
		w := &shapes.Workloads[i]
		*w = workloadShape(s, &s.Workloads[i], all)
		if restricted || len(w.Selector) > 0 || w.Zones != kubeapi.AnyZone {
			w.Pools = slices.DeleteFunc(slices.Clone(w.Named), func(pool int) bool {
				p := &shapes.Pools[pool]
				return p.Zones&w.Zones == 0 || w.Refuses(&p.NodeSpec, (p.Zones&w.Zones).First()).Kind != history.Fits
			})
		}
		hasDaemonSets = hasDaemonSets || w.DaemonSet
		if w.SpreadZones {
			for _, pool := range w.Named {
				if p := &shapes.Pools[pool]; w.Selects(&p.NodeSpec).Kind == history.Fits {
					p.Spread = append(p.Spread, int32(i))
				}
			}
		}
	}
	if hasDaemonSets {
		return shapes.WithDaemonSets(kubeapi.EveryPriority)
	}
	return shapes
}

func poolShape(index int, p *scenarios.Pool) kubeapi.Pool {
	allocatable := kubeapi.Resources{
		CPU: int64(p.CPU), Memory: int64(p.Memory), Pods: int64(p.MaxPods), GPUs: int64(p.GPUs),
	}
	spec := kubeapi.NodeSpec{
		Pool: index, Capacity: allocatable, Allocatable: allocatable,
		Labels: p.Labels, Name: p.Name, VMSize: p.VMSize, Taints: p.Taints,
	}
	if p.VMSize != "" {
		if size, known := vmsize.Lookup(p.VMSize); known {
			spec.Capacity.CPU, spec.Capacity.Memory = size.CPUs*1000, size.Memory
		}
	}
	return kubeapi.Pool{NodeSpec: spec, Zones: zoneSet(p.Zones, kubeapi.Only(kubeapi.NoZone))}
}

func zoneSet(zones []int, ifNone kubeapi.ZoneSet) (set kubeapi.ZoneSet) {
	if len(zones) == 0 {
		return ifNone
	}
	for _, zone := range zones {
		set |= kubeapi.Only(kubeapi.Zone(zone))
	}
	return set
}

func workloadShape(s *scenarios.Scenario, spec *scenarios.Workload, allPools []int) kubeapi.Workload {
	safeToEvict := spec.SafeToEvict != nil && *spec.SafeToEvict
	w := kubeapi.Workload{
		Spec:    spec,
		Request: kubeapi.Resources{CPU: int64(spec.CPU), Memory: int64(spec.Memory), Pods: 1, GPUs: int64(spec.GPUs)},
		Named:   allPools, Zones: zoneSet(spec.Zones, kubeapi.AnyZone), Priority: int32(spec.Priority),
		System:     spec.Namespace == scenarios.SystemNamespace && spec.DisruptionBudget == nil && !safeToEvict,
		OnePerNode: spec.OnePerNode, SpreadZones: spec.SpreadZones, DaemonSet: spec.Kind == scenarios.DaemonSet,
	}
	if len(spec.Pools) > 0 {
		w.Named = make([]int, len(spec.Pools))
		for i, name := range spec.Pools {
			w.Named[i] = s.PoolIndex(name)
		}
		slices.Sort(w.Named)
		w.Named = slices.Compact(w.Named)
	}
	w.Pools = w.Named
	if len(spec.NodeSelector) == 0 {
		return w
	}
	for _, key := range slices.Sorted(maps.Keys(spec.NodeSelector)) {
		switch value := spec.NodeSelector[key]; key {
		case "topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region":
			// A scenario has one region, and does not name it.
		case "topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone",
			"topology.disk.csi.azure.com/zone":
			zone, err := strconv.Atoi(value[strings.LastIndexByte(value, '-')+1:]) // as in eastus-2
			if err != nil || zone > scenarios.MaxZone {
				w.Zones = 0
			} else {
				w.Zones &= kubeapi.Only(kubeapi.Zone(zone))
			}
		default:
			w.Selector = append(w.Selector, kubeapi.Label{Key: key, Value: value})
		}
	}
	return w
}

// describe returns what the history says of a workload before the run.
func describe(shapes *kubeapi.Shapes, workload int) history.Workload {
	w := &shapes.Workloads[workload]
	d := history.Workload{Name: w.Spec.Name, Pools: w.Pools, DaemonSet: w.DaemonSet}
	tooSmall := func(pool int) bool { return shapes.Pools[pool].Misfit(w).Kind != history.Fits }
	if slices.ContainsFunc(w.Pools, tooSmall) {
		d.Pools = slices.DeleteFunc(slices.Clone(w.Pools), tooSmall)
	}
	if len(d.Pools) == 0 && !w.DaemonSet {
		for _, pool := range w.Named {
			d.Misfits = append(d.Misfits, history.PoolMisfit{Pool: pool, Misfit: shapes.Pools[pool].Misfit(w)})
		}
	}
	return d
}
