package fit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A resize is a size from Azure that differs from the believed one. Azure gave it at listed, and
// the one before at before.
type resize struct {
	evidence.Renewal
	listed, before time.Duration
}

func (t *trial) resizes(pool int) (all []resize) {
	p := &t.Pools[pool]
	for _, r := range p.Renewals {
		if r.From == r.To || r.To < 0 || r.At < t.From+sameLoop {
			continue
		}
		// The size comes from the last list, or from the one before if it was read just ahead of that.
		c := resize{r, r.At, r.At - time.Minute}
		if n := evidence.Index(t.Reloads, r.At+sameLoop); n > 0 && !t.s.Pools[pool].Spot {
			if c.listed = min(r.At, t.Reloads[n-1].At); n > 1 {
				c.before = t.Reloads[n-2].At
			}
		}
		if len(evidence.Between(p.Puts, c.listed, r.At)) == 0 {
			all = append(all, c)
		}
	}
	return all
}

// proposeWrongReads asks, of each size that nothing of the autoscaler's explains, whether Azure was wrong.
func (t *trial) proposeWrongReads(pool int) {
	p := &t.Pools[pool]
	for _, r := range t.resizes(pool) {
		if r.From < 0 {
			continue
		}
		q, size := question{"wrong read", pool, r.At}, fmt.Sprintf("the size of %d at %s", r.To, t.Clock(r.At))
		options := []cause[bool]{{false, size + " is real"}, {true, size + " was a wrong answer of Azure's"}}
		if r.To == 0 && !t.s.Pools[pool].Spot && t.quietBefore(p, r.At) { // few people empty a pool that the autoscaler runs
			slices.Reverse(options)
		}
		if !pickCause(t, q, options...).value {
			continue
		}
		f := scenarios.NewFault(scenarios.ListScaleSets, scenarios.Wrong)
		if t.s.Pools[pool].Spot && t.settings.SpotSizeFromGet {
			f.API = scenarios.GetScaleSet
		}
		f.From, f.Until, f.Capacity = second(r.listed), second(r.listed)+time.Second, r.To
		for _, later := range evidence.Between(p.Renewals, r.At+1, forever) { // it may be given again
			if later.To != r.To || later.From != r.To {
				break
			}
			f.Until = second(later.At) + time.Second
		}
		t.complexity += outsideCost
		t.addFault(f, pool, "Guess: "+size+" fits the log best as a wrong answer.")
		t.wrongReads[q] = true
	}
}

// planResizes asks, of each new size that the replay's Azure does not have, who else set it.
func (d *driver) planResizes(pool int) {
	for _, r := range d.resizes(pool) {
		if d.wrongReads[question{"wrong read", pool, r.At}] {
			continue
		}
		const never = -1
		gap := r.listed - r.before
		options := []time.Duration{
			never, r.listed, r.listed - gap/4, r.listed - gap/2, r.listed - gap*3/4, r.before + time.Second, r.before, r.before - gap/2,
		}
		cost := outsideCost
		if d.quietBefore(&d.Pools[pool], r.At) { // then nothing else can have done it
			options[0], options[3], cost = options[3], options[0], 0
		}
		// Pods that lose their nodes wait at once, and a delete takes its time.
		for i := d.LoopAt(r.before); r.To < r.From && i < len(d.Loops) && d.Loops[i].At <= r.At; i++ {
			if d.Loops[i].Waiting() && (i == 0 || !d.Loops[i-1].Waiting()) {
				options = slices.Insert(options, 1, d.madeAt(i), d.madeAt(i)-d.s.Azure.DeleteTime.Min)
			}
		}
		if at := pick(d.trial, question{"resize", pool, r.At}, options...); at != never {
			d.at(at, func() {
				if by := r.To - int(d.state(pool).Capacity); by != 0 {
					d.complexity += cost
					d.resize(pool, by, fmt.Sprintf("The size is %d at %s, which no call of the autoscaler's explains.",
						r.To, d.Clock(r.At)))
				}
			})
		}
	}
}

// resize takes VMs that leave a Spot pool to be evicted.
func (d *driver) resize(pool, by int, why string) {
	if by < 0 && d.s.Pools[pool].Spot {
		d.add(scenarios.Event{Do: scenarios.DoEvict, Count: -by}, pool,
			"Guess: Azure evicted them, as they are Spot VMs. "+why)
		return
	}
	capacity := max(0, int(d.state(pool).Capacity)+by)
	d.add(scenarios.Event{Do: scenarios.DoSetCapacity, Capacity: capacity}, pool,
		"Guess: someone else resized it. "+why)
}

// quietBefore reports whether the autoscaler had long left the pool alone.
func (t *target) quietBefore(p *evidence.Pool, at time.Duration) bool {
	const long = 15 * time.Minute
	recent := func(c evidence.Call) bool { return c.At+c.Took > at-long || c.Ending == evidence.Unseen }
	since := func(calls []evidence.Call) bool {
		return slices.ContainsFunc(evidence.Between(calls, at-4*long, at), recent)
	}
	return (t.AtStart || at > t.From+2*time.Minute) && !since(p.Puts) && !since(p.Deletes)
}

// A loss is a loop that has more unregistered instances than the last, in which pods begin
// to wait, and that no call explains. The nodes are gone, and the list of VMs is not yet renewed.
type loss struct{ loop, nodes int }

func (t *target) findLosses() (all []loss) {
	for i := 1; i < len(t.Loops); i++ {
		l, before := &t.Loops[i], &t.Loops[i-1]
		if l.Unregistered <= before.Unregistered || !l.Waiting() || before.Blind() {
			continue
		}
		if asked := t.sinceIncreases(l.At+sameLoop+1, 1); len(asked) == 0 || asked[0] < sameLoop ||
			asked[0] > 2*t.Period() {
			all = append(all, loss{i, l.Unregistered - before.Unregistered})
		}
	}
	return all
}

// planLostNodes asks from which pool. The likeliest is the Spot pool that grows next.
func (d *driver) planLostNodes() {
	for _, l := range d.losses {
		at, pools := d.Loops[l.loop].At, []int{history.NoPool}
		for _, pool := range d.byNextIncrease(at) {
			if p := &d.Pools[pool]; d.s.Pools[pool].Spot && d.quietBefore(p, at-sameLoop) &&
				pools[0] == history.NoPool {
				pools = slices.Insert(pools, 0, pool)
			} else if d.s.Pools[pool].Spot {
				pools = append(pools, pool)
			}
		}
		if pool := pick(d.trial, question{"lost nodes", 0, at}, pools...); pool != history.NoPool {
			d.at(d.madeAt(l.loop), func() {
				d.resize(pool, -l.nodes, fmt.Sprintf("At %s pods wait, and %d more instances have no node.",
					d.Clock(at), l.nodes))
			})
		}
	}
}

// byNextIncrease returns the pools in the order in which they grow from an instant on.
func (t *target) byNextIncrease(at time.Duration) []int {
	pools, next := make([]int, len(t.Pools)), make([]time.Duration, len(t.Pools))
	for i := range pools {
		pools[i], next[i] = i, forever
		if later := evidence.Between(t.Pools[i].Increases, at-sameLoop, forever); len(later) > 0 {
			next[i] = later[0].At
		}
	}
	slices.SortStableFunc(pools, func(a, b int) int { return int(max(-1, min(next[a]-next[b], 1))) })
	return pools
}

// proposeSpot asks whether a pool that lost nodes is one of Spot VMs, if nothing says.
func (t *trial) proposeSpot(pool int) {
	p, path := &t.s.Pools[pool], "pools."+t.s.Pools[pool].Name+".spot"
	if p.Spot || p.Deallocates() || t.stated(path) || t.in.Counted[p.Name] && p.VMSize != "" {
		return
	}
	falls := func(r resize) bool { return r.To < r.From && t.quietBefore(&t.Pools[pool], r.At) }
	if named := strings.Contains(strings.ToLower(p.Name), "spot"); named || len(t.losses) > 0 ||
		slices.ContainsFunc(t.resizes(pool), falls) {
		options := []cause[bool]{
			{false, "pool " + p.Name + " has regular VMs"}, {true, "Azure evicted Spot VMs of pool " + p.Name},
		}
		if named {
			slices.Reverse(options)
		}
		if p.Spot = pickCause(t, question{"spot", pool, always}, options...).value; p.Spot {
			if !named {
				t.complexity += outsideCost
			}
			t.notes[path] = "Guess: from its name, or from nodes that go with no call of the autoscaler's."
		}
	}
}

// proposeEvictionPolicies asks whether a Spot pool's evicted VMs stay, deallocated, which a log shows as nodes
// that are not Ready. Call settle after the replay: it takes the guess back if no VM was evicted.
func (t *trial) proposeEvictionPolicies() (settle func()) {
	var guessed []*scenarios.Pool
	path := func(p *scenarios.Pool) string { return "pools." + p.Name + ".evictionPolicy" }
	for pool := range t.Pools {
		p := &t.s.Pools[pool]
		if !p.Spot || p.EvictionPolicy == scenarios.EvictDeallocate || t.stated(path(p)) || len(t.Unneeded[pool]) == 0 {
			continue
		}
		options := []cause[bool]{
			{true, "Azure evicted and deallocated Spot VMs of pool " + p.Name},
			{false, "nodes of pool " + p.Name + " were NotReady for another reason"},
		}
		if len(t.losses) > 0 || slices.ContainsFunc(t.resizes(pool), func(r resize) bool { return r.To < r.From }) {
			slices.Reverse(options)
		}
		if pickCause(t, question{"eviction policy", pool, always}, options...).value {
			p.EvictionPolicy, guessed = scenarios.EvictDeallocate, append(guessed, p)
		}
	}
	return func() {
		for _, p := range guessed {
			evicts := func(e scenarios.Event) bool {
				return e.Do == scenarios.DoEvict && cmp.Or(e.Pool, p.Name) == p.Name
			}
			if slices.ContainsFunc(t.s.Events, evicts) {
				t.notes[path(p)] = "Guess: its nodes turn NotReady, and their VMs stay."
			} else {
				p.EvictionPolicy = scenarios.EvictDelete
			}
		}
	}
}

// planUnhealthy makes just enough nodes NotReady for as long as the log finds the cluster unhealthy.
func (d *driver) planUnhealthy() {
	var made []int
	for i := range d.Loops {
		switch l := &d.Loops[i]; {
		case l.Unhealthy && (i == 0 || !d.Loops[i-1].Unhealthy):
			if pick(d.trial, question{"unhealthy", 0, l.At}, true, false) {
				d.at(l.At, func() { made = d.makeUnhealthy(l.At) })
			}
		case !l.Unhealthy && i > 0 && d.Loops[i-1].Unhealthy:
			d.at(l.At, func() {
				for pool, n := range made {
					if d.unready[pool] -= n; n > 0 {
						d.add(scenarios.Event{Do: scenarios.DoReady, Count: n}, pool,
							"From the log: the cluster is healthy again at "+d.Clock(l.At)+".")
					}
				}
				made = nil
			})
		}
	}
}

func (d *driver) makeUnhealthy(at time.Duration) []int {
	ready, unready, made := 0, 0, make([]int, len(d.Pools))
	for pool := range d.Pools {
		ready, unready = ready+int(d.state(pool).ReadyNodes), unready+d.unready[pool]
	}
	flags := &d.settings.Flags
	more := max(flags.OKUnreadyCount, (ready+unready)*int(flags.MaxUnreadyPercent/1e6)/100) + 1 - unready
	pools := d.byNextIncrease(at)
	slices.SortStableFunc(pools, func(a, b int) int { return int(d.state(b).ReadyNodes - d.state(a).ReadyNodes) })
	for _, pool := range pools {
		if n := min(more, int(d.state(pool).ReadyNodes)); n > 0 {
			made[pool], d.unready[pool], more = n, d.unready[pool]+n, more-n
			d.add(scenarios.Event{Do: scenarios.DoNotReady, Count: n}, pool,
				"Guess: at "+d.Clock(at)+" the cluster is unhealthy, which takes at least so many nodes.")
		}
	}
	return made
}
