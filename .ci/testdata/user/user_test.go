// Package user stands for someone else's module, which imports simtest.
package user

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

func TestStrictUpdatesKeepTheSizeAboveMin(t *testing.T) {
	worlds := simtest.Scenarios(simtest.Set("autoscaler.config.strictCacheUpdates", "true"), simtest.Faults("deleteInstances"))
	rapid.Check(t, func(t *rapid.T) {
		simtest.Run(t, worlds.Draw(t, "scenario")).Holds(t, scenarios.SizeNotBelowMin)
	})
}

func TestTheIncidentReplays(t *testing.T) {
	s, err := scenarios.Builtin("size-drift")
	if err != nil {
		t.Fatal(err)
	}
	simtest.Run(t, s).Breaks(t, scenarios.ScaleUpNeverShrinks)
}
