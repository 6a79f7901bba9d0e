package report

import (
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots"
)

// These keep the page of any run usable.
const (
	mostViolations = 50
	mostRows       = 5000
)

// Run reports one replay.
func Run(r *result.Result) *Report {
	h, scores := r.History, r.Verdict.Scores
	figure := plots.Timeline(r.Scenario, h, r.Verdict)
	p := page{
		Title:    fmt.Sprintf("%s, seed %d", result.Title(r.Scenario), r.Scenario.Seed),
		Scenario: r.Scenario,
		Verdict: verdict{
			Headline: figure.Finding(),
			Tone:     toneOf(r.Bad(), r.Inconclusive()),
			Remarks:  r.Remarks(),
		},
		Scores: []score{
			{"busy VMs lost to the autoscaler", fmt.Sprint(scores.VMsLost.Autoscaler)},
			{"to Azure and other writers", fmt.Sprint(scores.VMsLost.Azure + scores.VMsLost.Outside)},
			{"pod-minutes pending", prose.Number(scores.PodMinutesPending)},
			{"widest drift", fmt.Sprint(scores.MaxDrift)},
			{"VM-hours", prose.Number(scores.VMHours)},
			{"Azure calls", fmt.Sprint(scores.AzureCalls)},
		},
		Subjects: subjects(h),
		Table:    callTable(h),
		Basis:    result.Basis(r.Scenario),
		Digest:   h.Digest(),
	}
	if len(r.Verdict.Violations) > 0 || r.Scenario.Expect != nil {
		p.Verdict.Summary = prose.Capital(r.Headline()) + "."
	}
	for _, harm := range r.Verdict.Harms[:min(len(r.Verdict.Harms), mostViolations)] {
		p.Verdict.Points = append(p.Verdict.Points, point{string(harm.Kind), harm.Message + "."})
	}
	shown := r.Verdict
	shown.Violations = shown.Violations[:min(len(shown.Violations), mostViolations)]
	for _, v := range shown.Violations {
		text := fmt.Sprintf("at %s%s: %s", prose.Clock(v.At), inPool(h, v.Pool), check.Message(h, v))
		if v.Count > 1 {
			text += fmt.Sprintf(" (the first of %d)", v.Count)
		}
		p.Verdict.Points = append(p.Verdict.Points, point{string(v.Invariant), text + "."})
	}
	if rest := len(r.Verdict.Violations) - mostViolations; rest > 0 {
		p.Verdict.Points = append(p.Verdict.Points, point{Text: fmt.Sprintf("And %d more; --json lists them all.", rest)})
	}
	if r.Scenario.Expect != nil {
		for _, surprise := range r.Surprises() {
			p.Verdict.Points = append(p.Verdict.Points, point{"Not as expected:", surprise})
		}
	}
	p.Stories = stories(h, shown)
	return &Report{figure, p}
}

type story struct {
	Title string
	Steps []step
}

type step struct {
	At, Until           int64 // seconds
	Subject, When, Text string
}

func stories(h *history.History, v check.Verdict) []story {
	var all []story
	if len(v.Violations) == 0 {
		if steps := check.Course(h); len(steps) > 0 {
			all = append(all, story{"No invariant broke", stepsOf(h, steps, history.NoPool)})
		}
	}
	told := check.Stories(h, v.Violations)
	for _, s := range told {
		var one story
		pool := s.Violations[0].Pool
		if len(told) > 1 || len(h.Pools) > 1 {
			one.Title = "How " + check.Names(check.Verdict{Violations: s.Violations}.Broken()) + " broke" + inPool(h, pool)
		}
		one.Steps = stepsOf(h, s.Steps, pool)
		all = append(all, one)
	}
	return all
}

// stepsOf names the pool of each step that is not in the story's own.
func stepsOf(h *history.History, links []explain.Step, pool int) (steps []step) {
	for _, link := range links {
		st := step{At: seconds(link.At), Until: seconds(link.Until), Subject: poolSubject(link.Pool), When: prose.Clock(link.At), Text: link.Text}
		if st.Until != st.At {
			st.When += "–" + prose.Clock(link.Until)
		}
		if link.Pool != pool {
			st.When += inPool(h, link.Pool)
		}
		steps = append(steps, st)
	}
	return steps
}

// inPool is empty where there is no need to tell pools apart.
func inPool(h *history.History, pool int) string {
	if pool == history.NoPool || len(h.Pools) == 1 {
		return ""
	}
	return " in " + h.Pools[pool].Name
}

func seconds(d time.Duration) int64 { return int64(d / time.Second) }
