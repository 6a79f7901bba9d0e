package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/internal/text/secret"
)

// tags are the upstream releases, oldest first. Upstream never tagged 1.27.0.
const tags = "1.3.5 1.3.8-1.3.9 1.19.1 1.26.0-1.26.8 1.27.1-1.27.8 1.28.0-1.28.7 1.29.0-1.29.5 1.30.0-1.30.7 " +
	"1.31.0-1.31.5 1.32.0-1.32.7 1.33.0-1.33.6 1.34.0-1.34.5 1.35.0-1.35.2 1.36.0-1.36.1"

// The releases of which testdata holds recordings.
const (
	providerRecorded = "1.28.6 1.30.3 1.31.5 1.34.5 1.35.0 1.35.2 1.36.1"
	loopRecorded     = "1.28.6 1.31.5 1.36.1"
)

// Provider is a kind of node group, spelled as in a scenario.
type Provider string

// The providers.
const (
	VMSS       Provider = "vmss"
	AgentPool  Provider = "agentPool"
	ClusterAPI Provider = "clusterAPI"
)

// providers says in which releases each provider is modelled.
var providers = []struct {
	name Provider
	in   string
}{
	{VMSS, "1.26.0-"},
	{AgentPool, "1.3"},
	{ClusterAPI, "1.19.1-"},
}

// Evidence is how we know what a release does.
type Evidence string

// The kinds of evidence.
const (
	Recorded Evidence = "recorded" // the model is held against recordings of the released code
	Derived  Evidence = "derived"  // the model follows a reading of the tagged source
)

// Release is a base plus overrides. Each upstream tag is one. It is shared, and must not be changed.
type Release struct {
	Name string
	// Provider is the evidence for the scale-set provider, and Loop that for the main loop.
	Provider, Loop Evidence
	// Providers are the kinds of node group that are modelled for this release.
	Providers []Provider
	// Managed says that this is AKS's build. Kubernetes is the minor for which AKS
	// announced it, in those of [AKSVersions].
	Managed    bool
	Kubernetes string

	// version is the upstream tag, which decides what flags and config keys there are.
	version   version
	base      *Release
	overrides func() overrides
	defaults  func() *Settings
	fork      func() *Release
}

var releases = sync.OnceValue(func() []*Release {
	var all []*Release
	base, withProvider, withLoop := commonBase(), parseSpans(providerRecorded), parseSpans(loopRecorded)
	for _, s := range parseSpans(tags) {
		for v := s.from; v <= s.to; v++ {
			r := base.with(v.String(), func() overrides { return overridesOfTag(v) })
			r.version, r.Provider, r.Loop = v, evidence(withProvider, v), evidence(withLoop, v)
			r.fork = sync.OnceValue(r.newFork)
			all = append(all, r)
		}
	}
	for _, p := range providers {
		in := parseSpans(p.in)
		for _, r := range all {
			if in.has(r.version) {
				r.Providers = append(r.Providers, p.name)
			}
		}
	}
	return all
})

func evidence(recorded spans, v version) Evidence {
	if recorded.has(v) {
		return Recorded
	}
	return Derived
}

// All returns every release, oldest first.
func All() []*Release { return slices.Clone(releases()) }

// For returns the releases for which p is modelled, oldest first.
func For(p Provider) []*Release {
	return slices.DeleteFunc(All(), func(r *Release) bool { return !r.Serves(p) })
}

// Serves reports whether p is modelled for this release.
func (r *Release) Serves(p Provider) bool { return slices.Contains(r.Providers, p) }

// CheckProvider says, if p is not modelled for this release, for which releases it is.
func (r *Release) CheckProvider(p Provider) error {
	if r.Serves(p) {
		return nil
	}
	return fmt.Errorf("provider %s is not modelled for release %s, only for %s; give one of those, or autoscaler.provider: %s",
		p, r.Name, Fold(For(p)), r.Providers[0])
}

// Lookup finds a release by a name such as "1.28.6", "v1.28.6" or
// "cluster-autoscaler-1.28.6". A bare "1.31" is the newest patch of that line,
// and "aks-1.31" what AKS last announced for that minor of Kubernetes.
func Lookup(name string) (*Release, error) { return LookupFor(VMSS, name) }

// LookupFor is [Lookup] for a scenario of the provider p: its error suggests only releases that serve p.
func LookupFor(p Provider, name string) (*Release, error) {
	if kubernetes, ok := strings.CutPrefix(trimPrefixes(name), aksPrefix); ok {
		return lookupAKS(kubernetes)
	}
	s, ok := parseVersion(trimPrefixes(name))
	if !ok {
		const format = "unknown release %.40q: write it as major.minor or major.minor.patch; the known ones are %s"
		return nil, fmt.Errorf(format, secret.Hide(name), Fold(For(p)))
	}
	if before, _ := around(releases(), s.to); before != nil && before.version >= s.from {
		return before, nil
	}
	before, after := around(For(p), s.to)
	if before == nil || after == nil {
		return nil, fmt.Errorf("unknown release %q; the nearest known one is %s", name, cmp.Or(before, after).Name)
	}
	return nil, fmt.Errorf("unknown release %q; the nearest known ones are %s and %s", name, before.Name, after.Name)
}

// around returns the last of the releases up to v, and the first after it. Either may be nil.
func around(sorted []*Release, v version) (before, after *Release) {
	next, _ := slices.BinarySearchFunc(sorted, v+1,
		func(r *Release, v version) int { return cmp.Compare(r.version, v) })
	if next > 0 {
		before = sorted[next-1]
	}
	if next < len(sorted) {
		after = sorted[next]
	}
	return before, after
}

// LookupRange is [LookupFor] for a name, or for a range as [Fold] writes it, with
// either dash. A bare "1.31" at either end of a range takes in its whole line.
func LookupRange(p Provider, text string) ([]*Release, error) {
	one, err := LookupFor(p, text)
	if err == nil {
		return []*Release{one}, nil
	}
	if strings.HasPrefix(trimPrefixes(text), aksPrefix) {
		return lookupAKSRange(text)
	}
	from, to, _ := strings.Cut(strings.Replace(text, "–", "-", 1), "-")
	start, ok := parseVersion(trimPrefixes(from))
	if !ok || to == "" {
		return nil, err
	}
	first, err := LookupFor(p, from)
	if err != nil {
		return nil, err
	}
	last, err := LookupFor(p, to)
	if err != nil {
		return nil, err
	}
	if start.from > last.version {
		return nil, fmt.Errorf("the range %s–%s runs backwards", first.Name, last.Name)
	}
	return within(spans{{from: start.from, to: last.version}}), nil
}

// trimPrefixes returns the numbers of a release's name.
func trimPrefixes(name string) string {
	text := strings.ToLower(strings.TrimSpace(name))
	return strings.TrimPrefix(strings.TrimPrefix(text, "cluster-autoscaler-"), "v")
}

// Fold names the releases, joining neighbours in the table: "1.28.7, 1.30.3–1.36.1".
func Fold(some []*Release) string {
	var runs []string
	all := slices.Concat(releases(), aksVersions())
	has := func(r *Release) bool {
		return slices.ContainsFunc(some, func(o *Release) bool { return o.Name == r.Name })
	}
	for i := 0; i < len(all); i++ {
		if !has(all[i]) {
			continue
		}
		run := all[i].Name
		first := i
		for i+1 < len(all) && has(all[i+1]) && all[i].isFollowedBy(all[i+1]) {
			i++
		}
		if i > first {
			run += "–" + all[i].Name
		}
		runs = append(runs, run)
	}
	return strings.Join(runs, ", ")
}

// isFollowedBy reports whether next is the following patch or starts the following
// line, so that a range over the two claims nothing of releases that we lack.
func (r *Release) isFollowedBy(next *Release) bool {
	if r.Managed || next.Managed {
		return r.Managed && next.Managed
	}
	return next.version == r.version+1 || next.version.minor() == r.version.minor()+1
}

// In returns the releases of a list that is written as an "in" tag is. A slip in it panics.
func In(list string) []*Release { return within(parseIn(list)) }

// within returns the releases that in covers.
func within(in spans) []*Release {
	return slices.DeleteFunc(All(), func(r *Release) bool { return !in.has(r.version) })
}
