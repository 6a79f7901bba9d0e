package compare

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	flagPath   = "autoscaler.flags."
	configPath = "autoscaler.config."
)

func flag(name, value string) scenarios.Change {
	return scenarios.Change{Path: flagPath + name, Value: value}
}

func key(name, value string) scenarios.Change {
	return scenarios.Change{Path: configPath + name, Value: value}
}

// remedies returns the settings that are tried without being asked for, and that
// make a difference to the release. None of them turns scaling off.
func remedies(s *scenarios.Scenario, r *release.Release) []Setting {
	given, err := resolve(s, r)
	if err != nil {
		return nil // the scenario's own row reports it
	}
	// A size that lives no longer than a loop is read again in each.
	oneLoop := strconv.Itoa(max(1, int(given.Flags.ScanInterval/time.Second)))
	all := []Setting{
		{key("strictCacheUpdates", "true")},
		{key("vmssCacheTTL", oneLoop)},
		{key("enableVMSSEtag", "true")},
		{key("enableFastDeleteOnFailedProvisioning", "true")},
		{flag("scan-interval", "60s")},
		{flag("force-delete-failed-nodes", "true")},
		{flag("max-node-provision-time", "5m")},
		{flag("max-total-unready-percentage", "100")},
		{flag("max-inactivity", "1h"), flag("max-failing-time", "1h")},
		{flag("leader-elect-lease-duration", "90s"), flag("leader-elect-renew-deadline", "60s")},
	}
	// Each of the user's own settings goes back to its default in turn.
	for _, name := range slices.Sorted(maps.Keys(modelled(s.Autoscaler.Config))) {
		all = append(all, Setting{key(name, "null")})
	}
	for _, name := range slices.Sorted(maps.Keys(modelled(s.Autoscaler.Flags))) {
		all = append(all, Setting{flag(name, "null")})
	}
	return slices.DeleteFunc(all, func(set Setting) bool {
		changed, err := s.With(set...)
		if err != nil {
			return true // it conflicts with the user's other settings
		}
		settings, err := resolve(changed, r)
		return err != nil || reflect.DeepEqual(settings, given)
	})
}

func resolve(s *scenarios.Scenario, r *release.Release) (*release.Settings, error) {
	return release.Resolve(r.Name, s.Autoscaler.Flags, s.Autoscaler.Config, s.Autoscaler.Patches)
}

// spell returns a row's setting as its user would have to write it. It fails for
// a change to the world, such as a fault's, and for what managed AKS does not offer.
func (t *Table) spell(row *Row) (text string, ok bool) {
	given, changed := &t.Scenario.Autoscaler, &row.Scenario.Autoscaler
	var parts, profile []string
	for _, c := range row.Set {
		switch path := strings.ToLower(c.Path); {
		case strings.HasPrefix(path, "autoscaler.flags"), strings.HasPrefix(path, "autoscaler.config"):
		case path == "autoscaler.patches" && !given.Managed:
			if len(changed.Patches) > 0 {
				parts = append(parts, "a build with the patch "+strings.Join(changed.Patches, " and "))
			}
		case strings.HasPrefix(path, "pools.") && (strings.HasSuffix(path, ".min") || strings.HasSuffix(path, ".max")) && !given.Managed:
			parts = append(parts, c.Path+"="+c.Value)
		default:
			return "", false
		}
	}
	for _, name := range differing(given.Config, changed.Config) {
		if given.Managed {
			return "", false
		}
		if value, set := changed.Config[name]; set {
			parts = append(parts, "the config key "+name+": "+value)
		} else {
			parts = append(parts, "the config key "+name+" at its default")
		}
	}
	for _, name := range differing(given.Flags, changed.Flags) {
		value, set := changed.Flags[name]
		switch {
		case given.Managed:
			if !set {
				value = defaultOf(row.Release, name)
			}
			item, err := release.SpellForAKS(name, value)
			if err != nil {
				return "", false
			}
			profile = append(profile, item)
		case set:
			parts = append(parts, "--"+name+"="+value)
		default:
			parts = append(parts, "--"+name+" at its default")
		}
	}
	if len(profile) > 0 {
		parts = append(parts, "az aks update --cluster-autoscaler-profile "+strings.Join(profile, ","))
	}
	return strings.Join(parts, " and "), len(parts) > 0
}

// differing returns the sorted names that the two maps do not agree on.
func differing(a, b map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return a[name] == b[name] })
}

func defaultOf(releaseName, option string) string {
	if r, err := release.Lookup(releaseName); err == nil {
		for _, o := range r.FlagOptions() {
			if o.Name == option {
				return o.Default
			}
		}
	}
	return ""
}
