package result

import (
	"fmt"
	"strconv"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Alternative is how a run on managed AKS ends if one setting that AKS does not publish is otherwise.
type Alternative struct {
	// Set is the change, as --set takes it.
	Set      string                `json:"set"`
	Harms    []check.Harm          `json:"harms"`
	Violates []scenarios.Invariant `json:"violates"`
	// Message says it in a sentence.
	Message string `json:"message"`
}

// unknown is a setting that AKS may have deployed otherwise than we assume.
type unknown struct {
	change  scenarios.Change
	premise string
}

// unknowns lists those that the scenario leaves open. The enforced minimum and fast delete are
// not among them, as AKS has announced both.
func unknowns(a *scenarios.Autoscaler) (all []unknown) {
	settings, err := a.Settings()
	if err != nil || !a.OnAKS() {
		return nil
	}
	add := func(given map[string]string, section, name, value string) {
		if _, known := given[name]; !known {
			change := scenarios.Change{Path: "autoscaler." + section + "." + name, Value: value}
			all = append(all, unknown{change, "sets " + name + " to " + value})
		}
	}
	add(a.Config, "config", "strictCacheUpdates", "true")
	add(a.Config, "config", "enableVMSSEtag", "true")
	add(a.Config, "config", "enableForceDelete", "true")
	add(a.Config, "config", "vmssCacheTTL", "15")
	add(a.Flags, "flags", "force-delete-failed-nodes", "true")
	add(a.Flags, "flags", "frequent-loops-enabled", strconv.FormatBool(!settings.Flags.FrequentLoops))
	if a.LivenessProbe {
		change := scenarios.Change{Path: "autoscaler.livenessProbe", Value: "false"}
		all = append(all, unknown{change, "runs no liveness probe"})
	}
	return all
}

// Alternatives replays a managed scenario with each unknown setting changed, and returns the
// runs that differ in their worst kind of harm, or in whether an invariant broke.
func Alternatives(s *scenarios.Scenario, given check.Verdict) []Alternative {
	found := []Alternative{}
	for _, u := range unknowns(&s.Autoscaler) {
		base := *s
		base.Expect, base.Variants = nil, nil
		changed, err := base.With(u.change)
		if err != nil {
			continue
		}
		other, err := Run(changed, replay.Options{})
		if err != nil || sameVerdict(given, other.Verdict) {
			continue
		}
		set := u.change.Path + "=" + u.change.Value
		found = append(found, Alternative{
			Set: set, Harms: append([]check.Harm{}, other.Verdict.Harms...), Violates: other.Verdict.Broken(),
			Message: fmt.Sprintf("If AKS %s, which it does not publish: %s (--set %s).",
				u.premise, other.Headline(), set),
		})
	}
	return found
}

func sameVerdict(a, b check.Verdict) bool {
	worst := func(v check.Verdict) check.HarmKind {
		if len(v.Harms) == 0 {
			return ""
		}
		return v.Harms[0].Kind
	}
	return (len(a.Violations) == 0) == (len(b.Violations) == 0) && worst(a) == worst(b)
}

// Alternatives are those of the result's scenario. They are replayed at first use.
func (r *Result) Alternatives() []Alternative {
	if r.alternatives == nil {
		r.alternatives = Alternatives(r.Scenario, r.Verdict)
	}
	return r.alternatives
}
