package clusterstate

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
// It is part of the model, and decides which calls reach Azure.
type instanceCache struct {
	cached  []cloudprovider.Instance // means nothing unless present
	present bool
	// current and previous are the lists of this iteration's cluster state and the last one's.
	current, previous []cloudprovider.Instance
}

// Start starts the background refresh of the instance cache.
func (r *Registry) Start() {
	if r.Settings.NoInstanceCache {
		return
	}
	var refresh func()
	refresh = func() {
		r.RefreshInstances()
		r.Processes.GoAt(r.Engine.Now()+instanceRefreshPeriod, tick.Refresh, refresh)
	}
	r.Processes.Go(tick.Refresh, refresh)
}

// RefreshInstances follows ClusterStateRegistry.RefreshCloudProviderNodeInstancesCache.
func (r *Registry) RefreshInstances() {
	r.History.Say(history.Refreshing)
	for i := range r.states {
		g := &r.states[i]
		list, err := g.Nodes()
		if err != nil {
			r.History.Reach(branchListEmptied)
			list = nil
		}
		g.instances.cached, g.instances.present = list, true
	}
}

// InvalidateInstances follows ClusterStateRegistry.InvalidateNodeInstancesCacheEntry.
func (r *Registry) InvalidateInstances(pool int) { r.states[pool].instances.present = false }

// loadInstances fetches the missing lists side by side, and those that are
// still missing once more in turn.
func (r *Registry) loadInstances() error {
	missing := r.missingLists[:0]
	for i := range r.states {
		g := &r.states[i]
		if r.isScalingUp(g) || r.Settings.NoInstanceCache {
			g.instances.present = false
		}
		if !g.instances.present {
			missing = append(missing, g)
		}
	}
	r.missingLists = missing
	if len(missing) == 1 {
		_ = missing[0].fetchInstances()
	} else if len(missing) > 1 {
		r.InParallel(len(missing), func(i int) { _ = r.missingLists[i].fetchInstances() })
	}
	for _, g := range missing {
		if err := g.fetchInstances(); err != nil {
			return err
		}
	}
	for i := range r.states {
		c := &r.states[i].instances
		c.previous, c.current = c.current, c.cached
	}
	return nil
}

func (g *groupState) fetchInstances() error {
	if g.instances.present {
		return nil
	}
	list, err := g.Nodes()
	if err == nil {
		g.instances.cached, g.instances.present = list, true
	}
	return err
}
