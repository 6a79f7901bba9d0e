package kube

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Evict evicts the pods of a node that their budgets let go. It returns a *kubeapi.BudgetError if some stay.
func (c *Cluster) Evict(pool int, id int32, e kubeapi.Eviction, cause history.Ref) (err error) {
	node := c.node(pool, id)
	if node == nil {
		return nil
	}
	// Without the taint a DaemonSet would replace its pod at once.
	if e.DaemonSets && c.shapes.Pools[pool].DaemonSets != nil && node.Taints&kubeapi.ToBeDeleted != 0 {
		node.LacksDaemonSets = true
		c.changed(pool, id)
	}
	for _, pods := range node.Pods {
		w := &c.shapes.Workloads[pods.Workload]
		if !e.Has(w.Priority) {
			continue
		}
		// A pod that is not Ready uses none of the budget up, but needs some to be left.
		allowed := c.statuses[pods.Workload].DisruptionsAllowed
		if w.Spec.DisruptionBudget != nil && allowed < pods.Count && (node.Ready || allowed == 0) {
			pods.Count, err = allowed, &kubeapi.BudgetError{Workload: pods.Workload}
		}
		if pods.Count > 0 {
			c.remove(pool, node, pods, e.Grace, cause)
		}
	}
	return err
}

// PodsOn returns how many pods of those priorities a node has, terminating ones included.
func (c *Cluster) PodsOn(pool int, id int32, of kubeapi.Priorities) (count int) {
	node := c.node(pool, id)
	if node == nil {
		return 0
	}
	for _, list := range [...][]kubeapi.Pods{node.Pods, node.Terminating} {
		for _, pods := range list {
			if of.Has(c.shapes.Workloads[pods.Workload].Priority) {
				count += int(pods.Count)
			}
		}
	}
	return count
}

// displace ends all pods of a node at once, whatever their budgets.
func (c *Cluster) displace(pool int, node *kubeapi.Node, cause history.Ref) {
	for _, pods := range node.Pods {
		c.deletePods(pool, node, pods, 0)
		c.replace(pods, cause)
	}
	node.Pods = nil
}

// remove ends some pods of a node, which get at most grace to terminate.
func (c *Cluster) remove(pool int, node *kubeapi.Node, pods kubeapi.Pods, grace time.Duration, cause history.Ref) {
	node.Pods = c.withPods(node.Pods, kubeapi.Pods{Workload: pods.Workload, Count: -pods.Count})
	c.deletePods(pool, node, pods, grace)
	c.replace(pods, cause)
}

// replace has the pods' owner make new ones at once. Bare pods have none.
func (c *Cluster) replace(pods kubeapi.Pods, cause history.Ref) {
	if c.shapes.Workloads[pods.Workload].Spec.Kind == scenarios.BarePod {
		c.setReplicas(pods.Workload, c.workloads[pods.Workload].replicas-pods.Count)
		return
	}
	c.makePods(pods, tick.Floor(c.engine.Now()), cause)
}

// deletePods gives pods at most grace to terminate. The caller takes them out of node.Pods.
func (c *Cluster) deletePods(pool int, node *kubeapi.Node, pods kubeapi.Pods, grace time.Duration) {
	if !node.Ready {
		c.countUnready(-1, pods)
	}
	if spread := c.workloads[pods.Workload].spread; spread != nil {
		spread.Pods[node.Zone] -= pods.Count
	}
	node.EmptySince = tick.Floor(c.engine.Now())
	c.terminate(pool, node, pods, min(grace, c.scenario.Workloads[pods.Workload].TerminationTime))
}

// terminate frees the room of pods that are no longer in node.Pods, after a while.
func (c *Cluster) terminate(pool int, node *kubeapi.Node, pods kubeapi.Pods, after time.Duration) {
	if after > 0 {
		id := node.ID
		node.Terminating = c.withPods(node.Terminating, pods)
		c.engine.At(tick.After(c.engine.Now(), after), tick.World, func() {
			if node := c.node(pool, id); node != nil {
				node.Terminating = c.withPods(node.Terminating,
					kubeapi.Pods{Workload: pods.Workload, Count: -pods.Count})
				c.terminate(pool, node, pods, 0)
			}
		})
	} else {
		w := &c.shapes.Workloads[pods.Workload]
		node.Used = node.Used.Minus(pods.Count, w.Request)
		if w.System {
			c.removeSystemPods(pool, node, pods)
		}
	}
	c.changed(pool, node.ID)
}

// systemPods are pods whose age decides whether they block a drain.
type systemPods struct {
	kubeapi.Pods
	created time.Duration
}

func (c *Cluster) addSystemPods(pool int, node *kubeapi.Node, pods kubeapi.Pods, created time.Duration) {
	if c.systemPods == nil {
		c.systemPods = map[nodeID][]systemPods{}
	}
	list := c.systemPods[nodeID{pool, node.ID}]
	i := len(list)
	for i > 0 && list[i-1].created > created {
		i--
	}
	c.setSystemPods(pool, node, slices.Insert(list, i, systemPods{pods, created}))
}

// removeSystemPods takes the newest first.
func (c *Cluster) removeSystemPods(pool int, node *kubeapi.Node, pods kubeapi.Pods) {
	list := c.systemPods[nodeID{pool, node.ID}]
	for i := len(list) - 1; i >= 0; i-- {
		if list[i].Workload == pods.Workload {
			gone := min(pods.Count, list[i].Count)
			list[i].Count, pods.Count = list[i].Count-gone, pods.Count-gone
		}
	}
	c.setSystemPods(pool, node, slices.DeleteFunc(list, func(p systemPods) bool { return p.Count == 0 }))
}

func (c *Cluster) setSystemPods(pool int, node *kubeapi.Node, list []systemPods) {
	c.systemPods[nodeID{pool, node.ID}] = list
	if len(list) > 0 {
		node.NewestSystemPod = list[len(list)-1].created
	}
}
