package generate

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

func (d *drawer) events() {
	// Nothing makes the autoscaler act but demand, so every run may use that.
	if slices.Contains(d.kinds.actions, scenarios.DoScale) {
		d.demand()
	}
	for _, w := range d.s.Workloads {
		if hasLoad(w) {
			d.mark(w.Load[len(w.Load)-1].At)
		}
	}
	if others := d.otherActions(); len(others) > 0 && percent(d, 60) {
		others = randomSubset(d, others)
		d.Repeat(1, 3, func() {
			do := weighted(d, others, actionWeight)
			d.s.Events = append(d.s.Events, d.event(do, d.eventTime(do)))
		})
	}
}

// otherActions lists the kinds of event that can happen in the cluster, but for changes of demand.
func (d *drawer) otherActions() []scenarios.Action {
	return slices.DeleteFunc(slices.Clone(d.kinds.actions), func(do scenarios.Action) bool {
		return do == scenarios.DoScale || do == scenarios.DoEvict && d.spotPool() == nil
	})
}

// isScaled reports whether events set the workload's replicas.
func isScaled(w *scenarios.Workload) bool { return len(w.Load) == 0 && w.Kind != scenarios.DaemonSet }

func hasLoad(w scenarios.Workload) bool { return len(w.Load) > 0 }

// demand draws a new load for each workload that has one, and scale events for the rest.
func (d *drawer) demand() {
	var scaled []*scenarios.Workload
	d.s.Workloads = slices.Clone(d.s.Workloads)
	for i, w := range d.s.Workloads {
		if hasLoad(w) {
			d.s.Workloads[i].Load = d.load(w.Load)
		} else if isScaled(&w) {
			scaled = append(scaled, &d.s.Workloads[i])
		}
	}
	if len(scaled) > 0 {
		d.Repeat(0, 4, func() { d.scale(oneOf(d, scaled...)) })
	}
}

// load draws steps whose heights are in proportion to the peak of the given ones.
func (d *drawer) load(given []scenarios.LoadStep) []scenarios.LoadStep {
	peak := slices.MaxFunc(given, func(a, b scenarios.LoadStep) int {
		return cmp.Compare(a.Requests, b.Requests)
	}).Requests
	var steps []scenarios.LoadStep
	d.Repeat(1, 4, func() {
		steps = append(steps, scenarios.LoadStep{At: d.moment(), Requests: peak / oneOf(d, 1, 1, 2, 10, peak+1)})
	})
	slices.SortStableFunc(steps, func(a, b scenarios.LoadStep) int { return cmp.Compare(a.At, b.At) })
	return slices.CompactFunc(steps, func(a, b scenarios.LoadStep) bool { return a.At == b.At })
}

// actionWeight favours the events that change a scale set behind the provider's back.
func actionWeight(do scenarios.Action) int {
	if do == scenarios.DoSetCapacity || do == scenarios.DoEvict {
		return 3
	}
	return 1
}

func (d *drawer) eventTime(do scenarios.Action) time.Duration {
	if do == scenarios.DoSetCapacity && d.s.Azure.CallTime.Max > 0 && percent(d, 70) {
		return d.raceTime()
	}
	return d.moment()
}

// event draws an event other than a change of demand.
func (d *drawer) event(do scenarios.Action, at time.Duration) scenarios.Event {
	e := scenarios.Event{Do: do, At: at}
	switch do {
	case scenarios.DoSetCapacity:
		var p *scenarios.Pool
		p, e.Pool = d.pool()
		if e.Capacity = p.VMs + p.FailedVMs + d.few(p.VMs); percent(d, 30) {
			e.Capacity = d.IntN(p.VMs + 1)
		}
	case scenarios.DoNotReady, scenarios.DoReady:
		var p *scenarios.Pool
		p, e.Pool = d.pool()
		e.IDs, e.Count = d.someVMs(p)
	case scenarios.DoEvict:
		var p *scenarios.Pool
		if p, e.Pool = d.pool(); !p.Spot {
			p = d.spotPool()
			e.Pool = p.Name
		}
		e.IDs, e.Count = d.someVMs(p)
	case scenarios.DoSetBounds, scenarios.DoUpgrade:
		d.poolEdit(&e)
	case scenarios.DoRestart:
		e.SamePod = percent(d, 50)
	}
	return e
}

// raceTime draws a time at which the autoscaler may be between a read and the write that
// follows it: a few calls into the loop that answers the start or an event.
func (d *drawer) raceTime() time.Duration {
	const scanInterval, scaleDown = 10 * time.Second, 10*time.Minute + 5*time.Second
	var at time.Duration
	if i := d.IntN(len(d.s.Events) + 1); i > 0 {
		at = d.s.Events[i-1].At
	}
	at += oneOf(d, scanInterval, scanInterval, scanInterval, scaleDown)
	call := min(d.s.Azure.CallTime.Max, time.Minute)
	return d.mark(at + (time.Duration(d.IntN(40)) * call / 10).Truncate(time.Millisecond))
}

// scale asks for a few nodes more than the workload had room for at the start, or for fewer.
func (d *drawer) scale(w *scenarios.Workload) {
	e := d.scaleEvent(w, d.moment(), 0)
	room, perNode := d.room(w)
	room = max(room, w.Replicas)
	if e.Replicas = room + perNode*d.few(room/perNode); percent(d, 35) {
		e.Replicas = d.IntN(room + 1)
	}
	d.s.Events = append(d.s.Events, e)
}

func (d *drawer) scaleEvent(w *scenarios.Workload, at time.Duration, replicas int) scenarios.Event {
	e := scenarios.Event{At: at, Do: scenarios.DoScale, Replicas: replicas}
	if len(d.s.Workloads) > 1 {
		e.Workload = w.Name
	}
	return e
}

// few draws a number of VMs that matters to a pool of that size.
func (d *drawer) few(size int) int { return oneOf(d, 1, 1, 2, 3, 5, 1+size/2) }

// someVMs names a VM that the pool starts with, or else draws a count.
func (d *drawer) someVMs(p *scenarios.Pool) (ids []int32, count int) {
	if p.VMs > 0 && percent(d, 25) {
		return []int32{int32(d.IntN(p.VMs))}, 0
	}
	return nil, d.few(p.VMs)
}

func (d *drawer) spotPool() *scenarios.Pool {
	if i := slices.IndexFunc(d.s.Pools, func(p scenarios.Pool) bool { return p.Spot }); i >= 0 {
		return &d.s.Pools[i]
	}
	return nil
}
