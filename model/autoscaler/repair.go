package autoscaler

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchUnregisteredRemoved = history.NewBranch("repair: long-unregistered VMs are deleted")
	branchUnregisteredAtMin   = history.NewBranch("repair: min keeps long-unregistered VMs")
	branchFailedRemoved       = history.NewBranch("repair: VMs with creation errors are deleted")
	branchFailedUnowned       = history.NewBranch("repair: a failed VM belongs to no known group")
	branchSizeFixed           = history.NewBranch("repair: a lasting size mismatch is fixed")
)

// removeUnregistered follows StaticAutoscaler.removeOldUnregisteredNodes. There
// is no backoff: a failure is tried again in every iteration.
func (l *loop) removeUnregistered() outcome {
	removed := false
	for i := range l.groups {
		g := &l.groups[i]
		if g.census.longUnregistered == 0 {
			continue
		}
		some, err := l.removeOverdue(g)
		if err != nil && l.Settings.FailedRemovalEndsIteration {
			l.fail(l.History.Last(history.Decisions))
			return failed
		}
		removed = removed || some
		if err != nil {
			break
		}
	}
	if removed && l.Settings.RemovalEndsIteration {
		l.cutShort(l.History.Last(history.Decisions))
		return done
	}
	return carryOn
}

func (l *loop) removeOverdue(g *group) (removed bool, err error) {
	var overdue []int32
	for _, a := range g.census.absent {
		if l.overdue(a) && g.Owns(a.id) {
			overdue = append(overdue, a.id)
		}
	}
	for ids := range slices.Chunk(overdue, l.unregisteredPerCall()) {
		if !l.flags.ForceDeleteUnregistered {
			size, err := g.targetSize()
			if err != nil || size <= g.Min {
				l.History.Reach(branchUnregisteredAtMin)
				continue
			}
			ids = ids[:min(len(ids), size-g.Min)]
		}
		l.History.Reach(branchUnregisteredRemoved)
		l.History.Tell(history.Remark{Topic: history.DeletingAbsent, Pool: g.index, Count: len(ids)})
		cause := cmp.Or(l.History.MishapOf(g.index, ids[0]), l.api.Staleness())
		err := l.delete(g, cloudprovider.Deletion{
			IDs: ids, Unregistered: true, Force: l.flags.ForceDeleteUnregistered,
			Cause: l.decide(g, history.RemoveUnregistered, len(ids), 0, cause),
		})
		g.instances.present = false
		if err != nil {
			return removed, err
		}
		removed = true
	}
	return removed, nil
}

func (l *loop) unregisteredPerCall() int {
	if l.Settings.RemovesUnregisteredSingly {
		return 1
	}
	return math.MaxInt32
}

// removeFailed follows StaticAutoscaler.deleteCreatedNodesWithErrors. It does so
// in every iteration that lists them, and leaves min to the provider.
func (l *loop) removeFailed() outcome {
	if !l.Settings.CleanupCarriesOn && l.failedUnowned() {
		l.History.Reach(branchFailedUnowned)
		l.refreshInstances()
		l.cutShort(l.History.Last(history.Mishaps))
		return done
	}
	var accepted history.Ref
	for i := range l.groups {
		g := &l.groups[i]
		if len(g.census.failed) == 0 {
			continue
		}
		ids := l.failedInstances(g)
		if len(ids) == 0 {
			continue
		}
		l.History.Reach(branchFailedRemoved)
		l.History.Tell(history.Remark{Topic: history.DeletingFailed, Pool: i, Count: len(ids)})
		decision := l.decide(g, history.RemoveFailed, len(ids), 0, l.History.MishapOf(i, ids[0]))
		err := l.delete(g, cloudprovider.Deletion{IDs: ids, Force: l.flags.ForceDeleteFailed, Cause: decision})
		if err == nil {
			accepted = decision
		}
		if err == nil || !l.Settings.FailedCleanupKeepsList {
			g.instances.present = false
		}
	}
	switch {
	case accepted.Table == history.None:
	case l.Settings.CleanupCarriesOn:
		l.recalculate()
	default:
		l.cutShort(accepted)
		return done
	}
	return carryOn
}

// failedInstances looks again, since a delete may have marked some since the census.
func (l *loop) failedInstances(g *group) []int32 {
	ids := make([]int32, 0, len(g.census.failed))
	for _, i := range g.census.failed {
		if in := g.instances.current[i]; hasCreationError(in) {
			ids = append(ids, in.ID)
		}
	}
	return ids
}

func (l *loop) failedUnowned() bool {
	for i := range l.groups {
		g := &l.groups[i]
		for _, j := range g.census.failed {
			if in := g.instances.current[j]; hasCreationError(in) && !g.Owns(in.ID) {
				return true
			}
		}
	}
	return false
}

// delete falls back to DeleteNodes where the provider cannot force.
func (l *loop) delete(g *group, d cloudprovider.Deletion) error {
	err := g.deleteNodes(d)
	if d.Force && errors.Is(err, cloudprovider.ErrNotImplemented) {
		d.Force = false
		err = g.deleteNodes(d)
	}
	return l.settle(d.Cause, err)
}

// fixSizes follows core.fixNodeGroupSize. More nodes than the target is never repaired.
func (l *loop) fixSizes() outcome {
	result := carryOn
	for i := range l.groups {
		g := &l.groups[i]
		if m := &g.mismatch; m.found && m.registered < m.target && l.now-m.since > l.flags.MaxProvisionTime {
			l.History.Reach(branchSizeFixed)
			err := l.decreaseTarget(g, m.target-m.registered)
			if err != nil {
				l.fail(l.History.Last(history.Decisions))
				return failed
			}
			l.cutShort(l.History.Last(history.Decisions))
			result = done
		}
	}
	return result
}

func (l *loop) decreaseTarget(g *group, nodes int) error {
	decision := l.decide(g, history.DecreaseTarget, nodes, 0, l.History.Size(g.index))
	return l.settle(decision, g.DecreaseTargetSize(-nodes, decision))
}
