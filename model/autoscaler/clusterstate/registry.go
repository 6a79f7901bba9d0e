// Package clusterstate follows upstream's ClusterStateRegistry: the readiness and health
// of each node group, its unregistered instances, scale-up request and backoff.
package clusterstate

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

var branchNotUpcoming = history.NewBranch("state: missing nodes do not count as upcoming")

// Registry is the state of all node groups.
type Registry struct {
	*autoscaling.Context
	states    []groupState // by pool
	readiness snapshot.Index

	// Buffers.
	missingLists []*groupState
	unregistered []unregisteredInstance
}

type groupState struct {
	*autoscaling.NodeGroup
	// target is the size as of the last UpdateNodes or Recalculate.
	target int
	// Readiness, unregistered and failed are as of the last UpdateNodes.
	Readiness
	// unregistered is in order of ID. Readiness counts those of them that the group owns.
	unregistered []unregisteredInstance
	// failed has the indexes in instances.current of those with a creation error.
	failed    []int
	instances instanceCache

	request       scaleUpRequest
	backoff       backoff
	incorrectSize incorrectSize
	// upcoming is as of the last UpdateUpcomingNodes, and not negative.
	upcoming int
}

// incorrectSize follows clusterstate.IncorrectNodeGroupSize. The rest means nothing unless found is set.
type incorrectSize struct {
	found              bool
	registered, target int
	since              time.Duration
}

// NewRegistry returns a registry that has seen nothing yet.
func NewRegistry(ctx *autoscaling.Context) *Registry {
	r := &Registry{Context: ctx, states: make([]groupState, len(ctx.Groups))}
	for i, g := range ctx.Groups {
		r.states[i].NodeGroup = g
	}
	r.readiness = ctx.Snapshot.NewIndex(r.classify)
	return r
}

// UpdateNodes follows ClusterStateRegistry.UpdateNodes.
func (r *Registry) UpdateNodes() error {
	for _, g := range r.Groups {
		if _, err := g.TargetSize(); err != nil {
			return err
		}
	}
	// Which lists are fetched anew depends on the targets of the last iteration.
	if err := r.loadInstances(); err != nil {
		return err
	}
	for i := range r.states {
		g := &r.states[i]
		g.target = g.LastTarget
		r.Snapshot.Identify(i)
		r.updateReadiness(g)
		withoutNode, failed := r.Snapshot.CheckInstances(i, g.instances.current)
		r.updateUnregistered(g, withoutNode)
		g.findCreationErrors(failed)
		r.removeStaleBackoff(g)
		if g.request.increase > 0 {
			r.updateScaleRequest(g)
			r.handleCreationErrors(g)
		}
		r.updateIncorrectSize(g)
	}
	return nil
}

// Recalculate follows ClusterStateRegistry.Recalculate, in which one failure
// leaves every target at 0.
func (r *Registry) Recalculate() {
	for i, g := range r.Groups {
		size, err := g.TargetSize()
		if err != nil {
			for j := range r.states {
				r.states[j].target = 0
			}
			return
		}
		r.states[i].target = size
	}
}

// missing is how many nodes of the target are neither there nor given up on.
func (g *groupState) missing() int { return g.target - (g.Ready + g.Unready + g.LongUnregistered) }

// leastAcceptable is the lower end of upstream's AcceptableRange.
func (g *groupState) leastAcceptable() int { return g.target - g.LongUnregistered - g.request.increase }

// UpdateUpcomingNodes follows ClusterStateRegistry.GetUpcomingNodes.
func (r *Registry) UpdateUpcomingNodes() {
	for i := range r.states {
		g := &r.states[i]
		g.upcoming = max(0, g.missing())
		if r.Settings.UpcomingNeedsRequest && (g.request.increase == 0 || r.IsBackedOff(i, r.Engine.Now())) {
			if g.upcoming > 0 {
				r.History.Reach(branchNotUpcoming)
			}
			g.upcoming = 0
		}
	}
}

// Upcoming returns how many nodes the iteration takes to be on their way.
func (r *Registry) Upcoming(pool int) int { return r.states[pool].upcoming }

// updateIncorrectSize follows ClusterStateRegistry.updateIncorrectNodeGroupSizes.
func (r *Registry) updateIncorrectSize(g *groupState) {
	incorrect := g.Registered > g.target || g.Registered < g.target-g.Unregistered-g.LongUnregistered
	if r.Settings.MismatchByRange {
		// Too many nodes are never repaired, so the range's upper end plays no part.
		incorrect = g.Registered < g.leastAcceptable()
	}
	switch last := &g.incorrectSize; {
	case !incorrect || g.empty():
		last.found = false
	case !last.found || last.registered != g.Registered || last.target != g.target:
		*last = incorrectSize{true, g.Registered, g.target, r.Clock.Now()}
	}
}

// LongMissing returns how many nodes the group has been short of for longer than
// max-node-provision-time.
func (r *Registry) LongMissing(pool int) int {
	size := &r.states[pool].incorrectSize
	if size.found && size.registered < size.target && r.Clock.After(size.since+r.Flags.MaxProvisionTime) {
		return size.target - size.registered
	}
	return 0
}

// LikeliestCause says, for the record, why a pool or the cluster is held back in that way.
func (r *Registry) LikeliestCause(pool int, kind history.SpanKind) history.Ref {
	switch h := r.History; kind {
	case history.AwaitingNodes:
		return cmp.Or(r.states[pool].request.decision, h.Size(pool))
	case history.BelievedAtMax:
		return h.Size(pool)
	case history.PoolUnhealthy:
		if unregistered := r.states[pool].unregistered; len(unregistered) > 0 {
			return cmp.Or(h.MishapOf(pool, unregistered[0].id), h.Size(pool))
		}
		return cmp.Or(h.LastUnready(pool), h.Size(pool))
	case history.NoTemplate:
		return cmp.Or(h.Last(history.Mishaps), h.LastUnready(pool))
	case history.ClusterUnhealthy:
		return h.LastUnready(history.NoPool)
	default:
		return history.Ref{}
	}
}

// CheckInvariants panics unless the fields are as their comments say.
func (r *Registry) CheckInvariants() {
	for i := range r.states {
		g := &r.states[i]
		r.Assert(g.Ready+g.Unready+g.NotStarted <= g.Registered, "each node of a class is registered", g)
		r.Assert(g.Unready <= g.allUnready, "the group's unready nodes count for the cluster", g)
		r.Assert(g.Unregistered+g.LongUnregistered <= len(g.unregistered), "unregistered instances have timers", g)
		r.Assert(slices.IsSortedFunc(g.unregistered, byID), "unregistered instances are in order", g)
		r.Assert(g.request.increase >= 0 && g.upcoming >= 0, "no count of nodes is negative", g)
		r.Assert(g.request.increase == 0 || g.request.decision.Table != history.None, "a request has a decision", g)
		r.Assert(g.backoff.recorded == (g.backoff.row.Table != history.None), "a backoff is in the history", g)
	}
}
