package autoscaler

import (
	"cmp"
	"errors"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// This file has the steps of RunOnce that repair a group before any scaling.

var (
	branchUnregisteredRemoved = history.NewBranch("repair: long-unregistered VMs are deleted")
	branchUnregisteredAtMin   = history.NewBranch("repair: min keeps long-unregistered VMs")
	branchFailedRemoved       = history.NewBranch("repair: VMs with creation errors are deleted")
	branchFailedUnowned       = history.NewBranch("repair: a failed VM belongs to no known group")
	branchSizeFixed           = history.NewBranch("repair: a lasting size mismatch is fixed")
	branchCleanupCarriesOn    = history.NewBranch("repair: the iteration goes on after deleting failed VMs")
	branchFailedStay          = history.NewBranch("repair: the delete of failed VMs is refused")
	branchForced              = history.NewBranch("repair: a delete is forced")
	branchRemovalEnds         = history.NewBranch("repair: a removal ends the iteration")
)

// removeOldUnregisteredNodes follows StaticAutoscaler.removeOldUnregisteredNodes. There
// is no backoff: a failure is tried again in every iteration.
func (a *staticAutoscaler) removeOldUnregisteredNodes() autoscaling.Outcome {
	count := a.clusterState.CountUnregistered()
	if count == 0 {
		return autoscaling.Continue
	}
	a.History.Tell(history.Remark{Topic: history.Unregistered, Pool: history.NoPool, Count: count})
	removedAny := false
	for _, g := range a.groupsFromMap() {
		overdue := a.clusterState.LongUnregistered(g.Index)
		if len(overdue) == 0 {
			continue
		}
		sim.Shuffle(a.Engine, overdue)
		removed, err := a.removeUnregistered(g, overdue)
		if err != nil && a.Settings.FailedRemovalEndsIteration {
			return a.Abort(a.History.Last(history.Decisions))
		}
		removedAny = removedAny || removed
		if err != nil {
			break
		}
	}
	if removedAny && a.Settings.RemovalEndsIteration {
		a.History.Reach(branchRemovalEnds)
		a.CutShort(a.History.Last(history.Decisions))
		return autoscaling.Done
	}
	return autoscaling.Continue
}

// groupsFromMap returns the groups for a step that upstream takes in the order of a map.
func (a *staticAutoscaler) groupsFromMap() []*autoscaling.NodeGroup {
	if a.Engine.Luck == nil {
		return a.Groups
	}
	groups := slices.Clone(a.Groups)
	sim.Shuffle(a.Engine, groups)
	return groups
}

func (a *staticAutoscaler) removeUnregistered(g *autoscaling.NodeGroup, overdue []int32) (removed bool, err error) {
	perCall := len(overdue)
	if a.Settings.RemovesUnregisteredSingly {
		perCall = 1
	}
	for ids := range slices.Chunk(overdue, perCall) {
		if !a.Flags.ForceDeleteUnregistered {
			size, err := g.TargetSize()
			if err != nil || size <= g.Min {
				a.History.Reach(branchUnregisteredAtMin)
				continue
			}
			ids = ids[:min(len(ids), size-g.Min)]
		}
		a.History.Reach(branchUnregisteredRemoved)
		a.History.Tell(history.Remark{Topic: history.DeletingAbsent, Pool: g.Index, Count: len(ids)})
		cause := cmp.Or(a.History.MishapOf(g.Index, ids[0]), a.API.Staleness())
		err := a.deleteNodes(g, cloudprovider.Deletion{
			IDs: ids, Unregistered: true, Force: a.Flags.ForceDeleteUnregistered,
			Cause: a.Decide(g, history.RemoveUnregistered, len(ids), 0, cause),
		})
		a.clusterState.InvalidateInstances(g.Index)
		if a.Settings.RemovalRestartsTimer {
			a.clusterState.RestartTimers(g.Index, ids)
		}
		if err != nil {
			return removed, err
		}
		removed = true
	}
	return removed, nil
}

// deleteCreatedNodesWithErrors follows StaticAutoscaler.deleteCreatedNodesWithErrors. It
// does so in every iteration that lists them, and leaves min to the provider.
func (a *staticAutoscaler) deleteCreatedNodesWithErrors() autoscaling.Outcome {
	if !a.clusterState.HasCreationErrors() {
		return autoscaling.Continue
	}
	if !a.Settings.CleanupCarriesOn && a.hasUnownedFailedInstance() {
		a.History.Reach(branchFailedUnowned)
		a.clusterState.RefreshInstances()
		a.CutShort(a.History.Last(history.Mishaps))
		return autoscaling.Done
	}
	var accepted history.Ref
	for _, g := range a.groupsFromMap() {
		pool := g.Index
		ids := a.clusterState.CreatedWithErrors(pool)
		if len(ids) == 0 {
			continue
		}
		a.History.Reach(branchFailedRemoved)
		a.History.Tell(history.Remark{Topic: history.DeletingFailed, Pool: pool, Count: len(ids)})
		decision := a.Decide(g, history.RemoveFailed, len(ids), 0, a.History.MishapOf(pool, ids[0]))
		err := a.deleteNodes(g, cloudprovider.Deletion{IDs: ids, Force: a.Flags.ForceDeleteFailed, Cause: decision})
		if err == nil {
			accepted = decision
		} else {
			a.History.Reach(branchFailedStay)
		}
		if err == nil || !a.Settings.FailedCleanupKeepsList {
			a.clusterState.InvalidateInstances(pool)
		}
	}
	switch {
	case accepted.Table == history.None:
	case a.Settings.CleanupCarriesOn:
		a.History.Reach(branchCleanupCarriesOn)
		a.clusterState.Recalculate()
	default:
		a.CutShort(accepted)
		return autoscaling.Done
	}
	return autoscaling.Continue
}

func (a *staticAutoscaler) hasUnownedFailedInstance() bool {
	for pool, g := range a.Groups {
		for _, id := range a.clusterState.CreatedWithErrors(pool) {
			if !g.Owns(id) {
				return true
			}
		}
	}
	return false
}

// deleteNodes falls back to DeleteNodes where the provider cannot force.
func (a *staticAutoscaler) deleteNodes(g *autoscaling.NodeGroup, d cloudprovider.Deletion) error {
	if d.Force {
		a.History.Reach(branchForced)
	}
	err := g.DeleteNodes(d)
	if d.Force && errors.Is(err, cloudprovider.ErrNotImplemented) {
		d.Force = false
		err = g.DeleteNodes(d)
	}
	return a.RecordResult(d.Cause, err)
}

// fixNodeGroupSize follows core.fixNodeGroupSize. More nodes than the target is never repaired.
func (a *staticAutoscaler) fixNodeGroupSize() autoscaling.Outcome {
	outcome := autoscaling.Continue
	for pool, g := range a.Groups {
		missing := a.clusterState.LongMissing(pool)
		if missing == 0 {
			continue
		}
		a.History.Reach(branchSizeFixed)
		if a.DecreaseTarget(g, missing) != nil {
			return a.Abort(a.History.Last(history.Decisions))
		}
		a.CutShort(a.History.Last(history.Decisions))
		outcome = autoscaling.Done
	}
	return outcome
}
