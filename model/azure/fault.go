package azure

import (
	"slices"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// A fault is one of the scenario's, with its state in this run.
type fault struct {
	targeted *azureapi.Failure // the last answer of failureOf
	*scenarios.Fault
	ref     history.Ref
	pool    int // history.NoPool for all
	until   time.Duration
	ids     []int32 // ascending
	failure *azureapi.Failure
	after   timer
	random  sim.Rand
	spent   bool        // it has fired as often as it may
	span    history.Ref // the Blind or Barred span that it has opened
}

func (c *Cloud) inject(s *scenarios.Scenario) {
	for api := range c.faults {
		for i := range s.Faults {
			if spec := &s.Faults[i]; string(spec.API) == history.API(api).String() {
				c.faults[api] = append(c.faults[api], c.newFault(s, i, c.faults[api]))
			}
		}
	}
}

func (c *Cloud) newFault(s *scenarios.Scenario, index int, earlier []*fault) *fault {
	spec := &s.Faults[index]
	f := &fault{
		Fault: spec, ref: history.FaultRef(index), pool: history.NoPool, until: sim.Never,
		ids: ascending(spec.IDs), failure: failureOf(spec),
	}
	if spec.Pool != "" {
		f.pool = s.PoolIndex(spec.Pool)
	}
	if spec.After != nil {
		f.after.Range = *spec.After
	}
	if spec.Probability < scenarios.Always || f.after.Min < f.after.Max {
		name := f.streamName(earlier)
		f.random, f.after = c.engine.Rand("probability", name), newTimer(c.engine, f.after.Range, "after", name)
	}
	if f.bars() {
		c.engine.At(spec.From, tick.World, func() {
			if !f.spent {
				f.span = c.history.OpenSpan(history.Barred, f.pool, f.ref)
			}
		})
	}
	if spec.Until > 0 {
		f.until = spec.Until
		c.engine.At(f.until, tick.World, func() { c.history.CloseSpan(&f.span) })
	}
	if spec.Effect == scenarios.Stale {
		for pool := range c.sets {
			if set := &c.sets[pool]; f.covers(pool) && set.past == nil {
				set.published, set.past = set.summary(), &past{engine: c.engine, history: c.history}
			}
		}
	}
	return f
}

// streamName does not depend on the fault's place in the scenario, so that its
// draws stay the same when a fault of another kind is dropped.
func (f *fault) streamName(earlier []*fault) string {
	if f.Name != "" {
		return f.Name
	}
	alike := 0
	for _, other := range earlier {
		if other.Effect == f.Effect {
			alike++
		}
	}
	return string(f.API) + " " + string(f.Effect) + " " + strconv.Itoa(alike)
}

func (f *fault) covers(pool int) bool { return f.pool == history.NoPool || f.pool == pool }

// appliesAt reports whether the fault is on for a request that it covers. It makes
// a random draw, so ask once for each request.
func (f *fault) appliesAt(now time.Duration) bool {
	if inWindow := f.From <= now && now < f.until; !inWindow || f.spent {
		return false
	}
	return f.Probability >= scenarios.Always || f.random.Int64N(int64(scenarios.Always)) < int64(f.Probability)
}

func (f *fault) names(id int32) bool {
	_, found := slices.BinarySearch(f.ids, id)
	return found
}

// selects reports whether the fault is meant for a write that removes these VMs.
func (f *fault) selects(removes []int32) bool {
	if len(f.ids) > 0 {
		return slices.ContainsFunc(removes, f.names)
	}
	return f.Leaves != scenarios.LeavesSurvivors || len(removes) > 0
}

// match returns the first fault that matches a request, or nil.
func (c *Cloud) match(api history.API, pool int, removes []int32) *fault {
	for _, f := range c.faults[api] {
		if f.covers(pool) && f.selects(removes) && f.appliesAt(c.engine.Now()) {
			return f
		}
	}
	return nil
}

// fire counts a request that the fault has changed.
func (c *Cloud) fire(f *fault) {
	if c.history.Fire(int(f.ref.Index)) == f.Times {
		f.spent = true
		c.history.CloseSpan(&f.span)
	}
}

// takes returns how long an operation takes under the fault.
func (f *fault) takes(usual time.Duration) time.Duration {
	switch {
	case f.Effect == scenarios.Hang:
		return sim.Never
	case f.After == nil:
		return usual
	default:
		return f.after.draw()
	}
}

// split parts ascending ids into those that the fault affects, and the rest.
func (f *fault) split(ids []int32) (hit, rest []int32) {
	if len(f.ids) > 0 {
		for _, id := range ids {
			if f.names(id) {
				hit = append(hit, id)
			} else {
				rest = append(rest, id)
			}
		}
		return hit, rest
	}
	if spared := len(ids) - f.Count; f.Count > 0 && spared > 0 {
		return ids[spared:], ids[:spared]
	}
	return ids, nil
}
