package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

func (im *Importer) settings(a *scenarios.Autoscaler, r *release.Release) error {
	if err := im.checkStart(r); err != nil {
		return err
	}
	if im.setup.SelfHosted && len(im.setup.Profile) > 0 {
		im.caveat("the files have both an AKS profile and an autoscaler of the cluster's own; " +
			"the scenario is the latter, with the settings of both")
	}
	flags := slices.Clone(im.setup.Flags)
	for _, s := range im.setup.Profile {
		s.Name, _ = r.FlagOfAKSKey(s.Name)
		flags = append(flags, s)
	}
	slices.SortStableFunc(flags, func(a, b config.Setting) int { return cmp.Compare(a.File, b.File) })
	a.Flags = im.settle(flags, func(m map[string]string) (*release.Settings, error) {
		return release.Resolve(r.Name, m, nil, nil)
	})
	if _, err := release.Resolve(r.Name, a.Flags, nil, nil); err != nil {
		if im.setup.SelfHosted {
			return fmt.Errorf("%w, %s", err, config.WouldNotStart)
		}
		im.caveat("the flags of leader election are left out: %v", err)
		maps.DeleteFunc(a.Flags, func(name, _ string) bool { return strings.HasPrefix(name, "leader-elect-") })
	}
	a.Config = im.config(r)
	maps.Copy(a.Config, im.shipped.Config)
	switch {
	case im.setup.Probe != nil:
		a.LivenessProbe = *im.setup.Probe
	case len(im.log.Remarks) > 0:
		a.LivenessProbe = false
		im.notes["autoscaler.livenessProbe"] = "Guess: no file shows a probe. The log's restarts are events."
	}
	if a.Managed = im.isManaged() || r.Managed; a.Managed {
		im.notes["autoscaler.managed"] = forkNote
	}
	// A default that is written down would stay when another release is tried.
	for _, s := range flags {
		alone, err := release.Resolve(r.Name, map[string]string{s.Name: s.Value}, nil, nil)
		if s.Printed && err == nil && a.Flags[s.Name] == s.Value && reflect.DeepEqual(alone, r.Defaults()) {
			delete(a.Flags, s.Name)
			delete(im.notes, "autoscaler.flags."+s.Name)
		}
	}
	if len(im.setup.Priorities) > 0 && !strings.Contains(a.Flags["expander"], string(release.Priority)) {
		im.caveat("the expander's priorities have no effect: they need expander=priority, which no file sets")
	}
	return nil
}

// isManaged goes by the names of the scale sets where nothing else tells whose autoscaler it is.
func (im *Importer) isManaged() bool {
	namedByAKS := slices.ContainsFunc(im.setup.Pools, func(p config.Pool) bool {
		return strings.HasPrefix(p.Name, "aks-") && shortName(p.Name) != ""
	})
	return im.setup.Managed() || im.log.OfAKS || namedByAKS && !im.setup.SelfHosted && !im.hasLog
}

// checkStart refuses a command line that the release would. If the release is a guess, so is that.
func (im *Importer) checkStart(r *release.Release) error {
	var problems []error
	for _, flag := range im.setup.Passed {
		switch why := flag.Refusal(r); {
		case why == "":
		case im.stated[releasePath] && im.notes[releasePath] == "":
			problems = append(problems,
				fmt.Errorf("%s: %s, %s", im.name(flag.File), im.scrub(why), config.WouldNotStart))
		default:
			im.caveat("a flag is left out: %s", why)
		}
	}
	return errors.Join(problems...)
}

// settle takes the last value of each setting, and tells of files that disagree.
func (im *Importer) settle(settings []config.Setting,
	resolve func(map[string]string) (*release.Settings, error)) map[string]string {
	same := func(a, b config.Setting) bool {
		x, errX := resolve(map[string]string{a.Name: a.Value})
		y, errY := resolve(map[string]string{b.Name: b.Value})
		return errX == nil && errY == nil && reflect.DeepEqual(x, y)
	}
	values, last := map[string]string{}, map[string]config.Setting{}
	for _, s := range settings {
		if old, given := last[s.Name]; given && old.File != s.File && old.Value != s.Value && !same(old, s) {
			im.caveat("the files disagree on %s: %s has %s and %s has %s, which is used", s.Name, im.name(old.File),
				old.Value, im.name(s.File), s.Value)
		}
		values[s.Name], last[s.Name] = s.Value, s
	}
	return values
}

// config follows upstream's BuildAzureConfig.
func (im *Importer) config(r *release.Release) map[string]string {
	resolve := func(m map[string]string) (*release.Settings, error) { return release.Resolve(r.Name, nil, m, nil) }
	file := withShortKeys(im.settle(im.setup.Config, resolve), r)
	environment := withShortKeys(im.settle(im.setup.Environment, resolve), r)
	for _, key := range slices.Sorted(maps.Keys(environment)) {
		variable, value := release.VariableOfKey(key), environment[key]
		if im.setup.ConfigFile && !r.ReadsBesideFile(variable) {
			im.caveat("%s is left out: release %s does not read it when there is a config file", variable, r.Name)
			continue
		}
		if inFile, both := file[key]; both && inFile != value {
			im.caveat("the files disagree on %s: the config file has %s, but %s overrides it with %s", key, inFile,
				variable, value)
		}
		file[key], im.notes["autoscaler.config."+key] = value, fmt.Sprintf("From %s.", variable)
	}
	return file
}

// withShortKeys puts each time that is given "InSeconds" under its short key, unless
// that is given too. A release that lacks the long keys keeps them, and ignores them.
func withShortKeys(values map[string]string, r *release.Release) map[string]string {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		variable, isLong := strings.CutSuffix(release.VariableOfKey(key), "_IN_SECONDS")
		if isLong && len(r.Warnings(nil, map[string]string{key: values[key]})) == 0 {
			short, _ := release.KeyOfVariable(variable)
			values[short] = cmp.Or(values[short], values[key])
			delete(values, key)
		}
	}
	return values
}
