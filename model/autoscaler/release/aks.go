package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// AKSTableDate is the day up to which AKS's release notes were read for the table below.
const AKSTableDate = "2026-08-07"

// announcements are the autoscalers that AKS's release notes name, oldest first within each
// Kubernetes minor. One without a date is the autoscaler with which that minor started.
var announcements = []announcement{
	{"1.29", "2025-04-06", "1.29.5"},
	{"1.30", "2025-04-06", "1.30.3"},
	{"1.30", "2026-03-05", "1.30.7"},
	{"1.31", "2025-04-06", "1.31.1"},
	{"1.31", "2025-09-21", "1.31.5"},
	{"1.32", "2025-09-21", "1.32.2"},
	{"1.32", "2026-03-05", "1.32.3"},
	{"1.33", "", "1.32.1"},
	{"1.33", "2025-07-20", "1.33.0"},
	{"1.33", "2026-03-05", "1.33.1"},
	{"1.33", "2026-07-17", "1.33.5"},
	{"1.34", "", "1.33.1"},
	{"1.34", "2026-01-04", "1.34.1"},
	{"1.34", "2026-07-17", "1.34.4"},
	{"1.35", "2026-04-02", "1.35.0"},
	{"1.35", "2026-07-17", "1.35.1"},
	{"1.36", "", "1.35.0"},
}

type announcement struct{ kubernetes, date, tag string }

// fastDeleteSince is when AKS announced that it deletes failed VMs at once.
const fastDeleteSince = "2025-09-21"

const (
	aksPrefix     = "aks-"
	fastDeleteKey = "enableFastDeleteOnFailedProvisioning"
)

// aksVersions has a release for the last announcement of each minor.
var aksVersions = sync.OnceValue(func() []*Release {
	var all []*Release
	for i, a := range announcements {
		if i+1 < len(announcements) && announcements[i+1].kubernetes == a.kubernetes {
			continue
		}
		r := *a.build()
		r.Name, r.Kubernetes = aksPrefix+a.kubernetes, a.kubernetes
		all = append(all, &r)
	}
	return all
})

// build returns AKS's build of the tag. The table is written in this package, so a slip in it panics.
func (a announcement) build() *Release { return In(a.tag)[0].OnAKS() }

// AKSVersions returns what AKS last announced for each Kubernetes minor, oldest first.
func AKSVersions() []*Release { return slices.Clone(aksVersions()) }

// lookupAKS finds the release for "1.33" or "1.33.2": the minor decides, not the patch.
func lookupAKS(kubernetes string) (*Release, error) {
	if s, ok := parseVersion(trimPrefixes(kubernetes)); ok {
		for _, r := range aksVersions() {
			if parseSpans(r.Kubernetes).has(s.from) {
				return r, nil
			}
		}
	}
	return nil, fmt.Errorf("unknown AKS version; as of %s the table has %s. "+
		"For another, give an upstream release and managed: true", AKSTableDate, Fold(aksVersions()))
}

// lookupAKSRange reads "aks-1.31–aks-1.33" or "aks-1.31-1.33".
func lookupAKSRange(text string) ([]*Release, error) {
	from, to, _ := strings.Cut(strings.NewReplacer(aksPrefix, "", "–", "-").Replace(strings.ToLower(text)), "-")
	first, err := lookupAKS(from)
	if err != nil {
		return nil, err
	}
	last, err := lookupAKS(to)
	if err != nil {
		return nil, err
	}
	all := AKSVersions()
	if i, j := slices.Index(all, first), slices.Index(all, last); i <= j {
		return all[i : j+1], nil
	}
	return nil, fmt.Errorf("the range %s–%s runs backwards", first.Name, last.Name)
}

// Shipped is the autoscaler of a managed cluster.
type Shipped struct {
	// Release has the name to give in a scenario, beside managed: true. That is
	// "aks-1.33" for what AKS announced last, and otherwise a tag.
	Release *Release
	// Config has the keys that differed at the time from what managed brings.
	Config map[string]string
	// Guess says that no announcement covers that minor at that time.
	Guess bool
	// Reason is a sentence that says how the release was chosen.
	Reason string
}

// ShippedByAKS returns the autoscaler that AKS ran on a version of Kubernetes, such as
// "1.33" or "v1.33.2", at a time. The zero time asks for the last that it announced.
func ShippedByAKS(kubernetes string, at time.Time) (Shipped, error) {
	s, ok := parseVersion(trimPrefixes(kubernetes))
	if !ok {
		return Shipped{}, fmt.Errorf("%.40q is no version of Kubernetes: write it as 1.33 or 1.33.2", kubernetes)
	}
	minor := strings.TrimSuffix((s.from.minor() * radix).String(), ".0")
	day := "9999"
	if !at.IsZero() {
		day = at.UTC().Format(time.DateOnly)
	}
	shipped := shippedOn(minor, day)
	if day < fastDeleteSince && shipped.Release.defaults().Config.FastDelete {
		shipped.Config = map[string]string{fastDeleteKey: "false"}
	}
	return shipped, nil
}

func shippedOn(minor, day string) Shipped {
	known := slices.DeleteFunc(slices.Clone(announcements), func(a announcement) bool { return a.kubernetes != minor })
	if len(known) == 0 {
		before, after := around(For(VMSS), parseSpans(minor)[0].to)
		if before == nil {
			before = after
		}
		const format = "AKS's release notes, read up to %s, name no autoscaler for Kubernetes %s; %s is the nearest."
		return Shipped{
			Release: before.OnAKS(), Guess: true, Reason: fmt.Sprintf(format, AKSTableDate, minor, before.Name),
		}
	}
	i := 0
	for i+1 < len(known) && known[i+1].date <= day {
		i++
	}
	a := known[i]
	shipped := Shipped{Release: a.build(), Guess: a.date > day}
	if i == len(known)-1 {
		shipped.Release, _ = lookupAKS(minor)
	}
	switch {
	case shipped.Guess:
		shipped.Reason = fmt.Sprintf("The first autoscaler that AKS announced for Kubernetes %s is %s, on %s, "+
			"which is after %s.", minor, a.tag, a.date, day)
	case a.date == "":
		shipped.Reason = fmt.Sprintf("AKS started Kubernetes %s on autoscaler %s (release notes up to %s).",
			minor, a.tag, AKSTableDate)
	default:
		shipped.Reason = fmt.Sprintf("AKS announced autoscaler %s for Kubernetes %s on %s (release notes up to %s).",
			a.tag, minor, a.date, AKSTableDate)
	}
	return shipped
}

// OnAKS returns AKS's build of the release: the fork's behaviours and AKS's settings on top of it.
func (r *Release) OnAKS() *Release {
	if r.Managed || !r.Serves(VMSS) {
		return r
	}
	return r.fork()
}

func (r *Release) newFork() *Release {
	fork := r.with(r.Name, func() overrides {
		o := overrides{
			behaviors: map[string]bool{},
			defaults: map[string]string{
				"enforce-node-group-min-size":   "true",
				"expander":                      string(Random),
				"skip-nodes-with-local-storage": "false",
				delayAfterDelete:                r.defaults().Flags.ScanInterval.String(),
			},
		}
		for _, b := range behaviors() {
			if b.onAKS.has(r.version) {
				o.behaviors[b.Name] = true
			}
		}
		if configTable().get(fastDeleteKey).in.has(r.version) {
			o.defaults[fastDeleteKey] = "true"
		}
		return o
	})
	fork.Managed, fork.Provider, fork.Loop, fork.Providers = true, Derived, Derived, []Provider{VMSS}
	return fork
}

// Tag returns the upstream release, which for an AKS version is not its name.
func (r *Release) Tag() string { return r.version.String() }

// Minor returns the minor version of Kubernetes that the release is for: 33 for 1.33.5 and for aks-1.33.
func (r *Release) Minor() int {
	if r.Kubernetes != "" {
		return int(parseSpans(r.Kubernetes)[0].from.minor() % radix)
	}
	return int(r.version.minor() % radix)
}

// Compare orders releases as the tables do: the upstream tags, and then the AKS versions.
func Compare(a, b *Release) int {
	return cmp.Or(cmp.Compare(a.Kubernetes, b.Kubernetes), cmp.Compare(a.version, b.version))
}

// delayAfterDelete follows the scan interval on AKS, unless it is given.
const delayAfterDelete = "scale-down-delay-after-delete"
