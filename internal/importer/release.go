package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	releasePath = "autoscaler.release"
	forkNote    = "AKS runs its own fork of the autoscaler. Its model is derived from the source, and AKS does not publish its settings."
)

// Releases differ in the very faults that a scenario is made to find, so none is assumed.
var errNoRelease = errors.New("no file names the autoscaler's release or the version of Kubernetes. " +
	"Give it with --release, as 1.33.4, or for managed AKS as aks-1.33")

// releases returns those that the cluster may run, the likeliest first.
func (im *Importer) releases(changes []scenarios.Change) ([]*release.Release, error) {
	r, err := im.statedRelease(changes)
	if err != nil {
		return nil, err
	}
	worded, all := im.log.Releases()
	switch {
	case r == nil && !im.hasLog:
		causes := []error{errNoRelease}
		for _, text := range im.caveats {
			if strings.Contains(text, config.NoVersion) {
				causes = slices.Insert(causes, 0, errors.New(text))
			}
		}
		return nil, errors.Join(causes...)
	case r != nil && im.hasLog && all &&
		!slices.ContainsFunc(worded, func(w *release.Release) bool { return w.Name == r.Tag() }):
		im.warn("the release is %s, but the log's wording is that of %s", r.Tag(), release.Fold(worded))
		fallthrough
	case r != nil:
		im.stated[releasePath] = true
		return []*release.Release{r}, nil
	case !all:
		im.warn("no upstream release has all the wordings of this log; it may come from a fork, or span an upgrade")
	}
	// Of releases that the model cannot tell apart, the one with the best evidence stands for all.
	evidence := func(r *release.Release) int {
		return strings.Count(string(r.Loop+r.Provider), string(release.Recorded))
	}
	slices.Reverse(worded)
	slices.SortStableFunc(worded, func(a, b *release.Release) int { return cmp.Compare(evidence(b), evidence(a)) })
	if im.isManaged() {
		worded = im.shippedAmong(worded)
	}
	seen := map[release.Behaviors]bool{}
	return slices.DeleteFunc(worded, func(r *release.Release) bool {
		does := r.Defaults().Behaviors
		repeat := seen[does]
		seen[does] = true
		return repeat
	}), nil
}

// shippedAmong keeps the releases that AKS ran on the day of the log, unless that leaves none.
func (im *Importer) shippedAmong(worded []*release.Release) (kept []*release.Release) {
	for _, r := range worded {
		for _, version := range release.AKSVersions() {
			shipped, err := release.ShippedByAKS(version.Kubernetes, im.log.Began())
			if err == nil && !shipped.Guess && shipped.Release.Tag() == r.Name {
				kept = append(kept, shipped.Release)
				if im.shipped.Config == nil {
					im.shipped.Config = shipped.Config
				}
			}
		}
	}
	if len(kept) == 0 {
		return worded
	}
	return kept
}

// statedRelease returns nil if neither the user nor a file names one.
func (im *Importer) statedRelease(changes []scenarios.Change) (r *release.Release, err error) {
	for _, c := range changes {
		if strings.EqualFold(c.Path, releasePath) {
			if r, err = release.Lookup(strings.Trim(c.Value, `"'`)); err != nil {
				return nil, err
			}
		}
	}
	versions := slices.Clone(im.setup.Versions)
	if len(versions) == 0 {
		return r, nil
	}
	slices.Reverse(versions)
	slices.SortStableFunc(versions, func(a, b config.Version) int { return cmp.Compare(a.Of, b.Of) })
	best := versions[0]
	near, exact := nearest(best.Text)
	if r != nil {
		if best.Of == config.Autoscaler && near != r {
			im.warn("%s names release %s, but %s is used, as asked", im.name(best.File), best.Text, r.Name)
		}
		return r, nil
	}
	for _, v := range versions {
		if v.Of == best.Of && v.Text != best.Text || line(v.Text) != line(best.Text) && v.Of != config.NodePool {
			im.warn("the files disagree on the version: %s has %s and %s has %s, which is used",
				im.name(v.File), v.Text, im.name(best.File), best.Text)
		}
	}
	switch {
	case best.Of != config.Autoscaler && im.isManaged():
		if im.shipped, err = release.ShippedByAKS(best.Text, im.log.Began()); err != nil {
			return nil, err
		}
		if im.notes[releasePath] = im.shipped.Reason; im.shipped.Guess {
			im.notes[releasePath] = "Guess: " + im.shipped.Reason
		}
		return im.shipped.Release, nil
	case best.Of != config.Autoscaler:
		im.notes[releasePath] = fmt.Sprintf("Guess: Kubernetes is at %s, and this is the nearest known release of the autoscaler.", best.Text)
	case !exact:
		im.notes[releasePath] = fmt.Sprintf("Guess: the files name %s, and this is the nearest known release.",
			best.Text)
		im.caveat("%s names release %s, which is not modelled; the nearest known one, %s, is used",
			im.name(best.File), best.Text, near.Name)
	}
	return near, nil
}

func numbers(version string) (n [3]int) {
	n[2] = 999 // a bare line is its newest patch
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2])
	return n
}

func line(version string) int { n := numbers(version); return n[0]*1000 + n[1] }

func nearest(version string) (r *release.Release, exact bool) {
	distance := func(r *release.Release) int {
		lines := line(r.Name) - line(version)
		patches := numbers(r.Name)[2] - numbers(version)[2]
		if lines != 0 { // the end of the line that faces it
			patches = numbers(r.Name)[2]*cmp.Compare(lines, 0) + 1000
		}
		return max(lines, -lines)*10_000 + max(patches, -patches)
	}
	r = slices.MinFunc(release.For(release.VMSS), func(a, b *release.Release) int {
		return cmp.Compare(distance(a), distance(b))
	})
	return r, strings.HasPrefix(r.Name+".", version+".")
}

func (im *Importer) reportRelease(a *scenarios.Autoscaler, candidates []*release.Release) {
	chosen := a.Release
	worded, _ := im.log.Releases()
	switch {
	case im.stated[releasePath]:
	case a.Managed && candidates[0].Managed:
		im.notes[releasePath] = "Guess: of what AKS shipped by the log's date, its wording allows " +
			release.Fold(candidates) + "."
		im.say("No file names the version of Kubernetes, so %s is used. Give it with --release, as aks-1.33.", chosen)
	case len(worded) == len(release.For(release.VMSS)):
		im.notes[releasePath] = "Guess: nothing names the release."
		im.say("Nothing names the release, so %s is used. Give it with --release.", chosen)
	default:
		why := "is the best tested of these"
		if chosen != candidates[0].Name {
			why = "follows the log best"
		}
		im.notes[releasePath] = fmt.Sprintf("Guess: the log's wording is that of %s.", release.Fold(worded))
		im.say("No file names the release. The log's wording narrows it down to %s; %s %s, and is used. Give it with --release.", release.Fold(worded), chosen, why)
	}
	if a.Managed {
		im.say(forkNote)
	}
}
