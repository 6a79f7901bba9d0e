package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/report"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

const releasePath = "autoscaler.release"

// scenarioFlags are the flags that change a SCENARIO. A command adds those that it has.
type scenarioFlags struct {
	release, variant string
	set              []string // with secrets already taken out
	seed             *uint64  // nil unless given
}

// addConditions adds --release and --set, and completes the names of built-ins.
func (f *scenarioFlags) addConditions(cmd *cobra.Command) {
	cmd.Flags().Func("release", "the autoscaler's release `R`, as 1.28.6, 1.31 or aks-1.33", func(name string) error {
		if strings.TrimSpace(name) == "" {
			return errors.New("write it as 1.28.6 or 1.31")
		}
		// An unknown one is refused with the scenario, whose provider decides which to suggest.
		f.release = name
		if r, err := release.Lookup(name); err == nil {
			f.release = r.Name
		}
		return nil
	})
	const setUsage = "change the scenario: `path=value`, as pools.workers.min=3; null removes"
	cmd.Flags().Func("set", setUsage, func(item string) error {
		if path, value, ok := strings.Cut(item, "="); ok {
			item = path + "=" + scenarios.Change{Path: path, Value: value}.Redacted().Value
		}
		f.set = append(f.set, item)
		return nil // changes checks it: an error from here would quote it in full
	})
	_ = cmd.RegisterFlagCompletionFunc("release", completeReleases)
	_ = cmd.RegisterFlagCompletionFunc("set", completeChanges)
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = completeScenarios
	}
}

func (f *scenarioFlags) addVariant(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.variant, "variant", "", "use the scenario's variant `V`")
	_ = cmd.RegisterFlagCompletionFunc("variant", completeVariants)
}

func (f *scenarioFlags) addSeed(cmd *cobra.Command) {
	cmd.Flags().Func("seed", "use the seed `N` in place of the scenario's", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return fmt.Errorf("want a whole number from 0 to %d", ^uint64(0))
		}
		f.seed = &seed
		return nil
	})
}

// load returns the SCENARIO as the flags change it, and prints its warnings.
func (f *scenarioFlags) load(cmd *cobra.Command, arg string) (*scenarios.Scenario, error) {
	s, err := f.read(cmd, arg)
	if err != nil {
		return nil, err
	}
	return f.apply(cmd, s)
}

// read returns the SCENARIO. If a flag names a release, the file's own need not be usable.
func (f *scenarioFlags) read(cmd *cobra.Command, arg string) (*scenarios.Scenario, error) {
	changes, err := f.changes()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(changes, func(c scenarios.Change) bool { return strings.EqualFold(c.Path, releasePath) }) {
		return load.IgnoringRelease(arg, cmd.InOrStdin())
	}
	return load.Scenario(arg, cmd.InOrStdin())
}

// apply returns the scenario as the flags change it, and prints its warnings.
func (f *scenarioFlags) apply(cmd *cobra.Command, s *scenarios.Scenario) (*scenarios.Scenario, error) {
	changes, err := f.changes()
	if err != nil {
		return nil, err
	}
	if f.variant != "" {
		if s, err = s.Variant(f.variant); err != nil {
			return nil, err
		}
	}
	if len(changes) > 0 {
		// What the file expects holds only under its own conditions, and so do its variants.
		s.Expect, s.Variants = nil, nil
		if s, err = s.With(changes...); err != nil {
			return nil, err
		}
	}
	if f.seed != nil {
		s.Seed = *f.seed
	}
	for _, warning := range s.Warnings() {
		warn(cmd, warning)
	}
	return s, nil
}

// changes returns --set and --release as changes to a scenario.
func (f *scenarioFlags) changes() ([]scenarios.Change, error) {
	var changes []scenarios.Change
	for _, item := range f.set {
		path, value, ok := strings.Cut(item, "=")
		if path = strings.TrimSpace(path); !ok || path == "" || strings.TrimSpace(value) == "" {
			const form = "write path=value, as in pools.workers.min=3, or path=null to remove it"
			return nil, fmt.Errorf("--set %q: %s", secret.Hide(item), form)
		}
		changes = append(changes, scenarios.Change{Path: path, Value: value})
	}
	if f.release != "" {
		changes = append(changes, scenarios.Change{Path: releasePath, Value: strconv.Quote(f.release)})
	}
	return changes, nil
}

// origin tells a report what gave its result. The flags are those that do not change the scenario.
func (f *scenarioFlags) origin(cmd *cobra.Command, arg string, flags ...string) report.Origin {
	o := report.Origin{Version: buildVersion(), Verb: cmd.Name(), Seed: f.seed, Flags: flags}
	if load.IsBuiltin(arg) {
		o.Builtin = f.words(arg)
	}
	return o
}

// words returns the arguments that give the same scenario, but for its seed.
func (f *scenarioFlags) words(arg string) []string {
	words := []string{arg}
	if f.variant != "" {
		words = append(words, "--variant", f.variant)
	}
	if f.release != "" {
		words = append(words, "--release", f.release)
	}
	for _, item := range f.set {
		words = append(words, "--set", item)
	}
	return words
}
