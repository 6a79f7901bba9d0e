package importer

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/importer/distance"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func realLog(t testing.TB, name string) string {
	return gunzip(t, "../../testdata/recordings/logs/"+name+".v3.log.gz")
}

func gunzip(t testing.TB, path string) string {
	f, err := os.Open(path)
	require.NoError(t, err)
	defer f.Close()
	text, err := gzip.NewReader(f)
	require.NoError(t, err)
	data, err := io.ReadAll(text)
	require.NoError(t, err)
	return string(data)
}

// puts lists each as "capacity before>capacity sent".
func puts(t *testing.T, s *scenarios.Scenario) (all []string) {
	h, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	for _, c := range h.Calls {
		if c.API == history.SetCapacity && c.By == history.Autoscaler {
			all = append(all, fmt.Sprint(c.CapacityBefore, ">", c.Capacity))
		}
	}
	return all
}

func keepLines(log string, keep func(line string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.SplitAfter(log, "\n"), func(line string) bool { return !keep(line) }), "")
}

var header = regexp.MustCompile(`(?m)^([IWE])0101 (\S+)`)

// damaged returns a real log in the other forms in which it could have come.
func damaged(log string) map[string]string {
	lines := strings.SplitAfter(log, "\n")
	slices.Reverse(lines)
	var late, lastLoop time.Duration
	return map[string]string{
		"whole":        log,
		"newest first": strings.Join(lines, ""),
		"-v 2": keepLines(log, func(l string) bool {
			return !strings.HasPrefix(l, "I") || !strings.Contains(l, " azure_scale_set")
		}),
		"from 3m on": log[strings.Index(log, "I0101 00:03:1"):],
		"on an uneven clock, over the end of February": header.ReplaceAllStringFunc(log, func(h string) string {
			clock, _ := time.Parse("15:04:05.000000", h[6:])
			at := clock.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))
			if at-lastLoop > 9500*time.Millisecond {
				late, lastLoop = late+at/time.Second*7%23*10*time.Millisecond, at
			}
			return h[:1] + time.Date(2024, 2, 28, 23, 57, 0, 0, time.UTC).Add(at+late).Format("0102 15:04:05.000000")
		}),
	}
}

func TestRealLogsOfIncidents(t *testing.T) {
	for name, want := range map[string]struct {
		release, firstPut string
		leaves            scenarios.Leaves
		config            settings
	}{
		"1.28.6-incident":                    {"1.28.6", "86>53", "", nil},
		"1.36.1-incident-unseen-fast-delete": {"1.36.1", "87>53", scenarios.LeavesUnseen, settings{"enableFastDeleteOnFailedProvisioning": "true"}},
	} {
		for how, log := range damaged(realLog(t, name)) {
			t.Run(name+"/"+how, func(t *testing.T) {
				log = regexp.MustCompile(`next refresh after 2.*`).ReplaceAllString(log, "next refresh after")
				r := importTexts(t, nil, log)
				s := r.Scenario
				assert.Equal(t, want.release, s.Autoscaler.Release)
				if strings.Contains(how, "uneven") { // a replay's iterations all take alike, which can move the end of a backoff
					assert.GreaterOrEqual(t, r.Fit.Counts[distance.ScaleUp].Followed,
						r.Fit.Counts[distance.ScaleUp].Logged-1, r.Report)
				} else {
					assert.True(t, hasSameScaleUps(r), r.Report)
				}
				assert.True(t, outcomeOf(t, s).shrinks)
				assert.Equal(t, want.leaves, s.Faults[0].Leaves)
				assert.Equal(t, "CannotAllocateRemainingVMsInAvailabilitySet", s.Faults[0].Code)
				if how != "-v 2" {
					assert.Equal(t, want.firstPut, puts(t, s)[0])
					assert.Len(t, s.Faults, 1)
					isDemand := func(e scenarios.Event) bool {
						return e.Replicas > s.Events[0].Replicas || e.Do != scenarios.DoScale
					}
					assert.False(t, slices.ContainsFunc(s.Events, isDemand),
						"the pods of the VMs that it lost are no new demand")
				}
			})
		}
		r := importTexts(t, []scenarios.Change{{Path: releasePath, Value: want.release}}, realLog(t, name))
		assert.Empty(t, r.Fit.Difference)
		assert.Equal(t, want.config, r.Scenario.Autoscaler.Config)
		assert.Equal(t, want.firstPut, puts(t, r.Scenario)[0])

		// The scenario holds the cause, so without it the harm is gone.
		r.Scenario.Faults = nil
		assert.False(t, outcomeOf(t, r.Scenario).shrinks)
	}
}

func TestUsualTimesAreNoFaults(t *testing.T) {
	s, err := scenarios.Builtin("size-drift-scale-down")
	require.NoError(t, err)
	got := importTexts(t, nil, logOf(t, s)).Scenario
	assert.Equal(t, s.Azure.CreateTime, got.Azure.CreateTime)
	assert.Len(t, got.Faults, 1)
}

func TestRealLogOfUpAndDown(t *testing.T) {
	r := importTexts(t, nil, realLog(t, "1.28.6-up-and-down"))
	assert.Contains(t, r.Report[0], "narrows it down to 1.26.0–1.28.6")
	assert.Empty(t, r.Fit.Difference)
	assert.Equal(t, []string{"2>20"}, puts(t, r.Scenario))
	assert.Empty(t, outcomeOf(t, r.Scenario).broke)
	h, err := replay.Run(r.Scenario, replay.Options{})
	require.NoError(t, err)
	assert.EqualValues(t, 2, h.Pools[0].Samples[len(h.Pools[0].Samples)-1].VMs)
}

func TestEachShapeOfLog(t *testing.T) {
	files, err := os.ReadDir("testdata/logs")
	require.NoError(t, err)
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			text := read(t, "logs", file.Name())
			r := importTexts(t, nil, text)
			assert.Empty(t, r.Fit.Difference)
			assert.Equal(t, []string{"7>5"}, puts(t, r.Scenario))
			require.Len(t, r.Scenario.Faults, 1)
			assert.Equal(t, "InternalExecutionError", r.Scenario.Faults[0].Code)
			assert.Equal(t, strings.HasPrefix(file.Name(), "log-analytics"), r.Scenario.Autoscaler.Managed)
			if !strings.HasSuffix(file.Name(), ".gz") && !strings.HasSuffix(file.Name(), ".zip") {
				for how, text := range resaved(t, text) {
					assert.Equal(t, string(r.YAML), string(importTexts(t, nil, text).YAML), how)
				}
			}
		})
	}
}

func TestLogBesideConfiguration(t *testing.T) {
	log := read(t, "logs", "plain.log")
	r := importTexts(t, nil, log, read(t, "config", "aks-show.json"), log)
	require.Len(t, r.Scenario.Pools, 2)
	p := r.Scenario.Pools[1]
	assert.Equal(t, []any{"gpupool", 2, 6, 1}, []any{p.Name, p.Min, p.VMs, p.FailedVMs},
		"the min is the file's, the size the log's")
	assert.Equal(t, 3, r.Fit.Counts[distance.Deletion].Logged, "a log that is given twice counts once")
	assert.Contains(t, r.Warnings,
		"the release is 1.29.5, but the log's wording is that of 1.26.0–1.28.6, 1.29.0–1.29.4, 1.30.0–1.30.2")
	assert.Contains(t, r.Warnings, "pool gpupool has a min of 2 here, but in the log no delete is sent at a size of 4")
	assert.NotEmpty(t, r.Fit.Difference)
}

func TestChangesOutrankTheLog(t *testing.T) {
	log := realLog(t, "1.28.6-incident")
	r := importTexts(t, []scenarios.Change{{Path: "pools.pool.min", Value: "60"}, {Path: "azure.createTime", Value: "2m"}}, log)
	assert.Equal(t, 60, r.Scenario.Pools[0].Min)
	assert.Equal(t, scenarios.Exactly(2*time.Minute), r.Scenario.Azure.CreateTime)
	assert.NotEmpty(t, r.Fit.Difference)

	r = importTexts(t, []scenarios.Change{{Path: "faults.deleteInstances-1", Value: "null"}}, log)
	assert.Empty(t, r.Scenario.Faults)
	assert.Contains(t, r.Fit.Difference, "the log deletes 1 VM from pool")
	assert.Equal(t, 20*time.Second, r.Scenario.Log().Departs)
}

func TestCausesComeBackFromALog(t *testing.T) {
	s, err := scenarios.Parse("causes", []byte(`
duration: 50m
autoscaler: {release: 1.31.5, flags: {scan-interval: 20s}, config: {vmssCacheTTL: 120}}
azure: {client: instant, createTime: 2m, deleteTime: 45s}
pools: [{name: a, min: 1, max: 20, vms: 4}, {name: b, min: 1, max: 9, vms: 6}]
workloads: [{name: a, replicas: 4, cpu: 3, pools: [a]}, {name: b, replicas: 6, cpu: 3, pools: [b]}]
events:
  - {at: 70s, do: scale, workload: a, replicas: 7}
  - {at: 20m, do: restart, samePod: true}
  - {at: 25m, do: setCapacity, pool: b, capacity: 8}
faults:
  - {api: setCapacity, effect: reject, until: 2m, code: QuotaExceeded}
  - {api: listScaleSets, effect: reject, from: 12m, until: 15m, status: 429}
`))
	require.NoError(t, err)
	r := importTexts(t, nil, logOf(t, s))
	got := r.Scenario
	assert.Empty(t, r.Fit.Difference)
	assert.Equal(t, s.Autoscaler.Release, got.Autoscaler.Release)
	assert.Equal(t, s.Autoscaler.Flags, got.Autoscaler.Flags)
	assert.Equal(t, s.Autoscaler.Config, got.Autoscaler.Config)
	assert.Equal(t, s.Pools, got.Pools)
	assert.Equal(t, s.Azure, got.Azure)
	var causes []string
	for _, e := range got.Events {
		causes = append(causes, fmt.Sprint(e.Do, " ", e.Pool+e.Workload, " ", e.Replicas+e.Capacity))
	}
	for _, f := range got.Faults {
		causes = append(causes, fmt.Sprint(f.API, " ", f.Effect, " ", *f.Status, " ", f.Code))
	}
	assert.Equal(t, []string{
		"scale a 7", "restart  0", "setCapacity b 8", "listScaleSets reject 429 TooManyRequests", "setCapacity reject 409 QuotaExceeded",
	}, causes)
}

func TestALogMayBeginAtAnyLineOfAnIteration(t *testing.T) {
	lines := strings.SplitAfter(realLog(t, "1.28.6-incident"), "\n")
	for first := 190; first < 200; first++ {
		r := importTexts(t, []scenarios.Change{{Path: releasePath, Value: "1.28.6"}}, strings.Join(lines[first:], ""))
		assert.Equal(t, "86>53", puts(t, r.Scenario)[0], first)
	}
}

func TestALogThatLacksTheCauseGivesNoAllClear(t *testing.T) {
	const listed = `[{"name": "pool", "count": 86, "enableAutoScaling": true, "vmSize": "Standard_D4s_v3", "minCount": 1, "maxCount": 120}]`
	log := realLog(t, "1.28.6-incident")
	warnings := func(log string) string { return strings.Join(importTexts(t, nil, log, listed).Warnings, "\n") }
	assert.Empty(t, warnings(log))

	late := warnings(log[strings.Index(log, "I0101 00:06:50"):])
	assert.Contains(t, late, "pool pool is listed with 86 VMs, but the log begins with a size of 48")
	assert.Contains(t, late, "from a size of 48 that the log does not show being read from Azure")

	assert.Contains(t, warnings(keepLines(log, regexp.MustCompile(`^[EW]|Scale-up`).MatchString)),
		"38 failed deletes in pool pool are left out")
	assert.Contains(t, warnings(log+"I0101 00:30:00.000000 1 azure_manager.go:1] Starting azure manager\n"),
		"1 restart is planned, the first at 00:30:00")
}

func fragment(t *testing.T, name string) (*scenarios.Scenario, *result.Result) {
	s := importTexts(t, nil, read(t, "fragments", name)).Scenario
	r, err := result.Run(s, replay.Options{})
	require.NoError(t, err)
	assert.Empty(t, s.Log().Difference, name)
	return s, r
}

func TestAFewLinesGiveWhatTheyState(t *testing.T) {
	s, r := fragment(t, "one-delete.log")
	assert.Equal(t, "3m", s.Autoscaler.Flags["scale-down-unneeded-time"])
	assert.Len(t, r.History.Calls, 1)

	s, _ = fragment(t, "error-code.log")
	assert.Equal(t, []any{"InvalidIdentityValues", 400}, []any{s.Faults[0].Code, *s.Faults[0].Status})

	s, r = fragment(t, "missing-scale-set.log")
	assert.Equal(t, scenarios.Missing, s.Faults[0].Effect)
	assert.Equal(t, history.ProviderFailed, r.History.Exits[0].Reason)

	s, _ = fragment(t, "aks-options.log")
	assert.True(t, s.Autoscaler.Managed)
	assert.Equal(t, "priority", s.Autoscaler.Flags["expander"])
	assert.Equal(t, []int{2, 7, 0, 4}, []int{s.Pools[0].Min, s.Pools[0].Max, s.Pools[1].Min, s.Pools[1].Max})

	for name, managed := range map[string]bool{"day-first-dates.csv.gz": false, "log-analytics-reply.json.gz": true} {
		s, r = fragment(t, name)
		assert.Equal(t, []any{20 * time.Minute, 33, managed}, []any{
			s.Duration, r.Verdict.Scores.VMsLost.Autoscaler, s.Autoscaler.Managed,
		})
	}
}

// Each shape has the real log's lines, and must give the scenario that the plain log gives.
func TestCollectorsAndFilesBySeverity(t *testing.T) {
	const name = "../../testdata/recordings/workloads/1.36.1/quota-refused.v3.log.gz"
	plain := gunzip(t, name)
	type record struct {
		at             time.Time
		whole, message string
	}
	var records []record
	for _, whole := range regexp.MustCompile(`(?m)^[IWE]1117 .*\n(?:[^IWE].*\n|ERROR.*\n)*`).FindAllString(plain, -1) {
		at, err := time.Parse("2006 0102 15:04:05.000000", "2026 "+whole[1:21])
		require.NoError(t, err)
		records = append(records, record{at, whole, whole[strings.Index(whole, "] ")+2:]})
	}
	each := func(shape func(record) string) string {
		var all strings.Builder
		for _, r := range records {
			all.WriteString(shape(r))
		}
		return all.String()
	}
	ofSeverity := func(letters string) string {
		return each(func(r record) string {
			return map[bool]string{true: r.whole}[strings.Contains(letters, r.whole[:1])]
		})
	}
	india, created := time.FixedZone("", 19800), "Log file created at: 2026/11/17 09:00:00\n"
	want := importTexts(t, nil, plain).Scenario
	require.Equal(t, 3*4+8, want.Azure.QuotaCores, "three VMs, and the room that the log states")
	for how, files := range map[string][]string{
		"a file for each severity": {ofSeverity("E"), ofSeverity("W"), ofSeverity("I")},
		"klog's own files":         {ofSeverity("E"), plain, ofSeverity("WE")},
		"klog's files, joined":     {created + ofSeverity("E") + created + plain + created + ofSeverity("WE")},
		"sorted by severity":       {ofSeverity("I") + ofSeverity("W") + ofSeverity("E")},
		"with an offset": {each(func(r record) string {
			return fmt.Sprintf("%s %s", r.at.In(india).Format(time.RFC3339Nano), r.message)
		})},
		"the time last, with the day first": {each(func(r record) string {
			return fmt.Sprintf("%q,%q\n", r.message, r.at.Format("02/01/2006, 15:04:05.000000"))
		})},
		"JSON, a value to a line": {"[\n" + each(func(r record) string {
			return fmt.Sprintf("  {\n    \"Message\": %q,\n    \"Time\": %q\n  },\n",
				r.message, r.at.Format(time.RFC3339Nano))
		}) + "]\n"},
		"rows of JSON": {`{"tables":[{"rows":[` + strings.TrimSuffix(each(func(r record) string {
			return fmt.Sprintf("[%q,%q],", r.at.Format(time.RFC3339Nano), r.whole)
		}), ",") + "]}]}"},
	} {
		assert.Equal(t, string(want.YAML()), string(importTexts(t, nil, files...).Scenario.YAML()), how)
	}
}

func TestAKSLogGetsTheAutoscalerOfItsDay(t *testing.T) {
	const cluster = `{"currentKubernetesVersion": "1.33.2", "agentPoolProfiles": []}`
	logOn := func(day string) string {
		return "TimeGenerated,Category,Message\n" + day +
			"T10:00:00Z,cluster-autoscaler,Final scale-up plan: [{a 3->5 (max: 9)}]\n"
	}
	for day, want := range map[string]string{"2025-08-01": "1.33.0", "2026-04-01": "1.33.1", "2026-08-01": "aks-1.33"} {
		a := importTexts(t, nil, logOn(day), cluster).Scenario.Autoscaler
		assert.Equal(t, []any{want, true}, []any{a.Release, a.Managed}, day)
	}
	alone := importTexts(t, nil, logOn("2025-05-01")).Scenario.Autoscaler
	assert.True(t, alone.Managed)
	assert.Contains(t, []string{"1.29.5", "1.30.3", "1.31.1", "1.32.1", "1.33.1", "1.35.0"}, alone.Tag())
	assert.Equal(t, "false", alone.Config["enableFastDeleteOnFailedProvisioning"])
}

func TestACrashComesBackAsACrash(t *testing.T) {
	log := realLog(t, "1.28.6-up-and-down")
	cut := strings.Index(log, "I0101 00:08:00")
	for last, want := range map[string]history.ExitReason{
		"F0101 00:08:00.000000 1 main.go:1] lost master\n":                   history.LostLease,
		"F0101 00:08:00.000000 1 main.go:1] Failed to create a client\n":     history.Crashed,
		"panic: runtime error: index out of range\n\ngoroutine 1 [running]:": history.Crashed,
	} {
		r, err := result.Run(importTexts(t, nil, log[:cut]+last).Scenario, replay.Options{})
		require.NoError(t, err)
		require.Len(t, r.History.Exits, 1, last)
		assert.Equal(t, want, r.History.Exits[0].Reason, last)
		assert.Equal(t, []scenarios.Invariant{scenarios.AutoscalerStaysUp}, r.Verdict.Broken(), last)
	}
}

func TestNoLossIsInvented(t *testing.T) {
	// The deletes that began the drift are in the log, and the scale-up that did the harm is not.
	log := keepLines(realLog(t, "1.28.6-incident"), func(line string) bool {
		return line < "I0101 00:07:00" || line[0] == 'E'
	})
	own := []scenarios.Change{{Path: "workloads", Value: "[{replicas: 86, cpu: 3}]"}, {Path: "pools.pool.min", Value: "60"},
		{Path: "autoscaler.flags.enforce-node-group-min-size", Value: "true"}}
	for _, changes := range [][]scenarios.Change{nil, own} {
		assert.Zero(t, outcomeOf(t, importTexts(t, changes, log).Scenario).lost)
	}
}

func TestCausesThatFitEquallyAreBothNamed(t *testing.T) {
	s, err := scenarios.Builtin("untagged-empty-pool")
	require.NoError(t, err)
	assert.Contains(t, importTexts(t, nil, logOf(t, s)).Scenario.Imported.Caveats, "two causes fit the log equally: "+
		"here the empty pool gpu lacks the tag for a label that the training pods select, "+
		"but it may be that no pool has what the training pods select")
}

func TestALogWithNothingToCompareSaysSo(t *testing.T) {
	log := realLog(t, "1.28.6-up-and-down")
	r := importTexts(t, nil, log[:strings.Index(log, "I0101 00:00:50")])
	assert.Contains(t, r.Report,
		"Nothing was compared: the log has no scale-up, delete, change of size or pending pod.")
	assert.Equal(t, 1, r.Scenario.Pools[0].Min)
}

// tripOf is the round trip of a scenario with one pool, and the words of its harms and caveats.
func tripOf(t *testing.T, text string) (r trip, log, harms string) {
	s, err := scenarios.Parse("test.yaml", []byte("version: 1\nduration: 40m\nautoscaler: {release: 1.33.4}\n"+
		"azure: {client: instant}\npools: [{name: a, min: 1, max: 20, vms: 4}]\n"+text))
	require.NoError(t, err)
	r = roundTrip(t, s)
	assert.Empty(t, r.Fit.Difference)
	replayed, err := result.Run(r.Scenario, replay.Options{})
	require.NoError(t, err)
	for _, harm := range replayed.Verdict.Harms {
		harms += harm.Message + "\n"
	}
	return r, logOf(t, s), harms + strings.Join(r.Scenario.Imported.Caveats, "\n")
}

func TestWhatKeepsPodsAndNodesIsWrittenAndReadBack(t *testing.T) {
	for name, c := range map[string]struct{ db, line, harm string }{
		"a misfit": {"cpu: 9", `Pod default/db-\d can't be scheduled on a, .*Insufficient cpu`, `2 pods of db waited.*CPU`},
		"a blocked drain": {"cpu: 300m, safeToEvict: false",
			`Node a000003 cannot be removed: pod annotated as not safe to evict present`, `db keeps .* not safe to evict`},
		"a failed drain": {"cpu: 300m, safeToEvict: true, disruptionBudget: {maxUnavailable: 0}",
			`(?s)removing node a000002, .*couldn't delete node "a000002" with drain`, `budget of db refuses an eviction`},
	} {
		_, log, harms := tripOf(t, `
workloads:
  - {name: batch, replicas: 4, cpu: 1800m, onePerNode: true}
  - {name: web, replicas: 2, cpu: 2200m}
  - {name: db, replicas: 2, onePerNode: true, `+c.db+`}
events: [{at: 2m, do: scale, workload: batch, replicas: 0}]`)
		assert.Regexp(t, c.line, log, name)
		assert.Regexp(t, c.harm, harms, name)
	}
}

func TestALogThatBeginsWithACrashLoop(t *testing.T) {
	r, _, harms := tripOf(t, "workloads: [{replicas: 5, cpu: 3}]\nfaults: [{api: kubernetes, effect: refuse, until: 20m}]")
	assert.Empty(t, r.Scenario.Events)
	assert.Regexp(t, `out of action for 20m11s.*could not reach the API server`, harms)
}

func TestALogThatCannotShowPodsSaysSo(t *testing.T) {
	_, _, said := tripOf(t, `
workloads: [{replicas: 4, cpu: 3}]
events: [{at: 1m, do: notReady, count: 4}, {at: 10m, do: scale, replicas: 9}]`)
	assert.Regexp(t, `to 00:40:00 each iteration of the log ends before it looks at the pods`, said)
}

func TestNotReadySpotNodesMayHaveBeenEvicted(t *testing.T) {
	r := roundTrip(t, recordingAt(t, "../../testdata/recordings/workloads/1.36.1/spot-deallocate.json").Scenario())
	assert.Empty(t, r.Fit.Difference)
	assert.Equal(t, scenarios.EvictDeallocate, r.Scenario.Pools[0].EvictionPolicy)
	assert.Equal(t, scenarios.DoEvict, r.Scenario.Events[0].Do)
	assert.Regexp(t, "two causes .* evicted .* NotReady for another reason", r.Scenario.Imported.Caveats[0])
}
