package compare

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	strict     = "autoscaler.config.strictCacheUpdates"
	fastDelete = "autoscaler.config.enableFastDeleteOnFailedProvisioning"
)

func sizeDrift(t *testing.T, changes ...scenarios.Change) *scenarios.Scenario {
	s, err := scenarios.Builtin("size-drift")
	require.NoError(t, err)
	s, err = s.With(changes...)
	require.NoError(t, err)
	return s
}

func recorded(t *testing.T, name string) *scenarios.Scenario {
	data, err := os.ReadFile("../../../testdata/recordings/loop/" + name + ".json")
	require.NoError(t, err)
	loop, err := recording.Decode(data)
	require.NoError(t, err)
	return loop.Scenario()
}

func table(t *testing.T, s *scenarios.Scenario, names string, vary ...string) *Table {
	t.Helper()
	var releases []*release.Release
	for name := range strings.FieldsSeq(names) {
		r, err := release.Lookup(name)
		require.NoError(t, err)
		releases = append(releases, r)
	}
	var axes []Axis
	for _, text := range vary {
		axis, err := ParseAxis(text)
		require.NoError(t, err)
		axes = append(axes, axis)
	}
	result, err := Run(t.Context(), s, releases, axes)
	require.NoError(t, err)
	return result
}

func changesOf(a Advice) (changes []string) {
	for _, cure := range a.Cures {
		changes = append(changes, cure.Change)
	}
	return changes
}

func text(t *Table) string {
	var b strings.Builder
	t.WriteText(&b, term.Palette{})
	return strings.Join(strings.Fields(b.String()), " ")
}

func TestSizeDriftOnAllReleases(t *testing.T) {
	got, all := table(t, sizeDrift(t), ""), release.For(release.VMSS)
	assert.Len(t, got.Rows, len(all))
	var groups []string
	for _, g := range got.Groups() {
		groups = append(groups, g.Releases+": "+g.Rows[0].Outcome())
	}
	assert.Equal(t, []string{
		"1.26.0–1.27.8: not exercised", "1.28.0–1.30.3: 33 VMs lost", "1.30.4–1.30.7: not exercised",
		"1.31.0–1.31.1: 33 VMs lost", "1.31.2–" + all[len(all)-1].Name + ": not exercised",
	}, groups)
	assert.Equal(t, []string{"the config key vmssCacheTTL: 10", "--scan-interval=60s"}, changesOf(got.Advice),
		"neither a release that was not exercised, nor a setting that 1.28.6 lacks")
	assert.Contains(t, text(got), "--set faults.stuck.until=null")

	require.NotNil(t, got.Advice.Probe)
	assert.NotEmpty(t, got.Advice.Probe.Found)
	for _, f := range got.Advice.Probe.Found {
		assert.Contains(t, text(got), f.Cause)
	}
}

// The real releases were run on these three worlds, with these settings.
func TestAgreesWithTheMeasuredReleases(t *testing.T) {
	for _, c := range []struct {
		world string
		// Whether a scale-up shrinks the pool on 1.28.6, 1.31.5 and 1.36.1: by default,
		// with strictCacheUpdates, with fast delete, and with both.
		shrinks string
	}{
		{"1.28.6/incident", "x.. x.. xx. x.."},
		{"1.31.5/incident-scale-down", ".x. ... .x. ..."},
		{"1.36.1/incident-unseen-fast-delete", "??. ??. ??x ??."},
	} {
		got := table(t, recorded(t, c.world), "1.28.6 1.31.5 1.36.1", fastDelete+"=false,true", strict+"=false,true")
		want := strings.ReplaceAll(c.shrinks, " ", "")
		require.Len(t, got.Rows, len(want))
		for i, row := range got.Rows {
			switch want[i] {
			case 'x':
				assert.Contains(t, row.Violates, scenarios.ScaleUpNeverShrinks, "%s on %s with %s", c.world, row.Release, row.Set)
			case '.':
				assert.Empty(t, row.Violates, "%s on %s with %s", c.world, row.Release, row.Set)
			}
		}
	}
}

func TestASettingIsAdvisedOnlyWhereItExists(t *testing.T) {
	got := table(t, sizeDrift(t, scenarios.Change{Path: fastDelete, Value: "true"}), "1.28.6 1.30.3 1.30.4 1.31.5", strict+"=true")
	assert.Equal(t, []string{"enableFastDeleteOnFailedProvisioning", "strictCacheUpdates"}, got.Rows[0].Ignored)
	assert.Empty(t, got.Rows[2].Ignored)
	assert.Equal(t, "release 1.30.4 with the config key strictCacheUpdates: true", got.Advice.Cures[0].Change)
	assert.Contains(t, text(got), "1.28.6, 1.30.3 ran without strictCacheUpdates")
}

func TestNearestRelease(t *testing.T) {
	s := sizeDrift(t, scenarios.Change{Path: fastDelete, Value: "true"}, scenarios.Change{Path: "autoscaler.release", Value: "1.34.0"})
	got := table(t, s, "")
	assert.Equal(t, []string{"release 1.34.4", "release 1.33.6"}, changesOf(got.Advice)[:2], "the next newer one, then an older one that is nearer")
	assert.Contains(t, changesOf(got.Advice), "the config key strictCacheUpdates: true")
}

func TestManagedAKSGetsOnlyTheProfile(t *testing.T) {
	s := sizeDrift(t, scenarios.Change{Path: "autoscaler.managed", Value: "true"}, scenarios.Change{Path: "faults.stuck.until", Value: "null"})
	got := table(t, s, "1.28.6 1.36.1", "autoscaler.flags.scan-interval=10s,2m")
	assert.True(t, got.Rows[1].Safe(), "1.36.1 would do, but is not the user's to choose")
	assert.Equal(t, []string{
		"az aks update --cluster-autoscaler-profile scan-interval=120s", "az aks update --cluster-autoscaler-profile scan-interval=60s",
	}, changesOf(got.Advice))
	assert.Contains(t, text(got), "runs a fork")
}

func TestAChangeToTheWorldIsNoAdvice(t *testing.T) {
	got := table(t, sizeDrift(t), "1.28.6", "faults.stuck.after=5s,55s")
	assert.True(t, got.Rows[1].Safe())
	assert.NotContains(t, strings.Join(changesOf(got.Advice), " "), "stuck")
}

func TestASettingThatLeavesAFaultUnfiredIsNamedButNotAdvised(t *testing.T) {
	s, err := scenarios.Builtin("size-drift")
	require.NoError(t, err)
	s, err = s.Variant("removals-fail")
	require.NoError(t, err)
	got := table(t, s, "1.28.6")
	assert.Empty(t, got.Advice.Cures)
	assert.Contains(t, got.Summary(), "nothing broke, but a fault never fired: the config key vmssCacheTTL: 10")
}

func TestAReleaseOnWhichPodsGoOnWaitingIsTheLastResort(t *testing.T) {
	s, err := scenarios.Builtin("size-drift-scale-down")
	require.NoError(t, err)
	got := table(t, s, "1.30.2 1.33.5")
	assert.True(t, got.Rows[0].EndsTooSoon)
	assert.False(t, got.Rows[1].EndsTooSoon)
	assert.Equal(t, "release 1.33.5", got.Advice.Cures[0].Change)
	assert.NotContains(t, changesOf(got.Advice), "release 1.30.2")
	assert.Contains(t, text(table(t, s, "1.30.2")), "release 1.30.2 (but pods still wait")
}

func TestNoAdviceWithoutHarm(t *testing.T) {
	got := table(t, sizeDrift(t, scenarios.Change{Path: "autoscaler.release", Value: "1.31.5"}), "1.31.5")
	assert.Empty(t, got.Advice.Cures)
	assert.Contains(t, got.Summary(), "that proves nothing")
}

func TestRowsAreSplitOnAnExpectedScore(t *testing.T) {
	s, err := scenarios.Builtin("preempted-delete")
	require.NoError(t, err)
	got := table(t, s, "1.35.1 1.35.2 1.36.0")
	require.Len(t, got.Groups(), 2)
	assert.Equal(t, "1.35.1–1.35.2", got.Groups()[0].Releases)
	assert.Contains(t, text(got), "vmHours")
}

func TestParseAxis(t *testing.T) {
	for text, want := range map[string][]string{
		"p=a,b": {"a", "b"}, "p= [1, 2] ": {"1", "2"}, "p=1.30,1.30": {"1.30"}, "p=null,60s..3m": {"null", "60s..3m"},
		"p=[[], [guarded]]": {"[]", "[guarded]"}, "p=[],[guarded]": {"[]", "[guarded]"}, "p={a: 1, b: 2},{}": {"{a: 1, b: 2}", "{}"},
		`p="a,b",c`: {"'a,b'", "c"},
	} {
		axis, err := ParseAxis(text)
		require.NoError(t, err, text)
		assert.Equal(t, Axis{"p", want}, axis, text)
	}
	for _, text := range []string{"p", "p=", "=a", "p=[]", "p=[a", "p=a]: [b", "p=a]: [b] #"} {
		_, err := ParseAxis(text)
		assert.Error(t, err, text)
	}
}

func TestSettingKeepsItsTypesInJSON(t *testing.T) {
	text, err := json.Marshal(Setting{{Path: "a", Value: "true"}, {Path: "b", Value: "10s"}, {Path: "c", Value: "[guarded]"}, {Path: "d", Value: ".inf"}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"a": true, "b": "10s", "c": ["guarded"], "d": ".inf"}`, string(text))
}
