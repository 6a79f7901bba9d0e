// Package diff holds a run of real code against our model of the scenario's release.
package diff

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/realcode/plug"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Run returns where the model parts from a run of real code, or nil if it need not.
func Run(s *scenarios.Scenario, theirs *history.History) (*Parting, error) {
	if theirs.RealCode == history.RealAutoscaler {
		closest, err := follow(s, theirs, check.Judge(s, theirs).Violations)
		return closest.parting, err
	}
	ours, err := plug.RunModel(s)
	if err != nil {
		return nil, err
	}
	return firstParting(actsOf(theirs), actsOf(ours), ours.End), nil
}

// Describe tells of the parting, with those names for the real code and the release.
func (p *Parting) Describe(code, release string) string {
	alike := prose.Count(p.alike, "step")
	if p.onVerdict {
		alike = "all writes"
	}
	return fmt.Sprintf("the %s and the model of %s part at %s, on %s, after %s alike:\n  %s: %s\n  %-*s %s",
		code, release, prose.Clock(p.at), p.subject, alike, code, p.got, len(code)+1, "model:", p.want)
}
