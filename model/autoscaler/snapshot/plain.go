package snapshot

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// Plain is the reference Snapshot. From one iteration to the next it keeps only each
// node's Memory.
type Plain struct {
	Config
	engine    *sim.Engine
	simulator simulator
	// placed has a node for each placement since the drain or SchedulePods began.
	placed []*plainNode
	// pending and drained say where pods of either kind go, and hints is the one in use.
	pending, drained hints
	hints            *hints
	states           []GroupState
	pools            [][]*plainNode // each in order of ID
}

type plainNode struct {
	Node
	free      kubeapi.Resources // with the simulated pods on it
	simulated []kubeapi.Pods    // latest first
	removed   bool              // by SimulateRemovals
}

// NewPlain returns an empty Plain. With the engine's luck, an Index has its nodes in any order, as upstream's lists do.
func NewPlain(c Config, e *sim.Engine) *Plain {
	groups := len(c.Groups)
	p := &Plain{Config: c, engine: e, states: make([]GroupState, groups), pools: make([][]*plainNode, groups)}
	p.simulator = c.Rules.newSimulator(p)
	return p
}

// Update implements [Snapshot].
func (p *Plain) Update(view kubeapi.View, inProgress []Deletion) {
	p.pending.begin(p.engine)
	p.drained.begin(p.engine)
	clear(p.simulator.spreads)
	copy(p.simulator.listed, view.Workloads)
	copy(p.simulator.statuses, view.Workloads)
	for pool := range view.Pools {
		copies := make([]plainNode, len(view.Pools[pool].Nodes))
		nodes := make([]*plainNode, len(copies))
		for i, object := range view.Pools[pool].Nodes {
			p.Rules.Filter(pool, &object)
			countNode(p.simulator.spreads, p.Shapes, pool, &object, +1)
			n := &copies[i]
			*n = plainNode{
				Node: Node{Node: object, Pool: pool, Group: &p.states[pool]}, free: p.Shapes.Pools[pool].FreeOn(&object),
			}
			ofNode := func(d Deletion) bool { return d.Pool == pool && d.ID == n.ID }
			n.Deleting = slices.ContainsFunc(inProgress, ofNode)
			if before := p.find(pool, n.ID); before != nil {
				n.Memory = before.Memory
			}
			nodes[i] = n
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
	nodes := make([]*Node, 0, len(p.pools[pool]))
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
	p.placed, p.simulator.moves, p.hints = nil, nil, &p.pending
	placed := p.simulator.schedule(pods, false)
	for _, n := range p.placed {
		n.Scheduled = p.Shapes.Pools[n.Pool].FreeOn(&n.Node.Node).Minus(1, n.free)
	}
	p.pending.leftOver = p.pending.leftOver || placed < pods.Count
	return placed
}

// Spread implements [Snapshot].
func (p *Plain) Spread(workload int32) *kubeapi.Spread { return &p.simulator.spreads[workload] }

func (p *Plain) place(pods kubeapi.Pods, zones kubeapi.ZoneSet, _ bool) int32 {
	w, left := &p.Shapes.Workloads[pods.Workload], pods.Count
	room := func(n *plainNode) int32 {
		allowed := zones.Has(n.Zone) && w.Refuses(&p.Shapes.Pools[n.Pool].NodeSpec, n.Zone).Kind == history.Fits
		repelled := w.OnePerNode && (n.Has(pods.Workload) || kubeapi.CountOf(n.simulated, pods.Workload) > 0)
		if !allowed || repelled || !n.Schedulable() || n.removed {
			return 0
		}
		return w.Fit(n.free, left)
	}
	for hosts := slices.Concat(p.pools...); left > 0 && len(hosts) > 0; {
		i, most := p.hints.next(len(hosts), left)
		n := hosts[i]
		count := min(room(n), most)
		if count == 0 {
			hosts = slices.Delete(hosts, i, i+1)
			continue
		}
		n.free = n.free.Minus(count, w.Request)
		n.simulated = slices.Insert(n.simulated, 0, kubeapi.Pods{Workload: pods.Workload, Count: count})
		p.placed, left = append(p.placed, n), left-count
	}
	return pods.Count - left
}

func (p *Plain) simulateRemoval(n *plainNode, persist bool) Verdict {
	n.removed, p.placed, p.hints = true, nil, &p.drained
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
	// all has the nodes of all pools, and is nil for a class until Next needs it.
	all [Classes][]*Node
}

func (x *plainIndex) Update(pool int) (counts Counts) {
	var byClass [Classes][]*Node
	for _, n := range x.snapshot.Nodes(pool) {
		class := x.rule(n)
		byClass[class] = append(byClass[class], n)
		counts[class]++
	}
	x.pools[pool], x.all = byClass, [Classes][]*Node{}
	return counts
}

func (x *plainIndex) Next(class Class, after *Node) *Node {
	if x.all[class] == nil {
		for _, byClass := range x.pools {
			x.all[class] = append(x.all[class], byClass[class]...)
		}
		sim.Shuffle(x.snapshot.engine, x.all[class])
	}
	if i := slices.Index(x.all[class], after) + 1; i < len(x.all[class]) {
		return x.all[class][i]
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
