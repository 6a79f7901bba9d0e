// Package search hunts for violations among generated scenarios, and shrinks what it finds.
package search

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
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
	Workers    int
	// Done counts the runs that have ended, for a progress bar.
	Done atomic.Int64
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
	parallel.Each(context.WithoutCancel(ctx), x.Workers, len(r.Found), func(_, i int) { x.shrink(shrinking, &r.Found[i]) })
	return r, err
}

// Count is Run without the shrinking: its findings have no scenario.
func (x *Search) Count(ctx context.Context) (*Report, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	tallies := make([]tally, x.Workers)
	parallel.Each(ctx, x.Workers, x.Shard.Size(x.Runs), func(worker, i int) {
		run := x.Shard.run(i)
		s := x.Space.Scenario(x.Seed, run)
		h, verdict, err := judge(s, &tallies[worker].recycler)
		if err != nil {
			tallies[worker].err = fmt.Errorf("run %d cannot be replayed: %w\nIts scenario:\n%s", run, err, s.YAML())
			stop(err)
			return
		}
		tallies[worker].add(run, s, h, verdict, x.Invariants)
		x.Done.Add(1)
	})

	r := &Report{
		Shard: x.part(), Release: x.Space.Release(), Seed: x.Seed, Invariants: x.judged(),
		Planned: x.Shard.Size(x.Runs), Found: []Finding{},
	}
	var reached history.Branches
	var err error
	for i := range tallies {
		tallies[i].recycler.Close()
		r.add(&tallies[i].Report)
		reached.Add(tallies[i].reached)
		err = cmp.Or(err, tallies[i].err)
	}
	r.Unreached = append([]string{}, reached.Missing()...)
	r.sort()
	return r, err
}

// judged returns the invariants that were asked for, but not those that the scenario turns off.
func (x *Search) judged() []scenarios.Invariant {
	return slices.DeleteFunc(scenarios.Invariants(), func(i scenarios.Invariant) bool {
		return !x.Space.Judges(i) || len(x.Invariants) > 0 && !slices.Contains(x.Invariants, i)
	})
}

// judge replays a scenario. A panic of the model comes back as an error, so that it
// costs a long search none of its findings.
func judge(s *scenarios.Scenario, recycler *replay.Recycler) (h *history.History, v check.Verdict, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the simulator has a fault: %v\n%s", p, debug.Stack())
		}
	}()
	if h, err = replay.Run(s, replay.Options{Recycler: recycler}); err != nil {
		return nil, v, err
	}
	return h, check.JudgeInvariants(s, h), nil
}

// tally is what one worker has seen.
type tally struct {
	Report
	reached  history.Branches
	err      error
	recycler replay.Recycler
}

func (t *tally) add(run int, s *scenarios.Scenario, h *history.History, v check.Verdict, only []scenarios.Invariant) {
	t.Runs++
	t.Totals.add(totalsOf(v.Scores))
	t.reached.Add(h.Reached)
	kinds := Kinds(h, v, only)
	if len(kinds) > 0 {
		t.Broke++
	}
	for _, kind := range kinds {
		t.addFinding(Finding{Kind: kind, Runs: 1, FirstRun: run, ExampleRun: run, ExampleCost: cost(s)})
	}
}
