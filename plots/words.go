package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// plainWords say what a broken invariant means to someone who has not met its
// name. The gravest comes first.
var plainWords = []struct {
	invariant scenarios.Invariant
	words     string
}{
	{scenarios.ScaleUpNeverShrinks, "a scale-up shrank the pool"},
	{scenarios.NoUndrainedLoss, "nodes were removed undrained"},
	{scenarios.AutoscalerStaysUp, "the autoscaler went down"},
	{scenarios.CapacityWithinBounds, "the pool was taken outside its min or max"},
	{scenarios.ReplicasTrackLoad, "the replicas did not follow the load"},
	{scenarios.PodsGetNodes, "pods waited too long for nodes"},
	{scenarios.SizeNotBelowMin, "the believed size fell below the minimum"},
	{scenarios.SizeTracksCapacity, "the believed size stayed wrong"},
}

// Outcome is what a run came to.
type Outcome struct {
	Harms         []check.Harm
	Broken        []scenarios.Invariant
	Scores        check.Scores
	UnfiredFaults []string
	// Uneventful says that nothing happened in the run.
	Uneventful bool
	// Unsettled says that pods were pending at its end, or the autoscaler was out of action.
	Unsettled bool
	// Ignored names the settings that were given, and that the release lacks.
	Ignored []string

	// pending counts the pods that were so at the end.
	pending int
	// byScaleUp says that every busy VM that the autoscaler removed went in a scale-up.
	byScaleUp bool
	// several says that it took more than one call.
	several bool
	// exit says why the process first ended, in words that follow "the autoscaler".
	exit string
}

func (r *run) outcome() Outcome {
	o := Outcome{
		Harms: r.verdict.Harms, Broken: r.verdict.Broken(), Scores: r.verdict.Scores, UnfiredFaults: r.verdict.UnfiredFaults,
		Uneventful: check.Uneventful(r.History), pending: check.PendingAtEnd(r.History),
	}
	o.byScaleUp = o.broke(scenarios.ScaleUpNeverShrinks) &&
		!slices.ContainsFunc(r.Removals, func(gone history.Removal) bool {
			return gone.By == history.Autoscaler && gone.Busy > 0 &&
				(gone.Cause.Table != history.Calls || r.Calls[gone.Cause.Index].API != history.SetCapacity)
		})
	calls := map[history.Ref]bool{}
	for _, gone := range r.Removals {
		if gone.By == history.Autoscaler && gone.Busy > 0 {
			calls[gone.Cause] = true
		}
	}
	o.several = len(calls) > 1
	if i := slices.IndexFunc(r.Exits, func(e history.Exit) bool { return !e.Reason.Planned() }); i >= 0 {
		o.exit = explain.ExitReason(r.Exits[i].Reason)
	}
	return o
}

func (o Outcome) harm() chart.Harm {
	switch {
	case len(o.Broken) > 0 && o.Scores.VMsLost.Autoscaler > 0:
		return chart.Lost
	case len(o.Broken) > 0:
		return chart.Broken
	case len(o.Harms) > 0:
		return chart.Harmed
	case len(o.UnfiredFaults) > 0, o.Uneventful, o.Unsettled, o.pending > 0:
		return chart.Untested
	}
	return chart.Harmless
}

// words says the outcome in a phrase, with at most so many of the things that broke.
func (o Outcome) words(most int) string {
	switch {
	case len(o.Broken) > 0:
	case len(o.Harms) > 0:
		return o.Harms[0].Summary()
	case len(o.UnfiredFaults) > 0:
		return "not exercised: " + prose.Count(len(o.UnfiredFaults), "fault") + " never fired"
	case o.Uneventful:
		return "not exercised: nothing happened"
	case o.pending > 0:
		return "no invariant broke, but the run ends with " + prose.Count(o.pending, "pod") + " pending"
	case o.Unsettled:
		return "ends with pods pending or the autoscaler down"
	default:
		return "no harm, and no invariant broke"
	}
	var phrases []string
	if len(o.Harms) > 0 && !o.Harms[0].CostsOnly() {
		phrases = append(phrases, o.Harms[0].Summary())
	}
	for _, plain := range plainWords {
		said := plain.invariant == scenarios.PodsGetNodes && len(o.Harms) > 0 && o.Harms[0].Kind == check.PodsWaited
		if !o.broke(plain.invariant) || said {
			continue
		}
		if plain.invariant == scenarios.AutoscalerStaysUp && o.exit != "" {
			plain.words = "the autoscaler " + o.exit
		}
		if plain.invariant == scenarios.AutoscalerStaysUp && o.Scores.Restarts > 1 {
			plain.words += fmt.Sprintf(" (%d restarts in all)", o.Scores.Restarts)
		}
		phrases = append(phrases, plain.words)
	}
	if lost := o.Scores.VMsLost.Autoscaler; lost > 0 {
		who := "the autoscaler"
		if o.byScaleUp && o.several {
			who = "scale-ups"
		} else if o.byScaleUp {
			who = "a scale-up"
		}
		return fmt.Sprintf("%s removed %s", who, prose.Count(lost, "busy VM"))
	}
	if len(phrases) == 0 {
		return "it broke " + string(o.Broken[0])
	}
	return strings.Join(phrases[:min(len(phrases), most)], "; ")
}

func (o Outcome) broke(invariant scenarios.Invariant) bool {
	return slices.Contains(o.Broken, invariant)
}

func (r *run) heading() chart.Heading {
	o := r.outcome()
	finding := o.words(2)
	if o.harm() == chart.Lost && o.byScaleUp {
		finding = "the autoscaler misjudged the pool's size, and " + finding
	}
	if len(o.Harms) > 0 && o.Harms[0].NotInLog && o.harm() == chart.Lost {
		finding += " (not seen in the log)"
	}
	h := heading(r.scenario, r.clock.Restate(finding), o.harm())
	// The author's words are known to hold only for a run that ends as the author expects.
	if s := r.scenario; s.Expect != nil && len(check.Surprises(s.Expect, r.verdict)) == 0 {
		h.About, h.Foot = strings.TrimSpace(s.About+" "+h.About), ""
	}
	if code := r.RealCode; code != history.NoRealCode {
		h.Conditions = string(code) + " in a simulated cluster"
	}
	h.Conditions += fmt.Sprint(", seed ", r.scenario.Seed)
	return h
}

func heading(s *scenarios.Scenario, finding string, harm chart.Harm) chart.Heading {
	h := chart.Heading{
		Title: imported.Name(s),
		Conditions: "simulated cluster-autoscaler " +
			release.Patched(s.Autoscaler.Release, release.Provider(s.Autoscaler.Provider), s.Autoscaler.Patches),
		Finding: prose.Capital(finding),
		Harm:    harm,
		About:   imported.Clock(s).Restate(strings.Join(imported.FitAndGuesses(s), " ")),
	}
	if s.About != "" {
		h.Foot = "The scenario's own description, which need not hold for this result: " + s.About
	}
	return h
}

// markCaption gives the words of marks that are too small to carry their own.
func markCaption(marks []chart.Mark) string {
	var words []string
	for _, m := range marks {
		words = append(words, m.Text)
	}
	return strings.Join(words, "; ")
}

// label gives a violation's few words, with what a reader who has only the picture lacks.
func (r *run) label(v check.Violation) string {
	text, again := check.Label(r.History, v), ""
	if v.Count > 1 {
		again = fmt.Sprintf("\n(the first of %d violations)", v.Count)
	}
	switch v.Invariant {
	case scenarios.AutoscalerStaysUp:
		return "autoscaler " + exitWords[r.Exits[v.Row.Index].Reason] + again
	case scenarios.ScaleUpNeverShrinks:
		if cause := r.Entry(v.Row).Cause; cause.Table == history.Decisions {
			return fmt.Sprintf("scale-up from a believed %d:\n%s", r.Decisions[cause.Index].Target, text) + again
		}
	}
	return text + again
}
