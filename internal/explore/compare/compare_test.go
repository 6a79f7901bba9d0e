package compare

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/trial"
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
	s, err := builtin(t, "size-drift").With(changes...)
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

func builtin(t *testing.T, name string) *scenarios.Scenario {
	s, err := scenarios.Builtin(name)
	require.NoError(t, err)
	return s
}

func parse(t *testing.T, text string) *scenarios.Scenario {
	s, err := scenarios.Parse("", []byte(text))
	require.NoError(t, err)
	return s
}

func text(t *Table) string {
	var b strings.Builder
	t.WriteText(&b, term.Palette{})
	return strings.Join(strings.Fields(b.String()), " ")
}

func rowsOf(got *Table) (groups []string) {
	for _, g := range got.Groups() {
		groups = append(groups, fmt.Sprintf("%s: %s", g.Releases, g.Rows[0].Outcome()))
	}
	return groups
}

func TestEveryReleaseMeetsTheFault(t *testing.T) {
	got := table(t, sizeDrift(t), "")
	assert.Equal(t, []string{
		"1.26.0–1.27.8: harmed", "1.28.0–1.30.3: affected", "1.30.4–1.30.7: harmed",
		"1.31.0–1.31.1: affected", "1.31.2–1.35.2: harmed", "1.36.0–1.36.1: ok",
	}, rowsOf(got))

	// What a row was extended by is all that it takes to run it again.
	for _, row := range got.Rows {
		again, err := row.asked.With(row.Extended...)
		require.NoError(t, err)
		rerun, _, err := trial.Once(again)
		require.NoError(t, err)
		assert.Empty(t, row.UnfiredFaults)
		assert.Equal(t, row.Verdict, rerun.Verdict, row.Release)
	}
}

func TestARunGoesOnWhilePodsWaitOrLoopsFail(t *testing.T) {
	got := table(t, builtin(t, "size-drift-scale-down"), "1.30.2 1.33.5")
	assert.True(t, got.Rows[0].EndsTooSoon)
	assert.Equal(t, []scenarios.Invariant{scenarios.PodsGetNodes}, got.Rows[0].Broken())
	assert.False(t, got.Rows[1].EndsTooSoon)

	failing := table(t, parse(t, `{duration: 3m, pools: [{max: 3, vms: 1}], faults: [{api: listScaleSets, effect: reject, from: 30s}]}`), "1.36.1")
	assert.Contains(t, failing.Given.Broken(), scenarios.AutoscalerStaysUp)
}

func TestAScenarioThatTestsNothingIsNotOK(t *testing.T) {
	for want, text := range map[string]string{
		"it tests nothing":    `{duration: 1h, pools: [{max: 3, vms: 1}], workloads: [{replicas: 1, cpu: 3}]}`,
		"that proves nothing": `{duration: 1h, pools: [{max: 3, vms: 0}], workloads: [{replicas: 1, cpu: 3}], faults: [{api: deleteInstances, effect: fail}]}`,
	} {
		got := table(t, parse(t, text), "1.36.1")
		assert.Equal(t, NotExercised, got.Given.Outcome())
		assert.Contains(t, got.Summary(), want)
		assert.Empty(t, got.Advice.Cures)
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
				assert.Contains(t, row.Broken(), scenarios.ScaleUpNeverShrinks, "%s on %s with %s",
					c.world, row.Release, row.Set)
			case '.':
				assert.NotContains(t, row.Broken(), scenarios.ScaleUpNeverShrinks, "%s on %s with %s",
					c.world, row.Release, row.Set)
			}
		}
	}
}

func TestRowsAreSplitOnAnExpectedScore(t *testing.T) {
	got := table(t, builtin(t, "preempted-delete"), "1.35.1 1.35.2 1.36.0")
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
