package compare

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// spelling is a change in its user's terms.
type spelling struct {
	// parts name what changes, and how has each way to change it.
	parts, how []string
}

func (s *spelling) add(part string, how ...string) {
	s.parts, s.how = append(s.parts, part), append(s.how, how...)
}

// name gives a row's change in a few words.
func (t *Table) name(row *Row) string {
	spelled, _ := t.spell(row)
	return prose.List(spelled.parts, len(spelled.parts))
}

// spell fails for a change to the world, such as a fault's, and for what managed AKS does not offer.
func (t *Table) spell(row *Row) (s spelling, ok bool) {
	given, changed := t.Scenario, row.asked
	managed := given.Autoscaler.Managed
	s.how = []string{}
	switch {
	case row.Release == t.Given.Release:
	case row.release.Kubernetes != "":
		s.addClusterUpgrade(row.release)
	default:
		s.add("release "+row.Release, "Helm value: image.tag=v"+row.Release)
	}
	if slices.ContainsFunc(row.Set, func(c scenarios.Change) bool { return !isSetting(c.Path, given, changed) }) {
		return s, false
	}
	if patches := changed.Autoscaler.Patches; !slices.Equal(patches, given.Autoscaler.Patches) {
		if managed || len(patches) == 0 {
			return s, false
		}
		s.add("a build with the patch " + strings.Join(patches, " and "))
	}
	s.addPools(given, changed)
	s.addModes(given, changed)
	s.addTags(given, changed)
	s.addBudgets(given, changed)
	s.addLimits(&given.Azure, &changed.Azure)
	config := differing(given.Autoscaler.Config, changed.Autoscaler.Config)
	if managed {
		return s, len(config) == 0 && s.addProfile(given, changed) && len(s.parts) > 0
	}
	for _, name := range config {
		s.addKey(changed, name)
	}
	for _, name := range differing(given.Autoscaler.Flags, changed.Autoscaler.Flags) {
		if value, set := changed.Autoscaler.Flags[name]; set {
			s.add("--"+name+"="+value, "Helm value: extraArgs."+name+"="+value)
		} else {
			s.add("--"+name+" at its default", "Helm: remove extraArgs."+name)
		}
	}
	return s, len(s.parts) > 0
}

// isSetting reports whether the cluster's owner can change what the path names.
func isSetting(path string, given, changed *scenarios.Scenario) bool {
	path = strings.ToLower(path)
	addsPool := len(changed.Pools) > len(given.Pools)
	switch first, _, _ := strings.Cut(strings.ReplaceAll(path, "[", "."), "."); first {
	case "autoscaler":
		return strings.HasPrefix(path, "autoscaler.flags") || strings.HasPrefix(path, "autoscaler.config") ||
			path == "autoscaler.patches"
	case "azure":
		return slices.Contains([]string{"azure.quotacores", "azure.spotquotacores", "azure.subnetaddresses"}, path)
	case "pools":
		return strings.HasSuffix(path, ".min") || strings.HasSuffix(path, ".max") ||
			strings.HasSuffix(path, ".scaledownmode") || strings.Contains(path, ".tags") || addsPool
	case "workloads":
		return addsPool && strings.HasSuffix(path, ".pools") || strings.Contains(path, ".disruptionbudget")
	}
	return false
}

func (s *spelling) addPools(given, changed *scenarios.Scenario) {
	for _, p := range changed.Pools {
		i := given.PoolIndex(p.Name)
		var bounds []string
		if i >= 0 && p.Min != given.Pools[i].Min {
			bounds = append(bounds, fmt.Sprintf("a min of %d", p.Min))
		}
		if i >= 0 && p.Max != given.Pools[i].Max {
			bounds = append(bounds, fmt.Sprintf("a max of %d", p.Max))
		}
		part, verb, switchOn := fmt.Sprintf("%s for pool %q", strings.Join(bounds, " and "), p.Name), "update", "--update-cluster-autoscaler"
		var zone []string
		if i < 0 {
			part, verb, switchOn = fmt.Sprintf("a second pool, of %d to %d nodes", p.Min, p.Max), "add", "--enable-cluster-autoscaler"
			if len(changed.Pools) > len(given.Pools)+1 && len(p.Zones) == 1 {
				part, zone = fmt.Sprintf("a pool for zone %d", p.Zones[0]), []string{"--zones", strconv.Itoa(p.Zones[0])}
			}
		} else if len(bounds) == 0 {
			continue
		}
		least, most := strconv.Itoa(p.Min), strconv.Itoa(p.Max)
		if given.Autoscaler.Managed {
			s.add(part, term.Command(append([]string{
				"az", "aks", "nodepool", verb, "-g", "GROUP", "--cluster-name", "CLUSTER", "-n", p.Name,
				switchOn, "--min-count", least, "--max-count", most,
			}, zone...)...))
		} else if i < 0 {
			s.add(part, fmt.Sprintf("a scale set like the first, with tags for its labels and taints, and --nodes=%s:%s:%s", least, most, p.Name))
		} else {
			s.add(part, fmt.Sprintf("flag: --nodes=%s:%s:%s; with auto-discovery, the scale set's tags min=%[1]s and max=%[2]s", least, most, p.Name),
				fmt.Sprintf("Helm values: minSize=%s and maxSize=%s, in its entry of autoscalingGroups", least, most))
		}
	}
}

func (s *spelling) addTags(given, changed *scenarios.Scenario) {
	for i, p := range given.Pools {
		if i >= len(changed.Pools) || maps.Equal(p.Tags, changed.Pools[i].Tags) {
			continue
		}
		tags := changed.Pools[i].Tags
		words := []string{"az", "tag", "update", "--resource-id", "SCALE_SET_ID", "--operation", "Merge", "--tags"}
		if given.Autoscaler.Managed { // this replaces them all
			words = []string{
				"az", "aks", "nodepool", "update", "-g", "GROUP", "--cluster-name", "CLUSTER", "-n", p.Name, "--tags",
			}
		}
		var how []string
		names, before := differing(p.Tags, tags), len(words)
		for _, name := range slices.Sorted(maps.Keys(tags)) {
			if given.Autoscaler.Managed || slices.Contains(names, name) {
				words = append(words, name+"="+tags[name])
			}
		}
		if len(words) > before {
			how = append(how, term.Command(words...))
		}
		for _, name := range names {
			if _, kept := tags[name]; !kept {
				how = append(how, "remove the tag "+name)
			}
		}
		s.add(fmt.Sprintf("tags that describe the nodes of pool %q", p.Name), how...)
	}
}

func (s *spelling) addBudgets(given, changed *scenarios.Scenario) {
	for i, w := range given.Workloads {
		if i >= len(changed.Workloads) || reflect.DeepEqual(w.DisruptionBudget, changed.Workloads[i].DisruptionBudget) {
			continue
		}
		switch b := changed.Workloads[i].DisruptionBudget; {
		case b == nil:
			s.add("no budget for " + w.Name)
		case b.MaxUnavailable != nil:
			s.add(fmt.Sprintf("a budget for %s with maxUnavailable: %s", w.Name, b.MaxUnavailable))
		default:
			s.add(fmt.Sprintf("a budget for %s with minAvailable: %s", w.Name, b.MinAvailable))
		}
	}
}

func (s *spelling) addLimits(given, changed *scenarios.Azure) {
	for _, limit := range []struct {
		before, after int
		what, how     string
	}{
		{given.QuotaCores, changed.QuotaCores, "a quota of %d cores", "ask Azure to raise the vCPU quota of the region and of the VM family"},
		{given.SpotQuotaCores, changed.SpotQuotaCores, "a Spot quota of %d cores", "ask Azure to raise the region's Spot vCPU quota"},
		{given.SubnetAddresses, changed.SubnetAddresses, "a subnet with addresses for %d VMs", "move the pool to a larger subnet"},
	} {
		if limit.after != limit.before && limit.after > 0 {
			s.add(fmt.Sprintf(limit.what, limit.after), limit.how)
		}
	}
}

func (s *spelling) addKey(changed *scenarios.Scenario, name string) {
	value, set := changed.Autoscaler.Config[name]
	if !set {
		s.add("the config key " + name + " at its default")
		return
	}
	s.add("the config key " + name + ": " + value)
	if variable := release.VariableOfKey(name); variable != "" {
		how := fmt.Sprintf("variable: %s=%s (Helm value: extraEnv.%[1]s)", variable, value)
		if r, err := release.Lookup(changed.Autoscaler.Release); err == nil && !r.ReadsBesideFile(variable) {
			how += ", which this release reads only if it has no config file"
		}
		s.how = append(s.how, how)
	}
}

// addProfile reports whether AKS's autoscaler profile can hold all the changed flags.
func (s *spelling) addProfile(given, changed *scenarios.Scenario) bool {
	var profile []string
	for _, name := range differing(given.Autoscaler.Flags, changed.Autoscaler.Flags) {
		value, set := changed.Autoscaler.Flags[name]
		if !set {
			value = defaultOf(&changed.Autoscaler, name)
		}
		item, err := release.SpellForAKS(name, value)
		if err != nil {
			return false
		}
		profile = append(profile, item)
	}
	if len(profile) > 0 {
		items := strings.Join(profile, ",")
		s.add("az aks update --cluster-autoscaler-profile "+items,
			"the profile holds for all pools; add -g GROUP -n CLUSTER")
	}
	return true
}

// differing returns the sorted names that the two maps do not agree on.
func differing(a, b map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return a[name] == b[name] })
}

func defaultOf(a *scenarios.Autoscaler, option string) string {
	if r, err := a.Build(); err == nil {
		for _, o := range r.FlagOptions() {
			if o.Name == option {
				return o.Default
			}
		}
	}
	return ""
}
