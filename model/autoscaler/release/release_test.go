package release

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The tests do not name the newest release, so that adding one breaks none of them.
var (
	newest     = All()[len(All())-1].Name
	newestLine = newest[:strings.LastIndex(newest, ".")]
)

func mustLookup(t testing.TB, name string) *Release {
	t.Helper()
	r, err := Lookup(name)
	require.NoError(t, err)
	return r
}

func TestLookup(t *testing.T) {
	for typed, want := range map[string]string{
		"1.28.6": "1.28.6", "v1.28.6": "1.28.6", " V1.28.6\n": "1.28.6", "cluster-autoscaler-1.28.6": "1.28.6",
		"1.31": "1.31.5", "v1.27": "1.27.8", "1.30": "1.30.7", "1.3": "1.3.9", newestLine: newest,
	} {
		assert.Equal(t, want, mustLookup(t, typed).Name, typed)
	}
}

func TestUnknownReleaseNamesTheNearest(t *testing.T) {
	for typed, want := range map[string]string{
		"1.27.0":     "1.26.8 and 1.27.1",
		"1.28.9":     "1.28.7 and 1.29.0",
		"1.25":       "one is 1.26.0",
		"2.0.0":      "one is " + newest,
		"0.6.0":      "one is 1.26.0",
		"1.28.6-aks": "ones are 1.26.0–" + newest,
		"latest":     "write it as",
		"":           "write it as",
		"1":          "write it as",
		"1.28.6.1":   "write it as",
		"1.28.1006":  "write it as",
	} {
		_, err := Lookup(typed)
		assert.ErrorContains(t, err, want, typed)
	}
}

func TestProviders(t *testing.T) {
	assert.Len(t, In("1.26.0-1.36.1"), 71)
	assert.Equal(t, "1.26.0–"+newest, Fold(For(VMSS)))
	assert.Equal(t, "1.19.1, 1.26.0–"+newest, Fold(For(ClusterAPI)))
	assert.NoError(t, mustLookup(t, "1.3.5").CheckProvider(AgentPool))
	assert.EqualError(t, mustLookup(t, "1.28.6").CheckProvider(AgentPool),
		"provider agentPool is not modelled for release 1.28.6, only for 1.3.5, 1.3.8–1.3.9; give one of those, or autoscaler.provider: vmss")
}

func TestRecordedMeansThatRecordingsExist(t *testing.T) {
	evidenceOf := func(kind, name string) Evidence {
		files, err := filepath.Glob(filepath.Join("../../../testdata/recordings", kind, name+"*"))
		require.NoError(t, err)
		if len(files) == 0 {
			return Derived
		}
		return Recorded
	}
	for _, r := range All() {
		assert.Equal(t, evidenceOf("provider", r.Name), r.Provider, r.Name)
		assert.Equal(t, evidenceOf("loop", r.Name), r.Loop, r.Name)
	}
}

func TestSpans(t *testing.T) {
	for in, want := range map[string]string{
		"1.30.3":                "1.30.3",
		"1.31":                  "1.31.0–1.31.5",
		"1.28.0-1.28.6":         "1.28.0–1.28.6",
		"1.29.4-1.29,1.35.2-":   "1.29.4–1.29.5, 1.35.2–" + newest,
		"-1.26.1":               "1.3.5, 1.3.8–1.3.9, 1.19.1, 1.26.0–1.26.1",
		"1.28.7 1.29.5 1.30.3-": "1.28.7, 1.29.5, 1.30.3–" + newest,
	} {
		assert.Equal(t, want, Fold(within(parseSpans(in))), in)
	}
	assert.Panics(t, func() { parseSpans("1.28.x") })
}

// A slip such as "1.28.60" would otherwise just leave a release without its behaviour.
func TestEverySpanHoldsARelease(t *testing.T) {
	check := func(name string, in spans) {
		for _, s := range in {
			assert.NotEmpty(t, within(spans{s}), "%s: %s-%s", name, s.from, s.to)
		}
	}
	for _, b := range behaviors() {
		check(b.Name, b.in)
	}
	for _, o := range slices.Concat(flagTable().options, configTable().options) {
		check(o.name, o.in)
	}
}

func TestBehaviors(t *testing.T) {
	for _, b := range AllBehaviors() {
		s := mustLookup(t, "1.31.5").Defaults()
		require.Equal(t, reflect.Bool, b.field(s).Kind(), b.Name)
		assert.Contains(t, []Part{LoopPart, ProviderPart, MachinePart, ClientPart, ForkPart}, b.Part, b.Name)
		assert.NotEmpty(t, b.About(), "%s needs a comment, in a file that describe.go embeds", b.Name)
		assert.NotEqual(t, All(), b.Releases(), "%s is no difference between releases", b.Name)

		before := *s
		b.Flip(s)
		for _, other := range AllBehaviors() {
			assert.Equal(t, other.Name == b.Name, other.On(s) != other.On(&before), "flipping %s, reading %s",
				b.Name, other.Name)
		}
	}
}

func TestABackportedBehaviorIsLostWhereTheNextLineStarts(t *testing.T) {
	for name, want := range map[string]bool{"1.32.5": false, "1.32.6": true, "1.33.0": false, "1.33.4": true, "1.36.1": true} {
		assert.Equal(t, want, mustLookup(t, name).Defaults().ThresholdIsUnneeded, name)
	}
}

func TestPatches(t *testing.T) {
	_, err := Resolve("1.28.6", nil, nil, []string{"no-such-fix"})
	assert.ErrorContains(t, err, `unknown patch "no-such-fix"`)

	plain := mustLookup(t, "1.28.6").Defaults()
	for _, p := range Patches() {
		patched, err := Resolve("1.28.6", nil, nil, []string{strings.ToUpper(p)})
		require.NoError(t, err)
		for _, b := range AllBehaviors() {
			assert.Equal(t, b.On(plain) || slices.Contains(b.Patches, p), b.On(patched), "%s with %s", b.Name, p)
		}
	}
}

func TestLookupRange(t *testing.T) {
	for text, want := range map[string]string{
		"1.31":                      "1.31.5",
		"cluster-autoscaler-1.28.6": "1.28.6",
		"1.28.0–1.30.3":             "1.28.0–1.30.3",
		"v1.28.6 - v1.29.1":         "1.28.6–1.29.1",
		"1.30-1.31":                 "1.30.0–1.31.5",
	} {
		got, err := LookupRange(VMSS, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, Fold(got), text)
	}
	for text, want := range map[string]string{
		"1.31-1.30":    "runs backwards",
		"1.28.6-1.99":  `unknown release "1.99"`,
		"1.28.99-1.30": `unknown release "1.28.99"`,
		"1.28.6-":      `unknown release "1.28.6-"`,
	} {
		_, err := LookupRange(VMSS, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestNoListOfReleasesIsRepeated(t *testing.T) {
	first := map[string]string{}
	for name, list := range namedRanges {
		first[fmt.Sprint(parseSpans(list))] = "the range " + name
	}
	for _, table := range []any{Behaviors{}, Flags{}, Config{}} {
		for _, f := range reflect.VisibleFields(reflect.TypeOf(table)) {
			if in := f.Tag.Get("in"); strings.ContainsAny(in, " ,") {
				list := fmt.Sprint(parseSpans(in))
				assert.Empty(t, first[list], "%s repeats its list: use a name from ranges.go", f.Name)
				first[list] = f.Name
			}
		}
	}
}

func TestAReleaseCanRestOnAnother(t *testing.T) {
	base := mustLookup(t, "1.33.5")
	before := base.Defaults()
	fork := base.with("fork", func() overrides {
		return overrides{
			behaviors: map[string]bool{"SizeHasFloor": false, "FailedDeleteReloads": true},
			defaults:  map[string]string{"expander": "random", "vmssCacheTTL": "15"},
		}
	})
	want := base.Defaults()
	want.SizeHasFloor, want.FailedDeleteReloads = false, true
	want.Flags.Expanders, want.Config.ListLife = []Expander{Random}, 15*time.Second
	assert.Equal(t, want, fork.Defaults())
	assert.Contains(t, fork.ConfigOptions(), Option{Name: "vmssCacheTTL", Default: "15"})
	assert.Contains(t, fork.ConfigOptions(), Option{Name: "vmssVmsCacheTTL", Default: "300"})
	assert.Equal(t, before, base.Defaults(), "the base is left alone")
}
