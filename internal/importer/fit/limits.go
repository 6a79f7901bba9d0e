package fit

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/history"
)

// A limit is a quota or the subnet.
type limit struct {
	kind       history.Limit
	path, name string
	field      *int
}

func (t *trial) limits() []limit {
	a := &t.s.Azure
	return []limit{
		{history.CoreQuota, "azure.quotaCores", "quota", &a.QuotaCores},
		{history.SpotQuota, "azure.spotQuotaCores", "Spot quota", &a.SpotQuotaCores},
		{history.Subnet, "azure.subnetAddresses", "subnet", &a.SubnetAddresses},
	}
}

// takes returns how much of the limit one VM of a pool takes.
func (t *trial) takes(l limit, pool int) int {
	switch p := &t.s.Pools[pool]; {
	case l.kind == history.Subnet:
		return 1
	case p.Spot == (l.kind == history.SpotQuota):
		return int(p.Cores())
	}
	return 0
}

// inUse returns how much of it the pools take just before an instant.
func (t *trial) inUse(l limit, at time.Duration) (used int) {
	for i := range t.Pools {
		size := t.s.Pools[i].VMs + t.s.Pools[i].FailedVMs
		if p := &t.Pools[i]; len(p.Sizes) > 0 {
			size = p.SizeAt(at)
		} else if next := evidence.Between(p.Increases, at, forever); len(next) > 0 {
			size = next[0].From
		}
		used += max(0, size) * t.takes(l, i)
	}
	return used
}

// proposeLimit sets a limit that explains the log's refusals, and reports whether it did.
// If none can, as when it was raised meanwhile, they stay faults.
func (t *trial) proposeLimit(l limit) bool {
	// The limit lies between what was granted and what was refused.
	granted, refused := t.inUse(l, -forever), 1<<30
	var first *evidence.Call
	for i := range t.Pools {
		p := &t.Pools[i]
		for j := range p.Puts {
			c := &p.Puts[j]
			wanted := t.inUse(l, c.At-sameLoop) + p.AskedAt(c.At)*t.takes(l, i)
			if c.Ending != evidence.Refused {
				granted = max(granted, wanted)
			} else if c.Limit == l.kind {
				if refused = min(refused, wanted); first == nil || c.At < first.At {
					first = c
				}
			}
		}
	}
	if first == nil || t.stated(l.path) {
		return t.stated(l.path)
	}
	const asFaults = 0
	options, note := []int{granted, refused - 1, asFaults}, "Guess: the log shows only that it has room for %d or more, and less than %d."
	note = fmt.Sprintf(note, granted, refused)
	if first.Allowed >= 0 {
		options = []int{t.inUse(l, first.At-sameLoop) + max(0, first.Allowed-first.Used), asFaults}
		note = fmt.Sprintf("From the log: the limit is %d with %d in use at %s, and this leaves the pools the same room.",
			first.Allowed, first.Used, t.Clock(first.At))
	}
	if options[0] < granted || options[0] >= refused {
		slices.Reverse(options)
	}
	causes := make([]cause[int], len(options))
	for i, n := range options {
		if causes[i] = (cause[int]{n, fmt.Sprintf("the %s has room for %d in all", l.name, n)}); n == asFaults {
			causes[i].words = "Azure refuses every scale-up"
		}
	}
	if first.Allowed >= 0 {
		*l.field = pick(t, question{l.path, 0, always}, options...)
	} else {
		*l.field = pickCause(t, question{l.path, 0, always}, causes...).value
	}
	if *l.field != asFaults {
		t.notes[l.path] = note
	}
	return *l.field != asFaults
}
