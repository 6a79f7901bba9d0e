package fit

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A question is something that the log leaves open.
type question struct {
	about string
	pool  int
	// at is when it comes up; always, if it bears on the whole run.
	at time.Duration
}

const always = -1

// answers has, for each question, the index of an option. The first, 0, is the likeliest.
type answers map[question]int

// The penalties that make the search prefer a simpler scenario, in the units of weights.
const (
	answerCost  = 2
	eventCost   = 5
	faultCost   = 15
	outsideCost = 30
)

// A trial is the scenario that one set of answers gives, and how its replay went.
type trial struct {
	*evidence
	answers answers
	asked   []asked

	s        *scenarios.Scenario
	settings *release.Settings
	notes    map[string]string
	// complexity is the penalty for its answers and events.
	complexity int
	// unfired counts the faults that were dropped, as no call of the replay hit them.
	unfired int
	comparison
}

type asked struct {
	question
	options int
}

// choose returns one of so many options.
func (t *trial) choose(q question, options int) int {
	if options < 2 {
		return 0
	}
	t.asked = append(t.asked, asked{q, options})
	answer := t.answers[q]
	if answer == 0 || answer >= options {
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
	return options[t.choose(q, len(options))]
}

func (t *trial) total() int { return t.cost + t.complexity }

func (e *evidence) try(a answers) (*trial, error) {
	t := &trial{evidence: e, answers: a, s: e.in.Base.Clone(), notes: map[string]string{}}
	if !t.stated("duration") {
		t.s.Duration = max(time.Second, second(e.end))
	}
	if err := t.chooseSettings(); err != nil {
		return nil, err
	}
	t.choosePools()
	t.chooseTimes()
	t.chooseFaults()
	settleToleration := t.dropToleration()
	var journal klog.Journal
	world, err := replay.Build(t.s, replay.Options{Listener: journal.Add})
	if err != nil {
		return nil, err
	}
	d := t.steer(world)
	world.Engine.RunUntil(world.End())
	t.dropUnfired(world.Finish())
	t.s.Events = append(d.events, t.s.Events...)
	settleToleration()
	t.comparison = e.judge(journal.Remarks())
	return t, nil
}

func (e *evidence) judge(replayed []history.Remark) comparison {
	return compare(e.logged, newActivity(replayed, len(e.pools)).observations(e), e.period()+time.Second)
}

// search improves a trial. Answers for single moments may only have made up for a
// wrong one about the whole run, so if the replay still differs it starts over without them.
func search(t *trial, replays *int) *trial {
	best := improve(t, replays)
	general := maps.Clone(best.answers)
	maps.DeleteFunc(general, func(q question, _ int) bool { return q.at != always })
	if best.cost == 0 || *replays <= 0 || len(general) == 0 || len(general) == len(best.answers) {
		return best
	}
	if again, err := t.try(general); err == nil {
		if again = improve(again, replays); again.total() < best.total() {
			return again
		}
	}
	return best
}

// improve changes one answer at a time for as long as that helps, and the replays last.
func improve(best *trial, replays *int) *trial {
	type change struct {
		question
		answer, total int
	}
	with := func(c change) *trial {
		*replays--
		a := maps.Clone(best.answers)
		a[c.question] = c.answer
		t, err := best.try(a)
		if err != nil || t.total() >= best.total() {
			return nil // an answer that gives no valid scenario is no help either
		}
		return t
	}
	for *replays > 0 {
		var helpful []change
		reserve := *replays / 2
		for _, q := range best.openQuestions() {
			for answer := 0; answer < q.options && *replays > reserve; answer++ {
				if c := (change{q.question, answer, 0}); answer != best.answers[q.question] {
					if t := with(c); t != nil {
						c.total = t.total()
						helpful = append(helpful, c)
					}
				}
			}
		}
		if len(helpful) == 0 {
			break
		}
		slices.SortStableFunc(helpful, func(a, b change) int { return cmp.Compare(a.total, b.total) })
		for _, c := range helpful[:min(len(helpful), 8)] {
			if t := with(c); t != nil {
				best = t
			}
		}
	}
	return best
}

// openQuestions returns the questions that are worth another answer, those nearest to the
// first difference first. Once the replay follows the log, all that is left is to drop what it does not need.
func (t *trial) openQuestions() []asked {
	openQuestions := slices.Clone(t.asked)
	if t.cost == 0 {
		return slices.DeleteFunc(openQuestions, func(q asked) bool { return t.answers[q.question] == 0 })
	}
	distance := func(q asked) time.Duration {
		switch {
		case q.at == always:
			return 5 * time.Minute
		case q.at > t.firstDifference+t.period():
			return time.Hour + q.at - t.firstDifference
		}
		return (t.firstDifference - q.at).Abs()
	}
	slices.SortStableFunc(openQuestions, func(a, b asked) int { return cmp.Compare(distance(a), distance(b)) })
	return openQuestions
}
