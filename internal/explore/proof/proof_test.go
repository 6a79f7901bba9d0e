package proof

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/explore/shrink"
	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

var (
	runs    = flag.Int("runs", 3000, "how many worlds TestGuarded replays, with the patch and without")
	seed    = flag.Uint64("seed", 1, "the seed of its search")
	base    = flag.String("release", "1.36.1", "the release to patch")
	patch   = flag.String("patch", guarded, "the patch to try")
	without = flag.String("without", "", "a rule to take out of guarded, such as DeleteCountsFirst")
)

const (
	guarded = "guarded"
	shown   = 5 // counterexamples
)

// settings take turns, run by run.
var settings = [][]scenarios.Change{
	nil,
	{{Path: "autoscaler.config.enableFastDeleteOnFailedProvisioning", Value: "true"}},
	{{Path: "autoscaler.flags.enforce-node-group-min-size", Value: "true"}},
}

func rules() []release.Behavior {
	return slices.DeleteFunc(release.AllBehaviors(), func(b release.Behavior) bool {
		return !slices.Contains(b.Patches, guarded)
	})
}

// An outcome is one replay and its verdict.
type outcome struct {
	s *scenarios.Scenario
	h *history.History
	check.Verdict
}

// flip returns the edit that turns the named behaviour over, or none if there is no name.
func flip(name string) func(*release.Settings) {
	if name == "" {
		return nil
	}
	all := release.AllBehaviors()
	return all[slices.IndexFunc(all, func(b release.Behavior) bool { return b.Name == name })].Flip
}

// play replays a scenario, without the named rule if there is one.
func play(s *scenarios.Scenario, leftOut string) outcome {
	h, err := replay.Run(s, replay.Options{Edit: flip(leftOut)})
	if err != nil {
		panic(err) // the search draws only valid scenarios
	}
	return outcome{s, h, check.Judge(s, h)}
}

// promised returns the violations of the first five invariants, by their excuse. Those with none are under "".
func (o outcome) promised() map[string][]scenarios.Invariant {
	broken := map[string][]scenarios.Invariant{}
	for _, v := range o.Violations {
		if slices.Contains(promises, v.Invariant) {
			name := excuseOf(o.s, o.h, v)
			broken[name] = append(broken[name], v.Invariant)
		}
	}
	return broken
}

func (o outcome) panicked() bool {
	return slices.ContainsFunc(o.h.Exits, func(e history.Exit) bool { return e.Reason == history.Panicked })
}

// The scores are in hundredths, so that their sums do not depend on the order.
const (
	rowPending = "pod-minutes pending"
	rowVMHours = "VM-hours"
	rowCalls   = "Azure calls"
	rowLost    = "busy VMs removed"
	rowPanics  = "runs with a panic"
)

// A tally sums up runs, row by row.
type tally map[string]int64

func (t tally) add(o outcome) {
	t[rowPending] += int64(o.Scores.PodMinutesPending*100 + 0.5)
	t[rowVMHours] += int64(o.Scores.VMHours*100 + 0.5)
	t[rowCalls] += int64(o.Scores.AzureCalls) * 100
	t[rowLost] += int64(o.Scores.VMsLost.Autoscaler) * 100
	if o.panicked() {
		t[rowPanics] += 100
	}
	for _, invariant := range o.Broken() {
		t["runs that break "+string(invariant)] += 100
	}
}

// A proof is what the runs came to.
type proof struct {
	sync.Mutex
	base           string
	runs           int
	plain, patched tally
	// broke has the runs in which the patch broke one of the five invariants, by excuse.
	broke map[string][]int
}

func (p *proof) add(run int, plain, patched outcome) {
	p.Lock()
	defer p.Unlock()
	p.plain.add(plain)
	p.patched.add(patched)
	for name := range patched.promised() {
		p.broke[name] = append(p.broke[name], run)
	}
}

func (p *proof) ratio(row string) float64 { return float64(p.patched[row]) / float64(p.plain[row]) }

func (p *proof) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d runs, seed %d\t%s\t%s\tratio\n", p.runs, *seed, p.base, *patch)
	var rows []string
	for _, invariant := range scenarios.Invariants()[:7] {
		rows = append(rows, "runs that break "+string(invariant))
	}
	for _, row := range append(rows, rowPanics, rowLost) {
		fmt.Fprintf(w, "%s\t%d\t%d\t\n", row, p.plain[row]/100, p.patched[row]/100)
	}
	for _, row := range []string{rowPending, rowVMHours, rowCalls} {
		fmt.Fprintf(w, "%s\t%d\t%d\t%.3f\n", row, p.plain[row]/100, p.patched[row]/100, p.ratio(row))
	}
	for _, e := range excuses {
		fmt.Fprintf(w, "runs like %s\t\t%d\t\n", e.name, len(p.broke[e.name]))
	}
	fmt.Fprintf(w, "runs that break one of the first five otherwise\t\t%d\t\n", len(p.broke[""]))
	_ = w.Flush() // a Builder takes everything
	return b.String()
}

func withPatch(s *scenarios.Scenario) *scenarios.Scenario {
	patched := *s
	patched.Autoscaler.Patches = []string{*patch}
	return &patched
}

// worlds returns the scenario of each run, with no patch.
func worlds(t *testing.T, base string) func(run int) *scenarios.Scenario {
	spaces := make([]*generate.Space, len(settings))
	for i, changes := range settings {
		spaces[i] = spaceOf(t, base, changes...)
	}
	return func(run int) *scenarios.Scenario { return spaces[run%len(spaces)].Scenario(*seed, run) }
}

// TestGuarded replays the worlds of a blind search with the patch and without.
// A failure prints the first few counterexamples, shrunk.
func TestGuarded(t *testing.T) { prove(t, *base, *runs) }

// The worlds of a managed cluster also have Deallocate mode, edits and upgrades.
func TestManagedClustersAreGuarded(t *testing.T) {
	prove(t, "aks-1.33", *runs/10)
	prove(t, "aks-1.35", *runs/10)
}

func prove(t *testing.T, base string, runs int) {
	if *without != "" {
		require.True(t, slices.ContainsFunc(rules(), func(b release.Behavior) bool { return b.Name == *without }),
			"no such rule")
	}
	world, p := worlds(t, base), &proof{
		base: base, runs: runs, plain: tally{}, patched: tally{}, broke: map[string][]int{},
	}
	_, err := parallel.Map(t.Context(), runs, func(run int) (struct{}, error) {
		s := world(run)
		p.add(run, play(s, ""), play(withPatch(s), *without))
		return struct{}{}, nil
	})
	require.NoError(t, err)

	t.Logf("\n%v", p)
	assert.Zero(t, p.patched[rowPanics], rowPanics)
	assert.LessOrEqual(t, p.ratio(rowPending), 1.1, rowPending)
	assert.LessOrEqual(t, p.ratio(rowVMHours), 1.1, rowVMHours)
	assert.LessOrEqual(t, p.ratio(rowCalls), 1.5, rowCalls)
	unexcused := slices.Sorted(slices.Values(p.broke[""]))
	for _, run := range unexcused[:min(len(unexcused), shown)] {
		t.Errorf("run %d, shrunk:\n%s", run, smallest(withPatch(world(run)), *without).YAML())
	}
}

// smallest keeps a violation that has no excuse.
func smallest(s *scenarios.Scenario, leftOut string) *scenarios.Scenario {
	invariant := play(s, leftOut).promised()[""][0]
	s = shrink.Scenario(context.Background(), s, shrink.Options{
		Replays: shrink.DefaultReplays,
		Keeps: func(s *scenarios.Scenario) bool {
			return slices.Contains(play(s, leftOut).promised()[""], invariant) && (leftOut == "" || len(play(s, "").promised()) == 0)
		},
	})
	s.About = "It breaks " + string(invariant) + "."
	return s
}
