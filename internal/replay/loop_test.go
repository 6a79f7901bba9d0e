package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A loopCase is a small world, and the story of what the autoscaler does in it.
// These hold the rules that no recording reaches, as read from upstream's source.
type loopCase struct {
	name, autoscaler, world, want string
}

func (c loopCase) scenario(t *testing.T) *scenarios.Scenario {
	world := c.world
	if !strings.Contains(world, "azure:") {
		world += ", azure: {client: instant}"
	}
	return parse(t, "{autoscaler: {"+c.autoscaler+"}, "+world+"}")
}

// story lists the autoscaler's writes, backoffs, exits and first DecreaseTargetSize,
// in order and to the second.
func story(h *history.History) string {
	var parts []string
	rows := make([]string, 0)
	place := func(e history.Entry, what string) {
		for len(rows) <= int(e.Seq) {
			rows = append(rows, "")
		}
		if len(h.Pools) > 1 && e.Pool != history.NoPool {
			what = h.Pools[e.Pool].Name + " " + what
		}
		rows[e.Seq] = fmt.Sprint(e.At.Truncate(time.Second), " ", what)
	}
	for _, c := range h.Calls {
		if c.By == history.Autoscaler && c.API == history.SetCapacity {
			place(c.Entry, fmt.Sprint("put ", c.Capacity))
		} else if c.By == history.Autoscaler {
			place(c.Entry, fmt.Sprint("delete ", len(c.IDs)))
		}
	}
	for _, b := range h.Backoffs {
		place(b.Entry, fmt.Sprint("backoff to ", b.Until.Truncate(time.Second)))
	}
	for _, e := range h.Exits {
		place(e.Entry, "exit")
	}
	if decreases := (run{h}).decisions(history.DecreaseTarget); len(decreases) > 0 {
		place(decreases[0].Entry, "decrease")
	}
	last, repeats := "", 0
	for _, row := range rows {
		switch row {
		case "":
		case last:
			repeats++
			parts[len(parts)-1] = fmt.Sprintf("%s ×%d", row, repeats)
		default:
			parts, last, repeats = append(parts, row), row, 1
		}
	}
	return strings.Join(parts, ", ")
}

func tell(t *testing.T, s *scenarios.Scenario, edit func(*release.Settings)) string {
	h, err := replay.Run(s, replay.Options{Edit: edit})
	require.NoError(t, err)
	return story(h)
}

func TestLoopCases(t *testing.T) {
	for _, c := range slices.Concat(flagCases, releaseCases) {
		assert.Equal(t, c.want, tell(t, c.scenario(t), nil), c.name)
	}
}

// The scale-set provider's and the client's behaviours are flipped in their own packages.
func TestFlippingAnyLoopBehaviourIsNoticed(t *testing.T) {
	for _, b := range release.AllBehaviors() {
		if b.Part != release.LoopPart && b.Part != release.MachinePart {
			continue
		}
		noticed := slices.ContainsFunc(releaseCases, func(c loopCase) bool { return tell(t, c.scenario(t), b.Flip) != c.want })
		assert.True(t, noticed, "no case fails when %s is flipped", b.Name)
	}
}

func TestALoopThatNeverPausesShowsAndDoesNotStopTheClock(t *testing.T) {
	// Each iteration deletes the failed VM again and adds one for the pod, which cancel out.
	r := replayOf(t, parse(t, `{duration: 1h, autoscaler: {config: {enableFastDeleteOnFailedProvisioning: true}}, azure: {client: instant},
		pools: [{max: 50, vms: 5, failedVMs: 1}], workloads: [{replicas: 5, cpu: 3}], events: [{at: 33s, do: scale, replicas: 6}],
		faults: [{api: deleteInstances, effect: fail, after: 20m, leaves: unseen}]}`))
	assert.NotEmpty(t, r.spans(history.Spinning))
	assert.Equal(t, time.Hour, r.End)
	assert.Less(t, len(r.puts()), 5000)
}

func TestShortBurstsThatUseUpTheCreditShowToo(t *testing.T) {
	// Every 20 s, 50 pods take an iteration each.
	s := parse(t, `{duration: 9m, autoscaler: {flags: {max-nodes-per-scaleup: 1}}, azure: {client: instant}, pools: [{max: 2000}], workloads: [{cpu: 3}]}`)
	for i := range 25 {
		s.Events = append(s.Events, scenarios.Event{At: time.Duration(i) * 20 * time.Second, Do: scenarios.DoScale, Replicas: 50 * (i + 1)})
	}
	spins := replayOf(t, s).spans(history.Spinning)
	require.NotEmpty(t, spins)
	between(t, "6m", "8m", spins[0].At, "the credit runs out")
}

func TestRoomThatOneNodeCannotUseIsLeftForTheNext(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 15m,
		pools: [{name: two, max: 1, vms: 1, maxPods: 2}, {name: one, max: 1, vms: 1, maxPods: 1}, {name: gap, max: 1, vms: 1, maxPods: 2}],
		workloads: [{name: small, replicas: 3, cpu: 500m}, {name: large, replicas: 1, cpu: 3, pools: [gap]}]}`))
	require.Len(t, r.deletes(), 1)
	assert.Equal(t, 1, r.deletes()[0].Pool)
}

func TestAStartThatHangsShowsAsDown(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 1h, autoscaler: {release: 1.30.3}, pools: [{max: 1, spot: true}],
		faults: [{api: getScaleSet, effect: hang}]}`))
	assert.Len(t, r.spans(history.Down), 1)
	assert.Empty(t, r.Exits)
}

func TestTheRandomExpanderFollowsTheSeed(t *testing.T) {
	s := parse(t, "{autoscaler: {release: 1.28.6}, "+twoSizes+"}")
	chosen := map[int]int{}
	for s.Seed = 0; s.Seed < 100; s.Seed++ {
		chosen[replayOf(t, s).puts()[0].Pool]++
	}
	assert.InDelta(t, 50, chosen[0], 15)
}
