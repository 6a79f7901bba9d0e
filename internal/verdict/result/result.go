// Package result is a judged replay, and how it is shown as text and as JSON.
package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Result is one replay and its verdict.
type Result struct {
	Scenario *scenarios.Scenario
	History  *history.History
	Verdict  check.Verdict

	alternatives []Alternative
}

// Run replays a scenario and judges it.
func Run(s *scenarios.Scenario, o replay.Options) (*Result, error) {
	h, err := replay.Run(s, o)
	if err != nil {
		return nil, err
	}
	return &Result{Scenario: s, History: h, Verdict: check.Judge(s, h)}, nil
}

// Surprises says how the result departs from the scenario's expect. It is empty if it does not.
func (r *Result) Surprises() []string { return check.Surprises(r.Scenario.Expect, r.Verdict) }

// Headline leads with the worst harm or violation, and then says how many invariants broke.
func (r *Result) Headline() string {
	text := "no harm, no invariant broken"
	switch broken := len(r.Verdict.Broken()); {
	case broken > 0:
		text = r.Worst() + "; " + prose.Count(broken, "invariant") + " broken"
	case len(r.Verdict.Harms) > 0 && len(r.Verdict.UnfiredFaults) > 0:
		text = r.Worst() + "; not exercised, as a fault never fired"
	case len(r.Verdict.Harms) > 0:
		text = r.Worst()
	case len(r.Verdict.UnfiredFaults) > 0:
		text += ", but not exercised"
	case r.Unsettled():
		text += ", but the run ends too soon to be sure"
	case check.Uneventful(r.History):
		text += ", but nothing happened"
	}
	if log := r.Scenario.Log(); log != nil && log.Difference != "" && !strings.Contains(text, "not seen in the log") {
		text += "; the replay departs from its log at " + prose.Clock(log.Departs)
	}
	switch {
	case r.Scenario.Expect == nil:
		return text
	case len(r.Surprises()) > 0:
		return text + ", NOT as expected"
	case len(r.Verdict.Violations) == 0 && len(r.Verdict.Harms) > 0:
		return text + "; the invariants and scores are as expected"
	}
	return text + ", as expected"
}

// Worst says in a clause what the worst harm or violation was. A violation comes before
// harm that is only to the bill. It is empty if there is neither.
func (r *Result) Worst() string {
	if harm := r.Verdict.WorstHarm(); harm != nil {
		return harm.Summary()
	}
	if len(r.Verdict.Violations) == 0 {
		return ""
	}
	return check.Extent(r.History, r.Verdict.Gravest())
}

// Bad reports whether the run had harm, broke an invariant or was not as expected.
func (r *Result) Bad() bool {
	return len(r.Verdict.Harms)+len(r.Verdict.Violations)+len(r.Surprises()) > 0
}

// Inconclusive reports whether finding nothing in the run would prove little.
func (r *Result) Inconclusive() bool {
	return len(r.Verdict.UnfiredFaults) > 0 || r.Unsettled() || check.Uneventful(r.History)
}

// Unsettled reports whether the run ends while pods are pending or the autoscaler is out of action.
func (r *Result) Unsettled() bool {
	return check.PendingAtEnd(r.History) > 0 || check.DownAtEnd(r.History)
}

func (r *Result) unsettled() string {
	var open []string
	if pods := check.PendingAtEnd(r.History); pods > 0 {
		open = append(open, prose.Count(pods, "pod")+prose.Plural(pods, " was", " were")+" still pending")
	}
	if check.DownAtEnd(r.History) {
		open = append(open, "the autoscaler was out of action")
	}
	return "When the run ended, " + prose.List(open, 2) + "."
}

// Remarks are what a reader must know beside the violations, a sentence each:
// what was still open at the end, faults and events that tested nothing,
// invariants that were off, a loop that did not pause, what the real autoscaler could do otherwise,
// whether the autoscaler restarted, and what an import did not know.
func (r *Result) Remarks() []string {
	var remarks []string
	if unfired := r.Verdict.UnfiredFaults; len(unfired) > 0 {
		remarks = append(remarks, fmt.Sprintf("Not exercised: %s, so this run says nothing about that.",
			NeverFired(unfired)))
	}
	if r.Unsettled() {
		remarks = append(remarks, r.unsettled())
	}
	if check.Uneventful(r.History) && len(r.Verdict.Harms) == 0 {
		remarks = append(remarks, "No pod waited, no VM came or went and no fault fired, so this run tests nothing.")
	}
	if text := r.idleEvents(); text != "" {
		remarks = append(remarks, text)
	}
	for _, other := range r.Alternatives() {
		remarks = append(remarks, other.Message)
	}
	remarks = append(remarks, r.upgrades()...)
	var off []scenarios.Invariant
	for _, name := range scenarios.Invariants() {
		if r.Scenario.Invariants[name].Off {
			off = append(off, name)
		}
	}
	if len(off) > 0 {
		remarks = append(remarks, "Not judged: "+check.Names(off)+".")
	}
	if text := r.spinning(); text != "" {
		remarks = append(remarks, text)
	}
	if r.History.Varies&history.SeveralSizes != 0 {
		remarks = append(remarks,
			"Pods of several sizes waited together. The real autoscaler packs them in no fixed order, "+
				"so this count of nodes is one of several that it can buy.")
	}
	if r.History.Varies&history.TemplateZone != 0 {
		remarks = append(remarks,
			"Pods that care about zones waited for a pool that has several. The real autoscaler may take "+
				"its template from any of them, so this outcome is one of several.")
	}
	return append(append(remarks, r.restarts()), Doubts(r.Scenario)...)
}

// NeverFired says of the named faults that they never fired.
func NeverFired(faults []string) string {
	names := make([]string, len(faults))
	for i, name := range faults {
		names[i] = explain.FaultName(name)
	}
	return prose.List(names, len(names)) + " never fired"
}

func (r *Result) idleEvents() string {
	kinds := map[history.InputKind]scenarios.Action{
		history.NotReady: scenarios.DoNotReady, history.Ready: scenarios.DoReady, history.Evict: scenarios.DoEvict,
	}
	var idle []string
	for _, in := range r.History.Inputs {
		if kind, ok := kinds[in.Kind]; ok && in.To == 0 {
			idle = append(idle, fmt.Sprintf("%s at %s", kind, prose.Clock(in.At)))
		}
	}
	if len(idle) == 0 {
		return ""
	}
	return fmt.Sprintf("%s found no node or VM to change: %s.", prose.Count(len(idle), "event"), prose.List(idle, 4))
}

// upgrades says what came of each upgrade.
func (r *Result) upgrades() (remarks []string) {
	running := map[int]int{} // by pool, its upgrade's place in remarks
	for i := range r.History.Inputs {
		switch in := &r.History.Inputs[i]; in.Kind {
		case history.Upgrade:
			running[in.Pool] = len(remarks)
			remarks = append(remarks,
				fmt.Sprintf("The upgrade of pool %q outlasted the run.", nameOf(r.History, in.Pool)))
		case history.UpgradeEnded:
			remarks[running[in.Pool]] = fmt.Sprintf("In pool %q, at %s, %s.",
				nameOf(r.History, in.Pool), prose.Clock(in.At), explain.UpgradeEnd(in))
		}
	}
	return remarks
}

func (r *Result) spinning() string {
	var spells []string
	for _, s := range r.History.Spans {
		if s.Kind == history.Spinning {
			spells = append(spells, fmt.Sprintf("from %s to %s",
				prose.Clock(s.At), prose.Clock(min(s.Until, r.History.End))))
		}
	}
	if len(spells) == 0 {
		return ""
	}
	return "The main loop stopped pausing between iterations " + prose.List(spells, 3) + "."
}

func (r *Result) restarts() string {
	exits := r.History.Exits
	if len(exits) == 0 {
		return "There was no restart."
	}
	var order []history.ExitReason
	at := map[history.ExitReason][]string{}
	for _, e := range exits {
		if at[e.Reason] == nil {
			order = append(order, e.Reason)
		}
		at[e.Reason] = append(at[e.Reason], prose.Clock(e.At))
	}
	text, joint := prose.Count(len(exits), "restart"), ":"
	for _, reason := range order {
		text, joint = fmt.Sprintf("%s%s at %s the autoscaler %s", text, joint, prose.List(at[reason], 3), explain.ExitReason(reason)), ";"
	}
	if i := slices.IndexFunc(r.History.Decisions, func(d history.Decision) bool { return d.Err == history.Interrupted }); i >= 0 {
		text += fmt.Sprintf(". That cut short a drain in pool %q, whose node had to be unneeded for the whole time again",
			nameOf(r.History, r.History.Decisions[i].Pool))
	}
	return text + "."
}
