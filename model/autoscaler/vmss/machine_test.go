package vmss_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/proptest"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

func TestMain(m *testing.M) { proptest.Main(m) }

// The machine overlaps any requests, faults and outside writes, on any release.
func TestProviderMachine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t)
		t.Repeat(rapid.StateMachineActions(m))
		m.settle(t)
	})
}

type machine struct {
	w        *world
	requests []*request
	inCall   map[lock]int
	overlaps int

	// What the main loop may rely on while the revision stands still.
	revision uint64
	answers  []answer
}

type answer struct {
	owns     bool
	presence cloudprovider.Presence
}

// A lock is a kind of call of which only one may be under way.
type lock struct {
	api  history.API
	pool int
}

const machineIDs = 30

func newMachine(t *rapid.T) *machine {
	c := config{}
	for _, key := range []string{"strictCacheUpdates", "enableForceDelete", "enableVMSSEtag", "enableFastDeleteOnFailedProvisioning"} {
		c[key] = strconv.FormatBool(rapid.Bool().Draw(t, key))
	}
	for _, key := range []string{"vmssCacheTTL", "vmssVmsCacheTTL", "vmssVmsCacheJitter", "getVmssSizeRefreshPeriod"} {
		c[key] = rapid.SampledFrom([]string{"0", "10", "120"}).Draw(t, key)
	}
	var names []string
	for _, r := range slices.Backward(release.For(release.VMSS)) {
		names = append(names, r.Name)
	}
	patches := rapid.SliceOfDistinct(rapid.SampledFrom(release.Patches()), rapid.ID).Draw(t, "patches")
	w := newWorld(t, settings(t, rapid.SampledFrom(names).Draw(t, "release"), c, patches...))
	w.env.Pools[0].Spot = rapid.Bool().Draw(t, "spot")
	w.addPool(3)
	w.start().callTime = rapid.SampledFrom([]time.Duration{0, second, 40 * second}).Draw(t, "callTime")

	m := &machine{w: w, inCall: map[lock]int{}}
	w.observer = func(api history.API, pool int) func() {
		switch api {
		case history.GetScaleSet:
			api = history.SetCapacity
		case history.DeleteInstances:
			api = history.ListVMs
		}
		l := lock{api, pool}
		m.overlaps += m.inCall[l]
		m.inCall[l]++
		return func() { m.inCall[l]-- }
	}
	return m
}

func (m *machine) ask(fn func() error) {
	m.requests = append(m.requests, m.w.spawn(m.w.engine.Now(), fn))
	m.w.wait(0)
}

func (m *machine) Refresh(*rapid.T)    { m.ask(m.w.refresh) }
func (m *machine) TargetSize(*rapid.T) { m.ask(m.w.readSize) }
func (m *machine) Nodes(*rapid.T)      { m.ask(m.w.readNodes) }

func (m *machine) IncreaseSize(t *rapid.T) {
	m.ask(m.w.increase(rapid.IntRange(0, 16).Draw(t, "delta")))
}

func (m *machine) DecreaseTargetSize(*rapid.T) {
	m.ask(func() error { return m.w.group().DecreaseTargetSize(-1, history.Ref{}) })
}

func (m *machine) DeleteNodes(t *rapid.T) {
	d := cloudprovider.Deletion{
		IDs:          rapid.SliceOfNDistinct(rapid.Int32Range(0, 5), 1, 5, rapid.ID).Draw(t, "ids"),
		Unregistered: rapid.Bool().Draw(t, "unregistered"),
		Force:        rapid.Bool().Draw(t, "force"),
	}
	m.ask(func() error { return m.w.group().DeleteNodes(d) })
}

var machineFailures = rapid.SampledFrom([]azureapi.Failure{
	{}, {RetryAfter: time.Minute}, {Status: 429, RetryAfter: 10 * time.Minute}, {Status: 412},
	{Status: 404, Code: azureapi.CodeResourceNotFound}, {Status: 409, Code: azureapi.CodeNotAllowed},
	{Code: azureapi.CodePreempted, Message: azureapi.MessagePreempted},
})

func (m *machine) FailCall(t *rapid.T) {
	m.w.fail(history.API(rapid.IntRange(0, int(history.DeleteInstances)).Draw(t, "api")),
		1, machineFailures.Draw(t, "failure"))
}

func (m *machine) EndOperation(t *rapid.T) {
	var err error
	if rapid.Bool().Draw(t, "fails") {
		f := machineFailures.Draw(t, "failure")
		err = &f
	}
	if i := slices.IndexFunc(m.w.ops, func(op *fakeOperation) bool { return !op.ended.Raised() }); i >= 0 {
		m.w.finish(i, err)
	}
}

func (m *machine) ChangeFromOutside(t *rapid.T) {
	m.w.resize(0, rapid.IntRange(0, 12).Draw(t, "capacity"))
	m.w.sets[0].Missing = rapid.IntRange(0, 5).Draw(t, "missing") == 5
}

func (m *machine) Wait(t *rapid.T) {
	m.w.wait(rapid.SampledFrom([]time.Duration{second, 30 * second, time.Minute, 5 * time.Minute, 30 * time.Minute}).Draw(t, "time"))
}

// Check runs after each action.
func (m *machine) Check(t *rapid.T) {
	w, s := m.w, m.w.env.Settings
	require.True(t, m.overlaps == 0 || s.DeleteCountsFirst, "two calls under one lock overlapped") // a count takes none
	require.True(t, !w.crashed || s.MinusOnePanics && w.curSize() == -1, "a panic with no cause")

	for _, c := range w.history.Calls {
		require.LessOrEqual(t, c.Capacity, w.env.Pools[0].Max)
	}
	for _, change := range w.history.Sizes {
		require.False(t, s.SizeHasFloor && change.To < 0, "the size fell through its floor")
		switch change.Reason {
		case history.SizeAfterDelete:
			require.False(t, s.Config.Strict, "a subtraction under strict cache updates")
			lower := change.From - len(w.history.Calls[change.Cause.Index].IDs)
			if s.SubtractionIsBounded {
				require.GreaterOrEqual(t, change.To, max(lower, w.env.Pools[change.Pool].Min))
			} else {
				require.Equal(t, lower, change.To)
			}
		case history.SizeAfterIncrease:
			require.Equal(t, w.history.Calls[change.Cause.Index].Capacity, change.To)
		case history.SizeUnsent:
			require.Equal(t, history.Decisions, change.Cause.Table)
		}
	}

	group := w.group()
	answers := make([]answer, machineIDs)
	for id := range int32(machineIDs) {
		answers[id] = answer{group.Owns(id), group.HasInstance(id)}
	}
	if m.answers != nil && group.Revision() == m.revision {
		require.Equal(t, m.answers, answers, "an answer changed and the revision did not")
	}
	m.revision, m.answers = group.Revision(), answers
}

// settle ends the faults. Every request must then return, and the provider must
// come to see Azure as it is.
func (m *machine) settle(t *rapid.T) {
	w := m.w
	clear(w.failures)
	w.sets[0].Missing = false
	w.wait(24 * time.Hour)
	if m.Check(t); w.crashed {
		return
	}
	for _, r := range m.requests {
		require.True(t, r.done, "a request never returned")
	}
	w.callTime = 0
	w.must(w.refresh)
	if s := w.env.Settings; !w.env.Pools[0].Spot || !s.SpotSizeLifeOverflows || s.Config.SpotSizeLife != 0 {
		require.Equal(t, w.sets[0].Capacity, w.curSize())
	}
	for _, vm := range w.vms[0] {
		require.True(t, w.group().Owns(vm.ID))
	}
}
