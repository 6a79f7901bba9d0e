// Package trial runs a scenario until it has shown what it can, and weighs one result against another.
package trial

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Trial is what is kept of a run. It does not hold the history.
type Trial struct {
	// Scenario is what was run in the end. It may share memory with the one that was given.
	Scenario *scenarios.Scenario
	check.Verdict
	Findings []Finding
	// Worst says in a clause what the worst harm or violation was. It is empty if there was none.
	Worst string
	// BelowMin is by how many VMs the autoscaler took pools below their min.
	BelowMin int
	// Uneventful says that nothing happened in the run.
	Uneventful bool
	// Unsettled says that pods were pending at its end, or the autoscaler was out of action.
	Unsettled bool
	// EndsTooSoon says that the scenario as given broke nothing only because it ended.
	EndsTooSoon bool
	// AsAsked are the scores of the scenario before [Run] made anything last longer.
	AsAsked check.Scores

	fall string // BelowMin in words
}

// Finding is a violation, by its kind of cause.
type Finding struct {
	Invariant scenarios.Invariant
	Cause     explain.Cause
	Pool      int
}

// Once runs the scenario as it is.
func Once(s *scenarios.Scenario) (*Trial, *history.History, error) {
	r, err := result.Run(s, replay.Options{})
	if err != nil {
		return nil, nil, err
	}
	h := r.History
	t := &Trial{
		Scenario: s, Verdict: r.Verdict, Worst: r.Worst(), Uneventful: check.Uneventful(h), Unsettled: r.Unsettled(),
	}
	for _, v := range t.Violations {
		t.Findings = append(t.Findings, Finding{v.Invariant, check.Cause(h, v), v.Pool})
		if v.Invariant == scenarios.CapacityWithinBounds {
			t.BelowMin, t.fall = t.BelowMin+check.Shortfall(h, v.Pool), check.Extent(h, v)
		}
	}
	return t, h, nil
}

// Run lets each fault last until a call has met it, and runs on while pods wait or the
// autoscaler is out of action. What would take the run past a limit is left undone.
func Run(s *scenarios.Scenario) (*Trial, error) {
	t, h, err := Once(s)
	if err != nil {
		return nil, err
	}
	asAsked := t.Scores
	if len(t.UnfiredFaults) > 0 {
		if lasting, lastingHistory, err := Once(untilMet(s, h)); err == nil &&
			len(lasting.UnfiredFaults) < len(t.UnfiredFaults) {
			t, h = lasting, lastingHistory
		}
	}
	if t.Unsettled && (len(s.Faults) > 0 || s.Duration < longDemand || !justAsked(h)) {
		t = t.runOn(h)
	}
	t.AsAsked = asAsked
	return t, nil
}

// longDemand is a run whose many scale-ups have shown how one more would go.
const longDemand = 48 * time.Hour

// justAsked reports whether every pod that is pending at the end could still get a node in the usual time.
func justAsked(h *history.History) bool {
	return !slices.ContainsFunc(h.Waits, func(w history.Wait) bool {
		return w.At >= h.End && w.Since < h.End-h.ScaleUpTime
	})
}

// lookAhead is how long after the end of a run a release may still come to meet a fault.
// With the default flags, the last thing to be removed is a NotReady node, after 20 minutes and a cool-down.
const lookAhead = 45 * time.Minute

// untilMet moves the end of each unfired fault, and of the run, by as long as the fault goes unmet.
func untilMet(s *scenarios.Scenario, h *history.History) *scenarios.Scenario {
	endless := s.Clone()
	endless.Duration += lookAhead
	for i := range endless.Faults {
		if h.Faults[i].Fired == 0 {
			endless.Faults[i].Until = 0
		}
	}
	ahead, err := replay.Run(endless, replay.Options{})
	if err != nil {
		return s
	}
	moved := s.Clone()
	for i := range moved.Faults {
		f := &moved.Faults[i]
		if h.Faults[i].Fired > 0 || ahead.Faults[i].Fired == 0 {
			continue
		}
		delay := tick.Floor(ahead.Faults[i].FirstFired) - f.From
		moved.Duration = max(moved.Duration, max(s.Duration, f.From+time.Minute)+delay)
		if f.Until > 0 {
			f.Until += delay + time.Second
		}
	}
	return moved
}

// runOn makes the run last until it has settled. If it never does, and shows nothing new, it stays as it was.
func (t *Trial) runOn(h *history.History) *Trial {
	patience := check.PodPatience(t.Scenario.Invariants[scenarios.PodsGetNodes].Within,
		h.ProvisionTime, h.LongestBackoff)
	longer, h, err := Once(lasting(t.Scenario, t.Scenario.Duration+max(patience, lookAhead)+time.Minute))
	if err != nil {
		return t
	}
	if settled := check.SettledAt(h, t.Scenario.Duration); settled < h.End {
		if longer, _, err = Once(lasting(t.Scenario, settled)); err != nil {
			return t
		}
	} else if slices.Equal(longer.Broken(), t.Broken()) && slices.Equal(longer.HarmKinds(), t.HarmKinds()) {
		return t
	}
	longer.EndsTooSoon = len(t.Violations) == 0 && len(longer.Violations) > 0
	return longer
}

// For returns the trial of the same scenario with another duration.
func (t *Trial) For(duration time.Duration) (*Trial, error) {
	if duration == t.Scenario.Duration {
		return t, nil
	}
	other, _, err := Once(lasting(t.Scenario, duration))
	return other, err
}

func lasting(s *scenarios.Scenario, duration time.Duration) *scenarios.Scenario {
	longer := *s
	longer.Duration = duration
	return &longer
}

// Bad reports whether there was harm or a violation.
func (t *Trial) Bad() bool { return len(t.Harms)+len(t.Violations) > 0 }

// HarmKinds returns the kinds of harm that there were, the gravest first.
func (t *Trial) HarmKinds() []check.HarmKind {
	return slices.DeleteFunc(check.HarmKinds(), func(kind check.HarmKind) bool {
		return !slices.ContainsFunc(t.Harms, func(h check.Harm) bool { return h.Kind == kind })
	})
}

// Broke reports whether the invariant broke.
func (t *Trial) Broke(invariant scenarios.Invariant) bool {
	return slices.ContainsFunc(t.Findings, func(f Finding) bool { return f.Invariant == invariant })
}
