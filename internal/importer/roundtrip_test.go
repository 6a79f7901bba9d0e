package importer

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

// A real log at -v 3 has no "Starting main loop", and seldom begins with its flags.
var notAtV3 = regexp.MustCompile(`(?m)^.*(?:FLAG: |Cluster Autoscaler |Starting main loop).*\n`)

func logOf(t testing.TB, s *scenarios.Scenario) string {
	var log bytes.Buffer
	require.NoError(t, klog.Write(&log, s))
	return log.String()
}

// outcome is what a round trip must keep: each capacity that a scale-up sent, and what broke.
type outcome struct {
	scaleUps []string
	shrinks  bool
	broke    []scenarios.Invariant
}

func outcomeOf(t testing.TB, s *scenarios.Scenario) (o outcome) {
	h, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	for _, d := range h.Decisions {
		if d.Kind == history.ScaleUp || d.Kind == history.ScaleUpToMin {
			o.scaleUps = append(o.scaleUps, fmt.Sprintf("%s to %d", h.Pools[d.Pool].Name, d.Target+d.Nodes))
		}
	}
	slices.SortStableFunc(o.scaleUps, func(a, b string) int { return strings.Compare(strings.Fields(a)[0], strings.Fields(b)[0]) })
	for _, v := range check.Judge(s, h).Violations {
		o.broke = append(o.broke, v.Invariant)
	}
	slices.Sort(o.broke)
	o.broke = slices.Compact(o.broke)
	o.shrinks = slices.Contains(o.broke, scenarios.ScaleUpNeverShrinks)
	return o
}

type tally struct{ runs, scaleUps, verdicts, whole, shrinking, shrinksFound, shrinksMadeUp int }

// trip imports a scenario's own log, with nothing beside it but the release.
func (n *tally) trip(t *testing.T, s *scenarios.Scenario) {
	r := importTexts(t, []scenarios.Change{{Path: releasePath, Value: s.Autoscaler.Release}}, notAtV3.ReplaceAllString(logOf(t, s), ""))
	want, got := outcomeOf(t, s), outcomeOf(t, r.Scenario)
	same := slices.Equal(want.scaleUps, got.scaleUps)
	// Whatever it finds, it must not claim a fit that it does not have.
	if hasSameScaleUps(r) {
		assert.ElementsMatch(t, want.scaleUps, got.scaleUps, "%s %s", s.Autoscaler.Release, s.Name)
	} else {
		assert.NotEmpty(t, r.Fit.Difference)
	}
	count := func(into *int, holds bool) {
		if holds {
			*into++
		}
	}
	n.runs++
	count(&n.scaleUps, same)
	count(&n.verdicts, slices.Equal(want.broke, got.broke))
	count(&n.whole, r.Fit.Difference == "")
	count(&n.shrinking, want.shrinks)
	count(&n.shrinksFound, want.shrinks && got.shrinks)
	count(&n.shrinksMadeUp, !want.shrinks && got.shrinks)
	if r.Fit.Difference != "" || !slices.Equal(want.broke, got.broke) {
		t.Logf("%s %s: same scale-ups %v, broke %v for %v; %s", s.Autoscaler.Release, s.Name, same, got.broke, want.broke, r.Fit.Difference)
	}
}

// everyNth thins a round trip out, unless IMPORT_ALL is set.
func everyNth(n int) int {
	if os.Getenv("IMPORT_ALL") != "" {
		return 1
	}
	return n
}

func TestRoundTripOfRecordedWorlds(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/recordings/loop/*/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var n tally
	for chunk := range slices.Chunk(paths, everyNth(11)) {
		data, err := os.ReadFile(chunk[0])
		require.NoError(t, err)
		loop, err := recording.Decode(data)
		require.NoError(t, err)
		n.trip(t, loop.Scenario())
	}
	t.Logf("%+v", n)
	assert.GreaterOrEqual(t, 100*n.scaleUps/n.runs, 90, "percent with the same scale-ups")
	assert.GreaterOrEqual(t, 100*n.verdicts/n.runs, 85, "percent with the same verdict")
}

func TestRoundTripOfGeneratedScenarios(t *testing.T) {
	generator := simtest.Scenarios(simtest.Releases("1.28.6", "1.30.3", "1.31.5", "1.34.5", "1.35.0", "1.35.2", "1.36.1"))
	var n tally
	for seed := 0; seed < 200; seed += everyNth(21) {
		s := generator.Example(seed)
		s.Name = fmt.Sprint("seed-", seed)
		n.trip(t, s)
	}
	t.Logf("%+v", n)
	assert.GreaterOrEqual(t, 100*n.scaleUps/n.runs, 60, "percent with the same scale-ups")
}

func importTexts(t testing.TB, changes []scenarios.Change, texts ...string) *Result {
	t.Helper()
	var im Importer
	for i, text := range texts {
		require.NoError(t, im.Add(fmt.Sprint("file", i+1), strings.NewReader(text)))
	}
	r, err := im.Scenario(changes...)
	require.NoError(t, err)
	return r
}

func hasSameScaleUps(r *Result) bool {
	c := r.Fit.ScaleUps
	return c.Followed == c.Logged && c.Extra == 0
}
