// Package audit tries every known hazard on one cluster, and says which can hit it. Given
// a baseline too, it says what got worse.
package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Audit is the hazards of a cluster.
type Audit struct {
	Scenario *scenarios.Scenario
	// Hazards has those that it is exposed to first, the worst and likeliest at the top.
	Hazards []*Hazard
	// Runs counts the simulations. Untried says in a sentence each which could not be made.
	Runs    int
	Untried []string

	// Baseline is nil unless one was given. Regressions and Improvements are then how the scenario differs from it.
	Baseline                  *Audit
	Regressions, Improvements []Difference
	// Unproven got worse only if Azure behaves as nobody has reported. They do not fail the gate.
	Unproven []Difference

	// Args are the words that name the scenario on the command line, for the caller to set.
	Args []string
}

// Hazard is a built-in scenario, or any other cause of harm that the cluster's own demand brought out.
type Hazard struct {
	Name  string
	About string
	// Needs is what has to go wrong for it.
	Needs      string
	Likelihood Likelihood
	// Scenario shows the worst of it on this cluster. It is nil, as all below is empty, unless the cluster is exposed.
	Scenario *scenarios.Scenario
	// When is the clause that tells that scenario from others, and Pool the one in which the trouble lies, if any.
	When, Pool string
	// SameAs is an earlier hazard that comes to the same trouble here, in the same way.
	SameAs *Hazard
	// Cure is the first change that held when it was tested. Without one, Advice may have what could not be.
	Cure   *compare.Cure
	Advice string

	// assumed says that it needs a behaviour of Azure that nobody has reported.
	assumed bool
	// tallies has the gravest kind first.
	tallies []tally
	// shown has the troubles of Scenario that are this hazard's.
	shown []trouble
	// known is nil if it is no built-in's. It may then have shown among the runs of the built-in from.
	known, from *known
}

// Exposed reports whether any run showed the hazard.
func (h *Hazard) Exposed() bool { return h.Scenario != nil }

// Harm says in a clause how much harm it did at worst, and Message also why.
func (h *Hazard) Harm() string    { return h.shown[0].brief }
func (h *Hazard) Message() string { return h.shown[0].message }

// LosesVMs reports whether the autoscaler removed busy VMs in it.
func (h *Hazard) LosesVMs() bool { return h.shown[0].kind == kind(check.BusyVMsLost) }

// Violates reports whether an invariant broke in it.
func (h *Hazard) Violates() bool {
	return slices.ContainsFunc(h.shown, func(t trouble) bool { return t.isViolation })
}

// Progress counts the steps of an audit, for another goroutine to show.
type Progress struct{ Done, Total atomic.Int64 }

// Run audits a scenario, and tests a cure for each hazard that it is exposed to.
func Run(ctx context.Context, s *scenarios.Scenario, progress *Progress) (*Audit, error) {
	a, err := Expose(ctx, s, progress)
	if err != nil {
		return nil, err
	}
	distinct := a.Distinct()
	progress.Total.Add(int64(len(distinct)))
	_, err = parallel.Map(ctx, len(distinct), func(i int) (struct{}, error) {
		defer progress.Done.Add(1)
		return struct{}{}, distinct[i].findCure(ctx)
	})
	for _, h := range a.Hazards {
		if h.SameAs != nil {
			h.Cure, h.Advice = h.SameAs.Cure, h.SameAs.Advice
		}
	}
	return a, err
}

// Expose is [Run] without the cures.
func Expose(ctx context.Context, s *scenarios.Scenario, progress *Progress) (*Audit, error) {
	return newSide(s, nil).audit(ctx, progress)
}

func (h *Hazard) findCure(ctx context.Context) (err error) {
	h.Cure, h.Advice, err = compare.FirstCure(ctx, h.Scenario)
	return err
}

// Hazard returns the one of that name, or nil.
func (a *Audit) Hazard(name string) *Hazard {
	if i := slices.IndexFunc(a.Hazards, func(h *Hazard) bool { return strings.EqualFold(h.Name, name) }); i >= 0 {
		return a.Hazards[i]
	}
	return nil
}

// rank sorts the hazards, and finds those that are the same here.
func (a *Audit) rank() {
	slices.SortStableFunc(a.Hazards, func(x, y *Hazard) int {
		if !x.Exposed() || !y.Exposed() {
			return compareBools(!x.Exposed(), !y.Exposed())
		}
		return cmp.Or(
			compareBools(x.Likelihood == Rare, y.Likelihood == Rare),
			cmp.Compare(x.shown[0].kind.rank(), y.shown[0].kind.rank()),
			cmp.Compare(y.Likelihood.discount(y.shown[0].amount), x.Likelihood.discount(x.shown[0].amount)),
			cmp.Compare(len(x.Name), len(y.Name))) // a family's first has the shortest name
	})
	for i, h := range a.Hazards {
		h.SameAs = nil
		for _, first := range a.Hazards[:i] {
			if h.Exposed() && first.SameAs == nil && first.shown[0].like(h.shown[0]) {
				h.SameAs = first
				break
			}
		}
	}
}

// compareBools puts false first.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
