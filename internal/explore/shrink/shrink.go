// Package shrink makes a scenario as small and plain as it can be while it still shows something.
package shrink

import (
	"context"
	"encoding/json"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/scenarios"
)

// DefaultReplays bounds a shrink by a count, so that its result is the same on any machine.
const DefaultReplays = 5000

// Options say what a smaller scenario must keep, and how hard to look for one.
type Options struct {
	// Keeps reports whether a valid scenario still shows what is sought.
	Keeps func(*scenarios.Scenario) bool
	// Replays is the most calls of Keeps.
	Replays int
	// Space, if set, has what may not change.
	Space *generate.Space
}

// Scenario returns the smallest scenario that it finds which Keeps accepts, or the
// best so far if ctx ends. It has the release and patches of s, and no expect or variants.
func Scenario(ctx context.Context, s *scenarios.Scenario, o Options) *scenarios.Scenario {
	k := shrinker{ctx: ctx, Options: o, best: s.Clone(), tried: map[uint32]bool{}}
	k.best.Expect, k.best.Variants = nil, nil
	k.doubts = suspicious(k.best)
	// Rounding can move a time up, so rounds need a bound of their own.
	const rounds = 8
	// shortenRun is first, as it makes every later replay cheaper.
	leaveOut := []func(){k.shortenRun, k.dropParts, k.resetFields}
	for range rounds {
		for range rounds {
			if !k.changes(leaveOut...) || !k.changes(k.shiftTimes, k.shiftCounts) {
				break
			}
		}
		// lowerNumbers takes the most replays, so it waits until the least is left.
		if !k.changes(k.lowerNumbers) || !k.changes(leaveOut...) {
			break
		}
	}
	return k.best
}

// changes does the passes, and reports whether any of them had an effect.
func (k *shrinker) changes(passes ...func()) bool {
	before := k.best
	for _, pass := range passes {
		pass()
	}
	return k.best != before
}

type shrinker struct {
	Options
	ctx    context.Context
	best   *scenarios.Scenario
	doubts int // what is suspicious in best
	// tried has the hashes of the scenarios so far, as different edits often come to the same. A collision
	// only costs a try.
	tried map[uint32]bool
}

// clusterIsGiven spares a large cluster the many edits that try would only refuse.
func (k *shrinker) clusterIsGiven() bool { return k.Space != nil && k.Space.HasCluster() }

// try makes an edit, and keeps it if the scenario still does what it did.
func (k *shrinker) try(edit func(*scenarios.Scenario)) bool {
	if k.Replays <= 0 || k.ctx.Err() != nil {
		return false
	}
	s := k.best.Clone()
	edit(s)
	text, _ := json.Marshal(s) // a scenario has nothing that JSON refuses
	hash := crc32.ChecksumIEEE(text)
	if k.tried[hash] {
		return false
	}
	k.tried[hash] = true
	leftSpace := k.Space != nil && !k.Space.Contains(s)
	if leftSpace || s.Validate() != nil {
		return false
	}
	if k.Replays--; !k.Keeps(s) {
		return false
	}
	doubts := suspicious(s)
	if doubts > k.doubts {
		return false
	}
	k.best, k.doubts = s, doubts
	return true
}

// suspicious counts what is valid, but would make a reader doubt the file.
func suspicious(s *scenarios.Scenario) int {
	n := len(s.Warnings())
	for _, p := range s.Pools {
		if size := p.VMs + p.FailedVMs; p.Max == 0 || size > p.Max || size < p.Min {
			n++
		}
	}
	return n
}

func (k *shrinker) dropParts() {
	if !k.clusterIsGiven() {
		k.dropItems(len(k.best.Pools), dropPools)
		k.dropItems(len(k.best.Workloads), dropWorkloads)
	}
	k.dropItems(len(k.best.Faults), func(s *scenarios.Scenario, i, j int) { s.Faults = slices.Delete(s.Faults, i, j) })
	k.dropItems(len(k.best.Events), func(s *scenarios.Scenario, i, j int) { s.Events = slices.Delete(s.Events, i, j) })
	k.foldEvents()
	for w, workload := range k.best.Workloads {
		k.dropItems(len(workload.Load), func(s *scenarios.Scenario, i, j int) {
			s.Workloads[w].Load = slices.Delete(s.Workloads[w].Load, i, j)
		})
	}
	k.dropItems(len(k.best.Kubernetes.Mesh.Sidecars), func(s *scenarios.Scenario, i, j int) {
		s.Kubernetes.Mesh.Sidecars = slices.Delete(s.Kubernetes.Mesh.Sidecars, i, j)
	})
	dropKeys(k, func(s *scenarios.Scenario) map[string]string { return s.Autoscaler.Flags })
	dropKeys(k, func(s *scenarios.Scenario) map[string]string { return s.Autoscaler.Config })
	dropKeys(k, func(s *scenarios.Scenario) map[scenarios.Invariant]scenarios.Bound { return s.Invariants })
}

// dropItems tries to drop all of a list of n items, then each half, and so on down
// to each item, so that a long list costs few replays.
func (k *shrinker) dropItems(n int, drop func(s *scenarios.Scenario, from, to int)) {
	for size := n; size > 0; size /= 2 {
		for to := n; to > 0; to -= size {
			from := max(0, to-size)
			if k.try(func(s *scenarios.Scenario) { drop(s, from, to) }) {
				n -= to - from
			}
		}
	}
}

func dropKeys[K ~string, V any](k *shrinker, of func(*scenarios.Scenario) map[K]V) {
	for _, key := range slices.Sorted(maps.Keys(of(k.best))) {
		k.try(func(s *scenarios.Scenario) { delete(of(s), key) })
	}
}

// dropPools drops pools with their faults and events, and the workloads that run only there.
func dropPools(s *scenarios.Scenario, from, to int) {
	s.Pools = slices.Delete(s.Pools, from, to)
	gone := func(name string) bool { return name != "" && s.PoolIndex(name) < 0 }
	s.Faults = slices.DeleteFunc(s.Faults, func(f scenarios.Fault) bool { return gone(f.Pool) })
	s.Events = slices.DeleteFunc(s.Events, func(e scenarios.Event) bool { return gone(e.Pool) })
	for i := len(s.Workloads) - 1; i >= 0; i-- {
		if w := &s.Workloads[i]; len(w.Pools) > 0 {
			if w.Pools = slices.DeleteFunc(w.Pools, gone); len(w.Pools) == 0 {
				dropWorkloads(s, i, i+1)
			}
		}
	}
}

// dropWorkloads drops workloads with their events and sidecars.
func dropWorkloads(s *scenarios.Scenario, from, to int) {
	s.Events = slices.DeleteFunc(s.Events, func(e scenarios.Event) bool {
		i := s.WorkloadIndex(e.Workload)
		return e.Do == scenarios.DoScale && from <= i && i < to
	})
	for _, w := range s.Workloads[from:to] {
		mesh := &s.Kubernetes.Mesh
		mesh.Sidecars = slices.DeleteFunc(mesh.Sidecars, func(c scenarios.Sidecar) bool { return c.Name == w.Name })
	}
	s.Workloads = slices.Delete(s.Workloads, from, to)
}

// foldEvents tries to do without an event by starting in the state that it brings about.
func (k *shrinker) foldEvents() {
	for i := 0; i < len(k.best.Events); i++ {
		e := k.best.Events[i]
		if e.Do != scenarios.DoScale && e.Do != scenarios.DoSetCapacity {
			continue
		}
		fold := func(s *scenarios.Scenario) {
			if e.Do == scenarios.DoScale {
				s.Workloads[s.WorkloadIndex(e.Workload)].Replicas = e.Replicas
			} else {
				s.Pools[s.PoolIndex(e.Pool)].VMs = e.Capacity
			}
			s.Events = slices.Delete(s.Events, i, i+1)
		}
		// What followed the event may have to keep its distance from it.
		if k.try(fold) || e.At > 0 && k.try(func(s *scenarios.Scenario) { fold(s); shift(s, e.At, e.At) }) {
			i--
		}
	}
}
