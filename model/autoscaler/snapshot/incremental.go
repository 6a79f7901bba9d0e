package snapshot

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

// Incremental is the Snapshot whose work follows what has changed. It copies nodes by
// the block, and every change to a Node goes through touch or setScheduled.
type Incremental struct {
	Config
	pools []pool
	// revision grows with each change that a rule could see, other than by SchedulePods.
	revision uint64
	// deletions are those whose nodes have Deleting set.
	deletions []Deletion
	// indexes counts the calls of NewIndex, and is at most maxIndexes.
	indexes    int
	steps      []*cachedStep
	simulation simulation
	uniform    []*uniformPools
	// partitionOf is by workload, and nil for one that can run nowhere. drainedFrom is the spreads
	// that their drains began with.
	partitions  []partition
	partitionOf []*partition
	drainedFrom []kubeapi.Spread
	// spreads are those of the simulation, before it has changed them.
	spreads []kubeapi.Spread
}

type pool struct {
	index int
	state GroupState
	// blocks are in order of ID, and none is empty. byNumber has the same, and nil for the rest.
	blocks, byNumber []*block
	// nodes is the nodes of all the blocks, in order of ID.
	nodes []*Node
	// viewRevision and groupRevision are the informer's and the provider's, as last seen.
	viewRevision, groupRevision uint64
	// hasNewNodes says that some block has nodes that are not yet identified.
	hasNewNodes bool
	classes     [maxIndexes]poolClasses
	checked     checkedInstances
	partition   *partition

	// leastRequest is the least of each resource that a pod which may run here asks for.
	leastRequest kubeapi.Resources
	// uniform is nil unless the pool is one of some uniform pools. Then a node holds podsPerNode pods.
	uniform     *uniformPools
	podsPerNode int64
}

// block is the nodes of a pool whose IDs are neighbours.
type block struct {
	pool *pool
	id   int32 // any of its IDs
	// present is the places of nodes that are not nil. unidentified is part of it.
	present, unidentified blocks.Set
	// mismatched is the nodes whose IDMismatch is set.
	mismatched                  blocks.Set
	viewRevision, groupRevision uint64
	classes                     [maxIndexes]blockClasses
	// freeSlots is its part of uniformPools.freeSlots.
	freeSlots int64
	// schedulable is the nodes that may take pods.
	schedulable blocks.Set
	// inZone is the nodes of each zone.
	inZone [kubeapi.Zones]blocks.Set
	// hosts is made when a simulation first needs it, and is up to date if hostsReady is set.
	// unmodified is hosts before the first simulated change, if unmodifiedReady is set.
	hosts, unmodified           *hosts
	hostsReady, unmodifiedReady bool
	nodes                       [blocks.Size]*Node
}

// checkedInstances is the last answer of CheckInstances. It is valid until a node comes
// or goes, or the provider's revision changes.
type checkedInstances struct {
	valid               bool
	instances           []cloudprovider.Instance
	withoutNode, failed []int
}

// NewIncremental returns an empty Incremental.
func NewIncremental(c Config) *Incremental {
	s := &Incremental{Config: c, pools: make([]pool, len(c.Groups)), revision: 1}
	for i := range s.pools {
		s.pools[i].index = i
	}
	s.simulation.simulator = c.Rules.newSimulator(s)
	s.spreads, s.drainedFrom = slices.Clone(s.simulation.spreads), slices.Clone(s.simulation.spreads)
	s.simulation.zoneCursors = make([][kubeapi.Zones]cursor, len(s.spreads))
	s.simulation.cursors = make([]cursor, len(c.Shapes.Workloads))
	s.findUniformPools()
	s.findPartitions()
	return s
}

// touch notes that some nodes of a block have changed.
func (s *Incremental) touch(b *block, nodes blocks.Set) {
	s.revision++
	b.reclassify(nodes)
}

func (s *Incremental) touchNode(n *Node) { s.touch(n.block, blocks.Of(n.ID)) }

// Update implements [Snapshot].
func (s *Incremental) Update(view kubeapi.View, inProgress []Deletion) {
	pools := view.Pools
	if s.simulation.used {
		s.resetSimulation()
	}
	before := s.revision
	for i := range s.pools {
		if p := &s.pools[i]; p.viewRevision != pools[i].Revisions.Latest() {
			s.copyPool(p, &pools[i])
		}
	}
	s.updateStatuses(view.Workloads)
	copy(s.simulation.spreads, s.spreads)
	copy(s.simulation.statuses, s.simulation.listed)
	if s.revision != before || !slices.Equal(s.deletions, inProgress) {
		s.markDeletions(false)
		s.deletions = append(s.deletions[:0], inProgress...)
		s.markDeletions(true)
	}
}

func (s *Incremental) markDeletions(deleting bool) {
	for _, d := range s.deletions {
		if n := s.Node(d.Pool, d.ID); n != nil {
			n.Deleting = deleting
			s.touchNode(n)
		}
	}
}

// copyPool copies the blocks that have changed, and drops those that have lost all their nodes.
func (s *Incremental) copyPool(p *pool, view *kubeapi.NodePool) {
	p.viewRevision = view.Revisions.Latest()
	sameIDs, done := len(p.nodes) == len(view.Nodes), 0
	for rest := view.Nodes; len(rest) > 0; done++ {
		id := rest[0].ID
		for done < len(p.blocks) && blocks.Number(p.blocks[done].id) < blocks.Number(id) {
			s.dropBlock(p, done)
		}
		b := p.blockOf(id)
		if b == nil {
			b = p.insertBlock(done, id)
		}
		if revision := view.Revisions.Of(id); b.viewRevision != revision {
			before := b.present
			b.viewRevision = revision
			s.copyBlock(b, rest)
			sameIDs = sameIDs && b.present == before
		}
		rest = rest[b.present.Len():]
	}
	for done < len(p.blocks) {
		s.dropBlock(p, done)
	}
	if !sameIDs {
		p.nodes, p.checked.valid = slices.Grow(p.nodes[:0], len(view.Nodes)), false
		for _, b := range p.blocks {
			p.nodes = b.appendNodes(p.nodes)
		}
	}
}

// copyBlock takes the block's nodes from the head of a list.
func (s *Incremental) copyBlock(b *block, list []kubeapi.Node) {
	var present blocks.Set
	count := 0
	for ; count < len(list) && blocks.Number(list[count].ID) == blocks.Number(b.id); count++ {
		present.Add(list[count].ID)
	}
	p, added := b.pool, present&^b.present
	p.partition.forget()
	s.countNodes(b, -1)
	for place := range (b.present &^ present).Places() {
		b.nodes[place] = nil
	}
	if added != 0 {
		fresh := make([]Node, added.Len())
		for place := range added.Places() {
			n := &fresh[0]
			n.Pool, n.Group, n.block = p.index, &p.state, b
			b.nodes[place], fresh = n, fresh[1:]
		}
		p.hasNewNodes = true
	}
	b.schedulable, b.inZone = 0, [kubeapi.Zones]blocks.Set{}
	for i := range list[:count] {
		object := &b.nodes[blocks.Place(list[i].ID)].Node
		*object = list[i]
		s.Rules.Filter(p.index, object)
		b.inZone[object.Zone].Add(object.ID)
		if object.Schedulable() {
			b.schedulable.Add(object.ID)
		}
	}
	s.touch(b, b.present|present)
	b.present, b.unidentified, b.mismatched = present, b.unidentified&present|added, b.mismatched&present
	b.hostsReady, b.unmodifiedReady = false, false
	b.countFreeSlots()
	s.countNodes(b, +1)
}

// countNodes adds the block's nodes to the spreads, or with a sign of -1 takes them off.
func (s *Incremental) countNodes(b *block, sign int32) {
	if len(s.Shapes.Pools[b.pool.index].Spread) == 0 {
		return
	}
	for place := range b.present.Places() {
		countNode(s.spreads, s.Shapes, b.pool.index, &b.nodes[place].Node, sign)
	}
}

func (p *pool) blockOf(id int32) *block {
	if number := blocks.Number(id); number >= 0 && number < len(p.byNumber) {
		return p.byNumber[number]
	}
	return nil
}

func (p *pool) insertBlock(i int, id int32) *block {
	for len(p.byNumber) <= blocks.Number(id) {
		p.byNumber = append(p.byNumber, nil)
	}
	b := &block{pool: p, id: id}
	p.byNumber[blocks.Number(id)], p.blocks = b, slices.Insert(p.blocks, i, b)
	return b
}

func (s *Incremental) dropBlock(p *pool, i int) {
	b := p.blocks[i]
	s.copyBlock(b, nil)
	p.byNumber[blocks.Number(b.id)], p.blocks = nil, slices.Delete(p.blocks, i, i+1)
}

func (b *block) appendNodes(list []*Node) []*Node {
	for place := range b.present.Places() {
		list = append(list, b.nodes[place])
	}
	return list
}

// Identify implements [Snapshot]. It asks about new nodes, and about the others only
// where the provider says that an answer may have changed.
func (s *Incremental) Identify(pool int) {
	p, group := &s.pools[pool], s.Groups[pool]
	latest := group.Revision()
	if latest == p.groupRevision && !p.hasNewNodes {
		return
	}
	p.groupRevision, p.hasNewNodes, p.checked.valid = latest, false, false
	for _, b := range p.blocks {
		ask := b.unidentified
		if revision := group.RevisionOf(b.id); revision != b.groupRevision {
			b.groupRevision, ask = revision, b.present
		}
		b.unidentified = 0
		for place := range ask.Places() {
			n := b.nodes[place]
			identity := group.Identify(n.ID)
			if identity == n.Identity {
				continue
			}
			if identity.IDMismatch != n.IDMismatch {
				b.mismatched ^= blocks.Of(n.ID)
			}
			n.Identity = identity
			s.touchNode(n)
		}
	}
}

// SetGroupState implements [Snapshot].
func (s *Incremental) SetGroupState(pool int, state GroupState) {
	if p := &s.pools[pool]; p.state != state {
		p.state = state
		for _, b := range p.blocks {
			s.touch(b, b.present)
		}
	}
}

// Remember implements [Snapshot].
func (s *Incremental) Remember(n *Node, memory Memory) {
	if n.Memory != memory {
		n.Memory = memory
		s.touchNode(n)
	}
}

// Nodes implements [Snapshot].
func (s *Incremental) Nodes(pool int) []*Node { return s.pools[pool].nodes }

// Node implements [Snapshot].
func (s *Incremental) Node(pool int, id int32) *Node {
	if b := s.pools[pool].blockOf(id); b != nil {
		return b.nodes[blocks.Place(id)]
	}
	return nil
}

// CheckInstances implements [Snapshot].
func (s *Incremental) CheckInstances(pool int, instances []cloudprovider.Instance) (withoutNode, failed []int) {
	p := &s.pools[pool]
	last := &p.checked
	if last.valid && cloudprovider.SameList(last.instances, instances) {
		return last.withoutNode, last.failed
	}
	withoutNode, failed = last.withoutNode[:0], last.failed[:0]
	for i := p.matched(instances); i < len(instances); i += 1 + p.matched(instances[i+1:]) {
		if n := s.Node(pool, instances[i].ID); n == nil || n.IDMismatch {
			withoutNode = append(withoutNode, i)
		}
		if instances[i].Failed {
			failed = append(failed, i)
		}
	}
	*last = checkedInstances{true, instances, withoutNode, failed}
	return withoutNode, failed
}

// matched returns how many instances with a node and no error the list begins with.
// Mostly that is nearly all.
func (p *pool) matched(instances []cloudprovider.Instance) int {
	number, registered := -1, blocks.Set(0)
	for i, instance := range instances {
		if blocks.Number(instance.ID) != number {
			b := p.blockOf(instance.ID)
			if b == nil {
				return i
			}
			number, registered = blocks.Number(instance.ID), b.present&^b.mismatched
		}
		if instance.Failed || !registered.Has(instance.ID) {
			return i
		}
	}
	return len(instances)
}

// CheckInvariants panics unless the fields are as their comments say.
func (s *Incremental) CheckInvariants() {
	freeSlots := map[*uniformPools]int64{}
	for i := range s.pools {
		p := &s.pools[i]
		var nodes []*Node
		for _, b := range p.blocks {
			if b.present == 0 || p.blockOf(b.id) != b || (b.unidentified|b.mismatched)&^b.present != 0 {
				panic(fmt.Sprintf("snapshot: pool %d has a broken block: %+v", i, *b))
			}
			nodes = b.appendNodes(nodes)
			freeSlots[p.uniform] += b.freeSlots
		}
		ascending := slices.IsSortedFunc(nodes, func(a, b *Node) int { return int(a.ID - b.ID) })
		if !ascending || !slices.Equal(nodes, p.nodes) {
			panic(fmt.Sprintf("snapshot: the nodes of pool %d are not those of its blocks: %+v", i, *p))
		}
	}
	for i := range s.pools {
		if u := s.pools[i].uniform; u != nil && (u.freeSlots != freeSlots[u] || u.taken > u.freeSlots) {
			panic(fmt.Sprintf("snapshot: pool %d counts %+v, and its blocks %d free slots", i, *u, freeSlots[u]))
		}
	}
}
