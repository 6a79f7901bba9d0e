package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/plots"
)

// Comparison reports a scenario across releases and settings.
func Comparison(t *compare.Table) *Report {
	settings := make([]string, len(t.Settings))
	for i, setting := range t.Settings {
		settings[i] = setting.String()
	}
	outcomes := make([]plots.Outcome, len(t.Rows))
	for i, r := range t.Rows {
		outcomes[i] = plots.Outcome{
			Harms: r.Harms, Broken: r.Broken(), Scores: r.Scores, UnfiredFaults: r.UnfiredFaults,
			Uneventful: r.Uneventful, Unsettled: r.Unsettled, Ignored: r.Ignored,
		}
	}
	v := verdict{Headline: t.Headline(), Tone: toneOf(t.Given.Bad(), t.Given.Outcome() == compare.NotExercised), Summary: t.Summary()}
	var doubts []string
	for _, other := range t.Alternatives {
		doubts = append(doubts, other.Message)
	}
	v.Answers, v.Trust = comparisonAnswers(t), trust(t.Scenario, t.Basis(), doubts...)
	for _, cure := range t.Advice.Cures {
		v.Points = append(v.Points, point{cure.Change + ".", strings.Join(cure.Lines(), " · ")})
	}
	for _, r := range t.Advice.DoNot {
		v.Points = append(v.Points, point{"Do not take " + r.Change + ".", r.Sentence()})
	}
	v.Remarks = append(v.Remarks, result.Doubts(t.Scenario)...)
	if probe := t.Advice.Probe; probe != nil {
		v.Remarks = append(v.Remarks, probe.Summary())
		for _, line := range probe.Lines() {
			v.Remarks = append(v.Remarks, line.Invariant+": "+line.Causes+".")
		}
	}
	name, releases := imported.Name(t.Scenario), prose.Count(len(t.Releases), "release")
	r := &Report{plots.Grid(t.Scenario, t.Releases, settings, outcomes), page{
		Title:    fmt.Sprintf("%s on %s, seed %d", name, releases, t.Scenario.Seed),
		Scenario: t.Scenario,
		Verdict:  v,
		Table:    releaseTable(t),
		Basis:    t.Basis(),
	}}
	if t.Tuning != nil && t.Tuning.Ranked {
		r.tune(t)
	}
	return r
}

// comparisonAnswers are brief, as all the advice follows them.
func comparisonAnswers(t *compare.Table) (answers []answer) {
	if harm := t.Given.WorstHarm(); harm != nil {
		text := imported.Clock(t.Scenario).Restate(prose.Capital(harm.Message)) + "."
		answers = append(answers, answer{Question: "Harm", point: point{Text: text}},
			answer{Question: "Cause", point: point{Lead: prose.Capital(string(harm.Cause)) + "."}})
	}
	if len(t.Advice.Cures) > 0 {
		cure := &t.Advice.Cures[0]
		see := &command{verb: "run"}
		if cure.Release != t.Given.Release {
			see.flags = []string{"--release", cure.Release}
		}
		for _, c := range slices.Concat(cure.Set, cure.Row.Extended) {
			see.flags = append(see.flags, "--set", c.Path+"="+c.Value)
		}
		change := point{cure.Change + ".", "Its price is below. To see it:"}
		answers = append(answers, answer{Question: "What to change", point: change, Command: see})
	}
	return answers
}

func releaseTable(t *compare.Table) table {
	out := table{
		Title: "Releases and settings", Example: "a release, a setting or an outcome",
		Columns: []column{{Title: "releases"}, {Title: "setting"}, {Title: "outcome"}, {Title: "detail"}},
	}
	notes := t.Notes()
	// the last have their own sections
	out.Note = strings.Join(notes[:len(notes)-1-len(result.Doubts(t.Scenario))], " ")
	for _, g := range t.Groups() {
		first := &g.Rows[0]
		r := row{Bad: first.Bad(), Cells: []string{
			g.Releases, cmp.Or(first.Set.String(), "as given"), string(first.Outcome()), first.Detail(),
		}}
		for _, folded := range g.Rows {
			r.Also += " " + folded.Release
			if built, err := release.Lookup(folded.Release); err == nil && built.Tag() != folded.Release {
				r.Also += " " + built.Tag()
			}
		}
		out.Rows = append(out.Rows, r)
	}
	return out
}
