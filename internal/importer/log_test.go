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
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func realLog(t testing.TB, name string) string {
	f, err := os.Open("../../testdata/recordings/logs/" + name + ".v3.log.gz")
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
		"-v 2":         keepLines(log, func(l string) bool { return !strings.HasPrefix(l, "I") || !strings.Contains(l, " azure_scale_set") }),
		"from 3m on":   log[strings.Index(log, "I0101 00:03:1"):],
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
					assert.GreaterOrEqual(t, r.Fit.Counts[distance.ScaleUp].Followed, r.Fit.Counts[distance.ScaleUp].Logged-1, r.Report)
				} else {
					assert.True(t, hasSameScaleUps(r), r.Report)
				}
				assert.True(t, outcomeOf(t, s).shrinks)
				assert.Equal(t, want.leaves, s.Faults[0].Leaves)
				assert.Equal(t, "CannotAllocateRemainingVMsInAvailabilitySet", s.Faults[0].Code)
				if how != "-v 2" {
					assert.Equal(t, want.firstPut, puts(t, s)[0])
					assert.Len(t, s.Faults, 1)
					assert.Len(t, s.Events, 1, "the pods of the VMs that it lost are no new demand")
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
	assert.Equal(t, []any{"gpupool", 2, 6, 1}, []any{p.Name, p.Min, p.VMs, p.FailedVMs}, "the min is the file's, the size the log's")
	assert.Equal(t, 3, r.Fit.Counts[distance.Deletion].Logged, "a log that is given twice counts once")
	assert.Contains(t, r.Warnings, "the release is 1.29.5, but the log's wording is that of 1.26.0–1.28.6, 1.29.0–1.29.4, 1.30.0–1.30.2")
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

	assert.Contains(t, warnings(keepLines(log, regexp.MustCompile(`^[EW]|Scale-up`).MatchString)), "38 failed deletes in pool pool are left out")
	assert.Contains(t, warnings(log+"I0101 00:30:00.000000 1 azure_manager.go:1] Starting azure manager\n"), "1 restart is planned, the first at 00:30:00")
}
