package simtest

import (
	"errors"

	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/model/history"
)

// Recording returns the run as a JSON file for "simrun conform", which holds our model of the
// scenario's release against it. Only a run of plugged-in code is evidence, so any other fails.
func (r *Result) Recording() ([]byte, error) {
	if r.history.RealCode == history.NoRealCode {
		return nil, errors.New("this is a run of the model; record one of WithProvider or WithAutoscaler")
	}
	return recording.Encode(r.Scenario, r.history)
}
