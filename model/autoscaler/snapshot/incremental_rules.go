package snapshot

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
	"github.com/azscalesim/azscalesim/sim"
)

// This file keeps the results of rules. Each result is valid until a node that it
// rests on is touched, or a deadline passes that the rule asked the clock about.

// maxIndexes is how many indexes a block has room for.
const maxIndexes = 3

// poolClasses is the sum of an index's results for the blocks of a pool.
type poolClasses struct {
	counts     Counts
	validUntil time.Duration
}

// blockClasses is an index's result for a block.
type blockClasses struct {
	nodes [Classes]blocks.Set // disjoint
	// changed is the nodes that were touched since. The rest are right until validUntil.
	changed    blocks.Set
	validUntil time.Duration
}

// reclassify has each index apply its rule to the nodes again.
func (b *block) reclassify(nodes blocks.Set) {
	for i := range maxIndexes {
		b.classes[i].changed |= nodes
		b.pool.classes[i].validUntil = LongAgo
	}
}

type incrementalIndex struct {
	*Incremental
	number int
	rule   func(*Node) Class

	// Buffers.
	unremovable []Verdict
	nodes       []blocks.Set
}

// NewIndex implements [Snapshot].
func (s *Incremental) NewIndex(rule func(*Node) Class) Index {
	if s.indexes == maxIndexes {
		panic("snapshot: another index needs a higher maxIndexes")
	}
	s.indexes++
	return &incrementalIndex{Incremental: s, number: s.indexes - 1, rule: rule}
}

func (x *incrementalIndex) Update(pool int) Counts {
	p := &x.pools[pool]
	sum := &p.classes[x.number]
	if x.Clock.Before(sum.validUntil) {
		return sum.counts
	}
	*sum = poolClasses{validUntil: sim.Never}
	for _, b := range p.blocks {
		result := &b.classes[x.number]
		if !x.Clock.Before(result.validUntil) {
			result.changed, result.validUntil = result.changed|b.present, sim.Never
		}
		if result.changed != 0 {
			result.validUntil = min(result.validUntil, x.Clock.watch(func() { x.classify(b, result) }))
		}
		for class, nodes := range &result.nodes {
			sum.counts[class] += int32(nodes.Len())
		}
		sum.validUntil = min(sum.validUntil, result.validUntil)
	}
	return sum.counts
}

func (x *incrementalIndex) classify(b *block, result *blockClasses) {
	for class := range result.nodes {
		result.nodes[class] &^= result.changed
	}
	for place := range (result.changed & b.present).Places() {
		result.nodes[x.rule(b.nodes[place])].Add(int32(place))
	}
	result.changed = 0
}

func (x *incrementalIndex) Next(class Class, after *Node) *Node {
	pool, number, passed := 0, 0, blocks.Set(0)
	if after != nil {
		pool, number, passed = after.Pool, blocks.Number(after.ID), blocks.UpTo(after.ID)
	}
	for ; pool < len(x.pools); pool, number, passed = pool+1, 0, 0 {
		p := &x.pools[pool]
		if p.classes[x.number].counts[class] == 0 {
			continue
		}
		for _, b := range p.byNumber[number:] {
			if b != nil {
				for place := range (b.classes[x.number].nodes[class] &^ passed).Places() {
					return b.nodes[place]
				}
			}
			passed = 0
		}
	}
	return nil
}

func (x *incrementalIndex) SimulateRemovals(class Class, limit int64, persist bool) Removals {
	x.simulation.begin()
	if !x.simulation.draining {
		x.simulation.draining = true
		x.beginDrains()
	}
	r := Removals{Unremovable: x.unremovable[:0]}
	for i := 0; i < len(x.pools) && r.FirstUntried == nil; i++ {
		if p := &x.pools[i]; p.classes[x.number].counts[class] > 0 {
			x.drainPool(p, class, limit, persist, &r)
		}
	}
	x.unremovable = r.Unremovable
	return r
}

// cachedStep is what a step's last run rested on.
type cachedStep struct {
	arg int64
	// revision is from before the run, so that a step which changed a node runs again.
	revision   uint64
	validUntil time.Duration
	scheduled  []placement
	spreads    []kubeapi.Spread
}

// NewStep implements [Snapshot].
func (s *Incremental) NewStep(step func(int64)) func(int64) {
	last := new(cachedStep)
	s.steps = append(s.steps, last)
	return func(arg int64) {
		scheduled := s.simulation.placements[:s.simulation.scheduled]
		sameInput := last.arg == arg && last.revision == s.revision && slices.Equal(last.scheduled, scheduled) &&
			slices.Equal(last.spreads, s.simulation.spreads)
		if sameInput && s.Clock.Before(last.validUntil) {
			return
		}
		last.arg, last.revision, last.scheduled = arg, s.revision, append(last.scheduled[:0], scheduled...)
		last.spreads = append(last.spreads[:0], s.simulation.spreads...)
		last.validUntil = s.Clock.watch(func() { step(arg) })
	}
}

// SettledUntil is for the end of an iteration. It returns the instant before which, if
// nothing else changes, each rule would get the same answers from the snapshot and the
// clock again.
func (s *Incremental) SettledUntil() time.Duration {
	for _, step := range s.steps {
		if step.revision != s.revision {
			return LongAgo
		}
	}
	return s.Clock.nextDeadline
}
