package stress

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// An Incident is what happens in one scenario, to be tried on the pools of another. It has that scenario's
// faults, events and course of demand, and what it assumes of Azure, but none of its autoscaler's settings.
type Incident struct {
	*scenarios.Scenario
	// pool is the one that it is about.
	pool *scenarios.Pool
	// demand is in nodes: at the start, and after each of the events.
	demand []int
}

// NewIncident returns the incident of a scenario whose trouble lies in that pool.
func NewIncident(s *scenarios.Scenario, pool int) *Incident {
	in := &Incident{Scenario: s, pool: &s.Pools[pool]}
	replicas := make([]int, len(s.Workloads))
	nodes := func() (sum int) {
		for i, w := range s.Workloads {
			perNode := min(in.pool.MaxPods, int(in.pool.CPU/max(w.CPU, 1)))
			sum += (replicas[i] + perNode - 1) / max(perNode, 1)
		}
		return sum
	}
	for i, w := range s.Workloads {
		replicas[i] = w.Replicas
	}
	in.demand = []int{nodes()}
	for _, e := range s.Events {
		if e.Do == scenarios.DoScale {
			replicas[s.WorkloadIndex(e.Workload)] = e.Replicas
		}
		in.demand = append(in.demand, nodes())
	}
	return in
}

// Suits reports whether the pool is of the kind that the incident needs.
func (in *Incident) Suits(p *scenarios.Pool) bool {
	evicts := slices.ContainsFunc(in.Events, func(e scenarios.Event) bool { return e.Do == scenarios.DoEvict })
	return (p.Spot || !in.pool.Spot && !evicts) && (p.Deallocates() || !in.pool.Deallocates())
}

// On returns the ways to try the incident on a pool: at the pool's size and close to its min, each with
// so many timings; with the faults met by each other trigger; and under the cluster's own workloads.
func (in *Incident) On(s *scenarios.Scenario, pool, timings int) (all []Stress) {
	l := newLoad(s, pool)
	if !in.growsFirst() {
		l.lag = l.idleLag
	}
	nearMin := *l
	nearMin.size = min(max(l.min+in.pool.VMs-in.pool.Min, 0), l.max)
	for i := range timings {
		// The first few fall into other loops and lives of a cache. Later ones fill the gaps between those.
		shift := time.Duration((i*37+i/5*6)%181) * time.Second
		if i%3 == 2 {
			shift = -shift / 4
		}
		// Other events race with a write, which each release and setting sends a few seconds apart.
		nudge := time.Duration((i*8+10)%21-10) * time.Second
		all = append(all, in.at(l, shift, nudge))
		if nearMin.size != l.size {
			all = append(all, in.at(&nearMin, shift, nudge))
		}
	}
	faulty := s.Clone()
	in.setWorld(faulty, l)
	for _, trigger := range l.triggers(faulty) {
		apply := trigger.apply
		trigger.apply = func(s *scenarios.Scenario) {
			in.setWorld(s, l)
			apply(s)
		}
		all = append(all, trigger)
	}
	if len(in.Faults) > 0 && hasDemand(s) {
		for i := range max(1, timings/5) {
			all = append(all, in.underOwnDemand(l, time.Duration(i*37)*time.Second))
		}
	}
	return all
}

// growsFirst reports whether a scale-up comes before the first scale-down, which must then wait for longer.
func (in *Incident) growsFirst() bool {
	for i, nodes := range in.demand {
		if nodes > in.pool.VMs && (i == 0 || in.Events[i-1].At < usualScaleDown) {
			return true
		}
	}
	return false
}

// at moves each count of nodes by as much as the pool's size differs from the incident's.
// It moves demand in time by shift, and the other events by nudge.
func (in *Incident) at(l *load, shift, nudge time.Duration) Stress {
	moved := func(nodes int) int { return max(0, nodes+l.size-in.pool.VMs) }
	when := fmt.Sprintf("with %s", prose.Count(l.size, "node"))
	return Stress{Kind: Timing, When: when, aimed: l, load: l, apply: func(s *scenarios.Scenario) {
		l.start(s, moved(in.demand[0]), in.Duration+settleTime)
		in.setWorld(s, l)
		p := &s.Pools[l.pool]
		p.FailedVMs, p.DeallocatedVMs = in.pool.FailedVMs, max(p.DeallocatedVMs, in.pool.DeallocatedVMs)
		for i, e := range in.Events {
			e.At = l.later(e.At)
			switch e.Pool, e.IDs = p.Name, l.movedIDs(e.IDs, in); e.Do {
			case scenarios.DoScale:
				l.scale(s, max(0, e.At+shift), moved(in.demand[i+1]))
				continue
			case scenarios.DoSetCapacity:
				// It undoes or outdoes the demand before it, by the same number of nodes.
				e.Capacity = moved(e.Capacity)
			case scenarios.DoRestart:
				e.Pool = ""
			case scenarios.DoSetBounds:
				e.Min, e.Max = nil, &p.Max
			}
			if e.Count > 0 {
				e.Count = max(1, e.Count*l.size/max(in.pool.VMs, 1))
			}
			e.At = max(0, e.At+nudge)
			s.Events = append(s.Events, e)
		}
	}}
}

// later keeps what follows the first scale-down at the same distance from it.
func (l *load) later(at time.Duration) time.Duration {
	if at < usualScaleDown {
		return at
	}
	return max(0, at+l.lag)
}

func (l *load) movedIDs(ids []int32, in *Incident) (moved []int32) {
	for _, id := range ids {
		moved = append(moved, max(0, id+int32(l.size-in.pool.VMs)))
	}
	return moved
}

// setWorld gives a scenario the incident's faults, and what it assumes of Azure and Kubernetes.
func (in *Incident) setWorld(s *scenarios.Scenario, l *load) {
	s.Faults = in.Clone().Faults
	for i := range s.Faults {
		f := &s.Faults[i]
		f.From, f.Until, f.IDs = l.later(f.From), l.later(f.Until), l.movedIDs(f.IDs, in)
		if f.Pool != "" {
			f.Pool = s.Pools[l.pool].Name
		}
	}
	own, usual := s.Azure, scenarios.New()
	overlay(&s.Azure, &in.Azure, &usual.Azure)
	// The limits are the cluster's own, and so is the client under its provider.
	s.Azure.QuotaCores, s.Azure.SpotQuotaCores, s.Azure.SubnetAddresses = own.QuotaCores, own.SpotQuotaCores, own.SubnetAddresses
	s.Azure.Client = own.Client
	s.Kubernetes.GhostTime = cmp.Or(in.Kubernetes.GhostTime, s.Kubernetes.GhostTime)
	if in.Kubernetes.RegisterTime != usual.Kubernetes.RegisterTime {
		s.Kubernetes.RegisterTime = in.Kubernetes.RegisterTime
	}
}

// overlay copies the fields of from that differ from the usual.
func overlay[T any](into, from, usual *T) {
	for i := range reflect.TypeFor[T]().NumField() {
		if value := reflect.ValueOf(from).Elem().Field(i); !value.Equal(reflect.ValueOf(usual).Elem().Field(i)) {
			reflect.ValueOf(into).Elem().Field(i).Set(value)
		}
	}
}

// underOwnDemand lets the faults of writes last while the cluster's workloads shrink and grow.
func (in *Incident) underOwnDemand(l *load, shift time.Duration) Stress {
	own := ebbAndFlow(quarter, false)
	return Stress{Kind: Trigger, When: own.When, apply: func(s *scenarios.Scenario) {
		own.apply(s)
		for i := range s.Events {
			if e := &s.Events[i]; e.At > usualScaleDown {
				e.At += shift
			}
		}
		in.setWorld(s, l)
		for i := range s.Faults {
			if f := &s.Faults[i]; f.API.IsWrite() {
				f.From, f.Until, f.IDs = 0, 0, nil
			}
		}
		s.Pools[l.pool].FailedVMs = in.pool.FailedVMs
	}}
}

// HasPlainPods reports whether all that the incident needs of its pods is their number.
func (in *Incident) HasPlainPods() bool {
	return !slices.ContainsFunc(in.Workloads, func(w scenarios.Workload) bool {
		return len(w.NodeSelector)+len(w.Zones)+len(w.Load) > 0 || w.Kind == scenarios.DaemonSet
	})
}
