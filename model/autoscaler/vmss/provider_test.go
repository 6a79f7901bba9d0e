package vmss_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

func TestSizesNameTheirCauses(t *testing.T) {
	w := newWorld(t, settings(t, "1.28.6", nil)).start()
	expect := func(size int, reason history.SizeReason, table history.Table, index int32) {
		t.Helper()
		got := w.lastSize()
		assert.Equal(t, size, got.To)
		assert.Equal(t, reason, got.Reason)
		assert.Equal(t, history.Ref{Table: table, Index: index}, got.Cause)
	}
	expect(5, history.SizeRead, history.None, 0)

	w.must(w.increase(2))
	expect(7, history.SizeAfterIncrease, history.Calls, 0)
	w.must(w.remove(0, 1))
	expect(5, history.SizeAfterDelete, history.Calls, 1)

	w.fail(history.SetCapacity, 1, azureapi.Failure{Status: 409})
	require.Error(t, w.do(w.increase(4)))
	w.wait(time.Minute)
	w.must(w.readSize)
	expect(9, history.SizeUnsent, history.Decisions, 1)

	w.sets[0].Capacity, w.sets[0].Misread = 1, w.history.AddBadRead(history.BadRead{Lied: true})
	w.must(w.refresh)
	w.wait(time.Minute)
	w.must(w.readSize)
	expect(1, history.SizeRead, history.BadReads, 0)
}

func TestSizeLifeIsAsConfigured(t *testing.T) {
	for _, c := range []struct {
		release string
		spot    bool
		period  string
		want    time.Duration
	}{
		{"1.30.3", true, "0", 45 * second},
		{"1.30.3", true, "7", 7 * second},
		{"1.30.3", false, "7", 45 * second},
		{"1.28.6", true, "7", 45 * second},
	} {
		w := newWorld(t, settings(t, c.release, config{"vmssCacheTTL": "45", "getVmssSizeRefreshPeriod": c.period}))
		w.env.Pools[0].Spot = c.spot
		assert.Equal(t, c.want, w.start().history.Pools[0].SizeLife, "%+v", c)
	}
}

func TestMarksShowOnlyInTheCurrentList(t *testing.T) {
	w := newWorld(t, settings(t, "1.28.6", nil)).start()
	old := w.nodes()
	w.wait(5 * time.Minute)
	current := w.nodes()
	w.must(w.remove(3))
	assert.Equal(t, cloudprovider.Running, old[3].State)
	assert.Equal(t, cloudprovider.Deleting, current[3].State)
}

func TestIdleReloadsKeepTheRevision(t *testing.T) {
	w := newWorld(t, settings(t, "1.36.1", nil)).start()
	revision := w.group().Revision()
	for range 6 {
		w.wait(time.Minute)
		w.must(w.refresh)
	}
	require.Contains(t, w.calls(), "listVMs")
	assert.Equal(t, revision, w.group().Revision())
}

func TestJitterShortensTheLifeOfEachVMList(t *testing.T) {
	w := newWorld(t, settings(t, "1.31.5", config{"vmssVmsCacheTTL": "10", "vmssVmsCacheJitter": "3"})).start()
	lives, last := map[time.Duration]bool{}, time.Duration(0)
	for range 1000 {
		w.wait(second / 2)
		if w.nodes(); w.calls() != "" {
			lives[w.engine.Now()-last], last = true, w.engine.Now()
		}
	}
	assert.Equal(t, map[time.Duration]bool{7 * second: true, 8 * second: true, 9 * second: true, 10 * second: true}, lives)
}

func TestReloadIsAllOrNothingOverPools(t *testing.T) {
	w := newWorld(t, settings(t, "1.31.5", nil))
	w.addPool(3)
	w.start().wait(time.Minute)
	w.resize(0, 6)
	w.resize(1, 4)
	w.failures[history.ListVMs] = []error{nil, errConflict}
	require.Error(t, w.do(w.refresh))
	assert.False(t, w.group().Owns(8), "the second pool failed the reload")
	w.must(w.refresh)
	assert.True(t, w.group().Owns(8))
	assert.False(t, w.group().Owns(9), "it is the second pool's")
}

func TestTraceTellsOfADrift(t *testing.T) {
	w := newWorld(t, settings(t, "1.28.6", nil))
	w.history.Tracing = true
	w.start().wait(40 * second)
	w.must(w.remove(4))
	w.must(w.remove(4))
	w.finish(0, errConflict)
	for _, pause := range []time.Duration{20 * second, time.Minute} {
		w.wait(pause)
		w.must(w.refresh)
	}
	var notes []string
	for _, n := range w.history.Notes {
		notes = append(notes, fmt.Sprint(n.At, " ", n.Text))
	}
	assert.Equal(t, []string{
		"40s VM 4 is not deleted again: the provider has it as Deleting",
		"40s the provider learns that the delete of [4] failed (Conflict)",
		"1m0s Azure lists a capacity of 5, but the size in memory, 4, is 20s old and still counts as fresh",
		"2m0s the size in memory, 4, has expired and is renewed as 5",
	}, notes)
}

// idleLoop returns what an idle main loop asks of the provider, a pause apart.
// Calls take no time, so it needs no process.
func idleLoop(t testing.TB, vms int, pause time.Duration) func() {
	w := newWorld(t, settings(t, "1.36.1", config{"vmssVmsCacheTTL": "31536000"}))
	w.addPool(vms)
	w.start().quiet = true
	group := w.provider.Group(1)
	return func() {
		if pause > 0 {
			w.wait(pause)
		}
		err := w.provider.Refresh()
		if size, _ := group.TargetSize(); err != nil || size != vms {
			t.Fatal(size, err)
		}
	}
}

func TestIdleLoopsAllocateNothing(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(100, idleLoop(t, 100, time.Minute)))
}

func BenchmarkIdleLoop(b *testing.B) {
	loop := idleLoop(b, 100, 0)
	for b.Loop() {
		loop()
	}
}

func BenchmarkIdleReload(b *testing.B) {
	for _, vms := range []int{10, 5000} {
		b.Run(fmt.Sprint(vms, " VMs"), func(b *testing.B) {
			loop := idleLoop(b, vms, time.Minute)
			for b.Loop() {
				loop()
			}
		})
	}
}
