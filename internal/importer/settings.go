package importer

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

func (im *Importer) settings(a *scenarios.Autoscaler, r *release.Release) {
	flags := slices.Clone(im.setup.Flags)
	for _, s := range im.setup.Profile {
		s.Name, _ = r.FlagOfAKSKey(s.Name)
		flags = append(flags, s)
	}
	slices.SortStableFunc(flags, func(a, b config.Setting) int { return cmp.Compare(a.File, b.File) })
	a.Flags = im.settle(flags, func(m map[string]string) (*release.Settings, error) { return release.Resolve(r.Name, m, nil, nil) })
	if _, err := release.Resolve(r.Name, a.Flags, nil, nil); err != nil {
		im.warn("the flags of leader election are left out: %v", err)
		maps.DeleteFunc(a.Flags, func(name, _ string) bool { return strings.HasPrefix(name, "leader-elect-") })
	}
	a.Config = im.config(r)
	switch {
	case im.setup.Probe != nil:
		a.LivenessProbe = *im.setup.Probe
	case len(im.log.Remarks) > 0:
		a.LivenessProbe, im.notes["autoscaler.livenessProbe"] = false, "Guess: no file shows a probe. The restarts that the log shows are events."
	}
	if a.Managed = im.setup.Managed || im.log.OfAKS; a.Managed {
		im.notes["autoscaler.managed"] = forkNote
	}
	if im.setup.Managed {
		im.addDefaultsOfAKS(a, r.Defaults().Flags)
	}
	// A default that is written down would stay when another release is tried.
	for _, s := range flags {
		if alone, err := release.Resolve(r.Name, map[string]string{s.Name: s.Value}, nil, nil); s.Printed && err == nil && a.Flags[s.Name] == s.Value && reflect.DeepEqual(alone, r.Defaults()) {
			delete(a.Flags, s.Name)
			delete(im.notes, "autoscaler.flags."+s.Name)
		}
	}
}

func (im *Importer) addDefaultsOfAKS(a *scenarios.Autoscaler, defaults release.Flags) {
	fill := func(name, value string) {
		if _, given := a.Flags[name]; !given {
			a.Flags[name], im.notes["autoscaler.flags."+name] = value, "Guess: the default of AKS, which is not upstream's."
		}
	}
	fill("scale-down-delay-after-delete", cmp.Or(a.Flags["scan-interval"], defaults.ScanInterval.String()))
	if !slices.Equal(defaults.Expanders, []release.Expander{release.Random}) {
		fill("expander", string(release.Random))
	}
}

// settle takes the last value of each setting, and tells of files that disagree.
func (im *Importer) settle(settings []config.Setting, resolve func(map[string]string) (*release.Settings, error)) map[string]string {
	same := func(a, b config.Setting) bool {
		x, errX := resolve(map[string]string{a.Name: a.Value})
		y, errY := resolve(map[string]string{b.Name: b.Value})
		return errX == nil && errY == nil && reflect.DeepEqual(x, y)
	}
	values, last := map[string]string{}, map[string]config.Setting{}
	for _, s := range settings {
		if old, given := last[s.Name]; given && old.File != s.File && old.Value != s.Value && !same(old, s) {
			im.warn("the files disagree on %s: %s has %s and %s has %s, which is used", s.Name, im.name(old.File), old.Value, im.name(s.File), s.Value)
		}
		values[s.Name], last[s.Name] = s.Value, s
	}
	return values
}

// config follows upstream's BuildAzureConfig.
func (im *Importer) config(r *release.Release) map[string]string {
	resolve := func(m map[string]string) (*release.Settings, error) { return release.Resolve(r.Name, nil, m, nil) }
	file, environment := withShortKeys(im.settle(im.setup.Config, resolve), r), withShortKeys(im.settle(im.setup.Environment, resolve), r)
	for _, key := range slices.Sorted(maps.Keys(environment)) {
		variable, value := release.VariableOfKey(key), environment[key]
		if im.setup.ConfigFile && !r.ReadsBesideFile(variable) {
			im.warn("%s is left out: release %s does not read it when there is a config file", variable, r.Name)
			continue
		}
		if inFile, both := file[key]; both && inFile != value {
			im.warn("the files disagree on %s: the config file has %s, but %s overrides it with %s", key, inFile, variable, value)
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
