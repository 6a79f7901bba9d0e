package azure

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// Each write goes to a pool of 3 at 0, and is looked at after 30 s and after an hour.
func TestFaultsOfWrites(t *testing.T) {
	put := func(n int) func(*world) azureapi.Reply {
		return func(w *world) azureapi.Reply { _, r := w.SetCapacity(0, n, 0, noCause); return r }
	}
	del := func(w *world) azureapi.Reply { _, r := w.DeleteInstances(0, []int32{1, 2}, false, noCause); return r }
	const ok, failed, hung, rejected, lost = history.Succeeded, history.Failed, history.Hung, history.Rejected, history.LostReply
	for name, c := range map[string]struct {
		fault      scenarios.Fault
		write      func(*world) azureapi.Reply
		soon, late string
		outcome    history.Outcome
		code       string
		ends       time.Duration
		booted     int
		unfired    bool
	}{
		"PUT rejected": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Reject},
			put(5), "3: 0 1 2", "3: 0 1 2", rejected, "InternalServerError", 0, 0, false},
		"PUT reset": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Reset},
			put(5), "3: 0 1 2", "3: 0 1 2", rejected, codeReset, 0, 0, false},
		"PUT's reply lost": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.LostReply},
			put(4), "4: 0 1 2 3C", "4: 0 1 2 3", lost, "InternalServerError", 90 * s, 1, false},
		"PUT fails": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail},
			put(5), "5: 0 1 2 3C 4C", "5: 0 1 2 3F 4F", failed, codeAllocationFailed, 90 * s, 0, false},
		"one VM fails early": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail, Count: 1, After: after(20 * s)},
			put(5), "5: 0 1 2 3C 4F", "5: 0 1 2 3 4F", failed, codeAllocationFailed, 20 * s, 1, false},
		"leaves nothing": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail, Leaves: scenarios.LeavesNothing},
			put(4), "4: 0 1 2 3C", "3: 0 1 2", failed, codeAllocationFailed, 90 * s, 0, false},
		"leaves capacity": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail, Leaves: scenarios.LeavesCapacity},
			put(4), "4: 0 1 2 3C", "4: 0 1 2", failed, codeAllocationFailed, 90 * s, 0, false},
		"leaves running": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail, Leaves: scenarios.LeavesRunning},
			put(4), "4: 0 1 2 3C", "4: 0 1 2 3F", failed, codeAllocationFailed, 90 * s, 0, false},
		"no VM to fail": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail},
			put(3), "3: 0 1 2", "3: 0 1 2", ok, "", 90 * s, 0, true},
		"removals work": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail},
			put(1), "1: 0 1D 2D", "1: 0", ok, "", 60 * s, 0, true},
		"removals fail": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail, Leaves: scenarios.LeavesSurvivors},
			put(1), "1: 0 1D 2D", "3: 0 1 2", failed, codeCannotRemove, 60 * s, 0, false},
		"one removal fails": {
			scenarios.Fault{
				API: scenarios.SetCapacity, Effect: scenarios.Fail, Leaves: scenarios.LeavesSurvivors, IDs: []int32{1},
			},
			put(1), "1: 0 1D 2D", "2: 0 1", failed, codeCannotRemove, 60 * s, 0, false},
		"no removal to fail": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail, Leaves: scenarios.LeavesSurvivors},
			put(4), "4: 0 1 2 3C", "4: 0 1 2 3", ok, "", 90 * s, 1, true},
		"one never registers": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.NeverRegister, Count: 1},
			put(5), "5: 0 1 2 3C 4C", "5: 0 1 2 3 4", ok, "", 90 * s, 1, false},
		"none to register": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.NeverRegister},
			put(2), "2: 0 1 2D", "2: 0 1", ok, "", 60 * s, 0, true},
		"PUT slow": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Slow, After: after(600 * s)},
			put(4), "4: 0 1 2 3C", "4: 0 1 2 3", ok, "", 600 * s, 1, false},
		"PUT hangs": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Hang, Count: 1},
			put(5), "5: 0 1 2 3C 4C", "5: 0 1 2 3 4C", hung, "", sim.Never, 1, false},
		"lower PUT hangs": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Hang},
			put(2), "2: 0 1 2D", "2: 0 1", hung, "", sim.Never, 0, false},
		"PUT pre-empted": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Preempt, After: after(5 * s)},
			put(4), "4: 0 1 2 3C", "4: 0 1 2 3", failed, azureapi.CodePreempted, 5 * s, 1, false},
		"and dropped": {
			scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Preempt, After: after(5 * s), Leaves: scenarios.LeavesNothing},
			put(4), "3: 0 1 2", "3: 0 1 2", failed, azureapi.CodePreempted, 5 * s, 0, false},

		"delete rejected": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Reject, Code: "Conflict"},
			del, "3: 0 1 2", "3: 0 1 2", rejected, "Conflict", 0, 0, false},
		"delete's reply lost": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.LostReply},
			del, "3: 0 1D 2D", "1: 0", lost, "InternalServerError", 60 * s, 0, false},
		"delete slow": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Slow, After: after(600 * s)},
			del, "3: 0 1D 2D", "1: 0", ok, "", 600 * s, 0, false},
		"no slower": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Slow, After: after(60 * s)},
			del, "3: 0 1D 2D", "1: 0", ok, "", 60 * s, 0, true},
		"delete hangs": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Hang},
			del, "3: 0 1D 2D", "3: 0 1D 2D", hung, "", sim.Never, 0, false},
		"one hangs unseen": {
			scenarios.Fault{
				API: scenarios.DeleteInstances, Effect: scenarios.Hang, IDs: []int32{1}, Leaves: scenarios.LeavesUnseen,
			},
			del, "3: 0 1 2D", "2: 0 1", hung, "", sim.Never, 0, false},
		"delete fails": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail, After: after(40 * s)},
			del, "3: 0 1D 2D", "3: 0 1 2", failed, codeExecutionError, 40 * s, 0, false},
		"partly, by id": {
			scenarios.Fault{
				API: scenarios.DeleteInstances, Effect: scenarios.Fail, After: after(5 * s), IDs: []int32{1},
			},
			del, "2: 0 1", "2: 0 1", failed, codeExecutionError, 5 * s, 0, false},
		"partly, by count": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail, Count: 1},
			del, "3: 0 1D 2D", "2: 0 2", failed, codeExecutionError, 60 * s, 0, false},
		"other ids": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail, IDs: []int32{0}},
			del, "3: 0 1D 2D", "1: 0", ok, "", 60 * s, 0, true},
		"leaves stopped": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail, Leaves: scenarios.LeavesStopped},
			del, "3: 0 1D 2D", "3: 0 1F- 2F-", failed, codeExecutionError, 60 * s, 0, false},
		"leaves unseen": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail, Leaves: scenarios.LeavesUnseen},
			del, "3: 0 1 2", "3: 0 1 2", failed, codeExecutionError, 60 * s, 0, false},
		"delete pre-empted": {
			scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Preempt, After: after(5 * s)},
			del, "3: 0 1 2", "3: 0 1 2", failed, azureapi.CodePreempted, 5 * s, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scenario(3), c.fault)
			reply, call := c.write(w), w.lastCall()
			assert.Equal(t, c.outcome == rejected || c.outcome == lost, reply.Err != nil)
			assert.Equal(t, []any{c.outcome, c.code, c.ends}, []any{call.Outcome, call.Code, call.Ends})
			assert.Equal(t, c.unfired, w.history.Faults[0].Fired == 0)
			assert.Equal(t, c.unfired, call.Fault == noCause)
			w.until(30 * s)
			assert.Equal(t, c.soon, w.state())
			w.until(time.Hour)
			assert.Equal(t, c.late, w.state())
			assert.Equal(t, c.booted, w.count("booted"))
			if op := w.Watch(1); c.outcome != rejected {
				assert.Equal(t, c.outcome != hung, op.Ended)
				assert.Equal(t, c.outcome == failed, op.Err != nil)
				assert.Equal(t, c.outcome == failed, w.Peek(0).Provisioning == azureapi.Failed)
			}
		})
	}
}

func TestTheVMsOfAllMatchingFaultsSurvive(t *testing.T) {
	w := newWorld(t, scenario(4),
		scenarios.Fault{
			API: scenarios.DeleteInstances, Effect: scenarios.Fail, IDs: []int32{2}, Leaves: scenarios.LeavesStopped,
		},
		scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail, IDs: []int32{3}},
		scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Fail, IDs: []int32{0}})
	op := w.delete(0, 1, 2)
	w.until(time.Hour)
	assert.Equal(t, []string{"1m0s autoscaler removed [1]", "1m0s stopped [0 2]"}, w.diary)
	assert.Equal(t, "2", op.Err.Target)
	assert.Equal(t, []history.Fault{{Fired: 1}, {}, {Fired: 1}}, w.history.Faults)
	assert.Equal(t, history.LeftStopped, w.history.Mishaps[0].Kind)
}

func TestAnUnseenDeleteCountsInTheSample(t *testing.T) {
	w := newWorld(t, scenario(2), scenarios.Fault{
		API: scenarios.DeleteInstances, Effect: scenarios.Fail, Leaves: scenarios.LeavesUnseen,
	})
	w.delete(1)
	assert.Equal(t, int32(1), w.history.Sample(0).Deleting)
}

func TestTheFirstFaultThatMatchesWins(t *testing.T) {
	w := newWorld(t, scenario(1, 1),
		scenarios.Fault{API: scenarios.KubernetesAPI, Effect: scenarios.Reset},
		scenarios.Fault{API: scenarios.ListVMs, Effect: scenarios.Reject, Code: "other pool", Pool: "b"},
		scenarios.Fault{API: scenarios.ListVMs, Effect: scenarios.Reject, Code: "twice", From: 10 * s, Times: 2},
		scenarios.Fault{API: scenarios.ListVMs, Effect: scenarios.Reject, Code: "window", From: 10 * s, Until: 40 * s})
	var codes []string
	for at := 0 * s; at <= 40*s; at += 10 * s {
		w.until(at)
		if _, reply := w.ListVMs(0); reply.Err != nil {
			codes = append(codes, at.String()+" "+reply.Err.Code)
		}
	}
	assert.Equal(t, []string{"10s twice", "20s twice", "30s window"}, codes)
	assert.Equal(t, []string{"-1 10s-20s", "-1 30s-40s"}, w.spans(history.Blind))
	assert.Equal(t, 5, w.history.Reads.ListVMs)
	require.Len(t, w.history.BadReads, 3)
	assert.Equal(t, history.FaultRef(3), w.history.BadReads[2].Cause)
}

func TestAFaultRollsItsOwnDice(t *testing.T) {
	rolls := func(others ...scenarios.Fault) (failed []int) {
		w := newWorld(t, scenario(1), append(others, scenarios.Fault{API: scenarios.ListVMs, Effect: scenarios.Reject, Probability: scenarios.Always / 4})...)
		for i := range 1000 {
			w.GetScaleSet(0)
			if _, reply := w.ListVMs(0); reply.Err != nil {
				failed = append(failed, i)
			}
		}
		return failed
	}
	assert.InDelta(t, 250, len(rolls()), 50)
	assert.Equal(t, rolls(), rolls(scenarios.Fault{API: scenarios.GetScaleSet, Effect: scenarios.Reject, Probability: scenarios.Always / 2}))
}

func TestWhichFaultsBarAPool(t *testing.T) {
	w := newWorld(t, scenario(1, 1),
		scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Reject, From: 10 * s, Times: 1},
		scenarios.Fault{
			API: scenarios.SetCapacity, Effect: scenarios.NeverRegister, Pool: "b", From: 20 * s, Until: 50 * s,
		},
		scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.LostReply},
		scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Preempt},
		scenarios.Fault{API: scenarios.SetCapacity, Effect: scenarios.Fail, Leaves: scenarios.LeavesSurvivors},
		scenarios.Fault{API: scenarios.DeleteInstances, Effect: scenarios.Reject})
	w.until(30 * s)
	w.SetCapacityFromOutside(0, 2, noCause)
	assert.Equal(t, history.Succeeded, w.lastCall().Outcome, "no fault touches someone else's PUT")
	w.until(40 * s)
	w.SetCapacity(0, 3, 0, noCause)
	w.until(time.Hour)
	assert.Equal(t, []string{"-1 10s-40s", "1 20s-50s"}, w.spans(history.Barred))
}

func TestTheErrorOfAFault(t *testing.T) {
	for _, c := range []struct {
		fault  scenarios.Fault
		status int
		code   string
	}{
		{scenarios.Fault{Effect: scenarios.Reject, Code: "AuthorizationFailed"}, 403, "AuthorizationFailed"},
		{scenarios.Fault{Effect: scenarios.Reject, Code: "MadeUp"}, 400, "MadeUp"},
		{scenarios.Fault{Effect: scenarios.Reject, Status: status(503)}, 503, "ServiceUnavailable"},
		{scenarios.Fault{Effect: scenarios.Reject, Status: status(418)}, 418, "InjectedFault"},
		{scenarios.Fault{Effect: scenarios.Reject, Status: status(0), Code: "TooManyRequests"}, 0, "TooManyRequests"},
		{scenarios.Fault{Effect: scenarios.Reject, RetryAfter: s}, 429, "TooManyRequests"},
		{scenarios.Fault{Effect: scenarios.Reset, Code: "Conflict"}, 0, "Conflict"},
		{scenarios.Fault{Effect: scenarios.Fail, Code: "ZonalAllocationFailed"}, 0, "ZonalAllocationFailed"},
	} {
		failure := failureOf(&c.fault)
		assert.Equal(t, []any{c.status, c.code, c.fault.RetryAfter},
			[]any{failure.Status, failure.Code, failure.RetryAfter})
		assert.NotEmpty(t, failure.Message)
	}
	assert.Equal(t, "mine", failureOf(&scenarios.Fault{Effect: scenarios.Reject, Message: "mine"}).Message)
}

// A new effect in the format that the model does not carry out would never fire.
func TestEveryEffectOfTheFormatFires(t *testing.T) {
	for _, api := range scenarios.APIs() {
		for _, effect := range scenarios.Effects(api) {
			w := newWorld(t, scenario(3), scenarios.Fault{API: api, Effect: effect, From: 10 * s, After: after(20 * s)})
			w.resize(4)
			w.until(10 * s)
			w.ListScaleSets()
			w.GetScaleSet(0)
			w.ListVMs(0)
			w.Poll(1)
			w.SetCapacity(0, 5, 0, noCause)
			w.DeleteInstances(0, []int32{0}, false, noCause)
			w.Deallocate(0, []int32{1}, noCause)
			w.Start(0, []int32{1, 3}, noCause)
			assert.Equal(t, api != scenarios.KubernetesAPI, w.history.Faults[0].Fired == 1,
				"effects.go must carry out %s %s", api, effect)
		}
	}
}
