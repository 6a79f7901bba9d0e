package importer

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/observed"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
)

// trueCauses has, for each recorded incident, what a result must say to name its cause.
var trueCauses = map[string]string{
	"budget-blocks":            `idle-vms.*budget of "?app`,
	"failing-deletes-drift":    `busy-vms-lost.*deletes`,
	"pool-at-max":              `3 pods.*"?work"? .*max`,
	"quota-refused":            `4 pods.*quota`,
	"random-001":               `"?svc"? .*max`,
	"random-008":               `api.*taint "?dedicated`,
	"random-011":               `6 pods.*lacked the scale set of.*svc`,
	"random-015":               `idle-vms.*budget of "?report`,
	"random-044":               `pods-waited.*subnet`,
	"random-050":               `pods-waited.*throttl`,
	"random-055":               `2 pods.*quota`,
	"random-060":               `pods-waited.*ZonalAllocationFailed`,
	"restart-during-drain":     `1 restart: at 10m53s.*cut short a drain in pool "old"`,
	"scale-set-missing":        `3 pods.*lacked the scale set of.*back`,
	"spot-eviction":            `busy-vms-lost.*evict`,
	"subnet-full":              `pods-waited.*subnet`,
	"taint-untolerated":        `cache.*taint "?workload=memory`,
	"throttled":                `2 pods.*throttl`,
	"zero-after-restart":       `etl.*label "?team`,
	"zonal-allocation-failure": `pods-waited.*ZonalAllocationFailed`,
}

// writes leaves out the times, which the fit compares, and the ids, which a log need not decide.
func writes(calls []observed.Call) (all []string) {
	for _, c := range calls {
		if c.Capacity != nil {
			all = append(all, fmt.Sprint(c.Pool, " to ", *c.Capacity, " from ", *c.CapacityBefore, " ", c.Outcome))
		}
		for range c.Count {
			all = append(all, c.Pool+" delete "+c.Outcome)
		}
	}
	return all
}

// Each real log, at either verbosity, is imported with the listing from its start and nothing else.
func TestRecordedIncidents(t *testing.T) {
	logs, err := filepath.Glob("../../testdata/recordings/workloads/*/*.log.gz")
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(logs), 25)
	for _, log := range logs {
		stem := regexp.MustCompile(`\.v\d\.log\.gz$`).ReplaceAllString(log, "")
		t.Run(filepath.Base(filepath.Dir(log))+"/"+filepath.Base(log), func(t *testing.T) {
			t.Parallel()
			recorded := recordingAt(t, stem+".json")
			r, said := importAndRun(t, log, stem+".cluster.json.gz")
			assert.Equal(t, writes(recorded.Calls), writes(observed.Of(r.History).Calls))
			assert.Empty(t, r.Scenario.Log().Difference)
			assert.Regexp(t, trueCauses[recorded.Name], said)
			assert.NotContains(t, said, "the listing's pods are left out")

			// Without the listing it knows less of the pods, but still blames the same.
			alone, _ := importAndRun(t, log)
			if alone.Scenario.Log().Difference == "" {
				assert.ElementsMatch(t, writes(recorded.Calls), writes(observed.Of(alone.History).Calls),
					"the log alone")
			}
			assert.Equal(t, r.Verdict.Scores.VMsLost, alone.Verdict.Scores.VMsLost, "the log alone")
		})
	}
}

func importAndRun(t *testing.T, paths ...string) (r *result.Result, said string) {
	var im Importer
	for _, path := range paths {
		require.NoError(t, im.AddFile(path))
	}
	imported, err := im.Scenario()
	require.NoError(t, err)
	r, err = result.Run(imported.Scenario, replay.Options{})
	require.NoError(t, err)
	for _, harm := range r.Verdict.Harms {
		said += fmt.Sprintln(harm.Kind, harm.Message, harm.Cause)
	}
	return r, said + strings.Join(r.Remarks(), "\n")
}
