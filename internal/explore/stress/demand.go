package stress

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// growth is the nodes that a rise in demand asks for.
const growth = 5

// load is demand on one pool, counted in nodes.
type load struct {
	pool int
	// size is the VMs with which the pool starts: enough above its min to scale down,
	// and below its max to scale up, where its bounds allow.
	size     int
	min, max int
	// lag is how much later than usual the scenario's settings let a node go.
	// idleLag is the same if no scale-up came before.
	lag, idleLag time.Duration
	// resized says that the bounds are not the scenario's.
	resized bool
	// workload has one pod to a node.
	workload scenarios.Workload
}

func newLoad(s *scenarios.Scenario, pool int) *load {
	p := &s.Pools[pool]
	l := &load{pool: pool, min: p.Min, max: p.Max}
	l.lag, l.idleLag = scaleDownLag(s, pool)
	l.size = max(p.VMs, min(p.Min+12, p.Max-growth), min(p.Min+3, p.Max))
	if s.Azure.QuotaCores+s.Azure.SpotQuotaCores+s.Azure.SubnetAddresses > 0 {
		l.size = p.VMs // more may not fit
	}
	l.workload = scenarios.Workload{Name: "load", GPUs: p.GPUs, Pools: []string{p.Name}}
	for s.WorkloadIndex(l.workload.Name) >= 0 &&
		s.Workloads[s.WorkloadIndex(l.workload.Name)].Kind == scenarios.DaemonSet {
		l.workload.Name += "2"
	}
	if len(p.Taints) > 0 {
		l.workload.Tolerations = []string{scenarios.AnyTaint}
	}
	free := p.CPU
	for _, w := range s.Workloads {
		if w.Kind == scenarios.DaemonSet && mayRunIn(&w, p) {
			free -= w.CPU
		}
	}
	// Some of those DaemonSets may keep off the pool, and so leave room for a second pod.
	l.workload.CPU, l.workload.OnePerNode = max(0, free*3/4), 4*free < 3*p.CPU
	for _, w := range s.Workloads {
		if w.Kind != scenarios.DaemonSet && mayRunIn(&w, p) {
			l.workload.TerminationTime = max(l.workload.TerminationTime, w.TerminationTime)
		}
	}
	return l
}

func mayRunIn(w *scenarios.Workload, p *scenarios.Pool) bool {
	return len(w.Pools) == 0 || slices.Contains(w.Pools, p.Name)
}

// ordinary returns the load on a pool of middling size, which Azure serves with its default timings.
func (l *load) ordinary() *load {
	return &load{pool: l.pool, size: 30, min: 1, max: 60, resized: true, lag: l.lag, workload: l.workload}
}

// start leaves only the load and the DaemonSets in the cluster, on so many of the pool's nodes, and no event.
// The other pools stay at their min, so that nothing happens in them.
func (l *load) start(s *scenarios.Scenario, busy int, duration time.Duration) {
	for i := range s.Pools {
		s.Pools[i].VMs, s.Pools[i].FailedVMs = min(s.Pools[i].VMs, s.Pools[i].Min), 0
	}
	s.Pools[l.pool].VMs = l.size
	if l.resized {
		s.Pools[l.pool].Min, s.Pools[l.pool].Max, s.Azure = l.min, l.max, scenarios.New().Azure
	}
	w := l.workload
	w.Replicas = max(0, busy)
	daemonSets := slices.DeleteFunc(s.Workloads, func(w scenarios.Workload) bool {
		return w.Kind != scenarios.DaemonSet
	})
	s.Workloads, s.Events, s.Duration = slices.Insert(daemonSets, 0, w), nil, duration+max(0, l.lag)
	s.Kubernetes.Mesh.Sidecars = slices.DeleteFunc(s.Kubernetes.Mesh.Sidecars, func(sidecar scenarios.Sidecar) bool {
		return sidecar.Name != scenarios.AutoscalerClient
	})
	s.Faults = slices.DeleteFunc(s.Faults, func(f scenarios.Fault) bool {
		return f.Client == scenarios.PodAutoscalerClient
	})
}

// scaleDownLag returns how much later than with the default flags a pool's first node can go:
// after a scale-up, and with none.
func scaleDownLag(s *scenarios.Scenario, pool int) (lag, idleLag time.Duration) {
	settings, err := s.Autoscaler.Settings()
	if err != nil {
		return 0, 0 // the run will tell
	}
	unneeded := settings.Flags.UnneededTime
	if own := s.Pools[pool].TemplateTags().UnneededTime; own != nil {
		unneeded = *own
	}
	return min(max(unneeded, settings.Flags.DelayAfterAdd)-usualScaleDown, longestLag),
		min(unneeded-usualScaleDown, longestLag)
}

const (
	usualScaleDown = 10 * time.Minute
	// longestLag keeps a stress short where the flags all but turn scale-down off.
	longestLag = 6 * time.Hour
)

func (l *load) scale(s *scenarios.Scenario, at time.Duration, nodes int) {
	s.Events = append(s.Events, scenarios.Event{
		At: at, Do: scenarios.DoScale, Workload: l.workload.Name, Replicas: min(nodes, l.max),
	})
}

// triggers make each kind of write that the faults could meet. A fault of a write lasts
// through them; any other keeps its time, as reads that fail for good leave nothing to compare.
func (l *load) triggers(s *scenarios.Scenario) []Stress {
	if len(s.Faults) == 0 {
		return nil
	}
	begins := slices.MinFunc(s.Faults, func(a, b scenarios.Fault) int { return cmp.Compare(a.From, b.From) }).From
	// The first scale-down comes after ten minutes, and is to meet the fault too.
	shift := max(0, begins-10*time.Minute)
	return l.writes(Trigger, "when the same fault meets ", begins-shift, func(s *scenarios.Scenario) {
		for i := range s.Faults {
			switch f := &s.Faults[i]; {
			case f.API.IsWrite() || f.API == scenarios.Poll:
				f.From, f.Until, f.IDs = 0, 0, nil
			case f.Until > 0:
				f.From, f.Until = f.From-shift, f.Until-shift
			default:
				f.From -= shift
			}
		}
	})
}

// hazards are the faults behind the worst known incident, whether the scenario has them or not.
func (l *load) hazards() []Stress {
	failing := func(after time.Duration, leaves scenarios.Leaves) func(*scenarios.Scenario) {
		return func(s *scenarios.Scenario) {
			f, takes := scenarios.NewFault(scenarios.DeleteInstances, scenarios.Fail), scenarios.Exactly(after)
			f.After, f.Leaves = &takes, leaves
			s.Faults = []scenarios.Fault{f}
		}
	}
	return slices.Concat(
		l.ordinary().writes(Hazard, "when deletes that keep failing meet ", 0, failing(5*time.Second, "")),
		l.ordinary().writes(Hazard, "when slow deletes that no list shows meet ", 0,
			failing(7*time.Minute, scenarios.LeavesUnseen)))
}

// writes returns a stress for each cause of a write: scale-down, clean-up, and a scale-up at the given time.
func (l *load) writes(kind Kind, when string, scaleUp time.Duration, setFaults func(*scenarios.Scenario)) (all []Stress) {
	add := func(what string, busy int, more func(*scenarios.Scenario)) {
		all = append(all, Stress{Kind: kind, When: when + what, aimed: l, load: l, apply: func(s *scenarios.Scenario) {
			l.start(s, busy, 50*time.Minute)
			setFaults(s)
			more(s)
		}})
	}
	for _, spare := range slices.Compact([]int{min(2, l.size), min(12, l.size)}) {
		add("a scale-down of "+prose.Count(spare, "node"), l.size-spare, func(*scenarios.Scenario) {})
	}
	for _, failed := range []int{1, 4} {
		add("the clean-up of "+prose.Count(failed, "failed VM"), l.size, func(s *scenarios.Scenario) {
			s.Pools[l.pool].FailedVMs = failed
		})
	}
	add("a scale-up", l.size, func(s *scenarios.Scenario) { l.scale(s, scaleUp+3*time.Second, l.size+growth) })
	return all
}
