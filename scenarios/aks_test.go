package scenarios

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKSReservesPartOfAVMSize(t *testing.T) {
	const mi = 1 << 20
	for pool, want := range map[string][]int64{
		"vmSize: Standard_D2s_v3, maxPods: 30":  {1900, (8192 - 650 - 100) * mi},
		"vmSize: Standard_D2s_v3":               {1900, (8192 - 2048 - 100) * mi},
		"vmSize: Standard_D4s_v3":               {3860, (16384 - 2250 - 100) * mi},
		"vmSize: Standard_D64s_v3":              {63260, (262144 - 2250 - 100) * mi},
		"vmSize: Standard_D4s_v3, cpu: 3500m":   {3500, (16384 - 2250 - 100) * mi},
		"cpu: 4, memory: 16Gi, spot: true":      {4000, 16384 * mi},
		"vmSize: Standard_D4s_v3, memory: 16Gi": {3860, 16384 * mi},
	} {
		s := parse(t, "{duration: 1h, autoscaler: {release: aks-1.33}, pools: [{max: 1, "+pool+"}]}")
		assert.Equal(t, want, []int64{int64(s.Pools[0].CPU), int64(s.Pools[0].Memory)}, pool)
		requireRoundTrip(t, s)
	}
	own := parse(t, "{duration: 1h, pools: [{max: 1, vmSize: Standard_D4s_v3}]}")
	s, err := own.With(Change{"autoscaler.managed", "true"})
	require.NoError(t, err)
	assert.EqualValues(t, 3860, s.Pools[0].CPU)
}

func TestWhatAKSDoesNotOfferIsRefused(t *testing.T) {
	const aks, pool = "autoscaler: {release: aks-1.33}\n", "pools: [{max: 3}]\n"
	const edits = "events: [{at: 2m, do: setBounds, min: 3}, {at: 1m, do: setBounds, max: 2}]"
	for text, want := range map[string]string{
		"pools: [{max: 3, scaleDownMode: deallocate}]":                   "only AKS's fork can deallocate",
		aks + "pools: [{max: 3, spot: true, scaleDownMode: Deallocate}]": "for a Spot pool",
		aks + "pools: [{max: 3, type: VirtualMachines}]":                 "type VirtualMachines are not modelled",
		pool + "autoscaler: {provider: VirtualMachines}":                 "type VirtualMachines are not modelled",
		pool + "autoscaler: {release: aks-1.33, managed: false}":         "give release 1.33.5",
		pool + "autoscaler: {release: aks-1.12}":                         "unknown AKS version",
		pool + "events: [{at: 1m, do: setBounds}]":                       "takes min, max or both",
		pool + edits: "leaves min 3 above max 2",
		pool + "events: [{at: 1m, do: upgrade, surge: 0}]":    "above 0",
		pool + "events: [{at: 1m, do: upgrade, surge: 120%}]": "past the limit of 100",
	} {
		_, err := Parse("", []byte("duration: 1h\n"+text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestSurge(t *testing.T) {
	assert.Equal(t, []int{1, 2, 2, 5, 0}, []int{
		Surge{}.Of(5), Surge{}.Of(11), Surge{33, true}.Of(5), Surge{Amount: 9}.Of(5), Surge{}.Of(0),
	})
}
