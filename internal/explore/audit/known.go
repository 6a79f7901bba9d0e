package audit

import (
	"slices"
	"sync"

	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// known is a built-in scenario that does harm, as a hazard to other clusters.
type known struct {
	*stress.Incident
	// sign is the built-in's gravest trouble. A run that has one of its kind and cause shows the hazard.
	sign trouble
	// shrinks says that it must also have a scale-up that removes VMs.
	shrinks bool
	// causes are those of all its troubles.
	causes []explain.Cause
	// needsPatches says that the releases themselves do not have the fault.
	needsPatches bool
	needs        needs
}

// knownHazards runs each built-in to learn what it shows, so a new one needs no code here.
var knownHazards = sync.OnceValues(func() (all []*known, err error) {
	for _, name := range scenarios.Builtins() {
		s, err := scenarios.Builtin(name)
		if err != nil {
			return nil, err
		}
		t, h, err := trial.Once(s)
		if err != nil {
			return nil, err
		}
		if troubles := troublesOf(t, h); len(troubles) > 0 {
			all = append(all, newKnown(s, h, troubles))
		}
	}
	return all, nil
})

func newKnown(s *scenarios.Scenario, h *history.History, troubles []trouble) *known {
	k := &known{Incident: stress.NewIncident(s, max(troubles[0].pool, 0)), sign: troubles[0], needs: needsOf(s, h)}
	for _, t := range troubles {
		k.causes = append(k.causes, t.cause)
		k.shrinks = k.shrinks || t.kind == kind(scenarios.ScaleUpNeverShrinks)
	}
	if len(s.Autoscaler.Patches) > 0 {
		plain := s.Clone()
		plain.Autoscaler.Patches = nil
		t, h, err := trial.Once(plain)
		k.needsPatches = err != nil || k.find(troublesOf(t, h)) == nil
	}
	return k
}

// appliesTo reports whether the cluster runs the code that the hazard is in.
func (k *known) appliesTo(s *scenarios.Scenario) bool {
	patched := !k.needsPatches || slices.Equal(k.Autoscaler.Patches, s.Autoscaler.Patches)
	return patched && k.Autoscaler.Provider == s.Autoscaler.Provider && (s.Autoscaler.Managed || !k.Autoscaler.Managed)
}

// find returns the troubles of a run that are this hazard's, or nil if the run does not show it.
func (k *known) find(troubles []trouble) []trouble {
	has := func(kind kind) bool {
		return slices.ContainsFunc(troubles, func(t trouble) bool { return t.kind == kind && t.cause == k.sign.cause })
	}
	if !has(k.sign.kind) || k.shrinks && !has(kind(scenarios.ScaleUpNeverShrinks)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(troubles), func(t trouble) bool { return !slices.Contains(k.causes, t.cause) })
}
