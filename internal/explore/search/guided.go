package search

import (
	"context"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	// generation is how many runs of a lineage are made before it learns from them. They run side by side.
	generation = 8
	// wave is how many lineages are in memory at a time.
	wave = 4
)

// lineages returns among how many the runs are dealt. Few long ones find most, and many shard best.
// It rests on nothing but the runs, so that the report does not depend on shards or cores.
func lineages(runs int) int {
	// A lineage grows with its runs, and twelve divide evenly among most numbers of shards.
	const longest, dozen = 25_000, 12
	switch {
	case runs < 4000:
		return 1
	case runs < 20_000:
		return 2
	case runs < 60_000:
		return 4
	}
	return dozen * (1 + (runs-1)/(dozen*longest))
}

// isDrawn reports whether a lineage's i-th run is a fresh world. The others are mutants.
func isDrawn(i int) bool { return i < generation || i >= youth && i%generation == 0 }

// guided deals run r to lineage r modulo their number, and does the shard's lineages.
// It returns how many runs those have.
func (x *Search) guided(ctx context.Context, workers []worker) (planned int) {
	all := lineages(x.Runs)
	own := x.Shard.size(all)
	planned = own*(x.Runs/all) + x.Shard.size(x.Runs%all)
	x.Parts.Store(int64(planned))
	for first := 0; first < own && ctx.Err() == nil; first += wave {
		var some []*lineage
		for i := first; i < min(first+wave, own); i++ {
			some = append(some, newLineage(x.Shard.nth(i), x.judged()))
		}
		x.evolve(ctx, workers, some, all)
	}
	return planned
}

// evolve does some of all the lineages, a generation at a time.
func (x *Search) evolve(ctx context.Context, workers []worker, some []*lineage, all int) {
	lessons := make([]lesson, len(some)*generation)
	for first := 0; first*all < x.Runs && ctx.Err() == nil; first += generation {
		parallel.Each(ctx, len(workers), len(lessons), func(worker, job int) {
			l, i := some[job/generation], first+job%generation
			if run := i*all + l.number; run < x.Runs {
				workers[worker].breed(l, run, isDrawn(i), &lessons[job])
			}
		})
		for job := range lessons {
			some[job/generation].learn(&lessons[job])
		}
	}
}

// breed does one run of a lineage.
func (w *worker) breed(l *lineage, run int, drawn bool, into *lesson) {
	src, space := generate.Seeded(w.search.Seed, run), w.search.Space
	if !drawn {
		into.parent = l.pick(src)
	}
	var s *scenarios.Scenario
	if from := into.parent; from == nil {
		s = space.Draw(src)
	} else {
		s = space.Mutate(src, from.run, from.moment, from.harm(src))
		w.options.Until = whileUnsettled(space.LastScaleDown(s))
	}
	p := w.play(run, s, drawn)
	if w.options.Until = nil; p.history != nil {
		defer w.options.Recycler.Discard(p.history)
		w.observer = observer{p.history, w.observer.seen[:0]}
		w.observer.observe(p)
		l.study(into, p, w.observer.seen)
		w.search.Done.Add(1)
	}
}
