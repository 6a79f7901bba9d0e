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

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/importer/distance"
	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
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
	// undoesGrowth says that the shrink removed only idle VMs, which someone else had added since
	// the autoscaler's last list. No size in the log counts them, and no pod misses them.
	undoesGrowth bool
	lost         int
}

func outcomeOf(t testing.TB, s *scenarios.Scenario) (o outcome) {
	h, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	for _, d := range h.Decisions {
		if d.Kind == history.ScaleUp || d.Kind == history.ScaleUpToMin {
			o.scaleUps = append(o.scaleUps, fmt.Sprintf("%s to %d", h.Pools[d.Pool].Name, d.Target+d.Nodes))
		}
	}
	slices.Sort(o.scaleUps)
	verdict := check.Judge(s, h)
	o.broke, o.lost = verdict.Broken(), verdict.Scores.VMsLost.Autoscaler
	o.shrinks = slices.Contains(o.broke, scenarios.ScaleUpNeverShrinks)
	o.undoesGrowth = o.lost == 0 && !slices.ContainsFunc(verdict.Violations, func(v check.Violation) bool {
		return v.Invariant == scenarios.ScaleUpNeverShrinks && check.Cause(h, v) != explain.OutsideGrowth
	})
	return o
}

// A trip is the import of a scenario's own log, with nothing beside it but the release.
type trip struct {
	*Result
	want, got outcome
}

func roundTrip(t *testing.T, s *scenarios.Scenario) trip {
	changes := []scenarios.Change{{Path: releasePath, Value: s.Autoscaler.Release}}
	if patches := s.Autoscaler.Patches; len(patches) > 0 {
		changes = append(changes, scenarios.Change{
			Path: "autoscaler.patches", Value: "[" + strings.Join(patches, ",") + "]",
		})
	}
	r := importTexts(t, changes, notAtV3.ReplaceAllString(logOf(t, s), ""))
	r.Scenario.Invariants = s.Invariants // how a run is judged is not in its log
	trip := trip{r, outcomeOf(t, s), outcomeOf(t, r.Scenario)}
	name := s.Autoscaler.Release + " " + s.Name
	// Whatever it finds, it must not claim a fit that it does not have, nor a loss that there was not.
	if hasSameScaleUps(r) {
		assert.Equal(t, trip.want.scaleUps, trip.got.scaleUps, name)
	} else {
		assert.NotEmpty(t, r.Fit.Difference, name)
	}
	if trip.want.lost == 0 {
		assert.Zero(t, trip.got.lost, "%s: an invented loss", name)
	}
	if r.Fit.Difference != "" || !trip.keepsVerdict() {
		t.Logf("%s: broke %v for %v; %v %s", name, trip.got.broke, trip.want.broke, r.Fit.Departs, r.Fit.Difference)
	}
	return trip
}

func (t trip) keepsVerdict() bool { return slices.Equal(t.want.broke, t.got.broke) }

type tally struct{ runs, scaleUps, verdicts, whole, shrinking, shrinksShown, shrinksKept, shrinksMadeUp int }

func (n *tally) add(t trip) {
	count := func(into *int, holds bool) {
		if holds {
			*into++
		}
	}
	n.runs++
	count(&n.scaleUps, slices.Equal(t.want.scaleUps, t.got.scaleUps))
	count(&n.verdicts, t.keepsVerdict())
	count(&n.whole, t.Fit.Difference == "")
	count(&n.shrinking, t.want.shrinks)
	count(&n.shrinksShown, t.want.shrinks && !t.want.undoesGrowth)
	count(&n.shrinksKept, t.want.shrinks && !t.want.undoesGrowth && t.got.shrinks)
	count(&n.shrinksMadeUp, !t.want.shrinks && !t.want.undoesGrowth && t.got.shrinks)
}

// sample keeps each scenario with a shrinking scale-up and every nth other; with IMPORT_ALL, all.
func sample(t *testing.T, n int, all []*scenarios.Scenario) (kept []*scenarios.Scenario) {
	for i, s := range all {
		if os.Getenv("IMPORT_ALL") != "" || i%n == 0 || outcomeOf(t, s).shrinks {
			kept = append(kept, s)
		}
	}
	return kept
}

func TestRoundTripOfRecordedWorlds(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/recordings/loop/*/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var all []*scenarios.Scenario
	for _, path := range paths {
		all = append(all, recordingAt(t, path).Scenario())
	}
	var n tally
	for _, s := range sample(t, 11, all) {
		n.add(roundTrip(t, s))
	}
	t.Logf("%+v", n)
	assert.GreaterOrEqual(t, 100*n.scaleUps/n.runs, 95, "percent with the same scale-ups")
	assert.GreaterOrEqual(t, 100*n.shrinksKept/n.shrinksShown, 95,
		"percent that keep a shrinking scale-up which the log shows")
	assert.Zero(t, n.shrinksMadeUp)
}

func recordingAt(t *testing.T, path string) *recording.Loop {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	loop, err := recording.Decode(data)
	require.NoError(t, err)
	return loop
}

func TestRoundTripOfGeneratedScenarios(t *testing.T) {
	var all []*scenarios.Scenario
	for i, release := range []string{"1.28.6", "1.30.3", "1.31.5", "1.34.5", "1.35.0", "1.35.2", "1.36.1"} {
		space, err := generate.NewSpace(nil, scenarios.Change{Path: releasePath, Value: release})
		require.NoError(t, err)
		for run := range 30 {
			s := space.Scenario(uint64(i), run)
			s.Name, all = fmt.Sprint("run-", run), append(all, s)
		}
	}
	var n tally
	for _, s := range sample(t, 14, all) {
		n.add(roundTrip(t, s))
	}
	t.Logf("%+v", n)
	assert.GreaterOrEqual(t, 100*n.scaleUps/n.runs, 80, "percent with the same scale-ups")
	assert.Zero(t, n.shrinksMadeUp)
}

// twins has the built-ins whose verdict no log can show. With these changes each has another verdict, and the same log.
var twins = map[string][]string{
	"sidecar-cutoff":          {"workloads.service.load=[{at: 1m, requests: 1}]"},
	"throttled-subscription":  {"events.demand.at=29m"},
	"scale-up-undoes-growth":  {"events.growth.capacity=2", "faults=[{api: setCapacity, effect: slow, after: 1m}]"},
	"two-reads-lie":           {"events.growth.capacity=1", "faults.fast={api: setCapacity, effect: slow, after: 1m}"},
	"pod-bound-to-other-zone": {"workloads.db.zones=[4]"},
	"delete-races-shrink":     {"events.shrink.capacity=0"},
}

func TestNoLogShowsTheVerdictOfATwin(t *testing.T) {
	for name, sets := range twins {
		s, err := scenarios.Builtin(name)
		require.NoError(t, err)
		s.Variants = nil
		twin := s
		for _, set := range sets {
			path, value, _ := strings.Cut(set, "=")
			twin, err = twin.With(scenarios.Change{Path: path, Value: value})
			require.NoError(t, err, name)
		}
		assert.NotEqual(t, outcomeOf(t, s).broke, outcomeOf(t, twin).broke, name)
		assert.Equal(t, logOf(t, s), logOf(t, twin), name)
	}
}

func TestRoundTripOfBuiltins(t *testing.T) {
	var lost []string
	kept := 0
	for _, name := range scenarios.Builtins() {
		s, err := scenarios.Builtin(name)
		require.NoError(t, err)
		switch {
		case s.Autoscaler.Provider != scenarios.VMSS: // no log is written
		case twins[name] != nil:
		case roundTrip(t, s).keepsVerdict():
			kept++
		default:
			lost = append(lost, name)
		}
	}
	t.Logf("%d keep their verdict; lost: %v", kept, lost)
	assert.GreaterOrEqual(t, 100*kept/(kept+len(lost)), 90, "percent; lost: %v", lost)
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
	c := r.Fit.Counts[distance.ScaleUp]
	return c.Followed == c.Logged && c.Extra == 0
}
