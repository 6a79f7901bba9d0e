package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

var branchMinKeepsNode = history.NewBranch("scale-down: min keeps an unneeded node")

// cooldown is when the things last happened that hold scale-down back for a while.
type cooldown struct {
	added, deleted, failed time.Duration
	// skipOnce holds it back for this iteration.
	skipOnce bool
}

var noCooldown = cooldown{added: longAgo, deleted: longAgo, failed: longAgo}

func (c *cooldown) end(f *release.Flags) time.Duration {
	return max(c.added+f.DelayAfterAdd, c.deleted+f.DelayAfterDelete, c.failed+f.DelayAfterFailure)
}

func (c *cooldown) holds(f *release.Flags, now time.Duration) bool { return now < c.end(f) }

// scaleDown is the scale-down step of an iteration. The timers of unneeded
// nodes run during a cool-down too.
func (l *loop) scaleDown() outcome {
	if !l.flags.ScaleDownEnabled {
		return carryOn
	}
	l.findUnneeded()
	l.sayUnneeded()
	cooling := l.cooldown.skipOnce || !l.flags.DelayTypeLocal && l.cooldown.holds(l.flags, l.now)
	result := carryOn
	switch {
	case cooling:
	case l.flags.ParallelDrain:
		result = l.startDeletions(l.withinBudget(l.removable()))
	default:
		result = l.startDeletions(l.chooseLegacy())
	}
	l.updateSoftTaints()
	return result
}

// removable follows unneeded.Nodes.RemovableAt. It returns the nodes that have
// been unneeded for long enough and that min allows to go, empty ones first.
func (l *loop) removable() []candidate {
	for i := range l.groups {
		g := &l.groups[i]
		g.spare = 0
		if size, err := g.targetSize(); err == nil {
			g.spare = size - g.leaving - g.Min
		}
	}
	if l.now <= l.planner.due {
		return nil
	}
	left, chosen := l.aboveMinimum(), l.scratch.chosen[:0]
	most := max(l.flags.MaxScaleDownParallelism, l.flags.MaxEmptyBulkDelete) // no budget takes more
	for _, list := range l.planner.lists {
		if l.now <= list.due || len(chosen) >= most {
			continue
		}
		for c := range list.all() {
			switch {
			case len(chosen) >= most, l.now <= l.removableAfter(c.node):
			case c.group.spare <= 0 || left.holds(c.group.size) == 0:
				l.History.Reach(branchMinKeepsNode)
			default:
				c.group.spare--
				left.add(-1, c.group.size)
				chosen = append(chosen, c)
			}
		}
	}
	l.scratch.chosen = chosen
	return chosen
}

// withinBudget follows ScaleDownBudgetProcessor.CropNodes.
func (l *loop) withinBudget(nodes []candidate) []candidate {
	if len(nodes) == 0 {
		return nil
	}
	all, drains := l.flags.MaxScaleDownParallelism, l.flags.MaxDrainParallelism
	for _, d := range l.deletions.inProgress {
		all--
		if d.drain {
			drains--
		}
	}
	for i, c := range nodes {
		if all <= 0 || (!c.empty && drains <= 0) {
			return nodes[:i]
		}
		all--
		if !c.empty {
			drains--
		}
	}
	return nodes
}
