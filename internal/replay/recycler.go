package replay

import (
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// A Recycler lets one run after another use the same coroutines, which are slow
// to make. Its zero value is ready. Close it after the last run.
type Recycler struct {
	engine *sim.Engine
	// lengths are those of the last run's history. The next one begins with as much room.
	lengths history.Lengths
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

// Close frees the coroutines.
func (r *Recycler) Close() {
	if r.engine != nil {
		r.engine.Close()
	}
}
