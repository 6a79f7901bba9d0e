package compare

import (
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// target returns the harm that a cure must cut. Where an invariant broke, harm to the bill alone is not it.
func (t *Table) target() (check.Harm, bool) {
	harms := t.Given.Avoidable()
	if len(harms) == 0 || harms[0].CostsOnly() && len(t.Given.Violations) > 0 {
		return check.Harm{}, false
	}
	return harms[0], true
}

// helps reports whether a row breaks no invariant, and has at most half of the target harm.
// A change that lifts only the invariant's bound, or stops only the crash, does not.
func (a *adviser) helps(row *Row) bool {
	if len(row.Violations) > 0 {
		return false
	}
	target, ok := a.target()
	if !ok || row.Amount(target.Kind) == 0 {
		return true
	}
	before, after, err := a.sideBySide(row)
	return err == nil && 2*after.Amount(target.Kind) <= before.Amount(target.Kind)
}

// meetsTheFaults reports whether the change was tested by all the faults that the scenario was.
// A second pool may keep clear of another pool's fault: that is what it is for. So may Delete mode of a failed start.
func (a *adviser) meetsTheFaults(row *Row) bool {
	ofAllPools := func(f scenarios.Fault) bool { return f.Pool == "" }
	if len(row.asked.Pools) > len(a.Scenario.Pools) && !slices.ContainsFunc(a.Scenario.Faults, ofAllPools) {
		return true
	}
	missed := func(name string) bool {
		return !slices.Contains(a.Given.UnfiredFaults, name) && (!a.stopsParking(row) || !ofParking(a.Scenario, name))
	}
	return !slices.ContainsFunc(row.UnfiredFaults, missed)
}

// sideBySide returns the scenario without and with a row's change, run for the same time.
func (a *adviser) sideBySide(row *Row) (before, after *trial.Trial, err error) {
	duration := max(a.Given.Scenario.Duration, row.Scenario.Duration)
	if before, err = a.Given.For(duration); err != nil {
		return nil, nil, err
	}
	after, err = row.For(duration)
	return before, after, err
}

// lessHarm reports whether one remedy more was worth it.
func lessHarm(after, before *trial.Trial) bool {
	gravity, _ := before.WorseThan(after)
	return gravity > trial.NotWorse || len(before.Violations) > len(after.Violations)
}

// attack puts the stresses on a change that helps, and returns the gravest way in which it fails.
func (a *adviser) attack(row *Row, stresses []stress.Stress) (Rejection, bool) {
	worst, at := a.movesTheHarm(row), -1
	for i, x := range stresses {
		if worst.gravity == trial.LosesVMs {
			break
		}
		if x.Kind == stress.Hazard && (a.isUpgrade(row) || a.stopsParking(row)) {
			continue
		}
		if f := a.under(x, row); f.gravity > worst.gravity {
			worst, at = f, i
		}
	}
	if at >= a.failed {
		a.stresses[at], a.stresses[a.failed] = a.stresses[a.failed], a.stresses[at]
		a.failed++
	}
	if worst.gravity == trial.NotWorse {
		return Rejection{}, false
	}
	return Rejection{Change: a.name(row), Reason: worst.reason, Scenario: string(worst.scenario.YAML())}, true
}

// isUpgrade is for a change that users must make sooner or later. A known hazard that it
// brings is no reason against it, but is named with it.
func (a *adviser) isUpgrade(row *Row) bool { return len(row.Set) == 0 && byRelease(*row, a.Given) > 0 }

// newHazard returns how a known fault costs VMs after an upgrade, if it costs more than before.
func (a *adviser) newHazard(row *Row) string {
	for _, x := range a.stresses {
		if x.Kind != stress.Hazard {
			continue
		}
		if f := a.under(x, row); f.gravity > trial.NotWorse {
			return f.reason
		}
	}
	return ""
}

// shrinksEasily reports whether a scale-up removes VMs under a stress, with no need of a narrow window.
func shrinksEasily(x stress.Stress, s *scenarios.Scenario) bool {
	t, h, err := trial.Once(x.On(s))
	wideOpen := func(next stress.Stress) bool { return !next.Narrow && shrinksEasily(next, s) }
	return err == nil && (t.Broke(scenarios.ScaleUpNeverShrinks) || slices.ContainsFunc(x.Aim(h), wideOpen))
}

// remainingWindow returns how the scenario's own faults can still make a scale-up remove VMs after an upgrade.
func (a *adviser) remainingWindow(row *Row) string {
	for _, x := range a.stresses {
		if x.Kind != stress.Trigger {
			continue
		}
		_, h, err := trial.Once(x.On(row.Scenario))
		if err != nil {
			continue
		}
		for _, next := range x.Aim(h) {
			if t, _, err := trial.Once(next.On(row.Scenario)); err == nil && t.Broke(scenarios.ScaleUpNeverShrinks) {
				return next.When + ": " + t.Worst
			}
		}
	}
	return ""
}

// failure is how a change fares worse than none, or no better.
type failure struct {
	gravity  trial.Gravity
	reason   string
	scenario *scenarios.Scenario
}

// movesTheHarm is for the scenario itself: a change may leave a lesser harm, but none that is graver or has no end.
func (a *adviser) movesTheHarm(row *Row) failure {
	before, after, err := a.sideBySide(row)
	if err != nil {
		return failure{}
	}
	gravity, what := after.WorseThan(before)
	if gravity == trial.NotWorse && after.Unsettled && !before.Unsettled && after.Bad() {
		gravity, what = trial.Slower, after.Worst
	}
	return failure{gravity, "it only moves the harm: " + what, after.Scenario}
}

// under runs one stress with the change, and if anything goes wrong, without it.
func (a *adviser) under(x stress.Stress, row *Row) failure {
	// Both sides get the time and the faults that the change needed to be tested.
	unchanged := *a.Scenario
	unchanged.Faults, unchanged.Duration = row.Scenario.Faults, max(row.Scenario.Duration, a.Given.Scenario.Duration)
	changed := *row.Scenario
	changed.Duration = unchanged.Duration

	after, h, err := trial.Once(x.On(&changed))
	if err != nil {
		return failure{} // the stress does not fit this cluster's limits
	}
	var aimed failure
	for _, next := range x.Aim(h) {
		// Nearly every release has a narrow window. That is no reason against a change that merely lets
		// nodes go, or against an upgrade that closes a wide one: remainingWindow names it instead.
		if next.Narrow && (x.Kind == stress.Hazard || a.isUpgrade(row) && shrinksEasily(x, &unchanged)) {
			continue
		}
		if f := a.under(next, row); f.gravity > aimed.gravity {
			aimed = f
		}
	}
	if !after.Bad() {
		return aimed
	}
	before, _, err := trial.Once(x.On(&unchanged))
	if err != nil {
		return aimed
	}
	gravity, what := after.WorseThan(before)
	switch {
	case x.Kind == stress.Hazard && gravity < trial.LosesVMs:
		return aimed
	case gravity == trial.NotWorse, x.Kind == stress.Trigger && gravity == trial.Costlier: // a fault without end has its cost on any release
		gravity, what = a.recurs(x, before, after)
	case x.Kind >= stress.Swing && noWorseThanDefaults(x, unchanged, after):
		return aimed
	}
	if aimed.gravity >= gravity {
		return aimed
	}
	return failure{gravity, x.When + ": " + what, after.Scenario}
}

// noWorseThanDefaults keeps a change from the blame for a fault that every cluster has, and from which
// the user's own settings happened to shield this one: if they keep it from scaling down, say.
func noWorseThanDefaults(x stress.Stress, s scenarios.Scenario, after *trial.Trial) bool {
	s.Autoscaler.Flags, s.Autoscaler.Config = nil, nil
	stock, _, err := trial.Once(x.On(&s))
	if err != nil {
		return false
	}
	gravity, _ := after.WorseThan(stock)
	return gravity == trial.NotWorse
}

// recurs reports whether what the change is meant to cure comes back under a stress.
func (a *adviser) recurs(x stress.Stress, before, after *trial.Trial) (trial.Gravity, string) {
	for _, f := range after.Findings {
		same := func(o trial.Finding) bool { return o.Invariant == f.Invariant && o.Cause == f.Cause }
		// Pods must wait where a fault that was over in the scenario lasts for good.
		unfair := f.Invariant == scenarios.PodsGetNodes && x.Kind == stress.Trigger
		if !slices.ContainsFunc(a.Given.Findings, same) || unfair {
			continue
		}
		if after.Amount(check.BusyVMsLost) > 0 || after.BelowMin > 0 {
			return trial.LosesVMs, after.Worst
		}
		return trial.Slower, after.Worst
	}
	target, ok := a.target()
	if ok && x.Kind == stress.Timing && 2*after.Amount(target.Kind) > before.Amount(target.Kind) {
		return trial.Slower, after.Worst
	}
	return trial.NotWorse, ""
}
