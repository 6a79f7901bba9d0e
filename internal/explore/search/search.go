// Package search hunts for violations among generated scenarios, and shrinks what it finds.
package search

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Search is a hunt for violations. Its report does not depend on Workers.
type Search struct {
	Space *generate.Space
	Seed  uint64
	// Runs counts the runs of all shards together.
	Runs  int
	Shard Shard
	// Invariants are those to report; none means all.
	Invariants []scenarios.Invariant
	// Method is Guided if it is empty. An Exhaustive search has Bounds in place of Seed and Runs.
	Method Method
	Bounds generate.Bounds
	// Edit changes the settings of each replay, so that a test can plant a fault.
	Edit func(*release.Settings)
	// Excuses, if set, reports whether a violation is not to count as a finding.
	Excuses func(*scenarios.Scenario, *history.History, check.Violation) bool
	Workers int
	// Done counts the Parts of the work that have ended, for a progress bar.
	Done, Parts atomic.Int64
}

// Run does the search, and shrinks an example of each finding. If ctx ends, or a run
// cannot be replayed, it still reports on the runs that were done.
func (x *Search) Run(ctx context.Context) (*Report, error) {
	r, err := x.Count(ctx)
	// Whoever stops a search still wants to read its findings, but will not wait long.
	const grace = 5 * time.Second
	shrinking, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, giveUp) })()
	parallel.Each(context.WithoutCancel(ctx), x.Workers, len(r.Found),
		func(_, i int) { x.shrink(shrinking, &r.Found[i]) })
	r.sort()
	return r, err
}

// Count is Run without the shrinking: its findings have no scenario.
func (x *Search) Count(ctx context.Context) (*Report, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var failure error
	var once sync.Once
	workers := make([]worker, x.Workers)
	for i := range workers {
		workers[i] = worker{search: x, options: x.options(), fail: func(err error) {
			once.Do(func() { failure = err })
			stop()
		}}
		defer workers[i].options.Recycler.Close()
	}
	r := &Report{
		Shard: x.part(), Release: x.Space.Release(), Seed: x.Seed, Method: cmp.Or(x.Method, Guided),
		Invariants: x.judged(), Found: []Finding{},
	}
	switch r.Method {
	case Guided:
		r.Planned = x.guided(ctx, workers)
	case Blind:
		r.Planned = x.blind(ctx, workers)
	case Exhaustive:
		// How many worlds there are shows only at the end, so Planned is a lower bound until then.
		r.Bounds, r.Planned = x.Space.Describe(x.Bounds), x.exhaust(ctx, workers)
		for i := range workers {
			r.Planned += workers[i].Runs
		}
	}
	var reached history.Branches
	for i := range workers {
		r.add(&workers[i].Report)
		reached.Add(workers[i].reached)
	}
	r.Unreached = append([]string{}, reached.Missing()...)
	r.sort()
	return r, failure
}

// options are for one replay after another. Close their Recycler after the last.
func (x *Search) options() replay.Options {
	return replay.Options{Recycler: new(replay.Recycler), Edit: x.Edit, Checked: x.Space.Settings()}
}

// blind returns how many runs the shard has.
func (x *Search) blind(ctx context.Context, workers []worker) (planned int) {
	planned = x.Shard.size(x.Runs)
	x.Parts.Store(int64(planned))
	parallel.Each(ctx, len(workers), planned, func(worker, i int) {
		run := x.Shard.nth(i)
		w := &workers[worker]
		w.options.Recycler.Discard(w.play(run, x.Space.Scenario(x.Seed, run), true).history)
		x.Done.Add(1)
	})
	return planned
}

// judged returns the invariants that were asked for, but not those that the scenario turns off.
func (x *Search) judged() []scenarios.Invariant {
	return slices.DeleteFunc(scenarios.Invariants(), func(i scenarios.Invariant) bool {
		return !x.Space.Judges(i) || len(x.Invariants) > 0 && !slices.Contains(x.Invariants, i)
	})
}
