package result

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/scenarios"
)

func runOnAKS(t *testing.T, text string) *Result {
	s, err := scenarios.Builtin(text)
	if err != nil {
		s, err = scenarios.Parse("", []byte("autoscaler: {release: aks-1.33}\n"+text))
	}
	require.NoError(t, err)
	r, err := Run(s, replay.Options{})
	require.NoError(t, err)
	return r
}

func TestCausesOnAKS(t *testing.T) {
	for name, want := range map[string]explain.Cause{
		"aks-scale-up-while-parking": explain.ParkedLeftOut,
		"aks-starts-refused":         explain.FailedStart,
		"aks-start-fails-late":       explain.FailedStart,
		"aks-drift-meets-min":        explain.FailingDeletes,
		"aks-surge-nodes-removed":    explain.SurgeRemoved,
	} {
		harms := runOnAKS(t, name).Verdict.Harms
		require.NotEmpty(t, harms, name)
		assert.Equal(t, want, harms[0].Cause, name)
	}
}

func TestParkedVMsCostNothingAndAreOutsideTheBounds(t *testing.T) {
	r := runOnAKS(t, `
duration: 2h
pools: [{min: 2, max: 3, vms: 2, deallocatedVMs: 6, scaleDownMode: Deallocate}]
workloads: [{replicas: 2, cpu: 3}]
events: [{at: 1h, do: scale, replicas: 4}]`)
	assert.InDelta(t, 5, r.Verdict.Scores.VMHours, 0.01)
	assert.Empty(t, r.Verdict.Violations)
	require.Len(t, r.Verdict.Harms, 1)
	assert.Equal(t, explain.PoolAtMax, r.Verdict.Harms[0].Cause)
}

func TestARunIsHeldToTheBoundsOfItsTime(t *testing.T) {
	r := runOnAKS(t, `
duration: 4h
pools: [{min: 4, max: 4, vms: 4}]
workloads: [{replicas: 1, cpu: 3}]
events:
  - {at: 90m, do: setBounds, min: 1, max: 8}
  - {at: 2h, do: scale, replicas: 7}
  - {at: 130m, do: setBounds, min: 6}
  - {at: 135m, do: scale, replicas: 0}`)
	assert.Equal(t, "no harm, no invariant broken", r.Headline())
	assert.EqualValues(t, 1, r.History.StateAt(0, r.Scenario.Events[1].At).VMs)
	assert.EqualValues(t, 6, r.History.StateAt(0, r.History.End).VMs)
	assert.Equal(t, 2, r.Verdict.Scores.Restarts)
}

func TestAnUpgradeReplacesEveryNodeAndLosesNoPod(t *testing.T) {
	const world = `
duration: 1h
pools: [{min: 5, max: 9, vms: 5}]
workloads: [{replicas: 5, cpu: 3, terminationTime: 30s}]
events: [{at: 1m, do: upgrade, surge: 2}]
`
	r := runOnAKS(t, world)
	assert.False(t, r.Bad(), r.Headline())
	assert.Equal(t, check.VMsLost{}, r.Verdict.Scores.VMsLost)
	assert.EqualValues(t, 5, r.History.StateAt(0, r.History.End).ReadyNodes)
	assert.Contains(t, strings.Join(r.Remarks(), " "), "the upgrade ended, with 5 nodes replaced")

	remarks := func(text string) string { return strings.Join(runOnAKS(t, text).Remarks(), " ") }
	assert.Contains(t, remarks(world+"azure: {quotaCores: 24}"),
		"5 nodes still to replace, as it could not get its surge")
	assert.Contains(t, remarks(strings.Replace(world, "30s", "40m", 1)), "as a drain did not end in 30 minutes")
}

func TestAnUnpublishedSettingGivesBothOutcomes(t *testing.T) {
	r := runOnAKS(t, "aks-drift-meets-min")
	require.NotEmpty(t, r.Alternatives())
	assert.Equal(t, "autoscaler.config.strictCacheUpdates=true", r.Alternatives()[0].Set)
	assert.Empty(t, r.Alternatives()[0].Harms)
	assert.Empty(t, runOnAKS(t, "aks-park-and-resume").Alternatives())
}

func TestAnUpgradeKeepsToBudgetsAndPassesOverDaemonSets(t *testing.T) {
	const world = `
duration: 1h
pools: [{min: 3, max: 9, vms: 3}]
workloads:
  - {name: agent, kind: DaemonSet, cpu: 100m}
  - {name: web, replicas: 6, cpu: 1500m, disruptionBudget: {maxUnavailable: 1}}
events: [{at: 1m, do: upgrade}]
`
	r := runOnAKS(t, world)
	assert.False(t, r.Bad(), r.Headline())
	assert.Contains(t, strings.Join(r.Remarks(), " "), "with 3 nodes replaced")
	r = runOnAKS(t, strings.Replace(world, "maxUnavailable: 1", "maxUnavailable: 0", 1))
	assert.Contains(t, strings.Join(r.Remarks(), " "), "as a drain did not end in 30 minutes")
}
