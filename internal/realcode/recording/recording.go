// Package recording is the format of a loop recording: one closed-loop run of
// the real autoscaler. It turns a recording's world into a scenario.
package recording

import "github.com/azscalesim/azscalesim/internal/verdict/observed"

// Loop is a loop recording.
type Loop struct {
	Release string `json:"release"`
	Name    string `json:"name"`
	About   string `json:"about"`
	World   World  `json:"world"`
	// Runs is how often the case ran, and Unstable what was left out because it varied.
	Runs     int      `json:"runs"`
	Unstable []string `json:"unstable"`
	observed.Run
}
