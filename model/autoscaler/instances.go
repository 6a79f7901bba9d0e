package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

const instanceRefreshPeriod = 2 * time.Minute

var branchListEmptied = history.NewBranch("instances: a failed background refresh empties the list")

// instanceCache follows upstream's CloudProviderNodeInstancesCache: the loop's
// own cache of what Nodes returned, on top of the provider's. It never expires.
type instanceCache struct {
	cached  []cloudprovider.Instance
	present bool
	// current and previous are the lists of this iteration's cluster state and the last one's.
	current, previous []cloudprovider.Instance
}

func (l *loop) startInstanceRefresh() {
	var refresh func()
	refresh = func() {
		l.refreshInstances()
		l.processes.GoAt(l.Engine.Now()+instanceRefreshPeriod, tick.Refresh, refresh)
	}
	l.processes.Go(tick.Refresh, refresh)
}

func (l *loop) refreshInstances() {
	l.History.Say(history.Refreshing)
	for i := range l.groups {
		g := &l.groups[i]
		list, err := g.Nodes()
		if err != nil {
			l.History.Reach(branchListEmptied)
			list = nil
		}
		g.instances.cached, g.instances.present = list, true
	}
}

// loadInstances fetches the missing lists side by side, and those that are
// still missing once more in turn.
func (l *loop) loadInstances() error {
	missing := l.scratch.groups[:0]
	for i := range l.groups {
		g := &l.groups[i]
		if l.scalingUp(g) || l.Settings.NoInstanceCache {
			g.instances.present = false
		}
		if !g.instances.present {
			missing = append(missing, g)
		}
	}
	l.scratch.groups = missing
	if len(missing) == 1 {
		_ = missing[0].fetchInstances()
	} else if len(missing) > 1 {
		l.together(len(missing), func(i int) { _ = missing[i].fetchInstances() })
	}
	for _, g := range missing {
		if err := g.fetchInstances(); err != nil {
			return err
		}
	}
	for i := range l.groups {
		c := &l.groups[i].instances
		c.previous, c.current = c.current, c.cached
	}
	return nil
}

func (g *group) fetchInstances() error {
	if g.instances.present {
		return nil
	}
	list, err := g.Nodes()
	if err == nil {
		g.instances.cached, g.instances.present = list, true
	}
	return err
}

func sameList(a, b []cloudprovider.Instance) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

func hasCreationError(in cloudprovider.Instance) bool {
	return in.Failed && in.State == cloudprovider.Creating
}
