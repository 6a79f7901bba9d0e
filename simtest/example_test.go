package simtest_test

import (
	"fmt"

	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

// With strictCacheUpdates, no fault of a delete takes the believed size below min.
func Example() {
	worlds := simtest.Scenarios(
		simtest.Releases("1.31.5", "1.36.1"),
		simtest.Set("autoscaler.config.strictCacheUpdates", "true"),
		simtest.Faults("deleteInstances"),
	)
	rapid.Check(t, func(t *rapid.T) {
		s := worlds.Draw(t, "scenario")
		simtest.Run(t, s).Holds(t, scenarios.SizeNotBelowMin)
	})
	// Output:
}

// Evictions alone never make a scale-up shrink a Spot pool.
func ExamplePools() {
	spot := rapid.Map(simtest.Pool("spot"), func(p scenarios.Pool) scenarios.Pool {
		p.Spot = true
		return p
	})
	worlds := simtest.Scenarios(simtest.Pools(spot), simtest.Faults(), simtest.Without("setCapacity"),
		simtest.Set("azure", "{client: sdk}"))
	rapid.Check(t, func(t *rapid.T) {
		simtest.Run(t, worlds.Draw(t, "scenario")).Holds(t, scenarios.ScaleUpNeverShrinks)
	})
	// Output:
}

func ExampleRun() {
	s, _ := scenarios.Builtin("size-drift")
	result := simtest.Run(t, s)
	result.Breaks(t, scenarios.ScaleUpNeverShrinks)
	fmt.Println(result.Score(scenarios.VMsLostToAutoscaler), "busy VMs were removed")
	// Output: 33 busy VMs were removed
}
