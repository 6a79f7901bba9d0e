package azure

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/internal/cloud"
	"github.com/azscalesim/azscalesim/sim"
)

// A past is what each change of a scale set replaced, from which a stale read is
// put together. A nil past keeps nothing.
type past struct {
	engine *sim.Engine
	sets   []replaced[cloud.ScaleSet]
	vms    []replaced[cloud.VM] // with ProvisioningAbsent for a VM that was new
}

type replaced[T any] struct {
	at  time.Duration
	was T
}

func since[T any](log []replaced[T], at time.Duration) []replaced[T] {
	return log[sort.Search(len(log), func(i int) bool { return log[i].at > at }):]
}

func (p *past) noteSet(was cloud.ScaleSet) {
	if p != nil {
		p.sets = append(p.sets, replaced[cloud.ScaleSet]{p.engine.Now(), was})
	}
}

func (p *past) noteVM(was cloud.VM) {
	if p != nil {
		p.vms = append(p.vms, replaced[cloud.VM]{p.engine.Now(), was})
	}
}

// setAt returns the scale set as it was at the end of an instant.
func (p *past) setAt(at time.Duration, current cloud.ScaleSet) cloud.ScaleSet {
	if changes := since(p.sets, at); len(changes) > 0 {
		return changes[0].was
	}
	return current
}

// vmsAt returns the list as it was at the end of an instant.
func (p *past) vmsAt(at time.Duration, current []cloud.VM) []cloud.VM {
	changes := since(p.vms, at)
	if len(changes) == 0 {
		return current
	}
	// Each VM's oldest state comes first, and is the one that stays.
	vms := make([]cloud.VM, 0, len(changes)+len(current))
	for _, change := range changes {
		vms = append(vms, change.was)
	}
	vms = append(vms, current...)
	slices.SortStableFunc(vms, func(a, b cloud.VM) int { return cmp.Compare(a.ID, b.ID) })
	vms = slices.CompactFunc(vms, func(a, b cloud.VM) bool { return a.ID == b.ID })
	return slices.DeleteFunc(vms, func(v cloud.VM) bool { return v.Provisioning == cloud.ProvisioningAbsent })
}
