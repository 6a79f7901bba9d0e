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

// podsToMove follows simulator.GetPodsToMove. It appends what a drain of the node would
// move, in the order of moving: its own pods, and then the simulated ones, latest first.
func (e equivalence) podsToMove(list []kubeapi.Pods, n *Node, simulated []kubeapi.Pods) []kubeapi.Pods {
	for _, part := range [...][]kubeapi.Pods{n.Pods, n.Terminating, simulated} {
		for _, pods := range part {
			list = kubeapi.AddPods(list, kubeapi.Pods{Workload: e[pods.Workload], Count: pods.Count})
		}
	}
	return list
}
