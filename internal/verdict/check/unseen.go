package check

import (
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// markUnseen marks the harms of an imported scenario that come after its replay departs from the log.
func markUnseen(s *scenarios.Scenario, harms []Harm) []Harm {
	log := s.Log()
	if log == nil || log.Difference == "" || len(harms) == 0 || log.Checksum != s.Checksum() {
		return harms
	}
	for i := range harms {
		switch h := &harms[i]; {
		case h.At >= log.Departs:
			h.NotInLog, h.Message = true, h.Message+" (not seen in the log)"
		case h.Until > log.Departs:
			h.Message += " (not seen in the log after " + prose.Clock(log.Departs) + ")"
		}
	}
	return harms
}
