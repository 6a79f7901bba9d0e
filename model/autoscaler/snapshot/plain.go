package snapshot

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

// Plain is the reference Snapshot. From one iteration to the next it keeps only each
// node's Memory.
type Plain struct {
	Config
	drain  drainSimulator
	states []GroupState
	pools  [][]*plainNode // each in order of ID
}

type plainNode struct {
	Node
	host      kubeapi.Host   // with the simulated pods on it
	simulated []kubeapi.Pods // latest first
	removed   bool           // by SimulateRemovals
}

// NewPlain returns an empty Plain.
func NewPlain(c Config) *Plain {
	return &Plain{
		Config: c, drain: drainSimulator{equivalence: equivalenceOf(c.Shapes.Workloads)},
		states: make([]GroupState, len(c.Groups)), pools: make([][]*plainNode, len(c.Groups)),
	}
}

// Update implements [Snapshot].
func (p *Plain) Update(pools []kubeapi.NodePool, inProgress []Deletion) {
	for pool := range pools {
		var nodes []*plainNode
		for _, object := range pools[pool].Nodes {
			n := &plainNode{
				Node: Node{Node: object, Pool: pool, Group: &p.states[pool]},
				host: kubeapi.Host{Pool: pool, Free: p.Shapes.Nodes[pool].Minus(1, object.Used)},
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
	hosts, left := p.place(pods)
	for _, n := range hosts {
		n.Scheduled = n.Scheduled.Plus(n.simulated[0].Count, p.Shapes.Workloads[pods.Workload].Request)
	}
	return pods.Count - left
}

// place returns the nodes that took some of the pods, and how many found none.
func (p *Plain) place(pods kubeapi.Pods) (hosts []*plainNode, left int32) {
	w, left := &p.Shapes.Workloads[pods.Workload], pods.Count
	for _, nodes := range slices.Backward(p.pools) {
		for _, n := range slices.Backward(nodes) {
			if left == 0 {
				return hosts, 0
			}
			if count := w.Fit(&n.host, left); count > 0 && n.Schedulable() && !n.removed {
				n.host.Free = n.host.Free.Minus(count, w.Request)
				n.simulated = slices.Insert(n.simulated, 0, kubeapi.Pods{Workload: pods.Workload, Count: count})
				hosts, left = append(hosts, n), left-count
			}
		}
	}
	return hosts, left
}

func (p *Plain) simulateRemoval(n *plainNode, persist bool) bool {
	n.removed = true
	var hosts []*plainNode
	allFit := p.drain.mayBeDrained(&n.Node, n.simulated, func(pods kubeapi.Pods) bool {
		more, left := p.place(pods)
		hosts = append(hosts, more...)
		return left == 0
	})
	if allFit && persist {
		return true
	}
	n.removed = false
	for _, h := range hosts {
		latest := h.simulated[0]
		h.host.Free = h.host.Free.Plus(latest.Count, p.Shapes.Workloads[latest.Workload].Request)
		h.simulated = h.simulated[1:]
	}
	return allFit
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
		switch {
		case r.Removable >= limit:
			r.FirstUntried = n
			return r
		case x.snapshot.simulateRemoval(x.snapshot.find(n.Pool, n.ID), persist):
			r.Removable++
		default:
			r.Unremovable = append(r.Unremovable, n)
		}
	}
	return r
}
