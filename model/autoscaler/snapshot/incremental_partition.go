package snapshot

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

// partition is pools that share pods with each other, and with no other pool. A change outside
// it cannot touch its simulated drains, so it keeps their results.
type partition struct {
	// done is the drains that were last simulated, in order. They hold while no node, status or spread of
	// the partition changes, and the same pending pods land on the same nodes.
	done      []poolDrains
	scheduled []placement
	// In this iteration, next counts the entries of done that were asked for again, and
	// live says that the hosts have their pods on them.
	next int
	live bool

	pending []placement // a buffer
}

// poolDrains is the simulated drains of some nodes of one pool.
type poolDrains struct {
	pool       *pool
	nodes      []blocks.Set // by block
	persist    bool
	validUntil time.Duration
	// Of Removals, FirstUntried is set if the limit cut them short.
	Removals
}

// findPartitions joins the pools that a workload may run in, or that count for its spread.
func (s *Incremental) findPartitions() {
	s.partitionOf = make([]*partition, len(s.Shapes.Workloads))
	leader := make([]int, len(s.pools)+len(s.Shapes.Workloads))
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for leader[i] != i {
			leader[i], i = leader[leader[i]], leader[i]
		}
		return i
	}
	for i := range s.Shapes.Workloads {
		if w := &s.Shapes.Workloads[i]; !w.DaemonSet {
			for _, pool := range w.Pools {
				leader[find(len(s.pools)+i)] = find(pool)
			}
		}
	}
	for pool := range s.pools {
		for _, workload := range s.Shapes.Pools[pool].Spread {
			leader[find(len(s.pools)+int(workload))] = find(pool)
		}
	}
	s.partitions = make([]partition, len(s.pools)) // only those of the leaders are used
	for pool := range s.pools {
		s.pools[pool].partition = &s.partitions[find(pool)]
	}
	for i := range s.partitionOf {
		if first := find(len(s.pools) + i); first < len(s.pools) {
			s.partitionOf[i] = &s.partitions[first]
		}
	}
}

func (p *partition) forget() {
	if p != nil {
		p.done = p.done[:0]
	}
}

// beginDrains is called before an iteration's first drain. It finds the partitions in which pending
// pods or upcoming nodes have left another starting point than last time.
func (s *Incremental) beginDrains() {
	sim := &s.simulation
	for _, placed := range sim.placements[:sim.scheduled] {
		p := placed.block.pool.partition
		placed.previous = 0 // it counts the placements of other partitions too
		p.pending = append(p.pending, placed)
	}
	for i := range s.partitions {
		p := &s.partitions[i]
		if !slices.Equal(p.pending, p.scheduled) {
			p.forget()
		}
		p.scheduled, p.pending, p.next, p.live = p.pending, p.scheduled[:0], 0, false
	}
	for workload := range sim.spreads {
		if sim.spreads[workload] != s.drainedFrom[workload] {
			s.drainedFrom[workload] = sim.spreads[workload]
			s.partitionOf[workload].forget()
		}
	}
}

// updateStatuses takes over the workloads' statuses.
func (s *Incremental) updateStatuses(statuses []kubeapi.WorkloadStatus) {
	for workload, old := range s.simulation.listed {
		if statuses[workload] != old {
			s.simulation.listed[workload] = statuses[workload]
			s.partitionOf[workload].forget()
			s.revision++
		}
	}
}

// drainPool adds the pool's nodes of a class to r.
func (x *incrementalIndex) drainPool(p *pool, class Class, limit int64, persist bool, r *Removals) {
	nodes := x.nodes[:0]
	for _, b := range p.blocks {
		nodes = append(nodes, b.classes[x.number].nodes[class])
	}
	if x.nodes = nodes; p.uniform != nil { // counting is as quick as looking up
		x.drain(p, nodes, limit, persist, r)
		return
	}
	part := p.partition
	if part.live || !x.mayReuse(part, p, nodes, limit-r.Removable, persist) {
		x.catchUp(part)
		part.done = slices.Grow(part.done[:part.next], 1)[:part.next+1]
		d := &part.done[part.next]
		d.pool, d.nodes, d.persist = p, append(d.nodes[:0], nodes...), persist
		d.Removals = Removals{Unremovable: d.Unremovable[:0], Risky: d.Risky[:0]}
		d.validUntil = x.Clock.watch(func() { x.drain(p, nodes, limit-r.Removable, persist, &d.Removals) })
	}
	d := &part.done[part.next]
	part.next++
	r.Removable, r.FirstUntried = r.Removable+d.Removable, d.FirstUntried
	r.Unremovable, r.Risky = append(r.Unremovable, d.Unremovable...), append(r.Risky, d.Risky...)
}

// mayReuse reports whether the partition's next result is that of draining these nodes.
func (x *incrementalIndex) mayReuse(part *partition, p *pool, nodes []blocks.Set, limit int64, persist bool) bool {
	if part.next == len(part.done) {
		return false
	}
	d := &part.done[part.next]
	withinLimit := d.FirstUntried == nil && (d.Removable < limit || d.Removable == limit && len(d.Unremovable) == 0)
	return d.pool == p && d.persist == persist && withinLimit && slices.Equal(d.nodes, nodes) &&
		x.Clock.Before(d.validUntil)
}

// catchUp puts the pods on the hosts for the drains whose results were reused.
func (s *Incremental) catchUp(part *partition) {
	if part.live {
		return
	}
	part.live = true
	for i := range part.done[:part.next] {
		d := &part.done[i]
		d.Removals = Removals{Unremovable: d.Unremovable[:0], Risky: d.Risky[:0]}
		s.drain(d.pool, d.nodes, kubeapi.AnyNumber, d.persist, &d.Removals)
	}
}

func (s *Incremental) drain(p *pool, nodes []blocks.Set, limit int64, persist bool, r *Removals) {
	for i := 0; i < len(nodes) && r.FirstUntried == nil; i++ {
		s.simulateRemovals(p.blocks[i], nodes[i], limit, persist, r)
	}
}
