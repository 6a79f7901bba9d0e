package replay_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/scenarios"
)

var managedWorlds = flag.Int("managed", 20, "how many worlds of each AKS version the snapshots must agree in")

func TestSnapshotsAgreeOnAKS(t *testing.T) {
	for _, name := range []string{"aks-1.30", "aks-1.33", "aks-1.35"} {
		space, err := generate.NewSpace(nil, scenarios.Change{Path: "autoscaler.release", Value: name})
		require.NoError(t, err)
		for run := range *managedWorlds {
			s := space.Scenario(1, run)
			requireSnapshotsAgree(t, s, string(s.YAML()))
		}
	}
}
