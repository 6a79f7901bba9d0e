// Package snapshot is the cluster as one iteration of the main loop sees it, like
// upstream's ClusterSnapshot. The loop's rules are written against [Snapshot], and
// know of no cache.
//
// [Plain] is the reference: it works everything out anew, pod by pod. [Incremental]
// gives the same answers from what it worked out before. It alone decides when that
// is out of date, which it can because all that a rule reads and writes passes through
// the Snapshot and the [Clock].
package snapshot

import (
	"iter"
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// Snapshot holds the nodes of one iteration, so that it keeps one picture even if a
// call blocks it. What it returns is read-only, and good until the next Update.
type Snapshot interface {
	// Update begins an iteration: it copies the informers' nodes, and drops all simulated pods.
	Update(view kubeapi.View, inProgress []Deletion)
	// Identify asks the provider about the pool's nodes, and sets their Identity.
	Identify(pool int)
	// SetGroupState and Remember change what rules read in Node.Group and Node.Memory.
	SetGroupState(pool int, state GroupState)
	Remember(n *Node, memory Memory)

	// Nodes returns the pool's nodes in order of ID, and Node one of them, or nil.
	Nodes(pool int) []*Node
	Node(pool int, id int32) *Node
	// CheckInstances returns the indexes of the instances whose provider ID no node has,
	// and those of the ones with an error attached. The second may include more.
	CheckInstances(pool int, instances []cloudprovider.Instance) (withoutNode, failed []int)

	// SchedulePods puts pending pods on the nodes, and returns how many fit.
	// Upstream tries nodes in no fixed order; here a pod takes the last that fits. For
	// pods of one size that changes no count, and as scale-down looks at the first nodes
	// first, few pods are moved twice.
	SchedulePods(pods kubeapi.Pods) int32
	// Spread returns the counts of a workload that spreads over zones. Before the first
	// SimulateRemovals the caller may add upcoming nodes to them, and the pods on those.
	Spread(workload int32) *kubeapi.Spread

	// NewIndex sorts the nodes into classes by a rule, which may read only the Node, the
	// Clock and what never changes.
	NewIndex(rule func(*Node) Class) Index
	// NewStep returns a function that has the effect of step, for use once in an iteration.
	// The step may read only its argument, the Snapshot, the Clock and what never changes.
	// Besides calling Remember, it may only replace its own last result.
	NewStep(step func(arg int64)) func(arg int64)
}

// Index is the nodes by class, in order of pool and ID. Each pool stays as its last
// Update found it, and needs one in each iteration before the other methods are used.
type Index interface {
	// Update applies the rule to the pool's nodes as they are now, and counts each class.
	Update(pool int) Counts
	// Next returns the class's first node after that one, or nil. After nil it returns the very first.
	Next(class Class, after *Node) *Node
	// SimulateRemovals finds out, for the class's nodes in turn, whether each may be drained,
	// and stops once limit of them may. With persist, later nodes find such a node gone and
	// its pods moved. No Node shows that, and no SchedulePods may follow in this iteration.
	SimulateRemovals(class Class, limit int64, persist bool) Removals
}

// Each yields the nodes of a class.
func Each(index Index, class Class) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for n := index.Next(class, nil); n != nil && yield(n); {
			n = index.Next(class, n)
		}
	}
}

// Removals is the result of SimulateRemovals. It is good until the next.
type Removals struct {
	// Of the nodes before FirstUntried, Removable counts those that may be drained, and
	// Unremovable lists the others in order.
	Removable   int64
	Unremovable []Verdict
	// Risky are those of the removable whose pods cannot all be evicted at once.
	Risky []*Node
	// FirstUntried is nil unless the limit left nodes out.
	FirstUntried *Node
}

// Class is what a rule makes of a node. It is below [Classes].
type Class uint8

// Classes is how many classes a rule may have.
const Classes = 7

// Counts is the number of nodes in each class.
type Counts [Classes]int32

// Node is a Node object, and what the autoscaler knows of it.
type Node struct {
	kubeapi.Node
	Identity
	// Deleting says that its deletion was in progress when the iteration began.
	Deleting bool
	Pool     int
	Group    *GroupState
	// Scheduled is what the pods request that SchedulePods has put on it.
	Scheduled kubeapi.Resources
	Memory    Memory

	block *block // in an Incremental
}

// Identity is what the provider says of a node.
type Identity struct {
	// Owned says that NodeGroupForNode finds its group.
	Owned bool
	// Presence is the answer of HasInstance.
	Presence cloudprovider.Presence
	// IDMismatch says that the node and its instance spell the provider ID differently.
	IDMismatch bool
}

// Memory is what the autoscaler remembers of a node for as long as it is listed.
type Memory struct {
	// UnneededSince means something only while Unneeded is set.
	UnneededSince time.Duration
	// UnremovableUntil is when scale-down looks again at a node that could not be drained.
	UnremovableUntil time.Duration
	// BlockedRow is what history.AddBlocked last returned for it.
	BlockedRow int32
	Unneeded   bool
	// MismatchRecorded says that the history has its IDMismatch.
	MismatchRecorded bool
}

// GroupState is what rules about a node know of its group.
type GroupState struct {
	// Shrinkable says that its nodes are candidates for scale-down.
	Shrinkable bool
	// HasUpcoming says that upcoming nodes stand in for its nodes that have not started.
	HasUpcoming bool
}

// Deletion is a scale-down of one node. It is in progress from tainting until
// DeleteNodes returns, not until the VM is gone.
type Deletion struct {
	Pool     int
	ID       int32
	Drain    bool
	Decision history.Ref
}

// Config is what a Snapshot is made from.
type Config struct {
	Shapes *kubeapi.Shapes
	Rules  *PodRules
	Clock  *Clock
	// Groups has the provider's side of each pool.
	Groups []NodeGroup
}

// NodeGroup is the provider's side of a pool.
type NodeGroup interface {
	Identify(id int32) Identity
	// Revision and RevisionOf are those of cloudprovider.Group. Plain ignores them.
	Revision() uint64
	RevisionOf(id int32) uint64
}
