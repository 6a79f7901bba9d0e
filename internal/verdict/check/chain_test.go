package check_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

var rewrite = flag.Bool("rewrite", false, "write the stories in testdata anew, for review")

const impatient = "invariants.pods-get-nodes={within: 10m}"

func TestStories(t *testing.T) {
	for name, s := range map[string]*scenarios.Scenario{
		"incident":          world(t, "1.28.6/incident"),
		"drift-to-min":      world(t, "1.28.6/drift-to-min"),
		"outside-grow":      world(t, "1.28.6/outside-grow"),
		"never-register":    world(t, "1.28.6/never-register", impatient),
		"allocation-failed": world(t, "1.28.6/allocation-failed", impatient),
		"unseen-deletes":    world(t, "1.36.1/incident-unseen-fast-delete"),
		"strict-below-min":  world(t, "1.31.5/max-and-min-strict"),
		"panic":             world(t, "1.31.5/drift-to-minus-one-fast-delete"),
		"frozen-spot":       world(t, frozenSpot, impatient),
		"id-mismatch":       world(t, "provider-id-mismatch"),
		"blocked-call":      world(t, "agent-pool-stall"),
		"throttled":         world(t, "throttled-subscription"),
		"quota":             world(t, "quota-all-or-nothing"),
		"two-pools":         world(t, "late-allocation-failure"),
		"lost-lease":        world(t, cutOff),
		"wrong-read":        world(t, stuckOnTheWay, "invariants={}", "faults=[{name: zero, api: listScaleSets, effect: wrong, capacity: 0, from: 30s, until: 90s}]", "events.more={at: 63s, do: scale, replicas: 4}"),
	} {
		t.Run(name, func(t *testing.T) {
			h, verdict := judge(t, s)
			stories := check.Stories(h, verdict.Violations)
			require.Len(t, stories, 1, "violations that share their causes are told once")
			assert.Equal(t, verdict.Violations, stories[0].Violations)

			file, got := filepath.Join("testdata", name+".txt"), told(stories[0].Steps)
			if *rewrite {
				require.NoError(t, os.WriteFile(file, []byte(got), 0o666))
			}
			want, err := os.ReadFile(file)
			require.NoError(t, err)
			assert.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), got)
		})
	}
}

func TestCourseOfARunWithNoViolation(t *testing.T) {
	h, _ := judge(t, world(t, "outside-reset"))
	assert.Regexp(t, `(?s)Someone else set the capacity from 20 to 3.*17 busy VMs went, removed by someone else.*sent a capacity of`, told(check.Course(h)))
	h, _ = judge(t, world(t, "size-drift-scale-down", "autoscaler.release=1.28.6"))
	assert.Contains(t, told(check.Course(h)), "5 pods of web waited for a node, 2 of them until the run ended")
	h, _ = judge(t, world(t, "up-and-down"))
	assert.Empty(t, check.Course(h))
}

func TestAChainEndsAtItsViolation(t *testing.T) {
	h, verdict := judge(t, world(t, "size-drift"))
	chain := told(chainOf(h, violation(t, verdict, scenarios.SizeTracksCapacity)))
	assert.Contains(t, chain, "31 deletes")
	assert.NotContains(t, chain, "53")
}

func TestUnrelatedViolationsAreSeparateStories(t *testing.T) {
	h, verdict := judge(t, world(t, "size-drift", "faults=[{api: deleteInstances, effect: fail, after: 5s, until: 6m25s}, {api: kubernetes, effect: refuse, from: 15m, until: 16m}]"))
	stories := check.Stories(h, verdict.Violations)
	require.Len(t, stories, 2)
	assert.Len(t, stories[0].Violations, 3)
	assert.Equal(t, scenarios.AutoscalerStaysUp, stories[1].Violations[0].Invariant)
	assert.NotContains(t, told(stories[1].Steps), "delete")
}

func TestAChainNamesWhatBeganIt(t *testing.T) {
	const one = "pools: [{max: 1, vms: %d, spot: true}], workloads: [{replicas: 1, cpu: 3}]"
	for want, s := range map[string]*scenarios.Scenario{
		`met fault "slow-delete"`:   world(t, "agent-pool-stall", "autoscaler.flags.max-inactivity=40m"),
		"1 node went NotReady":      world(t, "{duration: 25m, autoscaler: {release: 1.28.6, provider: clusterAPI}, events: [{at: 0s, do: notReady, count: 1}], "+fmt.Sprintf(one, 1)+"}"),
		"had not finished starting": world(t, "{duration: 1h, azure: {client: instant}, faults: [{api: getScaleSet, effect: hang}], "+fmt.Sprintf(one, 0)+"}"),
		"Azure refused all": world(t, `{duration: 20m, invariants: {size-tracks-capacity: {within: 2m}},
			pools: [{name: a, max: 1, vms: 0}, {name: b, max: 7, vms: 0}], workloads: [{replicas: 8, cpu: 3}],
			events: [{at: 30s, do: scale, replicas: 0}], faults: [{api: deleteInstances, effect: reject, pool: b}]}`),
		"Someone else set the capacity from 0 to 2": world(t, `{duration: 1m, autoscaler: {release: 1.28.6}, azure: {callTime: 4s}, workloads: [{replicas: 1, cpu: 3}],
			pools: [{name: a, max: 1, vms: 0}, {name: b, max: 1, vms: 0}], events: [{at: 10s, do: setCapacity, pool: b, capacity: 2}]}`),
	} {
		h, verdict := judge(t, s)
		require.NotEmpty(t, verdict.Violations, want)
		assert.Contains(t, told(check.Stories(h, verdict.Violations)[0].Steps), want)
	}
}

func TestClusterAPIDoesNotScaleAsAScaleSetDoes(t *testing.T) {
	const capi = "{duration: 20m, autoscaler: {release: 1.28.6, provider: clusterAPI}, pools: [{max: 3, vms: 1}], workloads: [{replicas: 1, cpu: 3}]}"
	for _, sets := range [][]string{
		{"azure.listDelay=60s", "events=[{at: 1m, do: scale, replicas: 2}, {at: 90s, do: scale, replicas: 3}]"},
		{"azure.preemption=byPut", "pools.pool.vms=2", "workloads.app.replicas=3", "events=[{at: 30s, do: setCapacity, capacity: 1}]"},
		{"pools=[{name: a, max: 2, vms: 1, failedVMs: 1}, {name: b, max: 2, vms: 1, failedVMs: 1}]", "workloads.app.replicas=3", "faults=[{api: deleteInstances, effect: reject}]"},
	} {
		h, verdict := judge(t, world(t, capi, sets...))
		assert.NotEmpty(t, h.Calls, sets)
		assert.Empty(t, verdict.Broken(), sets)
	}
}

func TestCauses(t *testing.T) {
	const twoToSpare = `
duration: 20m
autoscaler: {release: 1.31.5}
azure: {client: instant}
pools: [{name: a, min: 1, max: 9, vms: 2}]
`
	for _, c := range []struct {
		cause     string
		invariant scenarios.Invariant
		world     string
		set       []string
	}{
		{"failing deletes", scenarios.ScaleUpNeverShrinks, "size-drift", nil},
		{"failing deletes", scenarios.ScaleUpNeverShrinks, "size-drift", []string{"azure.capacityDrops=onAccept"}},
		{"failing deletes", scenarios.ScaleUpNeverShrinks, "1.31.5/incident-scale-down", nil},
		{"failing deletes", scenarios.SizeNotBelowMin, "negative-size", nil},
		{"failing deletes", scenarios.SizeNotBelowMin, "negative-size", []string{"azure.callTime=1s"}},
		{"failing deletes", scenarios.AutoscalerStaysUp, "1.31.5/drift-to-minus-one-fast-delete", nil},
		{"hanging or unseen deletes", scenarios.NoUndrainedLoss, "1.36.1/incident-unseen-fast-delete", nil},
		{"batch delete", scenarios.SizeNotBelowMin, "1.36.1/batch-crosses-min", nil},
		{"outside growth", scenarios.ScaleUpNeverShrinks, "1.36.1/outside-grow", nil},
		{"wrong read", scenarios.ScaleUpNeverShrinks, "size-drift", []string{
			"faults=[{api: listScaleSets, effect: wrong, capacity: 0, from: 6m}]",
		}},
		{"stale size after deletes", scenarios.CapacityWithinBounds, "1.36.1/max-and-min-strict", nil},
		{"outside shrink or eviction", scenarios.CapacityWithinBounds, twoToSpare, []string{"events=[{at: 10m11s, do: setCapacity, capacity: 1}]"}},
		{"lost reply", scenarios.CapacityWithinBounds, twoToSpare, []string{"faults=[{api: deleteInstances, effect: lostReply}]"}},
		{"VMs that Azure does not count", scenarios.SizeTracksCapacity, twoToSpare, []string{
			"azure.survivorsCount=false", "faults=[{api: deleteInstances, effect: fail}]",
		}},
		{"restart", scenarios.NoUndrainedLoss, twoToSpare, []string{"workloads=[{name: web, cpu: 3}]", "events=[{at: 10m30s, do: restart}, {at: 10m40s, do: scale, replicas: 2}]"}},
		{"stale size after deletes", scenarios.SizeTracksCapacity, "size-drift-unseen", []string{ // every read lags a long scale-down
			"autoscaler.config.strictCacheUpdates=true", "faults=[]", "azure.callTime=4s", "events=[{at: 30s, do: scale, replicas: 0}]",
		}},
		{"wrong read", scenarios.ScaleUpNeverShrinks, "agent-pool-stall", []string{"faults=[{api: getScaleSet, effect: wrong, capacity: 1}]"}},
		{"wrong read", scenarios.ScaleUpNeverShrinks, stuckOnTheWay, []string{ // the first size comes late
			"events.more.replicas=4", "faults=[{api: kubernetes, effect: refuse, until: 3m}, {api: listScaleSets, effect: wrong, capacity: 0}]",
		}},
		{"lost reply", scenarios.SizeTracksCapacity, twoToSpare, []string{ // retries in one pool hold up the other's reads
			"autoscaler.release=1.36.1", "azure.client=sdk", "pools=[{name: a, max: 1, vms: 1}, {name: b, max: 6, vms: 6}]",
			"faults=[{api: deleteInstances, effect: lostReply}]", "invariants={size-tracks-capacity: {within: 3m}}",
		}},
		{"frozen size", scenarios.SizeTracksCapacity, frozenSpot, nil},
		{"frozen size", scenarios.PodsGetNodes, "spot-size-frozen", nil},
		{"frozen size", scenarios.PodsGetNodes, frozenSpot, []string{impatient}},
		{"nodes that never come", scenarios.PodsGetNodes, "1.28.6/never-register", []string{impatient}},
		{"quota", scenarios.PodsGetNodes, stuckOnTheWay, []string{"azure.quotaCores=16"}},
		{"unhealthy cluster", scenarios.PodsGetNodes, stuckOnTheWay, []string{
			"pools.a.vms=5", "events=[{at: 1m, do: notReady, count: 4}]",
		}},
		{"cluster limit", scenarios.PodsGetNodes, stuckOnTheWay, []string{"autoscaler.flags.max-nodes-total=3"}},
		{"ID mismatch", scenarios.NoUndrainedLoss, "provider-id-mismatch", nil},
		{"blocked call", scenarios.AutoscalerStaysUp, "agent-pool-stall", nil},
		{"API server outage", scenarios.ReplicasTrackLoad, "sidecar-cutoff", nil},
		{"API server outage", scenarios.AutoscalerStaysUp, cutOff, nil},
		{"failed reads", scenarios.AutoscalerStaysUp, cutOff, []string{"faults=[{api: listScaleSets, effect: reject}]"}},
	} {
		t.Run(c.cause, func(t *testing.T) {
			h, verdict := judge(t, world(t, c.world, c.set...))
			assert.EqualValues(t, c.cause, check.Cause(h, violation(t, verdict, c.invariant)))
		})
	}
}

// Whatever the generator draws, a violation gets words, a cause and a short chain in order of time.
func TestAnyViolationIsExplained(t *testing.T) {
	violations, unknown := 0, 0
	for _, release := range []string{"1.28.6", "1.30.3", "1.36.1"} {
		space, err := generate.NewSpace(nil, scenarios.Change{Path: "autoscaler.release", Value: release})
		require.NoError(t, err)
		for run := range 500 {
			s := space.Scenario(1, run)
			h, verdict := judge(t, s)
			for _, v := range verdict.Violations {
				violations++
				if check.Cause(h, v) == explain.WrongSize {
					unknown++
				}
				steps := chainOf(h, v)
				text := check.Message(h, v) + "\n" + check.Label(h, v) + "\n" + told(steps)
				ordered := slices.IsSortedFunc(steps, func(a, b explain.Step) int {
					return cmp.Compare(a.At/time.Second, b.At/time.Second)
				})
				if len(steps) == 0 || len(steps) > 40*len(s.Pools) || !ordered || strings.Contains(text, "%!") {
					t.Fatalf("a bad chain:\n%s\nfor\n%s", text, s.YAML())
				}
			}
		}
	}
	assert.Greater(t, violations, 200)
	assert.Less(t, unknown, violations/50)
}

func TestTraceHasEveryRowInOrder(t *testing.T) {
	h, err := replay.Run(world(t, "1.28.6/incident-after-failed-scale-up"), replay.Options{Trace: true})
	require.NoError(t, err)
	require.NotEmpty(t, h.Notes)
	trace := explain.Trace(h)
	assert.Len(t, trace, len(h.Faults)+len(h.Inputs)+len(h.Decisions)+len(h.Calls)+len(h.BadReads)+len(h.Sizes)+len(h.Mishaps)+
		len(h.Removals)+len(h.Backoffs)+len(h.Exits)+len(h.Spans)+len(h.Waits)+len(h.Notes)+len(h.Pools[0].Samples))
	assert.True(t, slices.IsSortedFunc(trace, func(a, b explain.Step) int { return cmp.Compare(a.At, b.At) }))
	assert.Regexp(t, `(?s)11m40s: believing in a size of 48, the autoscaler decided to add 5 nodes.*`+
		`11m40s: the autoscaler, which believed 48 while Azure had 86 .* sent a capacity of 53.*`+
		`11m40s: the believed size went from 48 to 53.*11m40s: = believed 53, capacity 53`, told(trace))
}

func TestEveryKindOfRowHasWordsOfItsOwn(t *testing.T) {
	h := &history.History{Pools: []history.Pool{{Max: 5}}, Workloads: []history.Workload{{Name: "web"}}}
	for k := history.Scale; k <= history.Load; k++ {
		h.Inputs = append(h.Inputs, history.Input{Kind: k})
	}
	for k := history.ScaleUp; k <= history.DecreaseTarget; k++ {
		h.Decisions = append(h.Decisions, history.Decision{Kind: k})
	}
	for k := history.Succeeded; k <= history.LostReply; k++ {
		h.Calls = append(h.Calls, history.Call{API: history.DeleteInstances, Outcome: k})
	}
	for k := history.SizeRead; k <= history.SizeForgotten; k++ {
		h.Sizes = append(h.Sizes, history.SizeChange{Reason: k})
	}
	for k := history.FailedAtStart; k <= history.IDMismatch; k++ {
		h.Mishaps = append(h.Mishaps, history.Mishap{Kind: k})
	}
	for k := history.Autoscaler; k <= history.Outside; k++ {
		h.Removals = append(h.Removals, history.Removal{By: k})
	}
	for k := history.IncreaseFailed; k <= history.CreationFailed; k++ {
		h.Backoffs = append(h.Backoffs, history.Backoff{Reason: k})
	}
	for k := history.Restarted; k <= history.KilledFailing; k++ {
		h.Exits = append(h.Exits, history.Exit{Reason: k})
	}
	for k := history.Blind; k <= history.LoopCutShort; k++ {
		h.Spans = append(h.Spans, history.Span{Kind: k, Template: new(history.TemplateMisfit)})
	}
	h.BadReads = []history.BadRead{{}, {Lied: true}}
	seen := map[string]bool{"": true}
	for _, step := range explain.Trace(h) {
		assert.False(t, seen[step.Text], step.Text)
		seen[step.Text] = true
	}
}
