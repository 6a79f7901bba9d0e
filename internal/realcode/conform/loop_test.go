package conform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const loopRecordings = "../../../testdata/recordings/loop"

func TestEveryLoopRecordingMatchesToTheSecond(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(loopRecordings, "*", "*.json"))
	require.NoError(t, err)
	withWorkloads, err := filepath.Glob(filepath.Join(loopRecordings, "..", "workloads", "*", "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	require.NotEmpty(t, withWorkloads)
	for _, file := range append(files, withWorkloads...) {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		result, err := replayLoop(data)
		require.NoError(t, err, file)
		if assert.Empty(t, result.Difference, file) {
			assert.True(t, result.Exact, "%s conforms, but not to the second", file)
		}
	}
}

func TestAChangedLoopRecordingIsCaught(t *testing.T) {
	for name, test := range map[string]struct{ file, old, new, want string }{
		"a capacity sent": {"1.28.6/incident", `"capacity": 53, "capacityBefore"`, `"capacity": 54, "capacityBefore"`,
			`pool "pool" at 430s: the recording has setCapacity 54 (removes 33, succeeded), the model setCapacity 53`},
		"the time of a PUT":  {"1.28.6/up-and-down", `{"at": 70, "api"`, `{"at": 91, "api"`, `pool "pool" at 91s`},
		"a count of deletes": {"1.28.6/incident", `"count": 1`, `"count": 2`, `deletes with outcome "failed"`},
		"an outcome":         {"1.28.6/incident", `"outcome": "failed"`, `"outcome": "hung"`, `at 10s: instance 1 of the deletes with outcome "hung"`},
		"a believed size":    {"1.28.6/incident", `"curSize": 48`, `"curSize": 47`, "curSize becomes 47 in the recording"},
		"ready nodes":        {"1.28.6/up-and-down", `"readyNodes": 20`, `"readyNodes": 19`, "readyNodes becomes 19"},
		"the reads":          {"1.28.6/incident", `"listScaleSets": `, `"listScaleSets": 1`, "reads.listScaleSets"},
		"the crash":          {"1.31.5/drift-to-minus-one-fast-delete", `"panicAt": 30`, `"panicAt": 51`, "the recording crashes at 51s, the model at 30s"},
		"pending pods":       {"../workloads/1.36.1/one-per-node", `"pods":0`, `"pods":9`, "pending becomes 9"},
		"the world":          {"1.28.6/incident", `"until": 385`, `"until": 375`, `pool "pool" at `},
	} {
		t.Run(name, func(t *testing.T) {
			result := changedLoop(t, test.file, test.old, test.new)
			assert.Contains(t, result.Difference, test.want)
			assert.False(t, result.Exact)
		})
	}
}

func TestAChangeWithinToleranceIsNotExact(t *testing.T) {
	result := changedLoop(t, "1.28.6/up-and-down", `{"at": 70, "api"`, `{"at": 90, "api"`)
	assert.Empty(t, result.Difference)
	assert.False(t, result.Exact)
}

func changedLoop(t *testing.T, file, old, changed string) Result {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(loopRecordings, file+".json"))
	require.NoError(t, err)
	require.Contains(t, string(data), old)
	result, err := replayLoop([]byte(strings.Replace(string(data), old, changed, 1)))
	require.NoError(t, err)
	return result
}
