package scenarios

import (
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// required lists the keys that a file must give.
func (f Fault) required() []string {
	if f.Effect == Wrong {
		return []string{"api", "effect", "capacity"}
	}
	return []string{"api", "effect"}
}

// keyUses is the table of which keys go with which api and effect.
func (f *Fault) keyUses() [8]keyUse {
	link, write := f.API == KubernetesAPI, f.API.IsWrite()
	fails, lingers := f.Effect == Fail || f.Effect == Preempt, f.Effect == Slow || f.Effect == Hang
	triggered := link && f.Trigger != ""
	return [...]keyUse{
		{"after", f.After != nil, fails || f.Effect == Slow || f.Effect == Stale || triggered},
		{"count", f.Count != 0, fails || write && lingers || f.Effect == NeverRegister},
		{"ids", len(f.IDs) > 0, f.API == DeleteInstances || f.Leaves == LeavesSurvivors},
		{"leaves", f.Leaves != "", len(f.leftovers()) > 0},
		{"capacity", f.Capacity != 0, f.Effect == Wrong},
		{"client", f.Client != "", link},
		{"trigger", f.Trigger != "", link},
		{"lasts", f.Lasts != Range{}, triggered},
	}
}

// leftovers returns what the fault's api and effect can leave, other than the usual.
func (f *Fault) leftovers() []Leaves {
	switch fails := f.Effect == Fail || f.Effect == Preempt; {
	case f.API == SetCapacity && fails:
		return []Leaves{LeavesNothing, LeavesCapacity, LeavesRunning, LeavesSurvivors}
	case f.API == DeleteInstances && fails:
		return []Leaves{LeavesStopped, LeavesUnseen}
	case f.API == DeleteInstances && (f.Effect == Slow || f.Effect == Hang):
		return []Leaves{LeavesUnseen}
	}
	return nil
}

func (v *validator) fault(f *Fault) {
	v.faultValues(f)
	if !oneOf(v, "api", f.API, APIs()) {
		return
	}
	if !slices.Contains(Effects(f.API), f.Effect) {
		hint := codec.Choices(string(f.Effect), Effects(f.API))
		v.fail("effect", "%s is not modelled for %s%s", tree.Quote(string(f.Effect)), f.API, hint)
		return
	}
	for _, k := range f.keyUses() {
		switch {
		case !k.given || k.allowed:
		case f.API == KubernetesAPI && (k.key == "after" || k.key == "lasts"):
			v.fail(k.key, "needs a trigger; without one, the fault holds between from and until").given("trigger")
		case f.API == SetCapacity && k.key == "ids":
			v.fail(k.key, "on setCapacity it picks removals, so it needs leaves: survivors; count picks new VMs").given("leaves")
		default:
			v.fail(k.key, "has no meaning for the effect %s on %s", f.Effect, f.API)
		}
	}
	if f.After == nil && (f.Effect == Slow || f.Effect == Stale) {
		v.fail("", "after is missing; the effect %s needs that time", f.Effect).given("after")
	}
	if valid := f.leftovers(); f.Leaves != "" && len(valid) > 0 && !slices.Contains(valid, f.Leaves) {
		typed, hint := tree.Quote(string(f.Leaves)), codec.Choices(string(f.Leaves), valid)
		v.fail("leaves", "%s is not modelled for the effect %s on %s%s", typed, f.Effect, f.API, hint)
	}
	if f.Count != 0 && len(f.IDs) > 0 {
		v.fail("", "a fault takes ids or count, not both")
	}
	// An operation's failure comes in the body of a 200.
	if s := f.Status; s != nil && *s != 0 && (*s < 400 || *s > 599) && (*s != 200 || f.Effect != Fail && f.Effect != Preempt) {
		v.fail("status", "%d is not the status of an error: give 400 to 599, or 0 for none", *s)
	}
	if f.API == KubernetesAPI && f.Trigger != "" && oneOf(v, "trigger", f.Trigger, triggers) && f.Lasts.Max == 0 {
		v.fail("", "lasts is missing; a trigger needs that time, above 0").given("lasts")
	}
}

// faultValues checks what holds whatever the api and effect.
func (v *validator) faultValues(f *Fault) {
	v.time("from", f.From, maxTime)
	v.time("until", f.Until, maxTime)
	if f.Until > 0 && f.Until <= f.From {
		v.fail("until", "until %s is not after from %s", units.FormatDuration(f.Until), units.FormatDuration(f.From))
	}
	if f.Pool != "" {
		v.refer("pool", f.Pool, &v.pools)
	}
	if f.Probability < 0 || f.Probability > Always {
		v.fail("probability", "%s is not from 0 to 1", units.FormatMillionths(int32(f.Probability)))
	}
	v.count("times", f.Times, math.MaxInt32)
	v.count("count", f.Count, maxPoolSize)
	v.count("capacity", f.Capacity, maxPoolSize)
	v.ids(f.IDs)
	v.retryAfter("retryAfter", f.RetryAfter)
	v.timeRange("lasts", f.Lasts)
	if f.After != nil {
		v.timeRange("after", *f.After)
	}
}

// ignoresError reports whether the fault describes an error that its effect never gives.
func (f *Fault) ignoresError() bool {
	described := f.Status != nil || f.Code != "" || f.Message != "" || f.RetryAfter != 0
	return described && (f.API == KubernetesAPI || slices.Contains([]Effect{NeverRegister, Slow, Hang, Stale, Wrong, Missing}, f.Effect))
}
