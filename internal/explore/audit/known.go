package audit

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/scenarios"
)

// known is a scenario that does harm, as a hazard to other clusters.
type known struct {
	*stress.Incident
	// sign is its scale-up that removes VMs, or else its gravest trouble. A run that has one of that
	// kind and cause shows the hazard.
	sign trouble
	// causes are those of all its troubles.
	causes []explain.Cause
	needs  needs
	// reported says that Azure is known to have its faults.
	reported bool
}

// mishaps are everyday events. Each file has settings with which its event does harm.
//
//go:embed mishaps/*.yaml
var mishaps embed.FS

// knownHazards runs each built-in and mishap to learn what it shows, so a new one needs no code here.
var knownHazards = sync.OnceValues(func() (all []*known, err error) {
	files, err := fs.Glob(mishaps, "mishaps/*")
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(scenarios.Builtins(), files) {
		read, everyday := scenarios.Builtin, slices.Contains(files, name)
		if everyday {
			read = readMishap
		}
		s, err := read(name)
		if err != nil {
			return nil, err
		}
		k, err := learn(s)
		if err != nil {
			return nil, err
		}
		if k != nil {
			k.reported, all = everyday || s.Source != "", append(all, k)
		}
	}
	return all, nil
})

func readMishap(name string) (*scenarios.Scenario, error) {
	data, err := mishaps.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return scenarios.Parse(name, data)
}

// learn returns nil for a scenario in which nothing goes wrong.
func learn(s *scenarios.Scenario) (*known, error) {
	t, h, err := trial.Once(s)
	if err != nil || !t.Bad() {
		return nil, err
	}
	troubles := troublesOf(t, h)
	k := &known{Incident: stress.NewIncident(s, max(troubles[0].pool, 0)), sign: troubles[0], needs: needsOf(s, h)}
	for _, t := range troubles {
		k.causes = append(k.causes, t.cause)
		if t.kind == kind(scenarios.ScaleUpNeverShrinks) {
			k.sign = t // whether the VMs that it removes are busy is a matter of luck
		}
	}
	if k.needs.untrue {
		k.causes = append(k.causes, explain.WrongRead)
	}
	return k, nil
}

// appliesTo reports whether the cluster runs the code that the hazard is in.
func (k *known) appliesTo(s *scenarios.Scenario) bool {
	return k.Autoscaler.Provider == s.Autoscaler.Provider && (s.Autoscaler.Managed || !k.Autoscaler.Managed)
}

// find returns the troubles of a run that are this hazard's, or nil if the run does not show it.
func (k *known) find(troubles []trouble) []trouble {
	// A false capacity can be true of the hazard's own pool for a time, and is then blamed only in another.
	misled := func(t trouble) bool { return k.needs.untrue && t.kind == k.sign.kind && t.cause == explain.WrongRead }
	if !slices.ContainsFunc(troubles, k.sign.like) && !slices.ContainsFunc(troubles, misled) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(troubles), func(t trouble) bool {
		return !slices.Contains(k.causes, t.cause)
	})
}
