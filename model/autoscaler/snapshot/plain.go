package snapshot

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// Plain is the reference Snapshot. From one iteration to the next it keeps only each
// node's Memory.
type Plain struct {
	Config
	simulator simulator
	// placed has a node for each placement since the drain or SchedulePods began.
	placed []*plainNode
	states []GroupState
	pools  [][]*plainNode // each in order of ID
}

type plainNode struct {
	Node
	free      kubeapi.Resources // with the simulated pods on it
	simulated []kubeapi.Pods    // latest first
	removed   bool              // by SimulateRemovals
}

// NewPlain returns an empty Plain.
func NewPlain(c Config) *Plain {
	p := &Plain{Config: c, states: make([]GroupState, len(c.Groups)), pools: make([][]*plainNode, len(c.Groups))}
	p.simulator = c.Rules.newSimulator(p)
	return p
}

// Update implements [Snapshot].
func (p *Plain) Update(view kubeapi.View, inProgress []Deletion) {
	clear(p.simulator.spreads)
	copy(p.simulator.listed, view.Workloads)
	copy(p.simulator.statuses, view.Workloads)
	for pool := range view.Pools {
		var nodes []*plainNode
		for _, object := range view.Pools[pool].Nodes {
			p.Rules.Filter(pool, &object)
			countNode(p.simulator.spreads, p.Shapes, pool, &object, +1)
			n := &plainNode{
				Node: Node{Node: object, Pool: pool, Group: &p.states[pool]}, free: p.Shapes.Pools[pool].FreeOn(&object),
			}
			ofNode := func(d Deletion) bool { return d.Pool == pool && d.ID == n.ID }
			n.Deleting = slices.ContainsFunc(inProgress, ofNode)
			if before := p.find(pool, n.ID); before != nil {
				n.Memory = before.Memory
			}
			nodes = append(nodes, n)
		}
		p.pools[pool] = nodes
	}
}

func (p *Plain) find(pool int, id int32) *plainNode {
	byID := func(n *plainNode, id int32) int { return cmp.Compare(n.ID, id) }
	if i, found := slices.BinarySearchFunc(p.pools[pool], id, byID); found {
		return p.pools[pool][i]
	}
	return nil
}

// Identify implements [Snapshot].
func (p *Plain) Identify(pool int) {
	for _, n := range p.pools[pool] {
		n.Identity = p.Groups[pool].Identify(n.ID)
	}
}

// SetGroupState implements [Snapshot].
func (p *Plain) SetGroupState(pool int, state GroupState) { p.states[pool] = state }

// Remember implements [Snapshot].
func (p *Plain) Remember(n *Node, memory Memory) { n.Memory = memory }

// Nodes implements [Snapshot].
func (p *Plain) Nodes(pool int) []*Node {
	var nodes []*Node
	for _, n := range p.pools[pool] {
		nodes = append(nodes, &n.Node)
	}
	return nodes
}

// Node implements [Snapshot].
func (p *Plain) Node(pool int, id int32) *Node {
	if n := p.find(pool, id); n != nil {
		return &n.Node
	}
	return nil
}

// CheckInstances implements [Snapshot].
func (p *Plain) CheckInstances(pool int, instances []cloudprovider.Instance) (withoutNode, failed []int) {
	for i, instance := range instances {
		if n := p.find(pool, instance.ID); n == nil || n.IDMismatch {
			withoutNode = append(withoutNode, i)
		}
		if instance.Failed {
			failed = append(failed, i)
		}
	}
	return withoutNode, failed
}

// SchedulePods implements [Snapshot].
func (p *Plain) SchedulePods(pods kubeapi.Pods) int32 {
	p.placed, p.simulator.moves = nil, nil
	before := map[*plainNode]kubeapi.Resources{}
	for _, n := range slices.Concat(p.pools...) {
		before[n] = n.free
	}
	placed := p.simulator.schedule(pods, false)
	for _, n := range p.placed {
		n.Scheduled, before[n] = n.Scheduled.Plus(1, before[n].Minus(1, n.free)), n.free
	}
	return placed
}

// Spread implements [Snapshot].
func (p *Plain) Spread(workload int32) *kubeapi.Spread { return &p.simulator.spreads[workload] }

func (p *Plain) place(pods kubeapi.Pods, zones kubeapi.ZoneSet, _ bool) int32 {
	w, left := &p.Shapes.Workloads[pods.Workload], pods.Count
	for pool, nodes := range slices.Backward(p.pools) {
		for _, n := range slices.Backward(nodes) {
			if left == 0 {
				return pods.Count
			}
			allowed := zones.Has(n.Zone) && w.Refuses(&p.Shapes.Pools[pool].NodeSpec, n.Zone).Kind == history.Fits
			repelled := w.OnePerNode && (n.Has(pods.Workload) || kubeapi.CountOf(n.simulated, pods.Workload) > 0)
			if count := w.Fit(n.free, left); count > 0 && allowed && !repelled && n.Schedulable() && !n.removed {
				n.free = n.free.Minus(count, w.Request)
				n.simulated = slices.Insert(n.simulated, 0, kubeapi.Pods{Workload: pods.Workload, Count: count})
				p.placed, left = append(p.placed, n), left-count
			}
		}
	}
	return pods.Count - left
}

func (p *Plain) simulateRemoval(n *plainNode, persist bool) Verdict {
	n.removed, p.placed = true, nil
	verdict := p.simulator.mayBeDrained(&n.Node, n.simulated, persist)
	if verdict.Removable() && persist {
		return verdict
	}
	n.removed = false
	for _, host := range p.placed {
		latest := host.simulated[0]
		host.free = host.free.Plus(latest.Count, p.Shapes.Workloads[latest.Workload].Request)
		host.simulated = host.simulated[1:]
	}
	return verdict
}

// NewStep implements [Snapshot].
func (p *Plain) NewStep(step func(int64)) func(int64) { return step }

// NewIndex implements [Snapshot].
func (p *Plain) NewIndex(rule func(*Node) Class) Index {
	return &plainIndex{snapshot: p, rule: rule, pools: make([][Classes][]*Node, len(p.pools))}
}

type plainIndex struct {
	snapshot *Plain
	rule     func(*Node) Class
	pools    [][Classes][]*Node
}

func (x *plainIndex) Update(pool int) (counts Counts) {
	var byClass [Classes][]*Node
	for _, n := range x.snapshot.Nodes(pool) {
		class := x.rule(n)
		byClass[class] = append(byClass[class], n)
		counts[class]++
	}
	x.pools[pool] = byClass
	return counts
}

func (x *plainIndex) Next(class Class, after *Node) *Node {
	for _, byClass := range x.pools {
		for _, n := range byClass[class] {
			if after == nil || n.Pool > after.Pool || n.Pool == after.Pool && n.ID > after.ID {
				return n
			}
		}
	}
	return nil
}

func (x *plainIndex) SimulateRemovals(class Class, limit int64, persist bool) (r Removals) {
	for n := range Each(x, class) {
		if r.Removable >= limit {
			r.FirstUntried = n
			break
		}
		r.add(x.snapshot.simulateRemoval(x.snapshot.find(n.Pool, n.ID), persist))
	}
	return r
}
