// Package recording is the format of a loop recording: one closed-loop run of
// the real autoscaler. It turns a recording's world into a scenario.
package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/azscalesim/azscalesim/internal/verdict/observed"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Loop is a loop recording.
type Loop struct {
	Release string `json:"release"`
	Name    string `json:"name"`
	About   string `json:"about"`
	// A recording has either a World, or a Source in the format of a scenario.
	World  *World          `json:"world,omitempty"`
	Source json.RawMessage `json:"scenario,omitempty"`
	// AsWritten says that Source needs none of the rules that older recordings leave unstated, and
	// that the run went on after a crash.
	AsWritten bool `json:"asWritten,omitempty"`
	// Cause is what truly went wrong, where there is a log of the run.
	Cause json.RawMessage `json:"cause,omitempty"`
	// Runs is how often the case ran, and Unstable what was left out because it varied.
	Runs     int      `json:"runs"`
	Unstable []string `json:"unstable"`
	observed.Run

	scenario *scenarios.Scenario
}

// Decode reads a loop recording. A field that it does not know is an error,
// since a replay would leave it out.
func Decode(data []byte) (*Loop, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var r Loop
	err := decoder.Decode(&r)
	switch {
	case err != nil:
		return nil, fmt.Errorf("loop recording: %w", err)
	case len(r.Samples) == 0 || r.Source == nil && (r.World == nil || len(r.World.Pools) == 0):
		return nil, errors.New("a loop recording needs pools and samples")
	case r.Source == nil:
		r.scenario = r.World.scenario(r.Release)
	default:
		if r.scenario, err = scenarios.Parse("its scenario", r.Source); err != nil {
			return nil, err
		}
	}
	s := r.scenario
	s.Name, s.About = r.Name, r.About
	if r.AsWritten {
		return &r, nil
	}
	// The recorded autoscaler ran with no probe and no lease, and a burst of pods woke it once.
	s.Autoscaler.LivenessProbe, s.Kubernetes.WakeUps = false, scenarios.Merged
	s.Azure.SpotSharesQuota = true // its Azure had one quota
	for i := range s.Events {
		s.Events[i].SamePod = s.Events[i].Do == scenarios.DoRestart
	}
	return &r, nil
}

// Encode writes a run of real code as a recording.
func Encode(s *scenarios.Scenario, h *history.History) ([]byte, error) {
	s = s.Clone()
	s.Azure.Client = scenarios.SDK // real code has no other
	s.Expect, s.Variants, s.Imported = nil, nil, nil
	data, err := json.MarshalIndent(Loop{
		Release: s.Autoscaler.Release, Name: s.Name, About: s.About, Source: s.JSON(), AsWritten: true,
		Runs: 1, Unstable: []string{}, Run: observed.Of(h),
	}, "", " ")
	return append(data, '\n'), err
}

// Scenario returns the scenario that has the recording's world.
func (r *Loop) Scenario() *scenarios.Scenario { return r.scenario.Clone() }
