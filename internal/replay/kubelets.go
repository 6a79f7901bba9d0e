package replay

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// kubelets carries what happens to VMs over to their nodes. It is the
// azure.Observer of a world.
type kubelets struct {
	*World
	random []sim.Rand // by pool; nil if the time to register is fixed
}

func newKubelets(w *World) *kubelets {
	k := &kubelets{World: w}
	if r := w.Scenario.Kubernetes.RegisterTime; r.Min < r.Max {
		k.random = make([]sim.Rand, len(w.Scenario.Pools))
		for i, pool := range w.Scenario.Pools {
			k.random[i] = w.Engine.Rand("registerTime", pool.Name)
		}
	}
	return k
}

func (k *kubelets) Booted(pool int, id int32) {
	r := k.Scenario.Kubernetes.RegisterTime
	wait := r.Min
	if k.random != nil {
		wait = k.random[pool].Between(r.Min, r.Max)
	}
	k.Engine.At(tick.After(k.Engine.Now(), wait), tick.World, func() {
		if k.Cloud.CanRegister(pool, id) {
			k.Cluster.Register(pool, id, kubeapi.Zone(k.Cloud.Zone(pool, id)))
		}
	})
}

func (k *kubelets) Stopped(pool int, ids []int32, cause history.Ref) {
	k.noteRemoval(pool, ids, cause)
	k.Cluster.Stop(pool, ids, cause)
}

func (k *kubelets) Removed(pool int, ids []int32, cause history.Ref) {
	k.noteRemoval(pool, ids, cause)
	if k.deployments != nil {
		k.deployments[pool].Reconcile()
	}
	ghostTime := k.Scenario.Kubernetes.GhostTime
	if ghostTime == 0 {
		k.Cluster.Remove(pool, ids, cause)
		return
	}
	k.Stopped(pool, ids, cause)
	ghosts := slices.Clone(ids)
	k.Engine.At(tick.After(k.Engine.Now(), ghostTime), tick.World, func() { k.Cluster.Remove(pool, ghosts, cause) })
}

func (k *kubelets) Busy(pool int, ids []int32) (nodes, pods int) { return k.Cluster.Busy(pool, ids) }

func (k *kubelets) HasNode(pool int, id int32) bool { return k.Cluster.HasNode(pool, id) }

func (k *kubelets) Accepted(call history.Ref) {
	k.Cluster.ScaleOperation(k.History.Calls[call.Index].Pool, call)
}
