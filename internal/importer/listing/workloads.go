package listing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Target is a pool of the scenario.
type Target struct {
	*scenarios.Pool
	// Label is the value of its nodes' pool label, and AllLabels has those that the scenario leaves out too.
	Label     string
	AllLabels map[string]string
	// Nodes is nil if the listing has none of it.
	Nodes *Pool
}

// maker makes the workloads.
type maker struct {
	*Listing
	targets []Target
	// poolOf has the index of each node's target, or -1 if its pool is left out.
	poolOf   map[string]int
	canShow  func(string) bool
	samples  map[nodeKey]*corev1.Node
	affected map[string][]string // the names that each unmodelled thing touches
}

// made is a workload, and the group that it comes from.
type made struct {
	scenarios.Workload
	from *group
}

// Workloads returns the pods as workloads for the scenario's pools, and a sentence for
// each thing that the model lacks. canShow says whether a name or a label may be copied.
func (l *Listing) Workloads(
	targets []Target, canShow func(string) bool,
) (workloads []scenarios.Workload, leftOut []string) {
	m := &maker{
		Listing: l, targets: targets, canShow: canShow,
		poolOf: map[string]int{}, samples: map[nodeKey]*corev1.Node{}, affected: map[string][]string{},
	}
	m.matchNodes()
	usualStay, _ := l.TolerationTime()
	var all []*made
	taken := map[string]bool{}
	for _, g := range m.allGroups() {
		w := &made{scenarios.Workload{Name: m.nameOf(g, taken)}, g}
		if m.fill(w) {
			all = append(all, w)
			isOdd := g.stay() >= 0 && g.stay() != int64(usualStay.Seconds()) && len(l.groups) > 0
			m.note(isOdd, w.Name, "a time of its own to stay on a NotReady node")
		}
	}
	m.applyBudgets(all)
	// The model places pods in this order, each on the first node with room. So the hardest to place go first.
	slices.SortStableFunc(all, func(a, b *made) int {
		return cmp.Or(cmp.Compare(a.turn(), b.turn()), cmp.Compare(b.CPU, a.CPU), cmp.Compare(b.Memory, a.Memory))
	})
	if workloads = fold(all); len(workloads) < len(all) {
		const format = "the listing's %d workloads are joined into %d of like pods, each under the name of its first"
		leftOut = append(leftOut, fmt.Sprintf(format, len(all), len(workloads)))
	}
	if len(workloads) > 0 && len(l.nodes) == 0 {
		leftOut = append(leftOut, "the files have workloads but no nodes, so there may be more of either; "+
			"kubectl get nodes,pods -A has all")
	}
	for _, what := range slices.Sorted(maps.Keys(m.affected)) {
		leftOut = append(leftOut, fmt.Sprintf("not modelled, in %s: %s",
			prose.List(slices.Compact(m.affected[what]), 4), what))
	}
	return workloads, leftOut
}

func (w *made) turn() int {
	switch {
	case w.Kind == scenarios.DaemonSet:
		return 0
	case len(w.Pools)+len(w.NodeSelector)+len(w.Zones)+w.GPUs > 0 || w.OnePerNode:
		return 1
	}
	return 2
}

func (m *maker) note(is bool, name, what string) {
	if is {
		m.affected[what] = append(m.affected[what], name)
	}
}

func (m *maker) matchNodes() {
	for _, p := range m.Pools() {
		i := slices.IndexFunc(m.targets, func(t Target) bool { return t.Nodes == p })
		for _, n := range p.nodes {
			if m.poolOf[n.name] = i; i >= 0 {
				name := "pool " + m.targets[i].Name
				m.note(n.pinned, name, "nodes that are annotated scale-down-disabled")
				m.note(n.cordoned && n.ready, name, "cordoned nodes")
				m.note(len(n.taints) != len(p.Taints), name, "taints that only some of the nodes have")
			}
		}
	}
}

// allGroups adds to the pods those controllers that have none. A DaemonSet's own rules replace those of its pods.
func (m *maker) allGroups() []*group {
	all := slices.DeleteFunc(slices.Clone(m.groups), func(g *group) bool { return g.isAutoscaler && len(m.nodes) == 0 })
	index := map[objectKey]int{}
	for i, g := range all {
		index[g.objectKey] = i
	}
	for _, owner := range m.owners {
		switch i, hasPods := index[owner.objectKey]; {
		case !hasPods:
			all = append(all, owner)
		case owner.kind == daemonSet:
			g := *all[i]
			g.NodeSelector, g.Affinity = owner.NodeSelector, owner.Affinity
			g.nodes = owner.nodes
			all[i] = &g
		}
	}
	return all
}

func (m *maker) isName(name string) bool {
	return len(validation.IsDNS1123Subdomain(name)) == 0 && m.canShow(name)
}

func (m *maker) nameOf(g *group, taken map[string]bool) string {
	base := strings.ReplaceAll(g.name, ".", "-") // a path takes a dot for a step
	if !m.isName(g.name) {
		base = "workload"
	}
	if taken[base] && m.isName(g.namespace) {
		base += "-" + g.namespace
	}
	name := base
	for i := 2; taken[name]; i++ {
		if name = base + "-" + strconv.Itoa(i); i == 10 {
			i = len(taken)
		}
	}
	taken[name] = true
	return name
}

// fill reports whether any of the pods belongs in the scenario.
func (m *maker) fill(w *made) bool {
	const usualGrace, longestGrace = 30, 30 * 24 * 3600
	g := w.from
	w.CPU, w.Memory = scenarios.MilliCPU(g.Requests.CPU), scenarios.Bytes(g.Requests.Memory)
	w.GPUs = int(g.Requests.GPUs)
	if g.namespace != "default" && m.isName(g.namespace) {
		w.Namespace = g.namespace
	}
	elsewhere := 0
	for name, pods := range g.nodes {
		if i, isListed := m.poolOf[name]; isListed && i < 0 {
			elsewhere += pods
		} else {
			w.Replicas += pods
		}
	}
	if g.kind == daemonSet || g.kind == mirrorPod {
		w.Kind, w.Replicas = scenarios.DaemonSet, 0
		return m.place(w)
	}
	if m.note(elsewhere > 0, w.Name, "pods on the nodes that are left out"); elsewhere > 0 && w.Replicas == 0 {
		return false
	}
	if g.kind == barePod {
		w.Kind = scenarios.BarePod
	}
	if safe := g.SafeToEvict == "true"; safe || g.SafeToEvict == "false" || g.SafeToEvict == "on-completion" {
		w.SafeToEvict = &safe
	}
	if grace := g.TerminationGracePeriodSeconds; grace != nil && *grace != usualGrace {
		w.TerminationTime = time.Duration(max(0, min(*grace, longestGrace))) * time.Second
	}
	w.Priority, w.LocalStorage = int(g.Priority), g.LocalStorage
	m.place(w)
	m.spread(w)
	for _, what := range g.Unmodelled {
		m.note(true, w.Name, what)
	}
	isKnown := slices.Contains([]string{barePod, "Deployment", "StatefulSet", "Job", "ReplicationController"}, g.kind)
	m.note(!isKnown && w.SafeToEvict == nil, w.Name, "a custom controller, whose pods block a drain by default")
	m.note(g.kind == "Job", w.Name, "the end of a Job; its pods run on")
	m.note(g.SchedulerName != "" && g.SchedulerName != "default-scheduler", w.Name, "another scheduler")
	m.note(g.PreemptionPolicy == "Never", w.Name, "preemptionPolicy Never")
	return true
}

func (m *maker) applyBudgets(all []*made) {
	byNamespace := map[string][]*made{}
	for _, w := range all {
		if w.Kind != scenarios.DaemonSet {
			byNamespace[w.from.namespace] = append(byNamespace[w.from.namespace], w)
		}
	}
	for _, b := range m.budgets {
		budget := scenarios.DisruptionBudget{MinAvailable: podCount(b.minAvailable)}
		if budget.MinAvailable == nil {
			budget.MaxUnavailable = cmp.Or(podCount(b.maxUnavailable), &scenarios.PodCount{N: 100, Percent: true})
		}
		var covered []*made
		replicas := 0
		for _, w := range byNamespace[b.namespace] {
			if b.selector.Matches(w.from.labels) {
				covered, replicas = append(covered, w), replicas+w.Replicas
			}
		}
		if len(covered) > 1 { // each gets the room that they have together
			room := max(0, replicas-budget.MustStay(replicas))
			budget = scenarios.DisruptionBudget{MaxUnavailable: &scenarios.PodCount{N: room}}
		}
		for _, w := range covered {
			m.note(len(covered) > 1, w.Name, "a disruption budget that workloads share; each has its own")
			m.note(w.DisruptionBudget != nil, w.Name,
				"two disruption budgets, which make Kubernetes refuse every eviction")
			w.DisruptionBudget = &budget
		}
	}
}

func podCount(v *intstr.IntOrString) *scenarios.PodCount {
	if v == nil {
		return nil
	}
	number, isPercent := strings.CutSuffix(v.String(), "%")
	n, _ := strconv.Atoi(number)
	return &scenarios.PodCount{N: n, Percent: isPercent}
}

// fold keeps a large cluster within what a scenario holds. It joins the workloads that differ
// only in name and namespace, and whose pods do not count each other.
func fold(all []*made) []scenarios.Workload {
	const many = 2000
	var workloads []scenarios.Workload
	index := map[string]int{}
	for _, w := range all {
		standsAlone := w.Kind == scenarios.DaemonSet || w.DisruptionBudget != nil || w.OnePerNode || w.SpreadZones
		if len(all) > many && !standsAlone {
			key := fmt.Sprintln(w.Kind, w.Namespace == scenarios.SystemNamespace, w.CPU, w.Memory, w.GPUs, w.Pools,
				w.NodeSelector, w.Tolerations, w.Zones, w.Priority, w.from.SafeToEvict, w.LocalStorage,
				w.TerminationTime)
			if i, found := index[key]; found {
				workloads[i].Replicas += w.Replicas
				continue
			}
			index[key] = len(workloads)
		}
		workloads = append(workloads, w.Workload)
	}
	return workloads
}
