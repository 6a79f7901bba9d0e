package replay

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// maxMemory is the most that a run may keep, by the history's estimate. It leaves room
// within 1 GB for the verdict, the outputs and the garbage collector.
const maxMemory = 400_000_000

func startingVMs(s *scenarios.Scenario) (n int) {
	for i := range s.Pools {
		n += s.Pools[i].VMs + s.Pools[i].FailedVMs
	}
	return n
}

// tooLarge is the error for a run that the limit has cut short.
func tooLarge(s *scenarios.Scenario, h *history.History) error {
	remedies := "end a lasting fault with until, or use fewer pools or VMs"
	if h.Tracing {
		remedies = "leave out the trace, " + remedies
	}
	return fmt.Errorf("the run's history passes the limit of %d MB at %s of %s; set a shorter duration than that, %s",
		maxMemory/1_000_000, prose.Clock(h.End), prose.Clock(s.Duration), remedies)
}
