package kubeapi

import (
	"iter"
	"math/bits"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Zone is the value of a node's zone label: an availability zone, or one of the next two.
type Zone uint8

const (
	// NoZone is that of a pool without zones. For a spread it counts as one more.
	NoZone Zone = 0
	// JoinedZones is the label that old releases guess for a pool of several zones. No real node has it.
	JoinedZones Zone = max(history.JoinedZones, scenarios.MaxZone+1)
	// Zones is how many values a Zone has.
	Zones = int(JoinedZones) + 1
)

// ZoneSet is a set of zones.
type ZoneSet uint16

// AnyZone has them all.
const AnyZone ZoneSet = 1<<Zones - 1

// Only returns the set of that zone alone.
func Only(zone Zone) ZoneSet { return 1 << zone }

// Has reports whether the zone is in the set.
func (s ZoneSet) Has(zone Zone) bool { return s&Only(zone) != 0 }

// Len returns the number of zones.
func (s ZoneSet) Len() int { return bits.OnesCount16(uint16(s)) }

// First returns the lowest zone of a set that is not empty.
func (s ZoneSet) First() Zone { return Zone(bits.TrailingZeros16(uint16(s))) }

// Nth returns the zone at that place in the set, from 0 and round again.
func (s ZoneSet) Nth(n int) Zone {
	for n %= s.Len(); n > 0; n-- {
		s &= s - 1
	}
	return s.First()
}

// All yields the zones, lowest first.
func (s ZoneSet) All() iter.Seq[Zone] {
	return func(yield func(Zone) bool) {
		for rest := s; rest != 0 && yield(rest.First()); {
			rest &= rest - 1
		}
	}
}

// Spread is, for a workload with SpreadZones, its pods and the nodes that it selects in each zone.
type Spread struct{ Pods, Nodes [Zones]int32 }

// Room returns how many more of its pods a node in that zone may take, while no other zone gets any.
func (s *Spread) Room(zone Zone) int32 {
	room := int32(AnyNumber)
	for other, nodes := range &s.Nodes {
		if nodes > 0 && Zone(other) != zone {
			room = min(room, s.Pods[other]+1-s.Pods[zone])
		}
	}
	return max(room, 0)
}

// Open returns the zones that have nodes, and Room for a pod.
func (s *Spread) Open() (open ZoneSet) {
	fewest := int32(AnyNumber)
	for zone, nodes := range &s.Nodes {
		switch pods := s.Pods[zone]; {
		case nodes == 0 || pods > fewest:
		case pods < fewest:
			fewest, open = pods, Only(Zone(zone))
		default:
			open |= Only(Zone(zone))
		}
	}
	return open
}

// Turn returns how many of n pods an open zone gets before the zones are compared again: one, unless it is alone.
func (s *Spread) Turn(n int32) int32 {
	zones := 0
	for _, nodes := range &s.Nodes {
		zones += int(min(nodes, 1))
	}
	if zones > 1 {
		return min(n, 1)
	}
	return n
}
