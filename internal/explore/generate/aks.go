package generate

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// scaleDownModes puts some of a managed cluster's drawn pools in Deallocate mode.
func (d *drawer) scaleDownModes() {
	if !d.s.Autoscaler.OnAKS() {
		return
	}
	for i := range d.s.Pools {
		if p := &d.s.Pools[i]; !p.Spot && percent(d, 50) {
			p.ScaleDownMode, p.DeallocatedVMs = scenarios.ScaleDownDeallocate, oneOf(d, 0, 0, 1, 3, 6)
		}
	}
}

// startTime draws how long a parked VM takes to start.
func (d *drawer) startTime() {
	if d.s.Deallocates() && percent(d, 30) {
		d.s.Azure.StartTime = d.timeRange(10*time.Second, 30*time.Second, 2*time.Minute, 4*time.Minute)
	}
}

// possibleIn leaves out the calls of Deallocate mode where no pool has it, and AKS's
// own writes where the cluster is not managed.
func (k *kinds) possibleIn(s *scenarios.Scenario) *kinds {
	parks, managed := s.Deallocates(), s.Autoscaler.OnAKS()
	return &kinds{
		faults: slices.DeleteFunc(slices.Clone(k.faults), func(f apiFaults) bool {
			return !parks && (f.api == scenarios.Deallocate || f.api == scenarios.Start)
		}),
		actions: slices.DeleteFunc(slices.Clone(k.actions), func(do scenarios.Action) bool {
			return !managed && (do == scenarios.DoSetBounds || do == scenarios.DoUpgrade)
		}),
	}
}

// poolEdit draws new bounds for a pool, or the surge of its upgrade.
func (d *drawer) poolEdit(e *scenarios.Event) {
	var p *scenarios.Pool
	if p, e.Pool = d.pool(); e.Do == scenarios.DoUpgrade {
		e.Surge = oneOf(d, scenarios.Surge{}, scenarios.Surge{Amount: 2}, scenarios.Surge{Amount: 50, Percent: true})
		return
	}
	low := d.IntN(p.VMs + 3)
	high := max(1, low, oneOf(d, p.Max, p.Max+2, p.VMs))
	e.Min, e.Max = &low, &high
}
