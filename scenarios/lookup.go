package scenarios

import (
	"maps"
	"slices"
)

// PoolIndex returns the position of the named pool, or -1. An empty name means the only pool.
func (s *Scenario) PoolIndex(name string) int {
	if name == "" && len(s.Pools) == 1 {
		return 0
	}
	for i := range s.Pools {
		if s.Pools[i].Name == name {
			return i
		}
	}
	return -1
}

// WorkloadIndex returns the position of the named workload, or -1. An empty name means the only workload.
func (s *Scenario) WorkloadIndex(name string) int {
	if name == "" && len(s.Workloads) == 1 {
		return 0
	}
	for i := range s.Workloads {
		if s.Workloads[i].Name == name {
			return i
		}
	}
	return -1
}

// Clone returns a copy that shares no memory with s.
func (s *Scenario) Clone() *Scenario {
	c := *s
	c.Autoscaler.Flags = maps.Clone(s.Autoscaler.Flags)
	c.Autoscaler.Config = maps.Clone(s.Autoscaler.Config)
	c.Autoscaler.Patches = slices.Clone(s.Autoscaler.Patches)
	c.Azure.ForceDeleteTime = clonePointer(s.Azure.ForceDeleteTime)
	c.Pools = cloneEach(s.Pools, func(p *Pool) {
		p.Zones, p.Taints = slices.Clone(p.Zones), slices.Clone(p.Taints)
		p.Labels, p.Tags, p.Price = maps.Clone(p.Labels), maps.Clone(p.Tags), clonePointer(p.Price)
	})
	c.Workloads = cloneEach(s.Workloads, (*Workload).detach)
	c.Kubernetes.Mesh.Sidecars = cloneEach(s.Kubernetes.Mesh.Sidecars, func(s *Sidecar) {
		s.Ranges = slices.Clone(s.Ranges)
	})
	c.Events = cloneEach(s.Events, func(e *Event) {
		e.IDs, e.Min, e.Max = slices.Clone(e.IDs), clonePointer(e.Min), clonePointer(e.Max)
	})
	c.Faults = cloneEach(s.Faults, func(f *Fault) {
		f.Status, f.After, f.IDs = clonePointer(f.Status), clonePointer(f.After), slices.Clone(f.IDs)
	})
	c.Invariants = maps.Clone(s.Invariants)
	c.Expect = s.Expect.clone()
	c.Variants = cloneEach(s.Variants, func(v *Variant) { v.Set, v.Expect = slices.Clone(v.Set), v.Expect.clone() })
	c.Imported = s.Imported.clone()
	return &c
}

func (e *Expect) clone() *Expect {
	if e == nil {
		return nil
	}
	return &Expect{Violates: slices.Clone(e.Violates), Scores: maps.Clone(e.Scores)}
}

func cloneEach[T any](items []T, detach func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		detach(&items[i])
	}
	return items
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	c := *p
	return &c
}
