package azure

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// parking has two VMs that run, and one that is parked.
func parking(t *testing.T, faults ...scenarios.Fault) *world {
	sc := scenario(2)
	sc.Pools[0].ScaleDownMode, sc.Pools[0].DeallocatedVMs, sc.Azure.QuotaCores = scenarios.ScaleDownDeallocate, 1, 12
	return newWorld(t, sc, faults...)
}

func TestAParkedVMKeepsItsPlaceAndItsQuota(t *testing.T) {
	w := parking(t)
	w.Deallocate(0, []int32{1, 2}, noCause)
	assert.Equal(t, azureapi.VM{ID: 1, Provisioning: azureapi.Updating, Power: azureapi.Deallocating}, w.PeekVMs(0)[1])
	assert.Equal(t, []int{1, 2, 3}, []int{w.lastCall().RemovesWorking, w.lastCall().Parked, w.lastCall().Leaves})
	w.until(60 * s)
	assert.Equal(t, "3: 0 1- 2-", w.state())
	assert.True(t, w.history.Removals[0].Parked)

	w.SetCapacity(0, 4, 0, noCause)
	assert.Equal(t, history.CoreQuota, w.lastCall().Limit)
	w.Start(0, []int32{0, 2}, noCause)
	w.until(120 * s)
	assert.Equal(t, "3: 0 1- 2", w.state())
	assert.Equal(t, []string{"1m0s stopped [1]", "2m0s booted 2"}, w.diary)
	assert.EqualValues(t, 1, w.history.StateAt(0, 120*s).Parked)
}

func TestFailedStartsAndDeallocations(t *testing.T) {
	w := parking(t, scenarios.Fault{API: scenarios.Start, Effect: scenarios.Fail},
		scenarios.Fault{API: scenarios.Deallocate, Effect: scenarios.Fail, Times: 1})
	w.Start(0, []int32{2}, noCause)
	w.Deallocate(0, []int32{1}, noCause)
	w.until(60 * s)
	assert.Equal(t, "3: 0 1 2F-", w.state())
	assert.Zero(t, w.history.StateAt(0, 60*s).Parked, "a failed VM is not parked")
	assert.Zero(t, w.count("stopped"))

	w.Deallocate(0, []int32{2}, noCause)
	w.until(120 * s)
	assert.Equal(t, "3: 0 1 2-", w.state())
}

func TestTheLatestCallDecidesAVMsPower(t *testing.T) {
	w := parking(t)
	w.Deallocate(0, []int32{0, 1}, noCause)
	w.until(10 * s)
	w.Start(0, []int32{0}, noCause)
	w.delete(1)
	w.until(70 * s)
	assert.Equal(t, "2: 0 2-", w.state())
	assert.EqualValues(t, 1, w.history.StateAt(0, 70*s).Parked)
}
