package kube

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// workload is a ReplicaSet, or some bare pods.
type workload struct {
	replicas, pending int32
	unready           int32 // its pods on NotReady nodes
	// cursor is where the scheduler's current pass looks for room next.
	cursor  cursor
	spread  *spread // nil unless it spreads over zones
	changed sim.Signal
}

// Scale sets a workload's replicas, and records that as an input.
func (c *Cluster) Scale(workload, replicas int, cause history.Ref) {
	w := &c.workloads[workload]
	more := int32(replicas) - w.replicas
	input := c.history.AddInput(history.Input{
		Entry: history.Because(history.NoPool, cause),
		Kind:  history.Scale, Workload: workload, From: int(w.replicas), To: replicas,
	})
	c.setReplicas(int32(workload), int32(replicas))
	if more >= 0 {
		c.makePods(kubeapi.Pods{Workload: int32(workload), Count: more}, tick.Floor(c.engine.Now()), input)
		return
	}
	c.removeRunning(int32(workload), c.removePending(int32(workload), -more))
	c.recordSkew(int32(workload))
}

func (c *Cluster) setReplicas(workload, replicas int32) {
	c.workloads[workload].replicas = replicas
	c.history.Demand(int(workload)).Replicas = replicas
	c.updateStatus(workload)
}

// updateStatus follows each change of a workload's counts, so its budget is always current.
func (c *Cluster) updateStatus(workload int32) {
	w, status := &c.workloads[workload], &c.statuses[workload]
	w.changed.Raise(c.engine)
	status.Replicas = w.replicas
	if budget := c.shapes.Workloads[workload].Spec.DisruptionBudget; budget != nil {
		available := w.replicas - w.pending - w.unready
		status.DisruptionsAllowed = max(0, available-int32(budget.MustStay(int(w.replicas))))
	}
}

func (c *Cluster) makePods(pods kubeapi.Pods, created time.Duration, cause history.Ref) {
	if pods.Count == 0 {
		return
	}
	c.countPending(pods.Workload, pods.Count)
	// The scheduler takes pods by priority, then oldest first, then in the scenario's order.
	priority := c.shapes.Workloads[pods.Workload].Priority
	i := sort.Search(len(c.pending.Cohorts), func(i int) bool {
		other := &c.pending.Cohorts[i]
		return cmp.Or(cmp.Compare(priority, c.shapes.Workloads[other.Workload].Priority),
			cmp.Compare(other.Created, created), cmp.Compare(other.Workload, pods.Workload)) > 0
	})
	if i > 0 {
		last := &c.pending.Cohorts[i-1]
		madeTogether := last.Workload == pods.Workload && last.Created == created && last.Cause == cause
		if madeTogether && !last.Unschedulable {
			last.Count += pods.Count // the scheduler is due for them already
			return
		}
	}
	c.pending.Cohorts = slices.Insert(c.pending.Cohorts, i, kubeapi.Cohort{Pods: pods, Created: created, Cause: cause})
	c.wakeScheduler()
}

func (c *Cluster) countPending(workload, more int32) {
	c.pending.Revision++
	c.workloads[workload].pending += more
	c.updateStatus(workload)
	c.history.Demand(int(workload)).Pending += more
	for _, pool := range c.shapes.Workloads[workload].Named {
		c.history.Sample(pool).PendingPods += more
	}
}

// countUnready adds pods to those on NotReady nodes, or with a sign of -1 takes them off.
func (c *Cluster) countUnready(sign int32, pods ...kubeapi.Pods) {
	for _, p := range pods {
		c.workloads[p.Workload].unready += sign * p.Count
		c.updateStatus(p.Workload)
	}
}

// endWait takes n pods out of a cohort.
func (c *Cluster) endWait(cohort *kubeapi.Cohort, n int32) {
	c.recordWait(cohort, n)
	cohort.Count -= n
	c.countPending(cohort.Workload, -n)
}

func (c *Cluster) recordWait(cohort *kubeapi.Cohort, n int32) {
	if since := max(cohort.Created, 0); since < tick.Floor(c.engine.Now()) {
		c.history.AddWait(history.Wait{
			Entry:    history.Because(history.NoPool, cohort.Cause),
			Workload: int(cohort.Workload), Pods: int(n), Since: since,
		})
	}
}

func (c *Cluster) dropEmptyCohorts() {
	c.pending.Cohorts = slices.DeleteFunc(c.pending.Cohorts,
		func(cohort kubeapi.Cohort) bool { return cohort.Count == 0 })
}

// removePending removes up to n pending pods, newest first, and returns how
// many are still to go.
func (c *Cluster) removePending(workload, n int32) int32 {
	for i := len(c.pending.Cohorts) - 1; i >= 0 && n > 0; i-- {
		if cohort := &c.pending.Cohorts[i]; cohort.Workload == workload {
			taken := min(n, cohort.Count)
			c.endWait(cohort, taken)
			n -= taken
		}
	}
	c.dropEmptyCohorts()
	return n
}

// removeRunning removes n pods as if one at a time, each from the node that has
// the most of them, and from the last such node. That levels the nodes down: it
// finds the level, and the first nodes keep one more where it does not come out even.
func (c *Cluster) removeRunning(workload, n int32) {
	if n == 0 {
		return
	}
	pools := c.shapes.Workloads[workload].Pools
	nodesWith := make([]int32, 1, 8) // by their number of pods
	for _, pool := range pools {
		for i := range c.pools[pool].Nodes {
			has := int(kubeapi.CountOf(c.pools[pool].Nodes[i].Pods, workload))
			for len(nodesWith) <= has {
				nodesWith = append(nodesWith, 0)
			}
			nodesWith[has]++
		}
	}
	level, above := int32(len(nodesWith)-1), int32(0)
	for ; n > 0; level-- {
		above += nodesWith[level]
		n -= above
	}
	spared := -n
	for _, pool := range pools {
		for i := range c.pools[pool].Nodes {
			node := &c.pools[pool].Nodes[i]
			going := kubeapi.CountOf(node.Pods, workload) - level
			if going > 0 && spared > 0 {
				going--
				spared--
			}
			if going > 0 {
				node.Pods = c.withPods(node.Pods, kubeapi.Pods{Workload: workload, Count: -going})
				c.deletePods(pool, node, kubeapi.Pods{Workload: workload, Count: going}, sim.Never)
			}
		}
	}
}

// withPods returns a new list, in which the count of one workload is changed.
func (c *Cluster) withPods(old []kubeapi.Pods, more kubeapi.Pods) []kubeapi.Pods {
	if need := len(old) + 1; cap(c.podLists) < need {
		c.podLists = make([]kubeapi.Pods, 0, max(need, 128))
	}
	list := c.podLists
	for _, p := range old {
		if p.Workload == more.Workload {
			more.Count += p.Count
		} else {
			list = append(list, p)
		}
	}
	if more.Count > 0 {
		list = append(list, more)
	}
	c.podLists = list[len(list):]
	return slices.Clip(list)
}
