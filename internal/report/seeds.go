package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/plots"
)

// Seeds reports a scenario under many seeds.
func Seeds(s *result.Spread) *Report {
	outcomes := make([]plots.Outcome, len(s.Runs))
	for i, r := range s.Runs {
		outcomes[i] = plots.Outcome{Harms: r.Harms, Broken: r.Broken, Scores: r.Scores, UnfiredFaults: r.UnfiredFaults}
	}
	headline, bad := s.Headline()
	unfired := slices.ContainsFunc(s.Runs, func(r result.SeedRun) bool { return len(r.UnfiredFaults) > 0 })
	return &Report{plots.Spread(s.Scenario, outcomes), page{
		Title:    fmt.Sprintf("%s, seeds %d to %d", result.Title(s.Scenario), s.Runs[0].Seed, s.Runs[len(s.Runs)-1].Seed),
		Scenario: s.Scenario,
		Verdict: verdict{
			Headline: headline,
			Tone:     toneOf(bad || !s.AsExpected(), unfired),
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
			cmp.Compare(b.Scores.VMsLost.Total(), a.Scores.VMsLost.Total()),
			cmp.Compare(len(b.Broken), len(a.Broken)),
			cmp.Compare(len(b.Harms), len(a.Harms)),
			cmp.Compare(b.Scores.PodMinutesPending, a.Scores.PodMinutesPending))
	})
	if len(runs) > most {
		t.Title, runs = fmt.Sprintf("The worst %d runs", most), runs[:most]
	}
	for _, r := range runs {
		var outcome []string
		for _, harm := range r.Harms {
			outcome = append(outcome, harm.Brief)
		}
		if len(r.Broken) > 0 {
			outcome = append(outcome, "breaks "+check.Names(r.Broken))
		} else if len(r.UnfiredFaults) > 0 {
			outcome = append(outcome, "not exercised: "+result.NeverFired(r.UnfiredFaults))
		}
		t.Rows = append(t.Rows, row{Bad: len(r.Broken)+len(r.Harms) > 0, Cells: []string{
			fmt.Sprint(r.Seed), fmt.Sprint(r.Scores.VMsLost.Total()), prose.Number(r.Scores.PodMinutesPending),
			cmp.Or(strings.Join(outcome, "; "), "ok"),
		}})
	}
	return t
}
