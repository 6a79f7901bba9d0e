// Package autoscaling has what the components of the main loop share, like upstream's
// AutoscalingContext: the node groups, the clients, the snapshot, and the record of
// what the loop decided and what held it back.
package autoscaling

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// Context lasts for one run of the autoscaler's process.
type Context struct {
	Engine    *sim.Engine
	Processes *sim.Group
	History   *history.History
	Settings  *release.Settings
	Flags     *release.Flags // those of Settings
	Shapes    *kubeapi.Shapes
	PodRules  *snapshot.PodRules
	API       kubeapi.Client
	// Groups is by pool.
	Groups []*NodeGroup

	// The next four are as the iteration found them when it began.
	Clock     snapshot.Clock
	Snapshot  snapshot.Snapshot
	Pending   []kubeapi.Cohort
	Deletions []snapshot.Deletion // those in progress

	// LastFailure is the cause of the latest step to fail.
	LastFailure history.Ref
	// CauseOfHold finds the likeliest cause for a hold that names none.
	CauseOfHold func(pool int, kind history.SpanKind) history.Ref
	holds       holds
}

// Outcome is what a step means for the rest of its iteration.
type Outcome uint8

// The outcomes.
const (
	Continue Outcome = iota
	Done             // the iteration ends as a success
	Failed           // it ends in an error
)

// Fail notes why a step failed.
func (c *Context) Fail(cause history.Ref) Outcome {
	c.LastFailure = cause
	return Failed
}

// Abort is Fail for a step whose failure keeps pending pods from a scale-up.
func (c *Context) Abort(cause history.Ref) Outcome {
	c.CutShort(cause)
	return c.Fail(cause)
}

// Draining reports whether a drain was in progress when the iteration began.
func (c *Context) Draining() bool {
	return slices.ContainsFunc(c.Deletions, func(d snapshot.Deletion) bool { return d.Drain })
}

// Usable reports whether the node is ready and not cordoned.
func (c *Context) Usable(n *snapshot.Node) bool {
	cordoned := n.Cordoned || c.Flags.Cordon && n.Taints&kubeapi.ToBeDeleted != 0
	return n.Ready && !cordoned
}

// ReadyNodes counts the usable nodes of the cluster.
func (c *Context) ReadyNodes() int {
	ready := 0
	for pool := range c.Groups {
		for _, n := range c.Snapshot.Nodes(pool) {
			if c.Usable(n) {
				ready++
			}
		}
	}
	return ready
}

// InParallel runs the n calls of fn side by side, and waits for them all.
func (c *Context) InParallel(n int, fn func(i int)) {
	var finished sim.Signal
	left := n
	for i := range n {
		c.Processes.Go(tick.Loop, func() {
			fn(i)
			left--
			if left == 0 {
				finished.Raise(c.Engine)
			}
		})
	}
	finished.Wait(c.Engine, sim.Never)
}

// Decide records what the loop is about to ask of a group's provider.
func (c *Context) Decide(g *NodeGroup, kind history.DecisionKind, nodes, pods int, cause history.Ref) history.Ref {
	return c.History.AddDecision(history.Decision{
		Entry: history.Because(g.Index, cause), Kind: kind, Nodes: nodes, Target: g.LastTarget, Pods: pods,
	})
}

// RecordResult records how a decision ended, and returns err.
func (c *Context) RecordResult(decision history.Ref, err error) error {
	if err != nil {
		c.History.Decisions[decision.Index].Err = err.Error()
	}
	return err
}

// DecreaseTarget lowers a group's target size by so many nodes, and records that.
func (c *Context) DecreaseTarget(g *NodeGroup, nodes int) error {
	decision := c.Decide(g, history.DecreaseTarget, nodes, 0, c.History.Size(g.Index))
	return c.RecordResult(decision, g.DecreaseTargetSize(-nodes, decision))
}

// AddGroup adds the node group of the next pool.
func (c *Context) AddGroup(group cloudprovider.Group, pool cloudprovider.Pool, options Options) *NodeGroup {
	index := len(c.Groups)
	g := &NodeGroup{
		Group: group, Pool: pool, Index: index, Shape: &c.Shapes.Pools[index], Options: options, Cooldown: NoCooldown, ctx: c,
	}
	g.Machines, _ = group.(cloudprovider.Machines)
	c.Groups = append(c.Groups, g)
	return g
}

// Assert panics with the state if one of its invariants does not hold.
func (c *Context) Assert(holds bool, invariant string, state any) {
	if !holds {
		panic(fmt.Sprintf("autoscaler: at %v it is not true that %s: %+v", c.Engine.Now(), invariant, state))
	}
}
