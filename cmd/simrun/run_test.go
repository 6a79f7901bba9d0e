package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/verdict/observed"
	"github.com/azscalesim/azscalesim/scenarios"
)

const quietWorld = "duration: 5m\npools: [{name: a, max: 3, vms: 1}]\n"

// unwrapped undoes the line breaks and the padding of a page.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestRunTellsTheIncidentInOneScreen(t *testing.T) {
	stdout, stderr, status := simrun(t, "", "run", "size-drift")
	assert.Equal(t, exitExpected, status)
	assert.Empty(t, stderr)
	assert.LessOrEqual(t, strings.Count(stdout, "\n"), 30)
	assert.NotContains(t, stdout, "\x1b")
	assert.Regexp(t, `^size-drift on 1.28.6, seed 1: 33 busy VMs lost at 7m40s \(failing deletes\); 3 invariants broken, as expected .*`+
		`39 deletes .* accepted all 39, but 38 of them failed .*fault "stuck", CannotAllocateRemainingVMsInAvailabilitySet.*Each took one off .*`+
		`7m10s .* believed 48 while Azure had 86, sent a capacity of 53.* 33 busy VMs went.* no restart`, unwrapped(stdout))
}

func TestRunExitStatus(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"up-and-down", exitExpected, "capacity 2 → 20 → 2"},
		{"-", exitExpected, "no invariant broken"},
		{"size-drift --variant strict", exitExpected, "on 1.31.5"},
		{"size-drift --seed 9", exitExpected, "3 invariants broken, as expected"},
		{"size-drift --release v1.28.6", exitUnexpected, "3 invariants broken busy-vms-lost"}, // the expect is dropped
		{"size-drift --set faults.stuck=null", exitExpected, "no invariant broken"},
		{"size-drift --release 1.31", exitExpected, `Not exercised: fault "stuck" never fired`},
		{"size-drift --trace", exitExpected, "7m10s the believed size went from 48 to 53"},
		{"size-drift --seeds 3", exitExpected, "3 of 3 runs had harm, and 3 broke an invariant"},
		{"size-drift --seeds 3 --set seed=5", exitUnexpected, "first with --seed 5"},
	} {
		stdout, stderr, status := simrun(t, quietWorld, strings.Fields("run "+c.args)...)
		assert.Equal(t, c.status, status, "%s: %s", c.args, stderr)
		assert.Contains(t, unwrapped(stdout), c.says, c.args)
	}
}

func TestBadUsageSaysWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("bad.yaml", []byte(quietWorld+"durration: 1m\n"), 0o666))
	require.NoError(t, os.Mkdir("empty", 0o777))
	for args, says := range map[string]string{
		"rnu":                                            `unknown command "rnu"`,
		"run":                                            "SCENARIO is missing",
		"run size-drift up-and-down":                     `unexpected argument "up-and-down"`,
		"run size-drift --jsno":                          "unknown flag: --jsno",
		"run size-dirft":                                 `did you mean "size-drift"?`,
		"run nowhere/x.yaml":                             `no file or built-in scenario is named "nowhere/x.yaml"`,
		"run empty":                                      "empty is a folder",
		"run bad.yaml":                                   "bad.yaml:3:",
		"run size-drift --release 1.28.9":                "1.28.7",
		"run size-drift --variant strcit":                `"strict"`,
		"run size-drift --set pools.workers.min":         "write path=value",
		"run size-drift --set pools.wrokers.min=1":       "workers",
		"run size-drift --seed -1":                       "want a whole number",
		"run size-drift --seeds 0":                       "--seeds must be from 1",
		"run size-drift --seeds 2 --trace":               "--trace is for one run",
		"show size-dirft":                                `did you mean "size-drift"?`,
		"list all":                                       `unexpected argument "all"`,
		"compare size-drift --releases 1.28.6,2.0":       `unknown release "2.0"`,
		"compare size-drift --releases 1.3.5":            "provider vmss is not modelled for release 1.3.5",
		"compare size-drift --vary duration":             "write path=a,b",
		"compare size-drift --vary duration=1m,-1m":      "with duration=-1m",
		"compare size-drift --vary seed=1 --vary seed=2": "seed is varied twice",
	} {
		stdout, stderr, status := simrun(t, "", strings.Fields(args)...)
		assert.Equal(t, exitBadInput, status, args)
		assert.Empty(t, stdout, args)
		assert.Contains(t, stderr, says, args)
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	_, stderr, status := simrun(t, quietWorld+strings.Repeat("#", scenarios.MaxFileSize), "run", "-")
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "limit")
}

func TestAFileHidesABuiltinButAFolderDoesNot(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("size-drift", []byte(quietWorld), 0o666))
	require.NoError(t, os.Mkdir("negative-size", 0o777))
	stdout, _, _ := simrun(t, "", "run", "size-drift")
	assert.Contains(t, stdout, "no invariant broken")
	stdout, _, _ = simrun(t, "", "run", "negative-size")
	assert.Contains(t, stdout, "size-not-below-min")
}

func TestRunJSONIsAsInTheRecording(t *testing.T) {
	data, err := os.ReadFile("../../testdata/recordings/loop/1.28.6/incident.json")
	require.NoError(t, err)
	want, err := recording.Decode([]byte(strings.ReplaceAll(strings.ReplaceAll(string(data), `:"pool"`, `:"workers"`), `: "pool"`, `: "workers"`)))
	require.NoError(t, err)

	stdout, _, status := simrun(t, "", "run", "size-drift", "--json")
	require.Equal(t, exitExpected, status)
	var got struct {
		Scenario, Release, Digest string
		Seed                      int
		AsExpected                bool
		Violations                []struct {
			Invariant, Pool, Message string
			At                       int
		}
		Scores struct{ VMsLost map[string]int }
		observed.Run
	}
	require.NoError(t, json.Unmarshal([]byte(stdout), &got))
	assert.Equal(t, []observed.Pending{{At: 0, Workload: "web"}, {At: 423, Workload: "web", Pods: 5}}, got.Pending[:2])
	got.Pending = nil // the recording has them only by pool, in its samples
	assert.Equal(t, want.Run, got.Run)
	assert.Equal(t, []any{"size-drift", "1.28.6", 1, true}, []any{got.Scenario, got.Release, got.Seed, got.AsExpected})
	require.Len(t, got.Violations, 3)
	v := got.Violations[1]
	assert.Equal(t, []any{"scale-up-never-shrinks", "workers", 430}, []any{v.Invariant, v.Pool, v.At})
	assert.Equal(t, map[string]int{"autoscaler": 33, "azure": 0, "outside": 0}, got.Scores.VMsLost)

	traced, _, _ := simrun(t, "", "run", "size-drift", "--json", "--trace")
	assert.Contains(t, traced, `"digest": "`+got.Digest+`"`)
	assert.Contains(t, traced, `"trace": [`)
}

func TestJSONHasNoNullsAndNoWarnings(t *testing.T) {
	for _, args := range []string{"run -", "run - --seeds 2", "compare - --releases 1.28.6"} {
		stdout, stderr, status := simrun(t, quietWorld,
			strings.Fields(args+" --json --release 1.28.6 --set autoscaler.config.strictCacheUpdates=true")...)
		assert.Equal(t, exitExpected, status, args)
		assert.True(t, json.Valid([]byte(stdout)), args)
		assert.NotContains(t, stdout, "null", args)
		assert.Contains(t, stderr, "warning: config key strictCacheUpdates is ignored", args)
	}
}

func TestSeedsJSON(t *testing.T) {
	stdout, _, _ := simrun(t, "", "run", "negative-size", "--seeds", "4", "--json")
	var got struct {
		Runs  int
		Broke map[string]int
	}
	require.NoError(t, json.Unmarshal([]byte(stdout), &got))
	assert.Equal(t, 4, got.Runs)
	assert.Equal(t, map[string]int{"size-not-below-min": 4}, got.Broke)
}

func TestTheSearchThatCompareAdvisesRuns(t *testing.T) {
	stdout, _, _ := simrun(t, "", "compare", "size-drift", "--releases", "1.28.6,1.36.1",
		"--set", "faults.stuck.until=null", "--set", "pools.workers.min=2")
	_, command, found := strings.Cut(stdout, "To get each as a scenario: simrun ")
	require.True(t, found, stdout)
	assert.Contains(t, command, "pools.workers.min=2")
	_, stderr, status := simrun(t, "", append(strings.Fields(command), "--runs", "1", "--out", t.TempDir())...)
	assert.NotEqual(t, exitBadInput, status, stderr)
}

func TestCompareJSONIsUnfolded(t *testing.T) {
	stdout, _, status := simrun(t, "", "compare", "size-drift", "--json", "--releases",
		"1.31,1.28.6", "--vary", "autoscaler.config.vmssCacheTTL=10,15")
	assert.Equal(t, exitExpected, status)
	type row struct {
		Release                 string
		Set                     map[string]int
		Violates, UnfiredFaults []string
	}
	var got struct{ Rows []row }
	require.NoError(t, json.Unmarshal([]byte(stdout), &got))
	ttl := func(seconds int) map[string]int { return map[string]int{"autoscaler.config.vmssCacheTTL": seconds} }
	assert.Equal(t, []row{
		{"1.28.6", ttl(10), []string{}, []string{}},
		{"1.31.5", ttl(10), []string{}, []string{}},
		{"1.28.6", ttl(15), []string{"size-tracks-capacity"}, []string{}},
		{"1.31.5", ttl(15), []string{}, []string{}},
	}, got.Rows)
}

func TestCompareTakesReleasesInEachSpelling(t *testing.T) {
	want, _, _ := simrun(t, "", "compare", "up-and-down", "--json", "--releases", "1.28.7,1.29.0,1.30")
	for _, args := range [][]string{{"--releases", "1.28.7–1.29.0,1.30.7"}, {"--vary", `autoscaler.release=[1.28.7, "1.29.0", 1.30]`}} {
		got, _, status := simrun(t, "", append([]string{"compare", "up-and-down", "--json"}, args...)...)
		assert.Equal(t, exitExpected, status)
		assert.Equal(t, want, got, args)
	}
}

func TestListAndShow(t *testing.T) {
	list, _, status := simrun(t, "", "list")
	assert.Equal(t, exitExpected, status)
	for _, name := range scenarios.Builtins() {
		assert.Contains(t, "\n"+list, "\n"+name+" ")
	}
	text, _, _ := simrun(t, "", "show", "size-drift")
	piped, _, _ := simrun(t, text, "run", "-", "--json")
	direct, _, _ := simrun(t, "", "run", "size-drift", "--json")
	assert.Equal(t, direct, piped)
}

func TestCompletion(t *testing.T) {
	for args, offers := range map[string]string{
		"run negative":                       "negative-size\n",
		"show up-":                           "up-and-down\n",
		"run size-drift --release 1.36":      "1.36.0\n1.36.1\n",
		"run size-drift --variant del":       "deletes-work\n",
		"compare x --releases 1.28.6,1.36.1": "1.28.6,1.36.1\n",

		"run size-drift --set po":                        "pools.\n:",
		"run size-drift --set pools.":                    "pools.workers.\n:",
		"run size-drift --set pools.workers.mi":          "pools.workers.min=\n:",
		"run size-drift --set events.0.a":                "events.0.at=\n",
		"run size-drift --set faults.stuck.effect=h":     "faults.stuck.effect=hang\n:",
		"search --set autoscaler.flags.scan":             "autoscaler.flags.scan-interval=\n:",
		"search --set invariants.pods-get-nodes=of":      "invariants.pods-get-nodes=off\n:",
		"compare x --vary autoscaler.config.strictC":     "autoscaler.config.strictCacheUpdates=\n:",
		"compare x --vary autoscaler.managed=false,t":    "autoscaler.managed=false,true\n:",
		"search --without wrong,kub":                     "wrong,kubernetes\n",
		"search --invariant size-not-below-min,pods-get": "size-not-below-min,pods-get-nodes\n:",
	} {
		stdout, _, _ := simrun(t, "", strings.Fields("__complete "+args)...)
		assert.Contains(t, stdout, offers, args)
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		assert.Contains(t, cmd.Example, "simrun "+cmd.Name())
	}
}

func TestJSONHasALimit(t *testing.T) {
	// Each change of demand is a sample of every pool.
	var text strings.Builder
	text.WriteString("duration: 1h\nautoscaler: {release: 1.28.6, flags: {scan-interval: 1h}}\nworkloads: [{cpu: 3}]\npools:\n")
	for i := range 500 {
		fmt.Fprintf(&text, "- {name: p%d, max: 1}\n", i)
	}
	text.WriteString("events:\n")
	for i := range 3000 {
		fmt.Fprintf(&text, "- {at: %ds, do: scale, replicas: %d}\n", i+1, 1+i%2)
	}
	stdout, stderr, status := simrun(t, text.String(), "run", "-", "--json")
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, stderr, "calls and samples are past the limit of 1500000")
	assert.Empty(t, stdout)
}
