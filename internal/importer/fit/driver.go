package fit

import (
	"fmt"
	"slices"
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
	world    *replay.World
	events   []scenarios.Event
	replicas []int
	// unready counts, for each pool, the nodes that are NotReady now.
	unready []int
}

func (t *trial) steer(world *replay.World) *driver {
	d := &driver{trial: t, world: world, unready: make([]int, len(t.pools))}
	d.planRestarts()
	for i := range t.pools {
		d.planResizes(i)
	}
	if t.in.OwnWorkloads {
		return d
	}
	for i := range t.pools {
		d.replicas = append(d.replicas, t.s.Workloads[i].Replicas)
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
	e.At = d.world.Engine.Now()
	if pool != history.NoPool && len(d.pools) > 1 {
		if name := d.s.Pools[pool].Name; e.Do == scenarios.DoScale {
			e.Workload = name
		} else {
			e.Pool = name
		}
	}
	d.notes[fmt.Sprintf("events[%d]", len(d.events))] = note
	d.events, d.complexity = append(d.events, e), d.complexity+eventCost
	d.world.Apply(&e)
}

func (d *driver) planRestarts() {
	const longestDelay = 6 * time.Minute // of the kubelet's
	for _, at := range d.starts {
		if second(at) == 0 {
			continue
		}
		d.at(at, func() {
			exits := d.world.History.Exits
			crashed := len(exits) > 0 && exits[len(exits)-1].Reason != history.Restarted && at-exits[len(exits)-1].At < longestDelay
			if !crashed || pick(d.trial, question{"restart", 0, at}, false, true) {
				// The log's line comes after the lease was acquired, so no wait for it is left.
				restart := scenarios.Event{Do: scenarios.DoRestart, SamePod: true}
				d.add(restart, history.NoPool, fmt.Sprintf("From the log: the process starts again at %s.", d.clock(at)))
			}
		})
	}
}

// planResizes asks, of each new size that the replay's Azure does not have, whether someone else set it.
func (d *driver) planResizes(pool int) {
	p := &d.pools[pool]
	for _, r := range p.renewals {
		if r.From == r.Size || r.Size < 0 || r.At < d.from+sameLoop {
			continue
		}
		// The size comes from the last list, or from the one before if it was read just ahead of that.
		lists := between(d.reloads, -forever, r.At+sameLoop)
		listed, before := r.At, r.At-time.Minute
		if n := len(lists); n > 0 && !d.s.Pools[pool].Spot {
			if listed = min(listed, lists[n-1].At); n > 1 {
				before = lists[n-2].At
			}
		}
		if slices.ContainsFunc(p.puts, func(c call) bool { return listed <= c.at && c.at < r.At }) {
			continue
		}
		const never = -1
		gap := listed - before
		options := []time.Duration{never, listed, listed - gap/4, listed - gap/2, listed - gap*3/4, before + time.Second, before, before - gap/2}
		cost := outsideCost
		if d.quietBefore(p, r.At) { // then nothing else can have done it
			options[0], options[3], cost = options[3], options[0], 0
		}
		at := pick(d.trial, question{"resize", pool, r.At}, options...)
		if at == never {
			continue
		}
		d.at(at, func() {
			if int(d.state(pool).Capacity) != r.Size {
				d.complexity += cost
				d.add(scenarios.Event{Do: scenarios.DoSetCapacity, Capacity: r.Size}, pool,
					fmt.Sprintf("Guess: someone else resized it, or else Azure gave a wrong answer. The size is %d at %s, which no call of the autoscaler's explains.", r.Size, d.clock(r.At)))
			}
		})
	}
}

// quietBefore reports whether the autoscaler had long left the pool alone.
func (d *driver) quietBefore(p *poolActivity, at time.Duration) bool {
	const long = 15 * time.Minute
	recent := func(c call) bool { return c.at <= at && (c.at+c.took > at-long || c.ending == unseen) }
	return (d.atStart || at > d.from+2*time.Minute) && !slices.ContainsFunc(p.puts, recent) && !slices.ContainsFunc(p.deletes, recent)
}
