package autoscaler

import (
	"errors"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// The pace of a drain (actuation.Evictor).
const (
	evictionRetry    = 10 * time.Second
	evictionPoll     = 5 * time.Second
	evictionHeadroom = 30 * time.Second
)

var (
	branchTaintFailed  = history.NewBranch("scale-down: tainting fails")
	branchDrained      = history.NewBranch("scale-down: a node is drained")
	branchDeleteFailed = history.NewBranch("scale-down: a deletion fails and the taint comes off")

	errNotEmpty = errors.New("the node is no longer empty")
	errPodsStay = errors.New("its pods did not go in time")
)

// deletions follows upstream's NodeDeletionTracker. A deletion is in progress
// from tainting until DeleteNodes returns, not until the VM is gone.
type deletions struct {
	inProgress []deletion
	changed    bool
	failed     history.Ref // the decision of the last one that failed
	none       sim.Signal  // raised when the last one ends
	// marked is inProgress as the iteration found it, and draining its drains.
	marked, draining []deletion
}

type deletion struct {
	pool     int
	id       int32
	drain    bool
	decision history.Ref
}

// markLeaving notes on the groups and their nodes which deletions are in progress.
func (l *loop) markLeaving() {
	d := &l.deletions
	for _, old := range d.marked {
		g := &l.groups[old.pool]
		g.leaving = 0
		if n := g.find(old.id); n != nil {
			n.leaving = false
			n.block.rankAgain()
		}
	}
	d.marked, d.draining, d.changed = append(d.marked[:0], d.inProgress...), d.draining[:0], false
	for _, current := range d.marked {
		g := &l.groups[current.pool]
		g.leaving++
		if n := g.find(current.id); n != nil {
			n.leaving = true
			n.block.rankAgain()
		}
		if current.drain {
			d.draining = append(d.draining, current)
		}
	}
}

// startDeletions follows Actuator.StartDeletion: the empty nodes, then the others.
func (l *loop) startDeletions(nodes []candidate) outcome {
	if len(nodes) == 0 {
		return carryOn
	}
	empty := countEmpty(nodes)
	for _, batch := range [...][]candidate{nodes[:empty], nodes[empty:]} {
		if !l.taint(batch) {
			l.History.Reach(branchTaintFailed)
			l.cooldown.failed, l.health.trouble = l.now, l.api.Outage()
			return failed
		}
		for _, c := range batch {
			l.startDeletion(c)
		}
	}
	if l.Settings.AwaitsEmptyDeletes && empty > 0 {
		if result := l.awaitDeletions(); result != carryOn {
			return result
		}
	}
	l.cooldown.deleted = l.now
	l.recalculate()
	l.productive()
	return carryOn
}

// awaitDeletions follows ScaleDown.waitForEmptyNodesDeleted. Both a failure and
// a time-out begin the cool-down after a failure, but only the first is an error.
func (l *loop) awaitDeletions() outcome {
	d := &l.deletions
	d.failed = history.Ref{}
	d.none.Clear()
	switch inTime := d.none.Wait(l.Engine, l.Engine.Now()+deletionTime); {
	case !inTime:
		l.cooldown.failed = l.now
		return done
	case d.failed.Table != history.None:
		l.cooldown.failed, l.health.trouble = l.now, d.failed
		return failed
	}
	return carryOn
}

// taint taints all the nodes or none.
func (l *loop) taint(nodes []candidate) bool {
	for i, c := range nodes {
		if l.api.SetTaint(c.group.index, c.node.ID, kubeapi.ToBeDeleted, true) != nil {
			for _, c := range nodes[:i] {
				_ = l.api.SetTaint(c.group.index, c.node.ID, kubeapi.ToBeDeleted, false)
			}
			return false
		}
	}
	return true
}

func (l *loop) startDeletion(c candidate) {
	g := c.group
	d := deletion{pool: g.index, id: c.node.ID, drain: !c.empty}
	l.History.Tell(history.Remark{Topic: history.RemovingNode, Pool: g.index, VM: int(d.id)})
	d.decision = l.decide(g, history.ScaleDown, 1, int(c.node.Used.Pods), l.History.LastScaleIn())
	l.deletions.inProgress, l.deletions.changed = append(l.deletions.inProgress, d), true
	// The dynamic delay is twice the time that a taint takes to show, which is none here.
	delay := l.flags.DeleteDelayAfterTaint
	if l.flags.DynamicDeleteDelay {
		delay = 0
	}
	l.processes.GoAt(l.Engine.Now()+delay, tick.Actuator, func() {
		if err := l.clear(d); err != nil {
			l.endDeletion(d, err)
			return
		}
		if l.flags.BatcherInterval == 0 {
			l.deleteBatch(g, d)
			return
		}
		g.batch = append(g.batch, d)
		if len(g.batch) == 1 {
			l.Engine.Sleep(l.flags.BatcherInterval)
			batch := g.batch
			g.batch = nil
			l.deleteBatch(g, batch...)
		}
	})
}

// clear sees to it that the node has no pods (Actuator.deleteNodesAsync, Evictor.DrainNode).
func (l *loop) clear(d deletion) error {
	pool := &l.api.View().Pools[d.pool]
	if i, found := pool.Find(d.id); !found || pool.Nodes[i].Used.Pods == 0 {
		return nil
	}
	if !d.drain {
		return errNotEmpty
	}
	l.History.Reach(branchDrained)
	e, grace := l.Engine, time.Duration(l.flags.MaxGracefulTermination)*time.Second
	for giveUp := e.Now() + l.flags.MaxPodEvictionTime; ; {
		err := l.api.Evict(d.pool, d.id, grace, d.decision)
		if err == nil {
			break
		}
		e.Sleep(evictionRetry)
		if e.Now() >= giveUp {
			return err
		}
	}
	for giveUp := e.Now() + grace + evictionHeadroom; e.Now() < giveUp; e.Sleep(evictionPoll) {
		if pods, err := l.api.PodsOn(d.pool, d.id); err == nil && pods == 0 {
			return nil
		}
	}
	return errPodsStay
}

// deleteBatch follows NodeDeletionBatcher. Nothing checks later that the VMs went.
func (l *loop) deleteBatch(g *group, batch ...deletion) {
	ids := make([]int32, len(batch))
	for i, d := range batch {
		ids[i] = d.id
	}
	err := g.deleteNodes(cloudprovider.Deletion{IDs: ids, Cause: batch[0].decision})
	if err == nil {
		g.cooldown.deleted = l.Engine.Now()
	} else {
		g.cooldown.failed = l.Engine.Now()
	}
	for _, d := range batch {
		l.endDeletion(d, err)
	}
}

func (l *loop) endDeletion(d deletion, err error) {
	if l.settle(d.decision, err) != nil {
		l.History.Reach(branchDeleteFailed)
		l.deletions.failed = d.decision
		_ = l.api.SetTaint(d.pool, d.id, kubeapi.ToBeDeleted, false)
	}
	i := slices.Index(l.deletions.inProgress, d)
	l.deletions.inProgress, l.deletions.changed = slices.Delete(l.deletions.inProgress, i, i+1), true
	if len(l.deletions.inProgress) == 0 {
		l.deletions.none.Raise(l.Engine)
	}
}
