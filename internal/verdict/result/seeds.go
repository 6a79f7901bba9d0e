package result

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Spread is one scenario under many seeds.
type Spread struct {
	Scenario *scenarios.Scenario
	Runs     []SeedRun
}

// SeedRun is what is kept of one run of a [Spread].
type SeedRun struct {
	Seed          uint64
	Broken        []scenarios.Invariant
	Harms         []check.Harm
	Scores        check.Scores
	UnfiredFaults []string
	AsExpected    bool
}

// Seeds runs the scenario with its own seed and the n-1 that follow, on all cores.
func Seeds(ctx context.Context, s *scenarios.Scenario, n int) (*Spread, error) {
	checked, err := replay.Check(s)
	if err != nil {
		return nil, err
	}
	recyclers := make(chan *replay.Recycler, runtime.GOMAXPROCS(0))
	for range cap(recyclers) {
		r := new(replay.Recycler)
		defer r.Close()
		recyclers <- r
	}
	runs, err := parallel.Map(ctx, n, func(i int) (SeedRun, error) {
		recycler := <-recyclers
		defer func() { recyclers <- recycler }()
		seeded := *s
		seeded.Seed += uint64(i)
		r, err := Run(&seeded, replay.Options{Recycler: recycler, Checked: checked})
		if err != nil {
			return SeedRun{}, err
		}
		recycler.Discard(r.History)
		return SeedRun{Seed: seeded.Seed, Broken: r.Verdict.Broken(), Harms: r.Verdict.Harms, Scores: r.Verdict.Scores,
			UnfiredFaults: r.Verdict.UnfiredFaults, AsExpected: len(r.Surprises()) == 0}, nil
	})
	return &Spread{s, runs}, err
}

// tally is how many runs had something in common, and the seed of the first.
type tally struct {
	runs  int
	first uint64
}

func (s *Spread) count(has func(*SeedRun) bool) (t tally) {
	for i := len(s.Runs) - 1; i >= 0; i-- {
		if has(&s.Runs[i]) {
			t = tally{t.runs + 1, s.Runs[i].Seed}
		}
	}
	return t
}

func (s *Spread) broke(name scenarios.Invariant) tally {
	return s.count(func(r *SeedRun) bool { return slices.Contains(r.Broken, name) })
}

func (s *Spread) harmed(kind check.HarmKind) tally {
	return s.count(func(r *SeedRun) bool {
		return slices.ContainsFunc(r.Harms, func(h check.Harm) bool { return h.Kind == kind })
	})
}

// Headline counts the runs with harm, and those that broke an invariant.
func (s *Spread) Headline() (text string, bad bool) {
	harmed := s.count(func(r *SeedRun) bool { return len(r.Harms) > 0 }).runs
	broke := s.count(func(r *SeedRun) bool { return len(r.Broken) > 0 }).runs
	return fmt.Sprintf("%d of %s had harm, and %d broke an invariant", harmed, prose.Count(len(s.Runs), "run"), broke),
		harmed+broke > 0
}

// unfired counts, for each fault, the runs in which it never fired.
func (s *Spread) unfired() map[string]int {
	runs := map[string]int{}
	for _, r := range s.Runs {
		for _, name := range r.UnfiredFaults {
			runs[name]++
		}
	}
	return runs
}

// AsExpected reports whether every run was.
func (s *Spread) AsExpected() bool { return s.surprising().runs == 0 }

func (s *Spread) surprising() tally { return s.count(func(r *SeedRun) bool { return !r.AsExpected }) }

// WriteText prints the share of the runs that had each harm and broke each invariant, and the range of each score.
func (s *Spread) WriteText(w io.Writer, palette term.Palette) {
	p, n := term.NewPage(w, palette), len(s.Runs)
	headline, bad := s.Headline()
	verdict := term.Cell{Text: headline, Paint: p.Good}
	if bad {
		verdict.Paint = p.Bad
	}
	p.Line(term.Cell{Text: fmt.Sprintf("%s, seeds %d to %d: ", Title(s.Scenario), s.Runs[0].Seed, s.Runs[n-1].Seed)},
		verdict)

	var shares [][]term.Cell
	share := func(name string, t tally) {
		if t.runs > 0 {
			shares = append(shares, term.Plain(name, prose.Count(t.runs, "run"),
				fmt.Sprintf("%.3g%%", 100*float64(t.runs)/float64(n)), fmt.Sprintf("first with --seed %d", t.first)))
		}
	}
	for _, kind := range check.HarmKinds() {
		share(string(kind), s.harmed(kind))
	}
	for _, name := range scenarios.Invariants() {
		share(string(name), s.broke(name))
	}
	if len(shares) > 0 {
		p.Line()
		p.Table("  ", shares)
	}
	p.Line()
	p.Table("  ", s.scoreRows())
	p.Line()
	for _, remark := range s.Remarks() {
		p.Paragraph(remark)
	}
	p.Paragraph(strings.Join(Sentences(Basis(s.Scenario)), " "))
}

func (s *Spread) scoreRows() [][]term.Cell {
	rows := [][]term.Cell{term.Plain("", "least", "median", "most")}
	values := make([]float64, len(s.Runs))
	for _, score := range (check.Scores{}).Named() {
		for i := range s.Runs {
			values[i] = s.Runs[i].Scores.Get(score.Name)
		}
		slices.Sort(values)
		rows = append(rows, term.Plain(string(score.Name), prose.Number(values[0]), prose.Number(values[len(values)/2]), prose.Number(values[len(values)-1])))
	}
	return rows
}

// Remarks are what a reader must know beside the shares, a sentence each.
func (s *Spread) Remarks() []string { return append(s.Caveats(), Doubts(s.Scenario)...) }

// Caveats are the [Spread.Remarks] that are about the runs, and not about an import.
func (s *Spread) Caveats() []string {
	var remarks []string
	if t := s.surprising(); t.runs > 0 && s.Scenario.Expect != nil {
		remarks = append(remarks, fmt.Sprintf("NOT as expected in %s, first with --seed %d.",
			prose.Count(t.runs, "run"), t.first))
	}
	unfired := s.unfired()
	for _, name := range slices.Sorted(maps.Keys(unfired)) {
		remarks = append(remarks, fmt.Sprintf("Not exercised: in %s %s.",
			prose.Count(unfired[name], "run"), NeverFired([]string{name})))
	}
	if len(s.Runs) > 1 && s.count(func(r *SeedRun) bool { return r.Scores != s.Runs[0].Scores }).runs == 0 {
		remarks = append(remarks,
			"All runs scored the same. A seed matters only where something is drawn: a time range "+
				"(azure.createTime: 60s..3m), a fault's probability, the random expander or cache jitter.")
	}
	return remarks
}

// MarshalJSON gives the result of `run --seeds N --json`.
func (s *Spread) MarshalJSON() ([]byte, error) {
	broke, first := map[scenarios.Invariant]int{}, map[scenarios.Invariant]uint64{}
	for _, name := range scenarios.Invariants() {
		if t := s.broke(name); t.runs > 0 {
			broke[name], first[name] = t.runs, t.first
		}
	}
	harms := map[check.HarmKind]int{}
	for _, kind := range check.HarmKinds() {
		if t := s.harmed(kind); t.runs > 0 {
			harms[kind] = t.runs
		}
	}
	return json.Marshal(struct {
		Scenario   string                         `json:"scenario"`
		Release    string                         `json:"release"`
		Seed       uint64                         `json:"seed"`
		Runs       int                            `json:"runs"`
		AsExpected bool                           `json:"asExpected"`
		Harmed     map[check.HarmKind]int         `json:"harmed"`
		Broke      map[scenarios.Invariant]int    `json:"broke"`
		FirstSeed  map[scenarios.Invariant]uint64 `json:"firstSeed"`
		Unfired    map[string]int                 `json:"unfired"`
	}{s.Scenario.Name, s.Scenario.Autoscaler.Tag(), s.Scenario.Seed, len(s.Runs), s.AsExpected(), harms, broke, first, s.unfired()})
}
