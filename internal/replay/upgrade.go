package replay

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

const (
	// drainTimeout is AKS's default. That surge nodes get as long to come is assumed.
	drainTimeout = 30 * time.Minute
	upgradePoll  = 5 * time.Second
)

var (
	branchSurgeAgain = history.NewBranch("upgrade: it makes up for surge nodes that were removed")
	branchSurgeOfOne = history.NewBranch("upgrade: a refused surge falls back to one VM")
)

// An upgrade is AKS replacing the nodes of a pool (Microsoft Learn, "Upgrade an AKS cluster"). It adds
// the surge, and then drains that many old nodes at a time. Each is reimaged to take the pods of the
// next, and the last ones are deleted. Only old nodes are kept from scale-down (AKS#5340).
type upgrade struct {
	*World
	pool, surge int
	input       history.Ref
	// old has the nodes that are still to be replaced, and renewed those that it added or reimaged.
	old     []int32
	renewed map[int32]bool
	// spare is how many more VMs the pool has for it, less the renewed ones that others removed.
	spare int
}

// upgrades are those of one pool, which take turns.
type upgrades struct {
	turn    sim.Mutex
	running *upgrade
}

func (w *World) startUpgrade(pool int, surge scenarios.Surge) {
	if w.upgrades == nil {
		w.upgrades = make([]upgrades, len(w.Scenario.Pools))
	}
	w.Engine.NewGroup().Go(tick.Input, func() {
		all := &w.upgrades[pool]
		all.turn.Lock(w.Engine)
		old := w.Cluster.RunningNodes(pool)
		all.running = &upgrade{World: w, pool: pool, surge: surge.Of(len(old)), old: old, renewed: map[int32]bool{}}
		all.running.run()
		all.running = nil
		all.turn.Unlock(w.Engine)
	})
}

func (u *upgrade) run() {
	nodes := len(u.old)
	u.input = u.record(history.Upgrade, history.Ref{}, nodes, u.surge)
	for _, id := range u.old {
		u.Cluster.Protect(u.pool, id, true)
	}
	cause := u.input
	for len(u.old) > 0 {
		if put, ok := u.addSurge(); !ok {
			cause = put
			break
		}
		if !u.replace(u.old[:min(u.surge, len(u.old))]) {
			break
		}
	}
	for _, id := range u.old {
		u.Cluster.Protect(u.pool, id, false)
	}
	u.record(history.UpgradeEnded, cause, nodes-len(u.old), len(u.old))
}

func (u *upgrade) record(kind history.InputKind, cause history.Ref, from, to int) history.Ref {
	return u.History.AddInput(history.Input{Entry: history.Because(u.pool, cause), Kind: kind, From: from, To: to})
}

// addSurge gives the next batch as many spare nodes as it has old ones.
func (u *upgrade) addSurge() (put history.Ref, ok bool) {
	missing := min(u.surge, len(u.old)) - u.spare
	if missing <= 0 {
		return put, true
	}
	if len(u.renewed) > 0 {
		u.History.Reach(branchSurgeAgain)
	}
	put = u.Cloud.GrowFromOutside(u.pool, missing, u.input)
	call := *u.History.Call(put)
	if call.Outcome == history.Rejected && u.surge > 1 && u.Settings.SurgeFallsBackToOne {
		u.History.Reach(branchSurgeOfOne)
		u.surge = 1
		return u.addSurge()
	}
	var added []int32
	for id := call.FirstNew; call.Created(id); id++ {
		added, u.renewed[id] = append(added, id), true
	}
	u.spare += len(added)
	return put, call.Outcome != history.Rejected && u.await(added, u.hasJoined)
}

// hasJoined also holds for a node that someone has removed meanwhile.
func (u *upgrade) hasJoined(id int32) bool { return !u.renewed[id] || u.Cluster.Runs(u.pool, id) }

// await reports whether the condition came to hold for all the nodes in time. It asks about each in every round.
func (u *upgrade) await(ids []int32, holds func(id int32) bool) bool {
	ids = slices.Clone(ids)
	for deadline := u.Engine.Now() + drainTimeout; u.Engine.Now() < deadline; u.Engine.Sleep(upgradePoll) {
		if ids = slices.DeleteFunc(ids, holds); len(ids) == 0 {
			return true
		}
	}
	return false
}

// replace drains a batch from the head of the old nodes. It deletes those that no later batch needs
// as spares, and reimages the others.
func (u *upgrade) replace(batch []int32) bool {
	for _, id := range batch {
		u.Cluster.Cordon(u.pool, id)
	}
	if !u.await(batch, func(id int32) bool { return u.Cluster.Drain(u.pool, id, u.input) }) {
		return false
	}
	u.old = u.old[len(batch):]
	batch = slices.DeleteFunc(slices.Clone(batch), func(id int32) bool { return !u.Cluster.Runs(u.pool, id) })
	surplus := min(len(batch), max(0, u.spare-len(u.old)))
	if u.spare -= surplus; surplus > 0 {
		u.Cloud.DeleteFromOutside(u.pool, batch[:surplus], u.input)
	}
	u.reimage(batch[surplus:])
	u.await(batch[:surplus], func(id int32) bool { return !u.Cluster.Runs(u.pool, id) })
	return true
}

// reimage takes as long as a new VM at most does to become a node. Azure's lists do not show it.
func (u *upgrade) reimage(ids []int32) {
	if len(ids) == 0 {
		return
	}
	u.Cluster.Stop(u.pool, ids, u.input)
	u.Engine.Sleep(u.Scenario.Azure.CreateTime.Max + u.Scenario.Kubernetes.RegisterTime.Max)
	for _, id := range ids {
		u.Cluster.Protect(u.pool, id, false)
		if u.Cloud.CanRegister(u.pool, id) {
			u.Cluster.Register(u.pool, id, kubeapi.Zone(u.Cloud.Zone(u.pool, id)))
			u.renewed[id] = true
		}
	}
}

// noteRemoval tells the pool's upgrade, if one runs, of VMs that went or stopped.
func (w *World) noteRemoval(pool int, ids []int32, row history.Ref) {
	if w.upgrades == nil || w.upgrades[pool].running == nil {
		return
	}
	u := w.upgrades[pool].running
	for _, id := range ids {
		if !u.renewed[id] {
			continue
		}
		u.renewed[id] = false
		u.spare--
		if row.Table == history.Removals && w.History.Removals[row.Index].By == history.Autoscaler {
			w.History.Removals[row.Index].Surge++
		}
	}
}
