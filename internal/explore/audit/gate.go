package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Difference is one way in which a scenario fares worse than its baseline, or better.
type Difference struct {
	// Name is that of the hazard.
	Name    string
	Message string
}

// noLongerFits is the name of a Difference in the demand that a cluster can serve.
const noLongerFits = "demand-fits"

// Gate audits a scenario and its baseline under the same demand and faults.
func Gate(ctx context.Context, s, baseline *scenarios.Scenario, progress *Progress) (*Audit, error) {
	after, before := newSide(s, baseline), newSide(baseline, s)
	a, err := after.against(ctx, before, true, fullDepth, progress)
	if err != nil {
		return nil, err
	}
	a.Regressions = slices.Insert(a.Regressions, 0, unserved(after.given, before.given)...)
	for _, d := range unserved(before.given, after.given) {
		a.Improvements = append(a.Improvements, Difference{d.Name, "in the baseline alone, " + d.Message})
	}
	return a, ctx.Err()
}

// against compares the hazards of two sides. What got better takes more runs, and so is optional.
func (d *side) against(ctx context.Context, before *side, better bool, deep depth, progress *Progress) (*Audit, error) {
	a, err := d.audit(ctx, progress)
	if err != nil {
		return nil, err
	}
	if a.Baseline, err = before.audit(ctx, progress); err != nil {
		return nil, err
	}
	// Most hazards need a certain timing. One that only one side has met is tried at many more on both.
	doubtful := worse(a, a.Baseline)
	if better {
		doubtful = append(doubtful, worse(a.Baseline, a)...)
	}
	if len(doubtful) > 0 {
		err := errors.Join(a.retry(ctx, d, doubtful, deep, progress),
			a.Baseline.retry(ctx, before, doubtful, deep, progress))
		if err != nil {
			return nil, err
		}
	}
	a.Regressions, a.Improvements = []Difference{}, []Difference{}
	for _, c := range distinct(worse(a, a.Baseline)) {
		if d := (Difference{c.more.Name, c.regression()}); c.more.assumed {
			a.Unproven = append(a.Unproven, d)
		} else {
			a.Regressions = append(a.Regressions, d)
		}
	}
	if better {
		for _, c := range distinct(worse(a.Baseline, a)) {
			a.Improvements = append(a.Improvements, Difference{c.more.Name, c.improvement()})
		}
	}
	return a, nil
}

// retry replaces the doubtful hazards with the results of a deeper search for them.
func (a *Audit) retry(ctx context.Context, d *side, doubtful []change, deep depth, progress *Progress) error {
	again := func(name string) bool {
		return slices.ContainsFunc(doubtful, func(c change) bool { return c.more.Name == name })
	}
	var hazards []*known
	for _, h := range a.Hazards {
		source := slices.ContainsFunc(doubtful, func(c change) bool { return c.more.from == h.known })
		// Those that need no fault go along, or what they show in the swings would pass for something new.
		if h.known != nil && (again(h.Name) || source || len(h.known.needs.faults) == 0 && h.Exposed()) {
			hazards = append(hazards, h.known)
		}
	}
	deeper, err := d.try(ctx, hazards, deep, progress)
	if err != nil {
		return err
	}
	a.Runs += deeper.Runs
	for _, h := range deeper.Hazards {
		if i := slices.IndexFunc(a.Hazards, func(o *Hazard) bool { return o.Name == h.Name }); i >= 0 && again(h.Name) {
			a.Hazards[i] = h
		} else if again(h.Name) {
			a.Hazards = append(a.Hazards, h)
		}
	}
	a.rank()
	return nil
}

// change is a hazard that is clearly worse on one side.
type change struct {
	more *Hazard
	// tally is its gravest. other is the same on the other side, or nil.
	tally, other *tally
	// oftener says that the worst is much the same on both sides, but not the sum.
	oftener bool
}

// worse returns the hazards of a that b is not exposed to, or that do clearly less harm in b.
func worse(a, b *Audit) (changes []change) {
	for _, h := range a.Hazards {
		if !h.Exposed() {
			continue
		}
		// Under another name it is no new hazard, if it is as likely there.
		var others []tally
		for _, o := range b.Hazards {
			alike := o.Exposed() && o.shown[0].cause == h.shown[0].cause && o.Likelihood <= h.Likelihood
			if o.Name == h.Name || alike && (o.known == nil || h.known == nil) {
				others = append(others, o.tallies...)
			}
		}
		slices.SortStableFunc(others, graverTallyFirst)
		if c, ok := exceeds(h, others); ok {
			changes = append(changes, c)
		}
	}
	return changes
}

// distinct keeps the first of the changes whose hazards are the same.
func distinct(changes []change) []change {
	seen := map[*Hazard]bool{}
	return slices.DeleteFunc(changes, func(c change) (again bool) {
		first := cmp.Or(c.more.SameAs, c.more)
		again, seen[first] = seen[first], seen[first] || !c.more.assumed
		return again
	})
}

// exceeds compares the gravest kind of trouble that either side has.
func exceeds(h *Hazard, others []tally) (change, bool) {
	c := change{more: h, tally: &h.tallies[0]}
	if len(others) == 0 {
		return c, true
	}
	c.other = &others[0]
	rank := c.tally.kind.rank()
	if rank != c.other.kind.rank() || rank == len(measures) {
		return c, rank < c.other.kind.rank()
	}
	// The faults of a rare hazard strike again and again, so that its worst run is much a matter of luck.
	margin := measures[rank].margin
	if h.Likelihood != Rare && 2*c.tally.amount > 3*c.other.amount+2*margin {
		return c, true
	}
	c.oftener = true
	return c, c.tally.total > 2*c.other.total+10*(margin+1)
}

func (c change) regression() string {
	switch {
	case c.other == nil:
		return fmt.Sprintf("new hazard %s: %s. Needs: %s", c.more.Name, c.tally.message, c.more.Needs)
	case c.oftener:
		return fmt.Sprintf("more harm from %s: %s, against %s in the baseline. At worst %s. Needs: %s",
			c.more.Name, c.tally.spread(), c.other.spread(), c.tally.brief, c.more.Needs)
	}
	return fmt.Sprintf("more harm from %s: %s; in the baseline %s. Needs: %s",
		c.more.Name, c.tally.brief, c.other.brief, c.more.Needs)
}

func (c change) improvement() string {
	switch {
	case c.other == nil:
		return fmt.Sprintf("no longer exposed to %s; in the baseline %s", c.more.Name, c.tally.brief)
	case c.oftener:
		return fmt.Sprintf("less harm from %s: %s, against %s in the baseline",
			c.more.Name, c.other.spread(), c.tally.spread())
	}
	return fmt.Sprintf("less harm from %s: %s; in the baseline %s", c.more.Name, c.other.brief, c.tally.brief)
}

func (t *tally) spread() string {
	return measures[t.kind.rank()].words(t.total) + " in " + prose.Count(t.runs, "run")
}

// unserved finds the demand that the other scenario serves and this one does not. It asks each of the
// other's pools for half of what it can hold, since a scenario need not know the cluster's real peak.
func unserved(s, other *scenarios.Scenario) (found []Difference) {
	for i := range other.Pools {
		p, name := &other.Pools[i], other.Pools[i].Name
		smallest := p.CPU
		if twin := twinOf(other, i, s); twin != nil {
			name, smallest = twin.Name, min(smallest, twin.CPU)
		}
		// Five such pods fill most of a node, also where the template has a little less.
		perPod := max(1, smallest*19/100)
		cpu := scenarios.MilliCPU(max(p.Max/2, min(p.VMs, p.Max))) * (p.CPU * 19 / 20 / perPod) * perPod
		served, _, err1 := trial.Once(stress.Fill(p.Name, cpu, perPod).On(other))
		fill := stress.Fill(name, cpu, perPod)
		now, _, err2 := trial.Once(fill.On(s))
		if err1 != nil || err2 != nil || now.Amount(check.PodsWaited) == 0 {
			continue
		}
		if gravity, _ := now.WorseThan(served); gravity >= trial.Slower {
			waited := now.Harms[slices.IndexFunc(now.Harms, func(h check.Harm) bool {
				return h.Kind == check.PodsWaited
			})]
			found = append(found, Difference{
				noLongerFits, fmt.Sprintf("demand does not fit %s: %s", fill.When, waited.Message),
			})
		}
	}
	return found
}
