package search

import (
	"context"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	fastDelete = "autoscaler.config.enableFastDeleteOnFailedProvisioning"
	strict     = "autoscaler.config.strictCacheUpdates"
)

// space returns the space of a release, with more changes given as path, value, ...
func space(t testing.TB, given *scenarios.Scenario, release string, set ...string) *generate.Space {
	t.Helper()
	changes := []scenarios.Change{{Path: "autoscaler.release", Value: release}}
	for i := 0; i < len(set); i += 2 {
		changes = append(changes, scenarios.Change{Path: set[i], Value: set[i+1]})
	}
	sp, err := generate.NewSpace(given, changes...)
	require.NoError(t, err)
	return sp
}

func parse(t testing.TB, text string) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return s
}

const ownCluster = `
duration: 1h
autoscaler: {release: 1.31.5, flags: {scan-interval: 20s, max-node-provision-time: 40m}, config: {vmssCacheTTL: 120}}
azure: {createTime: 2m, quotaCores: 900}
pools:
  - {name: system, min: 2, max: 5, vms: 3}
  - {name: gpu, min: 0, max: 60, vms: 40, cpu: 8, spot: true}
workloads:
  - {name: train, replicas: 40, cpu: 6, memory: 8Gi, pools: [gpu]}
events:
  - {name: own, at: 1m, do: restart}
`

// known lists faults of the released autoscaler that a search has to find unaided.
var known = []struct {
	release, setting string
	kinds            []Kind
}{
	{"1.28.6", "", []Kind{
		{scenarios.SizeNotBelowMin, "failing deletes"}, {scenarios.ScaleUpNeverShrinks, "failing deletes"},
	}},
	{"1.30.3", "", []Kind{{scenarios.SizeTracksCapacity, "frozen size"}}},
	{"1.31.5", fastDelete, []Kind{{scenarios.AutoscalerStaysUp, "failing deletes"}}},
	{"1.31.5", strict, []Kind{{scenarios.CapacityWithinBounds, "stale size after deletes"}}},
	{"1.36.1", "", []Kind{{scenarios.ScaleUpNeverShrinks, "outside growth"}}},
	{"1.36.1", fastDelete, []Kind{
		{scenarios.SizeNotBelowMin, "hanging or unseen deletes"}, {scenarios.ScaleUpNeverShrinks, "failing deletes"},
	}},
	{"1.36.1", strict, []Kind{{scenarios.CapacityWithinBounds, "stale size after deletes"}}},
}

func TestFindsTheKnownFaults(t *testing.T) {
	for _, c := range known {
		t.Run(c.release+" "+c.setting, func(t *testing.T) {
			var set []string
			if c.setting != "" {
				set = []string{c.setting, "true"}
			}
			for _, kind := range c.kinds {
				x := &Search{
					Space: space(t, nil, c.release, set...), Seed: 1, Workers: 2,
					Invariants: []scenarios.Invariant{kind.Invariant},
				}
				f := plainExample(t, x, kind)
				s := requireRegressionTest(t, f)
				assert.LessOrEqual(t, strings.Count(f.Scenario, "\n"), 30, f.Scenario)
				assert.Equal(t, x.Space.Scenario(1, 0).Autoscaler.Config, s.Autoscaler.Config)
				if kind.Cause == "frozen size" {
					assert.True(t, s.Pools[0].Spot, f.Scenario)
				}
			}
		})
	}
}

// plainExample searches no longer than it takes to find an example that shrinks to little.
func plainExample(t *testing.T, x *Search, kind Kind) *Finding {
	for _, x.Runs = range []int{150, 500, 1500, 5000} {
		f := count(t, x).finding(kind)
		if f == nil {
			continue
		}
		x.shrink(t.Context(), f)
		// Where deletes are the cause, they should do it alone.
		helped := strings.Contains(string(kind.Cause), "deletes") && strings.Contains(f.Scenario, "setCapacity")
		if f.Faults <= 2 && f.Events <= 3 && !helped {
			return f
		}
	}
	require.FailNow(t, "no plain example", "of %v in %d runs", kind, x.Runs)
	return nil
}

// requireRegressionTest checks that a finding's file breaks what it expects to, for the same cause.
func requireRegressionTest(t *testing.T, f *Finding) *scenarios.Scenario {
	t.Helper()
	s := parse(t, f.Scenario)
	h, v, err := judge(s, replay.Options{})
	require.NoError(t, err)
	require.Contains(t, Kinds(h, v, nil), f.Kind, f.Scenario)
	require.Empty(t, check.Surprises(s.Expect, v), f.Scenario)
	return s
}

func TestFindingsKeepAGivenCluster(t *testing.T) {
	given := parse(t, ownCluster)
	x := &Search{Space: space(t, given, "1.31.5"), Seed: 1, Runs: 100, Workers: 2}
	r, err := x.Run(t.Context())
	require.NoError(t, err)
	require.NotEmpty(t, r.Found)
	for i := range r.Found {
		s := requireRegressionTest(t, &r.Found[i])
		assert.Equal(t, given.Pools, s.Pools)
		assert.Equal(t, given.Autoscaler, s.Autoscaler)
	}
}

func TestEachBuiltinCanBeSearchedAndShrunk(t *testing.T) {
	for _, name := range scenarios.Builtins() {
		t.Run(name, func(t *testing.T) {
			s, err := scenarios.Builtin(name)
			require.NoError(t, err)
			sp, err := generate.NewSpace(s)
			require.NoError(t, err)
			_, err = (&Search{Space: sp, Seed: 1, Runs: 10, Workers: 2}).Count(t.Context())
			require.NoError(t, err)

			small, err := Smallest(t.Context(), s, nil)
			require.NoError(t, err)
			if s.Expect == nil || len(s.Expect.Violates) == 0 {
				require.Nil(t, small)
				return
			}
			_, v, err := judge(parse(t, string(small.YAML())), replay.Options{})
			require.NoError(t, err)
			assert.Empty(t, check.Surprises(small.Expect, v))
			assert.Subset(t, v.Broken(), s.Expect.Violates)
		})
	}
}

func TestTheReportDoesNotDependOnWorkers(t *testing.T) {
	report := func(seed uint64, workers int) *Report {
		r, err := (&Search{Space: space(t, nil, "1.28.6"), Seed: seed, Runs: 60, Workers: workers}).Run(t.Context())
		require.NoError(t, err)
		return r
	}
	one := report(1, 1)
	require.NotEmpty(t, one.Found)
	assert.Equal(t, one, report(1, 7))
	assert.NotEqual(t, one.Totals, report(2, 2).Totals)
}

func TestOnlyTheInvariantsAskedForAreReported(t *testing.T) {
	only := []scenarios.Invariant{scenarios.SizeNotBelowMin}
	r, err := (&Search{Space: space(t, nil, "1.28.6"), Seed: 1, Runs: 300, Workers: 2, Invariants: only}).Count(t.Context())
	require.NoError(t, err)
	require.NotEmpty(t, r.Found)
	for _, f := range r.Found {
		assert.Equal(t, scenarios.SizeNotBelowMin, f.Invariant)
	}
}

func TestAStoppedSearchKeepsWhatItFound(t *testing.T) {
	x := &Search{Space: space(t, nil, "1.28.6"), Seed: 1, Runs: 1 << 30, Workers: 2}
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		for x.Done.Load() < 50 {
			runtime.Gosched()
		}
		stop()
	}()
	r, err := x.Run(ctx)
	require.NoError(t, err)
	assert.EqualValues(t, x.Done.Load(), r.Runs)
	assert.Less(t, r.Runs, r.Planned)
	require.NotEmpty(t, r.Found)
	requireRegressionTest(t, &r.Found[0])
}

func TestARunThatCannotBeReplayedEndsTheSearch(t *testing.T) {
	x := &Search{Space: space(t, parse(t, ownCluster), "1.28.6"), Seed: 1, Runs: 100, Workers: 1}
	x.Space.Scenario(1, 0).Autoscaler.Flags["scan-interval"] = "never" // all its scenarios share that map
	r, err := x.Run(t.Context())
	require.ErrorContains(t, err, "run 0 cannot be replayed")
	assert.ErrorContains(t, err, "pools:")
	assert.Zero(t, r.Runs)
}

func TestMoreRunsReachMoreBranches(t *testing.T) {
	unreached := func(runs int) []string {
		r, err := (&Search{Space: space(t, nil, "1.36.1"), Seed: 1, Runs: runs, Workers: 2}).Count(t.Context())
		require.NoError(t, err)
		return r.Unreached
	}
	few, many := unreached(1), unreached(200)
	assert.Subset(t, few, many)
	assert.Less(t, len(many), len(few))
}

// BenchmarkSearch times one run of a search: drawing, replaying and judging it.
func BenchmarkSearch(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does
	for _, release := range []string{"1.28.6", "1.36.1"} {
		b.Run(release, func(b *testing.B) {
			b.ReportAllocs()
			_, err := (&Search{Space: space(b, nil, release), Seed: 1, Runs: b.N, Workers: runtime.GOMAXPROCS(0)}).Count(b.Context())
			require.NoError(b, err)
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "runs/s")
		})
	}
}
