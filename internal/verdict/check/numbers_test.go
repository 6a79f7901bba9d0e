package check_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A claim is a kind of number that a step can state, and the same number counted anew from the history.
type claim struct {
	says  *regexp.Regexp
	count func(h *history.History, in func(history.Entry) bool, words []string) int
}

func tally[T any](rows []T, weigh func(*T) int) (n int) {
	for i := range rows {
		n += weigh(&rows[i])
	}
	return n
}

func when(holds bool, n int) int {
	if holds {
		return n
	}
	return 0
}

// purposes are how a step opens, by the kind of decision behind its deletes.
var purposes = map[string]history.DecisionKind{
	"unneeded": history.ScaleDown, "failed VM": history.RemoveFailed, "had seen no node": history.RemoveUnregistered,
}

func deletes(h *history.History, in func(history.Entry) bool, words []string) int {
	return tally(h.Calls, func(c *history.Call) int {
		d := h.Decision(c.Cause)
		return when(in(c.Entry) && c.API == history.DeleteInstances && d != nil && d.Kind == purposes[words[1]], 1)
	})
}

var claims = []claim{
	{regexp.MustCompile(`^To [^,]*(unneeded|failed VM|had seen no node)[^,]*, the autoscaler sent (\d+) deletes`), deletes},
	{regexp.MustCompile(`^To [^,]*(unneeded|failed VM|had seen no node)[^,]*, the autoscaler sent \d+ deletes.* whole run had (\d+)`), deletes},
	{regexp.MustCompile(`^(\d+) busy VMs? went, with`), func(h *history.History, in func(history.Entry) bool, _ []string) int {
		return tally(h.Removals, func(r *history.Removal) int {
			return when(in(r.Entry) && r.By == history.Autoscaler, r.Busy)
		})
	}},
	{regexp.MustCompile(`went, taken by Azure.* with (\d+) pods? still`), func(h *history.History, in func(history.Entry) bool, _ []string) int {
		return tally(h.Removals, func(r *history.Removal) int {
			return when(in(r.Entry) && r.By == history.Azure, r.Pods)
		})
	}},
	{regexp.MustCompile(`^The pool was backed off (\d+) times .*, as a scale-up had failed`), func(h *history.History, in func(history.Entry) bool, _ []string) int {
		return tally(h.Backoffs, func(b *history.Backoff) int {
			return when(in(b.Entry) && b.Reason == history.IncreaseFailed, 1)
		})
	}},
	{regexp.MustCompile(`^The autoscaler exited at start, as it could not reach the API server \((\d+) times`), func(h *history.History, in func(history.Entry) bool, _ []string) int {
		return tally(h.Exits, func(e *history.Exit) int {
			return when(in(e.Entry) && e.Reason == history.APIServerMissing, 1)
		})
	}},
	{regexp.MustCompile(`^(\d+) nodes went NotReady`), func(h *history.History, in func(history.Entry) bool, _ []string) int {
		return tally(h.Inputs, func(i *history.Input) int {
			return when(in(i.Entry) && i.Kind == history.NotReady, i.To)
		})
	}},
}

// checkSteps counts, for each claim, how often it was made.
func checkSteps(t *testing.T, h *history.History, steps []explain.Step, made []int) {
	for _, step := range steps {
		for i, c := range claims {
			words := c.says.FindStringSubmatch(step.Text)
			if words == nil {
				continue
			}
			made[i]++
			whole := strings.Contains(words[0], "whole run")
			in := func(e history.Entry) bool {
				return (step.Pool == history.NoPool || e.Pool == step.Pool) && (whole || step.At <= e.At && e.At <= step.Until)
			}
			assert.Equal(t, words[len(words)-1], strconv.Itoa(c.count(h, in, words)), step.Text)
		}
	}
}

var firstNumber = regexp.MustCompile(`(\d+) (busy VM|pod|VM)`)

func checkHarms(t *testing.T, h *history.History, verdict check.Verdict) {
	stated := map[check.HarmKind]int{}
	for _, harm := range verdict.Harms {
		assert.NotEmpty(t, harm.Cause)
		assert.NotContains(t, harm.Message, "%!")
		assert.NotRegexp(t, ` (0|-\d+) (VMs?|nodes?|pods) (with|that|of|stayed|waited)`, harm.Message)
		if harm.Kind != check.AutoscalerDown {
			n, err := strconv.Atoi(firstNumber.FindStringSubmatch(harm.Message)[1])
			require.NoError(t, err)
			stated[harm.Kind] += n
		}
	}
	long := func(w *history.Wait) bool { return tick.Floor(w.At)-tick.Floor(w.Since) > check.LongWait(h) }
	assert.Equal(t, verdict.Scores.VMsLost.Total(), stated[check.BusyVMsLost])
	assert.Equal(t, tally(h.Waits, func(w *history.Wait) int { return when(long(w), w.Pods) }),
		stated[check.PodsWaited])
	assert.Equal(t, tally(h.Removals, func(r *history.Removal) int { return when(r.By != history.Azure, len(r.Unused)) }), stated[check.VMsWasted])
}

// Whatever the generator draws, the numbers in the sentences are those of the history,
// and nearly every harm has a reason that says more than that it happened.
func TestEveryNumberAgreesWithTheHistory(t *testing.T) {
	worlds := []*scenarios.Scenario{
		world(t, "size-drift", "duration=24h", "faults.stuck.until=null", "events=[]"),
		world(t, "size-drift", "duration=6h", "faults.stuck.until=null", "autoscaler.release=1.31.5"),
		world(t, growing, "faults=[{api: kubernetes, effect: refuse, from: 1m}]"),
	}
	for _, release := range []string{"1.26.8", "1.28.6", "1.31.5", "1.36.1"} {
		space, err := generate.NewSpace(nil, scenarios.Change{Path: "autoscaler.release", Value: release})
		require.NoError(t, err)
		for run := range 500 {
			worlds = append(worlds, space.Scenario(2, run))
		}
	}
	made, harms, vague := make([]int, len(claims)), 0, 0
	for _, s := range worlds {
		h, verdict := judge(t, s)
		checkHarms(t, h, verdict)
		checkSteps(t, h, check.Course(h), made)
		for _, story := range check.Stories(h, verdict.Violations) {
			checkSteps(t, h, story.Steps, made)
		}
		if t.Failed() {
			t.Fatalf("in\n%s", s.YAML())
		}
		harms += len(verdict.Harms)
		vague += tally(verdict.Harms, func(h *check.Harm) int {
			return when(slices.Contains([]explain.Cause{explain.NoScaleUp, explain.NoScaleDown, explain.WrongSize}, h.Cause), 1)
		})
	}
	assert.NotContains(t, made, 0, "each claim must be made somewhere")
	assert.Greater(t, harms, 500)
	assert.Less(t, vague, harms/50)
}
