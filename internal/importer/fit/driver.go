package fit

import (
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
)

const maxEvents = 20_000

// A driver makes the events of a scenario while it is replayed. Wherever the log
// shows demand or a size, it looks at what the replay has by then, and adds an
// event only for the difference. So what follows from earlier causes, such as the
// pods of VMs that a scale-up removed, is not taken for a cause itself.
type driver struct {
	*trial
	world  *replay.World
	events []scenarios.Event
	// unready and kept count, for each pool, the nodes that are now NotReady, and that other pods
	// than its stand-in hold.
	unready, kept []int
	// unexplained counts the crashes that the model could have had by itself, and did not.
	unexplained int
}

func (t *trial) drive(world *replay.World) *driver {
	d := &driver{trial: t, world: world, unready: make([]int, len(t.Pools)), kept: make([]int, len(t.Pools))}
	for i := range t.Pools {
		d.planBounds(i)
		d.planResizes(i)
	}
	d.planRestarts()
	d.planLostNodes()
	d.planUnhealthy()
	if t.in.OwnWorkloads {
		return d
	}
	for i := range t.Pools {
		d.planUndrainable(i)
		d.planUnneeded(i)
	}
	d.planPending()
	return d
}

func (d *driver) at(at time.Duration, act func()) { d.world.Engine.At(second(at), tick.Input, act) }

func (d *driver) state(pool int) history.PoolState { return *d.world.History.Sample(pool) }

// add makes the event happen now.
func (d *driver) add(e scenarios.Event, pool int, note string) {
	if len(d.events) == maxEvents {
		return
	}
	if e.At = d.world.Engine.Now(); pool != history.NoPool && len(d.Pools) > 1 {
		e.Pool = d.s.Pools[pool].Name
	}
	d.notes[fmt.Sprintf("events[%d]", len(d.events))] = note
	d.events, d.complexity = append(d.events, e), d.complexity+eventCost
	d.world.Apply(&e)
}
