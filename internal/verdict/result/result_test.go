package result

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios"
)

// sizeDrift returns that built-in with changes of the form path=value.
func sizeDrift(t *testing.T, sets ...string) *scenarios.Scenario {
	s, err := scenarios.Builtin("size-drift")
	require.NoError(t, err)
	s.Variants = nil
	for _, set := range sets {
		path, value, _ := strings.Cut(set, "=")
		s, err = s.With(scenarios.Change{Path: path, Value: value})
		require.NoError(t, err)
	}
	return s
}

func run(t *testing.T, sets ...string) *Result {
	r, err := Run(sizeDrift(t, sets...), replay.Options{})
	require.NoError(t, err)
	return r
}

func TestHeadline(t *testing.T) {
	const lost = "33 busy VMs lost at 7m40s (failing deletes); 3 invariants broken"
	assert.Equal(t, lost+", as expected", run(t).Headline())
	assert.Equal(t, "no harm, no invariant broken, NOT as expected", run(t, "faults=[]").Headline())
	for want, sets := range map[string][]string{
		lost: nil,
		"no harm, no invariant broken, but not exercised":                                                {"autoscaler.release=1.36.1", "duration=12m"},
		"no harm, no invariant broken, but nothing happened":                                             {"faults=[]", "events=[]", "pools.workers.failedVMs=0"},
		"no harm, no invariant broken, but the run ends too soon to be sure":                             {"faults=[]", "duration=8m"},
		"5 pods waited 12m57s, until the run ended (pool at its max)":                                    {"faults=[]", "pools.workers={min: 1, max: 86, vms: 86}"},
		"1 pod waited 10m7s (failed VMs); not exercised, as a fault never fired":                         {"autoscaler.release=1.31.5"},
		"at 5m15s the believed size had been too low for 5m: 56, while Azure had 87; 1 invariant broken": {"events=[]"},
		`pool "workers" was below its min of 8 for 8m45s, with as few as 0 VMs; 1 invariant broken`: {
			"autoscaler={release: 1.31.5, config: {strictCacheUpdates: true}}", "faults=[]", "pools.workers={min: 8, max: 30, vms: 20}",
			"events=[{at: 1m, do: scale, replicas: 0}]", "workloads.web.replicas=20",
		},
	} {
		assert.Equal(t, want, run(t, append(sets, "expect=null")...).Headline())
	}
}

func TestSeedsCountLossesWhoeverCausedThem(t *testing.T) {
	s, err := scenarios.Builtin("outside-reset")
	require.NoError(t, err)
	spread, err := Seeds(t.Context(), s, 3)
	require.NoError(t, err)
	headline, bad := spread.Headline()
	assert.Equal(t, "3 of 3 runs had harm, and 0 broke an invariant", headline)
	assert.True(t, bad)
}

func TestRemarks(t *testing.T) {
	assert.Equal(t, []string{"There was no restart."}, run(t).Remarks())
	assert.Equal(t, []string{
		"Not exercised: faults[1] never fired, so this run says nothing about that.",
		"When the run ended, the autoscaler was out of action.",
		"Not judged: pods-get-nodes.",
		"2 restarts: at 1m the autoscaler was restarted by the scenario; at 5m11s the autoscaler lost its lease and exited.",
	}, run(t, "events=[{at: 1m, do: restart, samePod: true}]", "invariants={pods-get-nodes: {off: true}}",
		"duration=5m11s",
		"faults=[{api: kubernetes, effect: refuse, from: 5m}, {api: setCapacity, effect: reject}]").Remarks())

	assert.Equal(t, "2 events found no node or VM to change: evict at 1m and ready at 2m.",
		run(t, "events=[{at: 1m, do: evict, ids: [777]}, {at: 2m, do: ready, count: 1}, {at: 3m, do: notReady, count: 1}]").Remarks()[0])

	// One failed VM and one pending pod: each loop's delete and scale-up cancel out.
	spinning := run(t, "autoscaler.release=1.36.1", "autoscaler.config={enableFastDeleteOnFailedProvisioning: true}",
		"duration=2m",
		"events=[{at: 33s, do: scale, replicas: 87}]", "faults=[{api: deleteInstances, effect: fail, after: 1m, leaves: unseen}]")
	assert.Contains(t, spinning.Remarks()[1], "The main loop stopped pausing between iterations from 43s")
}

func TestBasis(t *testing.T) {
	derived := func(sets ...string) (texts []string) {
		for _, c := range Basis(sizeDrift(t, sets...)) {
			if c.Level == Derived {
				texts = append(texts, c.Text)
			}
		}
		return texts
	}
	assert.Empty(t, derived())
	for set, want := range map[string]string{
		"autoscaler.release=1.29.0":                  "the scale-set provider and main loop of 1.29.0",
		"autoscaler.release=1.30.3":                  "the main loop of 1.30.3",
		"azure.client=sdk":                           "the Azure SDK's polling and retries",
		"azure.callTime=1s":                          "the locks held across calls that take time",
		"autoscaler.flags.max-nodes-total=9":         "the effect of max-nodes-total",
		"autoscaler.patches=[decrement-on-success]":  "the patched code (decrement-on-success), which is in no release",
		"faults=[{api: kubernetes, effect: refuse}]": "the lease and the informers while the API server is out of reach",
		"events=[{at: 1m, do: restart}]":             "what a restart does",
	} {
		assert.Equal(t, []string{want}, derived(set))
	}
	managed := Sentences(Basis(sizeDrift(t, "autoscaler.release=aks-1.33")))
	assert.Contains(t, managed[0], "Derived from source, not recorded: AKS's fork of 1.33.5")
	assert.Contains(t, managed[1], "as last announced by 2026-")
}

func TestRecordedFlagsAreThoseOfTheRecordings(t *testing.T) {
	files, err := filepath.Glob("../../../testdata/recordings/*/*/*.json")
	require.NoError(t, err)
	flags := map[string]string{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		loop, err := recording.Decode(data)
		require.NoError(t, err)
		maps.Copy(flags, loop.Scenario().Autoscaler.Flags)
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(flags)), recordedFlags)
}

func TestManyBrokenPoolsStayShort(t *testing.T) {
	var pools []string
	for i := range 50 {
		pools = append(pools, fmt.Sprintf("{name: p%d, max: 99, vms: 86, failedVMs: 1}", i))
	}
	r := run(t, "pools=["+strings.Join(pools, ",")+"]")
	require.GreaterOrEqual(t, len(r.Verdict.Violations), 50)
	var text strings.Builder
	r.WriteText(&text, term.Palette{})
	assert.Less(t, strings.Count(text.String(), "\n"), 80)
	assert.Contains(t, text.String(), "more in other pools")
}

func TestSeedsDoNotDependOnTheCores(t *testing.T) {
	s := sizeDrift(t, "faults.stuck.after=5s..12s", "seed=7")
	on := func(cores int) []SeedRun {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		spread, err := Seeds(t.Context(), s, 60)
		require.NoError(t, err)
		return spread.Runs
	}
	runs := on(1)
	assert.Equal(t, runs, on(5))
	assert.True(t, slices.ContainsFunc(runs, func(r SeedRun) bool { return r.Scores != runs[0].Scores }),
		"the seeds differ")
	assert.Equal(t, run(t, "faults.stuck.after=5s..12s", "seed=66").Verdict.Scores, runs[59].Scores)
}
