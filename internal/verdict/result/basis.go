package result

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Level is how firmly a part of a result is known.
type Level string

// The levels, firmest first.
const (
	Recorded Level = "recorded" // the model is held against recordings of the released code
	Derived  Level = "derived"  // the model follows a reading of source code or public logs
	Assumed  Level = "assumed"  // our own choice
)

// Claim is one thing on which a result rests.
type Claim struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
}

// Basis lists what the result of a scenario rests on, firmest first.
func Basis(s *scenarios.Scenario) []Claim {
	claims := slices.Concat(ReleaseBasis(s), WorldBasis(s))
	order := []Level{Recorded, Derived, Assumed}
	slices.SortStableFunc(claims, func(a, b Claim) int {
		return slices.Index(order, a.Level) - slices.Index(order, b.Level)
	})
	return claims
}

// ReleaseBasis is the part of [Basis] that depends on the release.
func ReleaseBasis(s *scenarios.Scenario) []Claim {
	r, err := s.Autoscaler.Build()
	if err != nil {
		return nil // no result comes of such a scenario
	}
	if r.Managed {
		claims := []Claim{{Derived, "AKS's fork of " + r.Tag() + ", which was read in part and never run"}}
		if r.Kubernetes != "" {
			claims = append(claims, Claim{Assumed, fmt.Sprintf(
				"that AKS ships %s for Kubernetes %s, as last announced by %s",
				r.Tag(), r.Kubernetes, release.AKSTableDate)})
		} else if last, err := release.ShippedByAKS(r.Tag(), time.Time{}); err == nil && last.Release.Tag() != r.Tag() {
			claims = append(claims, Claim{Assumed, fmt.Sprintf("that the cluster runs %s, although by %s AKS had last "+
				"announced %s for that minor (--release %s)",
				r.Tag(), release.AKSTableDate, last.Release.Tag(), last.Release.Name)})
		}
		return claims
	}
	provider, loop := Level(r.Provider), Level(r.Loop)
	name := "scale-set provider"
	if s.Autoscaler.Provider != scenarios.VMSS {
		provider, name = Derived, string(s.Autoscaler.Provider)+" provider"
	}
	if provider == loop {
		return []Claim{{loop, fmt.Sprintf("the %s and main loop of %s", name, r.Name)}}
	}
	return []Claim{{provider, fmt.Sprintf("the %s of %s", name, r.Name)}, {loop, "the main loop of " + r.Name}}
}

const worldRules = "the rules and timings of Azure and Kubernetes"

// WorldBasis is the part of [Basis] that holds for any release.
func WorldBasis(s *scenarios.Scenario) []Claim {
	var claims []Claim
	add := func(applies bool, level Level, text string) {
		if applies {
			claims = append(claims, Claim{level, text})
		}
	}
	a := &s.Autoscaler
	flags := unrecordedFlags(a.Flags)
	add(len(flags) > 0, Derived, "the effect of "+prose.List(flags, 4))
	add(s.Azure.Client == scenarios.SDK && a.Provider == scenarios.VMSS, Derived, "the Azure SDK's polling and retries")
	add(s.Azure.CallTime.Max > 0, Derived, "the locks held across calls that take time")
	add(len(a.Patches) > 0 && a.Provider == scenarios.VMSS, Derived,
		"the patched code ("+prose.List(a.Patches, len(a.Patches))+"), which is in no release")
	add(slices.ContainsFunc(s.Faults, func(f scenarios.Fault) bool { return f.API == scenarios.KubernetesAPI }),
		Derived, "the lease and the informers while the API server is out of reach")
	add(slices.ContainsFunc(s.Events, func(e scenarios.Event) bool { return e.Do == scenarios.DoRestart }),
		Derived, "what a restart does")
	add(slices.ContainsFunc(s.Workloads, func(w scenarios.Workload) bool { return len(w.Load) > 0 }),
		Derived, "the pod autoscaler and its link to the API server")
	add(true, Assumed, worldRules)
	add(a.OnAKS(), Assumed, "the settings that AKS deploys")
	add(slices.ContainsFunc(s.Events, func(e scenarios.Event) bool { return e.Do == scenarios.DoUpgrade }),
		Assumed, "the steps of an upgrade, which follow AKS's documentation")
	add(a.Managed && !a.OnAKS(), Assumed, "that AKS behaves as upstream does, although it runs a fork")
	return claims
}

// recordedFlags are those that some loop recording sets.
var recordedFlags = []string{
	"enforce-node-group-min-size", "initial-node-group-backoff-duration", "max-node-provision-time", "scale-down-delay-after-add",
	"balance-similar-node-groups", "expander", "ignore-daemonsets-utilization", "scale-down-gpu-utilization-threshold",
	"scale-down-utilization-threshold", "skip-nodes-with-local-storage", "skip-nodes-with-system-pods",
	"scale-down-unneeded-time", "scale-down-unready-time", "scan-interval", "unremovable-node-recheck-timeout",
}

func unrecordedFlags(flags map[string]string) []string {
	var names []string
	for name := range flags {
		if release.Modelled(name) && !slices.Contains(recordedFlags, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Sentences joins the claims of each level.
func Sentences(claims []Claim) []string {
	var sentences []string
	for _, level := range []struct {
		Level
		opening string
	}{{Recorded, "Checked against recordings: "}, {Derived, "Derived from source, not recorded: "}, {Assumed, "Assumed: "}} {
		text := ""
		for _, c := range claims {
			if c.Level == level.Level {
				text += "; " + c.Text
			}
		}
		if text != "" {
			sentences = append(sentences, level.opening+text[2:]+".")
		}
	}
	return sentences
}

// Doubts says what the import of a scenario did not know, a sentence each: how its replay
// compared with the log, what was guessed, and the caveats.
func Doubts(s *scenarios.Scenario) []string {
	if s.Imported == nil {
		return nil
	}
	doubts := imported.FitAndGuesses(s)
	for _, caveat := range s.Imported.Caveats {
		doubts = append(doubts, prose.Capital(caveat)+".")
	}
	return doubts
}
