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
	vms, seen := make([]azureapi.VM, 0, len(current)), map[int32]bool{}
	add := func(vm azureapi.VM) {
		if !seen[vm.ID] && vm.Provisioning != azureapi.ProvisioningAbsent {
			vms = append(vms, vm)
		}
		seen[vm.ID] = true
	}
	for _, change := range changes {
		add(change.was)
	}
	for _, vm := range current {
		add(vm)
	}
	slices.SortFunc(vms, func(a, b azureapi.VM) int { return cmp.Compare(a.ID, b.ID) })
	return vms
}
