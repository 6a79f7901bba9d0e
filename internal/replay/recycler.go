package replay

import (
	"github.com/azscalesim/azscalesim/internal/arena"
	"github.com/azscalesim/azscalesim/sim"
)

// A Recycler lets one run after another use the same memory and coroutines, so
// each run is the end of the last one's history. Its zero value is ready. Close
// it after the last run.
type Recycler struct {
	memory arena.Arena
	engine *sim.Engine
}

// next returns what a new run starts with. A nil Recycler recycles nothing.
func (r *Recycler) next(seed uint64) (*sim.Engine, *arena.Arena) {
	if r == nil {
		return sim.New(seed), nil
	}
	if r.engine == nil {
		r.engine = sim.New(seed)
	}
	r.engine.Reset(seed)
	r.memory.Reset()
	return r.engine, &r.memory
}

// Close frees the coroutines.
func (r *Recycler) Close() {
	if r.engine != nil {
		r.engine.Close()
	}
}
