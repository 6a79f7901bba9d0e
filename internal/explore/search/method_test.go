package search

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios"
)

var belowMin = []scenarios.Invariant{scenarios.SizeNotBelowMin}

func count(t *testing.T, x *Search) *Report {
	t.Helper()
	x.Workers = max(x.Workers, 2)
	r, err := x.Count(t.Context())
	require.NoError(t, err)
	return r
}

func text(r *Report) string {
	var b strings.Builder
	r.WriteText(&b, term.Palette{})
	return b.String()
}

// The mutants depend on what the autoscaler did, so they must stay out of the totals.
func TestTotalsAreOverTheSameWorldsWithAnyPatch(t *testing.T) {
	sp := space(t, nil, "1.28.6")
	all := count(t, &Search{Space: sp, Seed: 1, Runs: 100})
	few := count(t, &Search{Space: sp, Seed: 1, Runs: 100, Invariants: belowMin})
	require.NotEqual(t, all.finding(few.Found[0].Kind), &few.Found[0], "the two should have steered apart")
	assert.Equal(t, all.Totals, few.Totals)
	patched := count(t, &Search{Space: space(t, nil, "1.28.6", "autoscaler.patches", "[guarded]"), Seed: 1, Runs: 100})
	assert.Equal(t, all.Totals.Runs, patched.Totals.Runs)
	assert.Less(t, all.Totals.Runs, 100)
}

var oneStep = generate.Bounds{VMs: 3, Depth: 1, Span: 2 * time.Minute}

func TestShardsAddUpToTheWholeSearch(t *testing.T) {
	for method, runs := range map[Method]int{Guided: 4001, Blind: 200, Exhaustive: 0} {
		search := func(shard Shard) *Report {
			return count(t, &Search{
				Space: space(t, nil, "1.28.6"), Seed: 1, Runs: runs, Method: method, Bounds: oneStep, Shard: shard,
				Invariants: belowMin,
			})
		}
		shards := []*Report{search(Shard{1, 2}), search(Shard{0, 2})}
		assert.NotZero(t, shards[0].Runs, method)
		merged, err := Merge(shards)
		require.NoError(t, err)
		want, err := json.Marshal(search(Shard{}))
		require.NoError(t, err)
		got, err := json.Marshal(merged)
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got), method)
	}
}

func TestExhaustiveSearchFindsTheKnownFaults(t *testing.T) {
	for release, want := range map[string]struct {
		Kind
		Needs
	}{
		"1.36.1": {Kind{scenarios.CapacityWithinBounds, "stale size after deletes"}, NoFault},
		// failed VMs, and their deletes fail too,
		"1.28.6": {Kind{scenarios.SizeNotBelowMin, "failing deletes"}, MoreThan},
	} {
		x := &Search{Space: space(t, nil, release), Method: Exhaustive, Bounds: oneStep}
		r := count(t, x)
		assert.Equal(t, r.Planned, r.Runs)
		f := r.finding(want.Kind)
		require.NotNil(t, f, release)
		x.shrink(t.Context(), f)
		requireRegressionTest(t, f)
		assert.Equal(t, want.Needs, f.Needs, f.Scenario)
	}
}

func TestOnlyAWholeExhaustiveSearchSpeaksOfAllWorlds(t *testing.T) {
	const claim = "no finding in any world within these bounds"
	search := func(shard Shard) *Search {
		return &Search{
			Space: space(t, nil, "1.36.1", "autoscaler.patches", "[guarded]"), Invariants: belowMin, Workers: 2,
			Method: Exhaustive, Bounds: generate.Bounds{VMs: 1, Depth: 1, Span: time.Minute}, Shard: shard,
		}
	}
	assert.Contains(t, text(count(t, search(Shard{}))), claim)
	assert.NotContains(t, text(count(t, search(Shard{0, 2}))), claim)

	ctx, stop := context.WithCancel(t.Context())
	stop()
	r, err := search(Shard{}).Count(ctx)
	require.NoError(t, err)
	assert.NotContains(t, text(r), claim)
	assert.Less(t, r.Runs, r.Planned)
}

func TestWhatARunNeeds(t *testing.T) {
	const cluster = "duration: 20m\npools: [{name: a, max: 3, vms: 2}]\nworkloads: [{replicas: 1, cpu: 3}]\n"
	const failing = "faults: [{api: deleteInstances, effect: fail, times: 1}]\n"
	for more, want := range map[string]Needs{
		"events: [{at: 1m, do: scale, replicas: 3}]": NoFault,
		"faults: [{api: setCapacity, effect: fail}]": NoFault, // it meets no call
		failing:                           OneFault,
		"events: [{at: 1m, do: restart}]": OneFault,
		failing + "events: [{at: 1m, do: restart}]":                         MoreThan,
		"azure: {capacityDrops: onAccept}":                                  MoreThan,
		"faults: [{api: deleteInstances, effect: fail, leaves: unseen}]":    MoreThan,
		"faults: [{api: kubernetes, effect: refuse, from: 1m, until: 10m}]": MoreThan,
	} {
		x, s := &Search{Space: space(t, nil, "1.36.1")}, parse(t, cluster+more)
		h, _, err := judge(s, replay.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, needs(x.troubles(s, h)), more)
	}
}

func TestTheReportLeadsWithWhatNeedsLeast(t *testing.T) {
	r := &Report{Found: []Finding{
		{Kind: Kind{scenarios.SizeNotBelowMin, "third"}, Needs: MoreThan},
		{Kind: Kind{scenarios.AutoscalerStaysUp, "first"}, Needs: NoFault},
		{Kind: Kind{scenarios.PodsGetNodes, "second"}, Needs: OneFault, Takes: []string{"a restart"}},
	}}
	r.sort()
	assert.Regexp(t, `(?s)With no fault.*first.*With one.*second.*it takes: a restart.*With several.*third`, text(r))
}
