package search

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// worker does one run at a time, and tallies what it has seen.
type worker struct {
	Report
	search   *Search
	options  replay.Options
	observer observer
	reached  history.Branches
	// fail ends the search.
	fail func(error)
}

// play is a run that was done. It has no history if the scenario could not be replayed.
type play struct {
	scenario *scenarios.Scenario
	history  *history.History
	found    []found
	troubles []trouble
}

// found is the first violation of a kind in a run.
type found struct {
	Kind
	at   time.Duration
	pool int
}

// play replays and tallies a run. Only those that any release would have met count towards the totals.
func (w *worker) play(run int, s *scenarios.Scenario, inTotals bool) play {
	h, v, err := judge(s, w.options)
	err = cmp.Or(s.Validate(), err) // the options spare a replay that check
	if err != nil {
		w.fail(fmt.Errorf("run %d cannot be replayed: %w\nIts scenario:\n%s", run, err, s.YAML()))
		return play{}
	}
	w.Runs++
	if inTotals {
		w.Totals.add(totalsOf(v.Scores))
	}
	w.reached.Add(h.Reached)
	p := play{s, h, w.search.findings(s, h, v), w.search.troubles(s, h)}
	if len(p.found) > 0 {
		w.Broke++
	}
	for _, f := range p.found {
		w.addFinding(Finding{
			Kind: f.Kind, Runs: 1, FirstRun: run, ExampleRun: run, ExampleCost: cost(s, p.troubles), example: s,
		})
	}
	return p
}

// findings returns the distinct kinds among the violations that the search looks for.
func (x *Search) findings(s *scenarios.Scenario, h *history.History, verdict check.Verdict) (all []found) {
	for _, v := range verdict.Violations {
		if !x.counts(s, h, v) {
			continue
		}
		kind := Kind{v.Invariant, check.Cause(h, v)}
		if !slices.ContainsFunc(all, func(f found) bool { return f.Kind == kind }) {
			all = append(all, found{kind, v.At, v.Pool})
		}
	}
	return all
}

func (x *Search) counts(s *scenarios.Scenario, h *history.History, v check.Violation) bool {
	sought := len(x.Invariants) == 0 || slices.Contains(x.Invariants, v.Invariant)
	return sought && (x.Excuses == nil || !x.Excuses(s, h, v))
}

// judge replays a scenario. A panic of the model comes back as an error, so that it
// costs a long search none of its findings.
func judge(s *scenarios.Scenario, o replay.Options) (h *history.History, v check.Verdict, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the simulator has a fault: %v\n%s", p, debug.Stack())
		}
	}()
	if h, err = replay.Run(s, o); err != nil {
		return nil, v, err
	}
	if o.Until != nil {
		s.Duration = h.End
	}
	return h, check.JudgeInvariants(s, h), nil
}
