package simtest

import (
	"github.com/azscalesim/azscalesim/plots"
)

// Plot draws the run, as simrun run --plot does. The format is "svg" or "png".
func (r *Result) Plot(format string) ([]byte, error) {
	return plots.Timeline(r.Scenario, r.history, r.verdict).Encode("plot." + format)
}
