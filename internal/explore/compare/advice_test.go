package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/scenarios"
)

func changesOf(a Advice) (changes []string) {
	for _, cure := range a.Cures {
		changes = append(changes, cure.Change)
	}
	return changes
}

// whyNot returns the reason against a change, which must have been rejected.
func whyNot(t *testing.T, a Advice, change string) Rejection {
	t.Helper()
	i := slices.IndexFunc(a.DoNot, func(r Rejection) bool { return strings.Contains(r.Change, change) })
	require.GreaterOrEqual(t, i, 0, "%s is not among %+v", change, a.DoNot)
	return a.DoNot[i]
}

// growing has a cluster of five nodes that needs twelve, with more keys in front.
func growing(t *testing.T, pool, more string) *scenarios.Scenario {
	return parse(t, fmt.Sprintf(`{%s duration: 2h, pools: [{name: a, min: 1, vms: 5, %s}], workloads: [{name: web, replicas: 5, cpu: 3, pools: [a]}],
		events: [{at: 3m3s, do: scale, replicas: 12}]}`, more, pool))
}

func TestRemediesFollowFromTheCause(t *testing.T) {
	for want, s := range map[string]*scenarios.Scenario{
		`a max of 12 for pool "a"`: growing(t, "max: 8", ""),
		"a quota of 48 cores":      growing(t, "max: 20", "azure: {quotaCores: 30},"),
		"a Spot quota of 48 cores": growing(t, "max: 20, spot: true",
			"azure: {spotQuotaCores: 20},"),
		"a subnet with addresses for 12 VMs":               growing(t, "max: 20", "azure: {subnetAddresses: 6},"),
		`a max of 12 for pool "a" and a quota of 48 cores`: growing(t, "max: 8", "azure: {quotaCores: 40},"),
		"--max-node-provision-time=30m": growing(t, "max: 20",
			"faults: [{api: setCapacity, effect: slow, after: 20m}],"),
		"--max-node-provision-time=60m": growing(t, "max: 20",
			"faults: [{api: setCapacity, effect: slow, after: 40m}],"),
		"--max-node-provision-time=5m": growing(t, "max: 20",
			"faults: [{api: setCapacity, effect: neverRegister, times: 1}],"),
		"a second pool, of 0 to 20 nodes": growing(t, "max: 20",
			"faults: [{api: setCapacity, effect: fail, pool: a}],"),
		"--max-nodes-total at its default": growing(t, "max: 20",
			"autoscaler: {flags: {max-nodes-total: 6}},"),
	} {
		got := table(t, s, "1.36.1")
		require.NotEmpty(t, got.Advice.Cures, want)
		cure := got.Advice.Cures[0]
		assert.Equal(t, want, cure.Change)
		assert.Less(t, cure.Price.After.PodMinutesPending, cure.Price.Before.PodMinutesPending/2, want)

		cured, err := s.With(cure.Set...)
		require.NoError(t, err, want)
		again, err := trial.Run(cured)
		require.NoError(t, err)
		assert.Equal(t, cure.Row.Verdict, again.Verdict, "%s: its set makes the change", want)
	}
}

func TestWhatNoSettingCuresGetsUntestedAdvice(t *testing.T) {
	got := table(t, growing(t, "max: 20, cpu: 2", ""), "1.36.1")
	assert.Empty(t, got.Advice.Cures)
	assert.Contains(t, got.Summary(), "Not tested here: lower the pods' requests")
	assert.Contains(t, table(t, builtin(t, "outside-reset"), "1.36.1").Summary(),
		"No release or setting of the autoscaler can prevent that")
}

func TestACureThatBringsANewLossIsNone(t *testing.T) {
	got := table(t, builtin(t, "size-drift-scale-down"), "")
	assert.Equal(t, []string{"release 1.33.5"}, changesOf(got.Advice))
	assert.Contains(t, got.Advice.Cures[0].Notes, "That means upgrading the cluster from Kubernetes 1.31 to 1.33.")
	assert.Contains(t, got.Advice.Cures[0].Notes, "Later releases that are affected again: 1.34.0–1.34.3.")

	strict := whyNot(t, got.Advice, "strictCacheUpdates")
	assert.Regexp(t, `^with no fault.*below its min`, strict.Reason)
	shown, _, err := trial.Once(parse(t, strict.Scenario))
	require.NoError(t, err)
	assert.Empty(t, shown.Scenario.Faults)
	assert.Positive(t, shown.BelowMin)

	// With a min of 0 no fall below it could show, so others are tried.
	guessed, err := builtin(t, "size-drift-scale-down").With(change("pools.workers.min", 0))
	require.NoError(t, err)
	whyNot(t, table(t, guessed, "1.31.5").Advice, "strictCacheUpdates")
}

func TestAReleaseWithTheSameBugByAnotherTriggerIsNoCure(t *testing.T) {
	got := table(t, sizeDrift(t), "")
	assert.Equal(t, []string{"release 1.33.5", "release 1.36.0"}, changesOf(got.Advice),
		"the nearest, and the nearest that leaves no harm")
	assert.Regexp(t, `the same fault meets a scale-down.* busy VMs lost`, whyNot(t, got.Advice, "1.30.4").Reason)
	assert.Regexp(t, `busy VMs lost`, whyNot(t, got.Advice, "scan-interval").Reason)

	require.NotNil(t, got.Advice.Probe)
	assert.NotEmpty(t, got.Advice.Probe.Found)
	for _, f := range got.Advice.Probe.Found {
		assert.Contains(t, text(got), f.Cause)
	}
}

func TestACureThatHangsOnTimingIsNone(t *testing.T) {
	got := table(t, builtin(t, "node-registers-late"), "1.36.1")
	assert.Contains(t, whyNot(t, got.Advice, "scan-interval").Reason, "with nodes that join")
	assert.Equal(t, []string{"--max-node-provision-time=30m"}, changesOf(got.Advice))
}

func TestASettingThatOpensAKnownHazardIsNoCure(t *testing.T) {
	got := table(t, builtin(t, "deletes-cross-min"), "1.36.1")
	assert.Contains(t, whyNot(t, got.Advice, "enableFastDelete").Reason, "when deletes that keep failing")
}

func TestAPatchOfTheSameMinorComesFirst(t *testing.T) {
	got := table(t, parse(t, `{duration: 1h, autoscaler: {release: 1.32.1, flags: {scale-down-utilization-threshold: 0}},
		pools: [{min: 1, max: 10, vms: 4}], workloads: [{replicas: 4, cpu: 3}], events: [{at: 1m, do: scale, replicas: 1}]}`), "")
	assert.Equal(t, []string{
		"1.26.0–1.32.5: harmed", "1.32.6–1.32.7: ok", "1.33.0–1.33.3: harmed", "1.33.4–1.33.6: ok", "1.34.0–1.34.2: harmed", "1.34.3–1.36.1: ok",
	}, rowsOf(got))
	assert.Equal(t, []string{"release 1.32.6", "--scale-down-utilization-threshold at its default"},
		changesOf(got.Advice))
	assert.Equal(t, []string{"Later releases that are affected again: 1.33.0–1.33.3, 1.34.0–1.34.2."},
		got.Advice.Cures[0].Notes)
}

func TestAnOlderMinorIsNeverAdvised(t *testing.T) {
	s := sizeDrift(t, change(fastDelete, true), change("autoscaler.release", "1.34.0"))
	got := table(t, s, "1.33.6 1.34.0")
	assert.Empty(t, got.Rows[0].Violations)
	assert.Empty(t, got.Advice.Cures)

	assert.Equal(t, []string{"release 1.34.4"}, changesOf(table(t, s, "").Advice))
}

func TestASettingIsAdvisedOnlyWhereItExists(t *testing.T) {
	got := table(t, sizeDrift(t, change(fastDelete, true)), "1.28.6 1.30.3 1.30.4", strict+"=true")
	assert.Equal(t, []string{"enableFastDeleteOnFailedProvisioning", "strictCacheUpdates"}, got.Rows[0].Ignored)
	assert.Empty(t, got.Rows[2].Ignored)
	assert.NotContains(t, changesOf(got.Advice), "the config key strictCacheUpdates: true")
	assert.Contains(t, text(got), "1.28.6, 1.30.3 ran without strictCacheUpdates")
}

func TestACureIsSpelledAsItsUserSetsIt(t *testing.T) {
	const slow = "faults: [{api: setCapacity, effect: slow, after: 20m}],"
	const managed = "autoscaler: {managed: true},"
	for want, s := range map[string]*scenarios.Scenario{
		"extraArgs.max-node-provision-time=30m":                                  growing(t, "max: 20", slow),
		"az aks update --cluster-autoscaler-profile max-node-provision-time=30m": growing(t, "max: 20", managed+slow),
		"--nodes=1:12:a": growing(t, "max: 8", ""),
		"-n a --update-cluster-autoscaler --min-count 1 --max-count 12": growing(t, "max: 8", managed),
		"AZURE_ENABLE_VMSS_ETAG=true":                                   builtin(t, "scale-up-undoes-growth"),
	} {
		assert.Contains(t, text(table(t, s, "1.36.1")), want)
	}
}

func TestManagedAKSIsAdvisedNoReleaseAndNoConfig(t *testing.T) {
	got := table(t, sizeDrift(t, change("autoscaler.managed", true)), "1.28.6 1.36.1")
	assert.Equal(t, OK, got.Rows[1].Outcome(), "1.36.1 would do, but is not the user's to choose")
	assert.Empty(t, got.Advice.Cures)
	assert.NotContains(t, text(got), "config key")
}

func TestAChangeToTheWorldIsNoAdvice(t *testing.T) {
	got := table(t, sizeDrift(t), "1.28.6", "faults.stuck.after=5s,55s")
	assert.Empty(t, got.Rows[1].Violations)
	assert.Empty(t, got.Advice.Cures)
}

func TestASettingThatLeavesAFaultUnfiredIsNamedButNotAdvised(t *testing.T) {
	s, err := builtin(t, "size-drift").Variant("removals-fail")
	require.NoError(t, err)
	got := table(t, s, "1.28.6")
	assert.Empty(t, got.Advice.Cures)
	assert.Contains(t, got.Summary(), "helped, but a fault never fired: the config key vmssCacheTTL: 10")
}

func TestRemediesForPodsAreTested(t *testing.T) {
	for name, want := range map[string]string{
		"untagged-empty-pool":     `tags that describe the nodes of pool "gpu"`,
		"restart-loses-template":  `tags that describe the nodes of pool "batch"`,
		"pod-bound-to-other-zone": "a pool for zone 1, a pool for zone 2 and a pool for zone 3",
		"daemonsets-hold-nodes":   "--ignore-daemonsets-utilization=true",
	} {
		s := builtin(t, name)
		got := table(t, s, s.Autoscaler.Release)
		require.Contains(t, changesOf(got.Advice), want, name)
		cured, err := s.With(got.Advice.Cures[slices.Index(changesOf(got.Advice), want)].Set...)
		require.NoError(t, err, name)
		again, err := trial.Run(cured)
		require.NoError(t, err)
		assert.False(t, again.Bad(), "%s: %s", name, again.Worst)
	}
	got := table(t, parse(t, `{duration: 40m, pools: [{name: a, max: 3, vms: 1}, {name: b, min: 1, max: 1}],
		workloads: [{name: ledger, replicas: 2, disruptionBudget: {minAvailable: 2}}]}`), "1.36.1")
	assert.Contains(t, got.Given.Harms[0].Message, "stays because the budget of ledger allows no eviction")
	assert.Equal(t, []string{"a budget for ledger with maxUnavailable: 1"}, changesOf(got.Advice))
}

// The SDK learns of a failed delete only at its next poll. Until then even a fixed release has too low a size.
func TestAnUpgradeThatNarrowsTheWindowIsAdvisedWithWhatRemains(t *testing.T) {
	s, err := scenarios.Builtin("size-drift-scale-down")
	require.NoError(t, err)
	s.Azure.Client = scenarios.SDK
	cure, _, err := FirstCure(t.Context(), s)
	require.NoError(t, err)
	require.NotNil(t, cure)
	assert.Equal(t, "release 1.33.5", cure.Change)
	assert.Contains(t, strings.Join(cure.Notes, " "), "still exposed for some seconds")
}
