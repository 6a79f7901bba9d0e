package generate

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

func (d *drawer) workloads() {
	s, names := d.s, [...]string{"web", "batch"}
	s.Workloads = nil
	d.Repeat(1, oneOf(d, 1, 1, 2), func() {
		w := scenarios.Workload{Name: names[len(s.Workloads)], CPU: oneOf[scenarios.MilliCPU](d, 3000, 3000, 3000, 900)}
		if len(s.Pools) > 1 && percent(d, 40) {
			w.Pools = []string{oneOf(d, s.Pools...).Name}
		}
		if percent(d, 10) {
			w.TerminationTime = oneOf(d, 30*time.Second, 3*time.Minute)
		}
		if d.constrained {
			d.placement(&w)
			d.eviction(&w)
		}
		s.Workloads = append(s.Workloads, w)
	})
	n := len(s.Workloads)
	if d.constrained && percent(d, 50) {
		d.daemonSet()
	}
	for i := range n {
		w := &s.Workloads[i]
		// Many just fill their nodes, so that one more pod needs one more node.
		room, perNode := d.room(w)
		switch w.Replicas = room; d.IntN(5) {
		case 2, 3:
			w.Replicas = d.IntN(room + 1)
		case 4:
			w.Replicas += perNode * d.few(room/perNode)
		}
	}
}

// placement draws where a workload may run. It is written for one of the pools, and mostly fits it.
func (d *drawer) placement(w *scenarios.Workload) {
	p, _ := d.pool()
	if len(w.Pools) > 0 {
		p = &d.s.Pools[d.s.PoolIndex(w.Pools[0])]
	}
	if value, ok := p.Labels[team]; ok && percent(d, 70) {
		w.NodeSelector = map[string]string{team: value}
	}
	if len(p.Taints) > 0 && percent(d, 80) {
		w.Tolerations = []string{oneOf(d, p.Taints[0].Key, scenarios.AnyTaint)}
	}
	if p.GPUs > 0 && percent(d, 70) {
		w.GPUs = 1
	}
	if len(p.Zones) > 0 && percent(d, 60) {
		if w.SpreadZones = percent(d, 50); !w.SpreadZones {
			w.Zones = []int{oneOf(d, p.Zones...)}
		}
	}
	if percent(d, 20) {
		// The last fits the machine, but not what a node with reserved memory has left of it.
		w.Memory = oneOf(d, 1<<30, p.Memory/2, p.Memory+1<<30)
	}
	w.OnePerNode = percent(d, 15)
	if percent(d, 25) {
		w.Priority = oneOf(d, 100, 100, -5, -20)
	}
}

// eviction draws what can keep a workload's pods from being moved.
func (d *drawer) eviction(w *scenarios.Workload) {
	if percent(d, 25) {
		count := oneOf(d, scenarios.PodCount{N: 1}, scenarios.PodCount{}, scenarios.PodCount{N: 50, Percent: true})
		if w.DisruptionBudget = new(scenarios.DisruptionBudget); percent(d, 50) {
			w.DisruptionBudget.MinAvailable = &count
		} else {
			w.DisruptionBudget.MaxUnavailable = &count
		}
	}
	if percent(d, 15) {
		safe := percent(d, 50)
		w.SafeToEvict = &safe
	}
	if percent(d, 8) {
		w.Kind = scenarios.BarePod
	}
	if percent(d, 8) {
		w.Namespace = scenarios.SystemNamespace
	}
	w.LocalStorage = percent(d, 8)
}

func (d *drawer) daemonSet() {
	w := scenarios.Workload{Name: "agent", Kind: scenarios.DaemonSet, CPU: oneOf[scenarios.MilliCPU](d, 100, 500, 2100)}
	if percent(d, 70) {
		w.Tolerations = []string{scenarios.AnyTaint}
	}
	if p, _ := d.pool(); p.Labels[team] != "" && percent(d, 30) {
		w.NodeSelector = map[string]string{team: p.Labels[team]}
	}
	d.s.Workloads = append(d.s.Workloads, w)
}

// room returns about the workload's share of the room on the first nodes, and the most of
// its pods that one node takes. It only sizes the demand: the model decides what fits.
func (d *drawer) room(w *scenarios.Workload) (pods, perNode int) {
	var sharers int
	var daemons scenarios.MilliCPU
	for i := range d.s.Workloads {
		if other := &d.s.Workloads[i]; other.Kind == scenarios.DaemonSet {
			daemons += other.CPU
		} else {
			sharers++
		}
	}
	for i := range d.s.Pools {
		p := &d.s.Pools[i]
		if len(w.Pools) > 0 && !slices.Contains(w.Pools, p.Name) || !selects(w, p) {
			continue
		}
		fit := int64(p.MaxPods)
		if w.CPU > 0 {
			fit = min(fit, int64(max(0, p.CPU-daemons)/w.CPU))
		}
		if w.Memory > 0 {
			fit = min(fit, int64(p.Memory/w.Memory))
		}
		if w.GPUs > 0 {
			fit = min(fit, int64(p.GPUs/w.GPUs))
		}
		if w.OnePerNode {
			fit = min(fit, 1)
		}
		pods, perNode = pods+p.VMs*int(fit), max(perNode, int(fit))
	}
	return pods / sharers, max(1, perNode)
}

// selects reports whether no label of the pool has another value than the workload asks for.
func selects(w *scenarios.Workload, p *scenarios.Pool) bool {
	for key, value := range w.NodeSelector {
		if has, ok := p.Labels[key]; ok && has != value {
			return false
		}
	}
	return true
}
