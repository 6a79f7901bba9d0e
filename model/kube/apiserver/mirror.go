package apiserver

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/kube"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A mirror keeps the store's nodes, pods and workloads as the model has them.
type mirror struct {
	*Config
	store  *store
	shapes *kubeapi.Shapes

	workloads []*workload
	pools     [][]*node        // each in order of ID
	nodes     map[string]*node // by name
	pods      map[string]*pod  // by name, which is unique in all namespaces
	// pendingRevision is that of the pending pods, as last shown.
	pendingRevision uint64
}

// A pod is a name for one of the pods that the model counts.
type pod struct {
	name     string
	workload *workload
	created  time.Duration
	node     *node // nil while it is pending
	// unschedulable and terminating never turn back.
	unschedulable, terminating bool
}

func newMirror(s *store, c *Config) *mirror {
	m := &mirror{
		Config: c, store: s, shapes: c.Cluster.Shapes(), pools: make([][]*node, len(c.Scenario.Pools)),
		nodes: map[string]*node{}, pods: map[string]*pod{},
	}
	namespaces := map[string]bool{"default": true, scenarios.SystemNamespace: true}
	for i := range m.shapes.Workloads {
		m.workloads = append(m.workloads, m.newWorkload(int32(i)))
		namespaces[m.workloads[i].namespace] = true
	}
	for _, name := range slices.Sorted(maps.Keys(namespaces)) {
		s.put(s.namespaces, &document{head: head{Metadata: metadata{Name: name, Created: m.time(-kube.StartAge)}}})
	}
	m.showPriorities()
	m.reflect(-kube.StartAge)
	return m
}

// showPriorities makes the config map that the priority expander reads.
func (m *mirror) showPriorities() {
	patterns := map[int][]string{}
	for _, p := range m.Scenario.Pools {
		patterns[p.ExpanderPriority] = append(patterns[p.ExpanderPriority], "^"+regexp.QuoteMeta(p.Name)+"$")
	}
	var yaml []byte
	for _, priority := range slices.Sorted(maps.Keys(patterns)) {
		yaml = fmt.Appendf(yaml, "%d: %s\n", priority, encode(patterns[priority]))
	}
	name := metadata{Name: "cluster-autoscaler-priority-expander", Namespace: scenarios.SystemNamespace}
	name.Created = m.time(-kube.StartAge)
	data := map[string]string{"priorities": string(yaml)}
	m.store.put(m.store.configMaps, &document{head: head{Metadata: name}, Data: data})
}

// time returns the timestamp of an instant. Those of Kubernetes have whole seconds.
func (m *mirror) time(at time.Duration) time.Time {
	return m.Origin.Add(at).UTC().Truncate(time.Second)
}

func (m *mirror) sync() { m.reflect(m.Engine.Now()) }

// reflect brings the store up to date. A pod that is first seen on a node was made at the given instant.
func (m *mirror) reflect(born time.Duration) {
	view := m.Cluster.View()
	for i, w := range m.workloads {
		m.syncWorkload(w, view.Workloads[i])
	}
	if m.pendingRevision != view.Pending.Revision {
		m.pendingRevision = view.Pending.Revision
		m.syncPending(view.Pending.Cohorts)
	}
	for pool := range m.pools {
		m.syncPool(pool, view.Pools[pool].Nodes, born)
	}
	// The rest were scaled away.
	for _, w := range m.workloads {
		for _, p := range w.placed {
			m.remove(p)
		}
		w.placed = nil
	}
}

// syncPending moves the pods that are pending no more to their workloads' placed, and adds the new ones.
func (m *mirror) syncPending(cohorts []kubeapi.Cohort) {
	for _, w := range m.workloads {
		wanted, marked := map[time.Duration]int{}, map[time.Duration]int{}
		for _, c := range cohorts {
			if c.Workload == w.index {
				wanted[c.Created] += int(c.Count)
				if c.Unschedulable {
					marked[c.Created] += int(c.Count)
				}
			}
		}
		var staying []*pod
		for _, p := range w.pending {
			if wanted[p.created]--; wanted[p.created] >= 0 {
				staying = append(staying, p)
			} else {
				w.placed = append(w.placed, p)
			}
		}
		shown := len(staying)
		for _, created := range slices.Sorted(maps.Keys(wanted)) {
			for range wanted[created] {
				staying = append(staying, m.newPod(w, created))
			}
		}
		for i, p := range staying {
			marked[p.created]--
			if newlyMarked := !p.unschedulable && marked[p.created] >= 0; newlyMarked || i >= shown {
				p.unschedulable = newlyMarked
				m.show(p)
			}
		}
		w.pending = staying
	}
}

func (m *mirror) syncPool(pool int, nodes []kubeapi.Node, born time.Duration) {
	old := m.pools[pool]
	if slices.EqualFunc(old, nodes, func(n *node, state kubeapi.Node) bool { return n.shows(&state) }) {
		return
	}
	m.pools[pool] = make([]*node, len(nodes))
	for i := range nodes {
		state := &nodes[i]
		for ; len(old) > 0 && old[0].state.ID < state.ID; old = old[1:] {
			m.removeNode(old[0])
		}
		var n *node
		if len(old) > 0 && old[0].state.ID == state.ID {
			n, old = old[0], old[1:]
		} else {
			n = m.newNode(pool, state.ID)
		}
		if m.pools[pool][i] = n; !n.shows(state) {
			n.state = *state
			m.showNode(n)
			m.syncPods(n, born)
		}
	}
	for _, n := range old {
		m.removeNode(n)
	}
}

func (m *mirror) removeNode(n *node) {
	for _, p := range n.pods {
		m.remove(p)
	}
	m.store.delete(m.store.nodes, "", n.name)
	delete(m.nodes, n.name)
}

// syncPods gives a node as many running and terminating pods of each workload as the model has there.
func (m *mirror) syncPods(n *node, born time.Duration) {
	old, turned := n.pods, n.podsReady != n.state.Ready
	n.pods, n.podsReady = nil, n.state.Ready
	for _, w := range m.workloads {
		running, terminating := kubeapi.CountOf(n.state.Pods, w.index), kubeapi.CountOf(n.state.Terminating, w.index)
		if w.DaemonSet && !n.state.LacksDaemonSets {
			if w.Refuses(&m.shapes.Pools[n.pool].NodeSpec, n.state.Zone).Kind == history.Fits {
				running = 1
			}
		}
		var ending []*pod // those that began first are last
		for _, p := range old {
			switch {
			case p.workload != w:
			case p.terminating:
				ending = append(ending, p)
			case running == 0:
				ending = slices.Insert(ending, 0, p)
			default:
				if n.pods, running = append(n.pods, p), running-1; turned {
					m.show(p)
				}
			}
		}
		for range running {
			n.pods = append(n.pods, m.bind(w, n, born))
		}
		for i, p := range ending {
			if i >= int(terminating) {
				m.remove(p)
			} else if n.pods = append(n.pods, p); !p.terminating {
				p.terminating = true
				m.show(p)
			}
		}
	}
}

// bind puts a pod on a node: the oldest that has left the pending ones, or else one that never waited.
func (m *mirror) bind(w *workload, n *node, born time.Duration) (p *pod) {
	if len(w.placed) > 0 {
		p, w.placed = w.placed[0], w.placed[1:]
	} else {
		p = m.newPod(w, born)
	}
	p.node = n
	m.show(p)
	return p
}

func (m *mirror) remove(p *pod) {
	m.store.delete(m.store.pods, p.workload.namespace, p.name)
	delete(m.pods, p.name)
}

func (m *mirror) budgetKeeps(p *pod) bool {
	w := p.workload
	return w.Spec.DisruptionBudget != nil && p.node != nil && !p.terminating && w.status.DisruptionsAllowed == 0
}

// deletePod ends a pod. Where the model has no change to make, as its owner replaces it at once,
// only the pod's name changes.
func (m *mirror) deletePod(p *pod, grace time.Duration) {
	n, w, is := p.node, p.workload, func(other *pod) bool { return other == p }
	switch {
	case p.terminating:
	case n == nil:
		m.remove(p)
		w.pending, m.pendingRevision = slices.DeleteFunc(w.pending, is), 0
	case w.DaemonSet:
		m.remove(p)
		n.pods = slices.DeleteFunc(n.pods, is)
		noPriority := kubeapi.Priorities{From: 1}
		_ = m.Cluster.Evict(n.pool, n.state.ID, kubeapi.Eviction{Priorities: noPriority, DaemonSets: true},
			history.Ref{})
		n.stale = true
	default:
		n.pods = append(slices.DeleteFunc(n.pods, is), p) // the last is the one to go
		m.Cluster.DeletePod(n.pool, n.state.ID, w.index, grace)
	}
	m.sync()
}
