package vmss_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/conform"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

func providerBehaviors() []release.Behavior {
	return slices.DeleteFunc(release.AllBehaviors(), func(b release.Behavior) bool {
		return b.Part != release.ProviderPart
	})
}

// witness notes a failed assertion instead of failing the test.
type witness struct {
	*testing.T
	failed bool
}

type gaveUp struct{}

func (w *witness) Errorf(string, ...any) { w.failed = true }
func (w *witness) FailNow()              { panic(gaveUp{}) }

func (c testCase) fails(t *testing.T, w *world, want string) (failed bool) {
	defer func() {
		if r := recover(); r == (gaveUp{}) {
			failed = true
		} else if r != nil {
			panic(r)
		}
	}()
	seen := &witness{T: t}
	w.t = seen
	return c.run(w) != want || seen.failed
}

// Each behaviour is turned off where it is on, and on where it is off. Either way,
// a recording or a case must notice.
func TestEveryBehaviorMatters(t *testing.T) {
	texts, err := conform.Read("../../../testdata/recordings/provider")
	require.NoError(t, err)
	recordings := make([]*conform.Provider, len(texts))
	for i, text := range texts {
		recordings[i], err = conform.ParseProvider(text.Data)
		require.NoError(t, err)
	}
	noticedBy := func(t *testing.T, b release.Behavior, on bool) (name string) {
		for _, c := range allCases() {
			c.each(t, func(release string, w *world, want string) {
				if s := w.env.Settings; name == "" && b.On(s) == on {
					if b.Flip(s); c.fails(t, w, want) {
						name = "the case: " + c.name + " (" + release + ")"
					}
				}
			})
		}
		for _, p := range recordings {
			if name == "" && b.On(p.Settings) == on {
				b.Flip(p.Settings)
				if !p.Replay().Exact {
					name = "the recording " + p.Release + " " + p.Name
				}
				b.Flip(p.Settings)
			}
		}
		return name
	}

	behaviors := providerBehaviors()
	require.Len(t, behaviors, reflect.TypeFor[release.ProviderBehaviors]().NumField())
	for _, b := range behaviors {
		t.Run(b.Name, func(t *testing.T) {
			off, on := noticedBy(t, b, true), noticedBy(t, b, false)
			assert.NotEmpty(t, off, "nothing fails when it is turned off")
			assert.NotEmpty(t, on, "nothing fails when it is turned on")
			t.Logf("turned off, it fails %s; turned on, %s", off, on)
		})
	}
}

// Each release is held against a recorded one. The differences are those between
// upstream's tags.
func TestReleasesDifferFromTheRecordedOnes(t *testing.T) {
	rows := []struct {
		first, last, like string
		except            []string
	}{
		{"1.26.0", "1.26.8", "1.28.6", []string{"VMListNeedsScaleSet", "FailedVMIsCreateError"}},
		{"1.27.1", "1.27.8", "1.28.6", []string{"FailedVMIsCreateError"}},
		{"1.28.0", "1.28.6", "1.28.6", nil},
		{"1.28.7", "1.28.7", "1.30.3", nil},
		{"1.29.0", "1.29.4", "1.28.6", nil},
		{"1.29.5", "1.29.5", "1.30.3", nil},
		{"1.30.0", "1.30.2", "1.28.6", []string{"StartRetries"}},
		{"1.30.3", "1.30.3", "1.30.3", nil},
		{"1.30.4", "1.30.7", "1.31.5", []string{"CanForceDeleteNodes"}},
		{"1.31.0", "1.31.1", "1.30.3", nil},
		{"1.31.2", "1.31.4", "1.31.5", []string{"CanForceDeleteNodes"}},
		{"1.31.5", "1.31.5", "1.31.5", nil},
		{"1.32.0", "1.32.0", "1.31.5", []string{
			"FailedGetIsLost", "MinusOnePanics", "MissingSetHasNoNodes", "FailedVMHasNoState", "CanForceDeleteNodes",
		}},
		{"1.32.1", "1.32.2", "1.31.5", []string{"CanForceDeleteNodes"}},
		{"1.32.3", "1.32.7", "1.31.5", nil},
		{"1.33.0", "1.33.0", "1.31.5", []string{"CanForceDeleteNodes"}},
		{"1.33.1", "1.33.4", "1.31.5", nil},
		{"1.33.5", "1.33.6", "1.34.5", nil},
		{"1.34.0", "1.34.3", "1.31.5", nil},
		{"1.34.4", "1.34.5", "1.34.5", nil},
		{"1.35.0", "1.35.0", "1.35.0", nil},
		{"1.35.1", "1.35.1", "1.35.0", []string{"GetReplacesListed", "RefusedIncreaseIsTakenBack"}},
		{"1.35.2", "1.35.2", "1.35.2", nil},
		{"1.36.0", "1.36.1", "1.36.1", nil},
	}
	left := release.For(release.VMSS)
	for _, row := range rows {
		require.Equal(t, row.first, left[0].Name)
		n := 1 + slices.IndexFunc(left, func(r *release.Release) bool { return r.Name == row.last })
		for _, r := range left[:n] {
			own, like := r.Defaults(), settings(t, row.like, nil)
			var differences []string
			for _, b := range providerBehaviors() {
				if b.On(own) != b.On(like) {
					differences = append(differences, b.Name)
				}
			}
			assert.ElementsMatch(t, row.except, differences, "%s against %s", r.Name, row.like)
		}
		left = left[n:]
	}
	assert.Empty(t, release.Fold(left), "releases with no row")
}
