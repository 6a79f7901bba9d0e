package snapshot

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

// equivalence holds, for each workload, the first one whose pods the scheduler cannot
// tell from its own. A drain moves such pods together, like upstream's equivalence groups.
type equivalence []int32

func equivalenceOf(workloads []kubeapi.Workload) equivalence {
	e := make(equivalence, len(workloads))
	var distinct []int32
	for i := range workloads {
		w := &workloads[i]
		same := func(other int32) bool {
			return w.Request == workloads[other].Request && slices.Equal(w.Pools, workloads[other].Pools)
		}
		if j := slices.IndexFunc(distinct, same); j >= 0 {
			e[i] = distinct[j]
		} else {
			e[i], distinct = int32(i), append(distinct, int32(i))
		}
	}
	return e
}

// drainSimulator is the rule that both snapshots apply to a node that is to go.
type drainSimulator struct {
	equivalence equivalence
	moving      []kubeapi.Pods // a buffer
}

// mayBeDrained follows simulator.GetPodsToMove and RemovalSimulator.findPlaceFor, and is
// the one place that says whether a node may be drained. Its own pods move first, and then
// the simulated ones, latest first. Move reports whether it found other nodes for all.
func (d *drainSimulator) mayBeDrained(n *Node, simulated []kubeapi.Pods, move func(kubeapi.Pods) bool) bool {
	moving := d.add(d.add(d.add(d.moving[:0], n.Pods), n.Terminating), simulated)
	d.moving = moving
	for _, pods := range moving {
		if !move(pods) {
			return false
		}
	}
	return true
}

func (d *drainSimulator) add(moving, more []kubeapi.Pods) []kubeapi.Pods {
	for _, pods := range more {
		moving = kubeapi.AddPods(moving, kubeapi.Pods{Workload: d.equivalence[pods.Workload], Count: pods.Count})
	}
	return moving
}
