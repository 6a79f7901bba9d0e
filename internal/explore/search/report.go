package search

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Report is what a search came to. Reports add up: those of the workers to that of
// a shard, and those of the shards to that of the whole search.
type Report struct {
	// Shard is set if this is one part of a search. It comes first, as the mark by
	// which Merge finds a report in a log.
	Shard   *Part  `json:"shard,omitempty"`
	Release string `json:"release"`
	Seed    uint64 `json:"seed"`
	Method  Method `json:"method"`
	// Bounds say in words which worlds an exhaustive search replays.
	Bounds []string `json:"bounds,omitempty"`
	// Invariants are those that it looked for.
	Invariants []scenarios.Invariant `json:"invariants"`
	// Runs were done, of those Planned. Broke counts those that have a finding.
	Runs    int       `json:"runs"`
	Planned int       `json:"planned"`
	Broke   int       `json:"runsWithFindings"`
	Found   []Finding `json:"found"`
	Totals  Totals    `json:"totals"`
	// Unreached names the branches of the model that no run took.
	Unreached []string `json:"unreached"`
}

// Method is how a search comes by its worlds.
type Method string

// The methods.
const (
	// Guided draws some, and makes the rest from the runs that reached a rare state.
	Guided Method = "guided"
	// Blind draws them all, so that they do not depend on the release.
	Blind Method = "blind"
	// Exhaustive goes through all within its bounds.
	Exhaustive Method = "exhaustive"
)

// Kind tells findings apart.
type Kind struct {
	Invariant scenarios.Invariant `json:"invariant"`
	Cause     explain.Cause       `json:"cause"`
}

func (k Kind) name() string { return safefile.Name(string(k.Invariant) + "-" + string(k.Cause)) }

// Finding is a kind of violation that some runs had.
type Finding struct {
	Kind
	Runs     int `json:"runs"`
	FirstRun int `json:"firstRun"`
	// ExampleRun is the earliest of the simplest runs: those with the lowest ExampleCost.
	ExampleRun  int `json:"exampleRun"`
	ExampleCost int `json:"exampleCost"`

	// The rest describes that run once it is shrunk.
	Needs Needs `json:"needs"`
	// Takes names what goes wrong in it.
	Takes    []string `json:"takes"`
	Message  string   `json:"message"`
	Faults   int      `json:"faults"`
	Events   int      `json:"events"`
	File     string   `json:"file"`
	Scenario string   `json:"scenario"`

	example *scenarios.Scenario // of that run, until it is shrunk
}

func (r *Report) add(other *Report) {
	r.Runs += other.Runs
	r.Planned += other.Planned
	r.Broke += other.Broke
	r.Totals.add(other.Totals)
	for _, f := range other.Found {
		r.addFinding(f)
	}
}

func (r *Report) finding(kind Kind) *Finding {
	if i := slices.IndexFunc(r.Found, func(f Finding) bool { return f.Kind == kind }); i >= 0 {
		return &r.Found[i]
	}
	return nil
}

func (r *Report) addFinding(f Finding) {
	g := r.finding(f.Kind)
	if g == nil {
		r.Found = append(r.Found, f)
		return
	}
	runs, first := g.Runs+f.Runs, min(g.FirstRun, f.FirstRun)
	if cmp.Or(cmp.Compare(f.ExampleCost, g.ExampleCost), cmp.Compare(f.ExampleRun, g.ExampleRun)) < 0 {
		*g = f
	}
	g.Runs, g.FirstRun = runs, first
}

// sort puts first the findings that need least, and then goes by the order of the invariants.
func (r *Report) sort() {
	slices.SortFunc(r.Found, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Needs.rank(), b.Needs.rank()),
			cmp.Compare(indexOf(a.Invariant), indexOf(b.Invariant)),
			cmp.Compare(len(a.Takes), len(b.Takes)),
			cmp.Compare(a.Cause, b.Cause))
	})
}

// Totals are the sums of the scores. They leave out the mutants of a guided search, so
// that those of two releases are over the same worlds.
type Totals struct {
	Runs              int        `json:"runs"`
	PodMinutesPending Hundredths `json:"podMinutesPending"`
	VMHours           Hundredths `json:"vmHours"`
	AzureCalls        int64      `json:"azureCalls"`
	VMsLost           int64      `json:"vmsLostToAutoscaler"`
}

func totalsOf(s check.Scores) Totals {
	return Totals{
		1, hundredths(s.PodMinutesPending), hundredths(s.VMHours), int64(s.AzureCalls), int64(s.VMsLost.Autoscaler),
	}
}

func (t *Totals) add(other Totals) {
	t.Runs += other.Runs
	t.PodMinutesPending += other.PodMinutesPending
	t.VMHours += other.VMHours
	t.AzureCalls += other.AzureCalls
	t.VMsLost += other.VMsLost
}

// Hundredths is a number with two decimals, kept as an integer so that a sum does not
// depend on its order.
type Hundredths int64

func hundredths(f float64) Hundredths { return Hundredths(math.Round(f * 100)) }

// MarshalJSON writes the number with its decimals.
func (n Hundredths) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(n)/100, 'f', -1, 64), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (n *Hundredths) UnmarshalJSON(data []byte) error {
	f, err := strconv.ParseFloat(string(data), 64)
	*n = hundredths(f)
	return err
}
