package simtest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/azscalesim/azscalesim/internal/realcode/diff"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Diff runs a scenario on the code of [WithProvider] or [WithAutoscaler], and on our model
// of the scenario's release. It describes the first call on which they part, and returns ""
// if they never do.
//
// They agree if each pool gets the same writes in the same order, with the same
// capacities, instances and outcomes, and the autoscaler exits for the same reasons.
// Each may come up to 30 s, one interval of polling, earlier or later. A whole autoscaler
// leaves to chance its jitter, its expander's ties, its order of nodes and pods, and its races. So its
// deletes are counted and not named, and the model gets 1,000 tries at those choices. One of them must
// make the same writes, and break the same invariants.
func Diff(t TB, s *scenarios.Scenario, code RunOption) string {
	t.Helper()
	return Run(t, s, code).Diff(t)
}

// Diff is the function [Diff], for a run that has been made.
func (r *Result) Diff(t TB) string {
	t.Helper()
	s := r.Scenario
	parting, err := diff.Run(s, r.history)
	if err != nil {
		t.Fatalf("cannot replay the scenario: %v", err)
	}
	if parting == nil {
		return ""
	}
	code := strings.TrimPrefix(r.RealCode, "your ")
	return fmt.Sprintf("%s\n\n%s", parting.Describe(cmp.Or(code, "provider"), s.Autoscaler.Release), s.YAML())
}
