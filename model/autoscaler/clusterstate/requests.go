package clusterstate

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchTimedOut      = history.NewBranch("state: a scale-up request times out")
	branchCreationError = history.NewBranch("state: new creation errors back a group off")
	branchFulfilled     = history.NewBranch("state: a scale-up request counts as fulfilled")
)

// scaleUpRequest is open while its increase is positive, and then has a decision.
type scaleUpRequest struct {
	increase int
	deadline time.Duration
	decision history.Ref
}

// RegisterScaleUp follows ClusterStateRegistry.RegisterScaleUp.
func (r *Registry) RegisterScaleUp(pool, nodes int, decision history.Ref) {
	request := &r.states[pool].request
	*request = scaleUpRequest{request.increase + nodes, r.Engine.Now() + r.Flags.MaxProvisionTime, decision}
}

// HasScaleUpRequests reports whether any group has an open request.
func (r *Registry) HasScaleUpRequests() bool {
	for i := range r.states {
		if r.states[i].request.increase > 0 {
			return true
		}
	}
	return false
}

// isScalingUp follows ClusterStateRegistry.IsNodeGroupScalingUp.
func (r *Registry) isScalingUp(g *groupState) bool {
	switch {
	case g.request.increase == 0:
		return false
	case r.Settings.RequestEndsWithoutUpcoming:
		return g.missing() > 0
	default:
		return g.target > g.Registered-g.NotStarted
	}
}

// updateScaleRequest follows ClusterStateRegistry.updateScaleRequests.
func (r *Registry) updateScaleRequest(g *groupState) {
	switch request := g.request; {
	case !r.isScalingUp(g):
		r.History.Reach(branchFulfilled)
		g.request = scaleUpRequest{}
		if !r.Settings.SuccessKeepsBackoff {
			r.removeBackoff(g)
		}
		if r.History.Tracing {
			r.History.Notef(g.Index, "the scale-up counts as fulfilled: target %d, %d nodes registered",
				g.target, g.Registered)
		}
	case r.Clock.After(request.deadline):
		r.History.Reach(branchTimedOut)
		g.request = scaleUpRequest{}
		r.Backoff(g.Index, r.Clock.Now(), history.RequestTimedOut, request.decision)
		if r.Settings.TimeoutDecreasesTarget {
			_ = r.DecreaseTarget(g.NodeGroup, request.increase)
		}
	}
}

func hasCreationError(instance cloudprovider.Instance) bool {
	return instance.Failed && instance.State == cloudprovider.Creating
}

func (g *groupState) findCreationErrors(failed []int) {
	g.failed = g.failed[:0]
	for _, i := range failed {
		if hasCreationError(g.instances.current[i]) {
			g.failed = append(g.failed, i)
		}
	}
}

// HasCreationErrors reports whether UpdateNodes found any instance with a creation error.
func (r *Registry) HasCreationErrors() bool {
	for i := range r.states {
		if len(r.states[i].failed) > 0 {
			return true
		}
	}
	return false
}

// CreatedWithErrors follows ClusterStateRegistry.GetCreatedNodesWithErrors. It leaves out
// those that a delete has marked since UpdateNodes.
func (r *Registry) CreatedWithErrors(pool int) []int32 {
	g := &r.states[pool]
	if len(g.failed) == 0 {
		return nil
	}
	ids := make([]int32, 0, len(g.failed))
	for _, i := range g.failed {
		if instance := g.instances.current[i]; hasCreationError(instance) {
			ids = append(ids, instance.ID)
		}
	}
	return ids
}

// handleCreationErrors follows handleInstanceCreationErrorsForNodeGroup. The
// previous list is the provider's own, so an instance that it has since marked
// as deleting counts as a new error if it is listed as failed again.
func (r *Registry) handleCreationErrors(g *groupState) {
	current, previous := g.instances.current, g.instances.previous
	if len(g.failed) == 0 || !r.isScalingUp(g) || cloudprovider.SameList(current, previous) {
		return
	}
	newErrors, last := 0, int32(0)
	for _, instance := range current {
		for len(previous) > 0 && previous[0].ID < instance.ID {
			previous = previous[1:]
		}
		known := len(previous) > 0 && previous[0].ID == instance.ID && hasCreationError(previous[0])
		if hasCreationError(instance) && !known {
			newErrors, last = newErrors+1, instance.ID
		}
	}
	if newErrors > 0 {
		r.History.Reach(branchCreationError)
		g.request.increase = max(0, g.request.increase-newErrors)
		r.Backoff(g.Index, r.Clock.Now(), history.CreationFailed, r.History.MishapOf(g.Index, last))
	}
}
