package compare

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Outcome is the verdict on a row in a word.
type Outcome string

// The outcomes.
const (
	OK           Outcome = "ok"
	Harmed       Outcome = "harmed"   // and no invariant broke
	Affected     Outcome = "affected" // an invariant broke
	NotExercised Outcome = "not exercised"
)

// Row is what came of one release with one setting.
type Row struct {
	Release string
	Set     Setting
	// Ignored names the flags and config keys that were given, and that the release lacks.
	Ignored []string
	// Extended is what was made to last longer than the scenario says, so that the row tests something.
	Extended Setting
	*trial.Trial

	release *release.Release
	// asked is the scenario with the release and the setting, and nothing extended.
	asked *scenarios.Scenario
}

// runRow runs a scenario, which already has the setting, on a release.
func runRow(changed *scenarios.Scenario, r *release.Release, set Setting) (Row, error) {
	s := *changed
	s.Autoscaler.Release, s.Autoscaler.Managed = r.Name, s.Autoscaler.Managed || r.Managed
	t, err := trial.Run(&s)
	if err != nil {
		return Row{}, fmt.Errorf("on %s: %w", r.Name, err)
	}
	return Row{
		Release: r.Name, Set: set, Ignored: ignored(r, &s.Autoscaler), Extended: extensions(&s, t.Scenario), Trial: t,
		release: r, asked: &s,
	}, nil
}

func extensions(asked, run *scenarios.Scenario) (set Setting) {
	for i, f := range run.Faults {
		if f.Until == asked.Faults[i].Until {
			continue
		}
		path := "faults." + f.Name
		if f.Name == "" {
			path = fmt.Sprintf("faults[%d]", i)
		}
		set = append(set, scenarios.Change{Path: path + ".until", Value: prose.Duration(f.Until)})
	}
	if run.Duration != asked.Duration {
		set = append(set, scenarios.Change{Path: "duration", Value: prose.Duration(run.Duration)})
	}
	return set
}

// command returns the words of a simrun command on the row's release and setting, with more changes.
func (r *Row) command(verb string, args []string, given *Row, more Setting) []string {
	words := slices.Concat([]string{"simrun", verb}, args)
	if r.Release != given.Release {
		words = append(words, "--release", r.Release)
	}
	for _, c := range slices.Concat(r.Set, more) {
		words = append(words, "--set", c.Path+"="+c.Value)
	}
	return words
}

// Outcome puts harm before a lack of exercise: what did happen counts whatever did not.
func (r *Row) Outcome() Outcome {
	switch {
	case len(r.Violations) > 0:
		return Affected
	case len(r.Harms) > 0:
		return Harmed
	case len(r.UnfiredFaults) > 0, r.Uneventful:
		return NotExercised
	}
	return OK
}

// MarshalJSON gives a row of `compare --json`.
func (r Row) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Release       string                `json:"release"`
		Tag           string                `json:"tag"`
		Set           Setting               `json:"set"`
		Outcome       Outcome               `json:"outcome"`
		Harms         []check.Harm          `json:"harms"`
		Violates      []scenarios.Invariant `json:"violates"`
		Scores        check.Scores          `json:"scores"`
		UnfiredFaults []string              `json:"unfiredFaults"`
		Ignored       []string              `json:"ignored"`
		Extended      Setting               `json:"extended"`
		EndsTooSoon   bool                  `json:"endsTooSoon"`
	}{
		r.Release, r.release.Tag(), r.Set, r.Outcome(), append([]check.Harm{}, r.Harms...), r.Broken(), r.Scores,
		append([]string{}, r.UnfiredFaults...), r.Ignored, r.Extended, r.EndsTooSoon,
	})
}

// ignored returns the modelled flags and keys that the release leaves out: those
// without which it has less to warn of.
func ignored(r *release.Release, a *scenarios.Autoscaler) []string {
	flags, config := modelled(a.Flags), modelled(a.Config)
	names := []string{}
	warnings := len(r.Warnings(flags, config))
	for _, options := range []map[string]string{flags, config} {
		for _, name := range slices.Sorted(maps.Keys(options)) {
			value := options[name]
			delete(options, name)
			if warnings > 0 && len(r.Warnings(flags, config)) < warnings {
				names = append(names, name)
			}
			options[name] = value
		}
	}
	return names
}

func modelled(options map[string]string) map[string]string {
	options = maps.Clone(options)
	maps.DeleteFunc(options, func(name, _ string) bool { return !release.Modelled(name) })
	return options
}
