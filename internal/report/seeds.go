package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/plots"
)

// Seeds reports a scenario under many seeds.
func Seeds(s *result.Spread) *Report {
	outcomes := make([]plots.Outcome, len(s.Runs))
	for i, r := range s.Runs {
		outcomes[i] = plots.Outcome{Broken: r.Broken, Scores: r.Scores, UnfiredFaults: r.UnfiredFaults}
	}
	harmed := slices.DeleteFunc(slices.Clone(s.Runs), func(r result.SeedRun) bool { return len(r.Broken) == 0 })
	unfired := slices.ContainsFunc(s.Runs, func(r result.SeedRun) bool { return len(r.UnfiredFaults) > 0 })
	return &Report{plots.Spread(s.Scenario, outcomes), page{
		Title:    fmt.Sprintf("%s, seeds %d to %d", result.Title(s.Scenario), s.Runs[0].Seed, s.Runs[len(s.Runs)-1].Seed),
		Scenario: s.Scenario,
		Verdict: verdict{
			Headline: fmt.Sprintf("%d of %s broke an invariant", len(harmed), prose.Count(len(s.Runs), "run")),
			Tone:     toneOf(len(harmed) > 0 || !s.AsExpected(), unfired),
			Remarks:  s.Remarks(),
		},
		Table: seedTable(s.Runs),
		Basis: result.Basis(s.Scenario),
	}}
}

func seedTable(runs []result.SeedRun) table {
	const most = 200
	t := table{
		Title: "The runs, worst first", Example: "an invariant, or a seed",
		Note: "For the story of one, give its --seed in place of --seeds.",
		Columns: []column{
			{Title: "seed", Word: true, Labelled: true}, {Title: "busy VMs lost", Word: true, Labelled: true},
			{Title: "pod-minutes pending", Word: true, Labelled: true}, {Title: "outcome"},
		},
	}
	runs = slices.SortedStableFunc(slices.Values(runs), func(a, b result.SeedRun) int {
		return cmp.Or(
			cmp.Compare(b.Scores.VMsLost.Autoscaler, a.Scores.VMsLost.Autoscaler),
			cmp.Compare(len(b.Broken), len(a.Broken)),
			cmp.Compare(b.Scores.PodMinutesPending, a.Scores.PodMinutesPending))
	})
	if len(runs) > most {
		t.Title, runs = fmt.Sprintf("The worst %d runs", most), runs[:most]
	}
	for _, r := range runs {
		outcome := "ok"
		if len(r.Broken) > 0 {
			outcome = "breaks " + check.Names(r.Broken)
		} else if len(r.UnfiredFaults) > 0 {
			outcome = "not exercised: " + result.NeverFired(r.UnfiredFaults)
		}
		t.Rows = append(t.Rows, row{Bad: len(r.Broken) > 0, Cells: []string{
			fmt.Sprint(r.Seed), fmt.Sprint(r.Scores.VMsLost.Autoscaler), prose.Number(r.Scores.PodMinutesPending), outcome,
		}})
	}
	return t
}
