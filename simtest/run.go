package simtest

import (
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/shrink"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// TB is what this package needs of a *testing.T or a *rapid.T.
type TB interface {
	Helper()
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Result is what a replay came to.
type Result struct {
	Scenario *scenarios.Scenario
	// RealCode is "your provider" or "your autoscaler" if that ran, and empty for our model.
	RealCode string
	// Harms has what the cluster's owner would complain of, whoever caused it, the worst first.
	Harms []Harm
	// Violations has the first of each invariant in each pool, in order of time.
	Violations []Violation
	// UnfiredFaults names the faults that no call met.
	UnfiredFaults []string

	runner  runner
	history *history.History
	verdict check.Verdict
}

// Score returns a measure of harm or cost, rounded to two decimals.
func (r *Result) Score(name scenarios.Score) float64 { return r.verdict.Scores.Get(name) }

// Harm is all the harm of one kind that had one cause.
type Harm struct {
	// Kind is busy-vms-lost, pods-waited, autoscaler-down, vms-wasted or idle-vms.
	Kind           check.HarmKind
	Cause, Message string
}

// Violation is an invariant that broke.
type Violation struct {
	Invariant scenarios.Invariant
	// Pool is empty if it concerns no single pool.
	Pool    string
	At      time.Duration
	Message string
}

// A RunOption changes how [Run] replays a scenario.
type RunOption func(*runner)

type runner struct {
	replay func(*scenarios.Scenario) (*history.History, error)
	// shrinkReplays is what a failed assertion may spend on shrinking.
	shrinkReplays int
}

// Run replays a scenario and judges it. It fails the test if the scenario is not valid.
func Run(t TB, s *scenarios.Scenario, options ...RunOption) *Result {
	t.Helper()
	run := runner{
		replay:        func(s *scenarios.Scenario) (*history.History, error) { return replay.Run(s, replay.Options{}) },
		shrinkReplays: shrink.DefaultReplays,
	}
	for _, option := range options {
		option(&run)
	}
	if err := s.Validate(); err != nil {
		t.Fatalf("the scenario is not valid: %v", err)
	}
	h, err := run.replay(s)
	if err != nil {
		t.Fatalf("cannot replay the scenario: %v\n%s", err, s.YAML())
	}

	verdict := check.Judge(s, h)
	r := &Result{
		Scenario: s, RealCode: string(h.RealCode), UnfiredFaults: verdict.UnfiredFaults,
		runner: run, history: h, verdict: verdict,
	}
	for _, harm := range verdict.Harms {
		r.Harms = append(r.Harms, Harm{harm.Kind, string(harm.Cause), harm.Message})
	}
	for _, v := range verdict.Violations {
		violation := Violation{Invariant: v.Invariant, At: v.At, Message: check.Message(h, v)}
		if v.Pool != history.NoPool {
			violation.Pool = h.Pools[v.Pool].Name
		}
		r.Violations = append(r.Violations, violation)
	}
	return r
}
