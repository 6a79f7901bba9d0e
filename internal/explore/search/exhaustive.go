package search

import (
	"context"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A root is a world with at most one fault or event. Shards and workers share out the roots.
type root struct {
	*scenarios.Scenario
	// depth is how many more may follow, from since on.
	depth int
	since time.Duration
}

// exhaust replays each world within the bounds once, and numbers it by its root. It
// returns how many of the shard's roots it did not finish.
func (x *Search) exhaust(ctx context.Context, workers []worker) (left int) {
	roots := x.roots(ctx, &workers[0])
	own := x.Shard.size(len(roots))
	x.Parts.Store(int64(own))
	parallel.Each(ctx, len(workers), own, func(worker, i int) {
		n := x.Shard.nth(i)
		if workers[worker].descend(ctx, n, roots[n]); ctx.Err() == nil {
			x.Done.Add(1)
		}
	})
	if ctx.Err() != nil {
		return max(1, own-int(x.Done.Load())) // some roots may not even be listed
	}
	return 0
}

// roots lists the same worlds in every shard. Their replays here are not tallied.
func (x *Search) roots(ctx context.Context, w *worker) (roots []root) {
	add := func(r root) *history.History {
		roots = append(roots, r)
		h, _, _ := judge(r.Scenario, w.options) // an error comes again when it is the root's turn
		if ctx.Err() != nil {
			return nil
		}
		return h
	}
	for _, start := range x.Space.Starts(x.Bounds) {
		h := add(root{Scenario: start})
		if h == nil {
			break
		}
		for _, step := range x.Space.Steps(x.Bounds, start, h, 0) {
			x.Space.Take(start, step, func(s *scenarios.Scenario, at time.Duration) *history.History {
				return add(root{s, x.Bounds.Depth - 1, at})
			})
		}
	}
	return roots
}

// descend replays a world and all that follow from it, and returns the history of the first.
func (w *worker) descend(ctx context.Context, n int, r root) *history.History {
	if ctx.Err() != nil {
		return nil
	}
	h, space := w.play(n, r.Scenario, true).history, w.search.Space
	if h == nil || r.depth == 0 {
		return h
	}
	if slices.ContainsFunc(h.Faults, func(f history.Fault) bool { return f.Fired == 0 }) {
		return h // the same run as without that fault, which is continued elsewhere
	}
	for _, step := range space.Steps(w.search.Bounds, r.Scenario, h, r.since) {
		space.Take(r.Scenario, step, func(s *scenarios.Scenario, at time.Duration) *history.History {
			return w.descend(ctx, n, root{s, r.depth - 1, at})
		})
	}
	return h
}
