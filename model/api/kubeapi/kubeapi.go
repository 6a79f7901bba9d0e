// Package kubeapi is the line between a controller and Kubernetes: what its
// informers show, and the requests that it can send to the API server.
package kubeapi

import (
	"errors"
	"math"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
	"github.com/azscalesim/azscalesim/sim"
)

// The errors of a request.
var (
	ErrUnreachable = errors.New("the API server is unreachable")
	ErrNotFound    = errors.New("the node is gone")
)

// BudgetError is the refusal of an eviction by a workload's disruption budget.
type BudgetError struct{ Workload int32 }

func (*BudgetError) Error() string { return "a disruption budget allows no eviction" }

// Priorities is the pods' priorities from one to another, both included.
type Priorities struct{ From, To int32 }

// EveryPriority selects all pods.
var EveryPriority = Priorities{math.MinInt32, math.MaxInt32}

// Has reports whether the priority is one of them.
func (p Priorities) Has(priority int32) bool { return p.From <= priority && priority <= p.To }

// Eviction is which pods to evict, and how long they get at most to terminate.
type Eviction struct {
	Priorities
	Grace      time.Duration
	DaemonSets bool
}

// Client is the connection of one process of one controller. The methods that
// return an error are requests, which may make the running process wait.
type Client interface {
	// Watch starts the informers. Until their first lists succeed they show an
	// empty cluster.
	Watch(Informers)
	// View returns the informers' caches. It never fails, and does not tell that
	// they are stale. It holds until the running process next waits.
	View() View
	// Synced is raised once the first lists have succeeded.
	Synced() *sim.Signal
	// Unschedulable is raised when the informers see a pod marked unschedulable.
	Unschedulable() *sim.Signal
	// Burst reports whether they saw several at once, the last time.
	Burst() bool
	// ObserveRecent raises Unschedulable for the pods that were marked in the last 10 s,
	// as an informer does that has just listed them.
	ObserveRecent()
	// ListsInOrder reports whether the informers list pods and nodes oldest first. Real ones have no order.
	ListsInOrder() bool

	// Read and Write are requests whose content does not matter, such as those
	// for a lease. They give up at the deadline.
	Read(deadline time.Duration) error
	Write(deadline time.Duration) error

	SetTaint(pool int, id int32, taint Taint, on bool) error
	// Evict evicts pods of a node. It returns a *BudgetError if a budget keeps some of them there.
	Evict(pool int, id int32, e Eviction, cause history.Ref) error
	// PodsOn returns how many pods of those priorities the node has, terminating ones included.
	PodsOn(pool int, id int32, of Priorities) (int, error)
	// ProviderID returns a node's spec.providerID, and Replicas a workload's wanted
	// and ready pods. Neither is a request.
	ProviderID(pool int, id int32) string
	Replicas(workload int) (wanted, ready int)
	// ReplicasChanged is raised when either number changes.
	ReplicasChanged(workload int) *sim.Signal
	// Scale sets a workload's replicas.
	Scale(workload, replicas int, cause history.Ref) error

	// OnCut has fn called each time that the link breaks. It lets a lease sleep
	// through the renewals that cannot fail.
	OnCut(fn func())
	// Outage and Staleness name the link's latest Outage span and the open
	// StaleView span, for the record of causes. No logic may look at them.
	Outage() history.Ref
	Staleness() history.Ref
}

// Informers is how a client library's informers come back after a cut.
type Informers struct {
	// FixedRetry makes them try again each second, as old libraries do, and not back off.
	FixedRetry bool
}

// View is the cluster as a client's informers have it.
type View struct {
	Pools   []NodePool
	Pending *PendingPods
	// Workloads comes and goes stale with Pending.
	Workloads []WorkloadStatus
}

// WorkloadStatus is what a drain needs to know of a workload.
type WorkloadStatus struct {
	Replicas int32
	// DisruptionsAllowed is that of its budget, if it has one.
	DisruptionsAllowed int32
}

// NodePool is the nodes of one pool, in order of ID.
type NodePool struct {
	Nodes []Node
	// Revisions tells which of them have changed, come or gone.
	Revisions blocks.Revisions
}

// Find returns the index of the node with that ID, or where it would be.
func (p *NodePool) Find(id int32) (int, bool) {
	lo, hi := 0, len(p.Nodes)
	for lo < hi {
		if mid := (lo + hi) / 2; p.Nodes[mid].ID < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo, lo < len(p.Nodes) && p.Nodes[lo].ID == id
}

// Node is a Node object with the pods that are bound to it.
type Node struct {
	// ID is that of its VM.
	ID     int32
	Ready  bool
	Taints Taint
	Zone   Zone
	// AwaitsGPUs says that it cannot allocate its GPUs yet.
	AwaitsGPUs bool
	// LacksDaemonSets says that a drain has evicted their pods. Else it has each that is allowed on it.
	LacksDaemonSets bool
	Created         time.Duration
	ReadyChanged    time.Duration
	// Shutdown is the taint of a node whose VM is stopped or deallocated.
	Shutdown bool
	// Cordoned and the annotation ScaleDownDisabled come from an upgrade.
	Cordoned, ScaleDownDisabled bool
	// TaintedAt and CandidateAt are the timestamps in its two taints.
	TaintedAt, CandidateAt time.Duration
	// EmptySince is when it came or last lost a pod, for the record of empty nodes.
	EmptySince time.Duration
	// NewestSystemPod is when the last was made of its pods that are [Workload.System].
	NewestSystemPod time.Duration
	// Used is what its pods request, terminating ones included. It and the lists leave DaemonSets out.
	Used Resources
	// Pods are those that run, and Terminating the rest. A change replaces the
	// slice, so copies of a Node can share it.
	Pods, Terminating []Pods
}

// Schedulable reports whether a pod may be put on the node.
func (n *Node) Schedulable() bool { return n.Ready && !n.Cordoned && n.Taints&ToBeDeleted == 0 }

// Taint is a set of the autoscaler's taints.
type Taint uint8

// The autoscaler's taints.
const (
	ToBeDeleted Taint = 1 << iota
	DeletionCandidate
)

// Pods is a number of pods of one workload.
type Pods struct{ Workload, Count int32 }

// AddPods adds to the list's entry of the same workload, or else appends one.
func AddPods(list []Pods, more Pods) []Pods {
	for i := range list {
		if list[i].Workload == more.Workload {
			list[i].Count += more.Count
			return list
		}
	}
	return append(list, more)
}

// CountOf returns how many pods of the workload the list has.
func CountOf(list []Pods, workload int32) (count int32) {
	for _, pods := range list {
		if pods.Workload == workload {
			count += pods.Count
		}
	}
	return count
}

// Has reports whether the node has a pod of the workload, even a terminating one.
func (n *Node) Has(workload int32) bool {
	return CountOf(n.Pods, workload)+CountOf(n.Terminating, workload) > 0
}

// CountPods returns how many pods the list has.
func CountPods(list []Pods) int {
	count := 0
	for _, pods := range list {
		count += int(pods.Count)
	}
	return count
}

// PendingPods is the pods without a node, in the scheduler's order: by priority, then oldest first.
type PendingPods struct {
	// Revision changes with Cohorts.
	Revision uint64
	Cohorts  []Cohort
}

// Cohort is pending pods that were made together.
type Cohort struct {
	Pods
	Created time.Duration
	// Unschedulable says that the scheduler has tried them and marked them.
	Unschedulable bool
	// Cause is what made them, for the record of causes.
	Cause history.Ref
}
