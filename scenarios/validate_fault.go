package scenarios

import (
	"fmt"
	"math"
	"slices"
	"strings"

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
	link, fails, deletes := f.API == KubernetesAPI, f.Effect == Fail, f.API == DeleteInstances
	triggered := link && f.Trigger != ""
	timeless := f.Effect == NeverRegister || f.Effect == Wrong || f.Effect == Missing
	return [...]keyUse{
		{"after", f.After != nil, triggered || !link && !timeless},
		{"count", f.Count != 0, fails || f.Effect == NeverRegister},
		{"ids", len(f.IDs) > 0, fails || deletes},
		{"leaves", f.Leaves != "", fails},
		{"capacity", f.Capacity != 0, f.Effect == Wrong},
		{"client", f.Client != "", link},
		{"trigger", f.Trigger != "", link},
		{"lasts", f.Lasts != Range{}, triggered},
	}
}

// leftoversOf returns what a failing operation can leave.
func leftoversOf(api API) []Leaves {
	if api == SetCapacity {
		return []Leaves{LeavesNothing, LeavesSurvivors, LeavesRunning, LeavesCapacity}
	}
	return []Leaves{LeavesStopped, LeavesUnseen}
}

func (v *validator) fault(f *Fault) {
	v.faultValues(f)
	if !oneOf(v, "api", f.API, APIs()) {
		return
	}
	if !slices.Contains(Effects(f.API), f.Effect) {
		v.fail("effect", "%q is not modelled for %s; choose from %s", f.Effect, f.API, join(Effects(f.API)))
		return
	}
	for _, k := range f.keyUses() {
		switch {
		case !k.given || k.allowed:
		case f.API == KubernetesAPI && (k.key == "after" || k.key == "lasts"):
			v.fail(k.key, "needs a trigger; without one, the fault holds between from and until").given("trigger")
		default:
			v.fail(k.key, "has no meaning for the effect %s on %s", f.Effect, f.API)
		}
	}
	if f.After == nil && (f.Effect == Slow || f.Effect == Stale) {
		v.fail("", "after is missing; the effect %s needs that time", f.Effect).given("after")
	}
	if f.Effect == Fail && f.Leaves != "" && !slices.Contains(leftoversOf(f.API), f.Leaves) {
		v.fail("leaves", "%q is not modelled for %s; choose from %s", f.Leaves, f.API, join(leftoversOf(f.API)))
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
	if f.Status != nil && *f.Status != 0 && (*f.Status < 100 || *f.Status > 599) {
		v.fail("status", "%d is not an HTTP status, nor 0 for an error that has none", *f.Status)
	}
	v.count("times", f.Times, math.MaxInt32)
	v.count("count", f.Count, maxPoolSize)
	v.count("capacity", f.Capacity, maxPoolSize)
	v.ids(f.IDs)
	v.time("retryAfter", f.RetryAfter, maxTime)
	v.timeRange("lasts", f.Lasts)
	if f.After != nil {
		v.timeRange("after", *f.After)
	}
}

// ignoresError reports whether the fault describes an error that its effect never gives.
func (f *Fault) ignoresError() bool {
	described := f.Status != nil || f.Code != "" || f.Message != "" || f.RetryAfter != 0
	return described && (f.API == KubernetesAPI || slices.Contains([]Effect{NeverRegister, Slow, Hang, Stale, Wrong}, f.Effect))
}

func join[T ~string](values []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}
