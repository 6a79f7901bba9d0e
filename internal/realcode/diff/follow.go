package diff

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

const (
	// tries is in how many ways the model may make the free choices of a whole autoscaler.
	tries = 1000
	// patience is after how many of them the closest copy is dropped, as it may be a dead end.
	patience = 200
)

// A try is one run of the model, held against a run of a whole autoscaler.
type try struct {
	luck    sim.Luck
	history *history.History
	parting *Parting
	likeness
}

// follow looks for luck with which the model does what a whole autoscaler did, and returns the try that
// stays alike for longest. A run has too many free choices to guess them all at once. So each try changes
// a few in an earlier one: in turn the longest alike, near its parting, and the closest copy, near a miss.
func follow(s *scenarios.Scenario, theirs *history.History, broke []check.Violation) (try, error) {
	s = s.Clone()
	s.Azure.Client = scenarios.SDK
	got := countedActsOf(theirs)
	run := func(luck sim.Luck) (try, error) {
		h, err := replay.Run(s, replay.Options{Luck: luck})
		if err != nil {
			return try{}, err
		}
		parting := firstParting(got, countedActsOf(h), h.End)
		if parting == nil {
			parting = otherVerdict(broke, check.Judge(s, h).Violations)
		}
		return try{luck, h, parting, likenessOf(theirs, h)}, nil
	}
	longest, err := run(nil)
	if err != nil {
		return longest, err
	}
	random, closest := rand.New(rand.NewPCG(s.Seed, 0)), longest
	for n := 1; n < tries && longest.parting != nil; n++ {
		luck := make(sim.Luck, theirs.End/sim.LuckStretch+1)
		switch {
		case n%patience == 0:
			closest.points = math.MinInt
			reseed(random, luck)
		case n%2 == 0 && len(closest.misses) > 0:
			closest.vary(random, luck, theirs, closest.misses[early(random, len(closest.misses))])
		default:
			longest.vary(random, luck, theirs, longest.parting.at)
		}
		next, err := run(luck)
		if err != nil || next.parting == nil {
			return next, err
		}
		if cmp.Or(cmp.Compare(next.parting.at, longest.parting.at), next.points-longest.points) >= 0 {
			longest = next
		}
		if next.points >= closest.points {
			closest = next
		}
	}
	return longest, nil
}

// early returns a number below n, which is as likely to have few digits as many.
func early(random *rand.Rand, n int) int { return random.IntN(min(n, 1<<random.IntN(8))) }

// vary fills luck with the try's, and new seeds for a while from when something happened before that instant.
func (t *try) vary(random *rand.Rand, luck sim.Luck, theirs *history.History, before time.Duration) {
	copy(luck, t.luck)
	moments := momentsOf(before+pollSlack, theirs, t.history)
	at := moments[len(moments)-1-early(random, len(moments))]
	if random.IntN(8) == 0 {
		at = time.Duration(random.Int64N(int64(before) + 1))
	}
	rest := luck[max(0, int(min(at, theirs.End)/sim.LuckStretch)-random.IntN(2)):]
	reseed(random, rest[:min(len(rest), 2+early(random, len(luck)))])
}

func reseed(random *rand.Rand, luck sim.Luck) {
	for i := range luck {
		luck[i] = random.Uint64()
	}
}

// momentsOf returns the stretches in which something happened up to an instant, in order.
func momentsOf(until time.Duration, runs ...*history.History) []time.Duration {
	all := []time.Duration{0}
	add := func(at time.Duration) {
		if at <= until {
			all = append(all, at.Truncate(sim.LuckStretch))
		}
	}
	for _, h := range runs {
		for _, c := range h.Calls {
			add(c.At)
		}
		for _, d := range h.Decisions {
			add(d.At)
		}
		for _, in := range h.Inputs {
			add(in.At)
		}
		for _, span := range h.Spans {
			add(span.At)
			add(span.Until)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
