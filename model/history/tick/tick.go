// Package tick fixes the order in which the parts of a run act. It is the order
// under which the loop recordings were made: the world changes on whole
// seconds, and the autoscaler acts in between.
package tick

import (
	"time"

	"github.com/azscalesim/azscalesim/sim"
)

// The phases of one instant.
const (
	World     sim.Phase = iota // Azure and node changes that are due
	Input                      // the scenario's events
	Scheduler                  // the scheduler places pods
	Startup                    // the autoscaler's process starts, renews its lease and is probed
	Refresh                    // the background refresh of instance lists
	Watcher                    // operations report their result to the provider
	Actuator                   // drains and deletions
	Loop                       // the main loop
	Last                       // the scheduler's second pass
)

// Floor returns the start of the second that holds the instant.
func Floor(at time.Duration) time.Duration { return at - at%time.Second }

// End returns the last instant of the second that holds the instant.
func End(at time.Duration) time.Duration { return Floor(at) + time.Second - 1 }

// After returns when a change of the world that begins now and takes d is due:
// on a whole second, counted from the start of this one, and never before now.
func After(now, d time.Duration) time.Duration {
	return max(now, Floor(Floor(now)+d))
}
