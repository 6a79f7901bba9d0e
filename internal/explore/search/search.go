package search

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Search is a hunt for violations. Its report does not depend on Workers.
type Search struct {
	Space *Space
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
		Shard: x.part(), Release: x.Space.base.Autoscaler.Release, Seed: x.Seed, Invariants: x.sought(),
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

// sought returns the invariants that were asked for, less those that the scenario turns off.
func (x *Search) sought() []scenarios.Invariant {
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
	return h, check.Judge(s, h), nil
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

// costOfAssumption outweighs all else that a drawn scenario can have in it.
const costOfAssumption = 100

// cost ranks scenarios as examples. The best has little in it, and above all does not
// rest on a limit of Azure's or on a guess about it.
func cost(s *scenarios.Scenario) int {
	n := len(s.Pools) + 3*len(s.Faults)
	for i := range s.Events {
		switch s.Events[i].Do {
		case scenarios.DoScale:
			n++
		case scenarios.DoSetCapacity: // not every cluster has a second writer
			n += 4
		default:
			n += 2
		}
	}
	az, usual := s.Azure, scenarios.New().Azure
	az.CreateTime, az.DeleteTime, az.CallTime, az.Client = usual.CreateTime, usual.DeleteTime, usual.CallTime, usual.Client
	if az != usual {
		n += costOfAssumption
	}
	return n
}

// Kinds returns the distinct kinds among the violations of the given invariants, or of all.
func Kinds(h *history.History, v check.Verdict, only []scenarios.Invariant) []Kind {
	var kinds []Kind
	for _, violation := range v.Violations {
		if len(only) > 0 && !slices.Contains(only, violation.Invariant) {
			continue
		}
		if kind := (Kind{violation.Invariant, check.Cause(h, violation)}); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// shrink gives a finding its scenario, which keeps all that the search was given.
func (x *Search) shrink(ctx context.Context, f *Finding) {
	kinds := []Kind{f.Kind}
	s := Shrink(ctx, x.Space.Scenario(x.Seed, f.ExampleRun), ShrinkOptions{
		Replays: DefaultReplays,
		Keeps:   func(s *scenarios.Scenario) bool { return shows(s, kinds) },
		space:   x.Space,
	})
	s.Name = f.name()
	f.Message = seal(s, f.Kind)
	f.Faults, f.Events, f.Scenario = len(s.Faults), len(s.Events), string(s.YAML())
}

// shows reports whether a replay of s has a violation of each kind.
func shows(s *scenarios.Scenario, kinds []Kind) bool {
	h, v, err := judge(s, nil)
	if err != nil {
		return false
	}
	has := Kinds(h, v, nil)
	return !slices.ContainsFunc(kinds, func(k Kind) bool { return !slices.Contains(has, k) })
}

// seal makes a regression test of a scenario that shows the kind: it expects what it
// breaks. It returns what the violation says.
func seal(s *scenarios.Scenario, kind Kind) string {
	h, v, _ := judge(s, nil) // it has been replayed before
	s.Expect = &scenarios.Expect{Violates: v.Broken()}
	i := slices.IndexFunc(v.Violations, func(v check.Violation) bool {
		return Kind{v.Invariant, check.Cause(h, v)} == kind
	})
	return check.Message(h, v.Violations[i])
}

// Smallest shrinks a scenario to one that breaks the same invariants for the same
// causes, and expects that. Given invariants, it keeps only those. It returns nil if
// none is broken.
func Smallest(ctx context.Context, s *scenarios.Scenario, only []scenarios.Invariant) (*scenarios.Scenario, error) {
	h, v, err := judge(s, nil)
	if err != nil {
		return nil, err
	}
	// One cause for each invariant, so that a pool with another can go.
	var kinds []Kind
	for _, kind := range Kinds(h, v, only) {
		if !slices.ContainsFunc(kinds, func(k Kind) bool { return k.Invariant == kind.Invariant }) {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 0 {
		return nil, nil
	}
	s = Shrink(ctx, s, ShrinkOptions{Replays: DefaultReplays, Keeps: func(s *scenarios.Scenario) bool { return shows(s, kinds) }})
	s.About = "" // it told of the figures that were there
	seal(s, kinds[0])
	return s, nil
}
