package generate

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Moment is when and where something of note happened in a run.
type Moment struct {
	At   time.Duration
	Pool int
	// State is the pool's at that time.
	State history.PoolState
}

// MomentOf returns the moment of a row. One that concerns no pool stands for the first.
func MomentOf(h *history.History, at time.Duration, pool int) Moment {
	pool = max(0, pool)
	return Moment{at, pool, h.StateAt(pool, at)}
}

// Played is a scenario, with what a mutation needs to know of its run.
type Played struct {
	Scenario *scenarios.Scenario
	writes   []write
	fired    []bool // by fault
}

// write is one of the autoscaler's calls to Azure.
type write struct {
	// decided is when the main loop asked for it, and at when it came to Azure.
	decided, at time.Duration
	pool        int
	api         scenarios.API
	// staying is how many VMs the pool had then, that were not being deleted.
	staying int
}

// maxWrites bounds what is kept of a run whose calls fail again and again.
const maxWrites = 32

// NewPlayed keeps nothing of the history itself.
func NewPlayed(s *scenarios.Scenario, h *history.History) *Played {
	p := &Played{Scenario: s, fired: make([]bool, len(h.Faults))}
	for i := range h.Faults {
		p.fired[i] = h.Faults[i].Fired > 0
	}
	for i := range h.Calls {
		if c := &h.Calls[i]; c.By == history.Autoscaler && c.At < busyPhase && len(p.writes) < maxWrites {
			w := write{c.At, c.At, c.Pool, scenarios.API(c.API.String()), c.StayingBefore()}
			if d := h.Decision(c.Cause); d != nil {
				w.decided = d.At
			}
			p.writes = append(p.writes, w)
		}
	}
	return p
}
