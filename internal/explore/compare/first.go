package compare

import (
	"context"
	"slices"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// FirstCure returns the cure that [Run] would advise first, and spares the work for the others. If there is
// none, it may return advice that could not be tested.
func FirstCure(ctx context.Context, s *scenarios.Scenario) (cure *Cure, untested string, err error) {
	own, err := s.Autoscaler.Build()
	if err != nil {
		return nil, "", err
	}
	t := &Table{Scenario: s, Settings: []Setting{nil}, firstOnly: true}
	if t.Releases, err = inOrder(nil, own, release.Provider(s.Autoscaler.Provider)); err != nil {
		return nil, "", err
	}
	t.Releases = slices.DeleteFunc(t.Releases, func(r *release.Release) bool { return release.Compare(r, own) <= 0 })
	if t.Given, err = runRow(s, own, nil); err != nil {
		return nil, "", err
	}
	if t.curable() {
		if t.Rows, err = t.grid(ctx, t.Releases, t.Settings); err != nil {
			return nil, "", err
		}
	}
	if t.Advice, err = t.advise(ctx, own); err != nil {
		return nil, "", err
	}
	if len(t.Advice.Cures) == 0 {
		return nil, t.untestedRemedy(), nil
	}
	return &t.Advice.Cures[0], "", nil
}

// done reports whether the adviser has all the cures that were asked for.
func (a *adviser) done() bool { return a.firstOnly && len(a.advice.Cures) > 0 }
