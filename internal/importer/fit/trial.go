package fit

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/distance"
	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A question is something that the log leaves open.
type question struct {
	about string
	of    int // a pool or a workload
	// at is when it comes up; always, if it bears on the whole run.
	at time.Duration
}

const always = -1

// answers has, for each question, the index of an option. The first, 0, is the likeliest.
type answers map[question]int

// The prices of what a scenario assumes, in the units of a distance. The less ordinary
// something is, the more of the log it must explain.
const (
	answerCost  = 2
	eventCost   = 5
	faultCost   = 15
	settingCost = 15
	outsideCost = 30
	lossCost    = 10
	// inventedCost is for a loss by a call that the log does not have.
	inventedCost = 1000
)

// A trial is the scenario that one set of answers gives, and how its replay went.
type trial struct {
	*target
	answers answers
	asked   []asked

	s        *scenarios.Scenario
	settings *release.Settings
	notes    map[string]string
	demands  demands
	// polls says that the client polls and retries as the SDK does.
	polls bool
	// wrongReads are the renewals of a size that a fault explains.
	wrongReads map[question]bool

	distance.Distance
	complexity int
	// unfired counts the faults that were dropped, as no call of the replay hit them.
	unfired int
	// invented is when the replay first loses VMs by a call that the log does not have.
	invented time.Duration
	run      *history.History
}

type asked struct {
	question
	options int
	// causes, if there are any, complete "It fits just as well that" for each option.
	causes []string
}

func (t *trial) choose(q asked) int {
	if q.options < 2 {
		return 0
	}
	t.asked = append(t.asked, q)
	answer := t.answers[q.question]
	if answer == 0 || answer >= q.options {
		return 0
	}
	t.complexity += answerCost
	return answer
}

// pick chooses among values, of which it drops the repeats and all but the first few.
func pick[T comparable](t *trial, q question, values ...T) T {
	const most = 12
	var options []T
	for _, v := range values {
		if len(options) < most && !slices.Contains(options, v) {
			options = append(options, v)
		}
	}
	return options[t.choose(asked{question: q, options: len(options)})]
}

// A cause is an option that the user should hear of, if it fits as well as the one that is taken.
type cause[T any] struct {
	value T
	words string
}

func pickCause[T any](t *trial, q question, options ...cause[T]) cause[T] {
	words := make([]string, len(options))
	for i := range options {
		words[i] = options[i].words
	}
	return options[t.choose(asked{q, len(options), words})]
}

func (t *trial) total() int { return t.Cost + t.complexity }
func (t *trial) fits() bool { return t.Cost == 0 }

// try makes the scenario of some answers, and replays it.
func (target *target) try(a answers) (*trial, error) {
	t := &trial{target: target, answers: a, s: target.in.Base.Clone(), notes: map[string]string{}}
	if !t.stated("duration") {
		t.s.Duration = max(time.Second, second(t.End))
		if n := len(t.Exits); n > 0 && t.Exits[n-1].Next == len(t.Starts) {
			t.s.Duration = max(t.s.Duration, second(t.Exits[n-1].At)+time.Second) // see planRestarts
		}
	}
	if err := t.proposeSettings(); err != nil {
		return nil, err
	}
	t.proposePools()
	t.proposeTimes()
	t.proposeFaults()
	t.proposeWorkloads()
	settleToleration, settlePolicies := t.dropToleration(), t.proposeEvictionPolicies()
	listener := evidence.Listen(len(t.Pools))
	world, err := replay.Build(t.s, replay.Options{Listener: listener.Hear})
	if err != nil {
		return nil, err
	}
	d := t.drive(world)
	world.Engine.RunUntil(world.End())
	t.run = world.Finish()
	t.run.Listener = nil // which holds all that it heard
	t.dropUnfired()
	t.s.Events = append(d.events, t.s.Events...)
	settleToleration()
	settlePolicies()
	t.Distance = t.measure(t.s, listener.Activity())
	t.Cost += d.unexplained * outsideCost
	t.priceLosses()
	return t, nil
}

// priceLosses makes a replay pay for each call of the autoscaler's that takes working VMs.
func (t *trial) priceLosses() {
	t.invented = forever
	takesBusy := map[history.Ref]bool{}
	for _, r := range t.run.Removals {
		takesBusy[r.Cause] = takesBusy[r.Cause] || r.Busy > 0
	}
	for i := range t.run.Calls {
		c := &t.run.Calls[i]
		shrinks := c.API == history.SetCapacity && c.RemovesWorking > 0
		if c.By != history.Autoscaler || !shrinks && !takesBusy[history.Calls.Row(i)] {
			continue
		}
		t.complexity += lossCost
		if t.invented == forever && !t.isLogged(c) {
			t.invented, t.Cost = c.At, t.Cost+inventedCost
		}
	}
}

// isLogged reports whether the log has such a call at about that time.
func (t *target) isLogged(c *history.Call) bool {
	p, near := &t.Pools[c.Pool], max(3*t.Period(), time.Minute)
	if c.API != history.SetCapacity {
		return len(evidence.Between(p.Deletes, c.At-near, c.At+near))+len(evidence.Between(p.Removals, c.At-near, c.At+near)) > 0
	}
	sends := func(g evidence.Increase) bool { return g.To == c.Capacity }
	return slices.ContainsFunc(evidence.Between(p.Increases, c.At-near, c.At+near), sends)
}

// endBeforeInventedLoss is the last resort against blaming the autoscaler for what it did not do.
func (t *trial) endBeforeInventedLoss() []string {
	if t.invented == forever || t.stated("duration") {
		return nil
	}
	t.s.Duration = max(time.Second, second(t.invented)-time.Second)
	if i := slices.IndexFunc(t.s.Events, func(e scenarios.Event) bool { return e.At > t.s.Duration }); i >= 0 {
		t.s.Events = t.s.Events[:i]
	}
	t.s.Faults = slices.DeleteFunc(t.s.Faults, func(f scenarios.Fault) bool { return f.From > t.s.Duration })
	return []string{fmt.Sprintf("the scenario ends after %s (%s in the log), as its replay would next lose VMs by a call that the log does not have",
		prose.Duration(t.s.Duration), t.Clock(t.s.Duration))}
}
