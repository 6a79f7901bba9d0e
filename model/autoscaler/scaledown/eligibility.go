package scaledown

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

// maxDeletionTime is how long a to-be-deleted taint is taken at its word
// (actuation.MaxCloudProviderNodeDeletionTime).
const maxDeletionTime = 5 * time.Minute

// The classes of a node. Those named unneeded were so when the iteration began.
const (
	emptyUnneeded snapshot.Class = iota
	emptyCandidate
	usedUnneeded
	usedCandidate
	ineligibleUnneeded
	ineligible
)

var (
	branchAboveThreshold = history.NewBranch("scale-down: utilisation keeps a node")
	branchUnreadyKept    = history.NewBranch("scale-down: an unready node may not be removed")
)

// candidateClasses is in the order of upstream's sorting processors: empty nodes first,
// and within each kind those that were unneeded before.
var candidateClasses = [...]snapshot.Class{emptyUnneeded, emptyCandidate, usedUnneeded, usedCandidate}

func isEmpty(n *snapshot.Node) bool { return n.Used.Pods+n.Scheduled.Pods == 0 }

func (p *Planner) classify(n *snapshot.Node) snapshot.Class {
	ifUnneeded, otherwise := usedUnneeded, usedCandidate
	switch {
	case !p.isEligible(n):
		ifUnneeded, otherwise = ineligibleUnneeded, ineligible
	case isEmpty(n):
		ifUnneeded, otherwise = emptyUnneeded, emptyCandidate
	}
	if n.Memory.Unneeded {
		return ifUnneeded
	}
	return otherwise
}

// isEligible follows eligibility.Checker.FilterOutUnremovable.
func (p *Planner) isEligible(n *snapshot.Node) bool {
	switch {
	case !n.Group.Shrinkable, !n.Owned, n.Deleting && p.Flags.ParallelDrain:
		return false
	case n.ScaleDownDisabled, n.Shutdown && p.Groups[n.Pool].Deallocates && p.Settings.ParkedNodesStay:
		return false
	case !p.isBelowUtilizationThreshold(n):
		p.History.Reach(branchAboveThreshold)
		return false
	case !n.Ready && !p.Flags.UnreadyEnabled:
		p.History.Reach(branchUnreadyKept)
		return false
	default:
		return !p.state.ReplacedByUpcoming(n) && !p.isBeingDeleted(n) && !p.Clock.Before(n.Memory.UnremovableUntil)
	}
}

// isBeingDeleted follows actuation.IsNodeBeingDeleted.
func (p *Planner) isBeingDeleted(n *snapshot.Node) bool {
	return n.Taints&kubeapi.ToBeDeleted != 0 && p.Clock.Before(n.TaintedAt+maxDeletionTime)
}

// isBelowUtilizationThreshold follows Checker.isNodeBelowUtilizationThreshold.
func (p *Planner) isBelowUtilizationThreshold(n *snapshot.Node) bool {
	g, orEqual := p.Groups[n.Pool], p.Settings.ThresholdIsUnneeded
	u := autoscaling.Utilizations(p.Settings, &g.Options, g.Shape, &n.Node, n.Scheduled)
	return u[0].IsLow(orEqual) && u[1].IsLow(orEqual)
}
