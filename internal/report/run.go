package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/clock"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots"
	"github.com/azscalesim/azscalesim/scenarios"
)

// mostFindings keeps the page of any run usable.
const mostFindings = 50

// replayed is a result, with what several parts of its page need.
type replayed struct {
	*result.Result
	clock clock.Clock
	// incident is nil if nothing went wrong.
	incident *check.Incident
}

// Run reports one replay.
func Run(res *result.Result, advice Advice) *Report {
	r := replayed{res, imported.Clock(res.Scenario), res.Verdict.Incident(res.History)}
	figure, scores := plots.Timeline(r.Scenario, r.History, r.Verdict), r.Verdict.Scores
	p := page{
		Title:    fmt.Sprintf("%s, seed %d", title(r.Scenario), r.Scenario.Seed),
		Scenario: r.Scenario,
		Verdict:  verdict{Headline: figure.Finding(), Tone: toneOf(r.Bad(), r.Inconclusive())},
		Findings: r.findings(),
		Scores: []score{
			{"busy VMs lost to the autoscaler", fmt.Sprint(scores.VMsLost.Autoscaler)},
			{"to Azure and other writers", fmt.Sprint(scores.VMsLost.Azure + scores.VMsLost.Outside)},
			{"pod-minutes pending", prose.Number(scores.PodMinutesPending)},
			{"largest error in the believed size", fmt.Sprint(scores.MaxDrift)},
			{"VM-hours", prose.Number(scores.VMHours)},
			{"Azure calls", fmt.Sprint(scores.AzureCalls)},
		},
		Stories: r.stories(),
		Basis:   result.Basis(r.Scenario),
		Digest:  r.History.Digest(),
	}
	p.Table = r.callTable(p.Stories)
	p.Verdict.Answers = []answer{r.harm()}
	if r.incident != nil {
		p.Verdict.Answers = append(p.Verdict.Answers, r.cause(), advice.answer())
	}
	p.Verdict.Trust = trust(r.Scenario, p.Basis, r.doubts()...)
	if r.Scenario.Expect != nil {
		for _, surprise := range r.Surprises() {
			p.Verdict.Points = append(p.Verdict.Points, point{"Not as expected:", surprise})
		}
	}
	for _, remark := range r.Remarks() {
		p.Verdict.Remarks = append(p.Verdict.Remarks, r.clock.Restate(remark))
	}
	return &Report{figure, p}
}

// title names a scenario with its release.
func title(s *scenarios.Scenario) string {
	named := *s
	named.Name = imported.Name(s)
	return result.Title(&named)
}

func (r replayed) harm() answer {
	a := answer{Question: "Harm"}
	switch harm := r.Verdict.WorstHarm(); {
	case harm != nil:
		a.Text = prose.Capital(harm.Message) + "."
		if harm.NotInLog {
			a.Text += " That is not seen in the log."
		}
	case r.incident != nil:
		worst := r.Verdict.Gravest()
		a.Text = fmt.Sprintf("The invariant %s broke %s", worst.Invariant, r.violation(worst))
	default:
		return answer{Question: "Result", point: point{Text: r.clock.Restate(prose.Capital(r.Headline())) + "."}}
	}
	if harms, broken := len(r.Verdict.Harms), len(r.Verdict.Broken()); harms+broken > 1 {
		a.Text += fmt.Sprintf(" In all: %s, %s broken.", prose.Count(harms, "harm"), prose.Count(broken, "invariant"))
		a.More = "findings"
	}
	a.Text = r.clock.Restate(a.Text)
	return a
}

// cause quotes the first step of the incident's chain in which Azure failed, if it has one.
func (r replayed) cause() answer {
	a := answer{Question: "Cause", point: point{Lead: prose.Capital(string(r.incident.Cause)) + "."}}
	failed := func(row history.Ref) bool {
		return row.Table == history.BadReads || row.Table == history.Calls && r.History.Calls[row.Index].Troubled()
	}
	hasFailure := func(s explain.Step) bool { return slices.ContainsFunc(s.Rows, failed) }
	if i := slices.IndexFunc(r.incident.Steps, hasFailure); i >= 0 {
		s := r.incident.Steps[i]
		a.Fold = "What failed first"
		a.Detail = "The first failure in its chain, " + r.clock.Span(s.At, s.Until) + ": " + r.clock.Restate(s.Text)
	}
	if len(r.incident.Steps) > 0 {
		a.More = "causes"
	}
	return a
}

// doubts are the remarks without which the first screen would mislead.
func (r replayed) doubts() (doubts []string) {
	if unfired := r.Verdict.UnfiredFaults; len(unfired) > 0 {
		doubts = append(doubts, "Not exercised: "+result.NeverFired(unfired)+".")
	}
	if len(r.Alternatives()) > 0 {
		doubts = append(doubts, "The outcome depends on settings that AKS does not publish.")
	}
	if r.History.Varies != 0 {
		doubts = append(doubts, "The real autoscaler can choose otherwise here.")
	}
	for _, name := range scenarios.Invariants() {
		if r.Scenario.Invariants[name].Off {
			doubts = append(doubts, fmt.Sprintf("Not judged: %s.", name))
		}
	}
	if im := r.Scenario.Imported; im != nil && len(im.Caveats) > 0 {
		doubts = append(doubts, "The import has "+prose.Count(len(im.Caveats), "caveat")+".")
	}
	return doubts
}

func (r replayed) findings() (points []point) {
	harms, violations := r.Verdict.Harms, r.Verdict.Violations
	for _, harm := range harms[:min(len(harms), mostFindings)] {
		points = append(points, point{string(harm.Kind), r.clock.Restate(harm.Message) + "."})
	}
	for _, v := range violations[:min(len(violations), mostFindings)] {
		points = append(points, point{string(v.Invariant), r.clock.Restate(r.violation(v))})
	}
	if rest := len(harms) + len(violations) - len(points); rest > 0 {
		points = append(points, point{Text: fmt.Sprintf("And %d more; --json lists them all.", rest)})
	}
	return points
}

func (r replayed) violation(v check.Violation) string {
	text := fmt.Sprintf("at %s%s: %s", prose.Clock(v.At), r.inPool(v.Pool), check.Message(r.History, v))
	if v.Count > 1 {
		text += fmt.Sprintf(" (the first of %d)", v.Count)
	}
	return text + "."
}

// inPool is empty where there is no need to tell pools apart.
func (r replayed) inPool(pool int) string {
	if pool == history.NoPool || len(r.History.Pools) == 1 {
		return ""
	}
	return " in " + r.History.Pools[pool].Name
}

func momentOf(s explain.Step) *moment {
	return &moment{int64(s.At / time.Second), int64(s.Until / time.Second), plots.PoolSubject(s.Pool)}
}
