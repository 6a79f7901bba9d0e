package result

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// These keep the text of any run to about a screen.
const (
	mostHarms      = 8
	mostViolations = 12
	mostStories    = 3
	mostSteps      = 14
	mostPools      = 4
)

// WriteText prints the verdict, the chains of causes, the scores and what they rest on.
func (r *Result) WriteText(w io.Writer, palette term.Palette) {
	p := term.NewPage(w, palette)
	surprises := r.Surprises()
	paint := p.Good
	if r.Bad() {
		paint = p.Bad
	} else if r.Inconclusive() {
		paint = p.Doubt
	}
	headline := r.Headline()
	if len(r.Alternatives()) > 0 {
		if headline += "; this depends on settings that AKS does not publish"; !r.Bad() {
			paint = p.Doubt
		}
	}
	p.Line(term.Cell{Text: fmt.Sprintf("%s, seed %d: ", r.title(), r.Scenario.Seed)},
		term.Cell{Text: headline, Paint: paint})
	if r.Scenario.Expect != nil {
		for _, surprise := range surprises {
			p.Line(term.Cell{Text: "  " + surprise})
		}
	}
	p.Line()
	r.writeHarms(p)
	if len(r.Verdict.Violations) == 0 {
		r.writeCapacities(p)
		if steps := check.Course(r.History); len(steps) > 0 {
			p.Heading("What went wrong, though no invariant broke")
			r.writeSteps(p, steps, true)
		}
	} else {
		shown := r.Verdict
		shown.Violations = shortlist(shown.Violations)
		r.writeViolations(p, shown.Violations)
		r.writeStories(p, check.Stories(r.History, shown.Violations))
	}
	p.Line()
	p.Paragraph(r.scores())
	for _, remark := range r.Remarks() {
		p.Paragraph(remark)
	}
	p.Paragraph(strings.Join(r.basis(), " "))
}

func (r *Result) title() string {
	if code := r.History.RealCode; code != history.NoRealCode {
		return r.Scenario.Name + " on " + string(code)
	}
	return Title(r.Scenario)
}

// basis says what the result rests on. Plugged-in code is no model, and needs none.
func (r *Result) basis() []string {
	switch release := r.Scenario.Autoscaler.Release; r.History.RealCode {
	case history.RealProvider:
		return []string{
			"This ran your provider, in our model of the main loop of " + release + ".", "Assumed: " + worldRules + ".",
		}
	case history.RealAutoscaler:
		return []string{
			"This ran your autoscaler, whose decisions and backoffs cannot be seen. The allowed times follow the flags of " +
				release + ".", "Assumed: " + worldRules + ".",
		}
	}
	return Sentences(Basis(r.Scenario))
}

// Title names a scenario with its release and patches.
func Title(s *scenarios.Scenario) string {
	return s.Name + " on " + release.Patched(s.Autoscaler.Release, release.Provider(s.Autoscaler.Provider),
		s.Autoscaler.Patches)
}

func (r *Result) writeHarms(p *term.Page) {
	harms := r.Verdict.Harms
	if len(harms) == 0 {
		return
	}
	var rows [][]term.Cell
	for _, harm := range harms[:min(len(harms), mostHarms)] {
		rows = append(rows, []term.Cell{
			{Text: string(harm.Kind), Paint: p.Bad}, {Text: prose.Capital(harm.Message) + "."},
		})
	}
	p.Table("  ", rows)
	if rest := len(harms) - mostHarms; rest > 0 {
		p.Line(term.Cell{Text: fmt.Sprintf("  and %s; --json lists them all", prose.Count(rest, "lesser harm"))})
	}
	p.Line()
}

// shortlist keeps the first violation of each invariant, and the earliest of the rest.
func shortlist(all []check.Violation) []check.Violation {
	spare := mostViolations - len(check.Verdict{Violations: all}.Broken())
	var kept []check.Violation
	for _, v := range all {
		if !slices.ContainsFunc(kept, func(k check.Violation) bool { return k.Invariant == v.Invariant }) {
			kept = append(kept, v)
		} else if spare > 0 {
			kept, spare = append(kept, v), spare-1
		}
	}
	return kept
}

// poolName is empty where there is no need to tell pools apart.
func (r *Result) poolName(pool int) string {
	if len(r.History.Pools) == 1 {
		return ""
	}
	return nameOf(r.History, pool)
}

func (r *Result) writeViolations(p *term.Page, violations []check.Violation) {
	var rows [][]term.Cell
	for _, v := range violations {
		message := check.Message(r.History, v)
		if v.Count > 1 {
			message += fmt.Sprintf(" (the first of %d)", v.Count)
		}
		rows = append(rows, []term.Cell{{Text: prose.Clock(v.At)}, {Text: string(v.Invariant), Paint: p.Bad}, {Text: r.poolName(v.Pool)}, {Text: message}})
	}
	p.Table("  ", rows)
	if rest := len(r.Verdict.Violations) - len(violations); rest > 0 {
		p.Line(term.Cell{Text: fmt.Sprintf("  and %d more in other pools; --json lists them all", rest)})
	}
}

func (r *Result) writeStories(p *term.Page, stories []check.Story) {
	for _, story := range stories[:min(len(stories), mostStories)] {
		heading := "How it came about"
		if len(stories) > 1 {
			heading = "How " + check.Names(check.Verdict{Violations: story.Violations}.Broken()) + " broke"
		}
		if pool := story.Violations[0].Pool; pool != history.NoPool {
			heading += fmt.Sprintf(", in pool %q", r.History.Pools[pool].Name)
		}
		p.Heading(heading)
		// If the heading's pool is the only one, no step needs to name it.
		named := slices.ContainsFunc(story.Steps, func(s explain.Step) bool {
			return s.Pool != history.NoPool && s.Pool != story.Violations[0].Pool
		})
		r.writeSteps(p, story.Steps, named)
	}
	if rest := len(stories) - mostStories; rest > 0 {
		p.Line()
		p.Paragraph(fmt.Sprintf("%s left out; --json has them all.", prose.Count(rest, "further chain")))
	}
}

func (r *Result) writeSteps(p *term.Page, steps []explain.Step, namePools bool) {
	rows := r.stepRows(steps, namePools)
	if extra := len(rows) - mostSteps; extra > 1 {
		rows = slices.Replace(rows, mostSteps/2, mostSteps/2+extra,
			term.Plain("…", "", fmt.Sprintf("%d more steps; --trace has them all.", extra)))
	}
	p.Table("  ", rows)
}

func (r *Result) stepRows(steps []explain.Step, namePools bool) [][]term.Cell {
	rows := make([][]term.Cell, len(steps))
	for i, s := range steps {
		when, where := prose.Clock(s.At), ""
		if until := prose.Clock(s.Until); until != when {
			when += "–" + until
		}
		if namePools {
			where = r.poolName(s.Pool)
		}
		rows[i] = term.Plain(when, where, s.Text)
	}
	return rows
}

// writeCapacities shows what a run with no violation did.
func (r *Result) writeCapacities(p *term.Page) {
	var rows [][]term.Cell
	for _, pool := range r.History.Pools[:min(len(r.History.Pools), mostPools)] {
		text := "capacity " + course(pool.Samples, func(s history.Sample) int32 { return s.Capacity })
		if pool.Deallocates {
			text += "; parked " + course(pool.Samples, func(s history.Sample) int32 { return s.Parked })
		}
		rows = append(rows, term.Plain(pool.Name, text))
	}
	if rest := len(r.History.Pools) - mostPools; rest > 0 {
		rows = append(rows, term.Plain("…", prose.Count(rest, "more pool")))
	}
	p.Table("  ", rows)
}

// course gives the turning points of one of a pool's numbers.
func course(samples []history.Sample, number func(history.Sample) int32) string {
	var turns []int32
	for _, s := range samples {
		switch n, value := len(turns), number(s); {
		case n > 0 && value == turns[n-1]:
		case n > 1 && (value > turns[n-1]) == (turns[n-1] > turns[n-2]):
			turns[n-1] = value
		default:
			turns = append(turns, value)
		}
	}
	texts := make([]string, len(turns))
	for i, turn := range turns {
		texts[i] = strconv.Itoa(int(turn))
	}
	if len(texts) == 1 {
		return texts[0] + " throughout"
	}
	if len(texts) > 10 {
		texts = slices.Replace(texts, 7, len(texts)-2, "…")
	}
	return strings.Join(texts, " → ")
}

func (r *Result) scores() string {
	s := r.Verdict.Scores
	parts := losses(s.VMsLost)
	if len(parts) == 0 {
		parts = []string{"no busy VM lost"}
	}
	parts = append(parts, prose.Number(s.PodMinutesPending)+" pod-minutes pending",
		prose.Number(s.VMHours)+" VM-hours", prose.Count(s.AzureCalls, "Azure call"))
	if s.MaxDrift > 0 {
		parts = append(parts, fmt.Sprintf("a believed size up to %d off Azure's capacity", s.MaxDrift))
	}
	return fmt.Sprintf("In %s: %s.", prose.Clock(r.History.End), strings.Join(parts, ", "))
}

// losses says who removed how many busy VMs. It is empty if nobody did.
func losses(lost check.VMsLost) []string {
	var parts []string
	for _, by := range []struct {
		vms int
		who string
	}{{lost.Autoscaler, "the autoscaler"}, {lost.Azure, "Azure"}, {lost.Outside, "an outside writer"}} {
		if by.vms > 0 {
			parts = append(parts, prose.Count(by.vms, "busy VM")+" lost to "+by.who)
		}
	}
	return parts
}

// WriteTrace prints everything that happened, one line for each thing.
func (r *Result) WriteTrace(w io.Writer, palette term.Palette) {
	p := term.NewPage(w, palette)
	p.Heading("Trace (a line with = is the state at the end of its second)")
	for _, row := range r.stepRows(explain.Trace(r.History), true) {
		if row[1].Text != "" {
			row[1].Text += ": "
		}
		p.Line(term.Cell{Text: fmt.Sprintf("  %-13s  %s%s", row[0].Text, row[1].Text, row[2].Text)})
	}
}
