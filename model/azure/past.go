package azure

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// A past is what each change of a scale set replaced, from which a stale read is
// put together. A nil past keeps nothing.
type past struct {
	engine  *sim.Engine
	history *history.History
	sets    []replaced[azureapi.ScaleSet]
	vms     []replaced[azureapi.VM] // with ProvisioningAbsent for a VM that was new
}

// replacedBytes is about what a change takes in memory, with its copy in a stale list.
const replacedBytes = 64

type replaced[T any] struct {
	at  time.Duration
	was T
}

func since[T any](log []replaced[T], at time.Duration) []replaced[T] {
	return log[sort.Search(len(log), func(i int) bool { return log[i].at > at }):]
}

func (p *past) noteSet(was azureapi.ScaleSet) {
	if p != nil {
		p.history.Keep(replacedBytes)
		p.sets = append(p.sets, replaced[azureapi.ScaleSet]{p.engine.Now(), was})
	}
}

func (p *past) noteVM(was azureapi.VM) {
	if p != nil {
		p.history.Keep(replacedBytes)
		p.vms = append(p.vms, replaced[azureapi.VM]{p.engine.Now(), was})
	}
}

// setAt returns the scale set as it was at the end of an instant.
func (p *past) setAt(at time.Duration, current azureapi.ScaleSet) azureapi.ScaleSet {
	if changes := since(p.sets, at); len(changes) > 0 {
		return changes[0].was
	}
	return current
}

// vmsAt returns the list as it was at the end of an instant.
func (p *past) vmsAt(at time.Duration, current []azureapi.VM) []azureapi.VM {
	changes := since(p.vms, at)
	if len(changes) == 0 {
		return current
	}
	// Each VM's oldest state comes first, and is the one that stays.
	vms := make([]azureapi.VM, 0, len(changes)+len(current))
	for _, change := range changes {
		vms = append(vms, change.was)
	}
	vms = append(vms, current...)
	slices.SortStableFunc(vms, func(a, b azureapi.VM) int { return cmp.Compare(a.ID, b.ID) })
	vms = slices.CompactFunc(vms, func(a, b azureapi.VM) bool { return a.ID == b.ID })
	return slices.DeleteFunc(vms, func(v azureapi.VM) bool { return v.Provisioning == azureapi.ProvisioningAbsent })
}
