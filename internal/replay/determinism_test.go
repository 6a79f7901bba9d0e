package replay_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// digestsFile is where a test process is asked to write its digests.
const digestsFile = "AZSCALESIM_DIGESTS"

// digests replays every built-in and some large clusters, with times that are drawn.
func digests(t *testing.T, o replay.Options) string {
	var all []*scenarios.Scenario
	for _, pods := range []podKind{pinned, anyPool, sixSizes} {
		all = append(all, cluster{pools: 5, nodes: 500, hours: 3, changes: 6, faults: true, pods: pods}.scenario())
	}
	for _, name := range scenarios.Builtins() {
		all = append(all, withRanges(builtin(t, name)))
	}
	var lines strings.Builder
	for _, s := range all {
		s.Seed = 1<<63 + 7
		h, err := replay.Run(s, o)
		require.NoError(t, err)
		fmt.Fprintln(&lines, s.Name, h.Digest())
		o.Recycler.Discard(h)
	}
	return lines.String()
}

func TestDigestsRepeat(t *testing.T) {
	var recycler replay.Recycler
	defer recycler.Close()
	first := digests(t, replay.Options{})
	assert.Empty(t, cmp.Diff(first, digests(t, replay.Options{})))
	assert.Empty(t, cmp.Diff(first, digests(t, replay.Options{Trace: true})), "a trace changes nothing")
	assert.Empty(t, cmp.Diff(first, digests(t, replay.Options{Recycler: &recycler})),
		"no run leaves a trace in the next")
	if file := os.Getenv(digestsFile); file != "" {
		require.NoError(t, os.WriteFile(file, []byte(first), 0o600))
	}
}

// The runs of a batch share their settings, also side by side.
func TestARunLeavesCheckedSettingsAsTheyWere(t *testing.T) {
	for _, name := range scenarios.Builtins() {
		s := builtin(t, name)
		shared, err := replay.Check(s)
		require.NoError(t, err)
		h, err := replay.Run(s, replay.Options{Checked: shared})
		require.NoError(t, err)
		assert.Equal(t, replayOf(t, s).Digest(), h.Digest(), name)
		fresh, err := replay.Check(s)
		require.NoError(t, err)
		assert.Equal(t, fresh, shared, name)
	}
}

// .ci/run also compares the digests of builds for GOAMD64=v3 and GOARCH=386.
func TestDigestsRepeatInANewProcess(t *testing.T) {
	file := t.TempDir() + "/digests"
	child := exec.Command(os.Args[0], "-test.run=^TestDigestsRepeat$")
	child.Env = append(os.Environ(), digestsFile+"="+file)
	out, err := child.CombinedOutput()
	require.NoError(t, err, "%s", out)
	theirs, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Empty(t, cmp.Diff(digests(t, replay.Options{}), string(theirs)))
}

func TestTheDigestFollowsTheSeedOnlyThroughWhatItDraws(t *testing.T) {
	digest := func(s *scenarios.Scenario, seed uint64) string {
		s.Seed = seed
		return replayOf(t, s).Digest()
	}
	fixed, drawn := builtin(t, "up-and-down"), withRanges(builtin(t, "up-and-down"))
	assert.Equal(t, digest(fixed, 1), digest(fixed, 2))
	assert.NotEqual(t, digest(drawn, 1), digest(drawn, 2))
}

func TestAQuietIterationAllocatesNothing(t *testing.T) {
	for _, release := range []string{"1.28.6", "1.36.1"} {
		// Pods wait at the pool's max, and only the list of VMs is never renewed.
		w, err := replay.Build(parse(t, `{duration: 9h, autoscaler: {release: `+release+`, livenessProbe: false, config: {vmssVmsCacheTTL: 86400}},
			pools: [{min: 1, max: 5, vms: 5}], workloads: [{replicas: 9, cpu: 3}]}`), replay.Options{})
		require.NoError(t, err)
		assert.Zero(t, testing.AllocsPerRun(5, func() { w.Engine.RunUntil(w.Engine.Now() + at("1h")) }), release)
		assert.Greater(t, w.Finish().Reads.ListScaleSets, 300)
	}
}

func TestARunThatEndsEarlyIsThatOfAShorterScenario(t *testing.T) {
	for _, name := range scenarios.Builtins() {
		s := builtin(t, name)
		cut, err := replay.Run(s, replay.Options{Until: func(_ *history.History, now time.Duration) time.Duration {
			return min(now+4*time.Minute, 12*time.Minute)
		}})
		require.NoError(t, err)
		s.Duration = min(s.Duration, 12*time.Minute)
		assert.Equal(t, replayOf(t, s).Digest(), cut.Digest(), name)
	}
}
