package replay

import (
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// A Recycler lets one run after another use the same coroutines and tables, which are slow
// to make. Its zero value is ready. Close it after the last run.
type Recycler struct {
	engine *sim.Engine
	spare  *history.History
}

// next returns the engine for a new run. A nil Recycler recycles nothing.
func (r *Recycler) next(seed uint64) *sim.Engine {
	if r == nil {
		return sim.New(seed)
	}
	if r.engine == nil {
		r.engine = sim.New(seed)
	}
	r.engine.Reset(seed)
	return r.engine
}

// Discard lets the next run write over a history.
func (r *Recycler) Discard(h *history.History) {
	if r != nil && h != nil {
		r.spare = h
	}
}

// Close frees the coroutines.
func (r *Recycler) Close() {
	if r.engine != nil {
		r.engine.Close()
	}
}
