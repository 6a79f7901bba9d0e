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
	runs, basis := worstFirst(s.Runs), result.Basis(s.Scenario)
	return &Report{plots.Spread(s.Scenario, outcomes), page{
		Title:    fmt.Sprintf("%s, seeds %d to %d", title(s.Scenario), s.Runs[0].Seed, s.Runs[len(s.Runs)-1].Seed),
		Scenario: s.Scenario,
		Verdict: verdict{
			Headline: headline,
			Tone:     toneOf(bad || !s.AsExpected(), unfired),
			Answers:  []answer{worstRun(runs[0])},
			Trust:    trust(s.Scenario, basis, s.Caveats()...),
			Remarks:  result.Doubts(s.Scenario),
		},
		Table: seedTable(runs),
		Basis: basis,
	}}
}

// worstFirst puts harm to pods before broken invariants, and those before harm to the bill.
func worstFirst(runs []result.SeedRun) []result.SeedRun {
	gravity := func(r result.SeedRun) (kind int, amount int64) {
		if len(r.Harms) == 0 || r.Harms[0].CostsOnly() {
			return len(check.HarmKinds()), 0
		}
		return slices.Index(check.HarmKinds(), r.Harms[0].Kind), r.Harms[0].Amount
	}
	return slices.SortedStableFunc(slices.Values(runs), func(a, b result.SeedRun) int {
		kindA, amountA := gravity(a)
		kindB, amountB := gravity(b)
		return cmp.Or(
			cmp.Compare(b.Scores.VMsLost.Total(), a.Scores.VMsLost.Total()),
			cmp.Compare(kindA, kindB),
			cmp.Compare(amountB, amountA),
			cmp.Compare(len(b.Broken), len(a.Broken)),
			cmp.Compare(len(b.Harms), len(a.Harms)),
			cmp.Compare(b.Scores.PodMinutesPending, a.Scores.PodMinutesPending))
	})
}

func worstRun(r result.SeedRun) answer {
	a := answer{Question: "The worst run", Command: &command{"run", []string{"--seed", fmt.Sprint(r.Seed)}}}
	a.Lead, a.Text = fmt.Sprintf("Seed %d:", r.Seed), "no harm"
	if len(r.Harms) > 0 {
		a.Text = fmt.Sprintf("%s. The cause: %s", r.Harms[0].Message, r.Harms[0].Cause)
	}
	if len(r.Broken) > 0 {
		a.Text += ". It breaks " + check.Names(r.Broken)
	}
	a.Text += ". For its chain of causes:"
	return a
}

func seedTable(runs []result.SeedRun) table {
	const most = 1000
	t := table{
		Title: "The runs, worst first", Example: "an invariant, or seed 36",
		Note: "For the chain of causes of one, put its seed in the command above.",
		Columns: []column{
			{Title: "seed", Word: true, Labelled: true}, {Title: "busy VMs lost", Word: true, Labelled: true},
			{Title: "pod-minutes pending", Word: true, Labelled: true}, {Title: "outcome"},
		},
	}
	if len(runs) > most {
		t.Cut, runs = fmt.Sprintf("Only the worst %d of the %d runs are listed.", most, len(runs)), runs[:most]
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
