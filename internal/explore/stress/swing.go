package stress

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Usual returns an hour in which demand on the pool rises and then falls to nothing, with no fault.
func Usual(s *scenarios.Scenario, pool int) Stress {
	l := newLoad(s, pool)
	return l.swing(l.min, []step{{63 * time.Second, l.size + max(10, l.size/2)}, {15 * time.Minute, 0}})
}

// step is demand for so many nodes, from a time on.
type step struct {
	at    time.Duration
	nodes int
}

// drawnSwings is enough to meet, 99 times in 100, a fault that needs one swing in fifteen.
const drawnSwings = 72

// swings are drawn, since what goes wrong with no fault depends on where a step falls in
// the life of a cached size. They take other values of min too, and another pool on Azure's default
// timings: the scenario's may be guesses, the autoscaler's settings hold for all pools, and a low min
// hides a fall below it.
func (l *load) swings() (all []Stress) {
	dice := rand.New(rand.NewPCG(1, 2))
	for i := range drawnSwings {
		on := [...]*load{l, l, l.ordinary()}[i%3]
		least := [...]int{l.min, on.size * 2 / 5, on.size / 4}[i%3]
		steps := []step{{time.Minute, 0}}
		if i >= 3 {
			steps = on.drawSteps(dice)
		}
		all = append(all, on.swing(least, steps))
	}
	return all
}

// Swings returns so many swings of demand on a pool as it is. The first are the same whatever the number.
func Swings(s *scenarios.Scenario, pool, n int) []Stress {
	l, dice := newLoad(s, pool), rand.New(rand.NewPCG(1, 2))
	all := []Stress{Usual(s, pool), l.swing(l.min, []step{{time.Minute, 0}})}
	for len(all) < n {
		all = append(all, l.swing(l.min, l.drawSteps(dice)))
	}
	return all
}

func (l *load) drawSteps(dice *rand.Rand) []step {
	steps := make([]step, 1+dice.IntN(3))
	for k := range steps {
		at := time.Duration(1+dice.IntN(30*60)) * time.Second
		steps[k] = step{at, max(0, dice.IntN(2*l.size+2)-l.size*2/3)}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return steps
}

func (l *load) swing(least int, steps []step) Stress {
	var course []string
	for _, step := range steps {
		course = append(course, fmt.Sprintf("%d at %s", min(step.nodes, l.max), prose.Clock(step.at)))
	}
	when := fmt.Sprintf("with no fault, when demand goes from %s to %s",
		prose.Count(l.size, "node"), prose.List(course, len(course)))
	return Stress{Kind: Swing, When: when, load: l, apply: func(s *scenarios.Scenario) {
		l.start(s, l.size, time.Hour)
		s.Faults = nil
		if l.resized || least != l.min {
			s.Pools[l.pool].Min = least
		}
		for _, step := range steps {
			l.scale(s, step.at, step.nodes)
		}
	}}
}
