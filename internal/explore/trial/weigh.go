package trial

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Unavoidable reports whether neither the autoscaler nor its settings could have a part in a harm:
// Azure or another writer took the VMs.
func Unavoidable(h check.Harm) bool {
	return h.Cause == explain.SpotEviction || h.Cause == explain.OutsideWriter
}

// Avoidable returns the other harms.
func (t *Trial) Avoidable() []check.Harm {
	return slices.DeleteFunc(slices.Clone(t.Harms), Unavoidable)
}

// Amount adds up the avoidable harm of one kind.
func (t *Trial) Amount(kind check.HarmKind) (amount int64) {
	for _, h := range t.Avoidable() {
		if h.Kind == kind {
			amount += h.Amount
		}
	}
	return amount
}

// A Gravity ranks the ways in which one trial can be worse than another.
type Gravity uint8

// From the least to the gravest.
const (
	NotWorse Gravity = iota
	// Costlier is harm that no pod has felt: to the bill, or downtime in which none waited.
	Costlier
	Slower
	LosesVMs
)

// measure is one way to be worse.
type measure struct {
	gravity Gravity
	// exceeds reports whether a has clearly more of it than b. Any lost VM is clearly
	// more. Time and cost vary with where a loop happens to fall, and so need a margin.
	exceeds func(a, b *Trial) bool
	say     func(t *Trial) string
}

// measures has the gravest first.
var measures = []measure{
	{LosesVMs, func(a, b *Trial) bool { return a.Amount(check.BusyVMsLost) > b.Amount(check.BusyVMsLost) }, sayHarm(check.BusyVMsLost)},
	{LosesVMs, func(a, b *Trial) bool { return a.BelowMin > b.BelowMin }, func(t *Trial) string { return t.fall }},
	breaks(LosesVMs, scenarios.ScaleUpNeverShrinks),
	breaks(Slower, scenarios.AutoscalerStaysUp),
	{Slower, func(a, b *Trial) bool {
		return a.Amount(check.PodsWaited) > b.Amount(check.PodsWaited) &&
			clearlyMore(a.Scores.PodMinutesPending, b.Scores.PodMinutesPending, 10)
	}, sayHarm(check.PodsWaited)},
	moreOf(Costlier, check.AutoscalerDown, 5*time.Minute.Seconds()),
	moreOf(Costlier, check.VMsWasted, 1),
	moreOf(Costlier, check.IdleVMs, time.Hour.Seconds()),
}

func clearlyMore(a, b, margin float64) bool { return 2*a > 3*b+2*margin }

func moreOf(gravity Gravity, kind check.HarmKind, margin float64) measure {
	exceeds := func(a, b *Trial) bool { return clearlyMore(float64(a.Amount(kind)), float64(b.Amount(kind)), margin) }
	return measure{gravity, exceeds, sayHarm(kind)}
}

func breaks(gravity Gravity, invariant scenarios.Invariant) measure {
	exceeds := func(a, b *Trial) bool { return a.Broke(invariant) && !b.Broke(invariant) }
	return measure{gravity, exceeds, func(*Trial) string { return string(invariant) + " breaks" }}
}

func sayHarm(kind check.HarmKind) func(*Trial) string {
	return func(t *Trial) string {
		harms := t.Avoidable()
		return harms[slices.IndexFunc(harms, func(h check.Harm) bool { return h.Kind == kind })].Summary()
	}
}

// WorseThan compares two trials of one world and length. The gravest way in which they
// clearly differ decides. If this one is the worse, it also says in a clause what went wrong in it.
func (t *Trial) WorseThan(other *Trial) (Gravity, string) {
	for _, m := range measures {
		if m.exceeds(t, other) {
			return m.gravity, m.say(t)
		}
		if m.exceeds(other, t) {
			break
		}
	}
	return NotWorse, ""
}
