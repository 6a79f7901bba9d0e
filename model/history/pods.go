package history

import "time"

// Misfit is why a pod cannot run on a node, as the scheduler's filters say it. The zero Misfit fits.
type Misfit struct {
	Kind MisfitKind
	// Key and Value are those of the label or the taint.
	Key, Value string
	// Asked and Free are the amounts of the resource. For a zone, Free is the node's.
	Asked, Free int64
}

// JoinedZones is the zone of a guess that has all of its pool's zones in one label.
const JoinedZones = 10

// MisfitKind is the filter that refuses a pod.
type MisfitKind uint8

// The kinds of misfit.
const (
	Fits       MisfitKind = iota
	OtherPool             // its pools do not include the node's
	LacksLabel            // of its nodeSelector
	Tainted
	OtherZone
	Skewed // one more pod in that zone would break its spread
	TooLittleCPU
	TooLittleMemory
	TooFewGPUs
	TooFewPodSlots
)

// TemplateSource is where the autoscaler's idea of a pool's next node comes from.
type TemplateSource uint8

// The sources of a template.
const (
	FromNode   TemplateSource = iota // a live node
	FromMemory                       // the copy of one that has gone
	FromGuess                        // the provider, from the size and the tags
)

// TemplateMisfit says that a workload's pods are refused by one of a pool's template and its
// real nodes, and not by the other.
type TemplateMisfit struct {
	Workload int
	Source   TemplateSource
	Misfit
	// Forgotten says that an earlier process of the autoscaler had the template from a node.
	Forgotten bool
	// NoZoneHelps says that the pod's spread refuses every zone of the pool, so the template is right.
	NoZoneHelps bool
}

// Blocker is what keeps a node from being drained.
type Blocker struct {
	Kind     BlockerKind
	Workload int32
}

// BlockerKind is one of upstream's reasons that a node is unremovable.
type BlockerKind uint8

// The kinds of blocker.
const (
	Unblocked BlockerKind = iota
	MinReplicasReached
	NotReplicated
	UnmovableKubeSystemPod
	NotSafeToEvictAnnotation
	LocalStorageRequested
	NotEnoughPdb
	// PdbUsedUp is a budget that allows evictions, which the plan has given to other nodes.
	PdbUsedUp
	// EvictionRefused is a budget that the plan passed over, and that then made the drain fail.
	EvictionRefused
)

// Blocked is an underused node that a blocker kept from Since to Until, though its pods had room elsewhere.
type Blocked struct {
	Pool int
	ID   int32
	Blocker
	Since, Until time.Duration
}

// AddBlocked records a blocked node, and returns 1 + its row. If the node's last row is given
// in that form, and ends within slack of this one, it grows instead.
func (h *History) AddBlocked(b Blocked, last int32, slack time.Duration) int32 {
	if last > 0 {
		if row := &h.Blocked[last-1]; row.Blocker == b.Blocker && b.Since <= row.Until+slack {
			row.Until = b.Until
			return last
		}
	}
	h.Keep(rowBytes)
	h.Blocked = append(h.Blocked, b)
	return int32(len(h.Blocked))
}

// Variation is a set of ways in which the real autoscaler would differ from one run to the next.
type Variation uint8

// The variations.
const (
	// SeveralSizes: it packs waiting pods on upcoming nodes in no fixed order.
	SeveralSizes Variation = 1 << iota
	// TemplateZone: a pool's template may be in any of its zones, and pods care which.
	TemplateZone
)
