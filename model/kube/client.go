package kube

import (
	"cmp"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

const (
	// client-go repeats a GET that meets a reset (rest.Request.Do).
	getRetries    = 10
	getRetryPause = time.Second
	// SilenceLimit is when HTTP/2 gives a silent connection up: after 30 s, and 15 s more for a ping.
	SilenceLimit = 45 * time.Second
)

// client is one process of a controller, on its link.
type client struct {
	cluster   *Cluster
	link      *link
	processes *sim.Group
	onCut     func()
	informers
}

// Connect returns a connection for a new process of the named controller, whose
// informers run in processes. It replaces the controller's last one.
func (c *Cluster) Connect(name string, processes *sim.Group) kubeapi.Client {
	l := c.link(name)
	if l.client != nil {
		c.history.CloseSpan(&l.client.staleness)
	} else if sidecarBlocks(&c.scenario.Kubernetes.Mesh, name) {
		c.cut(name, scenarios.Reset, sim.Never, history.Ref{})
	}
	l.client = &client{cluster: c, link: l, processes: processes}
	return l.client
}

func (c *client) OnCut(fn func())     { c.onCut = fn }
func (c *client) Outage() history.Ref { return c.link.latest }

func (c *client) cut() {
	c.freeze()
	if c.onCut != nil {
		c.onCut()
	}
}

func (c *client) Read(deadline time.Duration) error {
	e := c.cluster.engine
	for try := 0; try < getRetries && c.link.effect() == scenarios.Reset; try++ {
		if e.Now()+getRetryPause >= deadline {
			e.Sleep(deadline - e.Now())
			return kubeapi.ErrUnreachable
		}
		e.Sleep(getRetryPause)
	}
	return c.Write(deadline)
}

func (c *client) Write(deadline time.Duration) error {
	if c.link.up.Raised() {
		return nil
	}
	// Dropped packets are sent again, so the request lives through a short outage.
	e := c.cluster.engine
	if c.link.effect() == scenarios.Drop && c.link.up.Wait(e, min(deadline, e.Now()+SilenceLimit)) {
		return nil
	}
	return kubeapi.ErrUnreachable
}

// SetTaint writes the informer's copy of the node back, so nothing repeats it after a reset.
// It fails if the node is gone.
func (c *client) SetTaint(pool int, id int32, taint kubeapi.Taint, on bool) error {
	if err := c.Write(sim.Never); err != nil {
		return err
	}
	node := c.cluster.node(pool, id)
	if node == nil {
		return kubeapi.ErrNotFound
	}
	c.cluster.setTaint(pool, node, taint, on)
	return nil
}

func (c *client) Evict(pool int, id int32, e kubeapi.Eviction, cause history.Ref) error {
	if err := c.Write(sim.Never); err != nil {
		return err
	}
	return c.cluster.Evict(pool, id, e, cause)
}

func (c *client) PodsOn(pool int, id int32, of kubeapi.Priorities) (int, error) {
	if err := c.Read(sim.Never); err != nil {
		return 0, err
	}
	return c.cluster.PodsOn(pool, id, of), nil
}

func (c *client) ProviderID(pool int, id int32) string {
	s := c.cluster.scenario
	prefix := s.Kubernetes.ProviderIDs.Node
	if int(id) >= s.Pools[pool].VMs {
		prefix = cmp.Or(s.Kubernetes.ProviderIDs.NewNode, prefix)
	}
	return kubeapi.ProviderID(prefix, s.Pools[pool].Name, id)
}

func (c *client) Replicas(workload int) (wanted, ready int) {
	w := &c.cluster.workloads[workload]
	return int(w.replicas), int(w.replicas - w.pending - w.unready)
}

func (c *client) ReplicasChanged(workload int) *sim.Signal {
	return &c.cluster.workloads[workload].changed
}

func (c *client) Scale(workload, replicas int, cause history.Ref) error {
	if err := c.Write(sim.Never); err != nil {
		return err
	}
	c.cluster.Scale(workload, replicas, cause)
	return nil
}
