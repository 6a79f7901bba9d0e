package audit

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// depth is how many timings of each incident, and swings of demand, are tried on a pool.
type depth struct{ timings, swings int }

var (
	usualDepth = depth{timings: 5, swings: 40}
	// fullDepth settles whether a difference between two sides is more than luck.
	fullDepth = depth{timings: 40, swings: 160}
)

// side is a cluster to audit.
type side struct {
	given *scenarios.Scenario
	// base is the same with the sizes that hazards are tried at, and pools are those that they are tried on.
	base  *scenarios.Scenario
	pools []int
	// other is the scenario that it is compared with, or nil.
	other *scenarios.Scenario
	// skipsGiven leaves out the run of the scenario's own events.
	skipsGiven bool

	// done keeps each batch by its batchKey, and runs counts the simulations in them.
	done sync.Map
	runs atomic.Int64
}

// batchKey names the runs of a hazard, or with none the swings.
type batchKey struct {
	hazard *known
	depth  depth
}

// batch returns the runs of a hazard, or with nil those that have no fault.
func (d *side) batch(k *known, depth depth) (b batch) {
	if kept, ok := d.done.Load(batchKey{k, depth}); ok {
		return kept.(batch)
	}
	if k == nil {
		b = d.faultFree(depth.swings)
	} else {
		b = d.incident(k, depth.timings)
	}
	d.done.Store(batchKey{k, depth}, b)
	d.runs.Add(int64(b.runs))
	return b
}

// newSide prepares a scenario. If it is to be compared with another, each pool that the two share
// gets the same size and bounds in both, so that they meet the same demand.
func newSide(s, other *scenarios.Scenario) *side {
	given := s.Clone()
	given.Expect, given.Variants = nil, nil
	d := &side{given: given, base: stress.Condensed(given), other: other}
	d.base.Imported = nil
	changed := map[int]bool{}
	for i := range d.base.Pools {
		if p := &d.base.Pools[i]; other != nil {
			twin := twinOf(s, i, other)
			changed[i] = twin == nil || !reflect.DeepEqual(p, twin)
			if twin != nil && max(p.Min, twin.Min) <= min(p.Max, twin.Max) {
				p.Min, p.Max = max(p.Min, twin.Min), min(p.Max, twin.Max)
				p.VMs = min(max(p.VMs, twin.VMs, p.Min), p.Max)
			}
		}
	}
	d.pools = poolsToTry(d.base, changed)
	return d
}

// twinOf returns the other scenario's pool of that name. A pool that was renamed is told by its place.
func twinOf(s *scenarios.Scenario, pool int, other *scenarios.Scenario) *scenarios.Pool {
	if i := other.PoolIndex(s.Pools[pool].Name); i >= 0 {
		return &other.Pools[i]
	}
	if pool < len(other.Pools) && s.PoolIndex(other.Pools[pool].Name) < 0 {
		return &other.Pools[pool]
	}
	return nil
}

// poolsToTry returns the largest pool of each kind that can scale, and each that has changed.
func poolsToTry(s *scenarios.Scenario, changed map[int]bool) (pools []int) {
	type kindOfPool struct{ spot, deallocates, hasMin, hasOptions bool }
	order := make([]int, len(s.Pools))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.Pools[b].VMs, s.Pools[a].VMs), cmp.Compare(s.Pools[b].Max, s.Pools[a].Max))
	})
	seen := map[kindOfPool]bool{}
	for _, i := range order {
		p := &s.Pools[i]
		k := kindOfPool{p.Spot, p.Deallocates(), p.Min > 0, p.TemplateTags().UnneededTime != nil}
		if p.Max > p.Min && (!seen[k] || changed[i]) {
			pools, seen[k] = append(pools, i), true
		}
	}
	return pools
}

// run is what is kept of a simulation in which something went wrong.
type run struct {
	scenario   *scenarios.Scenario
	when       string
	troubles   []trouble
	needs      needs
	likelihood Likelihood
}

// batch is the runs for one hazard, or with no fault for all.
type batch struct {
	bad  []run
	runs int
	err  error
	// unreported says that its faults are from no real incident.
	unreported bool
}

// try adds the run of a stress, and of the one that it suggests.
func (b *batch) try(x stress.Stress, on *scenarios.Scenario) {
	s := x.On(on)
	t, h, err := trial.Once(s)
	if err != nil {
		b.err = cmp.Or(b.err, fmt.Errorf("%s: %w", x.When, err))
		return
	}
	if b.runs++; t.Bad() {
		n := needsOf(s, h)
		b.bad = append(b.bad, run{s, x.When, troublesOf(t, h), n, n.likelihood(!b.unreported)})
	}
	for _, next := range x.Aim(h) {
		b.try(next, on)
	}
}

// faultFree tries swings of demand on the pools, and on the cluster's own workloads.
func (d *side) faultFree(swings int) (b batch) {
	own := stress.Condensed(d.given)
	for _, x := range stress.OwnDemand(own) {
		b.try(x, own)
	}
	for _, pool := range d.pools {
		for _, x := range stress.Swings(d.base, pool, swings) {
			b.try(x.AsLongAs(d.other), d.base)
		}
	}
	return b
}

func (d *side) incident(k *known, timings int) (b batch) {
	b.unreported = !k.reported
	for _, pool := range d.pools {
		if k.HasPlainPods() && k.Suits(&d.base.Pools[pool]) {
			for _, x := range k.On(d.base, pool, timings) {
				b.try(x.AsLongAs(d.other), d.base)
			}
		}
	}
	return b
}

func (d *side) audit(ctx context.Context, progress *Progress) (*Audit, error) {
	all, err := knownHazards()
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(slices.Clone(all), func(k *known) bool { return !k.appliesTo(d.given) })
	return d.try(ctx, all, usualDepth, progress)
}

// try runs the known hazards, the swings, and the scenario as it is given.
func (d *side) try(ctx context.Context, hazards []*known, depth depth, progress *Progress) (*Audit, error) {
	const shared = 2
	progress.Total.Add(int64(shared + len(hazards)))
	batches, err := parallel.Map(ctx, shared+len(hazards), func(i int) (b batch, _ error) {
		defer progress.Done.Add(1)
		switch i {
		case 0:
			return d.batch(nil, depth), nil
		case 1:
			if len(d.given.Events)+len(d.given.Faults) > 0 && !d.skipsGiven {
				b.try(stress.AsGiven(), d.given)
			}
			return b, b.err
		}
		return d.batch(hazards[i-shared], depth), nil
	})
	if err != nil {
		return nil, err
	}
	a := &Audit{Scenario: d.given}
	for _, b := range batches {
		if a.Runs += b.runs; b.err != nil {
			first, _, _ := strings.Cut(b.err.Error(), "\n")
			if text := "Not tried " + first + "."; !slices.Contains(a.Untried, text) {
				a.Untried = append(a.Untried, text)
			}
		}
	}
	own := slices.Concat(batches[0].bad, batches[1].bad)
	for i, k := range hazards {
		h := &Hazard{Name: k.Name, About: k.About, Needs: k.needs.String(), known: k}
		for _, r := range batches[shared+i].bad {
			h.add(r, k.find(r.troubles))
		}
		for _, r := range own {
			if len(k.needs.faults) == 0 || len(r.needs.faults) > 0 {
				h.add(r, k.find(r.troubles))
			}
		}
		a.Hazards = append(a.Hazards, h)
	}
	for _, r := range own {
		a.addOthers(r, nil)
	}
	for i, b := range batches[shared:] {
		for _, r := range b.bad {
			a.addOthers(r, hazards[i])
		}
	}
	for _, h := range a.Hazards {
		h.simplify()
	}
	a.rank()
	return a, nil
}

// addOthers makes a hazard of each cause in a run that no known hazard accounts for.
func (a *Audit) addOthers(r run, from *known) {
	seen := map[explain.Cause]bool{}
	for _, t := range r.troubles {
		// An incident's faults bring waiting of their own, but a loss must never pass unnamed.
		counts := from == nil || t.kind == kind(check.BusyVMsLost)
		accounts := func(h *Hazard) bool {
			return h.known != nil && h.Exposed() && h.Likelihood <= r.likelihood &&
				slices.ContainsFunc(h.tallies, func(w tally) bool {
					return w.cause == t.cause && w.kind.rank() <= t.kind.rank()
				})
		}
		if !counts || seen[t.cause] || t.kind.rank() == len(measures) || slices.ContainsFunc(a.Hazards, accounts) {
			continue
		}
		seen[t.cause] = true
		name := strings.ToLower(strings.ReplaceAll(string(t.cause), " ", "-"))
		h := a.Hazard(name)
		if h == nil {
			h = &Hazard{Name: name, from: from}
			a.Hazards = append(a.Hazards, h)
		}
		h.add(r, slices.DeleteFunc(slices.Clone(r.troubles), func(o trouble) bool { return o.cause != t.cause }))
	}
}

// add takes in the troubles of a run that are the hazard's.
func (h *Hazard) add(r run, troubles []trouble) {
	if len(troubles) == 0 {
		return
	}
	for _, t := range slices.CompactFunc(slices.Clone(troubles), func(a, b trouble) bool { return a.kind == b.kind }) {
		i := slices.IndexFunc(h.tallies, func(w tally) bool { return w.kind == t.kind })
		if i < 0 {
			i, h.tallies = len(h.tallies), append(h.tallies, tally{trouble: t})
		}
		sum := &h.tallies[i]
		sum.runs, sum.total = sum.runs+1, sum.total+t.amount
		if t.amount > sum.amount {
			sum.trouble = t
		}
	}
	slices.SortStableFunc(h.tallies, graverTallyFirst)
	if h.Exposed() && graverFirst(troubles[0], h.shown[0]) >= 0 {
		return
	}
	h.Scenario, h.When, h.shown, h.Pool = r.scenario, r.when, troubles, ""
	h.Needs, h.Likelihood, h.assumed = r.needs.String(), r.likelihood, r.needs.assumed
	if pool := troubles[0].pool; pool != history.NoPool {
		h.Pool = r.scenario.Pools[pool].Name
	}
}
