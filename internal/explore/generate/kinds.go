package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/scenarios"
)

// apiFaults is the effects that may be drawn for one api.
type apiFaults struct {
	api     scenarios.API
	effects []scenarios.Effect
}

// kinds is the kinds of fault and event that may be drawn.
type kinds struct {
	faults  []apiFaults
	actions []scenarios.Action
	// constraints allows drawn clusters what real nodes and pods have.
	constraints bool
}

// constraints is the name by which those are left out.
const constraints = "constraints"

func allKinds() kinds {
	k := kinds{actions: scenarios.Actions(), constraints: true}
	for _, api := range scenarios.APIs() {
		k.faults = append(k.faults, apiFaults{api, scenarios.Effects(api)})
	}
	return k
}

// Kinds lists the kinds of fault and event that may be drawn, as a text to compare spaces by.
func (sp *Space) Kinds() string { return fmt.Sprint(sp.kinds) }

// A kind is named by an api, an effect or an event's "do". Since setCapacity is
// both an api and an event, a name may start with its field: "do:setCapacity".
func faultNames(api scenarios.API, effect scenarios.Effect) []string {
	return []string{string(api), string(effect), "api:" + string(api), "effect:" + string(effect)}
}

func actionNames(do scenarios.Action) []string { return []string{string(do), "do:" + string(do)} }

// Omissible returns the names that [Space.Without] takes.
func Omissible() []string {
	names := append(allFaultNames(), constraints)
	for _, do := range scenarios.Actions() {
		names = append(names, actionNames(do)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Without leaves out the faults of the named apis and effects, and the named kinds of event.
// Without "constraints", drawn nodes and pods differ in little but their CPU.
func (sp *Space) Without(names ...string) error {
	if err := checkNames(names, Omissible(), "api, effect or kind of event"); err != nil {
		return err
	}
	sp.kinds.constraints = sp.kinds.constraints && !slices.Contains(names, constraints)
	sp.kinds.dropFaults(func(its []string) bool { return overlap(its, names) })
	sp.kinds.actions = slices.DeleteFunc(sp.kinds.actions, func(do scenarios.Action) bool {
		return overlap(actionNames(do), names)
	})
	return nil
}

// OnlyFaults leaves out every fault but those of the named apis and effects.
func (sp *Space) OnlyFaults(names ...string) error {
	if err := checkNames(names, allFaultNames(), "api or effect"); err != nil {
		return err
	}
	sp.kinds.dropFaults(func(its []string) bool { return !overlap(its, names) })
	return nil
}

func (k *kinds) dropFaults(drop func(names []string) bool) {
	for i := range k.faults {
		f := &k.faults[i]
		f.effects = slices.DeleteFunc(f.effects, func(e scenarios.Effect) bool { return drop(faultNames(f.api, e)) })
	}
	k.faults = slices.DeleteFunc(k.faults, func(f apiFaults) bool { return len(f.effects) == 0 })
}

func allFaultNames() []string {
	var names []string
	for _, f := range allKinds().faults {
		for _, effect := range f.effects {
			names = append(names, faultNames(f.api, effect)...)
		}
	}
	return names
}

func checkNames(names, valid []string, what string) error {
	for _, name := range names {
		if slices.Contains(valid, name) {
			continue
		}
		hint := suggest.Hint(name, valid)
		if hint == "" {
			plain := slices.DeleteFunc(slices.Sorted(slices.Values(valid)),
				func(n string) bool { return strings.Contains(n, ":") })
			hint = "; there are " + strings.Join(slices.Compact(plain), ", ")
		}
		return fmt.Errorf("%q is no %s%s", name, what, hint)
	}
	return nil
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
