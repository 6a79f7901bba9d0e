package provider

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

// scaleUpNeverShrinks is the property. Give it your own provider.
func scaleUpNeverShrinks(provider simtest.RunOption) func(*rapid.T) {
	worlds := simtest.Scenarios(simtest.Releases("1.28.6"), simtest.Faults("deleteInstances"),
		// The mend trusts the capacity that it reads, so nothing else may change that or leave VMs out of it.
		simtest.Without("setCapacity"), simtest.Set("azure.survivorsCount", "true"))
	return func(t *rapid.T) {
		s := worlds.Draw(t, "scenario")
		simtest.Run(t, s, provider).Holds(t, scenarios.ScaleUpNeverShrinks)
	}
}

func TestMendedProviderNeverShrinks(t *testing.T) {
	rapid.Check(t, scaleUpNeverShrinks(simtest.WithProvider(t, startMended)))
}

// Run this with -v to read what the failure would say.
func TestFlawedProviderShrinks(t *testing.T) {
	failing := &expectFailure{T: t}
	rapid.Check(failing, scaleUpNeverShrinks(simtest.WithProvider(t, startFlawed)))
	said := failing.log.String()
	t.Log(said)
	require.Contains(t, said, "scale-up-never-shrinks is broken")

	// The scenario that it printed is a regression test, which the mend passes.
	_, yaml, _ := strings.Cut(said, "scenario.yaml:\n")
	yaml, _, _ = strings.Cut(yaml, "\nand run:")
	s, err := scenarios.Parse("", []byte(yaml))
	require.NoError(t, err)
	simtest.Run(t, s, simtest.WithProvider(t, startFlawed)).Breaks(t, scenarios.ScaleUpNeverShrinks)
	simtest.Run(t, s, simtest.WithProvider(t, startMended)).Holds(t, scenarios.ScaleUpNeverShrinks)
}

// expectFailure keeps what rapid says, in place of failing the test.
type expectFailure struct {
	*testing.T
	log strings.Builder
}

func (e *expectFailure) Logf(format string, args ...any)   { fmt.Fprintf(&e.log, format+"\n", args...) }
func (e *expectFailure) Errorf(format string, args ...any) { e.Logf(format, args...) }
func (e *expectFailure) Fatalf(format string, args ...any) { e.Logf(format, args...) }

// TestMain makes the properties repeat. It leaves shrinking to Holds, which needs
// far fewer replays than rapid does.
func TestMain(m *testing.M) {
	if os.Getenv("RAPID_SEED") == "" && os.Getenv("RAPID_CHECKS") == "" {
		_ = flag.Set("rapid.seed", "1")
	}
	_ = flag.Set("rapid.shrinktime", "0s")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}
