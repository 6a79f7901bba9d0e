package compare

import (
	"context"
	"fmt"
	"runtime"
	"strconv"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Probe is a short search on the first cure: that cluster and those settings,
// with other demand and other faults.
type Probe struct {
	Runs  int       `json:"runs"`
	Found []Finding `json:"found"`
}

// Finding is a kind of violation that a probe met.
type Finding struct {
	Invariant scenarios.Invariant `json:"invariant"`
	Cause     explain.Cause       `json:"cause"`
	Runs      int                 `json:"runs"`
}

// probeRuns keeps a probe short on a large cluster. It is a count, not a time, so that the result repeats.
func probeRuns(s *scenarios.Scenario) int {
	size := 0
	for _, p := range s.Pools {
		size += 20 + max(p.Max, p.VMs)
	}
	return min(max(100_000/size, 20), 400)
}

func probe(ctx context.Context, s *scenarios.Scenario) (*Probe, error) {
	space, err := generate.NewSpace(s)
	if err != nil {
		return nil, err
	}
	report, err := (&search.Search{Space: space, Seed: 1, Runs: probeRuns(s), Workers: runtime.GOMAXPROCS(0)}).Count(ctx)
	if err != nil {
		return nil, err
	}
	p := &Probe{Runs: report.Runs, Found: []Finding{}}
	for _, f := range report.Found {
		p.Found = append(p.Found, Finding{f.Invariant, f.Cause, f.Runs})
	}
	return p, nil
}

// Summary opens the account of the probe.
func (p *Probe) Summary() string {
	opening := fmt.Sprintf("With the first change made, a search of %d runs with other demand and faults", p.Runs)
	if len(p.Found) == 0 {
		return opening + " broke nothing. That is evidence, not a proof."
	}
	return opening + " shows what still breaks, why, and in how many runs:"
}

// Line is an invariant that broke in a probe, and its causes in words.
type Line struct{ Invariant, Causes string }

// Lines has one for each invariant that broke.
func (p *Probe) Lines() (lines []Line) {
	for _, name := range scenarios.Invariants() {
		var causes []string
		for _, f := range p.Found {
			if f.Invariant == name {
				causes = append(causes, fmt.Sprintf("%s (%d)", f.Cause, f.Runs))
			}
		}
		if len(causes) > 0 {
			lines = append(lines, Line{string(name), prose.List(causes, len(causes))})
		}
	}
	return lines
}

// searchCommand returns the command that repeats the probe, and writes its findings as scenarios.
func (t *Table) searchCommand() string {
	words := t.Advice.Cures[0].Row.command("search", t.SearchArgs, &t.Given, nil)
	return term.Command(append(words, "--runs", strconv.Itoa(t.Advice.Probe.Runs))...)
}
