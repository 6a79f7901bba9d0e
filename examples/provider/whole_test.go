package provider

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/conform"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

// The deletes of a failed VM keep failing, and then pods come. An API outage and a restart have no part in it.
const drift = `
duration: 12m
autoscaler: {release: 1.28.6}
pools: [{name: workers, min: 1, max: 30, vms: 12, failedVMs: 1}]
workloads: [{replicas: 12, cpu: 3}]
events:
  - {at: 2m, do: scale, replicas: 14}
  - {at: 9m, do: restart}
faults:
  - {api: deleteInstances, effect: fail, after: 5s}
  - {api: kubernetes, effect: reset, from: 10m, until: 11m}
`

func parse(t *testing.T, file string) *scenarios.Scenario {
	s, err := scenarios.Parse("", []byte(file))
	require.NoError(t, err)
	return s
}

// Run this with -v to read what the failure would say.
func TestWholeAutoscalerBeforeAndAfterTheMend(t *testing.T) {
	s := parse(t, drift)
	flawed := simtest.Run(t, s, simtest.WithAutoscaler(t, runAutoscaler(false)))
	assert.Equal(t, "your autoscaler", flawed.RealCode)
	assert.Positive(t, flawed.Score(scenarios.VMsLostToAutoscaler))
	picture, err := flawed.Plot("svg")
	require.NoError(t, err)
	assert.Contains(t, string(picture), "your autoscaler")

	failing := &expectFailure{T: t}
	flawed.Holds(failing, scenarios.ScaleUpNeverShrinks)
	said := failing.log.String()
	t.Log(said)
	assert.Contains(t, said, "This ran your autoscaler")
	_, shrunk, _ := strings.Cut(said, "scenario.yaml:\n")
	assert.Contains(t, shrunk, "deleteInstances")
	assert.NotContains(t, shrunk, "restart")

	mended := simtest.Run(t, s, simtest.WithAutoscaler(t, runAutoscaler(true)))
	mended.Holds(t, scenarios.ScaleUpNeverShrinks)
	assert.Zero(t, mended.Score(scenarios.VMsLostToAutoscaler))
}

func TestWholeAutoscalerBesideTheModel(t *testing.T) {
	code := simtest.WithAutoscaler(t, runAutoscaler(false))
	const grows = `
autoscaler: {release: 1.28.6}
pools: [{name: workers, min: 1, max: 9, vms: 2}]
workloads: [{replicas: 2, cpu: 3}]
events: [{at: 1m, do: scale, replicas: 6}, {at: 5m, do: scale, replicas: 1}]
`
	assert.Empty(t, simtest.Diff(t, parse(t, grows+"duration: 10m"), code))

	// Upstream deletes empty nodes side by side, and this one at a time.
	result := simtest.Run(t, parse(t, grows+"duration: 20m"), code)
	assert.Contains(t, result.Diff(t), "the deletes of pool workers")

	recording, err := result.Recording()
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "grows.json")
	require.NoError(t, os.WriteFile(file, recording, 0o600))

	// This is what "simrun conform grows.json" does.
	recordings, err := conform.Read(file)
	require.NoError(t, err)
	held, err := recordings[0].Replay()
	require.NoError(t, err)
	assert.Contains(t, held.Difference, `pool "workers"`)
}
