package azure

import (
	"slices"

	"github.com/azscalesim/azscalesim/scenarios"
)

// emptiestZone is where the next VM goes, so that zones differ by at most one
// (Microsoft Learn, "Zone balancing in scale sets"). The lowest zone wins a tie.
func (s *scaleSet) emptiestZone() uint8 {
	best := 0
	for _, zone := range s.spec.Zones {
		emptier := s.staying[zone] < s.staying[best]
		winsTie := s.staying[zone] == s.staying[best] && zone < best
		if best == 0 || emptier || winsTie {
			best = zone
		}
	}
	return uint8(best)
}

// victims returns n of the VMs that are not being deleted, in the order in which
// a lower capacity takes them (Microsoft Learn, "Use custom scale-in policies").
// Ids go up with age and there is one fault domain, so Default is NewestVM.
func (s *scaleSet) victims(n int, unhealthyFirst bool) []int32 {
	ids, sizes := make([]int32, 0, n), s.staying
	if unhealthyFirst {
		ids = s.takeFromFullest(ids, &sizes, func(v *vm) bool { return !v.working() })
	}
	return s.takeFromFullest(ids, &sizes, func(v *vm) bool { return !unhealthyFirst || v.working() })
}

// takeFromFullest fills ids to its capacity with eligible VMs, each from one of the
// fullest zones that has any.
func (s *scaleSet) takeFromFullest(ids []int32, sizes *[scenarios.MaxZone + 1]int, eligible func(*vm) bool) []int32 {
	oldest := s.spec.ScaleInPolicy == scenarios.ScaleInOldestVM
	order := slices.Backward(s.vms)
	if oldest {
		order = slices.All(s.vms)
	}
	var queues [len(sizes)][]int32
	for i := range order {
		v := &s.vms[i]
		if staying := !v.gone && !v.deleting(); staying && eligible(v) && len(queues[v.Zone]) < cap(ids) {
			queues[v.Zone] = append(queues[v.Zone], v.ID)
		}
	}
	goesBefore := func(a, b int) bool {
		if sizes[a] != sizes[b] {
			return sizes[a] > sizes[b]
		}
		return (queues[a][0] < queues[b][0]) == oldest
	}
	for len(ids) < cap(ids) {
		best := -1
		for zone, queue := range queues {
			if len(queue) > 0 && (best < 0 || goesBefore(zone, best)) {
				best = zone
			}
		}
		if best < 0 {
			break
		}
		ids, queues[best] = append(ids, queues[best][0]), queues[best][1:]
		sizes[best]--
	}
	return ids
}
