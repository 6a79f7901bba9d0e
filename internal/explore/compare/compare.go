// Package compare runs one scenario across releases and settings, and says which
// of them avoid its harm.
package compare

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/parallel"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Table is a scenario on each release with each setting.
type Table struct {
	Scenario *scenarios.Scenario
	// Releases are in the order of the release table.
	Releases []*release.Release
	// Settings has each combination of the varied values: one empty setting if none was varied.
	Settings []Setting
	// Rows has all releases with the first setting, then all with the second, and so on.
	Rows []Row
	// Given is the scenario as it is.
	Given  Row
	Advice Advice
	// Tuning is nil unless settings were varied on one release.
	Tuning *Tuning
	// Alternatives are the other outcomes of Given, on managed AKS.
	Alternatives []result.Alternative
	// Watched are the scores that the scenario's expect names and that vary, beyond those
	// of an outcome. Rows that differ in one are not folded.
	Watched []scenarios.Score
	// RunArgs and SearchArgs are the words that name the scenario to `simrun run` and
	// `simrun search`, for the caller to set.
	RunArgs, SearchArgs []string

	// firstOnly stops the advice at the first cure.
	firstOnly bool
}

// Run compares the releases, or else all those that have the scenario's provider: for a managed
// cluster, the AKS versions.
func Run(ctx context.Context, s *scenarios.Scenario, releases []*release.Release, axes []Axis) (*Table, error) {
	base := *s
	base.Expect, base.Variants = nil, nil
	t := &Table{Scenario: &base}
	own, err := s.Autoscaler.Build()
	if err != nil {
		return nil, err
	}
	if t.Releases, err = inOrder(releases, own, release.Provider(s.Autoscaler.Provider)); err != nil {
		return nil, err
	}
	if t.Settings, err = combine(axes); err != nil {
		return nil, err
	}
	if t.Given, err = runRow(t.Scenario, own, nil); err != nil {
		return nil, err
	}
	t.Alternatives = result.Alternatives(t.Given.Scenario, t.Given.Verdict)
	if t.Rows, err = t.grid(ctx, t.Releases, t.Settings); err != nil {
		return nil, err
	}
	if t.tunes() {
		if t.Tuning, err = t.tune(); err != nil {
			return nil, err
		}
	}
	if s.Expect != nil {
		t.Watched = slices.DeleteFunc(slices.Sorted(maps.Keys(s.Expect.Scores)), func(name scenarios.Score) bool {
			varies := slices.ContainsFunc(t.Rows, func(r Row) bool {
				return r.Scores.Get(name) != t.Rows[0].Scores.Get(name)
			})
			return !varies || name == scenarios.Restarts || strings.HasPrefix(string(name), "vmsLost.")
		})
	}
	if t.Advice, err = t.advise(ctx, own); err != nil {
		return nil, err
	}
	if len(t.Advice.Cures) > 0 {
		if t.Advice.Probe, err = probe(ctx, t.Advice.Cures[0].Row.asked); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func inOrder(releases []*release.Release, own *release.Release, provider release.Provider) ([]*release.Release, error) {
	for _, r := range releases {
		if err := r.CheckProvider(provider); err != nil {
			return nil, err
		}
	}
	switch {
	case len(releases) > 0:
		return slices.Compact(slices.SortedFunc(slices.Values(releases), release.Compare)), nil
	case own.Managed:
		return aksVersionsWith(own), nil
	}
	return release.For(provider), nil
}

func (t *Table) grid(ctx context.Context, releases []*release.Release, settings []Setting) ([]Row, error) {
	changed, err := parallel.Map(ctx, len(settings), func(i int) (*scenarios.Scenario, error) {
		if len(settings[i]) == 0 {
			return t.Scenario, nil
		}
		s, err := t.Scenario.With(settings[i]...)
		if err != nil {
			return nil, fmt.Errorf("with %s: %w", secret.Hide(settings[i].String()), err)
		}
		return s, nil
	})
	if err != nil {
		return nil, err
	}
	return parallel.Map(ctx, len(settings)*len(releases), func(i int) (Row, error) {
		setting := i / len(releases)
		return runRow(changed[setting], releases[i%len(releases)], settings[setting])
	})
}

// Group is neighbouring releases that have the same outcome with one setting.
type Group struct {
	// Releases names them, as "1.28.0–1.28.6".
	Releases string
	Rows     []Row
}

// Groups folds the rows, and keeps their order.
func (t *Table) Groups() []Group {
	var groups []Group
	for rows := range slices.Chunk(t.Rows, len(t.Releases)) {
		for first, next := 0, 1; first < len(rows); next++ {
			if next == len(rows) || !t.alike(&rows[first], &rows[next]) {
				groups = append(groups, Group{release.Fold(t.Releases[first:next]), rows[first:next]})
				first = next
			}
		}
	}
	return groups
}

func (t *Table) alike(a, b *Row) bool {
	if slices.ContainsFunc(t.Watched, func(name scenarios.Score) bool { return a.Scores.Get(name) != b.Scores.Get(name) }) {
		return false
	}
	sameHarm := func(x, y check.Harm) bool { return x.Kind == y.Kind && x.Cause == y.Cause && x.Count == y.Count }
	return a.Outcome() == b.Outcome() && slices.EqualFunc(a.Harms, b.Harms, sameHarm) && slices.Equal(a.Broken(), b.Broken()) &&
		slices.Equal(a.UnfiredFaults, b.UnfiredFaults) && slices.Equal(a.Ignored, b.Ignored) &&
		a.EndsTooSoon == b.EndsTooSoon
}
