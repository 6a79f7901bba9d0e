package conform

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProviderRecordingsMatch(t *testing.T) {
	recordings, err := Read("../../../testdata/recordings/provider")
	require.NoError(t, err)
	matched := map[string]int{}
	for _, rec := range recordings {
		require.Equal(t, providerKind, rec.kind)
		p, err := ParseProvider(rec.Data)
		require.NoError(t, err)
		result := p.Replay()
		if assert.Empty(t, result.Difference, "%s:%d %s", rec.File, rec.Line, result.Name) && result.Exact {
			matched[result.Release]++
		}
	}
	assert.Equal(t, map[string]int{
		"1.28.6": 173, "1.30.3": 178, "1.31.5": 185, "1.34.5": 197, "1.35.0": 182, "1.35.2": 187, "1.36.1": 187,
	}, matched)
}

// oneOfEach has each kind of figure that a replay compares.
const oneOfEach = `{"release": "1.36.1", "name": "one-of-each", "pool": {"min": 1, "max": 10},
 "config": {"enableVMSSEtag": true, "enableForceDelete": true},
 "steps": [
  {"at": 0, "do": "Start", "curSize": 2, "calls": [
   {"api": "listScaleSets", "reply": {"failure": {"status": 500}}},
   {"api": "listScaleSets", "reply": {"capacity": 2, "etag": "e1"}},
   {"api": "listVMs", "reply": {"vms": [{"id": 1, "provisioning": "Succeeded"}, {"id": 0, "provisioning": "Creating"}]}}]},
  {"at": 1000, "do": "TargetSize", "size": 2, "curSize": 2},
  {"at": 1000, "do": "Nodes", "instances": [{"id": 1, "state": "Running"}, {"id": 0, "state": "Creating"}], "curSize": 2},
  {"at": 2000, "do": "HasInstance", "ids": [0], "found": true, "curSize": 2},
  {"at": 3000, "do": "IncreaseSize", "delta": 9, "error": "max-size", "curSize": 2},
  {"at": 3000, "do": "IncreaseSize", "delta": 3, "curSize": 5,
   "calls": [{"api": "setCapacity", "capacity": 5, "ifMatch": "e1", "reply": {"operation": 1}}]},
  {"at": 4500, "do": "DeleteNodes", "ids": [1], "curSize": 4,
   "calls": [{"api": "deleteInstances", "ids": [1], "force": true, "reply": {"operation": 2}}]},
  {"at": 5000, "do": "OperationDone", "operation": 2, "curSize": 4},
  {"at": 59999, "do": "Refresh", "curSize": 4}]}`

func replayText(t *testing.T, text string) Result {
	t.Helper()
	p, err := ParseProvider([]byte(text))
	require.NoError(t, err)
	return p.Replay()
}

func TestProviderDifferenceIsNamed(t *testing.T) {
	require.Equal(t, Result{Release: "1.36.1", Name: "one-of-each", Exact: true}, replayText(t, oneOfEach))
	for _, c := range []struct{ old, changed, want string }{
		{`"size": 2`, `"size": 3`, "step 2 (TargetSize at 1s): size: recorded 3, model 2"},
		{`"state": "Running"`, `"state": "Deleting"`, "step 3 (Nodes at 1s): instance 1: recorded id 1 Deleting, model id 1 Running"},
		{`"state": "Creating"`, `"state": "Creating", "errorCode": "x"`, "step 3 (Nodes at 1s): instance 2: recorded id 0 Creating (x), model id 0 Creating"},
		{`, {"id": 0, "state": "Creating"}`, ``, "step 3 (Nodes at 1s): number of instances: recorded 1, model 2"},
		{`"found": true, `, ``, "step 4 (HasInstance at 2s): found: recorded false, model true"},
		{`"error": "max-size", `, ``, "step 5 (IncreaseSize at 3s): error: recorded none, model max-size"},
		{`"capacity": 5`, `"capacity": 6`, "step 6 (IncreaseSize at 3s): call 1: recorded setCapacity 6 ifMatch e1, model setCapacity 5 ifMatch e1"},
		{`"ifMatch": "e1", `, ``, "step 6 (IncreaseSize at 3s): call 1: recorded setCapacity 5, model setCapacity 5 ifMatch e1"},
		{`"curSize": 5`, `"curSize": 6`, "step 6 (IncreaseSize at 3s): curSize: recorded 6, model 5"},
		{`"curSize": 5,`, ``, "step 6 (IncreaseSize at 3s): curSize: recorded 0, model 5"},
		{`[1], "force": true`, `[0], "force": true`, "step 7 (DeleteNodes at 4.5s): call 1: recorded deleteInstances [0] forced, model deleteInstances [1] forced"},
		{`"force": true, `, ``, "step 7 (DeleteNodes at 4.5s): call 1: recorded deleteInstances [1], model deleteInstances [1] forced"},
		{`"operation": 2, `, `"operation": 3, `, "step 8 (OperationDone at 5s): operation 3 ends, but no call began it"},
		{`59999`, `60000`, "step 9 (Refresh at 1m0s): call 1: recorded none, model listScaleSets"},
		{`59999`, `1804500`, "step 9 (Refresh at 30m4.5s): call 1: recorded none, model listScaleSets"},
		{`"Refresh"`, `"Refresh", "calls": [{"api": "listVMs"}]`, "step 9 (Refresh at 59.999s): call 1: recorded listVMs, model none"},
	} {
		require.Equal(t, 1, strings.Count(oneOfEach, c.old), c.old)
		result := replayText(t, strings.Replace(oneOfEach, c.old, c.changed, 1))
		assert.Equal(t, c.want, result.Difference)
		assert.False(t, result.Exact)
	}
}

func TestProviderRecordingThatOutlivesTheModel(t *testing.T) {
	result := replayText(t, `{"release": "1.28.6", "steps": [
		{"do": "Start", "error": "no-scale-set", "calls": [
			{"api": "listScaleSets", "reply": {"missing": true}}, {"api": "listScaleSets", "reply": {"missing": true}}]},
		{"do": "Refresh"}]}`)
	assert.Equal(t, "step 2 (Refresh at 0s): the recording goes on, but the model's process has ended",
		result.Difference)
}

func TestEachSizeOfARealRecordingCounts(t *testing.T) {
	recordings, err := Read("../../../testdata/recordings/provider/1.28.6.jsonl.gz")
	require.NoError(t, err)
	var text string
	for _, rec := range recordings {
		if strings.Contains(string(rec.Data), `"name":"failing-deletes-drift-to-min"`) {
			text = string(rec.Data)
		}
	}
	sizes := regexp.MustCompile(`"curSize":-?\d+`).FindAllStringIndex(text, -1)
	require.NotEmpty(t, sizes)
	for i, at := range sizes {
		result := replayText(t, text[:at[0]]+`"curSize":999`+text[at[1]:])
		assert.Regexp(t, fmt.Sprintf(`^step %d \(\w+ at \S+\): curSize: recorded 999, model \d+$`, i+1),
			result.Difference)
	}
}
